"""Running tasks on a Dask cluster. Workers return raw results; only the caller writes."""

import platform
import threading
import uuid
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from svt.errors import Refusal, SvtError
from svt.methods.steps import Step, Task
from svt.results.runs import RawRun, Target
from svt.running.runners import Assignment, Report, TargetRunner
from svt.running.session import build_request_for
from svt.running.targets import as_built
from svt.toolchain.locate import locate
from svt_adapters.protocol import CONVERT

_TASKS_PER_CHUNK = 25
_CONNECT_TIMEOUT = 15

_warm: dict[int, tuple[tuple[object, ...], TargetRunner]] = {}
"""On a worker: each thread's runner, and what it was started for."""


def run_on_cluster(
    address: str,
    assignments: Sequence[Assignment],
    timeout: float,
    done_one: Callable[[], None],
    *,
    offline: bool,
) -> Iterator[Report]:
    """Dask runs a lost worker's chunks again elsewhere, and each chunk is handed over once."""
    try:
        from distributed import Client, KilledWorker, as_completed
    except ImportError:
        raise Refusal("--scheduler needs Dask", "install svt with its 'cluster' extra") from None
    try:
        client = Client(address, timeout=_CONNECT_TIMEOUT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise Refusal(f"cannot reach the Dask scheduler at {address}: {error}") from error
    batch = uuid.uuid4().hex
    shared: dict[Step, Step] = {}
    with client:
        futures = [
            client.submit(_perform, batch, assignment.target, tasks, timeout, offline, pure=False)
            for assignment in assignments
            for start in range(0, len(assignment.tasks), _TASKS_PER_CHUNK)
            if (tasks := assignment.tasks[start : start + _TASKS_PER_CHUNK])
        ]
        try:
            for future in as_completed(futures, loop=client.loop):
                try:
                    reports = future.result()
                except KilledWorker:
                    message = "some cases killed every worker that took them"
                    reports = [Refusal(message, "see its log")]
                except Exception as error:
                    raise Refusal(
                        f"the cluster failed: {error!r}", "go on with --resume"
                    ) from error
                future.release()
                for report in reports:
                    for _ in report if isinstance(report, list) else ():
                        done_one()
                    yield (
                        [_sharing(run, shared) for run in report]
                        if isinstance(report, list)
                        else report
                    )
        finally:
            if client.status == "running":
                client.cancel(futures)
                client.run(_stop_tools, batch, on_error="ignore")


def _sharing(run: RawRun, shared: dict[Step, Step]) -> RawRun:
    """Each chunk brings its own copy of the witnesses' exports, and only one is kept."""
    return replace(run, steps=tuple(shared.setdefault(s, s) if s.witness else s for s in run.steps))


def _perform(
    batch: str, target: Target, tasks: Sequence[Task], timeout: float, offline: bool
) -> list[Report]:
    """On a worker, which finds its own build and checks it against the pins."""
    from distributed import get_worker

    name = str(get_worker().name)
    # A worker with no name goes by its address, which changes every time that it starts.
    machine = platform.node() if "://" in name else f"{platform.node()} worker {name}"
    thread = threading.get_ident()
    operations = {request.method for task in tasks for request in task.requests.values()}
    purpose = (batch, target, CONVERT in operations)
    reports: list[Report] = []
    try:
        if thread in _warm and _warm[thread][0] != purpose:
            _warm.pop(thread)[1].close()
        if thread not in _warm:
            stops = (target, *target.through)
            builds = {e.version.key: locate(build_request_for(e), offline=offline) for e in stops}
            settled = as_built(target, builds)
            _warm[thread] = purpose, TargetRunner(Assignment(settled, builds, tasks), timeout)
        runner = _warm[thread][1]
        for report in runner.verified([(task, runner.perform(task)) for task in tasks]):
            if isinstance(report, list):
                report = [replace(run, machine=machine) for run in report]
            reports.append(report)
    except SvtError as error:
        reports.append(Refusal(f"on {machine}: {error.message}", error.hint))
    return reports


def _stop_tools(batch: str) -> None:
    for thread, (purpose, runner) in list(_warm.items()):
        if purpose[0] == batch:
            del _warm[thread]
            runner.interrupt()
