// Whether all of the open claim has been in sight, from top to bottom and without a gap.

import { byId } from "./elements.js";

const [rows, cue] = [byId("rows"), byId("below")];
let [seen, isComplete, isDamaged, shownAt] = [0, false, false, 0];

export const allWasSeen = () => isComplete;
export const timeInSight = () => performance.now() - shownAt;

function look() {
  const current = byId("current");
  if (current && !document.hidden) {
    const top = rows.scrollTop - current.offsetTop;
    if (top <= seen + 1) seen = Math.max(seen, top + rows.clientHeight);
    isComplete ||= seen >= current.querySelector(".end").offsetTop - current.offsetTop;
    cue.textContent = top > seen ? "↑ You passed over some of this claim (End)" : "↓ More below (space)";
  }
  cue.hidden = isComplete || !current;
  const confirm = document.querySelector('#actions [data-key="c"]');
  if (confirm) confirm.disabled = !isComplete || isDamaged;
}

/** Unless it `isNew`, the same claim was only drawn again. */
export function startWatching(isNew, damaged) {
  [seen, isComplete, isDamaged, shownAt] = [0, isComplete && !isNew, damaged, performance.now()];
  look();
}

rows.addEventListener("scroll", look);
rows.addEventListener("keydown", (event) => {
  if (event.key !== "End" || isComplete) return;
  event.preventDefault();
  rows.scrollTop = byId("current").offsetTop + seen - rows.clientHeight / 10;
});
new ResizeObserver(look).observe(rows);
document.addEventListener("visibilitychange", () => {
  shownAt = performance.now();
  if (rows.isConnected) look();
});
