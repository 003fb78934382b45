"""The command that queries the ledger in SPARQL."""

import csv
import io
import sys
from pathlib import Path

import click

from svt.api import query as api
from svt.cli.options import FILE, open_ledger_or_starter, selection_options
from svt.cli.output import print_json, print_result, print_rows
from svt.errors import Refusal
from svt.ledger.selection import Selection
from svt.reports.sparql import QueryResult, as_csv_field, as_n_triples, as_short_text


@click.command()
@click.argument("given", metavar="[QUERY]", required=False)
@click.option("--file", type=FILE, help="Read the query from this file.")
@click.option("--list", "listing", is_flag=True, help="List the shipped queries.")
@click.option("--stored", is_flag=True, help="Query every stored statement, not the current state.")
@selection_options
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json", "csv"], case_sensitive=False),
    default="text",
    help="Print text, JSON or CSV.",
)
def query(
    given: str | None,
    file: Path | None,
    listing: bool,
    stored: bool,
    selection: Selection,
    form: str,
) -> None:
    """Query the ledger in SPARQL. It is read-only, and makes no network request.

    QUERY is the name of a shipped query, a file, the query's text, or - for standard input.
    """
    if (given is not None) + (file is not None) + listing != 1:
        raise Refusal("give one of: a query, --file or --list", "try: svt query --list")
    if listing:
        _print_answer(api.list_queries(), form)
        return
    piped = given == "-"
    text = sys.stdin.read().removeprefix("\ufeff") if piped else api.query_text(file or given or "")
    _print_answer(api.ask(open_ledger_or_starter(), text, selection, stored), form)


def _print_answer(answer: QueryResult | bool, form: str) -> None:
    if isinstance(answer, bool):
        print_json(answer)
    elif form == "json":
        print_json(api.answer_as_data(answer))
    elif form == "csv":
        table = io.StringIO()
        writer = csv.writer(table, lineterminator="\n")
        writer.writerows([answer.names, *(map(as_csv_field, row) for row in answer.rows)])
        print_result(table.getvalue().removesuffix("\n"))
    elif answer.is_graph:
        for line in sorted(" ".join(map(as_n_triples, row)) for row in answer.rows):
            print_result(f"{line} .")
    else:
        rows = (
            dict(zip(answer.names, map(as_short_text, row), strict=True)) for row in answer.rows
        )
        print_rows(rows, answer.names, as_json=False)
