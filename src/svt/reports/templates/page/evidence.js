// One case, and one tool version's result on it, with all that a reader needs to check them.

const dialog = byId("evidence");
const capital = (text) => text[0].toUpperCase() + text.slice(1);
const part = (title, ...children) => element("section", element("h3", title), children);

/** A list of [name, value], without those that have no value. */
function facts(...pairs) {
  const given = pairs.filter(([, value]) => present([value]).length);
  return element("dl.facts", given.map(([name, value]) => [element("dt", name), element("dd", value)]));
}

function citationOf(citation) {
  const place = [citation.section, `page ${citation.page}`, citation.rule];
  return element(
    "figure",
    element("blockquote", citation.quote),
    element(
      "figcaption",
      element("b", present(place).join(", ")),
      element("br"),
      `${citation.document} (${citation.number}). Quote ${citation.check}.`,
    ),
    citation.rationale && element("p", element("b", "How the case reads it: "), citation.rationale),
  );
}

function listingOf(file) {
  const gap = (count) => count > 0 && element("div.line.quiet", `[${counted(count, "line")} left out]`);
  const lines = file.lines.map(([number, text], n) => {
    const faulty = file.faults.some(([first, last]) => first <= number && number <= last);
    return [
      gap(number - 1 - (file.lines[n - 1]?.[0] ?? 0)),
      element("div.line", { "data-number": number }, faulty ? element("mark", text) : text),
    ];
  });
  const caption = [file.name, file.faults.length > 0 && " · ▸ marks where the fault must be reported"];
  return element(
    "figure.code",
    element("figcaption", caption),
    element("div.lines.numbered", lines, gap(file.length - file.lines.at(-1)[0])),
  );
}

function twinOf(difference) {
  const kind = (line) => ({ "+": ".added", "-": ".removed", "@": ".quiet" })[line[0]] ?? "";
  const lines = difference.split("\n").map((line, n) => element(`div.line${n < 2 ? ".quiet" : kind(line)}`, line));
  return element("figure.code", element("div.lines", lines));
}

function standingOf(testCase) {
  const confirmations = testCase.confirmations.map((each) =>
    element("p", `Confirmed by ${each.by} at ${each.time} (${each.manner})`, each.note && `: ${each.note}`),
  );
  if (testCase.obstacle) {
    return [confirmations, element("p", element("b", capital(testCase.status)), `: ${testCase.obstacle}`)];
  }
  return confirmations.length ? confirmations : "Unconfirmed: no person has read this claim yet.";
}

function repairOf([fragment, replacement, why]) {
  const lines = [element("div.line.removed", `- ${fragment}`), replacement && element("div.line.added", `+ ${replacement}`)];
  return element("figure.code", element("figcaption", why), element("div.lines", lines));
}

function claimOf(testCase) {
  const { method, establishes, leavesOpen } = testCase;
  return [
    part(
      "The specification",
      testCase.citations.map(citationOf),
      !testCase.citations.length && element("p", "It cites nothing of the specification."),
    ),
    testCase.repairs.length > 0 && part("Repairs of the printed OCL", testCase.repairs.map(repairOf)),
    testCase.files.length > 0 && part("The model", testCase.files.map(listingOf)),
    testCase.twin && part("Its valid twin differs so", twinOf(testCase.twin)),
    part(
      "The claim",
      facts(
        ["Standing", standingOf(testCase)],
        ["Written by", testCase.authors.join(", ")],
        ["Origin", testCase.origin],
        ["Licence", testCase.licence],
        ["Category", testCase.category],
        ["Method", [method, establishes && `. It establishes ${establishes}. It does not establish ${leavesOpen}.`]],
        ["Digest", element("code", testCase.digest)],
      ),
    ),
  ];
}

function noteOf(note) {
  return element(
    "div.note",
    element("p.quiet", `${note.by} on ${note.tool}${note.superseded ? " (superseded)" : ""}, ${note.time}`),
    element(
      "p",
      note.finding && element("b", `${capital(note.finding)}. `),
      note.link ? element("a", { href: note.link, target: "_blank", rel: "noreferrer" }, note.text) : note.text,
    ),
    note.reply && element("p", element("b", "The maintainers replied: "), note.reply),
  );
}

function stepOf(step) {
  const streams = ["stdout", "stderr"].filter((name) => data.texts[step[name]]);
  return element(
    "figure.code",
    element("figcaption", element("b", capital(step.role)), ` · ${data.texts[step.command]} · exit code ${step.exit}`),
    streams.map((name) => element("pre", { tabindex: 0, "data-stream": name }, data.texts[step[name]])),
    !streams.length && element("pre.quiet", "It printed nothing."),
  );
}

/** All rules share the runs on the witness models, so their output is not repeated here. */
function witnessesOf({ models, library, failing, line, excerpt }, key) {
  const lines = excerpt?.map(([number, text]) =>
    element("div.line", { "data-number": number }, number === line ? element("mark", text) : text),
  );
  return [
    lines && element("figure.code", element("figcaption", failing), element("div.lines.numbered", lines)),
    facts(
      ["Fails in", !lines && failing],
      ["Models", data.texts[models]],
      ["Library export", data.texts[library] && element("code", `sha256 ${data.texts[library]}`)],
      ["Output", element("code", `svt testrun show ${data.trial ? "--trial " : ""}--id ${key}`)],
    ),
  ];
}

