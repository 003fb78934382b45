"""The use case that asks the ledger in SPARQL."""

import contextlib
import re
from pathlib import Path

from pyoxigraph import Literal

from svt.api.shapes import Data
from svt.errors import Refusal
from svt.ledger.ledger import Ledger
from svt.ledger.selection import Selection
from svt.ledger.terms import NAMESPACES
from svt.reports import sparql, state
from svt.reports.sparql import QueryResult, Term
from svt.results.scope import Scope
from svt.text import read_text

_LARGEST_MB = 1
_XSD = NAMESPACES["xsd"]


def list_queries() -> QueryResult:
    known = sparql.shipped_queries().items()
    return QueryResult(
        ("name", "finds"), [(Literal(n), Literal(sparql.purpose_of(p))) for n, p in known]
    )


def query_text(given: str | Path) -> str:
    """The text of a file, of a shipped query, or `given` itself."""
    if isinstance(given, Path):
        return read_text(given, _LARGEST_MB, "the query")
    path = sparql.shipped_queries().get(given.strip().lower())
    # The text of a query may be too long, or too odd, to be looked up as a path.
    with contextlib.suppress(OSError, ValueError):
        path = path or (Path(given) if Path(given).is_file() else None)
    if path:
        return read_text(path, _LARGEST_MB, "the query")
    if not re.search(r"[\s{<]", given.strip()):
        raise Refusal(f"{given!r} is no shipped query and no file", "list them: svt query --list")
    return given


def ask(ledger: Ledger, text: str, selection: Selection, stored: bool) -> QueryResult | bool:
    """`stored` asks every stored statement, in place of the current state."""
    if not stored:
        return sparql.ask(state.loaded(state.current_state(Scope(ledger, selection))), text)
    if selection:
        raise Refusal("--stored asks the whole ledger, so it takes no filter on cases")
    return sparql.ask(sparql.stored_statements(ledger), text)


def answer_as_data(answer: QueryResult) -> list[Data]:
    return [dict(zip(answer.names, map(_data, row), strict=True)) for row in answer.rows]


def _data(term: Term | None) -> str | int | bool | None:
    if isinstance(term, Literal):
        if term.datatype.value == f"{_XSD}integer" and re.fullmatch(r"-?[0-9]{1,18}", term.value):
            return int(term.value)
        if term.datatype.value == f"{_XSD}boolean" and term.value in ("true", "false"):
            return term.value == "true"
    return None if term is None else term.value
