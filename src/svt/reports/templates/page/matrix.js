// The matrix of cases by tool version: which rows, in which order, and moving among them.

const FILTERS = ["search", "outcome", "tool", "conformance", "clause", "category", "method", "marked"];
const ROWS_AT_ONCE = 60;
const ORDERS = new Map([
  ["clause", () => 0],
  ["name", (a, b) => (a.id < b.id ? -1 : 1)],
]);
const matrix = byId("matrix");
const rows = matrix.tBodies[0];
const searchable = new Map();
const firstColumns = new Set(
  [...matrix.querySelectorAll(".version")].flatMap((head, n) => (head.matches(".first") ? [n] : [])),
);
const nearTheEnd = new IntersectionObserver(
  (entries) => entries.some((each) => each.isIntersecting) && drawMoreRows(),
  { rootMargin: "100%" },
);
let listed = [];
let listedFor = null;

function wordsOf(testCase) {
  if (!searchable.has(testCase)) {
    const words = [
      [testCase.id, testCase.question, testCase.description, data.clauses[testCase.clause]],
      testCase.citations.map((each) => [each.quote, each.rule, each.section]),
      testCase.files.map((file) => file.lines.map(([, text]) => text)),
      testCase.cells.map((cell) => data.texts[cell.reason]),
    ];
    searchable.set(testCase, present(words).join("\n").toLowerCase());
  }
  return searchable.get(testCase);
}

function matches(testCase, choice) {
  const cells = testCase.cells.filter((_, n) => !choice.tool || data.tools[n] === choice.tool);
  const fitting = cells.filter((cell) => !choice.outcome || cell.outcome === choice.outcome);
  const marks = [testCase.status, ...testCase.tags, ...fitting.flatMap((cell) => cell.marks)];
  const sought = present((choice.search ?? "").toLowerCase().split(/\s+/));
  return (
    ["conformance", "clause", "category", "method"].every((name) => !choice[name] || testCase[name] === choice[name]) &&
    (!choice.outcome || fitting.length > 0) &&
    (!choice.marked || marks.includes(choice.marked)) &&
    sought.every((word) => wordsOf(testCase).includes(word))
  );
}

function tagsOf(testCase) {
  const usual = testCase.status === "confirmed" || (data.trial && testCase.status === "unconfirmed");
  return [
    !usual && element("span.tag.warn", testCase.status),
    testCase.tags.map((tag) => element("span.tag", tag)),
  ];
}

function cellButton(cell, column) {
  const label = `${data.tools[column]}: ${cellInWords(cell)}`;
  const marks = cell.marks.map((mark) => data.marks[mark][0]).join("");
  return element(
    "button.cell",
    { type: "button", tabindex: -1, "aria-label": label, title: label },
    sign(cell.outcome),
    marks && element("b.mark", marks),
  );
}

function rowOf(testCase) {
  return element(
    "tr",
    { "data-case": testCase.id },
    element(
      "th",
      { scope: "row" },
      element("button.name", { type: "button", tabindex: -1 }, testCase.id),
      tagsOf(testCase),
      element("small", `${testCase.place} · ${testCase.description}`),
    ),
    testCase.cells.map((cell, column) => element(firstColumns.has(column) ? "td.first" : "td", cellButton(cell, column))),
  );
}

/** Rows come in lots, so that a keystroke costs the same however large the suite is. */
function drawMoreRows() {
  const drawn = rows.children.length;
  rows.append(...listed.slice(drawn, drawn + ROWS_AT_ONCE).map(rowOf));
  nearTheEnd.disconnect();
  if (rows.children.length < listed.length) nearTheEnd.observe(rows.lastChild);
}

function drawRowsUpTo(count) {
  while (rows.children.length < Math.min(count, listed.length)) drawMoreRows();
}

function drawMatrix(choice) {
  const wanted = JSON.stringify([...FILTERS, "order"].map((name) => choice[name]));
  if (wanted === listedFor) return;
  listedFor = wanted;
  for (const control of byId("filters").elements) {
    const value = choice[control.name] ?? "";
    if (control.value !== value) control.value = value;
  }
  const order = ORDERS.get(choice.order) ?? ((a, b) => a.urgency - b.urgency);
  listed = data.cases.filter((each) => matches(each, choice)).sort(order);
  rows.replaceChildren();
  drawMoreRows();
  rows.querySelector("button")?.setAttribute("tabindex", 0);
  const filtered = FILTERS.some((name) => choice[name]);
  const all = counted(data.cases.length, "case");
  byId("found").textContent = filtered ? `${listed.length.toLocaleString("en")} of ${all}` : all;
  byId("clear").hidden = !filtered;
}

function moveInMatrix(event) {
  if (event.altKey || event.metaKey) return;
  const cell = event.target.closest("th, td");
  const [row, column] = [cell.parentElement.sectionRowIndex, cell.cellIndex];
  const target = {
    ArrowUp: [row - 1, column],
    ArrowDown: [row + 1, column],
    ArrowLeft: [row, column - 1],
    ArrowRight: [row, column + 1],
    PageUp: [Math.max(row - 10, 0), column],
    PageDown: [Math.min(row + 10, listed.length - 1), column],
    Home: [event.ctrlKey ? 0 : row, 0],
    End: [event.ctrlKey ? listed.length - 1 : row, data.tools.length],
  }[event.key];
  if (!target) return;
  event.preventDefault();
  drawRowsUpTo(target[0] + 1);
  rows.children[target[0]]?.cells[target[1]]?.querySelector("button").focus();
}

rows.addEventListener("keydown", moveInMatrix);
// The whole matrix is one stop for the Tab key: the cell that was last visited.
rows.addEventListener("focusin", ({ target }) => {
  rows.querySelector('[tabindex="0"]')?.setAttribute("tabindex", -1);
  target.setAttribute("tabindex", 0);
});
addEventListener("beforeprint", () => drawRowsUpTo(Infinity));

// On a narrow screen each row is a grid, which knows nothing of `colspan`.
matrix.parentElement.style.setProperty("--columns", data.tools.length || 1);
for (const head of matrix.querySelectorAll(".tool")) head.style.gridColumn = `span ${head.colSpan}`;
