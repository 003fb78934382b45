// From the address to what is shown, and from the reader's acts to the address.

function draw() {
  const choice = chosen();
  const tabs = [...document.querySelectorAll("nav a")];
  if (!tabs.some((tab) => tab.dataset.view === choice.view)) choice.view = "cases";
  for (const tab of tabs) {
    const { view } = tab.dataset;
    tab.href = addressWith({ view, case: null, on: null });
    tab.setAttribute("aria-current", view === choice.view && "page");
    byId(view).hidden = view !== choice.view;
  }
  drawMatrix(choice);
  drawEvidence(choice);
}

/** Change the address without a step in the browser's history. */
function choose(changes) {
  location.replace(addressWith(changes));
  draw();
}

const closeEvidence = () => choose({ case: null, on: null });

addEventListener("hashchange", draw);
byId("filters").addEventListener("submit", (event) => event.preventDefault());
byId("filters").addEventListener("input", ({ target }) => choose({ [target.name]: target.value }));
byId("clear").addEventListener("click", () => {
  choose(Object.fromEntries(FILTERS.map((name) => [name, null])));
  byId("filters").elements.search.focus();
});
rows.addEventListener("click", ({ target }) => {
  const cell = target.closest("th, td");
  if (!cell) return;
  cell.querySelector("button").focus();
  location.hash = addressWith({ case: cell.parentElement.dataset.case, on: data.tools[cell.cellIndex - 1] });
  draw();
});
dialog.addEventListener("cancel", closeEvidence);
dialog.addEventListener("close", () => !dialog.open && chosen().case && closeEvidence());
dialog.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (target === dialog || button?.id === "close") closeEvidence();
  else if (button?.dataset.tool) choose({ on: button.dataset.tool });
  else if (button?.value) choose({ case: button.value });
});
addEventListener("keydown", (event) => {
  if (event.key !== "/" || dialog.open || event.target.matches("input, select")) return;
  event.preventDefault();
  choose({ view: "cases" });
  byId("filters").elements.search.focus();
});

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

function setDark(dark) {
  document.documentElement.style.colorScheme = dark ? "dark" : "light";
  byId("theme").setAttribute("aria-pressed", dark);
}

systemIsDark.addEventListener("change", () => setDark(systemIsDark.matches));
byId("theme").addEventListener("click", () => setDark(byId("theme").getAttribute("aria-pressed") !== "true"));
setDark(systemIsDark.matches);
document.documentElement.classList.add("running");
draw();
