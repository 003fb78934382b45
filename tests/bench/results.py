"""Measure with the real commands, and rewrite the tables of docs/results.md."""

import argparse
import csv
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from bench import rules as rule_figures
from svt.corpora import examples
from svt.explore.nearest import CaseIndex
from svt.ledger.ledger import Ledger
from svt.ledger.selection import Selection
from svt.records.claims import claim_of
from svt.results.scope import Scope
from svt.running.batch import BatchOptions, run_batch
from svt.running.targets import ToolSelection
from svt.running.trying import TrialWriter
from svt.text import shortened
from svt_adapters.tools import MORE_ENGINES

CHECKOUT = Path(__file__).resolve().parents[2]
PAGE = CHECKOUT / "docs" / "results.md"
KNOWN = CHECKOUT / "sources" / "known-results.csv"
BENCHMARK = [sys.executable, "-m", "bench"]
TOOLS = {
    "opensysml@0.11.0": "OpenSysML 0.11.0",
    "pilot-implementation@0.57.0": "Pilot Implementation 0.57.0",
    "sysml-toolkit-sdk@0.10.0": "sysml-toolkit 0.10.0, through its wheel",
}
TOOL_FLAGS = [f"--implementation={tool}" for tool in TOOLS]
OUTCOMES = ("passed", "failed", "cantTell", "inapplicable")
# The variable that names each checkout, and the folder that the tests use for it.
CORPORA = {"SVT_RELEASE_DIR": "omg-examples", "SVT_XPECT_DIR": "xpect"}


class NotMeasured(Exception):
    """A part could not be measured, so its table stays as it is."""


def svt(*words):
    done = subprocess.run([sys.executable, "-m", "svt", *words], stdout=subprocess.PIPE)
    if done.returncode:
        raise NotMeasured(f"svt exited with {done.returncode}")
    return done.stdout


def svt_json(root, *words):
    return json.loads(svt("--root", root, *words, "--format", "json"))


def corpus_folder(variable):
    folder = Path(os.environ.get(variable) or CHECKOUT.parent / "shared/data" / CORPORA[variable])
    if not folder.is_dir():
        raise NotMeasured(f"set {variable} to a checkout, as docs/results.md describes")
    return folder.resolve()


def table(header, rows):
    lines = [f"| {' | '.join(map(str, row))} |" for row in (header, *rows)]
    return "\n".join([lines[0], "|" + "---|" * len(header), *lines[1:]])


def split_page(part):
    """The page before, between and after the markers of a part."""
    pattern = rf"(.*<!-- begin {part} -->\n\n)(.*)(\n\n<!-- end {part} -->.*)"
    if not (match := re.fullmatch(pattern, PAGE.read_text(encoding="utf-8"), re.DOTALL)):
        raise NotMeasured(f"{PAGE.name} has no markers for it")
    return match.groups()


def write(part, text):
    before, _, after = split_page(part)
    PAGE.write_text(before + text + after, encoding="utf-8", newline="\n")


def coverage(root):
    cases, rules = svt_json(root, "testcase", "list"), svt_json(root, "coverage")

    def row(name, group):
        expected = Counter(case["expected"] for case in group)
        contested = sum(case["contested"] for case in group)
        return name, len(group), expected["violated"], expected["clean"], contested

    rows = [
        row(f"`{category}`", [case for case in cases if case["category"] == category])
        for category, _ in Counter(case["category"] for case in cases).most_common()
    ]
    header = ("Category", "Cases", "Expect rejected", "Expect accepted", "Contested")
    summary = (
        "Of the {rules_total} `validate*` rules, {rules_with_cases} have a case that breaks them, "
        "and {rules_untested} has none."
    )
    functions = (
        "Of the {functions} library functions and operators, {with_cases} have a case; "
        "{only_open_cases} of those have only open ones."
    )
    words = (
        "{with_cases} of {name}'s {words}".format(name=name, **totals)
        for name, totals in rules["words"]["totals"].items()
    )
    return (
        f"{table(header, [*rows, row('all', cases)])}\n\n{summary.format(**rules)}\n"
        f"{functions.format(**rules['functions']['totals'])}\n"
        f"Of the reserved words, {' and '.join(words)} are in a model whose meaning is checked."
    )


def try_suite(root):
    printed = svt("--root", root, "try", "--all", *TOOL_FLAGS, "--format", "json")
    return [json.loads(line) for line in printed.splitlines()]


def suite_table(results, tools=TOOLS):
    groups = {
        "uncontested": [r for r in results if not r["contested"] and not r["advisory"]],
        "contested": [result for result in results if result["contested"]],
        "advisory": [result for result in results if result["advisory"]],
    }

    def cell(tool, group):
        counts = Counter(
            r["outcome"] for r in group if tool == "{implementation}@{version}".format(**r)
        )
        return " / ".join(str(counts[outcome]) for outcome in OUTCOMES)

    sizes = [
        f"{len({r['testcase'] for r in group}):,} {name} cases" for name, group in groups.items()
    ]
    rows = [
        (name, *(cell(tool, group) for group in groups.values())) for tool, name in tools.items()
    ]
    return table((" / ".join(OUTCOMES), *sizes), rows)


