"""Pure functions from observations to an outcome, one for each method.

`judge` holds the rows of the outcome table that every method shares; the first that applies
decides. `docs/outcomes.md` has the table.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from svt.methods.rejections import judge_rejection
from svt.records.judgement import (
    CLEAN,
    CRASHED,
    DECLINED,
    VIOLATED,
    Expectation,
    Judgement,
    Outcome,
)
from svt_adapters.model import names, values
from svt_adapters.protocol import (
    CONSTRAINT_EVAL,
    REFERENCE_RESOLUTION,
    STATE_EXECUTION,
    STRUCTURAL_CHECK,
    Abilities,
    Checked,
    Crashed,
    Declined,
    Evaluated,
    Inconclusive,
    Observation,
    Phase,
    Relation,
    Resolved,
    Unsupported,
    Visited,
)

VERSION = "2"
"""Changes whenever the same observations could be judged differently."""


@dataclass(frozen=True)
class Seen:
    """What a tool answered about a case's model and, if it has one, its twin."""

    abilities: Abilities
    model: Observation
    twin: Observation | None = None


def cannot_ask(method: str, phases: Sequence[Phase], abilities: Abilities) -> str | None:
    """Why this tool cannot be put to this case, if it cannot."""
    if method not in abilities.methods:
        return f"the tool does not offer {method}"
    if phases and abilities.phases.isdisjoint(phases):
        return f"the tool cannot observe the {' or '.join(phases)} phase"
    return None


def judge(method: str, expectation: Expectation, seen: Seen) -> Judgement:
    """The outcome of one run."""
    if reason := cannot_ask(method, expectation.phases, seen.abilities):
        return Judgement(Outcome.INAPPLICABLE, None, reason)
    if isinstance(seen.twin, Inconclusive) and isinstance(seen.model, Checked):
        return Judgement(Outcome.CANT_TELL, None, f"on the twin: {seen.twin.reason}")
    judgement = without_answer(seen.model) or COMPARATORS[method](expectation, seen)
    if expectation.optional and isinstance(seen.model, Declined):
        return optional_declined(judgement)
    settled = expectation.targets if method == REFERENCE_RESOLUTION else expectation.expected
    if not settled and judgement.actual is not None:
        return Judgement(Outcome.CANT_TELL, judgement.actual, "the claim has no expected value")
    return judgement


def without_answer(observation: Observation) -> Judgement | None:
    """The outcome of an observation that holds no answer to compare."""
    match observation:
        case Unsupported(reason):
            return Judgement(Outcome.INAPPLICABLE, None, reason)
        case Inconclusive(reason):
            return Judgement(Outcome.CANT_TELL, None, reason)
        case Crashed(reason):
            return Judgement(Outcome.FAILED, CRASHED, f"it crashed: {reason}")
        case Declined(reason):
            return Judgement(Outcome.FAILED, DECLINED, f"it gave no answer: {reason}")
    return None


def optional_declined(judgement: Judgement) -> Judgement:
    """A tool may decline what the specification leaves optional."""
    reason = f"the behaviour is optional, and {judgement.reason}"
    return Judgement(Outcome.INAPPLICABLE, judgement.actual, reason)


_WRONG_KIND = Judgement(Outcome.CANT_TELL, None, "the adapter answered another question")
_EXPLICIT_ONLY = " (only explicit relationships were asked for, not implied ones)"


def _compared(matches: bool, expected: str | None, actual: str) -> Judgement:
    outcome = Outcome.PASSED if matches else Outcome.FAILED
    return Judgement(outcome, actual, f"expected {expected}, got {actual}")


def _structure(expectation: Expectation, seen: Seen) -> Judgement:
    if not isinstance(seen.model, Checked):
        return _WRONG_KIND
    errors = [each for each in seen.model.diagnostics if each.is_error]
    unseen = tuple(phase for phase in Phase if phase not in seen.abilities.phases)
    if expectation.expected == VIOLATED:
        return judge_rejection(expectation, seen.abilities, seen.model, seen.twin)
    if errors:
        failure = Judgement(Outcome.FAILED, VIOLATED, f"it rejected the model: {errors[0].message}")
        return optional_declined(failure) if expectation.optional else failure
    if expectation.expected != CLEAN:
        return _compared(False, expectation.expected, CLEAN)
    return Judgement(Outcome.PASSED, CLEAN, "it accepted the model", tuple(map(str, unseen)))


def _evaluation(expectation: Expectation, seen: Seen) -> Judgement:
    if not isinstance(seen.model, Evaluated):
        return _WRONG_KIND
    value, actual = seen.model.value, values.show(seen.model.value)
    try:
        wanted = values.parse(expectation.expected or "")
        tolerance = values.parse_number(expectation.tolerance or "0")
    except ValueError as error:
        return Judgement(Outcome.CANT_TELL, actual, f"the expected value is unreadable: {error}")
    return _compared(values.same(wanted, value, tolerance), expectation.expected, actual)


def _states(expectation: Expectation, seen: Seen) -> Judgement:
    if not isinstance(seen.model, Visited):
        return _WRONG_KIND
    wanted = [names.canonical(name) for name in names.split_list(expectation.expected or "")]
    visited = [names.join([name]) for name in seen.model.states]
    return _compared(wanted == visited, expectation.expected, ",".join(visited))


def _resolution(expectation: Expectation, seen: Seen) -> Judgement:
    if not isinstance(seen.model, Resolved) or len(seen.model.targets) != len(expectation.targets):
        return _WRONG_KIND
    answers, wrong, unknown = [], [], []
    for (lookup, wanted), found in zip(expectation.targets, seen.model.targets, strict=True):
        reached = sorted({names.canonical(name) for name in found or ()})
        relation = "" if lookup.relation is Relation.REDEFINITION else f" ({lookup.relation})"
        shown = "UNRESOLVED" if found is None else ",".join(reached) or "(none)"
        answers.append(f"{lookup.subject}{relation}->{shown}")
        if found is None:
            unknown.append(lookup.subject)
        elif set(reached) != {names.canonical(name) for name in wanted}:
            hint = "" if found else _EXPLICIT_ONLY
            targets = ",".join(wanted) or "nothing"
            wrong.append(f"{lookup.subject}{relation} must reach {targets}{hint}")
    if wrong:
        return Judgement(Outcome.FAILED, "; ".join(answers), "; ".join(wrong))
    if unknown:
        reason = f"the tool knows no element named {', '.join(unknown)}; check the case's subject"
        return Judgement(Outcome.CANT_TELL, "; ".join(answers), reason)
    return Judgement(Outcome.PASSED, "; ".join(answers), "every target is the expected one")


COMPARATORS: Mapping[str, Callable[[Expectation, Seen], Judgement]] = {
    STRUCTURAL_CHECK: _structure,
    CONSTRAINT_EVAL: _evaluation,
    STATE_EXECUTION: _states,
    REFERENCE_RESOLUTION: _resolution,
}
