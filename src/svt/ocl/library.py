"""The standard library: its stored properties come from an export, and the rest from the rules."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

import msgspec

from svt.ocl.elements import (
    Element,
    Graph,
    Record,
    Undecided,
    Unreadable,
    as_value,
    common_value,
    default_of,
    records,
    references,
)
from svt.ocl.metamodel import Property
from svt.ocl.rulebook import Rulebook
from svt_adapters.model import names


class LibraryExport(NamedTuple):
    """`ids` lists each top-level package's elements, and `read` gives the package's export."""

    digest: str
    ids: Mapping[str, Sequence[str]]
    read: Callable[[str], bytes]


class Library:
    def __init__(self, rulebook: Rulebook, export: LibraryExport) -> None:
        self.rulebook, self._names = rulebook, export.ids.keys()
        self.packages = {id_: name for name, members in export.ids.items() for id_ in members}
        self._package = cache(lambda name: _Package(export.read(name), self))
        self.resolve = cache(self._resolve)

    def find(self, id_: str) -> Element | None:
        name = self.packages.get(id_)
        return self._package(name).by_id[id_] if name else None

    def _resolve(self, qualified_name: str) -> Element | None:
        """The membership that has this qualified name."""
        try:
            segments = names.split(qualified_name)
        except ValueError:
            return None
        if segments[0] not in self._names:
            return None
        return membership_at(next(iter(self._package(segments[0]).by_id.values())), segments)


def membership_at(root: Any, segments: Sequence[str]) -> Element | None:
    found: Any = None
    for name in segments:
        namespace = found.memberElement if found else root
        if not namespace or not namespace.is_Namespace:
            return None
        owned = (m for m in namespace.ownedMembership if name in (m.memberName, m.memberShortName))
        if not (found := next(owned, None) or namespace.op_resolveVisible(name)):
            return None
    return found  # type: ignore[no-any-return]


class _Package(Graph):
    def __init__(self, content: bytes, library: Library) -> None:
        super().__init__(content, library.rulebook.classes)
        self._library = library
        constraints: list[Any] = self.of_kind("ConstraintUsage")
        # The export makes these composite, against SysML 7.7.2, and that would fail other tools.
        for constraint in constraints:
            owner = constraint.owningRelationship.owningRelatedElement
            if owner.is_AttributeDefinition or owner.is_AttributeUsage:
                constraint.isComposite = False

    def find(self, id_: str) -> Element:
        if element := self.by_id.get(id_) or self._library.find(id_):
            return element
        raise Undecided(f"the library refers to the element {id_}, which it does not hold")

    def resolve(self, qualified_name: str) -> Element | None:
        return self._library.resolve(qualified_name)

    def absent(self, element: Element, property_: Property) -> Any:
        if property_.name == "elementId":
            return element.id
        if rule := self._library.rulebook.derivation(element.meta, property_):
            return as_value(rule.function(element), property_)
        if wider := element.meta.subsetted(property_):
            return common_value(element, wider, property_)
        return default_of(element, property_)


def split(content: bytes) -> tuple[dict[str, list[str]], dict[str, bytes]]:
    """From an export of the whole library, each package's ids and export. Raises `Unreadable`."""
    by_id = {id_: record for id_, _, record in records(content)}
    owned = {id_: _owned(record) for id_, record in by_id.items()}
    ids, contents = {}, {}
    for root in sorted(by_id.keys() - {id_ for children in owned.values() for id_ in children}):
        members = [root]
        for id_ in members:
            members += owned.pop(id_, ())
        try:
            name = next(
                by_id[id_]["declaredName"] for id_ in members if "declaredName" in by_id[id_]
            )
            package = msgspec.json.encode([by_id[id_] for id_ in members])
        except (KeyError, StopIteration):
            raise Unreadable("a package of the library is not whole, or has no name") from None
        name_ = msgspec.json.decode(name, type=str)
        ids[name_], contents[name_] = members, package
    return ids, contents


def _owned(record: Record) -> list[str]:
    return [*references(record, "ownedRelationship"), *references(record, "ownedRelatedElement")]