function runOf(run, n) {
  const [outcome, rules] = run.verdicts.at(-1);
  const earlier = run.verdicts.slice(0, -1).map(([said, by]) => element("p", `Rules ${by} said ${said}.`));
  const pins = run.setups.flatMap((each) => data.texts[each].split("; "));
  const made = element(
    "details.run",
    element("summary", `${capital(run.kind)}${run.party ? ` by ${run.party}` : ""} at ${run.time}: ${outcome}`),
    run.steps.map(stepOf),
    run.witnesses && witnessesOf(run.witnesses, run.key),
    facts(
      ["Pins", pins.map((pin) => element("p", element("code", pin)))],
      ["Repeated", run.again && `The same answer came ${counted(run.again, "more time")}, last at ${run.last}.`],
      ["Judged by", `rules ${rules}`],
      ["Earlier verdicts", earlier],
      ["Record", element("code", run.key)],
    ),
  );
  made.open = n === 0;
  return made;
}

function verdictOf(testCase, cell, tool) {
  const unchecked = new Set(cell?.runs.flatMap((run) => run.unchecked));
  return element(
    `section.verdict.${cell?.outcome ?? "untested"}`,
    element("h3", cell ? `${tool}: ${cell.outcome}` : "No results"),
    facts(
      ...testCase.inputs.map(([name, value]) => [capital(name), element("code", value)]),
      ["Expected", testCase.expectation],
      ["Actual", cell?.actual],
      ["Why", cell && data.texts[cell.reason]],
      ["Cause", cell?.causes?.map((cause) => element("p", data.texts[cause]))],
      ["Score", cell?.score],
      ["Marks", cell?.marks.map((mark) => element("p", element("b", mark), `: ${data.marks[mark][1]}`))],
      ["Not checked", [...unchecked].join(", ")],
      ["Suspect", testCase.tags.includes("suspect") && `${capital(data.suspect[testCase.rule ? "rule" : "claim"])}.`],
      ["Contested", testCase.contested],
      ["Caution", testCase.caution],
    ),
  );
}

function recordOf(testCase, runs) {
  const changes = testCase.changes.map(([tool, kind, before, after]) =>
    element("p", element(`span.tag.${kind}`, kind), ` At ${tool}, from ${before} to ${after}.`),
  );
  const uncounted = testCase.uncounted.map((old) =>
    element("p", element("b", capital(old.why)), `: ${old.outcome} on ${old.tool} at ${old.time} `, element("code.quiet", old.key)),
  );
  return [
    testCase.remarks.length > 0 && part("What people made of it", testCase.remarks.map(noteOf)),
    part("What the tool said", runs.map(runOf), !runs.length && element("p.quiet", "No run counts here.")),
    changes.length > 0 && part("Over versions", changes),
    uncounted.length > 0 && part("Results that are kept but not counted", uncounted),
  ];
}

function pickerOf(testCase, column) {
  const buttons = testCase.cells.map((cell, n) =>
    element(
      "button.plain",
      { type: "button", "data-tool": data.tools[n], "aria-pressed": n === column, "aria-label": `${data.tools[n]}: ${cellInWords(cell)}` },
      sign(cell.outcome),
      data.tools[n],
    ),
  );
  return element("div.picker", { role: "group", "aria-label": "Tool version" }, buttons);
}

/** The column that the reader chose, else the one that most wants explaining. */
function columnOf(testCase, tool) {
  const first = (outcome) => testCase.cells.findIndex((cell) => cell.outcome === outcome);
  return [data.tools.indexOf(tool), ...["failed", "cantTell", "passed"].map(first), 0].find((n) => n >= 0);
}

let openFor = null;

function drawEvidence(choice) {
  const testCase = data.cases.find((each) => each.id === choice.case);
  if (!testCase) return dialog.close();
  const column = columnOf(testCase, choice.on);
  const [cell, body, wanted] = [testCase.cells[column], byId("evidence-body"), `${testCase.id} ${column}`];
  if (dialog.open && wanted === openFor) return;
  openFor = wanted;
  const [picking, sameCase] = [document.activeElement.dataset.tool, byId("evidence-title").textContent === testCase.id];
  byId("evidence-title").textContent = testCase.id;
  body.replaceChildren(
    element("p.quiet", data.clauses[testCase.clause], tagsOf(testCase)),
    element("p.question", testCase.question),
    element("p", testCase.description),
    pickerOf(testCase, column),
    verdictOf(testCase, cell, data.tools[column]),
    element("div.halves", element("div", claimOf(testCase)), element("div", recordOf(testCase, cell?.runs ?? []))),
  );
  const position = choice.view === "cases" ? listed.indexOf(testCase) : -1;
  for (const [id, neighbour] of [["previous", listed[position - 1]], ["next", listed[position + 1]]]) {
    byId(id).hidden = position < 0;
    byId(id).value = neighbour?.id ?? "";
    byId(id).setAttribute("aria-disabled", !neighbour);
  }
  if (!dialog.open) dialog.showModal();
  if (picking) body.querySelector('[aria-pressed="true"]').focus();
  if (!sameCase) body.scrollTop = 0;
}
