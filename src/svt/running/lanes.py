"""Running tasks on this machine: each lane is a thread with a warm tool of its own."""

import contextlib
import math
import queue
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeAlias

from svt.errors import SvtError
from svt.records.base import Key, now
from svt.running.procedures import procedure_for
from svt.running.station import Station, Stopped
from svt.running.steps import Performance, Target, Task
from svt.toolchain.build import Build

SEGMENT_RUNS = 1000
# Controls run before each hand-over, so slow ones run more rarely: about a tenth of the time.
_SECONDS_BETWEEN_CHECKS = (3.0, 20.0)

Report: TypeAlias = list[Performance] | SvtError
"""Results that controls have vouched for, or why a target can give no more."""


@dataclass(frozen=True)
class Assignment:
    """The tasks for one target. `builds` are by version, its own and those it goes through."""

    target: Target
    builds: Mapping[Key, Build]
    tasks: Sequence[Task]


class Lane:
    """The stations for one target."""

    def __init__(self, assignment: Assignment, timeout: float) -> None:
        self._target = target = assignment.target
        methods = frozenset(r.method for task in assignment.tasks for r in task.requests.values())
        self._stations = [
            Station(each, assignment.builds[each.version.key], timeout, methods)
            for each in (target, *target.through)
        ]

    def perform(self, task: Task) -> Performance:
        started = now()
        steps = procedure_for(task.method).perform(task, self._stations)
        return Performance(task.case, self._target, started, tuple(steps))

    def check_controls(self) -> None:
        for station in self._stations:
            station.check_controls()

    def interrupt(self) -> None:
        for station in self._stations:
            station.interrupt()

    def close(self) -> None:
        for station in self._stations:
            station.close()


def run_here(
    assignments: Sequence[Assignment], jobs: int, timeout: float, done_one: Callable[[], None]
) -> Iterator[Report]:
    """Reports as they come. However the caller stops reading, every tool is ended."""
    reports: queue.SimpleQueue[Report | BaseException | None] = queue.SimpleQueue()
    stop = threading.Event()
    backlogs = [deque(each.tasks) for each in assignments]
    lanes = [
        (Lane(assignment, timeout), backlog)
        for turn in range(math.ceil(jobs / len(assignments)))
        for assignment, backlog in zip(assignments, backlogs, strict=True)
        if turn < len(backlog)
    ]

    def work(lane: Lane, backlog: deque[Task]) -> None:
        try:
            for results in _vouched_for(lane, backlog, stop, done_one):
                reports.put(results)
        except Stopped:
            pass
        except BaseException as error:
            backlog.clear()
            reports.put(error)
        finally:
            reports.put(None)
            lane.close()

    with ThreadPoolExecutor(jobs) as pool:
        try:
            for each in lanes:
                pool.submit(work, *each)
            working = len(lanes)
            while working:
                # Waking now and then lets Ctrl-C through on Windows.
                with contextlib.suppress(queue.Empty):
                    report = reports.get(timeout=0.5)
                    if report is None:
                        working -= 1
                    elif isinstance(report, list | SvtError):
                        yield report
                    else:
                        raise report
        finally:
            stop.set()
            for lane, _ in lanes:
                lane.interrupt()


def _vouched_for(
    lane: Lane, backlog: deque[Task], stop: threading.Event, done_one: Callable[[], None]
) -> Iterator[list[Performance]]:
    pending: list[Performance] = []
    least, most = _SECONDS_BETWEEN_CHECKS
    pause, due = least, math.inf
    while not stop.is_set():
        try:
            task = backlog.popleft()
        except IndexError:
            task = None
        if task:
            pending.append(lane.perform(task))
            due = min(due, time.monotonic() + pause)
            done_one()
        if pending and (not task or len(pending) == SEGMENT_RUNS or time.monotonic() >= due):
            before = time.monotonic()
            lane.check_controls()
            pause = min(most, max(least, 10 * (time.monotonic() - before)))
            yield pending
            pending, due = [], math.inf
        if not task:
            return
