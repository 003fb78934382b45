"""Outcomes that every method gives in the same way."""

from collections.abc import Sequence
from dataclasses import replace

from svt.records.judgement import CRASHED, DECLINED, Judgement, Outcome
from svt_adapters.protocol import Crashed, Declined, Inconclusive, Observation, Unsupported

WRONG_KIND = Judgement(Outcome.CANT_TELL, None, "the adapter answered another question")
WORST_FIRST = (Outcome.FAILED, Outcome.CANT_TELL, Outcome.INAPPLICABLE, Outcome.PASSED)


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


def compared(matches: bool, expected: str | None, actual: str) -> Judgement:
    outcome = Outcome.PASSED if matches else Outcome.FAILED
    return Judgement(outcome, actual, f"expected {expected}, got {actual}")


def labelled(label: str, part: Judgement) -> Judgement:
    """The judgement of one part of an answer, saying which."""
    return replace(part, actual=f"{label}: {part.actual}", reason=f"{label}: {part.reason}")


def combined(parts: Sequence[Judgement]) -> Judgement:
    """A wrong part fails the whole, and the whole passes only if every part does."""
    worst = min((part.outcome for part in parts), key=WORST_FIRST.index)
    reason = "; ".join(part.reason for part in parts if part.outcome is worst)
    return Judgement(worst, "; ".join(part.actual for part in parts if part.actual) or None, reason)
