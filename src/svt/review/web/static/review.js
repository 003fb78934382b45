// What each key does. The server holds every answer, so a tab holds only what is being typed.

import { drawProgress, drawRows, isOpen, tallyOf } from "./draw.js";
import { blockOf, byId, element } from "./elements.js";
import { allWasSeen, startWatching, timeInSight } from "./seen.js";
import { addPage, showPlace } from "./viewer.js";

/** Milliseconds. A key that comes sooner after a claim appears cannot be an answer to it. */
const GLANCE = 500;
/** Milliseconds. A key with another as near as this is part of a word that is being typed. */
const TYPING = 200;
const LOST = "The server did not answer, so this may not be saved. Run svt review --web again: every earlier answer is kept.";

const DRAFTS = ["text", "edit", "reason"];

const text = byId("text");
let state = {};
let [whole, passage, busy, disputing, lastKeyAt, editedDigest] = [false, 0, false, false, -Infinity, ""];

const draftKey = (kind) => `${kind} ${state.row?.name}`;

function say(words, tone = "dim") {
  Object.assign(byId("status"), { textContent: words, className: tone });
}

/** Resolves to the reply. A refusal, or no answer, resolves to one with an `error`. */
async function ask(action, message = {}) {
  busy = true;
  try {
    const body = JSON.stringify({ ticket: state.row?.ticket, position: state.row?.position, ...message });
    const response = await fetch(`do/${action}`, { method: "POST", body });
    return [200, 409].includes(response.status) ? await response.json() : { error: await response.text(), lost: true };
  } catch {
    return { error: LOST, lost: true };
  } finally {
    busy = false;
  }
}

function showPassage(number) {
  passage = number;
  for (const block of document.querySelectorAll("[data-passage]")) {
    block.classList.toggle("in-viewer", Number(block.dataset.passage) === number);
  }
  showPlace(state.row?.passages[number] ?? null);
}

function redraw(isNew) {
  drawRows(state, whole);
  showPassage(passage);
  startWatching(isNew, state.row?.damaged);
  byId("rows").focus({ preventScroll: true });
}

function show(reply) {
  [state, whole, passage, disputing] = [reply, false, 0, false];
  history.replaceState(null, "", state.row ? `#${state.row.position + 1}` : "#");
  text.value = sessionStorage.getItem(draftKey("text")) ?? "";
  drawProgress(state);
  redraw(true);
}

/** After a refusal the claim is fetched again, since it may have changed. Typed text stays. */
async function act(action, message, done = "") {
  const drafts = DRAFTS.map(draftKey);
  if (state.key && ["confirm", "undo"].includes(action)) say("Signing. If the key has a passphrase, the terminal asks for it.");
  const reply = await ask(action, message);
  if (!reply.error) {
    if (["blind", "confirm", "dispute"].includes(action)) drafts.forEach((key) => sessionStorage.removeItem(key));
    show(reply);
    say(done, action === "confirm" ? "green" : "dim");
    return;
  }
  if (reply.lost || action === "find") say(reply.error, "red");
  else await showAgain(reply.error);
}

/** If the claim has left the queue, what was typed for it is still shown, to be copied. */
async function showAgain(error) {
  const [position, typed, fresh] = [state.row?.position, text.value, await ask("show")];
  if (!fresh.error) show(fresh);
  say(typed && state.row?.position !== position ? `${error}\nYou had written: ${typed}` : error, "red");
}

const hadTime = () => timeInSight() > GLANCE;

function confirm() {
  if (state.row.damaged) return say("Part of it is damaged or missing, so it cannot be confirmed.", "yellow");
  if (!allWasSeen()) return say("There is more of this claim below.", "yellow");
  if (!hadTime()) return say("Ignored: that came too soon. Press again.", "yellow");
  act("confirm", { text: text.value }, `Confirmed ${state.row.name}`);
}

function startDispute() {
  disputing = true;
  say("Give the reason. Enter disputes the claim, and Esc cancels.", "yellow");
  text.focus();
}

function submitText() {
  const given = text.value.trim();
  if (given && state.row.choices) act("blind", { text: given });
  else if (given && disputing) act("dispute", { text: given }, `Disputed ${state.row.name}`);
  else if (!disputing) byId("rows").focus();
}

function showDetails(...children) {
  byId("details-body").replaceChildren(...children);
  byId("details").showModal();
}

async function showTools() {
  const reply = await ask("tools");
  if (reply.error) say(reply.error, "red");
  else showDetails(...reply.blocks.map(blockOf));
}

async function startEdit() {
  const draft = JSON.parse(sessionStorage.getItem(draftKey("edit")));
  const reply = await ask("case-file", { text: draft?.digest, proposal: draft?.text });
  const edit = reply.error ? draft : reply;
  if (!edit) return say(reply.error, "red");
  [editedDigest, byId("case-file").value] = [edit.digest, edit.text];
  byId("proposal-reason").value = sessionStorage.getItem(draftKey("reason")) ?? text.value;
  byId("proposal-error").textContent = reply.error ?? "";
  byId("editor").showModal();
}

