"""Evaluating an expression in the kernel."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import pairwise

from svt_adapters import unanswerable
from svt_adapters.protocol import (
    Declined,
    Evaluated,
    Inconclusive,
    Observation,
    Request,
    Unsupported,
)
from svt_adapters.tools.opensysml import mistakes, notation, printed_values, reflection, writes
from svt_adapters.tools.opensysml.constraints import (
    CALCULATIONS,
    CONSTRAINTS,
    NEGATIONS,
    heeding_assumptions,
    only_negated,
    with_results,
)
from svt_adapters.tools.opensysml.loading import load_valid
from svt_adapters.tools.opensysml.reflection import ReflectedElement
from svt_adapters.tools.opensysml.transcript import (
    CLEAR,
    TRACE,
    TRACE_ON,
    Kernel,
    Reply,
    inconclusive,
    say_ok,
    unreadable,
)

_ROOT = ("'svt root'",)
_VALUE_HOLDERS = ("AttributeUsage", "Feature", "ReferenceUsage")
_ASSERTIONS = ("AssertConstraintUsage", "ConstraintUsage", "Invariant")
_TELLING_WORDS = re.compile(writes.WORDS.pattern + rb"|\bassume\b")
_NO_VALUE = re.compile(r"no value for feature (.+)|^the value is <\w+>")


def evaluate(kernel: Kernel, request: Request) -> Observation:
    expression = (request.expression or "").strip()
    if not expression:
        return Unsupported("there is no expression to evaluate")
    if not notation.one_line(expression):
        return Inconclusive(f"the kernel cannot be given the expression {expression!r}")
    mistakes.require_one_expression(expression)
    subject = reflection.subject_segments(request.subject) if request.subject else ()
    load_valid(kernel, request)
    answer = evaluate_loaded(kernel, subject, expression)
    if isinstance(answer, Declined) and _too_many_for_an_object(subject, answer):
        return _without_an_object(kernel, request, subject, expression) or answer
    return answer


def _too_many_for_an_object(subject: Sequence[str], answer: Declined) -> bool:
    return len(subject) == 1 and " bound to a feature with multiplicity upper " in answer.reason


def _without_an_object(
    kernel: Kernel, request: Request, subject: Sequence[str], expression: str
) -> Observation | None:
    """A package's usage may have any number of values, but only one on the package's object."""
    if not kernel.has(command := f"%eval {reflection.scope(subject)}({expression})"):
        return None
    if not reflection.lineage(kernel, subject)[-1].is_package:
        return None
    say_ok(kernel, CLEAR)
    load_valid(kernel, request)
    return _answer(kernel, subject, kernel.say(command)[0])


def evaluate_loaded(kernel: Kernel, subject: tuple[str, ...], expression: str) -> Observation:
    model = kernel.model_if_it_has(_TELLING_WORDS)
    if not subject:
        # The prompt's own scope is the last package loaded; an empty package sees only the root.
        say_ok(kernel, f"package {_ROOT[0]};")
    named = _look_up(kernel, subject, expression)
    kinds = {name: element.kind for name, element in named.items()}
    for reference in notation.references(expression):
        if reference.text in named and _is_negated(kernel, named[reference.text]):
            return only_negated(reference.text)
    if writes.writes_in(model or ""):
        say_ok(kernel, TRACE_ON)
    evaluate_with = partial(_evaluate_with, kernel, model, subject, expression, named)
    return heeding_assumptions(model or "", expression, kinds, evaluate_with)


def _evaluate_with(
    kernel: Kernel,
    model: str | None,
    subject: tuple[str, ...],
    expression: str,
    named: Mapping[str, ReflectedElement],
    suffixes: Mapping[str, str],
) -> Observation:
    kinds = {name: element.kind for name, element in named.items()}
    path, asked = with_results(subject, expression, kinds, suffixes)
    lineage, trace, reply = _ask(kernel, path, asked)
    if "computes output features" in reply.error:
        # A calculation's name gives its result, unless the result has a name of its own.
        path, asked = with_results(subject, expression, kinds, {**suffixes, **CALCULATIONS})
        lineage, trace, reply = _ask(kernel, path, asked)

    if mistake := mistakes.in_expression(expression, reply.error, kinds):
        return mistake
    if pending := writes.in_evaluation(writes.writes_in(model or ""), trace, list(named)):
        return pending
    if model is None and lineage and lineage[-1].kind in reflection.ACTIONS:
        # Without the model's text, any parameter of an action may be one that it assigns.
        for name in (name for name, kind in kinds.items() if kind == "ReferenceUsage"):
            return unanswerable.not_run(name)
    answer = _answer(kernel, path, reply)
    if not isinstance(answer, Declined):
        return answer
    return (
        _unreadable_result(answer, kinds, asked != expression)
        or _unvalued(kernel, path, answer, named)
        or answer
    )


def _look_up(kernel: Kernel, path: Sequence[str], expression: str) -> dict[str, ReflectedElement]:
    """The elements that the expression names. Ends the conversation if a name is unknown."""
    read = [token.text for token in notation.references(expression)]
    commands = {name: _meta(path, name) for name in [*read, *notation.types_and_calls(expression)]}
    commands = {name: text for name, text in commands.items() if name in read or kernel.has(text)}
    replies = dict(zip(commands, kernel.say(*commands.values()), strict=True))
    mistakes.require_known(expression, {name: reply.error for name, reply in replies.items()})
    return {name: e for name, reply in replies.items() if (e := reflection.element(reply))}


def _is_negated(kernel: Kernel, element: ReflectedElement) -> bool:
    command = reflection.print_command(element)
    if element.kind not in _ASSERTIONS or not (notation.one_line(command) and kernel.has(command)):
        return False
    return not NEGATIONS.isdisjoint(pairwise(notation.heading(kernel.say(command)[0].printed)))


def _meta(path: Sequence[str], name: str) -> str:
    qualified = "::".join(notation.chain(name))
    return reflection.look_up_command(path or _ROOT, qualified)


def _ask(
    kernel: Kernel, path: Sequence[str], expression: str
) -> tuple[list[ReflectedElement], list[str], Reply]:
    """The subject's lineage, the trace, and the reply to the expression."""
    command = f"%eval {reflection.scope(path or _ROOT)}{expression}"
    lineage = reflection.lineage(kernel, path) if path else []
    making = [reflection.instantiate(path, lineage)] if path else []
    if not kernel.has(command):
        raise inconclusive(f"this run did not ask for {expression}; run the case again")
    *made, reply = kernel.say(*making, command)
    for step in made:
        reflection.require_started(step)
    trace = [text for step in [*made, reply] for text in step.lines if text.startswith(TRACE)]
    if path:
        reflection.require_an_object(path, reply)
    return lineage, trace, reply


