"""Commands that write results to files: view and export."""

from pathlib import Path
from typing import Any

import click

from svt.api import exports as api
from svt.cli.options import (
    FILE,
    FOLDER,
    combined,
    implementation_option,
    include_options,
    open_ledger_or_starter,
    pass_ledger_or_starter,
    selection_options,
    stable_only_option,
    trial_option,
)
from svt.cli.output import print_result
from svt.cli.report import open_scope
from svt.ledger.ledger import Ledger
from svt.ledger.selection import Selection
from svt.records.claims import Apart
from svt.results.scope import Scope

_out_option = click.option("--out", required=True, type=FOLDER, help="The folder to write into.")
_options = combined(_out_option, implementation_option, stable_only_option, selection_options)


@click.group()
def export() -> None:
    """Write results for other programs: one for each current claim and version."""


@export.command()
@_out_option
@selection_options
@pass_ledger_or_starter
def dataset(ledger: Ledger, out: Path, selection: Selection) -> None:
    """Write cases and results as JSON Lines, with a schema, a data card and known defects."""
    print_result(*api.export_dataset(Scope(ledger, selection), out))


@export.command()
@_options
def earl(out: Path, **filters: Any) -> None:
    """Write a manifest and each version's recorded results, in Turtle and JSON-LD."""
    print_result(*api.export_earl(open_scope(filters), out))


@export.command()
@_options
@trial_option
@include_options()
@click.option(
    "--baseline", type=FILE, help="Compare the summary with the known results in this file."
)
def junit(out: Path, included: frozenset[Apart], baseline: Path | None, **filters: Any) -> None:
    """Write junit.xml, and a short job summary as summary.md."""
    print_result(*api.export_junit(open_scope(filters), out, baseline, included))


@click.command()
@combined(selection_options, implementation_option, trial_option)
@click.option(
    "--format",
    "form",
    type=click.Choice(["markdown", "html"], case_sensitive=False),
    default="markdown",
    help="Markdown pages, or one HTML page.",
)
@click.option("--out", type=FOLDER, help="The folder to write into. Default: reports/.")
def view(form: str, out: Path | None, **filters: Any) -> None:
    """Write the conformance report, and print the path of its first page."""
    ledger = open_ledger_or_starter(trial=filters["trial"], writes_here=True)
    scope = Scope(ledger, **filters, hides_other_tools=filters["implementation"] is not None)
    print_result(api.write_report(scope, form, out))
