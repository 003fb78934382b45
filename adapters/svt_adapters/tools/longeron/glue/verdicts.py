"""Checking a requirement. The tool must be handed an instance of its subject."""

import longeron

from svt_adapters.protocol import Inconclusive, Request, Unsupported
from svt_adapters.tools.longeron.glue.elements import NotAsked, is_usage, name_of, subject_of
from svt_adapters.tools.longeron.glue.evaluation import InstanceScope
from svt_adapters.tools.longeron.glue.interpreter import WatchedInterpreter
from svt_adapters.wire import Json

_REQUIREMENTS = ("requirement", "concern", "viewpoint")


def check_requirement(interpreter: WatchedInterpreter, request: Request) -> Json:
    *owners, requirement = subject_of(interpreter, request.subject)
    if is_usage(requirement, "satisfy", "analysis", "verification"):
        raise NotAsked(Unsupported(f"the tool gives no verdict for {requirement.kind} usages"))
    if not is_usage(requirement, *_REQUIREMENTS):
        raise NotAsked(Inconclusive("this element has no verdict; check the case's subject"))
    members = interpreter.resolver.members_of(requirement)
    subjects = [member for member in members if is_usage(member, "subject")]
    if subjects and not subjects[0].value:
        raise NotAsked(Inconclusive("the tool finds no subject; bind one in the requirement"))

    scope = InstanceScope(interpreter, owners, None)
    bindings = scope.bindings()
    for member in members:
        if is_usage(member, "actor", "stakeholder", "subject") and member.value:
            bindings[str(name_of(member))] = scope.instance_of(member.value.expr)
    result = interpreter.check_requirement(requirement, bindings=bindings)
    return {
        "assumptions": list(map(_constraint, result.assumptions)),
        "requirements": list(map(_constraint, result.requirements)),
        "nested": [m.label for m in members if is_usage(m, "frame", "satisfy", *_REQUIREMENTS)],
    }


def _constraint(result: longeron.ConstraintResult) -> Json:
    return {"name": result.name, "passed": result.passed, "message": result.message}
