"""Requests, abilities and observations as JSON: the form on the wire and in the ledger.

Readers are strict, and raise ValueError: a guess here could become a wrong `passed`.
"""

import json
from collections.abc import Callable
from dataclasses import asdict
from fractions import Fraction
from typing import Any, TypeVar

from svt_adapters.model import values
from svt_adapters.model.values import unique_keys
from svt_adapters.protocol import (
    Abilities,
    Checked,
    Completed,
    Complex,
    Crashed,
    Decided,
    Declined,
    Detail,
    Diagnostic,
    Evaluated,
    Exchanged,
    Exported,
    Format,
    HttpExchange,
    Inconclusive,
    Input,
    Lookup,
    NamedElement,
    Observation,
    Phase,
    Quantity,
    Relation,
    Request,
    Resolved,
    Simulated,
    Unsupported,
    Value,
    ValueKind,
    Vector,
    VerdictKind,
    Visited,
)

T = TypeVar("T")
Json = dict[str, Any]
UNREADABLE = (ValueError, TypeError, LookupError, AttributeError, RecursionError)
"""What reading JSON of the wrong shape raises."""

_KINDS_WITH_REASON: dict[str, Callable[[str], Observation]] = {
    kind.__name__.lower(): kind for kind in (Declined, Unsupported, Inconclusive, Crashed)
}


def dumps(data: object) -> str:
    """Canonical JSON: sorted, compact, ASCII."""
    return json.dumps(data, sort_keys=True, separators=(",", ":"))


def loads(text: str | bytes) -> Json:
    """One JSON object, its decimal numbers read exactly. No key may be given twice."""
    try:
        data = json.loads(text, parse_float=values.parse_number, object_pairs_hook=unique_keys)
        return _typed(data, dict)
    except RecursionError:
        raise ValueError("the JSON is nested too deeply") from None


def request_to_json(request: Request) -> Json:
    data = {key: value for key, value in asdict(request).items() if value}
    if request.details is not None:
        data["details"] = request.details
    return data | {"arguments": json.loads(request.arguments)} if request.arguments else data


def request_from_json(data: Json) -> Request:
    return Request(
        method=_typed(data.get("method"), str),
        files=_texts(data.get("files", [])),
        subject=_optional(data.get("subject"), str),
        expression=_optional(data.get("expression"), str),
        events=_texts(data.get("events", [])),
        lookups=tuple(
            Lookup(lookup["subject"], Relation(lookup["relation"]))
            for lookup in data.get("lookups", [])
        ),
        export=Format(data["export"]) if "export" in data else None,
        arguments=dumps(data["arguments"]) if "arguments" in data else None,
        details=tuple(map(Detail, _texts(data["details"]))) if "details" in data else None,
    )


def abilities_to_json(abilities: Abilities) -> Json:
    return {
        key: sorted(value) if isinstance(value, frozenset) else value
        for key, value in vars(abilities).items()
        if value or key not in ("details", "inputs", "warnings", "values", "actions_without_events")
    }


def abilities_from_json(data: Json) -> Abilities:
    return Abilities(
        methods=frozenset(_texts(data.get("methods"))),
        phases=frozenset(map(Phase, _texts(data.get("phases")))),
        positions=_typed(data.get("positions", True), bool),
        exports=frozenset(map(Format, _texts(data.get("exports", [])))),
        imports=frozenset(map(Format, _texts(data.get("imports", [])))),
        details=frozenset(map(Detail, _texts(data.get("details", [])))),
        inputs=frozenset(map(Input, _texts(data.get("inputs", [])))),
        warnings=_typed(data.get("warnings", False), bool),
        values=frozenset(map(ValueKind, _texts(data.get("values", [])))),
        actions_without_events=_typed(data.get("actions_without_events", False), bool),
    )


def observation_to_json(observation: Observation) -> Json:
    kind = {"kind": type(observation).__name__.lower()}
    match observation:
        case Checked(diagnostics):
            return {**kind, "diagnostics": list(map(_diagnostic_to_json, diagnostics))}
        case Evaluated(value):
            return {**kind, "value": _value_to_json(value)}
        case Simulated(values=named) | Completed(named):
            as_json = {name: _value_to_json(value) for name, value in named.items()}
            return {**kind, **vars(observation), "values": as_json}
        case Exported(content, errors, places, library_ids):
            tables = {"places": places, "library_ids": library_ids}
            data = {**kind, "content": content, **{k: dict(v) for k, v in tables.items() if v}}
            return data if errors is None else {**data, "errors": errors}
        case Exchanged():
            return {**kind, **asdict(observation)}
        case _:
            return {**kind, **vars(observation)}


