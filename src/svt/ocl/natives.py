"""What is written in Python: operations that have no OCL, and faster equals of slow ones."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from itertools import combinations
from typing import Any, TypeAlias

from svt.ocl.elements import NotExported
from svt.ocl.metamodel import Body
from svt.ocl.runtime import Items, closure, flat, unique
from svt_adapters.model import names

Function: TypeAlias = Callable[..., Any]

DERIVATIONS = tuple(
    Body(f"derive {context}::{ocl.split()[0]}", context, "", ocl)
    for context, ocl in (
        ("Namespace", "membership = ownedMembership->union(importedMembership)"),
        (
            "Type",
            "membership = ownedMembership->union(importedMembership)->union(inheritedMembership)",
        ),
        (
            "Annotation",
            "owningAnnotatingElement = if ownedAnnotatingElement = null"
            " then owningRelatedElement.oclAsType(AnnotatingElement) else null endif",
        ),
        (
            "AnnotatingElement",
            "owningAnnotatingRelationship = owningRelationship.oclAsType(Annotation)",
        ),
        ("Type", "isConjugated = ownedConjugator <> null"),
        ("Feature", "owningType = owningFeatureMembership.owningType"),
        ("Feature", "endOwningType = if isEnd then owningType else null endif"),
    )
)
"""Derived properties that the specification gives only in prose, for where no export has them."""


def _escaped_name(element: Any) -> str | None:
    name = element.shortName if element.name is None else element.name
    return None if name is None else names.join([name])


OPERATIONS: Mapping[str, Function] = {
    "Element::escapedName": _escaped_name,
    "Namespace::resolveGlobal": lambda element, name: element.graph.resolve(name),
}


SEEKS_REDEFINITION = ("Feature::namingFeature", "Feature::redefines")


def unless_left_out(operation: Function) -> Function:
    """That an export holds no such redefinition proves nothing if it leaves out implied ones."""

    def call(feature: Any, *arguments: object) -> Any:
        if not (result := operation(feature, *arguments)) and not feature.graph.has_implied:
            raise NotExported("implied redefinitions")
        return result

    return call


def remembered(operation: Function) -> Function:
    """Keeps each result on its element, so the arguments must not be elements of another graph."""

    def call(element: Any, *arguments: object) -> Any:
        key = (operation, *arguments)
        try:
            return element.results[key]
        except KeyError:
            result = element.results[key] = operation(element, *arguments)
            return result

    return call


@remembered
def _ancestors(type_: Any) -> frozenset[Any]:
    return frozenset(closure(type_.op_supertypes(False), lambda t: t.op_supertypes(False)))


def _on_a_cycle(type_: Any, excluded: Items) -> Items:
    """The excluded types only stop a walk up the hierarchy, so the others make no difference."""
    return excluded and tuple(filter(_ancestors(type_).__contains__, excluded))


def _inherited_memberships(written: Function) -> Function:
    known = remembered(written)

    def call(type_: Any, namespaces: Items, excluded: Items, exclude_implied: bool) -> Any:
        function = written if namespaces else known
        return function(type_, namespaces, _on_a_cycle(type_, excluded), exclude_implied)

    return call


def _direction_of(written: Function) -> Function:
    return lambda type_, feature: feature and feature.direction and written(type_, feature)


def _direction_of_excluding(written: Function) -> Function:
    known = remembered(written)

    def call(type_: Any, feature: Any, excluded: Items) -> Any:
        owner = feature.owningType
        if owner is not type_ and owner not in _ancestors(type_):
            return None
        return known(type_, feature, _on_a_cycle(type_, excluded))

    return call


def _remove_redefined_features(_: Function) -> Function:
    def call(type_: Any, memberships: Items) -> Items:
        redefined = {m: _redefined_by(m, type_) for m in memberships}
        holders: dict[Any, int] = defaultdict(int)
        for features in filter(None, redefined.values()):
            for feature in features:
                holders[feature] += 1
        own = {r.redefinedFeature for f in type_.ownedFeature for r in f.redefinition_of_Feature}
        # A membership's own feature is always among those that it redefines.
        return tuple(
            [
                membership
                for membership, features in redefined.items()
                if not features
                or (holders[membership.memberElement] < 2 and own.isdisjoint(features))
            ]
        )

    return call


def _redefined_by(membership: Any, type_: Any) -> Any:
    try:
        return membership.redefined_features
    except AttributeError:
        membership.redefined_features = type_.op_allRedefinedFeaturesOf(membership)
        return membership.redefined_features


def _imported_memberships(_: Function) -> Function:
    def call(namespace: Any, excluded: Items) -> Items:
        wider = (*excluded, namespace)
        imported = unique(flat(i.op_importedMemberships(wider) for i in namespace.ownedImport))
        if not imported:
            return ()
        by_name = defaultdict(list)
        for membership in (*imported, *namespace.ownedMembership):
            for name in {membership.memberName, membership.memberShortName} - {None}:
                by_name[name].append(membership)
        return tuple(
            membership
            for membership in imported
            if all(
                other is membership or membership.op_isDistinguishableFrom(other)
                for other in by_name[membership.memberName] + by_name[membership.memberShortName]
            )
        )

    return call


def _distinguishability(_: Function) -> Function:
    def call(namespace: Any) -> bool:
        by_name = defaultdict(list)
        for membership in dict.fromkeys(namespace.membership):
            for name in {membership.memberName, membership.memberShortName} - {None}:
                by_name[name].append(membership)
        return all(
            one.op_isDistinguishableFrom(other) and other.op_isDistinguishableFrom(one)
            for namesakes in by_name.values()
            if len(namesakes) > 1
            for one, other in combinations(namesakes, 2)
        )

    return call


SHORTCUTS: Mapping[str, Callable[[Function], Function]] = {
    "Namespace::importedMemberships": _imported_memberships,
    "Type::inheritedMemberships": _inherited_memberships,
    "Type::directionOf": _direction_of,
    "Type::directionOfExcluding": _direction_of_excluding,
    "Type::removeRedefinedFeatures": _remove_redefined_features,
    "validateNamespaceDistinguishibility": _distinguishability,
}
"""Each takes the compiled OCL, and returns a function that gives the same results."""
