"""A tool's process: lines in and out, under a time limit and an output cap."""

import contextlib
import subprocess
import threading
from collections.abc import Callable
from typing import IO

from svt_adapters.protocol import Died, LimitReached, Output

OUTPUT_CAP = 16 * 1024 * 1024
OVER_THE_CAP = f"the output passed the cap of {OUTPUT_CAP // 2**20} MB"


def out_of_time(timeout: float) -> str:
    return f"no answer within the time limit of {timeout:g} s"


class Child:
    """Both output streams are drained all the time, so the tool can never block on them."""

    def __init__(
        self,
        process: "subprocess.Popen[bytes]",
        end: Callable[[], None],
        exited: threading.Event | None = None,
    ) -> None:
        self._process = process
        self._end = end
        self._wait_for_exit = exited.wait if exited else process.wait
        self._changed = threading.Condition()
        self._stdout, self._stderr = bytearray(), bytearray()
        self._open_streams = 2
        self._flooded = False
        for stream, buffer in ((process.stdout, self._stdout), (process.stderr, self._stderr)):
            threading.Thread(target=self._drain, args=(stream, buffer), daemon=True).start()

    @property
    def exit_code(self) -> int | None:
        """None while the process runs."""
        return self._process.poll()

    def exchange(self, line: bytes, timeout: float, command: str) -> Output:
        """Send one line and return the next line of stdout, with the stderr that came meanwhile.

        `command` describes the request in the output. Raises `Interrupted`.
        """
        # A tool that has stopped reading must not be able to block us past the time limit.
        threading.Thread(target=self._send, args=(line + b"\n",), daemon=True).start()
        return self.read_line(timeout, command)

    def read_line(self, timeout: float, command: str) -> Output:
        """The next line of stdout. Raises `Interrupted`."""
        self._wait(lambda: b"\n" in self._stdout, timeout, command)
        with self._changed:
            if end := self._stdout.find(b"\n") + 1:
                return self._take(command, 0, end)
        output = self.stop(command)
        raise Died(f"the process ended with exit code {output.exit_code}", output)

    def finish(self, timeout: float, command: str) -> Output:
        """Wait for the process to end by itself. Raises `LimitReached`."""
        assert self._process.stdin
        self._process.stdin.close()
        self._wait(lambda: False, timeout, command)
        return self.stop(command)

    def take_output(self, command: str) -> Output:
        """All that the process has written since output was last taken."""
        with self._changed:
            return self._take(command, self.exit_code or 0, len(self._stdout))

    def stop(self, command: str) -> Output:
        """End the process and all that it started, and return its remaining output."""
        with self._changed:
            ending = not self._open_streams
        if ending:
            # Its streams close a moment before its own exit code can be read.
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._wait_for_exit(5)
        self._end()
        with self._changed:
            self._changed.wait_for(lambda: not self._open_streams, 5)
        return self.take_output(command)

    def _wait(self, ready: Callable[[], bool], timeout: float, command: str) -> None:
        with self._changed:
            in_time = self._changed.wait_for(
                lambda: self._flooded or not self._open_streams or ready(), timeout
            )
        if self._flooded or not in_time:
            reason = OVER_THE_CAP if self._flooded else out_of_time(timeout)
            raise LimitReached(reason, self.stop(command))

    def _take(self, command: str, exit_code: int, length: int) -> Output:
        output = Output(command, exit_code, bytes(self._stdout[:length]), bytes(self._stderr))
        del self._stdout[:length], self._stderr[:]
        return output

    def _send(self, data: bytes) -> None:
        assert self._process.stdin
        with contextlib.suppress(OSError, ValueError):
            unsent = memoryview(data)
            while unsent:
                unsent = unsent[self._process.stdin.write(unsent) :]

    def _drain(self, stream: IO[bytes], buffer: bytearray) -> None:
        with stream:
            while chunk := stream.read(1 << 16):
                with self._changed:
                    room = OUTPUT_CAP - len(self._stdout) - len(self._stderr)
                    buffer += chunk[:room]
                    self._flooded |= len(chunk) > room
                    self._changed.notify_all()
        with self._changed:
            self._open_streams -= 1
            self._changed.notify_all()
