"""The source lines of the elements in an export, from its `sysx:sourceLine` keys."""

import msgspec


class _Reference(msgspec.Struct, rename={"id": "@id"}):
    id: str


class _Element(_Reference):
    line: int | None = msgspec.field(default=None, name="sysx:sourceLine")
    container: _Reference | None = msgspec.field(default=None, name="owningRelatedElement")
    owner: _Reference | None = None
    owned: tuple[_Reference, ...] = msgspec.field(default=(), name="ownedRelatedElement")


def places(export: bytes, files: tuple[str, ...]) -> dict[str, str]:
    """An element with no line has that of the element that it owns, or else of its owner."""
    # The tool counts lines in a text of its own: the files joined, or the JSON as notation.
    if len(files) != 1 or not files[0].endswith((".sysml", ".kerml")):
        return {}
    try:
        elements = msgspec.json.decode(export, type=list[_Element])
    except (msgspec.DecodeError, RecursionError):
        return {}
    found = {element.id: f"{files[0]}:{element.line}" for element in elements if element.line}
    for element in elements:
        near = (element, *element.owned, element.container, element.owner)
        if place := next((found[other.id] for other in near if other and other.id in found), None):
            found[element.id] = place
    return found
