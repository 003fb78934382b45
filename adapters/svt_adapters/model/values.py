"""Typed values: how a claim writes them."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from svt_adapters.model import names
from svt_adapters.protocol import Complex, NamedElement, Quantity, Value, ValueKind, Vector

NUMBER = (
    r"[-+]?(?:[0-9]{1,400}/[0-9]{1,400}"
    r"|(?:[0-9]{1,400}(?:\.[0-9]{1,400})?|\.[0-9]{1,400})(?:[eE][-+]?[0-9]{1,3})?)"
)
_IN_FULL = re.compile(r"-?[0-9]{1,1400}(?:\.[0-9]{1,1400})?")
STRING = r'"(?:[^"\\]|\\.)*"'
UNIT = rf"(?:{names.QUOTED}|[^][',])+"
_ITEM = re.compile(
    rf"\s*(?:(?P<string>{STRING})"
    rf"|(?P<number>{NUMBER})(?:\s*\[(?P<unit>{UNIT})\])?"
    rf"|(?P<element>(?:\$|{names.NAME})(?:\s*::\s*{names.NAME})+)"
    r"|(?P<function>vector|complex)\s*\((?P<arguments>[^()]*)\)"
    r"|(?P<word>true|false|null))\s*(?P<end>,|\Z)",
    re.IGNORECASE | re.ASCII,
)
_WORDS: dict[str, Value] = {"true": True, "false": False, "null": ()}
_KINDS: dict[type, ValueKind] = {
    Quantity: ValueKind.QUANTITY,
    NamedElement: ValueKind.ELEMENT,
    Vector: ValueKind.VECTOR,
    Complex: ValueKind.COMPLEX,
}


def parse_number(text: str) -> Fraction:
    """An exact number from `7`, `3.5`, `1e-9` or `1/3`. Raises ValueError."""
    if not re.fullmatch(NUMBER, text.strip(), re.ASCII) or re.search(r"/0+$", text.strip()):
        raise ValueError(f"{text!r} is not a number")
    return Fraction(text)


def parse_shown_number(text: str) -> Fraction:
    """Also what `show_number` wrote, which for `1e999` is longer than `parse_number` allows."""
    return Fraction(text) if _IN_FULL.fullmatch(text) else parse_number(text)


def parse(text: str) -> Value:
    """Read `true`, `3.5`, `"text"`, `null`, `2.5 [m]`, `Light::red`, `vector(1, 2)`,
    `complex(1, 2)`, or a sequence of those in brackets. Raises ValueError.
    """
    text = text.strip()
    if text[:1] + text[-1:] in ("()", "[]"):
        return tuple(_items(text[1:-1])) if text[1:-1].strip() else ()
    (item,) = _items(text)
    return item


def _items(text: str) -> Iterator[Value]:
    position = 0
    while match := _ITEM.match(text, position):
        yield _item(match)
        if not match["end"]:
            return
        position = match.end()
    raise ValueError(f"{text!r} is not a value")


def _item(match: re.Match[str]) -> Value:
    if match["string"]:
        return str(json.loads(match["string"], strict=False))
    if match["number"]:
        number = parse_number(match["number"])
        return Quantity(number, match["unit"].strip()) if match["unit"] else number
    if match["element"]:
        return NamedElement(names.canonical(re.sub(r"^\$\s*::", "", match["element"])))
    if match["word"]:
        return _WORDS[match["word"].lower()]
    numbers = tuple(map(parse_number, match["arguments"].split(",")))
    if match["function"].lower() == "vector":
        return Vector(numbers)
    real, imaginary = numbers
    return Complex(real, imaginary)


def kinds_in(value: Value) -> set[ValueKind]:
    """Empty if it holds only booleans, numbers and strings."""
    return {_KINDS[type(item)] for item in flatten(value) if type(item) in _KINDS}


def flatten(value: Value) -> tuple[Value, ...]:
    """In KerML every value is a flat sequence, so `7` and `(7)` are one value."""
    if isinstance(value, tuple):
        return tuple(scalar for item in value for scalar in flatten(item))
    return (value,)


def show(value: Value) -> str:
    """One spelling for each value, whichever tool printed it."""
    items = flatten(value)
    if len(items) != 1:
        return f"({', '.join(map(show, items))})" if items else "null"
    match items[0]:
        case Fraction() as number:
            return show_number(number)
        case Quantity(number, unit):
            return f"{show_number(number)} [{unit}]"
        case NamedElement(name):
            return f"$::{name}" if re.fullmatch(names.NAME, name) else name
        case Vector(components):
            return f"vector({', '.join(map(show_number, components))})"
        case Complex(real, imaginary):
            return f"complex({show_number(real)}, {show_number(imaginary)})"
    return json.dumps(items[0], ensure_ascii=False)


def as_expression(value: Value) -> str:
    """In the notation, where `[1, 2]` is no sequence and `1/3 [m]` would divide by the unit."""
    items = flatten(value)
    if len(items) > 1:
        return f"({', '.join(map(as_expression, items))})"
    match items:
        case (Quantity(number, unit),) if "/" in show_number(number):
            return f"({number}) [{unit}]"
        case (NamedElement(name),):
            return f"$::{name}"
    return show(value)


def show_number(number: Fraction) -> str:
    """A terminating decimal in full, otherwise a fraction."""
    twos = (number.denominator & -number.denominator).bit_length()
    # As a power of 5, the rest has more than two bits for each factor.
    places = max(twos, (number.denominator >> twos).bit_length() // 2 + 1)
    scaled = abs(number) * 10**places
    if scaled.denominator != 1:
        return str(number)
    whole, part = divmod(scaled.numerator, 10**places)
    sign = "-" if number < 0 else ""
    return f"{sign}{whole}.{part:0{places}}".rstrip("0").removesuffix(".")


def unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """For `json.loads`, which would otherwise silently keep the last of two values."""
    if len(result := dict(pairs)) < len(pairs):
        ((key, _),) = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"the key {key[:80]!r} is given twice")
    return result
