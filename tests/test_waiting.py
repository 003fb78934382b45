"""Ctrl-C ends a wait for another thread, even if it is that thread that gets the signal."""

import queue
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from svt.waiting import map_in, next_in, result_of


def through_a_queue(pool, work):
    items = queue.SimpleQueue()
    pool.submit(lambda: items.put(work()))
    return next_in(items)


WAITS = {
    "queue": through_a_queue,
    "future": lambda pool, work: result_of(pool.submit(work)),
    "map": lambda pool, work: map_in(pool, lambda _: work(), [1]),
}


@pytest.mark.parametrize("name", WAITS)
def test_ctrl_c_is_noticed_while_the_work_still_hangs(name):
    released, gave_up = threading.Event(), threading.Event()

    def hang():
        time.sleep(0.1)
        signal.raise_signal(signal.SIGINT)
        if not released.wait(20):
            gave_up.set()

    with ThreadPoolExecutor(1) as pool:
        with pytest.raises(KeyboardInterrupt):
            WAITS[name](pool, hang)
        released.set()
    assert not gave_up.is_set()


def test_a_timeout_of_the_work_itself_is_raised_and_not_waited_out():
    def time_out():
        raise TimeoutError

    with ThreadPoolExecutor(1) as pool, pytest.raises(TimeoutError):
        result_of(pool.submit(time_out))
