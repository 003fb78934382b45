// From the address to what is shown, and from the reader's acts to the address.

function draw() {
  const choice = chosen();
  for (const tab of tabs) {
    const { view } = tab.dataset;
    tab.href = addressWith({ view, case: null, on: null });
    tab.setAttribute("aria-current", view === choice.view && "page");
    byId(view).hidden = view !== choice.view;
  }
  byId("lacking").replaceChildren(...lacked().map(noticeOfLack));
  drawMatrix(choice);
  drawList(byId(choice.view), choice);
  drawPanel(choice);
}

/** Change the address without a step in the browser's history. */
function choose(changes) {
  history.replaceState(history.state, "", addressWith(changes));
  draw();
}

addEventListener("hashchange", draw);
addEventListener("submit", (event) => event.preventDefault());
addEventListener("input", ({ target }) => choose({ [target.name]: target.value }));
byId("clear").addEventListener("click", () => {
  choose(NO_FILTERS);
  byId("filters").elements.search.focus();
});
byId("more-filters").addEventListener("click", ({ target }) => {
  target.ariaExpanded = target.ariaExpanded !== "true";
});
rows.addEventListener("click", ({ target, detail }) => {
  const cell = target.closest("th, td");
  if (!cell || detail > 1) return;
  cell.querySelector("button").focus();
  openCase(cell.parentElement.dataset.case, data.tools[cell.cellIndex - 1]);
});
// A link keeps what else the reader has chosen, unless it leads to some cases of its own choice.
addEventListener("click", (event) => {
  const link = event.target.closest('a[href^="#"]');
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const asked = Object.fromEntries(pairsIn(link.hash));
  event.preventDefault();
  if (asked.case) return openCase(asked.case, asked.on);
  location.hash = addressWith({ ...(asked.view === "cases" && NO_FILTERS), ...asked });
  draw();
  if (byId(asked.view).getBoundingClientRect().top < 0) scrollTo(0, 0);
});
addEventListener("keydown", (event) => {
  if (event.key !== "/" || panel.open || event.target.matches("input, select")) return;
  event.preventDefault();
  if (!byId(chosen().view).querySelector("input")) choose({ view: "cases" });
  byId(chosen().view).querySelector("input").focus();
});

// Paper cannot be scrolled or clicked.
let openedToPrint = [];
addEventListener("beforeprint", () => {
  if (!panel.open && !byId("cases").hidden) drawRowsUpTo(Infinity);
  openedToPrint = all("#totals:not([open]), #panel details:not([open])");
  for (const each of openedToPrint) each.open = true;
});
addEventListener("afterprint", () => openedToPrint.forEach((each) => (each.open = false)));

const THEME = "svt-theme";
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

/** A browser may refuse storage to a local file. The theme then lasts until a reload. */
function withStorage(action) {
  try {
    return action(localStorage);
  } catch {
    return null;
  }
}

function setTheme(picked = withStorage((storage) => storage.getItem(THEME))) {
  const dark = picked ? picked === "dark" : systemIsDark.matches;
  document.documentElement.style.colorScheme = dark ? "dark" : "light";
  byId("theme").ariaPressed = dark;
}

systemIsDark.addEventListener("change", () => setTheme());
byId("theme").addEventListener("click", () => {
  const picked = byId("theme").ariaPressed === "true" ? "light" : "dark";
  withStorage((storage) => storage.setItem(THEME, picked));
  setTheme(picked);
});
setTheme();

// The totals fold away where they would push the first case off the first screen.
if (data.tools.length > (matchMedia("(max-width: 48rem)").matches ? 0 : 8)) {
  byId("totals").open = false;
  byId("totals").classList.add("folds");
}
document.documentElement.classList.add("running");
draw();
