"""Format 0: another ledger's statements, in our layout and otherwise unchanged."""

from collections import defaultdict
from collections.abc import Iterable

from pyoxigraph import Literal, NamedNode, Quad

from svt.ledger.terms import NAMESPACES, PREFIXES, RDF_TYPE, compact, parsed, quoted
from svt.ledger.turtle import block
from svt.records.base import ID_NAMESPACE
from svt.records.inherited import TYPE, Inherited


def blocks_of(triples: Iterable[Quad]) -> list[str]:
    """A block for each subject. Raises ValueError on a blank node."""
    subjects: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for triple in triples:
        predicate = "a" if triple.predicate.value == RDF_TYPE else _written(triple.predicate)
        subjects[_written(triple.subject)][predicate].append(_written(triple.object))
    return [block(subject, subjects[subject]) for subject in sorted(subjects)]


def _written(term: object) -> str:
    if isinstance(term, NamedNode):
        return compact(term.value)
    if not isinstance(term, Literal):
        raise ValueError("it holds a blank node, which a sysmlv2-testing ledger never does")
    if term.language:
        return f"{quoted(term.value)}@{term.language}"
    plain = term.datatype.value == NAMESPACES["xsd"] + "string"
    return quoted(term.value) + ("" if plain else f"^^{compact(term.datatype.value)}")


def read_inherited(text: str) -> Inherited:
    """The statements of one block. Raises ValueError."""
    try:
        triples = parsed(PREFIXES + text)
    except SyntaxError as error:
        raise ValueError(f"it is not Turtle: {error.msg}") from None
    if len({triple.subject for triple in triples}) != 1:
        raise ValueError("a block must describe one subject")
    values = defaultdict(list)
    for triple in triples:
        predicate = triple.predicate.value
        values[TYPE if predicate == RDF_TYPE else compact(predicate)].append(_plain(triple.object))
    return Inherited(subject=_plain(triples[0].subject), values=dict(values))


def _plain(term: object) -> str:
    """A literal's text, a record's key, or a written IRI."""
    if isinstance(term, NamedNode) and term.value.startswith(ID_NAMESPACE):
        return term.value.removeprefix(ID_NAMESPACE)
    return term.value if isinstance(term, Literal) else _written(term)
