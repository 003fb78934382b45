// What each key does. The server holds every answer, so a tab holds only what is being typed.

import { drawProgress, drawRows, isOpen, tallyOf } from "./draw.js";
import { blockOf, byId, element } from "./elements.js";
import { addPage, showPlace } from "./viewer.js";

/** Milliseconds. A key that comes sooner after a claim appears cannot be an answer to it. */
const GLANCE = 500;
const LOST = "The server did not answer, so this may not be saved. Run svt review --web again: every earlier answer is kept.";

const text = byId("text");
let state = {};
let [whole, passage, shownAt, endWasSeen, busy, disputing] = [false, 0, 0, false, false, false];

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

const endWatcher = new IntersectionObserver((entries) => {
  endWasSeen ||= !document.hidden && entries.some((entry) => entry.isIntersecting && entry.target.isConnected);
  enableConfirm();
});

function enableConfirm() {
  const confirm = byId("actions").querySelector('[data-key="c"]');
  if (confirm) confirm.disabled = !endWasSeen || state.row.damaged;
}

function watchEnd() {
  shownAt = performance.now();
  endWatcher.disconnect();
  if (state.row) endWatcher.observe(document.querySelector("#current .end"));
  enableConfirm();
}

function showPassage(number) {
  passage = number;
  for (const block of document.querySelectorAll("[data-passage]")) {
    block.classList.toggle("in-viewer", Number(block.dataset.passage) === number);
  }
  showPlace(state.row?.passages[number] ?? null);
}

function redraw() {
  drawRows(state, whole);
  showPassage(passage);
  watchEnd();
  byId("rows").focus({ preventScroll: true });
}

function show(reply) {
  [state, whole, passage, endWasSeen, disputing] = [reply, false, 0, false, false];
  history.replaceState(null, "", state.row ? `#${state.row.position + 1}` : "#");
  text.value = sessionStorage.getItem(draftKey("text")) ?? "";
  drawProgress(state);
  redraw();
}

/** After a refusal the claim is fetched again, since it may have changed. Typed text stays. */
async function act(action, message, done = "") {
  const drafts = ["text", "edit"].map(draftKey);
  if (state.key && ["confirm", "undo"].includes(action)) say("Signing. If the key has a passphrase, the terminal asks for it.");
  const reply = await ask(action, message);
  if (!reply.error) {
    if (["blind", "confirm", "dispute"].includes(action)) drafts.forEach((key) => sessionStorage.removeItem(key));
    show(reply);
    say(done, action === "confirm" ? "green" : "dim");
    return;
  }
  const fresh = reply.lost || action === "find" ? reply : await ask("show");
  if (!fresh.error) show(fresh);
  say(reply.error, "red");
}

const hadTime = () => performance.now() - shownAt > GLANCE;

function confirm() {
  if (state.row.damaged) return say("Part of it is damaged or missing, so it cannot be confirmed.", "yellow");
  if (!endWasSeen) return say("There is more of this claim below.", "yellow");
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
  const reply = await ask("case-file");
  if (reply.error) return say(reply.error, "red");
  byId("case-file").value = sessionStorage.getItem(draftKey("edit")) ?? reply.text;
  byId("proposal-reason").value = text.value;
  byId("proposal-error").textContent = "";
  byId("editor").showModal();
}

async function propose(event) {
  event.preventDefault();
  if (busy) return;
  const [name, drafts] = [state.row.name, ["text", "edit"].map(draftKey)];
  const reply = await ask("dispute", { text: byId("proposal-reason").value, proposal: byId("case-file").value });
  byId("proposal-error").textContent = reply.error ?? "";
  if (reply.error) return;
  drafts.forEach((key) => sessionStorage.removeItem(key));
  byId("editor").close();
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
  endWatcher.disconnect();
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

addEventListener("keydown", (event) => {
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
  if (!busy && !event.repeat) action();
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
byId("case-file").addEventListener("input", ({ target }) => sessionStorage.setItem(draftKey("edit"), target.value));
byId("proposal").addEventListener("submit", propose);
byId("cancel").addEventListener("click", () => byId("editor").close());
byId("finish").addEventListener("click", finish);
document.addEventListener("visibilitychange", () => state.row && watchEnd());

await act("show", { position: Math.min(Math.max(Number.parseInt(location.hash.slice(1)) - 1 || 0, 0), 1e6) });
if (state.problems?.length) say(state.problems.join("\n"), "yellow");
