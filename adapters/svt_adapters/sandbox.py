"""Where a tool runs: a fresh home, a clean environment, no network. It ends when svt does."""

import contextlib
import functools
import itertools
import os
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

from svt_adapters.child import Child
from svt_adapters.protocol import ToolUnavailable
from svt_adapters.watchdog import end_tree

_BARE_PYTHON = (sys.executable, "-I", "-S")
_HERE = Path(__file__).parent
_LAUNCHER = (*_BARE_PYTHON, str(_HERE / "launcher.py"))
_WINDOWS_NEEDS = ("SYSTEMROOT", "SYSTEMDRIVE", "COMSPEC", "PATHEXT", "WINDIR")


@functools.cache
def can_leave_network() -> bool:
    """Whether this system lets an unprivileged process give up the network."""
    if sys.platform != "linux":
        return False
    probe = [*_LAUNCHER, "1", "2", "off", *_BARE_PYTHON, "-c", ""]
    return subprocess.run(probe, capture_output=True).returncode == 0


def _own_group() -> dict[str, Any]:
    """Keeps the terminal's Ctrl-C from a child, where it would look like a crash."""
    if sys.platform == "win32":
        return {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    return {"start_new_session": True}


def _await_exit(process: "subprocess.Popen[bytes]", reader: int, exited: threading.Event) -> None:
    """On Linux `process` is the launcher, which outlives a tool that leaves a child behind."""
    with os.fdopen(reader, "rb") as lifeline:
        if sys.platform == "linux":
            lifeline.read()
        else:
            process.wait()
    exited.set()


class Sandbox:
    """The environment of one worker.

    `variables` and `files` (by their path under the fresh home) come from the user's
    configuration, for example to give a tool its licence.
    """

    def __init__(
        self,
        *,
        allow_network: bool = False,
        variables: Mapping[str, str] | None = None,
        files: Mapping[str, Path] | None = None,
    ) -> None:
        self.has_network = allow_network or not can_leave_network()
        # Sockets live here too, and their paths must stay short.
        parent = "/tmp" if os.name == "posix" and len(tempfile.gettempdir()) > 60 else None
        self.folder = Path(tempfile.mkdtemp(prefix="svt-", dir=parent)).resolve()
        self.home = self.folder / "home"
        self._variables = dict(variables or {})
        self._stages = itertools.count()
        self._running: dict[subprocess.Popen[bytes], threading.Event] = {}
        self._lock = threading.RLock()
        self._watchdog = subprocess.Popen(
            [*_BARE_PYTHON, str(_HERE / "watchdog.py"), str(self.folder)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            **_own_group(),
        )
        assert self._watchdog.stdin
        self._to_watchdog = self._watchdog.stdin
        (self.home / "tmp").mkdir(parents=True)
        for name, source in (files or {}).items():
            (self.home / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, self.home / name)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def spawn(
        self,
        command: Sequence[str | Path],
        *,
        env: Mapping[str, str] | None = None,
        cwd: Path | None = None,
    ) -> Child:
        """Start a program. Each has a loopback of its own, so talk to it by pipe or socket file."""
        arguments = [str(part) for part in command]
        settings = _own_group()
        with self._lock:
            if self._to_watchdog.closed:
                raise ToolUnavailable("the tool was stopped")
            reader, lifeline = os.pipe()
            if os.name == "posix":
                watchdog = self._to_watchdog.fileno()
                network = "on" if self.has_network else "off"
                arguments[:0] = [*_LAUNCHER, str(watchdog), str(lifeline), network]
                settings["pass_fds"] = (watchdog, lifeline)
            try:
                process = subprocess.Popen(
                    arguments,
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.PIPE,
                    bufsize=0,
                    cwd=cwd or self.home,
                    env={**self._environment(), **(env or {})},
                    **settings,
                )
            except OSError as error:
                os.close(reader)
                raise ToolUnavailable(f"cannot start {command[0]}: {error.strerror}") from error
            finally:
                os.close(lifeline)
            self._to_watchdog.write(b"+%d\n" % process.pid)
            exited = self._running[process] = threading.Event()
        threading.Thread(target=_await_exit, args=(process, reader, exited), daemon=True).start()
        return Child(process, lambda: self._end(process), exited)

    @property
    def is_closed(self) -> bool:
        """A worker with no process of its own learns from this that it must stop."""
        return self._to_watchdog.closed

    def running(self) -> frozenset[int]:
        """The ids of the processes that were spawned here and have not ended."""
        with self._lock:
            return frozenset(
                process.pid
                for process, exited in self._running.items()
                if process.poll() is None and not exited.is_set()
            )

    @contextlib.contextmanager
    def staged(self, files: Mapping[str, bytes]) -> Iterator[Path]:
        """A new folder that holds these files and nothing else."""
        folder = self.folder / f"case-{next(self._stages)}"
        folder.mkdir()
        try:
            for name, content in files.items():
                if Path(name).name != name:
                    raise ValueError(f"{name!r} is not a plain file name")
                (folder / name).write_bytes(content)
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)

    def close(self) -> None:
        """End every process and remove the folder. Any thread may call this, more than once."""
        with self._lock:
            for process in list(self._running):
                self._end(process)
            self._to_watchdog.close()
        self._watchdog.wait()

    def _end(self, process: "subprocess.Popen[bytes]") -> None:
        with self._lock:
            if process not in self._running:
                return
            del self._running[process]
            # On Linux the launcher exits last, and once it has, its pid may have been reused.
            if sys.platform != "linux" or process.poll() is None:
                end_tree(process.pid)
            self._to_watchdog.write(b"-%d\n" % process.pid)
            process.wait()
            assert process.stdin
            process.stdin.close()

    def _environment(self) -> dict[str, str]:
        home, temporary = str(self.home), str(self.home / "tmp")
        return {
            **{name: os.environ[name] for name in _WINDOWS_NEEDS if name in os.environ},
            "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.defpath]),
            "LANG": "C.UTF-8",
            "TZ": "UTC",
            **dict.fromkeys(("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"), home),
            **dict.fromkeys(("TMPDIR", "TEMP", "TMP"), temporary),
            **self._variables,
        }
