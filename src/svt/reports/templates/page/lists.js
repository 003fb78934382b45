// Filtering, sorting and opening the lists of clauses and rules, which are written as HTML.

const firstOrder = all("[data-keys]");
const textOfRow = new Map();

/** A row is found by its own heading, or by that of the group it is in. */
function rowHas(row, words) {
  if (!textOfRow.has(row)) {
    const headings = [row.querySelector("th") ?? row, row.closest("details")?.querySelector("summary > span")];
    textOfRow.set(row, present(headings).map((each) => each.textContent).join(" ").toLowerCase());
  }
  return words.every((word) => textOfRow.get(row).includes(word));
}

function sortList(view, order) {
  const items = firstOrder.filter((item) => view.contains(item));
  const keys = new Map(items.map((item) => [item, JSON.parse(item.dataset.keys)[order] ?? 0]));
  for (const item of items.sort((a, b) => keys.get(b) - keys.get(a))) item.parentElement.append(item);
}

function drawList(view, choice) {
  const form = view.querySelector("form.list");
  const [find, show, order] = ["find", "show", "order"].map((name) => choice[`${view.id}-${name}`]);
  const wanted = JSON.stringify([find, show, order]);
  if (!form || form.dataset.drawn === wanted) return;
  form.dataset.drawn = wanted;
  fill(form, choice);
  const [listRows, words] = [all("[data-state]", view), wordsIn(find)];
  const filtered = Boolean(words.length || show);
  for (const row of listRows) row.hidden = (show && row.dataset.state !== show) || !rowHas(row, words);
  for (const group of all(".group", view)) group.hidden = !group.querySelector("[data-state]:not([hidden])");
  if (filtered || form.dataset.filtered === "true") openAll(view, filtered);
  form.dataset.filtered = filtered;
  sortList(view, order);
  const [shown, total] = [listRows.filter((row) => !row.hidden).length, counted(listRows.length, form.dataset.noun)];
  form.querySelector("output").value = filtered ? `${shown} of ${total}` : total;
}

const isAllOpen = (view) => all("details:not([hidden])", view).every((each) => each.open);

function openAll(view, open) {
  for (const each of all("details", view)) each.open = open;
}

/** For a search of the cases: a link to the rules of that name which have no case. */
function pointerToRules(words) {
  for (const tab of words.length ? ["coverage", "rules"] : []) {
    const names = all(`#${tab} [data-state="no-case"]`).map((row) => row.dataset.rule);
    const found = names.filter((name) => words.every((word) => name.toLowerCase().includes(word)));
    if (!found.length) continue;
    const href = addressWith({ view: tab, [`${tab}-find`]: words.join(" "), [`${tab}-show`]: "no-case" });
    const subject = found.length > 1 ? `${found.length} rules with such a name have` : `The rule ${found[0]} has`;
    const link = element("a", { href }, tabs.find((each) => each.dataset.view === tab).textContent);
    return [`${subject} no ${tab === "coverage" ? "must-reject " : ""}case here: see `, link, "."];
  }
  return [];
}

for (const button of all(".open-all")) {
  const view = button.closest(".view");
  button.addEventListener("click", () => openAll(view, !isAllOpen(view)));
  view.addEventListener("toggle", () => (button.textContent = isAllOpen(view) ? "Close all" : "Open all"), true);
}
