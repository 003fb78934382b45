"""The test methods. Each holds its fields, validation, requests, controls, judging and wording.

They are pure: a method reaches a tool only through the `Asker` that it is given.
"""

from collections.abc import Collection, Sequence

from svt.methods.actions import ActionExecution
from svt.methods.api_call.method import ApiCallMethod
from svt.methods.base import Method
from svt.methods.controls import Control
from svt.methods.cycle.method import InterchangeCycle
from svt.methods.evaluation import ConstraintEval
from svt.methods.export_facts.method import ExportFacts
from svt.methods.query import ModelQuery
from svt.methods.requirements import RequirementVerdict
from svt.methods.resolution import ReferenceResolution
from svt.methods.rules.method import RuleCheck
from svt.methods.states import StateExecution
from svt.methods.steps import MODEL, Asker, Step, Task, operation_of
from svt.methods.structural.method import StructuralCheck
from svt.text import similar
from svt_adapters.protocol import CONVERT, Abilities

METHODS: dict[str, Method] = {
    method.name: method
    for method in (
        StructuralCheck(),
        ConstraintEval(),
        StateExecution(),
        ActionExecution(),
        RequirementVerdict(),
        ReferenceResolution(),
        InterchangeCycle(),
        ModelQuery(),
        RuleCheck(),
        ExportFacts(),
        ApiCallMethod(),
    )
}


class _Unknown(Method):
    """A method from a newer version of svt. Its cases can be shown, but not run."""

    def perform(self, task: Task, tools: Sequence[Asker]) -> list[Step]:
        why = f"this svt does not know the method {task.method}"
        return [tools[0].not_asked(MODEL, task.requests[MODEL], task.files, why)]


def method_named(name: str) -> Method:
    return METHODS.get(name) or _Unknown()


def intended_method(written: str) -> Method | None:
    """The method that an author means, even by a misspelt or shortened name.

    Its fields can then be checked in the same run that refuses the name.
    """
    name = written.strip().lower()
    starting = [method for method in METHODS if method.startswith(name)]
    name = starting[0] if len(starting) == 1 else name
    return METHODS.get(name) or METHODS.get(similar(name, METHODS) or "")


def controls_for(
    abilities: Abilities, operations: Collection[str] | None = None, *, only_needed: bool = False
) -> list[Control]:
    """The controls of every declared ability. Slow ones only if `operations` need them.

    With `only_needed`, so are the others.

    Raises ValueError for an operation that has none: its answers could never be verified.
    """
    controls = [control for method in METHODS.values() for control in method.controls(abilities)]
    covered = {control.request.method for control in controls}
    for operation in abilities.methods.intersection(operations or ()):
        # A tool that exports nothing is never asked to convert.
        if operation != CONVERT and operation not in covered:
            raise ValueError(f"there is no control for {operation} requests")
    if operations is None:
        return controls
    return [
        c
        for c in controls
        if (c.verifies or operation_of(c.request)) in operations or not (c.is_slow or only_needed)
    ]
