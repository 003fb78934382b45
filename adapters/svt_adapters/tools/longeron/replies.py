"""Reading the bridge's replies. One of the wrong shape raises."""

import json
from collections.abc import Callable
from typing import Any

from svt_adapters import unanswerable
from svt_adapters.model import values
from svt_adapters.model.events import seconds_in
from svt_adapters.protocol import (
    ACTION_EXECUTION,
    CONSTRAINT_EVAL,
    CONVERT,
    REFERENCE_RESOLUTION,
    REQUIREMENT_VERDICT,
    STATE_EXECUTION,
    STATE_SIMULATION,
    STRUCTURAL_CHECK,
    Checked,
    Completed,
    Crashed,
    Decided,
    Declined,
    Evaluated,
    Exported,
    Inconclusive,
    NamedElement,
    Observation,
    Output,
    Request,
    Resolved,
    Simulated,
    Unsupported,
    Value,
    VerdictKind,
    Visited,
)
from svt_adapters.saved import saved_text
from svt_adapters.tools.longeron import diagnostics
from svt_adapters.wire import Json

# The interpreter hands values to Python's operators and functions, and lets their errors through.
_REFUSALS = (
    *("EvaluationError", "ExecutionError", "ResolutionError"),
    *("IndexError", "OverflowError", "TypeError", "ValueError", "ZeroDivisionError"),
)
_LIMITS = ("MemoryError", "RecursionError", "UnicodeDecodeError")


class _NoValue(Exception):
    """The tool gave something that svt has no value for."""


def read(request: Request, output: Output) -> Observation:
    reply = json.loads(output.stdout)
    if "unsupported" in reply:
        return Unsupported(reply["unsupported"].strip())
    if "inconclusive" in reply:
        return Inconclusive(reply["inconclusive"].strip())
    if "raised" in reply and "units" not in reply:
        return _thrown(reply["raised"])
    if reply["files"] != list(request.files):
        return Inconclusive("longeron answered about other files")
    errors = tuple(map(diagnostics.syntax_error, _listed(reply["syntax_errors"], dict)))
    if request.method == STRUCTURAL_CHECK:
        return (
            Checked(errors)
            if errors or reply.get("only_parsed") is True
            else _checked(request, reply)
        )
    if errors:
        return Declined(f"{errors[0].file}:{errors[0].line}: {errors[0].message}")
    if request.method == CONVERT:
        is_saved = request.details is not None
        return Exported(saved_text(output, reply["saved"]) if is_saved else _text(reply["export"]))
    try:
        return _no_answer(request, reply) or _READERS[request.method](request, reply)
    except _NoValue as error:
        return Inconclusive(f"svt cannot read the tool's value: {error}")


def _checked(request: Request, reply: Json) -> Observation:
    if any(name.endswith(".kerml") for name in request.files):
        hint = "to test that, use --option semantic=off"
        return Unsupported(f"longeron checks only the syntax of KerML; {hint}")
    found = tuple(map(diagnostics.finding, _listed(reply["diagnostics"], dict)))
    skipped = _listed(reply["library_packages"], str)
    if skipped and not any(diagnostic.is_error for diagnostic in found):
        return Unsupported(f"longeron checks only the syntax of the library package {skipped[0]}")
    return Checked(found)


def _thrown(raised: Json) -> Inconclusive | Crashed:
    reason = f"{raised['type']}: {raised['message']}"
    is_its_fault = raised["in_tool"] is True and raised["type"] not in _LIMITS
    return Crashed(reason) if is_its_fault else Inconclusive(reason)


def _no_answer(request: Request, reply: Json) -> Observation | None:
    """Why the interpreter's answer is missing, or could be right only by chance."""
    units = set(_listed(reply["units"], str))
    if any(seconds_in(event) is not None for event in request.events):
        units.add("s")
    if len(units) > 1:
        return Unsupported(f"longeron drops units, and this needs {' and '.join(sorted(units))}")
    if request.method in (CONSTRAINT_EVAL, REQUIREMENT_VERDICT) and reply["assigned"]:
        return unanswerable.not_run(reply["assigned"][0])
    if unvalued := _listed(reply["unvalued"], str):
        return unanswerable.unvalued(unvalued[0])
    if swallowed := _listed(reply["swallowed"], str):
        return Declined(swallowed[0])
    if "raised" in reply:
        return _refusal(reply["raised"])
    if used := _listed(reply["declarations"], str):
        return Inconclusive(f"the tool used the declaration of {used[0]} in place of its value")
    return None


