"""Use cases that find, show and bundle single runs."""

import itertools
from collections.abc import Collection, Iterator
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

from svt.api.shapes import Data
from svt.errors import Refusal
from svt.ledger.gate import linked
from svt.ledger.ledger import Ledger
from svt.ledger.selection import Selection
from svt.records.base import ID_NAMESPACE, instant
from svt.records.claims import Apart, Case
from svt.records.inherited import Inherited, inherited
from svt.records.judgement import Outcome
from svt.records.results import Result, results_of
from svt.records.runs import Execution
from svt.reports.case_report import CaseReport, evidence_of
from svt.reports.plain import evidence_as_data, result_as_data
from svt.reports.run_outline import outline_as_data
from svt.reports.wording import apart_as_data
from svt.results.scope import Scope


def find_run(
    ledger: Ledger,
    id_: str | None,
    testcase: str | None,
    implementation: str | None,
    trial: bool,
    **how: Any,
) -> tuple[Scope, Result]:
    """By its id, or by its case and implementation with the `version`, `options` and `at` given."""
    if id_ and trial:
        return _trial_by_id(Scope(ledger, trial=True), id_)
    if id_:
        return _by_id(ledger, id_.removeprefix(ID_NAMESPACE))
    if not (testcase and implementation):
        raise Refusal("say which run: --id, or --testcase and --implementation")
    scope = Scope(ledger, Selection([testcase]), trial=trial)
    return scope, _by_column(scope, Case(id=scope.one_claim().id), implementation, **how)


def _by_id(ledger: Ledger, key: str) -> tuple[Scope, Result]:
    store = ledger.store
    found = linked(store, key) if key.isprintable() else None
    if isinstance(found, Inherited) and found.one("svt:concernsRun"):
        found = inherited(store, found["svt:concernsRun"])
    case = found["earl:test"] if isinstance(found, Inherited) else getattr(found, "case", "")
    scope = Scope(ledger)
    if isinstance(found, Execution | Inherited):
        for result in results_of(store, case):
            if result.key == key:
                return scope, result
    raise Refusal(f"unknown run {key!r}", "list them: svt testrun list")


def _trial_by_id(scope: Scope, key: str) -> tuple[Scope, Result]:
    for result in (result for claim in scope.claims for result in scope.results(claim.key)):
        if result.key == key:
            return scope, result
    raise Refusal(f"unknown trial {key!r}", "list them: svt testrun list --trial")


def _by_column(
    scope: Scope, case: Case, tool: str, version: str, options: dict[str, str], at: str | None
) -> Result:
    heading = scope.heading(tool, version, options)
    runs = [r for r in scope.results(case.key) if r.column == heading.column and not r.repeats]
    if at:
        try:
            time = instant(datetime.fromisoformat(at.strip()))
        except (ValueError, OverflowError):
            raise Refusal(
                f"--at {at!r} is no ISO 8601 time", "such as 2026-09-13T02:10:38Z"
            ) from None
        exact = [result for result in runs if result.time == time]
        runs = exact or [result for result in runs if result.time[:19] + ".000Z" == time]
    else:
        digest = scope.claim(case.key).digest
        runs = [result for result in runs if result.digest == digest] or runs
    if not runs:
        raise Refusal(f"{case.id} has no run on {heading}{f' at {at}' if at else ''}")
    if len(runs) > 1 and not scope.trial:
        times = ", ".join(result.time for result in runs)
        raise Refusal(f"{case.id} has several runs on {heading}", f"choose one with --at: {times}")
    return runs[-1]


def list_runs(scope: Scope) -> Iterator[Data]:
    for claim in scope.claims:
        for result in scope.results(claim.key):
            superseded = result.digest != claim.digest
            yield result_as_data(scope.heading_of(result), result) | {"superseded": superseded}


def show_run(scope: Scope, result: Result, *, whole: bool = True) -> Data:
    return evidence_as_data(scope.heading_of(result), evidence_of(scope, result), whole=whole)


def outline_run(scope: Scope, result: Result) -> Data:
    """The claim as it was run, and the tool's diagnostics."""
    return outline_as_data(scope, evidence_of(scope, result))


def bundle_run(scope: Scope, result: Result, out: Path | None) -> Path:
    from svt.reports.bundle import write_bundle

    return write_bundle(scope, result, out)


def list_failures(
    scope: Scope, unreported: bool, bundles: Path | None, included: Collection[Apart]
) -> Iterator[Data]:
    from svt.reports.bundle import place_of, write_bundle

    # An issue about one version is news of the same failure in the others.
    every_version = replace(scope, stable_only=False)
    for heading, claim in itertools.product(scope.tested, scope.live):
        cell = scope.cell(claim.key, heading.column)
        if cell.outcome != Outcome.FAILED or (cell.apart and cell.apart not in included):
            continue
        reported = CaseReport(every_version, claim.key).is_reported(heading.version.implementation)
        if reported and unreported:
            continue
        *_, run = (
            result
            for result in scope.results(claim.key)
            if (result.column, result.digest) == (heading.column, claim.digest)
            and result.verdict.outcome == Outcome.FAILED
        )
        folder = bundles and str(write_bundle(scope, run, bundles / place_of(heading, run)))
        extra = {"reported": reported, "bundle": folder, **apart_as_data(cell.apart)}
        yield result_as_data(heading, run) | extra
