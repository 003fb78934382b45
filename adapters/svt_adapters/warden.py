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
from pathlib import Path


def end_tree(pid: int) -> None:
    """End a process that leads its own group, and all that it started."""
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(pid)], capture_output=True)
    else:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGKILL)


def end_strays(folder: str) -> None:
    """On Linux, end the daemons too. They left their group, but still have the sandbox's home."""
    mark = os.fsencode(f"HOME={folder}/home")
    for path in Path("/proc").glob("[0-9]*") if sys.platform == "linux" else ():
        with contextlib.suppress(OSError):
            if mark in (path / "environ").read_bytes().split(b"\0"):
                os.kill(int(path.name), signal.SIGKILL)


def main(folder: str) -> None:
    running: set[int] = set()
    for line in sys.stdin:
        (running.add if line[0] == "+" else running.discard)(int(line[1:]))
    for pid in running:
        end_tree(pid)
    end_strays(folder)
    shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    main(sys.argv[1])
