"""What the specification gives only in prose, and what is added to some compiled operations."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeAlias

from svt.ocl.elements import NotExported
from svt.ocl.metamodel import Body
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


_ESCAPES = str.maketrans({"\b": r"\b", "\f": r"\f", "\t": r"\t", "\n": r"\n"})


def _escaped_name(element: Any) -> str | None:
    name = element.shortName if element.name is None else element.name
    return None if name is None else names.join([name]).translate(_ESCAPES)


class Native(NamedTuple):
    """`reads` is never run. It is OCL that uses what the function does, for the digests."""

    function: Function
    reads: str


OPERATIONS: Mapping[str, Native] = {
    "Element::escapedName": Native(_escaped_name, "name = shortName"),
    "Namespace::resolveGlobal": Native(
        lambda element, name: element.graph.resolve(name),
        "ownedMembership->exists(memberName = memberShortName and memberElement = null)"
        " and ownedImport.importedElement = null and oclAsType(Type).supertypes(false) = null"
        " and ownedMembership.memberElement->selectByKind(Feature).allRedefinedFeatures() = null",
    ),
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
