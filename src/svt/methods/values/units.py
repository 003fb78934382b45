"""Units, and the factors between them that the standard library's own text gives."""

import ast
import contextlib
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from typing import NamedTuple

from svt_adapters.model import names, values
from svt_adapters.model.tokens import scan

PACKAGES = ("SI", "USCustomaryUnits", "SIPrefixes")
"""The library's packages that declare units. A simple name is looked up in this order."""

_BASE_UNITS = {
    "m": "metre",
    "g": "gram",
    "s": "second",
    "A": "ampere",
    "K": "kelvin",
    "mol": "mole",
    "cd": "candela",
}
_LONGEST, _HIGHEST_POWER = 500, 100
_TERM = re.compile(
    rf"(?P<number>[0-9]+(?:\.[0-9]+)?)|(?:\$::)?(?P<name>{names.NAME}(?:\s*::\s*{names.NAME})*)"
)
_DECLARATION = re.compile(
    rf"\s*attribute\s*(?:<(?P<short>{names.NAME})>)?\s*(?P<name>{names.NAME})\s*:[^={{;]*"
    r"(?:=(?P<value>[^{;]*))?(?P<body>.*)",
    re.DOTALL,
)
_ALIAS = re.compile(rf"\s*alias\s*({names.NAME})\s*for\s*([^;{{]*)")

Name = tuple[str, ...]


class Unit(NamedTuple):
    """A multiple of a product of powers of named units."""

    factor: Fraction
    powers: Mapping[Name, Fraction]

    def times(self, other: "Unit", power: Fraction | int = 1) -> "Unit":
        """Multiplied by a power of another. Raises ValueError if that is not exact."""
        if abs(power.numerator) > _HIGHEST_POWER or (power.denominator != 1 and other.factor != 1):
            raise ValueError(f"svt cannot raise that unit to the power {power}")
        powers = defaultdict(Fraction, self.powers)
        for name, exponent in other.powers.items():
            powers[name] += exponent * power
        factor = self.factor * other.factor**power.numerator
        return Unit(factor, {name: exponent for name, exponent in powers.items() if exponent})

    @property
    def unconverted(self) -> dict[Name, Fraction]:
        """The part that is not in SI's base units."""
        return {name: power for name, power in self.powers.items() if not _is_base(name)}


ONE = Unit(Fraction(1), {})


def _named(name: Name) -> Unit:
    return Unit(Fraction(1), {name: Fraction(1)})


def parse(text: str) -> Unit:
    """Read `kg*m/s^2` or `SI::'m²'`. Raises ValueError."""
    terms: list[Name | Fraction] = []

    def placeholder(term: re.Match[str]) -> str:
        terms.append(names.split(term["name"]) if term["name"] else Fraction(term["number"]))
        return f" _{len(terms) - 1} "

    def number(node: ast.expr) -> Fraction:
        match node:
            case ast.Name(name) if isinstance(term := terms[int(name[1:])], Fraction):
                return term
            case ast.UnaryOp(ast.USub(), operand):
                return -number(operand)
            case ast.BinOp(left, ast.Div(), right):
                return number(left) / number(right)
        raise ValueError

    def unit(node: ast.expr) -> Unit:
        match node:
            case ast.Name(name) if isinstance(term := terms[int(name[1:])], tuple):
                return _named(term)
            case ast.BinOp(left, ast.Mult() | ast.Div() as operator, right):
                return unit(left).times(unit(right), 1 if isinstance(operator, ast.Mult) else -1)
            case ast.BinOp(left, ast.Pow(), right):
                return ONE.times(unit(left), number(right))
            case _ if number(node) == 1:
                return ONE
        raise ValueError

    try:
        # With its terms replaced, a unit is also an expression in Python. It is never run.
        expression = _TERM.sub(placeholder, text).replace("^", "**").strip()
        if len(text) <= _LONGEST and re.fullmatch(r"[-_0-9*/() ]+", expression):
            return unit(ast.parse(expression, mode="eval").body)
    except (ValueError, SyntaxError, ZeroDivisionError):
        pass
    raise ValueError(f"{text[:80]!r} is not a unit")


