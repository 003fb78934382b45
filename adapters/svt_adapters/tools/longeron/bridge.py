"""Puts a request to longeron, in its own process, and reports what it said. It judges nothing."""

import gc
import traceback
from pathlib import Path

import longeron

from svt_adapters import wire
from svt_adapters.protocol import (
    ACTION_EXECUTION,
    CONSTRAINT_EVAL,
    CONVERT,
    REFERENCE_RESOLUTION,
    REQUIREMENT_VERDICT,
    STATE_EXECUTION,
    STATE_SIMULATION,
    STRUCTURAL_CHECK,
    Request,
)
from svt_adapters.tools.longeron.glue import actions, evaluation, files, lookups, states, verdicts
from svt_adapters.tools.longeron.glue.elements import NotAsked
from svt_adapters.tools.longeron.glue.interpreter import WatchedInterpreter

_INTERPRETED = {
    ACTION_EXECUTION: actions.run,
    CONSTRAINT_EVAL: evaluation.evaluate,
    REFERENCE_RESOLUTION: lookups.look_up,
    REQUIREMENT_VERDICT: verdicts.check_requirement,
    STATE_EXECUTION: states.simulate,
    STATE_SIMULATION: states.simulate,
}
_WARM_UP = "package P { private import Q::R; part def A { attribute x : R = 1.0; } part a : A; }"


def greet() -> wire.Json:
    # The parser's tables only grow, so frequent collections are wasted on them.
    gc.set_threshold(100_000)
    # The first parse takes many seconds, which must not count against a request's time limit.
    longeron.loads(_WARM_UP)
    return {"version": longeron.__version__}


def answer(question: wire.Json) -> wire.Json:
    reply: wire.Json = {"only_parsed": True} if question.pop("only_parse", False) else {}
    try:
        _answer(wire.request_from_json(question), reply)
    except NotAsked as refusal:
        reply[type(refusal.why).__name__.lower()] = refusal.why.reason
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        package = Path(longeron.__file__).parent
        in_tool = any(Path(frame.filename).is_relative_to(package) for frame in frames)
        reply["raised"] = {"type": type(error).__name__, "message": str(error), "in_tool": in_tool}
    return reply


def _answer(request: Request, reply: wire.Json) -> None:
    read = files.parse if "only_parsed" in reply else files.load
    model, errors = read(request.files)
    reply |= {"syntax_errors": errors, "files": request.files}
    if model is None:
        return
    if request.method == STRUCTURAL_CHECK:
        reply |= files.validate(model)
    elif request.method == CONVERT:
        reply["export"] = files.export(model, request.export)
    else:
        interpreter = WatchedInterpreter(model)
        try:
            reply |= _INTERPRETED[request.method](interpreter, request)
        finally:
            reply |= interpreter.notes()
