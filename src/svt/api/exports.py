"""Use cases that write results to files: the report, EARL, JUnit XML and the data set."""

from collections.abc import Collection, Mapping
from pathlib import Path

from svt import atomic
from svt.errors import Refusal
from svt.interchange import tables as interchange_tables
from svt.ledger.gate import BAD_SIGNATURE
from svt.messages import warn
from svt.records.claims import Apart
from svt.reports import api_points, earl
from svt.reports import baseline as baselines
from svt.reports.folder import write_files
from svt.reports.report import Report
from svt.results.columns import columns_of_scope, with_binaries, with_witnesses
from svt.results.scope import Scope
from svt.studies import report_tables
from svt.studies.dataset import Dataset
from svt.text import plural


def write_report(scope: Scope, form: str, out: Path | None) -> Path:
    """Returns its entry page."""
    from svt.reports import html, markdown

    folder = out or scope.ledger.state.parent / "reports"
    with scope.ledger.store.snapshot():
        features = (api_points, interchange_tables, report_tables)
        report = Report(scope, [table for each in features for table in each.tables(scope)])
        pages = html.pages(report) if form == "html" else markdown.pages(report)
        entry = write_files(folder, report.name, pages)
        _warn_before_publishing(report)
    return entry


def _warn_before_publishing(report: Report) -> None:
    scope = report.scope
    for case in report.case_reports:
        if any(confirmation["manner"] == BAD_SIGNATURE for confirmation in case.confirmations):
            warn(f"a confirmation of test case {case.id!r} has a bad signature; run: svt verify")
    for name in report.failures if report.suite and not scope.trial else ():
        if unreported := len(report.unreported(name)):
            bundles = f"svt testrun failures --implementation {name} --unreported --bundles DIR"
            warn(f"send the makers of {name} {plural(unreported, 'failure')} first: {bundles}")


def export_earl(scope: Scope, out: Path) -> list[Path]:
    return _write(out, dict(earl.files(scope)))


def export_junit(
    scope: Scope, out: Path, baseline: Path | None, included: Collection[Apart]
) -> list[Path]:
    from svt.reports import ci

    if not (columns := with_binaries(scope, columns_of_scope(scope))):
        # A CI system would show an empty file as a success.
        hint = f"get some with: svt {'try' if scope.trial else 'run'} --all"
        raise Refusal("there are no results to export", hint)
    columns, changes = [with_witnesses(scope, column) for column in columns], None
    if baseline:
        known = baselines.read(baseline)
        baselines.require_columns(known, baseline, columns)
        changes = baselines.compare_all(known, columns)
    files = {
        "junit.xml": ci.junit(columns, scope.trial, included),
        "summary.md": ci.summary(columns, changes, trial=scope.trial),
    }
    for name in files:
        atomic.require_distinct({"--out": out / name}, [("--baseline", baseline)])
    return _write(out, files)


def export_dataset(scope: Scope, out: Path) -> list[Path]:
    return Dataset(scope).write(out)


def _write(folder: Path, files: Mapping[str, bytes]) -> list[Path]:
    atomic.require_inside(folder, files)
    for name, content in files.items():
        atomic.write(folder / name, content, lasting=False)
    return [folder / name for name in files]
