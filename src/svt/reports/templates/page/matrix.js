// The matrix of cases by tool version: which rows, in which order, and moving among them.

const FILTERS = ["search", "outcome", "tool", "conformance", "clause", "category", "method", "marked"];
const NO_FILTERS = Object.fromEntries(FILTERS.map((name) => [name, null]));
const ROWS_AT_ONCE = Math.min(Math.max(Math.ceil(240 / data.tools.length), 12), 60);
const ORDERS = new Map([
  ["clause", () => 0],
  ["name", (a, b) => (a.id < b.id ? -1 : 1)],
]);
const matrix = byId("matrix");
const rows = matrix.tBodies[0];
const firstColumns = new Set(
  all(".version", matrix).flatMap((head, n) => (head.matches(".first") ? [n] : [])),
);
const nearTheEnd = new IntersectionObserver(
  (entries) => entries.some((each) => each.isIntersecting) && drawMoreRows(),
  { rootMargin: "20%" },
);
let listed = [];
let listedFor = null;

const isMarked = (testCase, marked) => !marked || testCase.status === marked || testCase.tags.includes(marked);

function cellFits(testCase, cell, tool, choice) {
  return (
    (!choice.tool || tool === choice.tool) &&
    (!choice.outcome || cell.outcome === choice.outcome) &&
    (choice.marked === data.remarked ? cell.remarked : isMarked(testCase, choice.marked) || cell.marks.includes(choice.marked))
  );
}

function matches(testCase, choice, words) {
  const anyCellWillDo = !choice.tool && !choice.outcome && isMarked(testCase, choice.marked);
  return (
    ["conformance", "clause", "category", "method"].every((name) => !choice[name] || testCase[name] === choice[name]) &&
    (anyCellWillDo || testCase.cells.some((kind, n) => cellFits(testCase, data.kinds[kind], data.tools[n], choice))) &&
    words.every((word) => block("words")[testCase.number].includes(word))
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
    `button.cell.sign.${cell.outcome}`,
    { type: "button", tabindex: -1, "aria-label": label, title: label },
    data.signs[cell.outcome],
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
      element("small", `${testCase.place} · `, prose(testCase.description)),
    ),
    testCase.cells.map((kind, n) => element(firstColumns.has(n) ? "td.first" : "td", cellButton(data.kinds[kind], n))),
  );
}

/** Rows come in lots, so that a keystroke costs the same however large the suite is. */
function drawMoreRows(count = ROWS_AT_ONCE) {
  const drawn = rows.children.length;
  rows.append(...listed.slice(drawn, drawn + count).map(rowOf));
  nearTheEnd.disconnect();
  if (rows.children.length < listed.length) nearTheEnd.observe(rows.lastChild);
}

/** Rows that are already right stay, since most keystrokes change few of them. */
function drawFirstRows() {
  const drawn = [...rows.children];
  const wrong = drawn.findIndex((row, n) => n === ROWS_AT_ONCE || row.dataset.case !== listed[n]?.id);
  for (const row of wrong < 0 ? [] : drawn.slice(wrong)) row.remove();
  drawMoreRows(ROWS_AT_ONCE - rows.children.length);
  if (!rows.querySelector('[tabindex="0"]')) rows.querySelector("button")?.setAttribute("tabindex", 0);
}

function drawRowsUpTo(count) {
  while (rows.children.length < Math.min(count, listed.length)) drawMoreRows();
}

function drawMatrix(choice) {
  const wanted = JSON.stringify([...FILTERS, "order"].map((name) => choice[name]));
  if (wanted === listedFor) return;
  listedFor = wanted;
  fill(byId("filters"), choice);
  const [order, words] = [ORDERS.get(choice.order) ?? ((a, b) => a.urgency - b.urgency), wordsIn(choice.search)];
  listed = data.cases.filter((each) => matches(each, choice, words)).sort(order);
  drawFirstRows();
  drawFilterStatus(FILTERS.filter((name) => choice[name]).map((name) => byId("filters").elements[name]));
  byId("elsewhere").replaceChildren(...pointerToRules(words));
  byId("elsewhere").hidden = !byId("elsewhere").hasChildNodes();
}

function drawFilterStatus(inForce) {
  const total = counted(data.cases.length, "case");
  byId("found").textContent = inForce.length ? `${listed.length.toLocaleString("en")} of ${total}` : total;
  byId("in-force").textContent = inForce.map((each) => each.selectedOptions?.[0].text ?? `“${each.value}”`).join(" · ");
  byId("clear").hidden = !inForce.length;
}

/** By default, in the column that was last visited. */
function focusRow(row, column = rows.querySelector('[tabindex="0"]')?.parentElement.cellIndex) {
  drawRowsUpTo(row + 1);
  rows.children[row]?.cells[column]?.querySelector("button").focus();
}

function moveInMatrix(event) {
  if (event.altKey || event.metaKey) return;
  const cell = event.target.closest("th, td");
  const [row, column] = [cell.parentElement.sectionRowIndex, cell.cellIndex];
  const screenful = Math.max(1, Math.floor((innerHeight - matrix.tHead.offsetHeight) / cell.parentElement.offsetHeight) - 1);
  const target = {
    ArrowUp: [row - 1, column],
    ArrowDown: [row + 1, column],
    ArrowLeft: [row, column - 1],
    ArrowRight: [row, column + 1],
    PageUp: [Math.max(row - screenful, 0), column],
    PageDown: [Math.min(row + screenful, listed.length - 1), column],
    Home: [event.ctrlKey ? 0 : row, 0],
    End: [event.ctrlKey ? listed.length - 1 : row, data.tools.length],
  }[event.key];
  if (!target) return;
  event.preventDefault();
  focusRow(...target);
}

rows.addEventListener("keydown", moveInMatrix);
// The whole matrix is one stop for the Tab key: the cell that was last visited.
rows.addEventListener("focusin", ({ target }) => {
  rows.querySelector('[tabindex="0"]')?.setAttribute("tabindex", -1);
  target.setAttribute("tabindex", 0);
});

// On a narrow screen each row is a grid, which knows nothing of `colspan`.
matrix.parentElement.style.setProperty("--columns", data.tools.length || 1);
for (const head of matrix.querySelectorAll(".tool")) head.style.gridColumn = `span ${head.colSpan}`;
