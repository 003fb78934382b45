"""A batch: which claims go to which builds, and the findings that come back."""

import itertools
import os
from collections import Counter
from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass

from svt.errors import Refusal, SvtError
from svt.ledger.gate import signature_holds
from svt.ledger.ledger import Ledger
from svt.ledger.selection import Selection
from svt.methods import method_named
from svt.methods.slips import slips_of
from svt.methods.steps import Task
from svt.methods.verdicts import verdict_on
from svt.progress import Progress
from svt.records.base import Key, sha256
from svt.records.claims import Claim, claim_from
from svt.records.policy import Approval, Signable, in_force
from svt.records.review import Settlement, Withdrawal
from svt.records.standing import Status, obstacle, standing_of
from svt.results.runs import Finding, Target
from svt.running.lanes import Assignment, Report, run_here
from svt.running.station import DEFAULT_TIMEOUT, checked_digests
from svt.toolchain.build import Build


@dataclass(frozen=True, kw_only=True)
class Pace:
    """How a batch is spread out. `shard` counts from 1."""

    jobs: int | None = None
    shard: tuple[int, int] = (1, 1)
    repeat: int = 1
    timeout: float = DEFAULT_TIMEOUT
    scheduler: str | None = None
    offline: bool = False

    def takes(self, claim: Claim) -> bool:
        """A case's shard follows from its id alone, so machines agree without talking."""
        number, count = self.shard
        return int(sha256(claim.id)[:8], 16) % count == number - 1


def confirmed_claims(ledger: Ledger, selection: Selection) -> tuple[list[Claim], Counter[str]]:
    """The claims that may be recorded, and how many others are skipped for what reason."""
    store = ledger.store
    policies, by_name = in_force(store), selection.named_keys(store)
    if not all(map(signature_holds, store.every(Approval))):
        raise Refusal("a signature on a change of policy is not genuine", "run: svt verify")
    claims, skipped = [], Counter[str]()
    for summary in selection.choose(store):
        if summary.status is not Status.CONFIRMED and summary.key not in by_name:
            skipped[summary.status] += 1
            continue
        standing = standing_of(store, summary.key, policies)
        if refusal := obstacle(store, standing):
            raise refusal
        signed: list[Signable] = [*standing.confirmations]
        signed += (*store.about(summary.key, Settlement), *store.about(summary.key, Withdrawal))
        if not all(map(signature_holds, signed)):
            raise Refusal(
                f"a signature on test case {summary.id!r} is not genuine", "run: svt verify"
            )
        # A citation's rule is not in the digest, so it is taken as the reviewer saw it.
        claims.append(claim_from(store, standing.confirmations[-1].basis) or standing.claim)
    return claims, skipped


def assign(
    targets: Sequence[tuple[Target, Mapping[Key, Build]]],
    tasks: Sequence[Task],
    pace: Pace,
    done: Callable[[Target], set[Key]] | None,
) -> list[Assignment]:
    assignments = []
    for target, builds in targets:
        finished = done(target) if done else set()
        # A result that --through has no bearing on belongs in the tool's own column.
        fitting = [
            task
            for task in tasks
            if not target.through or method_named(task.method).goes_through_tools
        ]
        if todo := [task for task in fitting if task.case not in finished] * pace.repeat:
            assignments.append(Assignment(target, builds, todo))
    return assignments


def findings(
    claims: Sequence[Claim], assignments: Sequence[Assignment], pace: Pace, progress: Progress
) -> Generator[list[Finding] | SvtError | str]:
    """Judged results, a segment's worth at a time, with the refusals and warnings on the way."""
    by_key = {claim.key: claim for claim in claims}
    tasks = {task.case: task for each in assignments for task in each.tasks}
    slips = {case: slips_of(by_key[case], task.files, task.twin) for case, task in tasks.items()}
    total, counter = sum(len(each.tasks) for each in assignments), itertools.count(1)
    progress("running", 0, total)
    reports = _reports(assignments, pace, lambda: progress("running", next(counter), total))
    try:
        for report in reports:
            if isinstance(report, SvtError | str):
                yield report
            else:
                yield [
                    Finding(by_key[p.case], p, verdict_on(by_key[p.case], p.steps, slips[p.case]))
                    for p in report
                ]
    finally:
        reports.close()


def _reports(
    assignments: Sequence[Assignment], pace: Pace, done_one: Callable[[], None]
) -> Generator[Report]:
    if pace.scheduler:
        from svt.running.cluster import run_on_cluster

        yield from run_on_cluster(
            pace.scheduler, assignments, pace.timeout, done_one, offline=pace.offline
        )
    elif assignments:
        # Each tool is checked as it starts. This keeps the others from being recorded before then.
        for each in assignments if len(assignments) > 1 else ():
            checked_digests(each.target, each.builds[each.target.version.key])
        jobs = pace.jobs or min(len(assignments), os.cpu_count() or 1)
        yield from run_here(assignments, jobs, pace.timeout, done_one)