function keepEdit() {
  sessionStorage.setItem(draftKey("edit"), JSON.stringify({ digest: editedDigest, text: byId("case-file").value }));
  sessionStorage.setItem(draftKey("reason"), byId("proposal-reason").value);
}

async function propose(event) {
  event.preventDefault();
  if (busy) return;
  const [{ name, digest }, drafts] = [state.row, DRAFTS.map(draftKey)];
  const reply = await ask("dispute", { text: byId("proposal-reason").value, proposal: byId("case-file").value });
  if (reply.error) {
    byId("proposal-error").textContent = reply.error;
    const fresh = reply.lost ? reply : await ask("show");
    if (fresh.row?.name !== name || fresh.row.digest === digest) return;
  } else {
    drafts.forEach((key) => sessionStorage.removeItem(key));
  }
  byId("editor").close();
  if (reply.error) return showAgain(reply.error);
  show(reply);
  say(`Disputed ${name}, with your edit`);
}

function step(direction) {
  const { group, position } = state.row;
  const others = group.filter((entry) => isOpen(entry) && (entry.position - position) * direction > 0);
  const next = others.at(direction < 0 ? -1 : 0);
  if (next) act("show", { position: next.position });
}

async function finish() {
  const reply = await ask("finish");
  if (reply.error) return say(reply.error, "red");
  state = {};
  const tally = tallyOf(reply.counts) || "Nothing was answered";
  document.body.replaceChildren(element("p.absent", `${tally}. The review has ended, and you can close this tab.`));
}

function actionFor(key) {
  const { row, last } = state;
  const always = {
    u: () => last && hadTime() && act("undo", { text: last }, "Undone"),
    g: () => byId("sought").focus(),
    "?": () => showDetails(byId("help").content.cloneNode(true), ...(row?.method ?? []).map(blockOf)),
  };
  if (!row) return state.total && always[key];
  const reading = {
    s: () => act("skip", {}, `Skipped ${row.name}`),
    j: () => step(1),
    k: () => step(-1),
    m: () => ((whole = !whole), redraw()),
    v: () => showPassage((passage + 1) % (row.passages.length || 1)),
    "[": () => addPage(-1),
    "]": () => addPage(1),
  };
  const choices = row.choices?.map((choice) => [choice[0], () => hadTime() && act("blind", { text: choice })]);
  const typing = { Enter: () => (text.value.trim() ? submitText() : text.focus()) };
  const answering = { c: confirm, d: startDispute, e: startEdit, n: () => text.focus(), t: showTools };
  const own = choices ? (choices.length ? Object.fromEntries(choices) : typing) : answering;
  return new Map(Object.entries({ ...always, ...reading, ...own })).get(key);
}

/** A key that records something counts only if it was pressed alone. */
function onceAlone(action, pause) {
  const [pressedAt, shown] = [lastKeyAt, state];
  setTimeout(() => {
    if (pause > TYPING && lastKeyAt === pressedAt && state === shown && !busy) action();
    else say("Ignored: that key came among others. To write a note, press n first.", "yellow");
  }, TYPING);
}

addEventListener("keydown", (event) => {
  const pause = event.timeStamp - lastKeyAt;
  lastKeyAt = event.timeStamp;
  if (event.ctrlKey || event.metaKey || event.isComposing || document.querySelector("dialog[open]")) return;
  if (event.target.matches("input, textarea")) {
    if (event.key === "Escape") {
      disputing = false;
      say("");
      byId("rows").focus();
    } else if (event.target === text && event.key === "Enter" && !event.shiftKey) {
      event.preventDefault();
      if (!busy && !event.repeat) submitText();
    }
    return;
  }
  const action = !(event.key === "Enter" && event.target.matches("button")) && actionFor(event.key);
  if (!action) return;
  event.preventDefault();
  if (busy || event.repeat || (event.altKey && /\p{L}/u.test(event.key))) return;
  const records = ["c", "u", ...(state.row?.choices ?? []).map((choice) => choice[0])].includes(event.key);
  if (records) onceAlone(action, pause);
  else action();
});

addEventListener("click", ({ target }) => {
  const { key, position, passage: number } = target.closest("[data-key], [data-position], [data-passage]")?.dataset ?? {};
  if (busy) return;
  if (key === "d" && disputing && text.value.trim()) submitText();
  else if (key) actionFor(key)?.();
  else if (position) act("show", { position: Number(position) });
  else if (number) showPassage(Number(number));
});

byId("jump").addEventListener("submit", async (event) => {
  event.preventDefault();
  if (busy || !byId("sought").value.trim()) return;
  await act("find", { text: byId("sought").value });
  byId("sought").select();
  if (byId("status").className !== "red") byId("rows").focus();
});
text.addEventListener("input", () => sessionStorage.setItem(draftKey("text"), text.value));
byId("proposal").addEventListener("input", keepEdit);
byId("proposal").addEventListener("submit", propose);
byId("cancel").addEventListener("click", () => byId("editor").close());
byId("finish").addEventListener("click", finish);

await act("show", { position: Math.min(Math.max(Number.parseInt(location.hash.slice(1)) - 1 || 0, 0), 1e6) });
if (state.problems?.length) say(state.problems.join("\n"), "yellow");
