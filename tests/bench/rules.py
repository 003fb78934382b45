"""Measurements of the rules: how fast they run, and what they find in models."""

import contextlib
import gc
import json
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from svt.corpora import examples
from svt.methods.exports import export_request
from svt.running.reference import reference
from svt.toolchain.locate import locate
from svt_adapters.plugin import BuildRequest

PILOT = "pilot-implementation@0.57.0"
DISTINGUISHABILITY = "validateNamespaceDistinguishibility"
PROTOTYPE_RATE = 32_000


class Judged(NamedTuple):
    evaluations: int
    seconds: float
    distinguishing: float


@contextlib.contextmanager
def exporter():
    """Yields a function from a model's files to the Pilot's export and the time that it took."""
    build = locate(BuildRequest(*PILOT.split("@")))
    with (
        build.sandbox() as sandbox,
        contextlib.closing(build.adapter.start(build.tool, sandbox)) as worker,
    ):

        def export(files):
            request = export_request(files, worker.abilities)
            with sandbox.staged(files) as folder:
                start = time.perf_counter()
                output = worker.ask(request, folder, 1800)
                seconds = time.perf_counter() - start
            return (build.adapter.observe(request, output), worker.abilities.details), seconds

        yield export


def judged(exports):
    """All rules on each export, from its text, in CPU time. The fastest of three rounds counts."""
    # As the command line sets it.
    gc.set_threshold(100_000, 50, 50)
    oracle = reference().oracle()
    rules = [oracle.rulebook.rule(name) for name in oracle.rulebook.metamodel.rules]

    def once():
        evaluations, distinguishing, start = 0, 0, time.process_time()
        for export in exports:
            judging = oracle.judging(*export, time_limit=3600)
            for rule in (rule for rule in rules if not rule.problem):
                before = time.process_time()
                findings = judging.find(rule)
                assert not findings.undecided, findings.undecided
                evaluations += findings.held + len(findings.false_for)
                if rule.body.name == DISTINGUISHABILITY:
                    distinguishing += time.process_time() - before
        return Judged(evaluations, time.process_time() - start, distinguishing)

    return min((once() for _ in range(3)), key=lambda each: each.seconds)


def flat_model(size):
    """One namespace with all the members, which is the worst case for comparing their names."""
    members = "".join(f"part def P{n} {{ part a; }} part p{n} : P{n};\n" for n in range(size))
    return {"flat.sysml": f"package Flat {{\n{members}}}\n".encode()}


def checked(*arguments):
    """The rows of `svt rules check`, and its warnings."""
    command = [sys.executable, "-m", "svt", "rules", "check", "--format", "json", *arguments]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode in (0, 1), done.stderr
    warnings = [line for line in done.stderr.splitlines() if line.startswith("warning: ")]
    return [json.loads(line) for line in done.stdout.splitlines()], warnings


def tally(rows, kind):
    """Passed, failed, cantTell and inapplicable, with the contested rules among them."""
    counts = Counter(row["outcome"] for row in rows if row["rule"].startswith(kind))
    return [counts[outcome] for outcome in ("passed", "failed", "cantTell", "inapplicable")]


def example_models(release, into):
    """Folders that hold every example file with those that it needs, and the count of files."""
    cases = examples.read(Path(release)).cases
    models = {frozenset(case.files.items()) for case in cases}
    largest = sorted((m for m in models if not any(m < other for other in models)), key=sorted)
    for number, model in enumerate(largest):
        (folder := Path(into, f"{number:03}")).mkdir()
        for name, content in model:
            (folder / name).write_bytes(content)
    return sorted(Path(into).iterdir()), len(cases)
