"""Commands that write results in standard forms."""

from collections.abc import Mapping
from pathlib import Path

import click

from svt import atomic
from svt.cli.dataset import dataset
from svt.cli.options import (
    FILE,
    FOLDER,
    combined,
    include_contested_option,
    selection_options,
    trial_option,
)
from svt.cli.output import say
from svt.cli.scopes import open_scope
from svt.errors import Refusal
from svt.ledger.selection import Selection

_options = combined(
    click.option("--out", required=True, type=FOLDER, help="The folder to write into."),
    click.option("--implementation", help="Only this implementation."),
    click.option("--stable-only", is_flag=True, help="Only each implementation's stable version."),
    selection_options,
)


@click.group()
def export() -> None:
    """Write results for other programs: one for each live claim and version."""


export.add_command(dataset)


@export.command()
@_options
def earl(out: Path, implementation: str | None, stable_only: bool, selection: Selection) -> None:
    """Write a manifest and each version's results, in Turtle and JSON-LD. Never trials."""
    from svt.reports.earl import files

    _write(out, dict(files(open_scope(selection, implementation, stable_only))))


@export.command()
@_options
@trial_option
@include_contested_option
@click.option("--baseline", type=FILE, help="Known results for the summary to compare with.")
def junit(
    out: Path,
    implementation: str | None,
    stable_only: bool,
    selection: Selection,
    trial: bool,
    include_contested: bool,
    baseline: Path | None,
) -> None:
    """Write junit.xml, and a short job summary as summary.md."""
    from svt.reports import baseline as baselines
    from svt.reports import ci
    from svt.results.sheets import sheets_of_scope, with_binaries

    scope = open_scope(selection, implementation, stable_only, trial)
    if not (sheets := with_binaries(scope, sheets_of_scope(scope))):
        # A CI system would show an empty file as a success.
        hint = f"get some with: svt {'try' if trial else 'run'} --all"
        raise Refusal("there are no results to export", hint)
    changes = None
    if baseline:
        known = baselines.read(baseline)
        baselines.require_sheets(known, baseline, sheets)
        changes = [change for sheet in sheets for change in baselines.compare(known, sheet)]
    summary = ci.summary(sheets, changes, trial=trial)
    document = ci.junit(sheets, trial=trial, include_contested=include_contested)
    files = {"junit.xml": document, "summary.md": summary}
    if baseline:
        for name in files:
            atomic.require_distinct({"--out": out / name}, [("--baseline", baseline)])
    _write(out, files)


def _write(folder: Path, files: Mapping[str, bytes]) -> None:
    atomic.require_inside(folder, files)
    for name, content in files.items():
        atomic.write(folder / name, content, lasting=False)
        say(str(folder / name))
