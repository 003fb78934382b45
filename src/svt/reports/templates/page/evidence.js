// One case, and one tool version's result on it, with all that a reader needs to check them.

const evidenceOf = (testCase) => block(`evidence-${testCase.number}`);
const shared = (number) => block("shared")[number];
const capital = (text) => text[0].toUpperCase() + text.slice(1);
const part = (title, ...children) => element("section", element("h3", title), children);

/** A list of [name, value], without those that have no value. */
function facts(...pairs) {
  const given = pairs.filter(([, value]) => present([value]).length);
  return given.length > 0 && element("dl.facts", given.map(([name, value]) => [element("dt", name), element("dd", value)]));
}

function citationOf(citation, n, citations) {
  const isNewDocument = citation.number !== citations[n - 1]?.number;
  const place = [citation.section, `page ${citation.page}`, citation.rule];
  return element(
    "figure",
    element("blockquote", citation.quote),
    element(
      "figcaption",
      isNewDocument && `${citation.document} (${citation.number}), `,
      element("b", present(place).join(", ")),
      `. Quote ${citation.check}.`,
    ),
    citation.rationale && element("p", element("b", "How the case reads it: "), prose(citation.rationale)),
  );
}

function listingOf(file, isAdvisory) {
  const gap = (count) => count > 0 && element("div.line.quiet", `[${counted(count, "line")} left out]`);
  const lines = file.lines.map(([number, text], n) => {
    const faulty = file.faults.some(([first, last]) => first <= number && number <= last);
    return [
      gap(number - 1 - (file.lines[n - 1]?.[0] ?? 0)),
      element("div.line", { "data-number": number }, faulty ? element("mark", text) : text),
    ];
  });
  const marked = isAdvisory ? "there should be no warning" : "the fault must be reported";
  const caption = [file.name, file.faults.length > 0 && ` · ▸ marks where ${marked}`];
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

function standingOf(testCase, claim) {
  const confirmations = claim.confirmations.map((each) =>
    element("p", `Confirmed by ${each.by} at ${each.time} (${each.manner})`, each.note && `: ${each.note}`),
  );
  if (claim.obstacle) {
    const why = testCase.status === "disputed" ? "." : `: ${claim.obstacle}`;
    return [confirmations, element("p", element("b", capital(testCase.status)), why)];
  }
  return confirmations.length ? confirmations : "Unconfirmed: no person has read this claim yet.";
}

const disputeOf = ({ raised, ended }) => element("p", raised, element("small", ended ?? "Open."));

function repairOf([fragment, replacement, why]) {
  const lines = [element("div.line.removed", `- ${fragment}`), replacement && element("div.line.added", `+ ${replacement}`)];
  return element("figure.code", element("figcaption", prose(why)), element("div.lines", lines));
}

function claimOf(testCase, claim) {
  const { establishes, leavesOpen } = claim;
  return [
    part(
      "The specification",
      claim.citations.map(citationOf),
      !claim.citations.length && element("p", "It cites nothing of the specification."),
    ),
    claim.repairs.length > 0 && part("Repairs of the printed OCL", claim.repairs.map(repairOf)),
    claim.files.length > 0 && part("The model", claim.files.map((file) => listingOf(file, claim.apart?.[0] === "advisory"))),
    claim.twin && part("How its valid twin differs", twinOf(claim.twin)),
    part(
      "The claim",
      facts(
        ["Standing", standingOf(testCase, claim)],
        ["Disputes", claim.disputes.map(disputeOf)],
        ["Written by", claim.authors.join(", ")],
        ["Origin", claim.origin],
        ["Licence", claim.licence],
        ["Category", testCase.category],
        ["Method", [testCase.method, establishes && `. It establishes ${establishes}. It does not establish ${leavesOpen}.`]],
        ["Digest", element("code", claim.digest)],
      ),
    ),
  ];
}

function noteOf(note) {
  return element(
    "div.note",
    element("p.quiet", `${note.by} at ${note.time}`),
    element(
      "p",
      note.finding && element("b", `${capital(note.finding)}. `),
      note.isIssue && element("b", "Issue: "),
      note.link ? element("a", { href: note.link, target: "_blank", rel: "noreferrer" }, note.text) : note.text,
    ),
    note.reply && element("p", element("b", "The maintainers replied: "), note.reply),
  );
}

function stepOf([role, exit, command, stdout, stderr], texts) {
  const streams = Object.entries({ stdout, stderr }).filter(([, number]) => texts[number]);
  return element(
    "figure.code",
    element("figcaption", element("b", capital(role)), ` · ${texts[command]} · exit code ${exit}`),
    streams.map(([name, number]) => element("pre", { tabindex: 0, "data-stream": name }, texts[number])),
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
      ["Models", shared(models)],
      ["Library export", shared(library) && element("code", `sha256 ${shared(library)}`)],
      ["Output", element("code", `svt testrun show ${data.trial ? "--trial " : ""}--id ${key}`)],
    ),
  ];
}

