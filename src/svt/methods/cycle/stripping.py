"""Strip everything but the model from an export before it is passed to the next tool.

A tool that finds its own source text in a file may give that back and never read the rest.
"""

import json
import uuid
from collections.abc import Mapping
from decimal import Decimal
from typing import NamedTuple

from svt.methods.cycle.properties import PROPERTIES
from svt_adapters.model.elements import Element, ids, is_own_notation, parse
from svt_adapters.model.library import uuid_version

_ALLOWED_KEYS = PROPERTIES | {"@id", "@type"}
_ID_KEYS = ("@id", "elementId", "memberElementId", "ownedMemberElementId")
OWN_NOTATION = "TextualRepresentation in kerml or sysml"


class Stripped(NamedTuple):
    """`removed` names each key that was taken out, and `renamed` counts the ids made UUIDs."""

    content: str
    removed: tuple[str, ...]
    renamed: int = 0


def strip(content: str, *, uuids: bool = False) -> Stripped:
    """Keep only the specifications' properties. Raises `Unreadable`."""
    elements = parse(content)
    dropped = {element["@id"] for element in elements if is_own_notation(element)}
    removed = {OWN_NOTATION} if dropped else set()
    for element in elements if dropped else ():
        if element["@id"] in dropped:
            dropped.update(ids(element, "owningRelationship"), ids(element, "ownedRelationship"))
        elif dropped.intersection(ids(element, "ownedRelatedElement")):
            dropped.add(element["@id"])
    foreign = [e["@id"] for e in elements if uuids and uuid_version(e["@id"]) is None]
    # Version 5 is the library's, and a tool would look for such an id there.
    renamed = {id_: str(uuid.uuid3(uuid.NAMESPACE_OID, ascii(id_))) for id_ in foreign}

    def is_dropped(value: object) -> bool:
        return isinstance(value, dict) and str(value.get("@id")) in dropped

    def clean(element: Element) -> Element:
        removed.update(element.keys() - _ALLOWED_KEYS)
        return {key: cleaned(key, value) for key, value in element.items() if key in _ALLOWED_KEYS}

    def cleaned(key: str, value: object) -> object:
        if isinstance(value, list):
            return [cleaned(key, item) for item in value if not is_dropped(item)]
        if isinstance(value, dict):
            return None if is_dropped(value) else clean(value)
        return renamed.get(value, value) if key in _ID_KEYS and isinstance(value, str) else value

    lines = [_written(clean(element)) for element in elements if not is_dropped(element)]
    return Stripped("[\n" + ",\n".join(lines) + "\n]\n", tuple(sorted(removed)), len(renamed))


def _written(element: Mapping[str, object]) -> str:
    """The json module would round a long number, and the next tool would get the blame."""
    fields = (
        f'"{key}":{value if isinstance(value, Decimal) else json.dumps(value, default=float)}'
        for key, value in element.items()
    )
    return "{" + ",".join(fields) + "}"