def suite(root):
    return suite_table(try_suite(root))


def engines(root):
    """Every tool, with the cases in both orders. It also renews the table of three tools."""
    printed = svt("--root", root, "try", "--all", "--all-tools", "--format", "json")
    forwards = [json.loads(line) for line in printed.splitlines()]
    write("suite", suite_table([r for r in forwards if r["implementation"] not in MORE_ENGINES]))
    backwards = reversed_outcomes(Path(root), ToolSelection(all_tools=True, trial=True))
    return engines_table(forwards, backwards)


def engines_table(forwards, backwards):
    changed = [r for r in forwards if backwards[r["testcase"], r["implementation"]] != r["outcome"]]
    print(*(f"by order: {r['testcase']} on {r['implementation']}" for r in changed), sep="\n")
    more = [result for result in forwards if result["implementation"] in MORE_ENGINES]
    names = {
        "{implementation}@{version}".format(**r): "{implementation} {version}".format(**r)
        for r in more
    }
    counts = f"{len(changed)} of the {len(forwards):,} outcomes on all seven tools"
    summary = f"With the cases in reverse order, {counts} changed."
    return f"{suite_table(more, dict(sorted(names.items())))}\n\n{summary}"


def reversed_outcomes(root, tools):
    """By case and implementation, when each tool gets the cases last to first."""
    outcomes = {}

    def keep(run):
        outcomes[run.claim.id, run.raw.target.version.implementation] = run.verdict.outcome

    with Ledger(root) as ledger:
        claims = [claim_of(ledger.store, e.key) for e in reversed(Selection().choose(ledger.store))]
        trials = TrialWriter(ledger, ledger.store, claims)
        run_batch(ledger, claims, tools, BatchOptions(), trials, keep, lambda _: None)
    return outcomes


def rules_table(rows, tools=TOOLS):
    kinds = ("derive", "check", "validate")

    def cells(tool):
        own = [row for row in rows if tool == "{implementation}@{version}".format(**row)]
        return (" / ".join(map(str, rule_figures.tally(own, kind))) for kind in kinds)

    sizes = [len({row["rule"] for row in rows if row["rule"].startswith(kind)}) for kind in kinds]
    header = (" / ".join(OUTCOMES), *(f"{n} `{k}`" for n, k in zip(sizes, kinds, strict=True)))
    return table(header, [(TOOLS[tool], *cells(tool)) for tool in tools])


def rules(_root):
    return rules_table(rule_figures.checked(*TOOL_FLAGS)[0])


def rules_on_examples(root):
    (folder := Path(root, "models")).mkdir()
    models, files = rule_figures.example_models(corpus_folder("SVT_RELEASE_DIR"), folder)
    pilot = rule_figures.PILOT
    rows, warnings = rule_figures.checked(*models, "--implementation", pilot, "--timeout", "1800")
    sys.stderr.writelines(f"{warning}\n" for warning in warnings)
    summary = (
        f"The {files} files make {len(models)} models, of which {len(warnings)} gave no export."
    )
    return f"{rules_table(rows, [pilot])}\n\n{summary}"


def reduction(_root):
    from bench.reduction import rows

    header = ("Model", "Builds", "Tokens", "Tokens: svt / picire", "Calls: svt / picire", "Ratio")
    lines = [
        (
            f"`{name}`",
            builds,
            f"{size:,}",
            f"{a.tokens} / {b.tokens}",
            f"{a.calls:,} / {b.calls:,}" + ("" if b.is_finished else ", stopped"),
            f"{a.calls / b.calls:.2f}",
        )
        for name, builds, size, a, b in rows(corpus_folder("SVT_RELEASE_DIR"))
    ]
    return table(header, lines)


def known_rows(root, results):
    """Every build's result on each case in notation that some build fails or answers otherwise."""
    with Ledger(Path(root)) as ledger:
        digests = {case.claim.id: case.claim.digest[:12] for case in CaseIndex(Scope(ledger)).cases}
    results = [result for result in results if result["testcase"] in digests]
    answers = Counter({(r["testcase"], r["implementation"], r["actual"]): 1 for r in results})
    changed = Counter((case, tool) for case, tool, _ in answers)
    failed = {(r["testcase"], r["implementation"]) for r in results if r["outcome"] == "failed"}
    return sorted(
        (
            r["testcase"],
            digests[r["testcase"]],
            "{implementation}@{version}".format(**r),
            r["outcome"],
            r["actual"] or "",
            shortened(r["reason"]),
        )
        for r in results
        if (key := (r["testcase"], r["implementation"])) in failed or changed[key] > 1
    )


def known(root):
    """Writes the results that `svt check --impact` falls back on."""
    cases = [c["id"] for c in svt_json(root, "testcase", "list") if c["method"] != "rule-check"]
    tools = [f"--implementation={tool.partition('@')[0]}" for tool in TOOLS]
    words = [*(f"--testcase={case}" for case in cases), *tools, "--version=all", "--format=json"]
    rows = known_rows(root, list(map(json.loads, svt("--root", root, "try", *words).splitlines())))
    with KNOWN.open("w", encoding="utf-8", newline="") as file:
        header = ("testcase", "claim", "build", "outcome", "actual", "reason")
        csv.writer(file, lineterminator="\n").writerows([header, *rows])
    builds = {build for _, _, build, *_ in rows}
    kept = {case for case, *_ in rows}
    return f"It holds {len(rows)} results of {len(builds)} builds on {len(kept)} cases."


