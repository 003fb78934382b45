"""Measures svt beside its references, in one run, and prints the ratios."""

import argparse
import dataclasses
import functools
import itertools
import os
import pickle
import platform
import re
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

from bench import filtering, synthetic
from bench import rules as rule_figures
from bench.measuring import MISSED, cost, medians, row
from svt.claims import confirmations
from svt.claims.authoring import Author, case_input_of
from svt.claims.pdf_store import PdfStore
from svt.ledger.ledger import Ledger
from svt.ledger.selection import Selection
from svt.methods.steps import TWIN
from svt.records.claims import claim_of
from svt.records.sources import Citation, DocumentRevision, cited
from svt.running.reference import reference as shipped_reference
from svt.running.tasks import task_for
from svt.toolchain import catalogue
from svt.toolchain.locate import locate
from svt_adapters.plugin import BuildRequest
from svt_adapters.protocol import STRUCTURAL_CHECK, Request

SVT = shutil.which("svt", path=Path(sys.executable).parent)
SCRATCH = Path(tempfile.mkdtemp(prefix="svt-bench-"))
# Users run compiled modules, and so must both sides here.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
SMALL_CASES = ("validation", "resolution", "evaluation", "grammar", "state-machines")
SERIAL = itertools.count()


def svt(root, *words):
    return cost(SVT, "--root", root, *words)


def reference(*words):
    return cost(sys.executable, "-m", "bench.references", *words)


@functools.cache
def ledger(count, runs_a_segment=1000):
    root = SCRATCH / f"runs-{count}-{runs_a_segment}"
    synthetic.ledger(root, count, runs_a_segment)
    return root


def write(root):
    return svt(root, "testcase", "confirm", "--id", "case-1", "--by", synthetic.REVIEWER)


@functools.cache
def baseline():
    return reference("whole_graph", ledger(10_000)).seconds


def start_up():
    ours, click = medians(
        21, lambda: cost(SVT, "--help"), lambda: cost(sys.executable, "-c", "import click")
    )
    row("`svt --help` / importing click", ours, click, at_most=2)


def writes():
    roots = [ledger(100), ledger(10_000), ledger(100_000), ledger(10_000, 1)]
    small, middle, large, scattered = medians(
        7, *(functools.partial(write, each) for each in roots)
    )
    row("baseline / one write, at 10,000 runs", baseline(), middle, at_least=50)
    row("one write at 100,000 runs / at 100", large, small, at_most=1.3)
    row("baseline / one write, in 10,000 one-run segments", baseline(), scattered)


@functools.cache
def reviewed(signed):
    root, key_file = SCRATCH / f"reviewed-{signed}", None
    if signed:
        cost("ssh-keygen", "-t", "ed25519", "-N", "", "-f", key_file := SCRATCH / "key")
    synthetic.reviewed_ledger(root, 10_000, key_file)
    return root


@functools.cache
def migrated(count):
    """The ledger, and what migrating it cost."""
    synthetic.old_ledger(root := SCRATCH / f"old-{count}", count)
    return root, svt(root, "migrate")


def verifying():
    roots = {
        "in 10,000 one-run segments": ledger(10_000, 1),
        "in 10,000 one-confirmation segments": reviewed(signed=False),
        "at 10,000 migrated runs": migrated(10_000)[0],
    }
    middle, *others = medians(
        3, *(functools.partial(svt, root, "verify") for root in (ledger(10_000), *roots.values()))
    )
    large, signed = svt(ledger(100_000), "verify"), svt(reviewed(signed=True), "verify")
    row("baseline / `verify`, at 10,000 runs", baseline(), middle, at_least=20)
    row("`verify` at 100,000 runs / at 10,000", large.seconds, middle, at_most=12)
    row(
        "memory of `verify` at 100,000 runs / the limit", large.megabytes, 500, at_most=1, unit="MB"
    )
    for where, seconds in zip(roots, others, strict=True):
        row(f"baseline / `verify`, {where}", baseline(), seconds, at_least=20)
    row(
        "baseline / `verify`, in 10,000 signed one-confirmation segments",
        baseline(),
        signed.seconds,
    )


def reading():
    root = ledger(100_000)
    commands = {
        "`report`": ["report"],
        "`diff`": ["diff", "--implementation", "acme", "--from", "1.1", "--to", "1.2"],
        "`view` of one case": ["view", "--testcase", "case-1"],
    }
    actions = [functools.partial(svt, root, *words) for words in commands.values()]
    one_write, *others = medians(7, lambda: write(root), *actions)
    for name, seconds in zip(commands, others, strict=True):
        row(f"{name} / one write, at 100,000 runs", seconds, one_write, at_most=2)


def page():
    root = ledger(20_000)
    html, verify = medians(
        3, lambda: svt(root, "view", "--format", "html"), lambda: svt(root, "verify")
    )
    row("`view --format html` / `verify`, at 20,000 runs", html, verify)
    slowest = max(filtering.milliseconds(root / "reports" / "all.html").values())
    row("the page's slowest filter at 20,000 cells / the limit", slowest, 100, at_most=1, unit="ms")


