"""Reads the glue's answer about an expression. Raises if the answer is malformed."""

import re

from svt_adapters import unanswerable
from svt_adapters.model import values
from svt_adapters.protocol import Declined, Evaluated, Inconclusive, Observation, Value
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
        # `[` gives a number a unit, which makes it a value and not an unevaluated operation.
        if (item.get("scalar") or item["kind"] in _UNEVALUATED) and item.get("operator") != "[":
            return Declined(f"it left {_describe(item)} unevaluated")
    literals = []
    for item in items:
        if (value := _literal(item)) is None:
            return Inconclusive(f"svt cannot compare the value {_describe(item)}")
        literals.append(value)
    return Evaluated(literals[0] if len(literals) == 1 else tuple(literals))


def _literal(item: Json) -> "Value | None":
    match item["kind"], item.get("value"):
        case "LiteralBoolean", "true" | "false" as word:
            return bool(word == "true")
        case "LiteralString", str(text):
            return text
        case "LiteralInteger" | "LiteralRational", str(text) if text[-1].isdigit():
            return values.parse_number(text)
    return None


def _describe(item: Json) -> str:
    detail = item.get("operator") or item.get("name") or item.get("value")
    return f"{item['kind']} {detail}" if detail else str(item["kind"])
