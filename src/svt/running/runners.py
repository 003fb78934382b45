"""Running tasks on this machine: each runner is a thread with its own running tool."""

import math
import queue
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeAlias

from svt.errors import Refusal, SvtError
from svt.methods import method_named
from svt.methods.steps import Step, Task
from svt.records.base import Key, id_in, now
from svt.results.runs import RawRun, Target
from svt.running.session import ControlFailed, Stopped, ToolSession, verifying_each_answer
from svt.toolchain.build import Build
from svt.waiting import next_in
from svt_adapters.protocol import Crashed

SEGMENT_RUNS = 1000
# Controls run before each hand-over, so slow ones run more rarely: about a tenth of the time.
_SECONDS_BETWEEN_CHECKS = (3.0, 20.0)

Report: TypeAlias = list[RawRun] | SvtError | str
"""Verified results, why some results are missing, or a warning."""


@dataclass(frozen=True)
class Assignment:
    """The tasks for one target. `builds` are by version, its own and those it goes through."""

    target: Target
    builds: Mapping[Key, Build]
    tasks: Sequence[Task]


class TargetRunner:
    """Runs tasks on one target, and verifies their results."""

    def __init__(self, assignment: Assignment, timeout: float) -> None:
        self._target = target = assignment.target
        operations = frozenset(name for task in assignment.tasks for name in task.operations)
        self._sessions = [
            ToolSession(each, assignment.builds[each.version.key], timeout, operations)
            for each in (target, *target.through)
        ]

    def perform(self, task: Task) -> RawRun:
        """The result does not count until it has been through `verified`."""
        started = now()
        steps = method_named(task.method).perform(task, self._sessions)
        return RawRun(task.case, self._target, started, tuple(steps))

    def verified(self, done: Sequence[tuple[Task, RawRun]]) -> list[Report]:
        """Run the controls, and ask again whatever they do not verify. Results keep their order."""
        results: dict[int, RawRun] = {}
        notes = list(self._verify(dict(enumerate(done)), results))
        return [*notes, [results[number] for number in sorted(results)]] if results else [*notes]

    def _verify(
        self, done: Mapping[int, tuple[Task, RawRun]], results: dict[int, RawRun]
    ) -> Iterator[SvtError | str]:
        """Tasks are asked in ever smaller groups, until the one that spoils the tool is alone."""
        failures = [each for session in self._sessions if (each := session.check_controls())]
        again, alone = [], []
        for number, (task, result) in done.items():
            if all(step.is_verified for step in result.steps):
                results[number] = result
            elif len(done) == 1 or any(map(_ended_its_process, result.steps)):
                alone.append((number, task))
            else:
                again.append((number, task))
        if failures and len(again) > 1:
            yield f"{failures[0]}; its last {len(again)} answers are asked for again"
        half = len(again) // 2 if len(again) == len(done) else 0
        for group in filter(None, (again[:half], again[half:])):
            yield from self._verify({n: (task, self.perform(task)) for n, task in group}, results)
        for number, task in alone:
            try:
                with verifying_each_answer(self._sessions):
                    results[number] = self.perform(task)
            except ControlFailed as error:
                case = f"after test case {id_in(task.case)!r}"
                yield Refusal(f"{case}, {error}; that answer is discarded", error.hint)

    def interrupt(self) -> None:
        for session in self._sessions:
            session.interrupt()

    def close(self) -> None:
        for session in self._sessions:
            session.close()


def _ended_its_process(step: Step) -> bool:
    return step.interrupted or isinstance(step.observation, Crashed)


def run_here(
    assignments: Sequence[Assignment], jobs: int, timeout: float, done_one: Callable[[], None]
) -> Generator[Report]:
    """Reports as they come. However the caller stops reading, every tool is ended."""
    reports: queue.SimpleQueue[Report | BaseException | None] = queue.SimpleQueue()
    stop = threading.Event()
    backlogs = [deque(assignment.tasks) for assignment in assignments]
    runners = [
        (TargetRunner(assignment, timeout), backlog)
        for turn in range(math.ceil(jobs / len(assignments)))
        for assignment, backlog in zip(assignments, backlogs, strict=True)
        if turn < len(backlog)
    ]

    def work(runner: TargetRunner, backlog: deque[Task]) -> None:
        try:
            for results in _verified_reports(runner, backlog, stop, done_one):
                reports.put(results)
        except Stopped:
            pass
        except BaseException as error:
            backlog.clear()
            reports.put(error)
        finally:
            reports.put(None)
            runner.close()

    with ThreadPoolExecutor(jobs) as pool:
        try:
            for each in runners:
                pool.submit(work, *each)
            working = len(runners)
            while working:
                report = next_in(reports)
                if report is None:
                    working -= 1
                elif isinstance(report, list | SvtError | str):
                    yield report
                else:
                    raise report
        finally:
            stop.set()
            for runner, _ in runners:
                runner.interrupt()


def _verified_reports(
    runner: TargetRunner, backlog: deque[Task], stop: threading.Event, done_one: Callable[[], None]
) -> Iterator[Report]:
    pending: list[tuple[Task, RawRun]] = []
    least, most = _SECONDS_BETWEEN_CHECKS
    pause, due = least, math.inf
    while not stop.is_set():
        try:
            task = backlog.popleft()
        except IndexError:
            task = None
        if task:
            pending.append((task, runner.perform(task)))
            due = min(due, time.monotonic() + pause)
            done_one()
        if pending and (not task or len(pending) == SEGMENT_RUNS or time.monotonic() >= due):
            before = time.monotonic()
            yield from runner.verified(pending)
            pause = min(most, max(least, 10 * (time.monotonic() - before)))
            pending, due = [], math.inf
        if not task:
            return
