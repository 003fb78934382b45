"""SHACL validation of a batch of records, without loading the whole ledger.

A shape looks only at a record and what it links to. So a few records can be validated alone,
beside stubs of their neighbours. To keep the stubs themselves from being validated, each
`sh:targetClass` is narrowed to the records that are named as the focus.
"""

import functools
import json
import logging
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from svt.errors import Refusal
from svt.ledger import turtle
from svt.ledger.faults import Fault
from svt.ledger.terms import NAMESPACES, PREFIXES, parsed, quoted, reference
from svt.records.base import Key, Record
from svt.records.inherited import TYPE, Inherited
from svt.records.review import Confirmation
from svt.resources import shipped

PYSHACL, NATIVE = "pyshacl", "native"

_SH = "http://www.w3.org/ns/shacl#"
_FOCUS = "urn:svt:focus:"
_TYPED = re.compile(r"(\S+)\n    a (\S+(?:,\n        \S+)*) ")
_PATTERN = re.compile(r'(?<=sh:pattern )"(?:[^"\\]|\\.)*"')
_PATTERN_PART = re.compile(r"\[(?:[^\]\\]|\\.)*\]|\\.|.")
# Python takes the four ASCII separators for white space, and lets `$` match before a last newline.
_SPACE = r"\s\x1c-\x1f"
_AS_IN_PYTHON = {r"\s": f"[{_SPACE}]", r"\S": f"[^{_SPACE}]", ".": r"[^\n]", "$": r"\n?$"}


def shapes_text(*, inherited: bool) -> str:
    files = [shipped("shapes", "format-0", "sysmlv2-testing.ttl")]
    if not inherited:
        files = sorted(shipped("shapes").glob("*.ttl"))
    return "\n".join(file.read_text(encoding="utf-8") for file in files)


def _narrowed(inherited: bool) -> str:
    target = rf"sh:targetObjectsOf <{_FOCUS}\1>"
    return re.sub(r"sh:targetClass (\w+:\w+)", target, shapes_text(inherited=inherited))


def stub(key: Key, record: Record) -> str:
    """As much of a linked record as a shape may look at."""
    if isinstance(record, Inherited):
        types = [rdf_type for rdf_type in record.all(TYPE) if ":" in rdf_type]
        return turtle.block(reference(key), {"a": types}) if types else ""
    read_through = ""
    if isinstance(record, Confirmation):
        read_through = f"; svtx:claimDigest {quoted(record.digest)}"
        read_through += f" ; svt:validates {reference(record.case)} "
    return f"{reference(key)} a {record.TYPE} {read_through}."


@dataclass(frozen=True)
class Batch:
    """Blocks to validate, and the stubs that they link to."""

    blocks: Sequence[str]
    stubs: Iterable[str] = ()
    inherited: bool = False

    def document(self) -> tuple[str, set[str]]:
        """The data graph as Turtle, and the types in focus."""
        subjects = defaultdict(list)
        for match in filter(None, map(_TYPED.match, self.blocks)):
            for rdf_type in match[2].split(",\n        "):
                if rdf_type[0] != "<":
                    subjects[rdf_type].append(match[1])
        focus = (f"<{_FOCUS}> <{_FOCUS}{t}> {', '.join(names)} ." for t, names in subjects.items())
        return "\n".join([PREFIXES, *self.blocks, *self.stubs, *focus]), set(subjects)


Engine = Callable[[Batch], list[Fault]]
"""Raises SyntaxError if the batch is not Turtle."""


def engine_named(name: str | None) -> Engine:
    """By default the native engine, where it is installed."""
    if name == PYSHACL:
        return with_pyshacl
    from importlib.util import find_spec

    if find_spec("shacl"):
        return natively
    if name == NATIVE:
        raise Refusal("the native SHACL engine is not installed", "use: --engine pyshacl")
    return with_pyshacl


def _fault(shape: object, focus: object, message: object) -> Fault:
    return Fault(str(shape).strip("<>").rpartition("#")[2], str(focus).strip("<>"), str(message))


