"""Commands on citations."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from svt.api import citations as api
from svt.api.shapes import Data
from svt.cli.options import (
    FILE,
    Command,
    add_list_command,
    add_show_command,
    combined,
    id_option,
    pass_ledger,
    pass_ledger_or_starter,
)
from svt.cli.output import (
    exit_with,
    format_option,
    print_json,
    print_result,
    print_rows,
    print_wrapped,
)
from svt.errors import Refusal
from svt.ledger.ledger import Ledger
from svt.messages import note
from svt.text import one_line


@click.group()
def citation() -> None:
    """Cite, check and search exact passages of the specification."""


@citation.command()
@click.option("--id", "id", help="Its id. With --rule, the default is made from the rule's name.")
@click.option("--document", help="A document's id.")
@click.option("--section", help="The clause. Filled in or checked if the PDF is available.")
@click.option("--page", help="The printed page. Filled in or checked if the PDF is available.")
@click.option("--quote", help="The exact words. Write [...] for words left out.")
@click.option("--rationale", help="How the quote applies to cases.")
@click.option("--rule", help="A named constraint, which supplies the document, clause and quote.")
@pass_ledger
def add(ledger: Ledger, **given: str | None) -> None:
    """Register a citation, and check it against the PDF if that is available."""
    print_result(api.add_citation(ledger, **given))


def _add_setter(name: str, summary: str, *options: Callable[[Command], Command]) -> None:
    @citation.command(name, help=summary)
    @combined(id_option, *options, pass_ledger)
    def set_field(ledger: Ledger, id_: str, **changes: str | None) -> None:
        print_result(api.revise_citation(ledger, id_, **changes))


_new_section = click.option("--section", help="The clause, if it changes too.")
_add_setter(
    "set-quote",
    "Replace the quote. Cases that cite it must be confirmed again.",
    click.option("--quote", required=True, help="The exact words."),
    click.option("--page", help="The page, if it changes too."),
    _new_section,
)
_add_setter(
    "set-page",
    "Replace the page. Cases that cite it must be confirmed again.",
    click.option("--page", required=True, help="The printed page."),
    _new_section,
)
_add_setter(
    "set-rationale",
    "Replace the rationale. Confirmations are not affected.",
    click.option("--rationale", required=True, help="How the quote applies to cases."),
)


@citation.command()
@click.option(
    "--all", "everything", is_flag=True, help="Check every citation, and record the result."
)
@click.option("--id", "ids", multiple=True, help="Check this citation. Repeatable.")
@click.option("--document", help="The document to look in, or whose citations to check.")
@click.option("--quote", help="Look for these words, without recording anything.")
@click.option("--page", help="The page that --quote must be on.")
@click.option("--section", help="The clause that --quote must be in.")
@click.option("--against", type=FILE, help="Look in this PDF, such as another edition.")
@format_option
@pass_ledger_or_starter
def check(
    ledger: Ledger,
    everything: bool,
    ids: tuple[str, ...],
    document: str | None,
    quote: str | None,
    against: Path | None,
    as_json: bool,
    **place: str | None,
) -> None:
    """Look for exact quotes in the PDF. Exits 1 if one is not there."""
    if quote is not None and not (everything or ids):
        found = api.find_quote(ledger, quote, document, against, **place)
        (print_json if as_json else _print_quote)(found)
        exit_with(int(not found["found"]))
    if quote is None and any(place.values()):
        raise Refusal("--page and --section belong to --quote")
    if quote is not None or not (everything or ids or document or against):
        raise Refusal("say what to check: --all, --id ID, or --document ID --quote TEXT")
    all_found, rows = api.audit(ledger, ids, document, against)
    print_rows(rows, ("status", "id", "section", "page", "force", "detail"), as_json)
    exit_with(int(not all_found))


def _print_quote(found: Data) -> None:
    page, force = found["page"] and f"page {found['page']}", api.FORCE[found["normative"]]
    print_result("\t".join(filter(None, [found["status"], found["section"], page, force])))
    if found["explanation"]:
        print_result(found["explanation"])
    print_result(
        *(f"elided: {one_line(text)}" for tag, text in found["context"] if tag == "elided")
    )


@citation.command()
@click.argument("words", nargs=-1, required=True)
@click.option("--document", help="Search only this document.")
@click.option("--limit", type=click.IntRange(1), default=10, help="Most passages per document.")
@format_option
@pass_ledger_or_starter
def search(ledger: Ledger, as_json: bool, **given: Any) -> None:
    """Search the available PDFs for sentences to cite, and mark those that are already cited."""
    rows = api.search_passages(ledger, **given)
    if as_json:
        print_json(rows)
    elif sys.stdout.isatty():
        _print_passages(rows)
    else:
        print_rows(rows, ("document", "section", "page", "force", "text"), as_json)
        for number, row in enumerate(rows, 1):
            if row["cited_by"]:
                note(f"row {number} is cited by {', '.join(row['cited_by'])}")


def _print_passages(rows: list[Data]) -> None:
    for row in rows:
        clause = " ".join(filter(None, [row["section"], row["title"]]))
        place = [row["document"], clause, f"page {row['page']}", row["force"]]
        print_wrapped(", ".join(filter(None, place)), bold=True)
        print_wrapped(row["text"], indent=2)
        if row["rule"]:
            print_wrapped(f"rule: {row['rule']}", indent=2)
        if row["cited_by"]:
            print_wrapped(f"cited by: {', '.join(row['cited_by'])}", indent=2, fg="green")
        print_result("")
    if rows:
        note('start a case from one: svt testcase new --id ID --quote "SOME OF ITS WORDS"')


_COLUMNS = ("id", "document", "section", "page", "status")
add_list_command(citation, "List the citations.", api.list_citations, _COLUMNS, or_starter=True)
add_show_command(
    citation, "Show one citation, its check and its cases.", api.show_citation, or_starter=True
)