def _linear(work, measure, small, large):
    """Ten times the work may cost a quarter more than ten times as much."""
    row(f"{work}: {large:,} / {small:,}", measure(large), measure(small), at_most=12.5)


def viewing():
    def view(root):
        shutil.rmtree(root / "reports", ignore_errors=True)
        return svt(root, "view")

    def measure(files):
        root = SCRATCH / f"files-{files}"
        synthetic.ledger(root, 20 * synthetic.VERSIONS, more_files=files - 1)
        return medians(3, lambda: view(root))[0]

    root = ledger(20_000)
    ours, verify = medians(5, lambda: view(root), lambda: svt(root, "verify"))
    row("a whole `view` / `verify`, at 20,000 runs", ours, verify, at_most=1)
    _linear("`view` of 20 cases, files a case", measure, 100, 1000)


def importing():
    def measure(count):
        cost(SVT, "init", "--empty", root := SCRATCH / f"import-{count}")
        (root / "cases.yaml").write_text(synthetic.case_file(count))
        return svt(root, "testcase", "import", root / "cases.yaml").seconds

    _linear("importing cases", measure, 500, 5000)


def indexing():
    def measure(count):
        shutil.rmtree(ledger(count) / ".svt")
        return svt(ledger(count), "report").seconds

    _linear("rebuilding the index of runs", measure, 10_000, 100_000)


def migrating():
    _linear("migrating runs", lambda count: migrated(count)[1].seconds, 10_000, 100_000)


@functools.cache
def batch(size=500, ids=None):
    """Confirmed claims, the starter suite's over again, and the calls that they make."""
    cost(SVT, "init", root := SCRATCH / f"batch-{next(SERIAL)}")
    with Ledger(root) as scratch:
        starter = [e for e in Selection().choose(scratch.store) if e.category in SMALL_CASES]
        starter = [e for e in starter if ids is None or e.id in ids]
        with scratch.writing("import") as draft:
            author, keys = Author(scratch, draft, update=False), []
            for number, each in zip(range(size), itertools.cycle(starter)):
                wording = case_input_of(scratch, claim_of(draft, each.key))
                keys.append(author.case(dataclasses.replace(wording, id=f"n{number:03}")).key)
                confirmations.confirm(
                    draft, claim_of(draft, keys[-1]), synthetic.REVIEWER, manner="scripted"
                )
        tasks = [task_for(scratch, claim_of(scratch.store, key)) for key in keys]
    calls = [
        (request, {**task.files, **task.twin} if role == TWIN else task.files)
        for task in tasks
        for role, request in task.requests.items()
    ]
    return root, calls


def _recorded(tool, *which):
    root = shutil.copytree(batch(*which)[0], SCRATCH / f"batch-{next(SERIAL)}")
    svt(root, "report")
    return svt(root, "run", "--all", "--implementation", tool, "--jobs", 1)


def _bare(tool, calls):
    (SCRATCH / "calls").write_bytes(pickle.dumps(calls))
    return reference("bare_loop", tool, SCRATCH / "calls")


def opensysml():
    cost(SVT, "toolchain", "install", tool := "opensysml@0.11.0")
    ours, bare = medians(3, lambda: _recorded(tool), lambda: _bare(tool, batch()[1]))
    row("500 cases on OpenSysML, recorded / a bare warm loop", ours, bare, at_most=1.5)


def _answered_by(tool):
    """The ids of the small cases that the tool would be asked, by its declared abilities."""
    build = locate(BuildRequest(tool))
    with build.sandbox() as sandbox:
        abilities = build.adapter.start(build.tool, sandbox).abilities
    with Ledger(batch()[0]) as scratch:
        claims = [claim_of(scratch.store, e.key) for e in Selection().choose(scratch.store)]
    return frozenset(
        claim.id
        for claim in claims
        if claim.case.method in abilities.methods
        and (not claim.case.phases or abilities.phases.intersection(claim.case.phases))
        and all(file.name.endswith(".sysml") for file in claim.case.fixtures)
    )


def _engine(tool, size, rounds=1):
    which = size, _answered_by(tool)
    cost(
        SVT,
        "--root",
        batch(*which)[0],
        "version",
        "pin",
        "--implementation",
        tool,
        "--label",
        catalogue.labels(tool)[-1],
    )
    ours, bare = medians(
        rounds, lambda: _recorded(tool, *which), lambda: _bare(tool, batch(*which)[1])
    )
    row(f"{size} cases on {tool}, recorded / a bare warm loop", ours, bare, at_most=1.5)


def longeron():
    _engine("longeron", 200)


def mercurio():
    _engine("mercurio", 500, rounds=3)


def sysmlpy():
    _engine("sysmlpy", 200)


def syster():
    _engine("syster", 100)


