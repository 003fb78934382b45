"""Evaluating an expression in the kernel."""

import re
from collections.abc import Sequence
from functools import partial

from svt_adapters import values
from svt_adapters.opensysml import notation, reflection
from svt_adapters.opensysml.constraints import with_results
from svt_adapters.opensysml.loading import load_valid
from svt_adapters.opensysml.transcript import Conversation, unreadable
from svt_adapters.protocol import (
    Declined,
    Evaluated,
    Inconclusive,
    Observation,
    Request,
    Unsupported,
)

_ROOT = ("'svt root'",)


def evaluate(kernel: Conversation, request: Request) -> Observation:
    expression = (request.expression or "").strip()
    if not expression:
        return Unsupported("there is no expression to evaluate")
    if not notation.one_line(expression):
        return Inconclusive(f"the kernel cannot be given the expression {expression!r}")
    path = reflection.subject_segments(request.subject) if request.subject else ()
    load_valid(kernel, request)
    if not path:
        # The prompt's own scope is the last package loaded; an empty package sees only the root.
        (declared,) = kernel.say(f"package {_ROOT[0]};")
        if not declared.ok:
            raise unreadable(declared)
    path, expression = with_results(path, expression, partial(_kinds, kernel, path))

    if not path:
        (reply,) = kernel.say(f"%eval {reflection.scope(_ROOT)}{expression}")
    else:
        # Without an object, the tool uses the definition's defaults and says nothing.
        made, reply = kernel.say(
            reflection.instantiate(path, reflection.lineage(kernel, path)),
            f"%eval {reflection.scope(path)}{expression}",
        )
        if not made.ok:
            failed = made.error.startswith("instantiation failed")
            raise reflection.refusal(made) if failed else unreadable(made)
        if reply.ok and not re.search(r" \(on .* ID: \d+\)\Z", reply.printed.partition("\n")[0]):
            return Inconclusive(f"the tool did not evaluate on an object of {request.subject}")
    # This is about the object that was made; asked in another way, the tool may find the value.
    if "uninitialized feature value" in reply.error:
        raise unreadable(reply)
    if not reply.ok:
        # Any other refusal is about how the object was named, which is not the model's doing.
        if re.match(r"evaluation failed: |\d+:\d+: ", reply.error):
            raise reflection.refusal(reply)
        raise unreadable(reply)
    return _value(reflection.printed_value(reply))


def _kinds(kernel: Conversation, path: Sequence[str], names: Sequence[str]) -> list[str | None]:
    scope = reflection.scope(path or _ROOT)
    replies = kernel.say(*(f"%eval {scope}{name} meta $::KerML::Element" for name in names))
    return [found.kind if found else None for found in map(reflection.element, replies)]


def _value(printed: str) -> Observation:
    if printed in ("<unset>", "<undetermined>"):
        return Declined(f"the value is {printed}")
    try:
        # Our parser takes `TRUE` for a boolean, where the tool would be naming an element.
        words = re.findall(r"\b[A-Za-z]+\b", re.sub(r'"(?:[^"\\]|\\.)*"|\de', "0", printed))
        if set(words) <= {"true", "false", "null"}:
            return Evaluated(values.parse(printed))
    except ValueError:
        pass
    return Inconclusive(f"the value is of a kind that svt does not compare: {printed[:200]}")
