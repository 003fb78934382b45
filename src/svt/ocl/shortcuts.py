"""Faster equals of the operations and rules that take quadratic or exponential time as written.

Each takes the compiled OCL, and returns a function that gives the same results. A test compares
them, so a repair to one of these needs the same change here.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from itertools import chain, combinations
from operator import attrgetter
from typing import Any

from svt.ocl.natives import Function, remembered
from svt.ocl.runtime import Items, closure, flat, unique

_NAME, _SHORT_NAME = attrgetter("memberName"), attrgetter("memberShortName")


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
        # Most features inherit just what their siblings do.
        known = type_.graph.results
        if (key := (call, memberships)) not in known:
            known[key] = _not_redefined_by_another(type_, memberships)
        own = {r.redefinedFeature for f in type_.ownedFeature for r in f.redefinition_of_Feature}
        remaining: dict[Any, Items] = known[key]
        return tuple([m for m, f in remaining.items() if own.isdisjoint(f)] if own else remaining)

    return call


def _not_redefined_by_another(type_: Any, memberships: Items) -> dict[Any, Items]:
    """Each with the features that it redefines, among which is always its own."""
    for membership in memberships:
        if "redefined" not in membership.results:
            membership.results["redefined"] = type_.op_allRedefinedFeaturesOf(membership)
    redefined = {membership: membership.results["redefined"] for membership in memberships}
    holders = Counter(chain.from_iterable(redefined.values()))
    return {m: features for m, features in redefined.items() if holders[m.memberElement] < 2}


def _namesakes(memberships: Items) -> list[list[Any]]:
    """Each group of them that shares a name. All others are distinguishable."""
    names = [n for n in (*map(_NAME, memberships), *map(_SHORT_NAME, memberships)) if n is not None]
    if len(set(names)) == len(names):
        return []
    groups = defaultdict(list)
    for membership in unique(memberships):
        for name in {membership.memberName, membership.memberShortName} - {None}:
            groups[name].append(membership)
    return [group for group in groups.values() if len(group) > 1]


def _imported_memberships(_: Function) -> Function:
    def call(namespace: Any, excluded: Items) -> Items:
        wider = (*excluded, namespace)
        imported = unique(flat(i.op_importedMemberships(wider) for i in namespace.ownedImport))
        hidden = {
            one
            for group in (_namesakes(imported + namespace.ownedMembership) if imported else ())
            for one in group
            if not all(one is other or one.op_isDistinguishableFrom(other) for other in group)
        }
        return tuple([membership for membership in imported if membership not in hidden])

    return call


def _distinguishability(_: Function) -> Function:
    return lambda namespace: all(
        one.op_isDistinguishableFrom(other) and other.op_isDistinguishableFrom(one)
        for group in _namesakes(namespace.membership)
        for one, other in combinations(group, 2)
    )


SHORTCUTS: Mapping[str, Callable[[Function], Function]] = {
    "Namespace::importedMemberships": _imported_memberships,
    "Type::inheritedMemberships": _inherited_memberships,
    "Type::directionOf": _direction_of,
    "Type::directionOfExcluding": _direction_of_excluding,
    "Type::removeRedefinedFeatures": _remove_redefined_features,
    "validateNamespaceDistinguishibility": _distinguishability,
}
