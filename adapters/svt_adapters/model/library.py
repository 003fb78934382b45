"""Names for the standard library's elements, which some tools give by id alone.

KerML 9.1 makes such an id a hash of the qualified name, so a name is used only if its hash matches.
"""

import contextlib
import functools
import re
import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TypeAlias

from svt_adapters.model import names
from svt_adapters.model.elements import Element, text

Glossary: TypeAlias = Mapping[str, str]
"""Qualified names by id. A membership goes by the name of its member."""

_BASES = ("https://www.omg.org/spec/KerML/", "https://www.omg.org/spec/SysML/")
_SCALARS = ("Boolean", "String", "Real", "Rational", "Integer", "Natural", "Positive")
_COMMON = (
    *(f"ScalarValues::{scalar}" for scalar in _SCALARS),
    *(f"{o}::{e}" for o in ("Actions::Action", "States::StateAction") for e in ("start", "done")),
)
_SEGMENT = r"(?:\w+|'(?:[^'\\]|\\.)*')"
_QUALIFIED = re.compile(rf"{_SEGMENT}(?:::{_SEGMENT})*")


def glossary(exports: Iterable[list[Element]] = (), mentions: Iterable[str] = ()) -> Glossary:
    """From the stubs in these exports, and from any qualified name in these texts."""
    proposed = {*_COMMON, *(name for mention in mentions for name in _QUALIFIED.findall(mention))}
    for elements in exports:
        stubs = (element for element in elements if element.get("isLibraryElement") is True)
        proposed.update(filter(None, (text(stub, "qualifiedName") for stub in stubs)))
    return {id_: name for candidate in proposed for id_, name in _entries(candidate)}


def element_ids(segments: Sequence[str], suffix: str = "") -> list[str]:
    """The ids that a library element of this qualified name has, in KerML's library or SysML's."""
    name = names.join(segments) + suffix
    return [str(uuid.uuid5(package, name)) for package in _package_ids(segments[0])]


@functools.cache
def _package_ids(name: str) -> list[uuid.UUID]:
    return [uuid.uuid5(uuid.NAMESPACE_URL, base + names.join([name])) for base in _BASES]


def _entries(qualified: str) -> Iterator[tuple[str, str]]:
    with contextlib.suppress(ValueError):
        segments = names.split(qualified)
        yield from ((str(id_), names.join(segments[:1])) for id_ in _package_ids(segments[0]))
        for suffix in ("", "/owningMembership"):
            yield from ((id_, names.join(segments)) for id_ in element_ids(segments, suffix))


def uuid_version(id_: str) -> int | None:
    """None if it is not a UUID."""
    try:
        parsed = uuid.UUID(id_)
    except ValueError:
        return None
    return (parsed.version or 0) if str(parsed) == id_.lower() else None
