// Draws the progress, and the claims of one passage with the current one open.

import { blockOf, button, byId, element } from "./elements.js";

const MARKS = { confirmed: "✓", disputed: "✗", skipped: "–" };

export const isOpen = (entry) => !entry.word || entry.word === "skipped";

export const tallyOf = (counts) => Object.entries(counts).map(([word, count]) => `${count} ${word}`).join(", ");

export function drawProgress({ reviewer, key, total, counts }) {
  const answered = Object.values(counts).reduce((sum, count) => sum + count, 0) - (counts.skipped ?? 0);
  Object.assign(byId("progress"), { max: total, value: answered });
  byId("tally").textContent = `${answered} of ${total.toLocaleString("en")}`;
  byId("tally").title = tallyOf(counts);
  byId("reviewer").textContent = `${reviewer}, ${key ? `signing with ${key}` : "unsigned"}`;
}

function rowOf(entry, row, whole) {
  const isCurrent = entry.position === row.position;
  const label = element(
    "button.name",
    element("span.mark", MARKS[entry.word] ?? "○"),
    element("span.number", String(entry.position + 1)),
    entry.name,
    element("span.word", entry.word),
  );
  Object.assign(label, { type: "button", disabled: isCurrent || !isOpen(entry) });
  label.dataset.position = entry.position;
  const item = element(`li.${entry.word?.split(" ")[0] ?? "waiting"}`, label);
  if (isCurrent) {
    item.id = "current";
    item.append(...(whole ? row.whole : row.blocks).map(blockOf), element("div.end"));
  }
  return item;
}

function actionsOf(row) {
  if (!row) return [];
  if (row.choices) {
    const choices = row.choices.map((choice) => button(choice[0].toUpperCase() + choice.slice(1), choice[0]));
    return [choices.length ? choices : button("Answer", "Enter"), button("Skip", "s"), button("More", "m")];
  }
  const keys = { c: "Confirm", d: "Dispute", e: "Edit", s: "Skip", m: "More", t: "Tools" };
  return Object.entries(keys).map(([key, label]) => button(label, key));
}

export function drawRows({ row, last, counts }, whole) {
  const rows = byId("rows");
  byId("heading").textContent = row?.heading ?? "That was the last claim in your queue";
  const done = element("li.done", `${tallyOf(counts)}. Every answer is saved. Finish, or undo the last one.`);
  rows.replaceChildren(...(row ? row.group.map((entry) => rowOf(entry, row, whole)) : [done]));
  const undo = Object.assign(button("Undo", "u"), { disabled: !last });
  byId("actions").replaceChildren(...actionsOf(row).flat(), undo);
  byId("text").hidden = !row || row.choices?.length > 0;
  byId("text").placeholder = row?.choices ? "Your answer (Enter)" : "A note, or the reason for a dispute (n)";
  const current = byId("current");
  if (!current) return;
  // The claim's first line is always in sight. Earlier rows are, as far as there is room.
  const room = Math.max(rows.clientHeight - current.offsetHeight, 0);
  rows.scrollTop = current.offsetTop - Math.min(room / 2, 120);
}
