"""Commands on trial results."""

from pathlib import Path

import click

from svt.api import trials as api
from svt.cli.options import FILE, open_ledger
from svt.cli.output import format_option, print_path, print_rows
from svt.reports.wording import tally_as_data


@click.group()
def trial() -> None:
    """Manage the results of `svt try`, which are never part of the ledger."""


@trial.command()
@click.argument("files", nargs=-1, required=True, type=FILE, metavar="FILE...")
def add(files: tuple[Path, ...]) -> None:
    """Add results that `svt try --save` wrote, such as shards, so that --trial shows them."""
    api.add_trials(open_ledger(or_starter=True), files)


@trial.command("list")
@format_option
def list_(as_json: bool) -> None:
    """List the builds that have been tried, with their counts."""
    counts = api.count_trials(open_ledger(or_starter=True))
    rows = [build | (tally_as_data(tally) if as_json else tally) for build, tally in counts]
    outcomes = list(counts[0][1]) if counts else []
    print_rows(rows, ("implementation", "version", "options", *outcomes), as_json)


@trial.command()
@click.option("--implementation", required=True, help="The tool whose results to write.")
@click.option("--version", help="Which build, if several were tried.")
@click.option("--out", required=True, type=FILE, help="The baseline file to write or update.")
def baseline(implementation: str, version: str | None, out: Path) -> None:
    """Write the saved trial results as a baseline."""
    api.write_baseline(open_ledger(or_starter=True), implementation, version, out)
    print_path(out)


@trial.command()
def clear() -> None:
    """Delete every trial result."""
    api.clear_trials(open_ledger(or_starter=True))
