"""Showing progress on stderr."""

import contextlib
import sys
import threading
import time
from collections.abc import Iterator
from typing import Any

from svt.messages import note
from svt.progress import Progress
from svt.text import one_line


@contextlib.contextmanager
def progress_bars() -> Iterator[Progress]:
    """Bars on a terminal, a line now and then in a log, and nothing for quick work."""
    if not sys.stderr.isatty():
        yield _Logged()
        return
    with contextlib.closing(_Bars()) as bars:
        yield bars


class _Logged:
    def __init__(self) -> None:
        self._last = time.monotonic()

    def __call__(self, task: str, done: int, total: int) -> None:
        if time.monotonic() - self._last > 10:
            self._last = time.monotonic()
            note(f"{task}: {done:,} of {total:,}")


class _Bars:
    """A bar is on the screen only while its task is unfinished."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._bars: Any = None
        self._tasks: dict[str, int] = {}

    def __call__(self, task: str, done: int, total: int) -> None:
        with self._lock:
            if done >= total:
                if task in self._tasks:
                    self._bars.remove_task(self._tasks.pop(task))
                if not self._tasks:
                    self.close()
            elif task in self._tasks:
                self._bars.update(self._tasks[task], completed=done, total=total)
            else:
                self._bars = self._bars or self._started()
                self._tasks[task] = self._bars.add_task(one_line(task), completed=done, total=total)

    def close(self) -> None:
        if self._bars:
            self._bars.stop()
        self._bars = None

    @staticmethod
    def _started() -> Any:
        from rich import progress
        from rich.console import Console

        bars = progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.MofNCompleteColumn(),
            progress.TimeElapsedColumn(),
            console=Console(stderr=True, soft_wrap=True),
            transient=True,
            redirect_stdout=sys.stdout.isatty(),
        )
        bars.start()
        return bars
