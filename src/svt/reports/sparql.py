"""Run a user's SPARQL query: read-only, on a copy in memory, and never over the network."""

import re
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from pyoxigraph import BlankNode, Literal, NamedNode, QueryBoolean, QuerySolutions, RdfFormat, Store

from svt.errors import Refusal
from svt.ledger.ledger import Ledger
from svt.ledger.terms import NAMESPACES, RDF_TYPE, compact, quoted
from svt.resources import shipped
from svt.text import one_line, visible

PREFIXES = NAMESPACES | {"rdf": RDF_TYPE.removesuffix("type")}
TRIPLE = ("subject", "predicate", "object")

Term: TypeAlias = NamedNode | BlankNode | Literal


class QueryResult(NamedTuple):
    """The solutions of a SELECT, or the triples of a CONSTRUCT or DESCRIBE."""

    names: tuple[str, ...]
    rows: list[tuple[Term | None, ...]]
    is_graph: bool = False


def shipped_queries() -> dict[str, Path]:
    return {path.stem: path for path in sorted(shipped("queries").glob("*.rq"))}


def purpose_of(query: Path) -> str:
    """A shipped query's first line says what it finds."""
    return query.read_text(encoding="utf-8").partition("\n")[0].removeprefix("# ")


def stored_statements(ledger: Ledger) -> Store:
    """Every statement of every segment."""
    # On a damaged ledger, the index gives a clearer error than the parser would.
    ledger.store.recheck()
    graph, names = Store(), ledger.source.names()
    for done, name in enumerate(names, 1):
        graph.load(ledger.source.read(name), RdfFormat.TURTLE)
        ledger.progress("reading segments", done, len(names))
    return graph


def ask(graph: Store, query: str) -> QueryResult | bool:
    # pyoxigraph follows SERVICE, and exposes no parse tree to check for it. So any query that
    # could contain that word, even through escapes, goes to the slower rdflib.
    if "service" in query.casefold() or "\\u" in query.lower():
        # rdflib's datasets use parts of itself that it has deprecated.
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            return _ask_rdflib(graph, query)
    try:
        result = graph.query(query, prefixes=PREFIXES)
        if isinstance(result, QueryBoolean):
            return bool(result)
        if isinstance(result, QuerySolutions):
            names = tuple(variable.value for variable in result.variables)
            return QueryResult(names, [tuple(map(_term, row)) for row in result])
        return QueryResult(TRIPLE, [tuple(map(_term, triple)) for triple in result], is_graph=True)
    except (SyntaxError, ValueError, RuntimeError) as error:
        raise _query_error(query, error) from None


def _term(value: object) -> Term | None:
    """A quoted triple is shown as its text."""
    return value if isinstance(value, Term | None) else Literal(str(value))


def _query_error(query: str, error: Exception) -> Refusal:
    update = r"(?<![\w?$:#/-])(insert|delete|load|clear|drop|create|copy|move|add)\s"
    if re.search(update, query, re.IGNORECASE):
        hint = "a query is read-only: SELECT, ASK, CONSTRUCT or DESCRIBE"
    else:
        hint = f"these prefixes need no declaration: {', '.join(sorted(PREFIXES))}"
    return Refusal(f"cannot run the query: {one_line(str(error))[:300]}", hint)


def _ask_rdflib(graph: Store, query: str) -> QueryResult | bool:
    import rdflib
    from rdflib.plugins import sparql
    from rdflib.plugins.sparql.algebra import translateQuery
    from rdflib.plugins.sparql.parser import parseQuery

    # Otherwise FROM would fetch its address.
    sparql.SPARQL_LOAD_GRAPHS = False
    try:
        tree = parseQuery(query)
        _refuse_service(tree)
        is_star = not tree[1].projection
        prepared = translateQuery(tree, initNs=PREFIXES)
        _refuse_service(prepared.algebra)
        dataset = rdflib.Dataset()
        for quad in graph:
            dataset.add(tuple(map(_to_rdflib, quad.triple)))
        result = dataset.query(prepared)
        if result.type == "ASK":
            return bool(result.askAnswer)
        if result.graph is not None:
            triples = [tuple(map(_from_rdflib, triple)) for triple in result.graph]
            return QueryResult(TRIPLE, triples, is_graph=True)
        names = sorted(result.vars or ()) if is_star else result.vars or []
        rows = [tuple(_from_rdflib(row.get(name)) for name in names) for row in result.bindings]
        return QueryResult(tuple(map(str, names)), rows)
    except Refusal:
        raise
    except Exception as error:  # rdflib raises bare Exceptions for faults in a query.
        raise _query_error(query, error) from None


def _refuse_service(tree: object) -> None:
    if any(getattr(part, "name", None) == "ServiceGraphPattern" for part in _parts(tree)):
        raise Refusal("the query has a SERVICE clause, and svt query never uses the network")


def _parts(tree: object) -> Iterator[object]:
    yield tree
    if isinstance(tree, Iterable) and not isinstance(tree, str):
        for child in dict.values(tree) if isinstance(tree, dict) else tree:
            yield from _parts(child)


def _to_rdflib(term: Any) -> Any:
    import rdflib

    if not isinstance(term, Literal):
        return rdflib.URIRef(term.value)
    plain = term.language or term.datatype.value == NAMESPACES["xsd"] + "string"
    datatype = None if plain else term.datatype.value
    return rdflib.Literal(term.value, term.language, datatype, normalize=False)


def _from_rdflib(term: Any) -> Term | None:
    import rdflib

    if isinstance(term, rdflib.Literal):
        datatype = NamedNode(term.datatype) if term.datatype else None
        return Literal(str(term), datatype=datatype, language=term.language)
    if isinstance(term, rdflib.BNode):
        return BlankNode(str(term))
    return None if term is None else NamedNode(term)


def as_csv_field(term: Term | None) -> str:
    """Prefix an apostrophe to text that a spreadsheet would run as a formula."""
    text = "" if term is None else visible(term.value)
    is_formula = re.match(r"\s*[-=+@]", text) and not re.fullmatch(r"-[0-9]+(\.[0-9]+)?", text)
    return f"'{text}" if is_formula else text


def as_short_text(term: Term | None) -> str:
    if isinstance(term, NamedNode):
        return compact(term.value)
    return "" if term is None else term.value


def as_n_triples(term: Term | None) -> str:
    if isinstance(term, Literal):
        return quoted(term.value) + str(term).rpartition('"')[2]
    return str(term)
