"""Comparing what a case states about a named element with what one export says of it."""

from collections import Counter
from collections.abc import Collection

from svt.methods.export_facts.expectation import Assertion, literal
from svt.ocl.dependencies import Dependencies
from svt.ocl.elements import Element, NotExported, Undecided, as_items
from svt.ocl.export import Export
from svt.ocl.metamodel import Property
from svt.ocl.oracle import Oracle
from svt.ocl.runtime import Items, unique
from svt.ocl.types import NUMBER
from svt.records.judgement import Judgement, Outcome
from svt_adapters.model import names, values
from svt_adapters.protocol import Detail, Exported

_DETAILS = {Detail.IMPLIED: "implied relationships", Detail.INHERITED: "inherited members"}


class _NotClaimed(Exception):
    """The message is what the tool would have to export."""


def judge_assertion(
    oracle: Oracle, exported: Exported, details: frozenset[Detail], subject: str, stated: Assertion
) -> Judgement:
    judging = oracle.judging(exported, details)
    if not (export := judging.export):
        why = judging.unusable if isinstance(judging.unusable, str) else judging.unusable.undecided
        return Judgement(Outcome.CANT_TELL, None, str(why))
    try:
        read = _implied if stated.is_implied else _property
        has, wanted = read(export, _own(export, subject), stated)
    except NotExported as error:
        reason = f"the tool does not export {error} for {subject}"
        return Judgement(Outcome.INAPPLICABLE, None, reason)
    except _NotClaimed as error:
        reason = f"the answer depends on {error}, which the tool does not claim to export"
        return Judgement(Outcome.INAPPLICABLE, None, reason)
    except Undecided as error:
        return Judgement(Outcome.CANT_TELL, None, str(error))
    holds = _holds(stated, has, wanted)
    shown = wanted if holds else has
    actual = ", ".join(sorted(_in_words(export, item) for item in shown)) or "nothing"
    actual += f" and {len(has) - len(shown)} more" if len(has) > len(shown) else ""
    reason = f"expected {stated.in_words(subject)}; the tool exported {actual}"
    return Judgement(Outcome.PASSED if holds else Outcome.FAILED, actual, reason)


def _own(export: Export, name: str) -> Element:
    if element := export.named(name):
        return element
    raise Undecided(f"the export has no element named {name}, or several; check the case")


def _implied(export: Export, element: Element, stated: Assertion) -> tuple[Items, Items]:
    classes = export.metamodel.classes
    if stated.name not in classes or "Relationship" not in classes[stated.name].kinds:
        raise Undecided(f"{stated.name} is no kind of Relationship; check the case")
    _require([Detail.IMPLIED], export)
    owned = (r for r in _read(element, "ownedRelationship") if stated.name in r.meta.kinds)
    implied = (r for r in owned if _read(r, "isImplied") == (True,))
    targets = unique(target for relationship in implied for target in _read(relationship, "target"))
    return targets, unique(_element(export, name) for name in stated.items)


def _property(export: Export, element: Element, stated: Assertion) -> tuple[Items, Items]:
    property_ = element.meta.properties.get(stated.name)
    if not property_ or property_.is_end:
        raise Undecided(f"{export.describe(element)} has no property {stated.name}; check the case")
    if not property_.is_derived and stated.name not in element.record:
        raise NotExported(stated.name)
    has = tuple(map(_comparable, export.exported(element, property_)))
    wanted = tuple(_value(export, property_, item) for item in stated.items)
    if property_.is_unique:
        has, wanted = unique(has), unique(wanted)
    # A tool that gives the stated values did not need the details that it lacks.
    if not (wanted and _holds(stated, has, wanted)):
        needed = Dependencies(export.library.rulebook).details_behind(element.meta, property_)
        _require(sorted(needed), export)
    return has, wanted


def _holds(stated: Assertion, has: Items, wanted: Items) -> bool:
    return Counter(wanted) == Counter(has) if stated.is_exact else Counter(wanted) <= Counter(has)


def _require(details: Collection[Detail], export: Export) -> None:
    if lacking := [_DETAILS[detail] for detail in details if detail not in export.details]:
        raise _NotClaimed(" and ".join(lacking))


def _read(element: Element, name: str) -> Items:
    return as_items(getattr(element, name))


def _value(export: Export, property_: Property, item: str) -> object:
    """An expected value, as the property's type reads it."""
    kind, value = property_.type.name, literal(item)
    if value is None and kind in export.metamodel.classes:
        return _element(export, item)
    if item in export.metamodel.enumerations.get(kind, ()):
        return item
    if value is not None and kind == {bool: "Boolean", str: "String"}.get(type(value), NUMBER):
        return value
    raise Undecided(f"{item} is no value of {property_.name}, whose type is {kind}; check the case")


def _comparable(item: object) -> object:
    """A number is the decimal that was written, and not the nearest binary fraction."""
    return values.parse_number(repr(item)) if isinstance(item, float) else item


def _element(export: Export, name: str) -> Element:
    """The model's own top-level names hide the library's."""
    is_own = export.named(names.join(names.split(name)[:1]))
    membership = None if is_own else export.resolve(name)
    return _read(membership, "memberElement")[0] if membership else _own(export, name)


def _in_words(export: Export, item: Element | int | str) -> str:
    if isinstance(item, Element):
        return export.describe(item)
    return str(item) if type(item) is int else values.show(item)  # type: ignore[arg-type]