def _answer(kernel: Kernel, path: Sequence[str], reply: Reply) -> Observation:
    if reply.ok:
        printed = reflection.printed_value(reply)
        declined = printed_values.absent(printed)
        return declined or Evaluated(printed_values.read(kernel, path, printed))
    # Any other refusal is about how the object was named, which is not the model's fault.
    if not reply.error.startswith("evaluation failed: "):
        raise unreadable(reply)
    return reflection.refusal(reply).observation


def _unreadable_result(
    answer: Declined, kinds: Mapping[str, str], rewritten: bool
) -> Inconclusive | None:
    """Before 0.11.0 some usages have no `.result`, though a command may give their verdict."""
    for name in (name for name, kind in kinds.items() if CONSTRAINTS.get(kind) == ".result"):
        simple = re.escape(notation.simple_name(name))
        missing = rf"no value for feature {simple}\Z|member (?:{simple}|result) not found"
        if rewritten and re.search(rf"{missing}|^the value is <", answer.reason):
            return Inconclusive(f"this release cannot be asked for the result of {name}")
    return None


def _unvalued(
    kernel: Kernel, path: Sequence[str], answer: Declined, named: Mapping[str, ReflectedElement]
) -> Inconclusive | None:
    """The tool is right to find no value for a feature that is declared without one."""
    missing = _NO_VALUE.search(answer.reason)
    if not missing:
        return None
    suspects: list[ReflectedElement | None] = list(named.values())
    if missing[1]:
        name = notation.simple_name(missing[1])
        suspects = [element for key, element in named.items() if notation.simple_name(key) == name]
        if not suspects and kernel.has(command := _meta(path, notation.quoted([name]))):
            suspects = [reflection.element(kernel.say(command)[0])]
    return first_unvalued(kernel, suspects)


def first_unvalued(
    kernel: Kernel, features: Sequence[ReflectedElement | None]
) -> Inconclusive | None:
    for element in features:
        if not element or element.kind not in _VALUE_HOLDERS:
            continue
        command = reflection.print_command(element)
        if notation.one_line(command) and kernel.has(command):
            (declaration,) = kernel.say(command)
            if declaration.ok and not notation.gives_a_value(notation.tokens(declaration.printed)):
                return unanswerable.unvalued(element.printed)
    return None
