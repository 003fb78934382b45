"""A program that outlives svt just long enough to end its tools and remove their folder.

It reads `+PID` and `-PID` lines. Its input closes when svt ends in any way, SIGKILL included.
It runs as a script, with the standard library only.
"""

import contextlib
import os
import shutil
import signal
import subprocess
import sys
import time


def end_tree(pid: int) -> None:
    """End a process that leads its own group, and all that it started."""
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(pid)], capture_output=True)
    else:
        # On Linux, SIGTERM has the launcher kill all its descendants before it exits.
        with contextlib.suppress(ProcessLookupError, PermissionError):
            if sys.platform == "linux":
                os.kill(pid, signal.SIGTERM)
            else:
                os.killpg(pid, signal.SIGKILL)


def main(folder: str) -> None:
    running: set[int] = set()
    for line in sys.stdin:
        (running.add if line[0] == "+" else running.discard)(int(line[1:]))
    for pid in running:
        end_tree(pid)
    if running:
        # A tool that is not dead yet could still write into the folder.
        time.sleep(0.2)
    shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    main(sys.argv[1])
