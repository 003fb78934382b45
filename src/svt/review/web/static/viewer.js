// The pages of the PDF on which a quote is printed, with the quote highlighted.

import { byId, element } from "./elements.js";

const sheets = byId("sheets");
let shown = null;

function sheetOf(index) {
  const picture = element("img");
  picture.alt = `A page of ${shown.title}. The quote is also given as text beside it.`;
  picture.src = `pages/${shown.document}/${index}`;
  const sheet = element("div.sheet", picture);
  sheet.dataset.address = picture.getAttribute("src");
  sheet.dataset.index = index;
  return sheet;
}

function markOf(box) {
  const mark = element("mark");
  for (const side of ["left", "top", "width", "height"]) mark.style[side] = `${box[side] * 100}%`;
  return mark;
}

/** A page that is already there stays, so that moving to the next claim on it does not flicker. */
export async function showPlace(place) {
  shown = place;
  byId("document").textContent = place ? `${place.title}, page ${place.label}` : "";
  if (!place) return sheets.replaceChildren(element("p.absent", "There is no page to show for this quote."));
  const pages = place.pages.map((index) => {
    const sheet = sheets.querySelector(`[data-address="pages/${place.document}/${index}"]`) ?? sheetOf(index);
    sheet.replaceChildren(sheet.firstChild, ...place.boxes.filter((box) => box.page === index).map(markOf));
    return sheet;
  });
  sheets.replaceChildren(...pages);
  await Promise.allSettled(pages.map((sheet) => sheet.firstChild.decode()));
  const mark = shown === place && sheets.querySelector("mark");
  if (mark) sheets.scrollTop += mark.getBoundingClientRect().top - sheets.getBoundingClientRect().top - sheets.clientHeight / 3;
}

export async function addPage(step) {
  const index = shown && Number((step < 0 ? sheets.firstChild : sheets.lastChild).dataset.index) + step;
  if (!shown || index < 0 || index >= shown.length) return;
  const sheet = sheetOf(index);
  sheets[step < 0 ? "prepend" : "append"](sheet);
  await Promise.allSettled([sheet.firstChild.decode()]);
  sheet.scrollIntoView({ block: step < 0 ? "end" : "start" });
}
