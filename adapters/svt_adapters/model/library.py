"""Names for the standard library's elements, which some tools give by id alone.

KerML 9.1 makes such an id a hash of the qualified name, so a name is taken only if it fits.
"""

import re
import uuid
from collections.abc import Iterable, Iterator, Mapping
from typing import TypeAlias

from svt_adapters.model import names
from svt_adapters.model.elements import Element, text

Glossary: TypeAlias = Mapping[str, str]
"""Qualified names by id. A membership goes by the name of its member."""

_BASES = ("https://www.omg.org/spec/KerML/", "https://www.omg.org/spec/SysML/")
_SCALARS = ("Boolean", "String", "Real", "Rational", "Integer", "Natural", "Positive")
_COMMON = (
    *(f"ScalarValues::{each}" for each in _SCALARS),
    *(f"{o}::{e}" for o in ("Actions::Action", "States::StateAction") for e in ("start", "done")),
)
_SEGMENT = r"(?:\w+|'(?:[^'\\]|\\.)*')"
_QUALIFIED = re.compile(rf"{_SEGMENT}(?:::{_SEGMENT})*")


def glossary(exports: Iterable[list[Element]] = (), mentions: Iterable[str] = ()) -> Glossary:
    """From the stubs in these exports, and from any qualified name in these texts."""
    proposed = {*_COMMON, *(name for each in mentions for name in _QUALIFIED.findall(each))}
    for elements in exports:
        stubs = (each for each in elements if each.get("isLibraryElement") is True)
        proposed.update(filter(None, (text(each, "qualifiedName") for each in stubs)))
    return {id_: name for each in proposed for id_, name in _entries(each)}


def _entries(qualified: str) -> Iterator[tuple[str, str]]:
    try:
        segments = names.split(qualified)
        name, top = names.join(segments), names.join(segments[:1])
        for base in _BASES:
            package = uuid.uuid5(uuid.NAMESPACE_URL, base + top)
            yield str(package), top
            yield str(uuid.uuid5(package, name)), name
            yield str(uuid.uuid5(package, f"{name}/owningMembership")), name
    except ValueError:
        return


def uuid_version(id_: str) -> int | None:
    """None if it is no UUID."""
    try:
        parsed = uuid.UUID(id_)
    except ValueError:
        return None
    return (parsed.version or 0) if str(parsed) == id_.lower() else None
