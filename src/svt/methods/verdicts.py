"""From a run's steps to the verdict that is recorded."""

from collections.abc import Sequence
from dataclasses import replace

from svt.methods import method_named
from svt.methods.file_mistakes import Mistake
from svt.methods.reference import Reference
from svt.methods.steps import Step
from svt.records.base import sha256
from svt.records.claims import Claim
from svt.records.judgement import CRASHED, Judgement, Outcome
from svt.records.runs import Verdict
from svt.text import visible

_MAX_LENGTH = 1000


def verdict_on(
    claim: Claim,
    steps: Sequence[Step],
    mistakes: Sequence[Mistake],
    reference: Reference,
    adapters: Sequence[str] = (),
) -> Verdict:
    """A verdict that is not yet tied to an execution.

    `adapters` are the versions that read the output, if not those that first did.
    """
    method = method_named(claim.case.method).using(reference)
    judgement = method.judge(claim, steps)
    if mistakes:
        judgement = _in_doubt(judgement, mistakes[0])
    judgement = replace(judgement, actual=judgement.actual and _short(judgement.actual))
    readers = dict.fromkeys(adapters or [step.setup.adapter_version for step in steps])
    return Verdict(
        execution="",
        outcome=judgement.outcome.value,
        actual=judgement.actual,
        reason=_short(judgement.reason),
        unchecked=judgement.unchecked,
        score=judgement.score,
        library=judgement.library,
        rules=f"{method.version}/{','.join(readers)}",
    )


def _in_doubt(judgement: Judgement, mistake: Mistake) -> Judgement:
    """If the case has a likely mistake, a pass is marked, and only a crash counts as a failure."""
    reason = f"{judgement.reason} (check the case: {mistake.problem})"
    if judgement.outcome is Outcome.PASSED:
        unchecked = (*judgement.unchecked, "the case itself")
        return replace(judgement, reason=reason, unchecked=unchecked)
    if judgement.outcome is Outcome.FAILED and judgement.actual != CRASHED:
        return replace(judgement, outcome=Outcome.CANT_TELL, reason=reason)
    return judgement


def _short(text: str) -> str:
    """Truncate, adding a hash so that different answers stay different. The output has it all."""
    text = visible(text)
    return text if len(text) <= _MAX_LENGTH else f"{text[:_MAX_LENGTH]}... ({sha256(text)[:12]})"
