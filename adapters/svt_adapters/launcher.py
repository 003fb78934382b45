"""A program that reports to the warden, leaves the network if asked, and becomes the tool.

Reporting from here, before the tool exists, leaves no moment at which a kill could orphan it.
It runs as a script on POSIX systems, with the standard library only.
"""

import os
import signal
import sys

_NEW_USER, _NEW_NETWORK = 0x10000000, 0x40000000
_SET_INTERFACE_FLAGS, _UP = 0x8914, 0x1


def leave_network() -> None:
    """Move to a Linux network namespace that holds a private loopback and nothing else."""
    import ctypes
    import fcntl
    import socket
    import struct

    user, group = os.getuid(), os.getgid()
    if ctypes.CDLL(None, use_errno=True).unshare(_NEW_USER | _NEW_NETWORK):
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


def main(warden: str, network: str, *command: str) -> None:
    os.write(int(warden), b"+%d\n" % os.getpid())
    os.close(int(warden))
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    try:
        if network == "off":
            leave_network()
        os.execvp(command[0], command)
    except OSError as error:
        print(f"cannot start {os.path.basename(command[0])}: {error.strerror}", file=sys.stderr)  # noqa: PTH119
        sys.exit(127)


if __name__ == "__main__":
    main(*sys.argv[1:])
