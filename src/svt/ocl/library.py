"""The standard library: its stored properties come from an export, and the rest from the rules."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import chain
from typing import Any, NamedTuple

import msgspec

from svt.ocl.elements import (
    Element,
    Graph,
    IdReference,
    Undecided,
    as_value,
    common_value,
    default_of,
)
from svt.ocl.metamodel import Property
from svt.ocl.rulebook import Rulebook
from svt.ocl.runtime import Items, closure
from svt_adapters.model import names
from svt_adapters.model.elements import Unreadable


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
        return _membership_at(next(iter(self._package(segments[0]).by_id.values())), segments)


def _membership_at(root: Any, segments: Sequence[str]) -> Element | None:
    membership: Any = None
    for name in segments:
        namespace = membership.memberElement if membership else root
        if not namespace.is_Namespace:
            return None
        found = _owned_named(namespace, name) or _nearest(
            [m for other in closure((namespace,), _sources) for m in _owned_named(other, name)]
        )
        if len(found) != 1:
            return None
        (membership,) = found
    return membership  # type: ignore[no-any-return]


def _owned_named(namespace: Any, name: str) -> list[Any]:
    return [m for m in namespace.ownedMembership if name in (m.memberName, m.memberShortName)][:1]


def _sources(namespace: Any) -> Items:
    """Where its other members come from."""
    public = (i for i in namespace.ownedImport if i.is_NamespaceImport and i.visibility == "public")
    supertypes = namespace.op_supertypes(False) if namespace.is_Type else ()
    return (*supertypes, *(each.importedElement for each in public))


def _nearest(memberships: list[Any]) -> list[Any]:
    """Without those whose feature another redefines."""
    features = [m.memberElement for m in memberships if m.memberElement.is_Feature]
    redefined = {r for f in features for r in f.op_allRedefinedFeatures() if r is not f}
    return [m for m in memberships if m.memberElement not in redefined]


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


class _Outline(msgspec.Struct, gc=False, rename={"id": "@id"}):
    id: str
    declaredName: str | None = None
    ownedRelationship: tuple[IdReference, ...] = ()
    ownedRelatedElement: tuple[IdReference, ...] = ()


def split(content: bytes) -> tuple[dict[str, list[str]], dict[str, bytes]]:
    """From an export of the whole library, each package's ids and export. Raises `Unreadable`."""
    ids, contents = {}, {}
    try:
        outlines = msgspec.json.decode(content, type=list[_Outline])
        raws = msgspec.json.decode(content, type=list[msgspec.Raw])
        by_id = {outline.id: (outline, raw) for outline, raw in zip(outlines, raws, strict=True)}
        owned = {
            e.id: [r.id for r in e.ownedRelationship + e.ownedRelatedElement] for e in outlines
        }
        for root in sorted(by_id.keys() - chain.from_iterable(owned.values())):
            members = [root]
            for id_ in members:
                members += owned.pop(id_)
            name = next(filter(None, (by_id[id_][0].declaredName for id_ in members)))
            ids[name], contents[name] = members, msgspec.json.encode([by_id[m][1] for m in members])
    except (msgspec.DecodeError, KeyError, StopIteration):
        raise Unreadable("it is not a whole library of named packages") from None
    return ids, contents
