"""How each method is carried out: what is asked, of whom, and which comparator judges it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from svt.ledger.ledger import Ledger
from svt.methods import comparators
from svt.records.base import sha256
from svt.records.claim_slips import slips_of
from svt.records.claims import Claim
from svt.records.judgement import CRASHED, Judgement, Outcome
from svt.records.methods import INTERCHANGE_CYCLE, MODEL_QUERY
from svt.records.runs import Verdict
from svt.records.slips import Slip
from svt.results.steps import MODEL, TWIN, Step, Task
from svt.text import visible
from svt_adapters.model import names
from svt_adapters.protocol import Request

if TYPE_CHECKING:
    from svt.running.station import Station

_LONGEST = 1000


class Procedure:
    """Serves every method that a tool answers directly. Other methods subclass it."""

    def requests(self, claim: Claim) -> Mapping[str, Request]:
        case = claim.case
        request = Request(
            case.method,
            tuple(each.name for each in case.fixtures),
            case.subject,
            case.expression,
            names.split_list(case.events or ""),
            tuple(lookup for lookup, _ in claim.expectation.targets),
        )
        return {MODEL: request, TWIN: request} if case.twin else {MODEL: request}

    def perform(self, task: Task, stations: Sequence["Station"]) -> list[Step]:
        """`stations` are the target's own, and then those that it goes through."""
        station = stations[0]
        steps = []
        for role, request in task.requests.items():
            files = {**task.files, **task.twin} if role == TWIN else task.files
            if why := comparators.cannot_ask(request.method, task.phases, station.abilities):
                return [station.not_asked(role, request, files, why)]
            steps += station.ask(role, request, files)
        return steps

    def judge(self, claim: Claim, steps: Sequence[Step]) -> Judgement:
        seen = {step.role: step.observation for step in steps}
        answers = comparators.Seen(steps[-1].abilities, seen[MODEL], seen.get(TWIN))
        return comparators.judge(claim.case.method, claim.expectation, answers)


def procedure_for(method: str) -> Procedure:
    if method == INTERCHANGE_CYCLE:
        from svt.running.cycles import CycleProcedure

        return CycleProcedure()
    if method == MODEL_QUERY:
        from svt.running.queries import QueryProcedure

        return QueryProcedure()
    return Procedure()


def task_for(ledger: Ledger, claim: Claim) -> Task:
    return Task(
        claim.key,
        claim.case.method,
        claim.expectation.phases,
        procedure_for(claim.case.method).requests(claim),
        ledger.files_of(claim),
        ledger.files_of(claim, twin=True),
    )


def slips_for(ledger: Ledger, claim: Claim) -> list[Slip]:
    return slips_of(claim, ledger.files_of(claim), ledger.files_of(claim, twin=True))


def verdict_on(
    claim: Claim, steps: Sequence[Step], slips: Sequence[Slip], adapters: Sequence[str] = ()
) -> Verdict:
    """A verdict that is not yet tied to an execution.

    `adapters` are the versions that read the output, if not those that first did.
    """
    judgement = procedure_for(claim.case.method).judge(claim, steps)
    if slips:
        judgement = _in_doubt(judgement, slips[0])
    judgement = replace(judgement, actual=judgement.actual and _short(judgement.actual))
    readers = dict.fromkeys(adapters or [step.setup.adapter_version for step in steps])
    return Verdict(
        execution="",
        outcome=judgement.outcome.value,
        actual=judgement.actual,
        reason=_short(judgement.reason),
        unchecked=judgement.unchecked,
        score=judgement.score,
        rules=f"{comparators.VERSION}/{','.join(readers)}",
    )


def _in_doubt(judgement: Judgement, slip: Slip) -> Judgement:
    """A case that may not say what its author meant earns a marked pass, and fails no tool."""
    reason = f"{judgement.reason} (check the case: {slip.problem})"
    if judgement.outcome is Outcome.PASSED:
        return replace(
            judgement, reason=reason, unchecked=(*judgement.unchecked, "the case itself")
        )
    if judgement.outcome is Outcome.FAILED and judgement.actual != CRASHED:
        return replace(judgement, outcome=Outcome.CANT_TELL, reason=reason)
    return judgement


def _short(text: str) -> str:
    """Two long answers stay different when they are cut. The whole is in the output."""
    text = visible(text)
    return text if len(text) <= _LONGEST else f"{text[:_LONGEST]}... ({sha256(text)[:12]})"
