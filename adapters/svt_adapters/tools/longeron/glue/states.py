"""Running a state machine. `simulate` does not say which states are entered, so svt steps it."""

import json
import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import longeron
from longeron import ast
from longeron.interpreter import StateMachine

from svt_adapters import unanswerable
from svt_adapters.model import names
from svt_adapters.model.events import seconds_in
from svt_adapters.protocol import Inconclusive, Request, Unsupported
from svt_adapters.tools.longeron.glue.elements import (
    Lineage,
    NotAsked,
    is_usage,
    resolved,
    subject_of,
)
from svt_adapters.tools.longeron.glue.evaluation import parsed
from svt_adapters.tools.longeron.glue.interpreter import WatchedInterpreter, value_to_json
from svt_adapters.wire import Json


def simulate(interpreter: WatchedInterpreter, request: Request) -> Json:
    lineage = subject_of(interpreter, request.subject)
    subject, is_a_state = lineage[-1], getattr(lineage[-1], "kind", None) == "state"
    if not isinstance(subject, longeron.Definition | longeron.Usage):
        raise NotAsked(Inconclusive("this is no state machine; check the case's subject"))
    if not is_a_state or any(map(is_usage, lineage[:-1])):
        raise NotAsked(Unsupported("the tool runs a state machine alone, and not on an object"))
    signals = {e: signal(interpreter, lineage, e) for e in request.events if seconds_in(e) is None}

    machine = StateMachine(interpreter, subject, {})
    entered: dict[Any, None] = {}
    machine.on_step = lambda *_: entered.update(dict.fromkeys(_activations(machine.roots)))
    machine.start()
    elapsed = Fraction()
    for event in request.events:
        if (seconds := seconds_in(event)) is None:
            machine.send(signals[event])
        else:
            # The tool's clock is a double, on which 0.7 and 0.1 would stop short of 0.8.
            elapsed += seconds
            machine.advance(float(elapsed) - machine.now)

    asked, held = json.loads(request.arguments or "{}").get("values", ()), machine.env.frames[0]
    return {
        "entered": [state.name for state in entered],
        "active": [state.name for state in _activations(machine.roots) if not state.children],
        "values": {name: value_to_json(held[name]) for name in asked if name in held},
        "trace": list(map(repr, machine.trace)),
        "ignored_events": machine.ignored,
        "has_timer": machine._earliest_due(math.inf) is not None,
    }


def _activations(states: list[Any]) -> Iterator[Any]:
    """Outermost first. The tool makes a new one whenever it enters a state."""
    for state in states:
        yield state
        yield from _activations(state.children)


def signal(interpreter: WatchedInterpreter, lineage: Lineage, event: str) -> tuple[str, Any]:
    """Its name, and an instance as the payload."""
    match parsed(event, "events"):
        case ast.FeatureRef(parts=path):
            constructor = ast.Constructor(path)
        case ast.Invocation(target=path, args=arguments, named=named):
            constructor = ast.Constructor(path, arguments, named)
        case _:
            raise NotAsked(Inconclusive(f"{event} is no signal; check the case's events"))
    definition = resolved(interpreter, path, lineage[-1])
    if not isinstance(definition, longeron.Definition | longeron.Usage):
        raise NotAsked(unanswerable.unknown(names.join(path), "events"))
    try:
        return path[-1], interpreter.evaluate(constructor, lineage[-1])
    except longeron.EvaluationError as error:
        raise NotAsked(Inconclusive(f"{error}; check the case's events")) from None
