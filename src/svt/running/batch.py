"""The one run loop: claims go to builds, and judged results go to a destination."""

import contextlib
import itertools
import os
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from svt.errors import Refusal, SvtError
from svt.ledger.ledger import Ledger
from svt.messages import note, report_error, warn
from svt.methods import method_named
from svt.methods.file_mistakes import Mistake
from svt.methods.mistakes import mistakes_of
from svt.methods.reference import Unavailable
from svt.methods.verdicts import verdict_on
from svt.progress import Progress
from svt.records.base import Key, sha256
from svt.records.claims import Claim
from svt.records.results import Cell, Column
from svt.results.columns import ColumnResults, columns_of_batch
from svt.results.runs import JudgedRun, RawRun, Target
from svt.results.sources import ColumnLabel
from svt.running.cluster import run_on_cluster
from svt.running.reference import reference
from svt.running.runners import Assignment, Report, run_here
from svt.running.session import DEFAULT_TIMEOUT, checked_digests
from svt.running.targets import ToolSelection, targets_for, with_builds
from svt.running.tasks import task_for
from svt.text import plural
from svt.toolchain.build import Build


@dataclass(frozen=True, kw_only=True)
class BatchOptions:
    """How a batch is run. `shard` counts from 1."""

    jobs: int | None = None
    shard: tuple[int, int] = (1, 1)
    repeat: int = 1
    timeout: float = DEFAULT_TIMEOUT
    scheduler: str | None = None
    offline: bool = False
    resume: bool = False

    def takes(self, claim: Claim) -> bool:
        """A case's shard follows from its id alone, so machines agree without talking."""
        number, count = self.shard
        return int(sha256(claim.id)[:8], 16) % count == number - 1


class Destination(Protocol):
    """Where a batch's results are kept: in the ledger, as trials, or under seal."""

    def earlier(self, column: Column) -> Iterable[Cell]:
        """The results that are already kept, which a resumed batch does not get again."""

    def keep(self, runs: Sequence[JudgedRun]) -> Iterable[JudgedRun | Refusal]:
        """Store them. Yields each as it was stored, or why it was not."""

    def counted(self, column: ColumnResults) -> ColumnResults:
        """A batch's results in one column, as they now count."""


@dataclass
class BatchResult:
    """`resumed` are the earlier results that it skipped. `refused` is set if any part was."""

    columns: list[ColumnResults] = field(default_factory=list)
    resumed: list[ColumnResults] = field(default_factory=list)
    refused: bool = False
    count: int = 0


def run_batch(
    ledger: Ledger,
    claims: Sequence[Claim],
    tools: ToolSelection,
    options: BatchOptions,
    destination: Destination,
    on_result: Callable[[JudgedRun], None],
    check_targets: Callable[[Sequence[Target]], None],
) -> BatchResult:
    """`check_targets` may refuse the batch before any tool starts."""
    batch, targets = BatchResult(), targets_for(ledger.store, tools)
    chosen = {claim.key: claim for claim in claims if options.takes(claim)}
    tasks = [task_for(ledger, claim) for claim in chosen.values()]
    if not tasks:
        note(f"shard {options.shard[0]} holds none of the {plural(len(claims), 'case')}")
        return batch
    # A cluster's workers find their own builds.
    ready: Sequence[tuple[Target, Mapping[Key, Build]]]
    ready = (
        [(target, {}) for target in targets] if options.scheduler else with_builds(targets, tools)
    )
    if not ready:
        raise Refusal("no tool could be installed", "see why: svt doctor")
    check_targets([target for target, _ in ready])

    assignments, digests = [], {case: claim.digest for case, claim in chosen.items()}
    for target, builds in ready:
        earlier = destination.earlier(target.column) if options.resume else ()
        if done := {cell.case: cell for cell in earlier if cell.case in chosen}:
            batch.resumed.append(
                ColumnResults(ColumnLabel(target.version, target.column.options), done, digests)
            )
        # A result that --through has no bearing on belongs in the tool's own column.
        fitting = (
            t for t in tasks if not target.through or method_named(t.method).goes_through_tools
        )
        if todo := [task for task in fitting if task.case not in done] * options.repeat:
            assignments.append(Assignment(target, builds, todo))
    if not assignments:
        note("there is nothing left to do")

    kept = []
    mistakes = {task.case: mistakes_of(chosen[task.case], task.files, task.twin) for task in tasks}
    unjudged: list[Unavailable] = []

    def judge(runs: Sequence[RawRun]) -> Iterator[JudgedRun]:
        for run in runs:
            try:
                yield judged(chosen[run.case], run, mistakes[run.case], options.offline)
            except Unavailable as error:
                unjudged.append(error)

    with contextlib.closing(_reports(assignments, options, ledger.progress)) as reports:
        for report in reports:
            if isinstance(report, str):
                warn(report)
                continue
            outcomes: Iterable[JudgedRun | SvtError] = (
                [report] if isinstance(report, SvtError) else destination.keep([*judge(report)])
            )
            for outcome in outcomes:
                if isinstance(outcome, SvtError):
                    report_error(outcome)
                    batch.refused = True
                else:
                    kept.append(outcome)
                    on_result(outcome)
    if unjudged:
        # As with a tool that cannot be installed, that fails only a batch that has nothing else.
        problem = f"{plural(len(unjudged), 'run')} with no result: {unjudged[0].message}"
        report_error(Refusal(problem, unjudged[0].hint), "skipped" if kept else "error")
        batch.refused |= not kept
    batch.count = len(kept)
    batch.columns = [destination.counted(column) for column in columns_of_batch(kept)]
    return batch


def judged(
    claim: Claim, run: RawRun, mistakes: Sequence[Mistake], offline: bool = False
) -> JudgedRun:
    return JudgedRun(claim, run, verdict_on(claim, run.steps, mistakes, reference(offline)))


def _reports(
    assignments: Sequence[Assignment], options: BatchOptions, progress: Progress
) -> Generator[Report]:
    total, counter = sum(len(each.tasks) for each in assignments), itertools.count(1)
    progress("running", 0, total)

    def done_one() -> None:
        progress("running", next(counter), total)

    if options.scheduler:
        address, offline = options.scheduler, options.offline
        yield from run_on_cluster(address, assignments, options.timeout, done_one, offline=offline)
    elif assignments:
        # Each tool is checked as it starts. This keeps the others from being recorded before then.
        for assignment in assignments if len(assignments) > 1 else ():
            checked_digests(assignment.target, assignment.builds[assignment.target.version.key])
        jobs = options.jobs or min(len(assignments), os.cpu_count() or 1)
        yield from run_here(assignments, jobs, options.timeout, done_one)