def _refusal(raised: Json) -> Observation:
    is_ours = raised["in_tool"] is not True and raised["type"] != "EvaluationError"
    if raised["type"] in _REFUSALS and not is_ours:
        return Declined(f"{raised['type']}: {raised['message']}")
    return _thrown(raised)


def _evaluated(request: Request, reply: Json) -> Observation:
    return Evaluated(_value(reply["value"]))


def _visited(request: Request, reply: Json) -> Observation:
    if reply["has_timer"] is not False:
        return Inconclusive("a timer is pending, and the case lets no time pass")
    return Visited(_listed(reply["entered"], str))


def _simulated(request: Request, reply: Json) -> Observation:
    held = {name: _value(value) for name, value in reply["values"].items()}
    return Simulated(_listed(reply["entered"], str), _listed(reply["active"], str), held)


def _completed(request: Request, reply: Json) -> Observation:
    # The tool moves its own clock on, however long that is.
    if reply["time"] != 0:
        return Inconclusive("the action waits for time, and the case lets none pass")
    # Where it cannot follow the successions, it runs the steps in the order of the text.
    trace = {line.strip() for line in _listed(reply["trace"], str)}
    if skipped := [name for name in _listed(reply["forks"], str) if f"fork {name}" not in trace]:
        return Unsupported(f"longeron passed over the fork {skipped[0]}")
    return Completed({name: _value(value) for name, value in reply["values"].items()})


def _decided(request: Request, reply: Json) -> Observation:
    """The tool's own `satisfied` counts a constraint that it could not evaluate as false."""
    assumed, required = (_listed(reply[key], dict) for key in ("assumptions", "requirements"))
    # Its makers call this a vacuous pass.
    if any(constraint["passed"] is False for constraint in assumed):
        return Decided(VerdictKind.PASS)
    for constraint in (*assumed, *required):
        if not isinstance(constraint["passed"], bool):
            return Declined(f"{constraint['name']}: {constraint['message']}")
    if not all(constraint["passed"] for constraint in required):
        return Decided(VerdictKind.FAIL)
    if nested := _listed(reply["nested"], str):
        return Unsupported(f"longeron does not check a nested requirement, such as {nested[0]}")
    return Decided(VerdictKind.PASS)


def _resolved(request: Request, reply: Json) -> Observation:
    answers = zip(request.lookups, reply["targets"], strict=True)
    return Resolved(tuple(None if found is None else _listed(found, str) for _, found in answers))


_READERS: dict[str, Callable[[Request, Json], Observation]] = {
    ACTION_EXECUTION: _completed,
    CONSTRAINT_EVAL: _evaluated,
    REFERENCE_RESOLUTION: _resolved,
    REQUIREMENT_VERDICT: _decided,
    STATE_EXECUTION: _visited,
    STATE_SIMULATION: _simulated,
}


def _value(data: object) -> Value:
    match data:
        case bool() | str():
            return data
        case None:
            return ()
        case list() if any(item is None or isinstance(item, list) for item in data):
            # Flattening it here would do what the case may be testing.
            raise _NoValue("a sequence that holds a sequence or null")
        case list():
            return tuple(map(_value, data))
        case {"number": "inf" | "-inf" | "nan" as text} | {"opaque": text}:
            raise _NoValue(text)
        case {"number": str(text)}:
            return values.parse_shown_number(text)
        case {"element": str(name)}:
            return NamedElement(name)
    raise TypeError("this is no value")


def _text(data: object) -> str:
    if not isinstance(data, str):
        raise TypeError("this is no text")
    return data


def _listed(data: object, kind: type) -> tuple[Any, ...]:
    if not isinstance(data, list) or not all(isinstance(item, kind) for item in data):
        raise TypeError("this is not a list of that kind")
    return tuple(data)
