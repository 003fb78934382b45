"""The ids that KerML 9.1 prescribes for the library elements to which the toolkit gives others.

Such an id is a hash of a path: a qualified name, then positions among owned relationships. The
toolkit keeps those in the order of the text, except that it puts a multiplicity after all else in
a declaration. So the library's text gives that position.
"""

import uuid
from collections.abc import Mapping
from itertools import takewhile
from pathlib import Path

from svt_adapters.model import names
from svt_adapters.tools.toolkit.library_ids import Name, declarations
from svt_adapters.wire import Json

# Each of these comes before the target of one specialization.
_BEFORE_A_TARGET = {
    *(":", ":>", ":>>", "::>", "=>", ","),
    *("by", "subsets", "redefines", "references", "crosses"),
}


class NormativeIds:
    """Reads a file of the library when it first needs it."""

    def __init__(self, library: Path) -> None:
        self._library = library
        self._positions: dict[str, dict[Name, set[int]]] = {}

    def differing(self, places: Mapping[str, Json]) -> dict[str, str]:
        """By the toolkit's id. An element whose position is in doubt is left out."""
        ids = {id_: self._id(place) for id_, place in places.items()}
        return {id_: normative for id_, normative in ids.items() if normative not in (id_, None)}

    def _id(self, place: Json) -> str | None:
        path, position = place["name"], place.get("position")
        if position:
            # The toolkit gives an end the multiplicity that belongs to its cross feature.
            if place["kind"] == "MultiplicityRange" and (position > 1 or place["end"]):
                position = self._multiplicity_position(names.split(path))
            if position is None:
                return None
            path += f"/{position}"
        return str(uuid.uuid5(uuid.UUID(place["package"]), path + place["then"]))

    def _multiplicity_position(self, owner: Name) -> int | None:
        if (package := owner[0]) not in self._positions:
            self._positions[package] = _multiplicity_positions(self._library, package)
        found = self._positions[package].get(owner, set())
        return min(found) if len(found) == 1 else None


def _multiplicity_positions(library: Path, package: str) -> dict[Name, set[int]]:
    positions: dict[Name, set[int]] = {}
    for file in library.rglob(f"{package}.*ml"):
        for name, header in declarations(file):
            if "[" in header:
                before = takewhile(lambda token: token != "[", header)
                targets = sum(token in _BEFORE_A_TARGET for token in before)
                positions.setdefault(name, set()).add(targets + 1)
    return positions