def training_models():
    """The training examples in folders 01 to 25 that need no other file."""
    release = corpus_folder("SVT_RELEASE_DIR")
    cases = examples.read(release / "sysml/src/training").cases
    paths = [release / case.origin for case in cases if len(case.files) == 1]
    return sorted(path for path in paths if int(path.parent.name[:2]) <= 25)


def share(number):
    if number is None:
        return "none"
    return "under 0.001" if 0 < number < 0.001 else f"{number:.3f}"


def interchange_tables(survey):
    if survey["not_carried"]:
        raise NotMeasured("the survey did not finish")
    kinds = ["lossless", "lossy", "invalid", "refused"]

    def counts(results):
        other = sum(count for kind, count in results.items() if kind not in kinds)
        return [*(results.get(kind, 0) for kind in kinds), other]

    columns = [*map(str.capitalize, kinds), "Other"]
    sizes = [len(survey[key]) for key in ("models", "routes", "cycles")]
    trips = [*sizes, *counts(survey["results"]), share(survey["mean_loss"])]
    imports = [
        (hop["writer"], hop["reader"], *counts(hop["results"]), share(hop["loss"]), hop["measured"])
        for hop in sorted(survey["imports"], key=lambda hop: (hop["reader"], hop["writer"]))
        if hop["form"] == "json"
    ]
    readings = [
        (" and ".join(pair["tools"]), pair["models"], share(pair["mean_distance"]))
        for pair in survey["readings"]
    ]
    tables = [
        table(("Models", "Cycles", "Trips", *columns, "Mean loss"), [trips]),
        table(("JSON written by", "Read by", *columns, "Mean loss", "Models in mean"), imports),
        table(("The same text, read by", "Models", "Mean distance"), readings),
    ]
    return "\n\n".join(tables)


def interchange(root):
    return interchange_tables(svt_json(root, "interchange", *training_models(), *TOOL_FLAGS))


def corpora(root):
    folders = {
        "xpect": corpus_folder("SVT_XPECT_DIR"),
        "examples": corpus_folder("SVT_RELEASE_DIR"),
    }
    for kind, folder in folders.items():
        svt("--root", root, "corpus", "import", kind, folder)
    counts = Counter(
        (case["category"], case["method"])
        for case in svt_json(root, "testcase", "list")
        if case["category"] in folders
    )
    rows = [(f"`{kind}`", f"`{method}`", count) for (kind, method), count in sorted(counts.items())]
    return table(("Corpus", "Method", "Cases"), rows)


def review(root):
    if not os.environ.get("SVT_SPEC_DIR"):
        raise NotMeasured("set SVT_SPEC_DIR to the folder of the PDFs")
    rows = [
        [row["category"] if row["category"] == "all" else f"`{row['category']}`"]
        + [f"{row[key]:,}" for key in ("claims", "median_words", "words", "fit_80x24")]
        for row in svt_json(root, "testcase", "count-words")
    ]
    return table(("Category", "Claims", "Median words", "All words", "Fit 80 by 24"), rows)


def performance():
    """Run the benchmark once and show its output. Returns its table and its exit code."""
    lines = []
    with subprocess.Popen(BENCHMARK, stdout=subprocess.PIPE, text=True) as benchmark:
        for line in benchmark.stdout:
            print(line, end="", flush=True)
            lines.append(line)
    text, _, summary = "".join(lines).rpartition("\n\n")
    # A crash exits with 1, as a missed target does, but leaves out the summary.
    if "targets missed" not in summary:
        raise NotMeasured("the benchmark did not finish")
    return text, benchmark.returncode


LEDGER_PARTS = {
    part.__name__: part
    for part in (
        coverage,
        review,
        suite,
        engines,
        rules,
        rules_on_examples,
        interchange,
        corpora,
        reduction,
        known,
    )
}
PARTS = [*LEDGER_PARTS, "performance"]


def measure(part):
    """A part's text and exit code."""
    if part == "performance":
        return performance()
    with tempfile.TemporaryDirectory(prefix="svt-results-") as root:
        svt("init", root)
        return LEDGER_PARTS[part](root), 0


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"default: {' '.join(PARTS)}")
    parts = parser.parse_args(arguments).parts or PARTS
    if unknown := set(parts) - set(PARTS):
        parser.error(f"unknown part: {min(unknown)}")
    worst = 0
    for part in parts:
        try:
            text, code = measure(part)
            write(part, text)
            print(f"{part}: written to {PAGE.name}", file=sys.stderr)
        except NotMeasured as error:
            print(f"{part}: not written: {error}", file=sys.stderr)
            code = 2
        worst = max(worst, code)
    return worst


if __name__ == "__main__":
    sys.exit(main())
