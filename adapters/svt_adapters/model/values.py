"""Typed values: how a claim writes them, and when two are the same."""

import json
import re
from collections import Counter
from fractions import Fraction
from typing import Any

from svt_adapters.protocol import Value

_NUMBER = (
    r"[-+]?(?:\d{1,400}/\d{1,400}|(?:\d{1,400}(?:\.\d{1,400})?|\.\d{1,400})(?:[eE][-+]?\d{1,3})?)"
)
_TOKEN = re.compile(rf'\s*("(?:[^"\\]|\\.)*"|{_NUMBER}|[A-Za-z]+|[][(),])', re.ASCII)
_CLOSERS = {"(": ")", "[": "]"}
_WORDS: dict[str, Value] = {"true": True, "false": False, "null": ()}


def parse_number(text: str) -> Fraction:
    """An exact number from `7`, `3.5`, `1e-9` or `1/3`. Raises ValueError."""
    if not re.fullmatch(_NUMBER, text.strip(), re.ASCII) or re.search(r"/0+$", text.strip()):
        raise ValueError(f"{text!r} is not a number")
    return Fraction(text)


def parse(text: str) -> Value:
    """Read `true`, `3.5`, `"text"`, `null` or `(1, 2)`. Raises ValueError."""
    tokens: list[str] = []
    position, end = 0, len(text.rstrip())
    while position < end:
        match = _TOKEN.match(text, position)
        if not match:
            raise ValueError(f"{text!r} is not a value")
        tokens.append(match[1])
        position = match.end()
    if len(tokens) == 1:
        return _scalar(tokens[0])
    if not tokens or _CLOSERS.get(tokens[0]) != tokens[-1]:
        raise ValueError(f"{text!r} is not a value")
    inner = tokens[1:-1]
    if inner and (len(inner) % 2 == 0 or set(inner[1::2]) - {","}):
        raise ValueError(f"{text!r} is not a sequence")
    return tuple(map(_scalar, inner[::2]))


def _scalar(token: str) -> Value:
    if token.startswith('"'):
        return str(json.loads(token, strict=False))
    return _WORDS[token.lower()] if token.lower() in _WORDS else parse_number(token)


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
    (item,) = items
    return show_number(item) if isinstance(item, Fraction) else json.dumps(item, ensure_ascii=False)


def show_number(number: Fraction) -> str:
    """A terminating decimal in full, otherwise a fraction."""
    places = number.denominator.bit_length()
    scaled = abs(number) * 10**places
    if scaled.denominator != 1:
        return str(number)
    whole, part = divmod(scaled.numerator, 10**places)
    sign = "-" if number < 0 else ""
    return f"{sign}{whole}.{part:0{places}}".rstrip("0").removesuffix(".")


def same(left: Value, right: Value, tolerance: Fraction = Fraction()) -> bool:
    """Equal in type, order and content. The tolerance is absolute, and for numbers only."""
    lefts, rights = flatten(left), flatten(right)
    return len(lefts) == len(rights) and all(
        abs(a - b) <= tolerance
        if isinstance(a, Fraction) and isinstance(b, Fraction)
        else type(a) is type(b) and a == b
        for a, b in zip(lefts, rights, strict=True)
    )


def unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """For `json.loads`, which would otherwise silently keep the last of two values."""
    if len(result := dict(pairs)) < len(pairs):
        ((key, _),) = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"the key {key[:80]!r} is given twice")
    return result
