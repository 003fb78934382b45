"""Running an action that is sent no events."""

import json

import longeron

from svt_adapters import unanswerable
from svt_adapters.protocol import Inconclusive, Request, Unsupported
from svt_adapters.tools.longeron.glue.elements import NotAsked, is_usage, subject_of
from svt_adapters.tools.longeron.glue.evaluation import InstanceScope, parsed
from svt_adapters.tools.longeron.glue.interpreter import WatchedInterpreter, value_to_json
from svt_adapters.wire import Json


def run(interpreter: WatchedInterpreter, request: Request) -> Json:
    *owners, action = subject_of(interpreter, request.subject)
    if not isinstance(action, longeron.Definition | longeron.Usage):
        raise NotAsked(Inconclusive("this is no action; check the case's subject"))
    if request.events or action.kind != "action" or any(map(is_usage, owners)):
        raise NotAsked(Unsupported("the tool runs an action alone, with no object and no events"))
    # `run_action` takes an unknown definition for an empty one. The resolver raises the error.
    for definition in getattr(action, "types", ()):
        interpreter.resolver.resolve(definition, action.owner)
    arguments = json.loads(request.arguments or "{}")
    members = interpreter.resolver.members_of(action)
    parameters = {member.name for member in members if is_usage(member) and member.direction}
    scope, inputs = InstanceScope(interpreter, owners, "inputs"), {}
    for name, text in arguments.get("inputs", {}).items():
        if name not in parameters:
            raise NotAsked(unanswerable.unknown(name, "inputs"))
        inputs[name] = scope.instance_of(parsed(text, "inputs"))
    result = interpreter.run_action(action, inputs)
    asked = (name for name in arguments.get("values", ()) if name in result.env)
    values = {name: value_to_json(result.env[name]) for name in asked}
    return {"values": values, "trace": result.trace, "time": result.time, "forks": _forks(members)}


def _forks(members: list[longeron.Element]) -> list[str]:
    elements = (element for member in members for element in member.iter_tree())
    return [e.label for e in elements if isinstance(e, longeron.ControlNode) and e.kind == "fork"]
