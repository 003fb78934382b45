// The panel that shows a case's evidence: opening it, stepping through cases, and closing it.

const panel = byId("panel");
const OUTCOMES_TO_EXPLAIN = ["failed", "cantTell", "passed", "withheld", "inapplicable"];
let showing = null;
let pickedTool = null;
let isGoingBack = false;

/** The column that the filters are about; else the reader's pick; else the one to explain first. */
function columnFor(testCase, choice) {
  const filters = choice.view === "cases" ? choice : {};
  const { columns } = evidenceOf(testCase);
  const fitting = columns.filter((column) => cellFits(testCase, column, column.tool, filters));
  const among = fitting.length ? fitting : columns;
  return present([
    columns.find((column) => column.tool === filters.tool),
    among.find((column) => column.tool === pickedTool),
    OUTCOMES_TO_EXPLAIN.map((outcome) => among.find((column) => column.outcome === outcome)),
    among.find((column) => column.runs.length),
    among,
  ])[0];
}

/** The part of the address that shows a case. It always names the tool version, if there is one. */
const showingCase = (id, tool) => ({ case: id, on: tool ?? columnFor(casesById.get(id), chosen())?.tool });

/** An open case is one step in the history, so that Back closes it. */
function openCase(id, tool) {
  pickedTool = tool;
  // Otherwise, going back would scroll away from the row that the reader has stepped to.
  history.scrollRestoration = "manual";
  history.pushState({ opened: true }, "", addressWith(showingCase(id, tool)));
  draw();
}

function closeCase() {
  if (!history.state?.opened) return choose({ case: null, on: null });
  if (!isGoingBack) history.back();
  isGoingBack = true;
}

function drawPanel(choice) {
  isGoingBack = false;
  const testCase = casesById.get(choice.case);
  if (!testCase) return hidePanel(choice);
  const named = evidenceOf(testCase).columns.find((each) => each.tool === choice.on);
  const column = named ?? columnFor(testCase, choice);
  const lacks = [...lacked(), ...(choice.on && !named ? [["on", choice.on]] : [])];
  if (!choice.on && column && !lacks.length) history.replaceState(history.state, "", addressWith({ on: column.tool }));
  const [body, wasPicking] = [byId("evidence-body"), document.activeElement.dataset.tool];
  byId("evidence-title").textContent = testCase.id;
  body.replaceChildren(...present([lacks.map(noticeOfLack), evidenceFor(testCase, column)]));
  const position = choice.view === "cases" ? listed.indexOf(testCase) : -1;
  for (const [id, neighbour] of [["previous", listed[position - 1]], ["next", listed[position + 1]]]) {
    byId(id).hidden = position < 0;
    byId(id).value = neighbour?.id ?? "";
    byId(id).setAttribute("aria-disabled", !neighbour);
  }
  if (!panel.open) {
    panel.showModal();
    body.focus({ preventScroll: true });
  }
  if (wasPicking) body.querySelector('[aria-pressed="true"]')?.focus();
  if (testCase !== showing) panel.scrollTop = 0;
  showing = testCase;
}

function hidePanel(choice) {
  if (!showing) return;
  panel.close();
  if (choice.view === "cases") focusRow(listed.indexOf(showing));
  showing = null;
  history.scrollRestoration = "auto";
}

// A click counts only if it began in the same place since the panel opened. That leaves out a
// selection that is released on the backdrop, and the second half of the click that opened it.
let pressed = null;
const isOnBackdrop = ({ target, clientX }) => target === panel && clientX < panel.getBoundingClientRect().left;

panel.addEventListener("mousedown", (event) => {
  if (event.detail > 1 && !pressed) return event.preventDefault();
  pressed = isOnBackdrop(event) ? "backdrop" : "panel";
});
panel.addEventListener("click", (event) => {
  if (event.detail > 1 && !pressed) return;
  const button = event.target.closest("button");
  if (button?.id === "close" || (pressed === "backdrop" && isOnBackdrop(event))) closeCase();
  else if (button?.dataset.tool) choose({ on: (pickedTool = button.dataset.tool) });
  else if (button?.value) choose(showingCase(button.value));
});
panel.addEventListener("cancel", (event) => {
  event.preventDefault();
  closeCase();
});
panel.addEventListener("close", () => {
  pressed = null;
  // A browser may close a dialog without asking.
  if (!panel.open && showing) closeCase();
});
