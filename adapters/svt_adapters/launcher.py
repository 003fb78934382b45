"""A program that reports to the watchdog, leaves the network if asked, and starts the tool.

It registers before the tool starts, so killing svt at any moment cannot orphan the tool.
On Linux it stays as the tool's parent and subreaper, so that no daemon escapes.
It runs as a script on POSIX systems, with the standard library only.
"""

import contextlib
import ctypes
import fcntl
import os
import resource
import signal
import socket
import struct
import sys
from collections.abc import Iterator

_NEW_USER, _NEW_NETWORK = 0x10000000, 0x40000000
_SET_INTERFACE_FLAGS, _UP = 0x8914, 0x1
_SET_PARENT_DEATH_SIGNAL, _SET_CHILD_SUBREAPER = 1, 36
_AWAITED = {signal.SIGCHLD, signal.SIGTERM}
_LIBC = ctypes.CDLL(None, use_errno=True)


def leave_network() -> None:
    """Move to a Linux network namespace that holds a private loopback and nothing else."""
    user, group = os.getuid(), os.getgid()
    if _LIBC.unshare(_NEW_USER | _NEW_NETWORK):
        raise OSError(ctypes.get_errno(), "cannot create a network namespace")
    for name, text in (
        ("setgroups", "deny"),
        ("uid_map", f"{user} {user} 1"),
        ("gid_map", f"{group} {group} 1"),
    ):
        descriptor = os.open(f"/proc/self/{name}", os.O_WRONLY)
        os.write(descriptor, text.encode())
        os.close(descriptor)
    with socket.socket() as handle:
        fcntl.ioctl(handle, _SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", _UP))


def fork_under_subreaper(lifeline: int) -> None:
    """Returns in the child. The parent exits as the child did, once no descendant is left.

    It closes the descriptor `lifeline` as soon as the child itself has exited.
    """
    signal.pthread_sigmask(signal.SIG_BLOCK, _AWAITED)
    _LIBC.prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    if not (tool := os.fork()):
        # A signal that the tool sends to its own process group must not reach the launcher.
        os.setsid()
        _LIBC.prctl(_SET_PARENT_DEATH_SIGNAL, signal.SIGKILL, 0, 0, 0)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, _AWAITED)
        return
    os.closerange(0, 3)
    code = os.waitstatus_to_exitcode(_reap_all(tool, lifeline))
    if code < 0:
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        _LIBC.signal(-code, None)
        # svt may have sent SIGTERM by now, which must not take the place of the tool's signal.
        signal.pthread_sigmask(signal.SIG_UNBLOCK, {-code})
        signal.raise_signal(-code)
    os._exit(code)


def _reap_all(tool: int, lifeline: int) -> int:
    """Returns the tool's wait status. After SIGTERM, each child is killed as it is adopted."""
    status, ending = None, False
    with contextlib.suppress(ChildProcessError):
        while not ending or _kill([*_children(), *([-tool, tool] if status is None else [])]):
            pid, reaped = os.waitpid(-1, 0 if ending else os.WNOHANG)
            if pid == tool:
                status = reaped
                os.close(lifeline)
            elif not pid:
                ending = signal.sigwait(_AWAITED) == signal.SIGTERM
    return status or 0


def _children() -> Iterator[int]:
    """Not every kernel has a `children` file, so this reads each process's parent id."""
    with contextlib.suppress(OSError):
        for pid in filter(str.isdigit, os.listdir("/proc")):  # noqa: PTH208
            with contextlib.suppress(OSError, IndexError), open(f"/proc/{pid}/stat", "rb") as stat:  # noqa: PTH123
                if int(stat.read().rpartition(b")")[2].split()[1]) == os.getpid():
                    yield int(pid)


def _kill(pids: list[int]) -> bool:
    """Whether any could be killed. Waiting for one that cannot would block svt."""
    killed = False
    for pid in pids:
        with contextlib.suppress(OSError):
            os.kill(pid, signal.SIGKILL)
            killed = True
    return killed


def main(watchdog: str, lifeline: str, network: str, *command: str) -> None:
    os.write(int(watchdog), b"+%d\n" % os.getpid())
    os.close(int(watchdog))
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    try:
        if network == "off":
            leave_network()
        if sys.platform == "linux":
            # The tool must not inherit it, and the parent closes descriptors 0 to 2 early.
            moved = fcntl.fcntl(int(lifeline), fcntl.F_DUPFD_CLOEXEC, 3)
            os.close(int(lifeline))
            fork_under_subreaper(moved)
        os.execvp(command[0], command)
    except OSError as error:
        print(f"cannot start {os.path.basename(command[0])}: {error.strerror}", file=sys.stderr)  # noqa: PTH119
        sys.exit(127)


if __name__ == "__main__":
    main(*sys.argv[1:])
