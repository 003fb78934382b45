"""Runs one rule on each element of one export."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from svt.ocl.elements import Element, NoOcl, NotExported, Undecided, as_items
from svt.ocl.export import Export
from svt.ocl.rulebook import Compiled, OutOfTime
from svt.ocl.runtime import Items

OUT_OF_TIME = "the time limit was reached"
_SHOWN = 4
_EMPTY = object()
_BETWEEN_CLOCK_READINGS = 8
# What compiled OCL raises on an element of the wrong kind, or on null where a number belongs.
_ILL_TYPED = (AttributeError, TypeError)


class Violation(NamedTuple):
    element: str
    place: str | None
    rule_gives: str
    exported: str

    @property
    def where(self) -> str:
        return f"{self.element} ({self.place})" if self.place else self.element

    def __str__(self) -> str:
        return f"{self.where}: the rule gives {self.rule_gives}; the tool exported {self.exported}"


@dataclass
class Findings:
    """`example` is the first element for which the rule held and said something.

    `undecided` is a fault of the export. The elements that are counted in `not_exported`, by the
    property that they lack, and in `no_ocl`, by the reason, were passed over.
    """

    held: int = 0
    example: str | None = None
    false_for: list[str] = field(default_factory=list)
    violation: Violation | None = None
    undecided: str | None = None
    not_exported: Counter[str] = field(default_factory=Counter)
    no_ocl: Counter[str] = field(default_factory=Counter)


def evaluate(rule: Compiled, export: Export) -> Findings:
    found, check_time = Findings(), export.library.rulebook.check_time
    holds = _comparison(rule, export) if rule.derives else rule.function
    for number, element in enumerate(export.of_kind(rule.body.context)):
        try:
            if not number % _BETWEEN_CLOCK_READINGS:
                check_time()
            if not (result := holds(element)):
                export.require_implied(rule, element)
                found.violation = found.violation or _violation(rule, export, element)
                found.false_for.append(element.id)
                continue
            if not (result is _EMPTY or found.example) and (rule.derives or rule.premise(element)):
                found.example = export.describe(element)
            found.held += 1
        except NotExported as error:
            found.not_exported[str(error)] += 1
        except NoOcl as error:
            found.no_ocl[str(error)] += 1
        except OutOfTime:
            found.undecided = OUT_OF_TIME
            break
        except (Undecided, RecursionError, OverflowError, *_ILL_TYPED) as error:
            found.undecided = found.undecided or f"{export.describe(element)}: {_cause(error)}"
    return found


def _cause(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return "the rule goes round a cycle without end"
    return (
        f"a value is of the wrong kind ({error})" if isinstance(error, _ILL_TYPED) else str(error)
    )


def _comparison(rule: Compiled, export: Export) -> Callable[[Element], object]:
    """Whether a derive rule holds for an element; `_EMPTY` if it does, but with no value."""
    derive, read, property_ = rule.function, export.exported, rule.derives
    assert property_
    is_many = property_.type.many

    def holds(element: Element) -> object:
        exported, derived = read(element, property_), derive(element)
        if not is_many:
            derived = () if derived is None else (derived,)
        if exported != derived:
            if not exported and property_.type.name == "Boolean":
                raise Undecided(f"its {property_.name} is neither true nor false")
            exported, derived = _portable(export, exported), _portable(export, derived)
            if not _same(rule, exported, derived):
                return False
        return True if derived and derived[0] is not False else _EMPTY

    return holds


def _portable(export: Export, items: Items) -> Items:
    """Without the library's unnamed members, which differ from one tool's library to the next."""

    def varies(item: Any) -> bool:
        is_library = isinstance(item, Element) and item.graph is not export
        return bool(is_library and item.is_Membership and item.memberName is None)

    return tuple([item for item in items if not varies(item)])


def _same(rule: Compiled, exported: Items, derived: Items) -> bool:
    assert rule.derives
    if rule.is_ordered and rule.derives.type.ordered:
        return exported == derived
    return Counter(exported) == Counter(derived)


def _violation(rule: Compiled, export: Export, element: Element) -> Violation:
    name, place = export.describe(element), export.place(element)
    if not rule.derives:
        return Violation(name, place, "false", "; ".join(_evidence(rule, export, element)))
    exported, derived = export.exported(element, rule.derives), as_items(rule.function(element))
    exported, derived = _portable(export, exported), _portable(export, derived)
    gives, has = shown(export, derived), shown(export, exported)
    if len(derived) + len(exported) > _SHOWN:
        # Long lists are told apart by their difference.
        missing, extra = (
            tuple(item for item in one if item not in other)
            for one, other in ((derived, set(exported)), (exported, set(derived)))
        )
        gives = f"{len(derived)} values" + (f", with {shown(export, missing)}" if missing else "")
        has = f"{len(exported)} values" + (f", with {shown(export, extra)}" if extra else "")
        has += "" if missing or extra else ", in another order or with other repeats"
    return Violation(name, place, f"{rule.derives.name} = {gives}", has)


def _evidence(rule: Compiled, export: Export, element: Any) -> Iterator[str]:
    """The element's own properties that the rule reads, and what it specializes if that counts."""
    attributes = {p.name: p.attribute for _, p in rule.uses.own_properties}
    if rule.uses.operations and element.is_Type:
        attributes["ownedSpecialization.general"] = ""
    for name, attribute in attributes.items():
        try:
            value = getattr(element, attribute) if attribute else element.op_supertypes(False)
        except (Undecided, NotExported, RecursionError, *_ILL_TYPED):
            continue
        yield f"{name} = {shown(export, as_items(value))}"
    if not attributes:
        yield "this element"


def shown(export: Export, items: Items) -> str:
    words = [_in_words(export, item) for item in items[:_SHOWN]]
    more = f" and {len(items) - _SHOWN} more" if len(items) > _SHOWN else ""
    return ", ".join(words) + more if items else "nothing"


def _in_words(export: Export, item: Any) -> str:
    if not isinstance(item, Element):
        return str(item).lower() if isinstance(item, bool) else repr(item)
    if "OwningMembership" in item.meta.kinds:
        try:
            return f"the membership of {export.describe(item.ownedRelatedElement[0])}"  # type: ignore[attr-defined]
        except (Undecided, IndexError):
            pass
    return export.describe(item)
