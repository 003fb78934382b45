"""Judge an interchange cycle. If these rules or the facts change, raise the method's version."""

from collections.abc import Sequence
from fractions import Fraction

from svt.methods.cycle.facts import Facts
from svt.methods.cycle.loss import in_words
from svt.methods.cycle.trips import Arrival, Halt, Invalid, Reader, Stop, follow
from svt.methods.outcomes import without_answer
from svt.records.judgement import Judgement, Outcome
from svt_adapters.protocol import Declined

LOSSLESS, REFUSED, INVALID = "lossless", "refused", "invalid"
UNVALIDATED = "validity after import"
_MAX_CHANGES_SHOWN = 5


def judge_trip(
    stops: Sequence[Stop],
    expected: str | None,
    required: Sequence[str] = (),
    unchecked: Sequence[str] = (),
) -> Judgement:
    """`required` facts must be in the first export and in the last. Only a model that came back
    has a score, which is 1 minus its loss."""
    reader = Reader([stop.json for stop in stops], required)
    result = follow(stops, reader)
    score = _decimal(1 - result.loss) if isinstance(result, Arrival) else None
    if judgement := _lacking(required, reader.facts(stops[0].json), "first", score):
        return judgement
    if isinstance(result, Halt):
        judgement = _halted(result)
    elif judgement := _lacking(required, reader.facts(stops[-1].json), "last", score):
        return judgement
    else:
        marks = [*([] if required else ["facts"]), *unchecked]
        marks += [UNVALIDATED] if result.unvalidated else []
        judgement = _arrived(result, expected, score, marks)
    if not (expected or required) and judgement.actual is not None:
        reason = "the claim has no expected value"
        return Judgement(Outcome.CANT_TELL, judgement.actual, reason, score=score)
    return judgement


def _lacking(
    required: Sequence[str], facts: Facts | None, which: str, score: str | None
) -> Judgement | None:
    if not facts or not (missing := facts.lacking(required)):
        return None
    actual = f"the {which} export lacks {len(missing)} of {len(required)} facts"
    return Judgement(
        Outcome.FAILED, actual, f"{actual}: {'; '.join(missing.values())}", score=score
    )


def _halted(halt: Halt) -> Judgement:
    if isinstance(halt.observation, Invalid):
        actual = f"{INVALID} at hop {halt.hop}"
        reason = f"{actual}: the tool converted the model, then reported {halt.observation.reason}"
        return Judgement(Outcome.FAILED, actual, reason)
    if halt.hop and isinstance(halt.observation, Declined):
        actual = f"{REFUSED} at hop {halt.hop}"
        return Judgement(Outcome.FAILED, actual, f"{actual}: {halt.observation.reason}")
    judgement = without_answer(halt.observation)
    assert judgement, "a trip halts only on an observation that holds no answer"
    where = f"at hop {halt.hop}: " if halt.hop else ""
    return Judgement(judgement.outcome, judgement.actual, where + judgement.reason)


def _arrived(
    arrival: Arrival, expected: str | None, score: str | None, unchecked: Sequence[str]
) -> Judgement:
    if arrival.is_echo:
        reason = "the tool only gave back the text that it read, so nothing could be lost"
        return Judgement(Outcome.CANT_TELL, None, reason)
    if not arrival.changes:
        reason = f"all {arrival.union} facts came back, and no others"
        return Judgement(Outcome.PASSED, LOSSLESS, reason, tuple(unchecked), score)
    actual = f"loss {len(arrival.changes)}/{arrival.union}"
    if not expected:
        reason = "the facts that the claim names came back, though others differ"
        return Judgement(Outcome.PASSED, actual, reason, ("other facts", *unchecked), score)
    lines = [f"hop {change.hop} {words}" for change, words in in_words(arrival.changes)]
    more = [f"{len(lines) - _MAX_CHANGES_SHOWN} more"] if len(lines) > _MAX_CHANGES_SHOWN else []
    return Judgement(
        Outcome.FAILED, actual, "; ".join(lines[:_MAX_CHANGES_SHOWN] + more), score=score
    )


def _decimal(share: Fraction) -> str:
    """Rounded down, so that only a lossless trip scores 1."""
    return f"{int(share * 10**6) / 10**6:.6f}".rstrip("0").rstrip(".")
