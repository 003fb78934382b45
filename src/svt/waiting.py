"""Waiting for other threads, so that Ctrl-C always gets through.

Python handles a signal only when its main thread next runs. A wait with no time limit sleeps
through one that comes just before it or goes to another thread, and on Windows through every one.
"""

import contextlib
import queue
from collections.abc import Callable, Iterable
from concurrent.futures import Executor, Future, wait
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

_POLL_SECONDS = 0.2


def next_in(items: queue.SimpleQueue[T]) -> T:
    while True:
        with contextlib.suppress(queue.Empty):
            return items.get(timeout=_POLL_SECONDS)


def result_of(future: Future[T]) -> T:
    # `result(timeout)` would not tell our time limit from a TimeoutError of the work.
    while not future.done():
        wait([future], _POLL_SECONDS)
    return future.result()


def map_in(pool: Executor, work: Callable[[T], R], items: Iterable[T]) -> list[R]:
    """Like `pool.map`: the results in order, and after an error no further item is started."""
    futures = [pool.submit(work, item) for item in items]
    try:
        return list(map(result_of, futures))
    finally:
        for future in futures:
            future.cancel()
