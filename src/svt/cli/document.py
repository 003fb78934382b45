"""Commands on specification documents."""

from pathlib import Path
from typing import Any

import click

from svt.api import documents as api
from svt.cli.options import FILE, add_list_command, add_show_command, id_option, pass_ledger
from svt.cli.output import exit_with, print_result
from svt.errors import Refusal
from svt.ledger.ledger import Ledger
from svt.messages import report_error


@click.group()
def document() -> None:
    """Manage specification documents. Each is one exact PDF, identified by its hash."""


@document.command()
@id_option
@click.option("--doc-number", required=True, help="Its number, such as formal/2026-03-02.")
@click.option("--title", required=True, help="Its title.")
@click.option("--local-path", required=True, type=FILE, help="Where the PDF is, or will be.")
@click.option("--sha256", help="Its hash. Default: that of the file.")
@pass_ledger
def add(ledger: Ledger, **given: Any) -> None:
    """Register a document. A PDF from outside the ledger is copied into sources/local/."""
    print_result(api.add_document(ledger, **given))


@document.command()
@click.argument("files", nargs=-1, required=True, type=FILE, metavar="FILE...")
@pass_ledger
def attach(ledger: Ledger, files: tuple[Path, ...]) -> None:
    """Identify each PDF by its hash, and copy it to where svt checks citations against it."""
    for id_, place in api.attach(ledger, files):
        print_result(f"{id_}\t{place}")


@document.command()
@click.option("--id", "ids", multiple=True, help="Which document. Default: all that are missing.")
@click.option("--url", help="Download that one document from this address, such as a mirror.")
@pass_ledger
def fetch(ledger: Ledger, ids: tuple[str, ...], url: str | None) -> None:
    """Download documents from their publisher, and check their hashes."""
    code = 0
    for result in api.fetch(ledger, ids, url):
        if isinstance(result, Refusal):
            report_error(result)
            code = result.exit_code
        else:
            print_result("\t".join(result))
    exit_with(code)


add_list_command(
    document,
    "List the documents, and whether each PDF is available.",
    api.list_documents,
    ("id", "present", "title"),
    or_starter=True,
)
add_show_command(document, "Show one document.", api.show_document, or_starter=True)
