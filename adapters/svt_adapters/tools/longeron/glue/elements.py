"""Finding and naming the elements of a longeron model."""

from collections.abc import Iterable, Sequence

import longeron

from svt_adapters import unanswerable
from svt_adapters.model import names
from svt_adapters.protocol import Inconclusive, Unsupported

Lineage = list[longeron.Element]
"""The root, and the member that each segment of a name leads to. One may be inherited."""


class NotAsked(Exception):
    """The question could not be put to the tool."""

    def __init__(self, why: Inconclusive | Unsupported) -> None:
        self.why = why


def name_of(element: longeron.Element) -> str | None:
    """To the tool, a feature that only redefines another has no name."""
    name: str | None = element.name or element.short_name
    if not name and isinstance(element, longeron.Usage) and element.redefines:
        return last_name(element.redefines[0])
    return name


def last_name(reference: str) -> str:
    """The tool keeps a reference as text, without quotes."""
    return reference.rpartition("::")[2].rpartition(".")[2]


def qualified_name(element: longeron.Element) -> str | None:
    """The tool's own has no quotes, and passes over an owner without a name."""
    segments: list[str] = []
    while not isinstance(element, longeron.Model):
        if element is None or not (name := name_of(element)):
            return None
        segments.insert(0, name)
        element = element.owner
    return names.join(segments)


def is_usage(element: longeron.Element, *kinds: str) -> bool:
    return isinstance(element, longeron.Usage) and (not kinds or element.kind in kinds)


def descend(interpreter: longeron.Interpreter, start: Lineage, path: Iterable[str]) -> Lineage:
    """As far as the path leads."""
    lineage = list(start)
    for name in path:
        if not isinstance(owner := lineage[-1], longeron.Namespace):
            break
        members = interpreter.resolver.members_of(owner)
        member = next((m for m in members if name in (name_of(m), m.short_name)), None)
        if member is None or isinstance(member, longeron.Alias):
            member = _exported(interpreter, owner, name)
        if member is None:
            break
        lineage.append(member)
    return lineage


def _exported(
    interpreter: longeron.Interpreter, owner: longeron.Namespace, name: str
) -> longeron.Element | None:
    """What an alias or a public import gives that name."""
    outer = qualified_name(owner)
    return resolved(interpreter, (*names.split(outer), name) if outer else (name,), None)


def resolved(
    interpreter: longeron.Interpreter, path: Sequence[str], scope: longeron.Element | None
) -> longeron.Element | None:
    try:
        return interpreter.resolver.resolve(tuple(path), scope)
    except longeron.ResolutionError:
        return None


def owners_of(element: longeron.Element) -> Lineage:
    """The lineage that has no inherited member."""
    return [*owners_of(element.owner), element] if element.owner else [element]


def find(interpreter: longeron.Interpreter, name: str | None) -> Lineage | None:
    """No name stands for the root."""
    try:
        path = names.split(name) if name else ()
    except ValueError as error:
        raise NotAsked(Inconclusive(f"{error}; check the case's subject")) from None
    lineage = descend(interpreter, [interpreter.model], path)
    return lineage if len(lineage) > len(path) else None


def subject_of(interpreter: longeron.Interpreter, name: str | None) -> Lineage:
    if lineage := find(interpreter, name):
        return lineage
    raise NotAsked(unanswerable.unknown(str(name), "subject"))