/** What people made of a run is shown under that run, and nowhere else. */
function runOf(run, texts, isFirst) {
  const [outcome, rules] = run.verdicts.at(-1);
  const earlier = run.verdicts.slice(0, -1).map(([said, by]) => element("p", `Rules ${by} said ${said}.`));
  const pins = run.setups.flatMap((number) => shared(number).split("; "));
  const isSuperseded = run.uncounted === "superseded";
  const made = element(
    "details.run",
    element(
      "summary",
      `${capital(run.kind)}${run.party ? ` by ${run.party}` : ""} at ${run.time}: ${outcome} `,
      run.uncounted && element("span.tag.warn", run.uncounted),
    ),
    isSuperseded && element("p.quiet", "This run was of an earlier wording of the claim, and is not counted."),
    run.notes?.map(noteOf),
    facts(["Actual", run.actual], ["Why", run.reason]),
    run.steps.map((step) => stepOf(step, texts)),
    run.witnesses && witnessesOf(run.witnesses, run.key),
    facts(
      ["Pins", pins.map((pin) => element("p", element("code", pin)))],
      ["Repeated", run.again && `The same answer came ${counted(run.again[0], "more time")}, last at ${run.again[1]}.`],
      ["Judged by", `rules ${rules}`],
      ["Earlier verdicts", earlier],
      [data.trial ? "Trial id" : "Record", element("code", run.key)],
    ),
  );
  made.open = Boolean(run.notes) || (isFirst && !isSuperseded);
  return made;
}

/** Why a case has no result that counts, if that is down to its claim. */
function obstacleOf(claim) {
  const open = claim.disputes.filter((dispute) => !dispute.ended);
  return open.length ? open.map((dispute) => element("p", dispute.raised)) : claim.obstacle;
}

function verdictOf({ claim, texts }, cell) {
  const outcome = cell?.outcome ?? "untested";
  const unchecked = new Set(cell?.runs.flatMap((run) => (!run.uncounted && run.unchecked) || []));
  const [apart, whyApart] = claim.apart ?? [];
  const marks = cell?.marks.filter((mark) => mark !== apart) ?? [];
  const [label, caution] = claim.caution ?? [];
  return element(
    `section.verdict.${outcome}`,
    element("h3", cell ? `${cell.tool}: ${outcome}` : "No results"),
    facts(
      ...claim.inputs.map(([name, value]) => [capital(name), element("code", value)]),
      ["Expected", claim.expectation],
      ["Actual", [cell?.actual, cell?.onTwin && `, and its twin ${cell.onTwin}`]],
      ["Why", ["untested", "withheld"].includes(outcome) ? obstacleOf(claim) : texts[cell.reason]],
      ["Cause", cell?.causes?.map((cause) => element("p", prose(shared(cause))))],
      ["Score", cell?.score],
      ["Marks", marks.map((mark) => element("p", element("b", mark), `: ${data.marks[mark][1]}`))],
      ["Not checked", [...unchecked].join(", ")],
      ["Suspect", claim.suspect && `${capital(claim.suspect)}.`],
      [apart && capital(apart), apart && `${whyApart}, so its results are counted apart`],
      [label, prose(caution)],
    ),
  );
}

function recordOf({ claim, texts }, runs) {
  const changes = claim.changes.map(([tool, kind, words]) =>
    element("p", element(`span.tag.${kind}`, kind), ` At ${tool}: ${words}`),
  );
  return [
    part(
      "What the tool said",
      runs.every((run) => run.uncounted) && element("p.quiet", "No run counts here."),
      runs.map((run, n) => runOf(run, texts, n === 0)),
    ),
    changes.length > 0 && part("Over versions", changes),
  ];
}

function pickerOf(columns, picked) {
  const buttons = columns.map((cell) =>
    element(
      "button.plain",
      { type: "button", "data-tool": cell.tool, "aria-pressed": cell === picked, "aria-label": `${cell.tool}: ${cellInWords(cell)}` },
      sign(cell.outcome),
      cell.tool,
      cell.remarked && element("span.tag", data.remarked),
    ),
  );
  return element("div.picker", { role: "group", "aria-label": "Tool version" }, buttons);
}

function evidenceFor(testCase, cell) {
  const evidence = evidenceOf(testCase);
  return [
    element("p.quiet", data.clauses[testCase.clause], tagsOf(testCase)),
    element("p.question", prose(evidence.claim.question)),
    element("p", prose(testCase.description)),
    pickerOf(evidence.columns, cell),
    verdictOf(evidence, cell),
    element(
      "div.halves",
      element("div", claimOf(testCase, evidence.claim)),
      element("div", recordOf(evidence, cell?.runs ?? [])),
    ),
  ];
}
