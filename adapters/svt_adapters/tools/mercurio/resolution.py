"""Reads the targets of explicit relationships from mercurio's compiled model.

That model mixes written targets with defaults and inferred types, and some kinds of element lack
some properties. So its targets count only if they are as many as the declaration writes.
"""

import re
from collections.abc import Mapping, Sequence

from svt_adapters import wire
from svt_adapters.model import names
from svt_adapters.model.tokens import Token, decode, encode, scan
from svt_adapters.protocol import Inconclusive, Lookup, Relation, Resolved

_OPERATORS = {
    ":": Relation.TYPING,
    "defined": Relation.TYPING,
    ":>": Relation.SUBSETTING,
    "subsets": Relation.SUBSETTING,
    "specializes": Relation.SPECIALIZATION,
    ":>>": Relation.REDEFINITION,
    "redefines": Relation.REDEFINITION,
}
# After the last four comes the declaration of another feature, such as a payload.
_END_OF_DECLARATION = {"{", "}", ";", "=", ":=", "default", "of", "accept", "for", "connect"}
_NO_TARGET = "kerml.Feature"
"""What mercurio lists in the place of a target that it has lost."""
_POSITION = re.compile(r"(?:\.[0-9_]+)+$")


class _Unclear(Exception):
    """The compiled model does not settle a lookup. The message says why."""


def resolve(
    lookups: Sequence[Lookup], elements: Sequence[wire.Json], sources: Mapping[str, str]
) -> Resolved | Inconclusive:
    try:
        model = _CompiledModel(elements, sources)
        return Resolved(tuple(map(model.answer, lookups)))
    except _Unclear as error:
        return Inconclusive(str(error))


class _CompiledModel:
    """An id is a kind, a dotted name, and perhaps a position: `reference.Yard.Load.crate.14`."""

    def __init__(self, elements: Sequence[wire.Json], sources: Mapping[str, str]) -> None:
        self._elements, self._sources = elements, sources
        for element in elements:
            name = element["properties"].get("declared_name", "")
            if "." in name or "::" in name or _POSITION.match(f".{name}"):
                raise _Unclear(f"the name {name!r} makes the ids of mercurio ambiguous")
        self._declares_root = any(e["id"].split(".")[1:] == ["root"] for e in elements)

    def answer(self, lookup: Lookup) -> tuple[str, ...] | None:
        subject, position = names.positional(lookup.subject) or (lookup.subject, None)
        found = [e for e in self._elements if self._name(e["id"]) == names.canonical(subject)]
        if len(found) > 1:
            raise _Unclear(f"mercurio has several elements named {subject}")
        if not found:
            return None
        if position is None:
            return self._targets(found[0], lookup.relation)
        owned = [e for e in self._elements if e["properties"].get("owner") == found[0]["id"]]
        redefined = [
            target
            for feature in sorted(owned, key=_start)
            for target in self._targets(feature, Relation.REDEFINITION)
        ]
        return (redefined[position],) if position < len(redefined) else None

    def _name(self, id_: str) -> str:
        """A library element's id is its qualified name."""
        if "::" in id_:
            return names.canonical(id_.removeprefix("feature."))
        segments = _POSITION.sub("", id_).split(".")[1:]
        # A usage outside any package is put in one named `root`.
        is_at_root = segments[:1] == ["root"] and not self._declares_root
        return names.join(segments[1:] if is_at_root else segments)

    def _targets(self, element: wire.Json, relation: Relation) -> tuple[str, ...]:
        declaration = self._declaration(element)
        written = _count_written(declaration, relation, _is_definition(element))
        listed, words = _listed(element, relation), {token.name for token in declaration}
        # A default is a library element that the declaration does not name.
        not_defaults = [i for i in listed if "::" not in i or names.split(i)[-1] in words]
        if written and len(listed) > written:
            listed = not_defaults
        # It drops the type after `defined by`, and may then infer that same type.
        is_inferred = relation is Relation.TYPING and not_defaults and _says_defined_by(declaration)
        if len(listed) != written or is_inferred or _NO_TARGET in listed:
            subject = self._name(element["id"])
            raise _Unclear(f"mercurio does not show which {relation} of {subject} is explicit")
        return tuple(map(self._name, listed))

    def _declaration(self, element: wire.Json) -> list[Token]:
        """Lines and columns count from 1, and columns in bytes."""
        line, column = _start(element)
        source = encode(self._sources[element["properties"]["metadata"]["source_file"]])
        declaration = []
        for token in scan(decode(source.split(b"\n", line - 1)[-1][column - 1 :])):
            if token.text in _END_OF_DECLARATION:
                break
            declaration.append(token)
        return declaration


def _start(element: wire.Json) -> tuple[int, int]:
    span = element["properties"]["metadata"]["source_span"]
    return span["start_line"], span["start_col"]


def _is_definition(element: wire.Json) -> bool:
    return bool(element["id"].startswith("type."))


def _says_defined_by(declaration: Sequence[Token]) -> bool:
    return any(token.text == "defined" for token in declaration)


def _listed(element: wire.Json, relation: Relation) -> list[str]:
    """`specializes` has the targets of every kind of relationship."""
    types, redefined, subsetted, general = (
        list(element["properties"].get(key, ()))
        for key in ("type", "redefined_features", "subsetted_features", "specializes")
    )
    if _is_definition(element):
        return general if relation is Relation.SPECIALIZATION else []
    others = [id_ for id_ in general if id_ not in (*types, *redefined, *subsetted)]
    by_relation = {
        Relation.TYPING: types,
        Relation.REDEFINITION: redefined,
        Relation.SUBSETTING: subsetted + others,
    }
    return by_relation.get(relation, [])


def _count_written(declaration: Sequence[Token], relation: Relation, is_definition: bool) -> int:
    operators = _OPERATORS | ({":>": Relation.SPECIALIZATION} if is_definition else {})
    count, current = 0, None
    for token in declaration:
        if token.text in (*operators, "::>", "references"):
            current = operators.get(token.text)
        if current is relation and token.text in (*operators, ","):
            count += 1
    return count
