"""An export as a tree: who owns what, without the implied elements and the library's stubs."""

import json
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from typing import Any, TypeAlias

from svt_adapters.model.values import unique_keys

Element: TypeAlias = dict[str, Any]

_DOWN = ("ownedRelationship", "ownedRelatedElement")
_UP = ("owningRelatedElement", "owningRelationship")


class Unreadable(ValueError):
    """The export is not a flat array of API elements."""


def parse(content: str) -> list[Element]:
    """Numbers keep their digits. Raises `Unreadable`."""
    try:
        elements = json.loads(content, parse_float=Decimal, object_pairs_hook=unique_keys)
    except (ValueError, ArithmeticError, RecursionError) as error:
        raise Unreadable(f"it is not JSON: {error}") from None
    if not isinstance(elements, list):
        raise Unreadable("it is not a JSON array")
    for element in elements:
        if not isinstance(element, dict) or not (text(element, "@id") and text(element, "@type")):
            raise Unreadable("an element lacks its @id or its @type")
    return elements


def text(element: Element, key: str) -> str | None:
    value = element.get(key)
    return value if isinstance(value, str) else None


def ids(element: Element, *keys: str) -> list[str]:
    """The ids in the first of these properties that holds any reference."""
    for key in keys:
        value = element.get(key)
        listed = value if isinstance(value, list) else [value]
        if referenced := [id_ for e in listed if isinstance(e, dict) and (id_ := text(e, "@id"))]:
            return referenced
    return []


def is_own_notation(element: Element) -> bool:
    """Whether this is the standard's own place for embedded source text."""
    language = (text(element, "language") or "").lower()
    return element["@type"] == "TextualRepresentation" and language in ("kerml", "sysml")


class Tree:
    """Ownership may be stated from either side. The owner's side gives the order."""

    def __init__(self, elements: list[Element]) -> None:
        self.by_id: dict[str, Element] = {element["@id"]: element for element in elements}
        if any(self.by_id[element["@id"]] != element for element in elements):
            raise Unreadable("two different elements have one id")
        self._owned: dict[str, list[Element]] = defaultdict(list)
        self._owners: dict[str, str] = {}
        for owner, id_ in self._ownerships():
            if id_ in self.by_id and owner in self.by_id and id_ not in self._owners:
                self._owners[id_] = owner
                self._owned[owner].append(self.by_id[id_])

    def _ownerships(self) -> Iterator[tuple[str, str]]:
        for id_, element in self.by_id.items():
            yield from ((id_, owned) for key in _DOWN for owned in ids(element, key))
        for id_, element in self.by_id.items():
            yield from ((owner, id_) for owner in ids(element, *_UP))

    def roots(self) -> list[Element]:
        """Elements without an owner. The user's library packages own members, so are not stubs."""
        return [
            element
            for id_, element in self.by_id.items()
            if id_ not in self._owners
            and _is_written(element)
            and (element.get("isLibraryElement") is not True or element["@type"] == "Namespace")
        ]

    def owned(self, element: Element) -> list[Element]:
        return [child for child in self._owned.get(element["@id"], ()) if _is_written(child)]

    def relationships(self, element: Element, kind: str) -> list[Element]:
        return [child for child in self.owned(element) if child["@type"] == kind]

    def members(self, element: Element, membership: str) -> list[Element]:
        memberships = self.relationships(element, membership)
        return [member for owner in memberships for member in self.owned(owner)]

    def owner(self, element: Element) -> Element | None:
        return self.by_id.get(self._owners.get(element["@id"], ""))


def _is_written(element: Element) -> bool:
    return element.get("isImplied") is not True and not is_own_notation(element)