def respelt(unit: Unit) -> Unit:
    """With one spelling for the names of each base unit, and simple names for the library's."""
    result = Unit(unit.factor, {})
    for name, power in unit.powers.items():
        name = name[1:] if len(name) == 2 and name[0] in PACKAGES else name
        name = (_BASE_UNITS.get(name[0], name[0]),) if len(name) == 1 else name
        result = result.times(_named(name), power)
    return result


def _is_base(name: Name) -> bool:
    return len(name) == 1 and name[0] in _BASE_UNITS.values()


class UnitTable:
    """The units in the text of `PACKAGES`.

    A scale with an offset, such as `°C_abs`, has no factor. Nor has a unit that the library only
    equates with `one`, since that would make a bit a byte.
    """

    def __init__(self, texts: Iterable[str]) -> None:
        self._definitions: dict[Name, Unit] = {}
        statements = [statement for text in texts for statement in _statements(text)]
        declarations = [match for s in statements if (match := _DECLARATION.match(s))]
        prefixes = {d["name"]: _bound("conversionFactor", d["body"]) for d in declarations}
        self._names = {
            names.split(name) for d in declarations for name in d.group("name", "short") if name
        }
        for statement in statements:
            if alias := _ALIAS.match(statement):
                self._define(alias[1], alias[2])
        for declaration in declarations:
            name, body = declaration["name"], declaration["body"]
            if declaration["short"]:
                self._define(declaration["short"], name)
            if reference := _bound("referenceUnit", body):
                factor = prefixes.get(_bound("prefix", body)) or _bound("conversionFactor", body)
                self._define(name, reference, factor)
            elif (declaration["value"] or "one").strip() != "one":
                self._define(name, declaration["value"])

    def _define(self, name: str, unit: str, factor: str = "1") -> None:
        # What cannot be read stays without a factor, like a unit of the model's own.
        with contextlib.suppress(ValueError):
            multiple = Unit(values.parse_number(factor), respelt(parse(unit)).powers)
            if names.split(name) not in multiple.powers:
                self._definitions.setdefault(names.split(name), multiple)

    def foreign(self, unit: Unit) -> list[Name]:
        """Its names that are not the library's: the model's own units, or misspellings."""
        return [n for n in unit.unconverted if n not in self._names and n not in self._definitions]

    def with_simple_names(self, unit: Unit) -> Unit:
        """A model's own unit may go by its simple name, if the library does not use that."""
        foreign, result = self.foreign(unit), Unit(unit.factor, {})
        for name, power in unit.powers.items():
            is_shortened = name[-1:] in foreign and sum(n[-1] == name[-1] for n in foreign) == 2
            result = result.times(_named(name[-1:] if is_shortened else name), power)
        return result

    def in_base_units(self, unit: Unit) -> Unit:
        """As far as the library gives factors. Raises ValueError."""
        result = Unit(unit.factor, {})
        for name, power in respelt(unit).powers.items():
            definition = self._definitions.get(name)
            converted = self.in_base_units(definition) if definition else _named(name)
            result = result.times(converted, power)
        return result


def _statements(text: str) -> Iterator[str]:
    """The declarations directly in a package, without comments."""
    depth, statement, end = 0, "", 0
    for token in (token for token in scan(text) if token.is_code):
        statement += token.text if token.start == end else f" {token.text}"
        depth += (token.text == "{") - (token.text == "}")
        end = token.end
        if depth == 1 and token.text in ("{", "}", ";"):
            yield statement.removeprefix(" doc")
            statement = ""


def _bound(feature: str, body: str) -> str:
    match = re.search(rf":>> {feature} = ([^;]*);", body)
    return match[1] if match else ""