def pilot():
    cost(SVT, "toolchain", "install", tool := "pilot-implementation@0.57.0")
    sample = [call for call in batch()[1] if call[0].method == "structural-check"][:300:100]
    each = statistics.mean(_bare(tool, [call]).seconds for call in sample)
    row(
        "a Pilot process a case / 500 cases, recorded",
        500 * each,
        _recorded(tool).seconds,
        at_least=50,
    )


def rules():
    cost(SVT, "toolchain", "install", rule_figures.PILOT)
    with rule_figures.exporter() as export:
        # The first exports link the library and warm Java up, which is not writing.
        for _ in range(2):
            exports, times = zip(*map(export, shipped_reference().witnesses.values()), strict=True)
        small, large = (export(rule_figures.flat_model(size))[0] for size in (20, 200))
    whole, small, large = map(rule_figures.judged, (exports, [small], [large]))
    rate, prototype = whole.evaluations / whole.seconds, rule_figures.PROTOTYPE_RATE
    row("rule evaluations a CPU second / a prototype's", rate, prototype, at_least=3.125, unit="/s")
    row(
        "judging the witnesses' exports / the Pilot writing them",
        whole.seconds,
        sum(times),
        at_most=1,
    )
    row("all rules: 400 members / 40", large.seconds, small.seconds, at_most=12.5)
    row(
        "distinguishability: 400 members / 40",
        large.distinguishing,
        small.distinguishing,
        at_most=12.5,
    )


def checking():
    """As many tools as there are cores, the slowest first."""
    tools = [rule_figures.PILOT, "sysml-toolkit-sdk@0.10.0", "opensysml@0.11.0"][: os.cpu_count()]
    cost(SVT, "toolchain", "install", *tools)
    (model := SCRATCH / "model.sysml").write_bytes(*rule_figures.flat_model(200).values())
    call = (Request(STRUCTURAL_CHECK, (model.name,)), {model.name: model.read_bytes()})
    flags = [f"--implementation={tool}" for tool in tools]
    together, alone, bare = medians(
        5,
        lambda: cost(SVT, "check", model, *flags),
        lambda: cost(SVT, "check", model, flags[0]),
        lambda: _bare(tools[0], [call]),
    )
    row(f"`svt check` on {len(tools)} tools / on the Pilot alone", together, alone, at_most=1.3)
    row(
        f"`svt check` on {len(tools)} tools / one bare call to the Pilot",
        together,
        bare,
        at_most=1.3,
    )


def quotes():
    if not os.environ.get("SVT_SPEC_DIR"):
        print("| checking 500 quotes: skipped, since SVT_SPEC_DIR is not set | | | |")
        return
    cost(SVT, "init", root := SCRATCH / "quotes")
    with Ledger(root) as scratch, scratch.writing("citation") as draft:
        sources = [cited(draft, each.key) for each in draft.every(Citation)]
        for number, source in zip(range(500 - len(sources)), itertools.cycle(sources)):
            copy = Citation(id=f"copy-{number}")
            draft.add(copy, source.citation.but(of=copy.key, parents=()))
        used = [d for d in draft.every(DocumentRevision) if any(s.document == d for s in sources)]
        pdfs = [PdfStore(scratch).path_of(each) for each in used]

    def check():
        copy = shutil.copytree(root, SCRATCH / f"quotes-{next(SERIAL)}")
        svt(copy, "report")
        return svt(copy, "citation", "check", "--all")

    ours, text = medians(3, check, lambda: reference("extraction", *pdfs))
    row("checking and recording 500 quotes / one text extraction", ours, text, at_most=3)


PARTS = (
    start_up,
    writes,
    verifying,
    reading,
    page,
    viewing,
    opensysml,
    pilot,
    longeron,
    mercurio,
    sysmlpy,
    syster,
    rules,
    checking,
    quotes,
    importing,
    indexing,
    migrating,
)


def processor():
    info = Path("/proc/cpuinfo")
    name = info.exists() and re.search(r"model name\s*: (.+)", info.read_text())
    return name[1] if name else platform.machine()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=" ".join(each.__name__ for each in PARTS))
    wanted = parser.parse_args().parts
    if unknown := set(wanted) - {each.__name__ for each in PARTS}:
        parser.error(f"unknown part: {min(unknown)}")
    machine = f"{processor()}, {os.cpu_count()} cores, {platform.system()}"
    print(f"{machine}, Python {platform.python_version()}\n")
    print("| Ratio of | Measured | Ratio | Target |\n|---|---|--:|---|", flush=True)
    started = time.monotonic()
    try:
        for part in PARTS:
            if part.__name__ in wanted or not wanted:
                part()
    finally:
        shutil.rmtree(SCRATCH)
    print(f"\n{len(MISSED)} targets missed, in {(time.monotonic() - started) / 60:.0f} minutes")
    sys.exit(bool(MISSED))


if __name__ == "__main__":
    main()
