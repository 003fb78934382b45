"""Whether a tool's value is the expected one."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from svt.methods.values import units
from svt_adapters.model import names, values
from svt_adapters.protocol import Complex, NamedElement, Quantity, Value, Vector

TableLoader = Callable[[], units.UnitTable]


class Incomparable(Exception):
    """The two values may or may not be the same. The message says why."""


@dataclass(frozen=True)
class ValueComparator:
    """The tolerance is absolute, and in the expected unit. `table` is called only if needed."""

    table: TableLoader
    tolerance: Fraction = Fraction()

    def same(self, expected: Value, actual: Value) -> bool:
        """Equal in type, order and content. Raises `Incomparable`, unless some item differs."""
        wanted, got = values.flatten(expected), values.flatten(actual)
        if _has_element(got) and not _has_element(wanted):
            raise Incomparable("the tool gave an element, which may stand for its value")
        return len(wanted) == len(got) and self._all_same(zip(wanted, got, strict=True))

    def _all_same(self, pairs: Iterable[tuple[Value, Value]]) -> bool:
        doubts = []
        for expected, actual in pairs:
            try:
                if not self._same_item(expected, actual):
                    return False
            except Incomparable as doubt:
                doubts.append(doubt)
        if doubts:
            raise doubts[0]
        return True

    def _same_item(self, expected: Value, actual: Value) -> bool:
        match expected, actual:
            case NamedElement(one), NamedElement(other):
                return _same_element(names.canonical(one), names.canonical(other))
            case (NamedElement(), _) | (_, NamedElement()):
                raise Incomparable("an element may be bound to the value that stands in its place")
            case Quantity(), Quantity():
                return self._same_quantity(expected, actual)
            case Quantity(), Fraction():
                return self._same_but_for_a_unit(expected, Quantity(actual, "1"))
            case Fraction(), Quantity():
                return self._same_but_for_a_unit(Quantity(expected, "1"), actual)
            case Vector(one), Vector(other):
                return self._near(one, other)
            case Fraction() | Complex(), Fraction() | Complex():
                return self._near(_parts(expected), _parts(actual))
        return type(expected) is type(actual) and expected == actual

    def _same_quantity(self, expected: Quantity, actual: Quantity) -> bool:
        try:
            ratio = units.parse(actual.unit).times(units.parse(expected.unit), -1)
            if (ratio := units.respelt(ratio)).unconverted:
                table = self.table()
                ratio = table.in_base_units(table.with_simple_names(ratio))
        except ValueError as error:
            raise Incomparable(str(error)) from None
        if ratio.unconverted:
            unknown = " or ".join(map(names.join, self.table().foreign(ratio)))
            lacks = f"unit {unknown}" if unknown else "factor"
            raise Incomparable(
                f"the library has no {lacks} to convert [{actual.unit}] to [{expected.unit}]"
            )
        return not ratio.powers and self._near([expected.number], [actual.number * ratio.factor])

    def _same_but_for_a_unit(self, expected: Quantity, actual: Quantity) -> bool:
        if self._same_quantity(expected, actual):
            raise Incomparable("only one of the two equal numbers has a unit, of dimension one")
        return False

    def _near(self, one: Sequence[Fraction], other: Sequence[Fraction]) -> bool:
        differences = (abs(a - b) for a, b in zip(one, other, strict=True))
        return len(one) == len(other) and all(d <= self.tolerance for d in differences)


def _same_element(expected: str, actual: str) -> bool:
    if actual.endswith(f"::{expected}"):
        raise Incomparable("write the element's qualified name in full")
    return expected == actual


def _has_element(items: Iterable[Value]) -> bool:
    return any(isinstance(item, NamedElement) for item in items)


def _parts(number: Fraction | Complex) -> tuple[Fraction, Fraction]:
    """Every real number is a complex one."""
    return (number.real, number.imaginary) if isinstance(number, Complex) else (number, Fraction())
