"""Evaluating an expression in the kernel."""

import re
from collections.abc import Sequence

from svt_adapters import values
from svt_adapters.opensysml import notation, reflection
from svt_adapters.opensysml.loading import load_valid
from svt_adapters.opensysml.transcript import Conversation, inconclusive, unreadable
from svt_adapters.protocol import (
    Declined,
    Evaluated,
    Inconclusive,
    Observation,
    Request,
    Unsupported,
)

CONSTRAINTS = frozenset(
    {"AssertConstraintUsage", "BooleanExpression", "ConcernUsage", "ConstraintUsage", "Invariant"}
    | {"RequirementUsage", "SatisfyRequirementUsage", "ViewpointUsage"}
)


def evaluate(kernel: Conversation, request: Request) -> Observation:
    expression = (request.expression or "").strip()
    if not expression:
        return Unsupported("there is no expression to evaluate")
    # `%eval in NAME :` would choose another scope.
    if not notation.one_line(expression) or re.match(r"in\b", expression):
        return Inconclusive(f"the kernel cannot be given the expression {expression!r}")
    path = reflection.subject_segments(request.subject) if request.subject else ()
    load_valid(kernel, request)
    path, expression = _with_results(kernel, path, expression)
    line = reflection.lineage(kernel, path)

    evaluation = f"%eval {_scope(path)}{expression}"
    if not line or line[-1].is_package:
        (reply,) = kernel.say(evaluation)
    else:
        # Without an object, the tool uses the definition's defaults and says nothing.
        made, reply = kernel.say(reflection.instantiate(path, line), evaluation)
        if not made.ok:
            raise reflection.refusal(made)
        if reply.ok and not re.search(r" \(on .* ID: \d+\)\Z", reply.printed.partition("\n")[0]):
            return Inconclusive(f"the tool did not evaluate on an object of {request.subject}")
    if not reply.ok:
        # Any other refusal is about how the object was named, which is not the model's doing.
        if re.match(r"evaluation failed: |\d+:\d+: ", reply.error):
            raise reflection.refusal(reply)
        raise unreadable(reply)
    return _value(reflection.printed_value(reply))


def _scope(path: Sequence[str]) -> str:
    return f"in {'::'.join(path)} : " if path else ""


def _with_results(
    kernel: Conversation, path: tuple[str, ...], expression: str
) -> tuple[tuple[str, ...], str]:
    """The scope and expression in which each constraint is called, as the tool needs it to be."""
    references = notation.references(expression)
    distinct = list(dict.fromkeys(each[0] for each in references))
    questions = (
        f"%eval {_scope(path)}{'::'.join(notation.chain(name))} meta $::KerML::Element"
        for name in distinct
    )
    kinds = dict(zip(distinct, map(reflection.element, kernel.say(*questions)), strict=True))
    called = expression
    for reference in reversed(references):
        found = kinds[reference[0]]
        if not found or found.kind not in CONSTRAINTS:
            continue
        *holders, name = notation.chain(reference[0])
        whole = reference[0] == expression
        if whole and (holders or not path):
            steps = reflection.subject_segments("::".join([*holders, name]).removeprefix("$::"))
            return (*path, *steps[:-1]), f"{steps[-1]}()"
        # A call would lose the object that a longer name goes through, or capture a parameter.
        if holders or len(reflection.subject_segments(name)) > 1 or "{" in expression:
            raise inconclusive(f"the result of {reference[0]} cannot be used in this expression")
        called = f"{called[: reference.end()]}(){called[reference.end() :]}"
    return path, called


def _value(printed: str) -> Observation:
    if printed in ("<unset>", "<undetermined>"):
        return Declined(f"the value is {printed}")
    try:
        # Our parser takes `TRUE` for a boolean, where the tool would be naming an element.
        words = re.findall(r"\b[A-Za-z]+\b", re.sub(r'"(?:[^"\\]|\\.)*+"|\de', "0", printed))
        if set(words) <= {"true", "false", "null"}:
            return Evaluated(values.parse(printed))
    except ValueError:
        pass
    return Inconclusive(f"the value is of a kind that svt does not compare: {printed[:200]}")
