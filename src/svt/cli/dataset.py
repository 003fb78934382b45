"""The command that exports a data set."""

from pathlib import Path

import click

from svt.cli.options import FOLDER, pass_ledger, selection_options
from svt.cli.output import say
from svt.ledger.ledger import Ledger
from svt.ledger.selection import Selection
from svt.results.scope import Scope


@click.command()
@click.option("--out", required=True, type=FOLDER, help="The folder to write into.")
@selection_options
@pass_ledger
def dataset(ledger: Ledger, out: Path, selection: Selection) -> None:
    """Write cases and results as JSON Lines, with a schema, a data card and known defects."""
    from svt.studies.dataset import Dataset

    for path in Dataset(Scope(ledger, selection)).write(out):
        say(str(path))
