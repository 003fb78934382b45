"""Reads the glue's answer about an expression. Raises if the answer is malformed."""

import re
from fractions import Fraction

from svt_adapters import unanswerable
from svt_adapters.model import names, values
from svt_adapters.protocol import (
    Declined,
    Evaluated,
    Inconclusive,
    NamedElement,
    Observation,
    Quantity,
    Value,
)
from svt_adapters.wire import Json

_UNRESOLVED = re.compile(r"Couldn't resolve reference to \w+ '(.*)'\.")
_UNEVALUATED = (
    "Expression",
    "OperatorExpression",
    "InvocationExpression",
    "FeatureChainExpression",
    "IndexExpression",
    "SelectExpression",
    "CollectExpression",
)


def read(answer: Json) -> Observation:
    if "missing" in answer:
        return unanswerable.unknown(answer["missing"], "subject")
    if "unparsed" in answer:
        return unanswerable.unparsed(answer["unparsed"])
    if "errors" in answer:
        if unresolved := _UNRESOLVED.fullmatch(answer["errors"][0]):
            return unanswerable.unknown(unresolved[1], "expression")
        # The glue built the scope, so the fault may be the glue's.
        return Inconclusive(f"in the expression: {answer['errors'][0]}")
    if "written" in answer:
        return unanswerable.not_run(answer["written"])
    observation = _values(answer)
    if "unvalued" in answer and not isinstance(observation, Evaluated):
        return unanswerable.unvalued(answer["unvalued"])
    return observation


def _values(answer: Json) -> Observation:
    if "values" not in answer:
        return Declined(f"it could not evaluate {answer['expression']}")
    items = answer["values"]
    if not isinstance(items, list):
        raise TypeError("expected a list")
    for item in items:
        if (item.get("scalar") or item["kind"] in _UNEVALUATED) and not _is_quantity(item):
            return Declined(f"it left {_describe(item)} unevaluated")
    literals = []
    for item in items:
        if (value := _literal(item)) is None:
            return Inconclusive(f"svt cannot compare the value {_describe(item)}")
        literals.append(value)
    return Evaluated(literals[0] if len(literals) == 1 else tuple(literals))


def _is_quantity(item: Json) -> bool:
    """`[` gives a number a unit, which makes it a value and not an unevaluated operation."""
    numbers = map(_number, item.get("operands", ())[:1])
    return item.get("operator") == "[" and None not in numbers


def _literal(item: Json) -> "Value | None":
    match item["kind"], item.get("value"):
        case "LiteralBoolean", "true" | "false" as word:
            return bool(word == "true")
        case "LiteralString", str(text):
            return text
        case "LiteralInteger" | "LiteralRational", str(text) if text[-1].isdigit():
            return values.parse_number(text)
    match item:
        case {"operator": "[", "operands": [magnitude, unit]}:
            number, written = _number(magnitude), _unit(unit)
            return None if number is None or not written else Quantity(number, written)
        case {"path": list(path), "kind": kind} if not kind.endswith("Expression"):
            return NamedElement(names.join(path))
    return None


def _number(item: Json) -> Fraction | None:
    match item:
        case {"operator": "-", "operands": [operand]}:
            return (number := _number(operand)) and -number
    return literal if isinstance(literal := _literal(item), Fraction) else None


def _unit(item: Json, *, is_operand: bool = False) -> str | None:
    match item:
        case {"path": list(path)}:
            return names.join(path)
        case {"operator": "*" | "/" | "^" | "**" as operator, "operands": [left, right]}:
            sides = _unit(left, is_operand=True), _unit(right, is_operand=True)
            text = f"{sides[0]}{operator}{sides[1]}"
            return (f"({text})" if is_operand else text) if all(sides) else None
    return None if (number := _number(item)) is None else values.show_number(number)


def _describe(item: Json) -> str:
    detail = item.get("operator") or item.get("name") or item.get("value")
    return f"{item['kind']} {detail}" if detail else str(item["kind"])
