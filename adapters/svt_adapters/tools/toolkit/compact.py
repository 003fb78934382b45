"""Answers lookups from the toolkit's compact JSON, which holds no derived property."""

from collections.abc import Iterator, Mapping, Sequence

from svt_adapters.model import names
from svt_adapters.model.elements import Tree, Unreadable, parse
from svt_adapters.protocol import Lookup, Relation
from svt_adapters.tools.toolkit.asking import METACLASSES, Unsettled, subject_of, unnamed
from svt_adapters.wire import Json

# The property of the source and that of the target, for each metaclass.
_ENDS = {
    "Redefinition": ("redefiningFeature", "redefinedFeature"),
    "Subsetting": ("subsettingFeature", "subsettedFeature"),
    "FeatureTyping": ("typedFeature", "type"),
    "ConjugatedPortTyping": ("typedFeature", "conjugatedPortDefinition"),
    "Subclassification": ("subclassifier", "superclassifier"),
    "Specialization": ("specific", "general"),
}


class CompactModel:
    """`library` gives the qualified names of ids that the export does not hold."""

    def __init__(self, export: bytes, library: Mapping[str, str]) -> None:
        try:
            self._tree = Tree(parse(export.decode()))
        except Unreadable as error:
            raise Unsettled(f"the export is not an array of elements: {error}") from None
        self._elements, self._library = self._tree.by_id, library
        self._roots = [e for e in self._elements.values() if not self._tree.owner(e)]
        if not self._elements:
            raise Unsettled("the export is not an array of elements")

    def outside_targets(self) -> list[str]:
        """The ids that specializations reach and the export does not hold."""
        ends = (_end(e, 1) for e in self._elements.values() if e["@type"] in _ENDS)
        return sorted({end["@id"] for end in ends if "@id" in end} - self._elements.keys())

    def targets(self, lookup: Lookup) -> tuple[str, ...] | None:
        """Raises `Unsettled` where only the toolkit's own name resolution could tell."""
        segments, position = subject_of(lookup.subject)
        subject = self._find(segments)
        if subject is None:
            return None
        if position is not None:
            redefinitions = [
                redefinition
                for member in self._members(subject)
                for redefinition in self._written(member, ("Redefinition",))
            ]
            if position >= len(redefinitions):
                return None
            if lookup.relation is Relation.REDEFINITION:
                return (self._target(redefinitions[position]),)
            subject = self._owner(redefinitions[position])
        kinds = METACLASSES[lookup.relation]
        standalone = [
            element
            for element in self._elements.values()
            if element["@type"] in kinds
            and _is_membership(self._tree.owner(element))
            and _end(element, 0).get("@id") == subject["@id"]
        ]
        return tuple(map(self._target, [*self._written(subject, kinds), *standalone]))

    def _find(self, segments: Sequence[str]) -> Json | None:
        scopes: list[Json] = self._roots
        for name in segments:
            member = next((e for scope in scopes for e in self._members_named(scope, name)), None)
            if member is None:
                if scopes is self._roots or self._may_have_more(scopes[0]):
                    raise Unsettled(f"the export does not show what {names.join(segments)} is")
                return None
            scopes = [member]
        return scopes[0]

    def _members_named(self, scope: Json, name: str) -> Iterator[Json]:
        for member in self._members(scope):
            if name in (self._name(member), member.get("declaredShortName")):
                yield member
        for alias in self._written(scope, ("Membership",)):
            if name in (alias.get("memberName"), alias.get("memberShortName")):
                if alias["memberElement"].get("@id") not in self._elements:
                    raise Unsettled(f"the export does not hold what the alias {name} names")
                yield self._elements[alias["memberElement"]["@id"]]

    def _may_have_more(self, scope: Json) -> bool:
        """Every type inherits, if only from the library, and any namespace may import."""
        relationships = self._owned(scope, "ownedRelationship")
        return not scope["@type"].endswith("Package") or not all(map(_is_membership, relationships))

    def _owned(self, element: Json, key: str) -> list[Json]:
        """Raises on a malformed entry, since skipping it would read as a missing target."""
        return [self._elements[entry["@id"]] for entry in element.get(key) or ()]

    def _owner(self, relationship: Json) -> Json:
        if (owner := self._tree.owner(relationship)) is None:
            raise Unsettled("a relationship of the export has no owner")
        return owner

    def _members(self, scope: Json) -> list[Json]:
        memberships = filter(_is_membership, self._owned(scope, "ownedRelationship"))
        return [member for m in memberships for member in self._owned(m, "ownedRelatedElement")]

    def _written(self, element: Json, kinds: Sequence[str]) -> list[Json]:
        owned = self._owned(element, "ownedRelationship")
        return [child for child in owned if child["@type"] in kinds and not child.get("isImplied")]

    def _name(self, element: Json) -> str | None:
        """A feature with no name of its own takes that of the first feature that it redefines."""
        seen = set()
        while not (element.get("declaredName") or element.get("declaredShortName")):
            redefinitions = self._written(element, ("Redefinition",))
            if not redefinitions or element["@id"] in seen:
                return None
            seen.add(element["@id"])
            target = _end(redefinitions[0], 1).get("@id", "")
            if target not in self._elements:
                return names.split(self._library[target])[-1] if target in self._library else None
            element = self._elements[target]
        return element.get("declaredName")

    def _target(self, relationship: Json) -> str:
        end = _end(relationship, 1)
        if "@ref" in end:
            return f"UNRESOLVED: {end['@ref']}"
        if end["@id"] not in self._elements:
            if end["@id"] not in self._library:
                raise Unsettled(f"svt cannot name the library element {end['@id']}")
            return names.join(names.split(self._library[end["@id"]]))
        target = element = self._elements[end["@id"]]
        segments: list[str] = []
        while (relationship_above := self._tree.owner(element)) is not None:
            owner = self._owner(relationship_above)
            name = self._name(element)
            if name is None and self._written(element, ("Redefinition", "ReferenceSubsetting")):
                raise Unsettled("the export does not show the name that a target takes")
            namesakes = (member for member in self._members(owner) if self._name(member) == name)
            if name is None or next(namesakes, None) is not element:
                return unnamed(target["@type"])
            if len(segments) > len(self._elements):
                raise Unsettled("an element of the export owns itself")
            segments.insert(0, name)
            element = owner
        return names.join(segments) if segments else unnamed(target["@type"])


def _is_membership(relationship: Json | None) -> bool:
    return relationship is not None and relationship["@type"].endswith("Membership")


def _end(relationship: Json, side: int) -> Json:
    kinds = (relationship["@type"], "FeatureTyping", "Specialization")
    keys = (_ENDS[kind][side] for kind in kinds)
    return next((relationship[key] for key in keys if relationship.get(key)), {})
