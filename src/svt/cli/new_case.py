"""The command that starts a case file."""

from pathlib import Path
from typing import Any

import click

from svt.api.new_case import Grounds, start_case
from svt.cli.options import FILE, pass_ledger_or_starter
from svt.cli.output import print_path
from svt.ledger.ledger import Ledger
from svt_adapters.protocol import STRUCTURAL_CHECK


@click.command()
@click.argument("models", nargs=-1, type=FILE, metavar="[MODEL]...")
@click.option("--id", "id_", required=True, help="The new case's id.")
@click.option("--quote", help="Cite the sentence that holds these exact words.")
@click.option("--document", help="The document that --quote is in.")
@click.option("--section", help="The clause that --quote is in.")
@click.option("--page", help="The page that --quote is on.")
@click.option("--rule", help="Cite this named constraint.")
@click.option("--grounds", "citations", multiple=True, help="A citation's id. Repeatable.")
@click.option("--intent", help="An intent's id. Default: a new intent.")
@click.option("--method", default=STRUCTURAL_CHECK, help=f"Default: {STRUCTURAL_CHECK}.")
@click.option("--out", type=FILE, help="The file to write. Default: ID.yaml.")
@pass_ledger_or_starter
def new(
    ledger: Ledger,
    id_: str,
    method: str,
    intent: str | None,
    models: tuple[Path, ...],
    out: Path | None,
    **grounds: Any,
) -> None:
    """Start a case file from a sentence of the specification, from a model, or from both.

    You fill in the rest, including the expected result. No file is overwritten.
    """
    print_path(start_case(ledger, id_, method, intent, Grounds(**grounds), models, out))