def natively(batch: Batch) -> list[Fault]:
    try:
        report = _compiled(batch.inherited).validate_turtle(batch.document()[0], max_results=1000)
    except ValueError as error:
        raise SyntaxError(str(error)) from None
    return sorted({_fault(r.source_shape, r.focus_node, r.message) for r in report.results})


@functools.cache
def _compiled(inherited: bool) -> Any:
    import shacl

    return shacl.Shapes.from_turtle(_PATTERN.sub(_as_pyshacl_reads, _narrowed(inherited)))


def _as_pyshacl_reads(literal: re.Match[str]) -> str:
    """Translate a pattern so that the native engine reads it as Python's `re` does.

    pyshacl is the gate, so its reading decides what a ledger can hold. A stricter one in `verify`
    would fail records that can never be removed.
    """

    def translated(part: str) -> str:
        if part.startswith("["):
            return re.sub(r"\\.", lambda escape: _SPACE if escape[0] == r"\s" else escape[0], part)
        return _AS_IN_PYTHON.get(part, part)

    return quoted("".join(map(translated, _PATTERN_PART.findall(json.loads(literal[0])))))


def with_pyshacl(batch: Batch) -> list[Fault]:
    import pyshacl
    from rdflib import RDF, SH

    document, types = batch.document()
    shapes = _shapes_for(frozenset(types), batch.inherited)
    conforms, report, text = pyshacl.validate(
        _graph(parsed(document)), shacl_graph=shapes, inference="none", inplace=True
    )
    parts = (SH.sourceShape, SH.focusNode, SH.resultMessage)
    results = report.subjects(RDF.type, SH.ValidationResult)
    faults = {_fault(*(report.value(result, part) for part in parts)) for result in results}
    assert conforms or faults, text
    return sorted(faults)


@functools.cache
def _shapes_for(types: frozenset[str], inherited: bool) -> Any:
    """Only the shapes that these types need: pyshacl spends time on each that it is given."""
    described: dict[Any, list[Any]] = defaultdict(list)
    for triple in parsed(_narrowed(inherited)):
        described[triple.subject].append(triple)
    targets = {(_SH + "targetObjectsOf", _FOCUS + rdf_type) for rdf_type in types}
    wanted = [
        subject
        for subject, triples in described.items()
        if any((t.predicate.value, t.object.value) in targets for t in triples)
    ]
    needed = []
    for subject in wanted:
        for triple in described.pop(subject, ()):
            needed.append(triple)
            if triple.object in described:
                wanted.append(triple.object)
    return _flattened(_graph(needed))


def _flattened(shapes: Any) -> Any:
    """The same constraints, with each property shape given its node shape's target.

    pyshacl sets a nested shape up again for every record, and a targeted one only once.
    """
    from rdflib import SH, URIRef
    from rdflib.collection import Collection

    for node, target in list(shapes.subject_objects(SH.targetObjectsOf)):
        allowed = shapes.value(node, SH.ignoredProperties)
        for shape in list(shapes.objects(node, SH.property)):
            shapes.remove((node, SH.property, shape))
            shapes.add((shape, SH.targetObjectsOf, target))
            if allowed and isinstance(path := shapes.value(shape, SH.path), URIRef):
                Collection(shapes, allowed).append(path)
    return shapes


def _graph(triples: Iterable[Any]) -> Any:
    """An rdflib graph with each lexical form as written, which its own parser would not give."""
    import pyoxigraph
    import rdflib

    # We report an ill-formed literal ourselves; rdflib would log a traceback.
    logging.getLogger("rdflib.term").disabled = True

    @functools.cache
    def term(node: Any) -> Any:
        if isinstance(node, pyoxigraph.NamedNode):
            return rdflib.URIRef(node.value)
        if isinstance(node, pyoxigraph.BlankNode):
            return rdflib.BNode(node.value)
        plain = node.language or node.datatype.value == NAMESPACES["xsd"] + "string"
        datatype = None if plain else term(node.datatype)
        return rdflib.Literal(node.value, node.language, datatype, normalize=False)

    graph = rdflib.Graph(bind_namespaces="none")
    for triple in triples:
        graph.add((term(triple.subject), term(triple.predicate), term(triple.object)))
    return graph