def observation_from_json(data: Json) -> Observation:
    match _typed(data.get("kind"), str):
        case "checked":
            return Checked(tuple(map(_diagnostic, _typed(data.get("diagnostics"), list))))
        case "evaluated":
            return Evaluated(_value(data.get("value")))
        case "visited":
            return Visited(_texts(data.get("states")))
        case "simulated":
            entered, active = _texts(data.get("entered")), _texts(data.get("active"))
            return Simulated(entered, active, _values(data), _texts(data.get("untraced", [])))
        case "completed":
            return Completed(_values(data))
        case "decided":
            return Decided(VerdictKind(_typed(data.get("verdict"), str)))
        case "resolved":
            targets = _typed(data.get("targets"), list)
            return Resolved(tuple(None if target is None else _texts(target) for target in targets))
        case "exported":
            errors = None if data.get("errors") is None else _texts(data["errors"])
            tables = (_table(data.get(key, {})) for key in ("places", "library_ids"))
            return Exported(_typed(data.get("content"), str), errors, *tables)
        case "exchanged":
            exchanges = tuple(map(_exchange, _typed(data.get("exchanges"), list)))
            return Exchanged(
                exchanges, _optional(data.get("givens"), str), _typed(data.get("is_own_data"), bool)
            )
        case kind if kind in _KINDS_WITH_REASON:
            return _KINDS_WITH_REASON[kind](_typed(data.get("reason"), str))
        case kind:
            raise ValueError(f"{kind!r} is no kind of observation")


def _diagnostic_to_json(diagnostic: Diagnostic) -> Json:
    data = {key: value for key, value in vars(diagnostic).items() if value not in (None, ())}
    data["severity"] = "error" if data.pop("is_error") else "warning"
    return data


def _diagnostic(item: object) -> Diagnostic:
    data = _typed(item, dict)
    if data.get("severity") not in ("error", "warning"):
        raise ValueError("a diagnostic's severity must be 'error' or 'warning'")
    phase = _optional(data.get("phase"), str)
    return Diagnostic(
        is_error=data["severity"] == "error",
        message=_typed(data.get("message"), str),
        phase=None if phase is None else Phase(phase),
        file=_optional(data.get("file"), str),
        line=_optional(data.get("line"), int),
        code=_optional(data.get("code"), str),
        rules=_texts(data.get("rules", [])),
    )


def _exchange(item: object) -> HttpExchange:
    data, blank = _typed(item, dict), HttpExchange("", "", "")
    return HttpExchange(
        **{name: _typed(data.get(name), type(e)) for name, e in vars(blank).items()}
    )


def _value_to_json(value: Value) -> object:
    match value:
        case tuple():
            return [_value_to_json(item) for item in values.flatten(value)]
        case Fraction():
            return {"number": values.show_number(value)}
        case Quantity(number, unit):
            return {"quantity": _value_to_json(number), "unit": unit}
        case NamedElement(name):
            return {"element": name}
        case Vector(components):
            return {"vector": _value_to_json(components)}
        case Complex(real, imaginary):
            return {"complex": _value_to_json((real, imaginary))}
    return value


def _values(data: Json) -> dict[str, Value]:
    return {name: _value(item) for name, item in _typed(data.get("values", {}), dict).items()}


def _value(item: object, *, inner: bool = False) -> Value:
    match item:
        case bool() | str():
            return item
        case list() if not inner:
            return tuple(_value(member, inner=True) for member in item)
        case {"quantity": number, "unit": str(unit)}:
            return Quantity(_number(number), unit)
        case {"element": str(name)}:
            return NamedElement(name)
        case {"vector": list(components)}:
            return Vector(tuple(map(_number, components)))
        case {"complex": [real, imaginary]}:
            return Complex(_number(real), _number(imaginary))
    return _number(item)


def _number(item: object) -> Fraction:
    match item:
        case Fraction():
            return item
        case int() if not isinstance(item, bool):
            return values.parse_number(str(item))
        case {"number": str(text)}:
            return values.parse_shown_number(text)
    raise ValueError(
        "a value must be a boolean, a number, a string, a quantity, an element, a vector, "
        "a complex number or a flat list of those"
    )


def _typed(item: object, kind: type[T]) -> T:
    if not isinstance(item, kind) or (isinstance(item, bool) and kind is int):
        raise ValueError(f"expected {kind.__name__}, found {type(item).__name__}")
    return item


def _optional(item: object, kind: type[T]) -> T | None:
    return None if item is None else _typed(item, kind)


def _texts(item: object) -> tuple[str, ...]:
    return tuple(_typed(text, str) for text in _typed(item, list))


def _table(item: object) -> dict[str, str]:
    return {key: _typed(text, str) for key, text in _typed(item, dict).items()}
