"""Commands on public test corpora."""

from pathlib import Path

import click

from svt.api import corpora as api
from svt.cli.options import EXISTING_FOLDER, pass_ledger
from svt.cli.output import format_option, print_json, print_result
from svt.ledger.ledger import Ledger
from svt.text import one_line


@click.group()
def corpus() -> None:
    """Import public test corpora. Their authors set the expected results, not the specification."""


@corpus.command("import")
@click.argument("kind", type=click.Choice(list(api.READERS), case_sensitive=False))
@click.argument("folder", type=EXISTING_FOLDER, metavar="DIR")
@format_option
@pass_ledger
def import_(ledger: Ledger, kind: str, folder: Path, as_json: bool) -> None:
    """Import the Pilot's Xpect tests, or the OMG example models, from your checkout as drafts."""
    found = api.import_corpus(ledger, kind, folder)
    if as_json:
        print_json(found)
        return
    print_result(*(f"added\t{id_}" for id_ in found["added"]))
    for file in found["skipped"]:
        print_result(f"skipped\t{one_line(file['path'])}\t{one_line(file['reason'])}")
