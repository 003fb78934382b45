"""The command that asks the ledger in SPARQL."""

import contextlib
import csv
import io
import re
import sys
from pathlib import Path

import click
from pyoxigraph import Literal, NamedNode

from svt.cli.options import FILE, open_ledger, selection_options
from svt.cli.output import say, say_json, say_rows
from svt.errors import Refusal
from svt.ledger.selection import Selection
from svt.ledger.terms import NAMESPACES, compact, quoted
from svt.reports import sparql, state
from svt.reports.sparql import Answer, Term
from svt.results.scope import Scope
from svt.text import read_text, visible

_LARGEST_MB = 1
_XSD = NAMESPACES["xsd"]


@click.command()
@click.argument("given", metavar="[QUERY]", required=False)
@click.option("--file", type=FILE, help="Read the query from this file.")
@click.option("--list", "listing", is_flag=True, help="List the shipped queries.")
@click.option("--stored", is_flag=True, help="Ask every stored statement, not the current state.")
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
    """Ask the ledger in SPARQL. It is read-only, and makes no network request.

    QUERY is the name of a shipped query, a file, the query's text, or - for standard input.
    """
    if (given is not None) + (file is not None) + listing != 1:
        raise Refusal("give one of: a query, --file or --list", "try: svt query --list")
    if stored and selection:
        raise Refusal("--stored asks the whole ledger, so it takes no filter on cases")
    answer: Answer | bool
    if listing:
        known = sparql.shipped_queries().items()
        rows = [(Literal(name), Literal(sparql.purpose_of(path))) for name, path in known]
        answer = Answer(("name", "finds"), [*rows])
    else:
        text = read_text(file, _LARGEST_MB, "the query") if file else _text_of(given or "")
        ledger = open_ledger()
        if stored:
            graph = sparql.stored_statements(ledger)
        else:
            graph = state.loaded(state.current_state(Scope(ledger, selection)))
        answer = sparql.ask(graph, text)
    _say_answer(answer, form)


def _text_of(given: str) -> str:
    if given == "-":
        return sys.stdin.read().removeprefix("\ufeff")
    path = sparql.shipped_queries().get(given.strip().lower())
    # The text of a query may be too long, or too odd, to be looked up as a path.
    with contextlib.suppress(OSError, ValueError):
        path = path or (Path(given) if Path(given).is_file() else None)
    if path:
        return read_text(path, _LARGEST_MB, "the query")
    if not re.search(r"[\s{<]", given.strip()):
        raise Refusal(f"{given!r} is no shipped query and no file", "list them: svt query --list")
    return given


def _say_answer(answer: Answer | bool, form: str) -> None:
    if isinstance(answer, bool):
        say_json(answer)
    elif form == "json":
        say_json([dict(zip(answer.names, map(_data, row), strict=True)) for row in answer.rows])
    elif form == "csv":
        table = io.StringIO()
        writer = csv.writer(table, lineterminator="\n")
        writer.writerows([answer.names, *(map(_field, row) for row in answer.rows)])
        say(table.getvalue().removesuffix("\n"))
    elif answer.is_graph:
        for line in sorted(" ".join(map(_n_triples, row)) for row in answer.rows):
            say(f"{line} .")
    else:
        rows = (dict(zip(answer.names, map(_short, row), strict=True)) for row in answer.rows)
        say_rows(rows, answer.names, as_json=False)


def _data(term: Term | None) -> str | int | bool | None:
    if isinstance(term, Literal):
        if term.datatype.value == f"{_XSD}integer" and re.fullmatch(r"-?[0-9]{1,18}", term.value):
            return int(term.value)
        if term.datatype.value == f"{_XSD}boolean" and term.value in ("true", "false"):
            return term.value == "true"
    return None if term is None else term.value


def _field(term: Term | None) -> str:
    """A spreadsheet would run text that starts as a formula does, but not after an apostrophe."""
    text = "" if term is None else visible(term.value)
    is_formula = re.match(r"\s*[-=+@]", text) and not re.fullmatch(r"-[0-9]+(\.[0-9]+)?", text)
    return f"'{text}" if is_formula else text


def _short(term: Term | None) -> str:
    if isinstance(term, NamedNode):
        return compact(term.value)
    return "" if term is None else term.value


def _n_triples(term: Term | None) -> str:
    if isinstance(term, Literal):
        return quoted(term.value) + str(term).rpartition('"')[2]
    return str(term)
