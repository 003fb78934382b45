"""A tool's export of a model. Its elements have the properties that the tool gave them.

A derived property that the tool leaves out is worked out from the others, if they suffice. That
is only ever an input to a rule, never the value that a rule checks.
"""

from collections.abc import Collection
from functools import cache
from typing import Any

from svt.ocl.dependencies import Dependencies
from svt.ocl.elements import (
    Element,
    Graph,
    NotExported,
    Undecided,
    as_value,
    common_value,
    default_of,
    references,
    shaped,
)
from svt.ocl.library import Library
from svt.ocl.metamodel import Property
from svt.ocl.rulebook import Compiled
from svt.ocl.runtime import listed
from svt_adapters.model import names
from svt_adapters.model.elements import Unreadable
from svt_adapters.protocol import Detail, Exported

MAX_MB, MAX_ELEMENTS, MAX_DEPTH = 512, 500_000, 300
_DOWN = ("ownedRelationship", "ownedRelatedElement")
_UP = ("owningRelationship", "owningRelatedElement")


class Export(Graph):
    """Raises `Unreadable`. `details` are those that the tool claims to export."""

    def __init__(self, exported: Exported, details: Collection[Detail], library: Library) -> None:
        if len(exported.content) > MAX_MB * 2**20:
            raise Unreadable(f"it is over the limit of {MAX_MB} MB")
        super().__init__(exported.content, library.rulebook.classes)
        if len(self.by_id) > MAX_ELEMENTS:
            raise Unreadable(f"it is over the limit of {MAX_ELEMENTS:,} elements")
        self.library, self.details = library, details
        self.has_implied, self._is_complete = Detail.IMPLIED in details, Detail.DERIVED in details
        self._details_needed = cache(Dependencies(library.rulebook).details)
        self._places, self._library_ids = exported.places, exported.library_ids
        self.by_id = {id_: e for id_, e in self.by_id.items() if not self._is_stub(e)}
        if not self.by_id:
            raise Unreadable("it holds no element of the model")
        self._owners = self._checked_owners()
        self.read_all()

    def find(self, id_: str) -> Element:
        if element := self.by_id.get(id_) or self.library.find(self._library_ids.get(id_, id_)):
            return element
        raise Undecided(f"it refers to {id_}, which is neither in the export nor in the library")

    def resolve(self, qualified_name: str) -> Element | None:
        return self.library.resolve(qualified_name)

    def named(self, qualified_name: str) -> Element | None:
        """The one element of the model with this path of owners. No alias or import is followed."""
        tops = {e for e in self.of_kind("Namespace") if e not in self._owners}
        # Not every tool writes the root namespace, which has no name.
        members = tops | self._members({top for top in tops if not self._names_of(top)})
        for name in names.split(qualified_name):
            found = {e for e in members if name in self._names_of(e)}
            members = self._members(found)
        return found.pop() if len(found) == 1 else None

    def _members(self, namespaces: set[Element]) -> set[Element]:
        return {e for e, link in self._owners.items() if self._owners.get(link) in namespaces}

    def _names_of(self, element: Element) -> list[str]:
        keys = ("declaredName", "declaredShortName", "name", "shortName")
        return [name for key in keys for name in self.stated(element, element.meta.properties[key])]

    def absent(self, element: Element, property_: Property) -> Any:
        if self._is_complete and property_.is_derived:
            return shaped((), property_)
        family = element.meta.family(property_)
        if not any(relative.is_derived for relative in family):
            if (opposite := property_.opposite) and not (opposite.is_end or opposite.is_derived):
                return shaped(self.inverse(element, property_), property_)
            # Where a metaclass redefines a default, a tool may leave out either value.
            if not self._is_complete and family[-1].changes_default:
                raise NotExported(property_.name)
            return default_of(element, property_)
        if self._is_complete or any(p.name in element.record for p in family):
            return shaped((), property_)
        if property_.name == "relatedFeature" and self._has_an_implied_end(element):
            raise NotExported(property_.name)
        if rule := self.library.rulebook.derivation(element.meta, property_):
            if self._details_needed(rule).issubset(self.details):
                return as_value(rule.function(element), property_)
        elif wider := element.meta.subsetted(property_):
            return common_value(element, wider, property_)
        raise NotExported(property_.name)

    def exported(self, element: Element, property_: Property) -> tuple[Any, ...]:
        """The tool's own value of a derived property. No other property stands in for it."""
        if property_.name in element.record:
            value = getattr(element, property_.name)
            return value if property_.type.many else listed(value)
        if self._is_complete:
            return ()
        raise NotExported(property_.name)

    def require_implied(self, rule: Compiled, element: Element) -> None:
        """Raises `NotExported` if the rule needs implied relationships that a type says it lacks.

        KerML 10.3 lets that vary from element to element. A `validate` rule still counts: most
        need only those of other elements.
        """
        if (
            rule.body.kind != "validate"
            and "Type" in element.meta.kinds
            and self.stated(element, element.meta.properties["isImpliedIncluded"]) == (False,)
            and Detail.IMPLIED in self._details_needed(rule)
        ):
            raise NotExported("implied relationships")

    def place(self, element: Element) -> str | None:
        """`FILE:LINE` of the element, or of the nearest owner that has one."""
        holder: Element | None = element
        while holder and holder.id not in self._places:
            holder = self._owners.get(holder)
        return self._places[holder.id] if holder else None

    def describe(self, element: Element) -> str:
        """Such as `PartUsage P::wheel`, or `FeatureTyping in P::wheel`."""
        name = names.join(self._path(element))
        is_unnamed = name and not _declared_name(element)
        return f"{element.meta.name}{' in' if is_unnamed else ''} {name}".strip()

    def _path(self, element: Element) -> tuple[str, ...]:
        if "path" not in element.results:
            owner, name = self._owner(element), _declared_name(element)
            element.results["path"] = (*(self._path(owner) if owner else ()), *listed(name))
        path: tuple[str, ...] = element.results["path"]
        return path

    def _owner(self, element: Element) -> Element | None:
        if element.graph is self:
            return self._owners.get(element)
        owners: list[Element | None] = [getattr(element, key, None) for key in _UP]
        return next(filter(None, owners), None)

    def _has_an_implied_end(self, connector: Any) -> bool:
        """Only an implied relationship says where the succession of a transition starts."""
        ends = () if self.has_implied else connector.connectorEnd
        return not all(end.ownedReferenceSubsetting for end in ends)

    def _is_stub(self, element: Element) -> bool:
        """Some tools list the library elements that a model refers to, without their contents."""
        if self._library_ids.get(element.id, element.id) in self.library.packages:
            return True
        is_library = bytes(element.record.get("isLibraryElement", b"")) == b"true"
        return is_library and not any(references(element.record, key) for key in (*_DOWN, *_UP))

    def _checked_owners(self) -> dict[Element, Element]:
        """Ownership may be stated from either side, and must make a tree."""
        owners: dict[Element, Element] = {}
        for element in self.by_id.values():
            for key in (*_DOWN, *_UP):
                for id_ in references(element.record, key):
                    if not (other := self.by_id.get(id_)):
                        raise Unreadable(f"the {key} of {element.id} is {id_}, which is missing")
                    owned, owner = (other, element) if key in _DOWN else (element, other)
                    owners.setdefault(owned, owner)
        depths: dict[Element | None, int] = {None: 0}
        for element in owners:
            path: dict[Element, None] = {}
            holder: Element | None = element
            while holder not in depths and holder:
                if holder in path:
                    raise Unreadable(f"ownership is cyclic at the element {holder.id}")
                path[holder], holder = None, owners.get(holder)
            depths |= {e: depth for depth, e in enumerate(reversed(path), depths[holder] + 1)}
            if depths[element] > MAX_DEPTH:
                raise Unreadable(f"it is nested past the limit of {MAX_DEPTH} levels")
        return owners


def _declared_name(element: Any) -> str | None:
    try:
        return element.declaredName or element.declaredShortName or None
    except Undecided:
        return None
