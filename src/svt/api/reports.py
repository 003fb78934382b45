"""Use cases that compile results: counts, pages, differences, exports and queries."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from svt import atomic
from svt.api.shapes import Data
from svt.errors import Refusal
from svt.interchange import tables as interchange_tables
from svt.ledger.gate import BAD_SIGNATURE
from svt.ledger.ledger import Ledger
from svt.messages import note, warn
from svt.records.base import Key, id_in
from svt.records.standing import Status, obstacle
from svt.records.tools import STABLE, name_and_version
from svt.reports import baseline as baselines
from svt.reports.folder import write_files
from svt.reports.plain import cell_as_data
from svt.reports.wording import tally_as_data
from svt.results.columns import Difference, columns_of_scope, differences, with_binaries
from svt.results.scope import TRIAL_NOTICE, Scope
from svt.studies import report_tables
from svt.text import plural


def open_scope(ledger: Ledger, **filters: Any) -> Scope:
    """Warns of each claim that is withheld for a cause that no person chose."""
    scope = Scope(ledger, **filters)
    misquoted = (summary for summary in scope.claims if summary.status is Status.MISQUOTED)
    causes = [obstacle(ledger.store, scope.standing(summary.key)) for summary in misquoted]
    for cause in (*causes, *scope.damaged.values()):
        warn(f"{cause}, so its results are not counted")
    return scope


def counts_as_data(scope: Scope) -> Data:
    return tally_as_data(scope.outcome_counts()) | ({"notice": TRIAL_NOTICE} if scope.trial else {})


def matrix_as_data(scope: Scope) -> list[Data]:
    return [
        {"testcase": id_in(case), **cell_as_data(column.heading, cell), "trial": scope.trial}
        for column in columns_of_scope(scope)
        for case, cell in column.cells.items()
    ]


def open_cases(scope: Scope) -> set[Key]:
    """The live cases that have no expectation."""
    claims = (scope.claim(summary.key) for summary in scope.live if summary.expected is None)
    return {claim.key for claim in claims if not claim.case.has_expectation}


def write_report(scope: Scope, form: str, out: Path | None) -> Path:
    """Returns its entry page."""
    from svt.reports import html, markdown
    from svt.reports.report import Report

    report = Report(scope, [*interchange_tables.tables(scope), *report_tables.tables(scope)])
    pages = html.pages(report) if form == "html" else markdown.pages(report)
    entry = write_files(out or scope.ledger.state.parent / "reports", report.name, pages)
    for case in report.case_reports:
        if any(confirmation["manner"] == BAD_SIGNATURE for confirmation in case.confirmations):
            warn(f"a confirmation of test case {case.id!r} has a bad signature; run: svt verify")
    for name in report.failures if report.suite and not scope.trial else ():
        if unreported := len(report.unreported(name)):
            bundles = f"svt testrun failures --implementation {name} --unreported --bundles DIR"
            warn(f"send the makers of {name} {plural(unreported, 'failure')} first: {bundles}")
    return entry


def diff(
    scope: Scope, implementation: str | None, before: str, after: str, options: Mapping[str, str]
) -> list[Difference]:
    """Each side is a version of `implementation`, or `NAME[@VERSION]`."""
    sides = []
    for word in (before, after):
        name, version = name_and_version(word)
        if implementation and version is None:
            name, version = implementation, word
        heading = scope.heading(name, version or STABLE, options)
        if not (cells := scope.cells_in(heading.column)):
            verb, wanted = "try" if scope.trial else "run", f"{name}@{heading.version.short}"
            hint = f"svt {verb} --all --implementation {wanted}"
            raise Refusal(f"{heading} has no results to compare", hint)
        sides.append((heading, cells))
    (old, old_cells), (new, new_cells) = sides
    found = differences(old_cells, new_cells, new)
    one_sided = sum(difference.is_one_sided for difference in found)
    apart = sum(difference.is_contested for difference in found)
    summary = f"{old} -> {new}: {len(found) - one_sided} differ, {one_sided} ran on one side only"
    note(f"{summary}; {apart} of these are contested" if apart else summary)
    return found


def export_earl(scope: Scope, out: Path) -> list[Path]:
    from svt.reports.earl import files

    return _write(out, dict(files(scope)))


def export_junit(
    scope: Scope, out: Path, baseline: Path | None, include_contested: bool
) -> list[Path]:
    from svt.reports import ci

    if not (columns := with_binaries(scope, columns_of_scope(scope))):
        # A CI system would show an empty file as a success.
        hint = f"get some with: svt {'try' if scope.trial else 'run'} --all"
        raise Refusal("there are no results to export", hint)
    changes = None
    if baseline:
        known = baselines.read(baseline)
        baselines.require_columns(known, baseline, columns)
        changes = baselines.compare_all(known, columns)
    files = {
        "junit.xml": ci.junit(columns, scope.trial, include_contested),
        "summary.md": ci.summary(columns, changes, trial=scope.trial),
    }
    for name in files:
        atomic.require_distinct({"--out": out / name}, [("--baseline", baseline)])
    return _write(out, files)


def export_dataset(scope: Scope, out: Path) -> list[Path]:
    from svt.studies.dataset import Dataset

    return Dataset(scope).write(out)


def _write(folder: Path, files: Mapping[str, bytes]) -> list[Path]:
    atomic.require_inside(folder, files)
    for name, content in files.items():
        atomic.write(folder / name, content, lasting=False)
    return [folder / name for name in files]
