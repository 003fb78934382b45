"""Reads a Go program's build information without running it."""

import mmap
import re
from pathlib import Path

from svt_adapters.protocol import ToolUnavailable


def program_name(binary: Path) -> str | None:
    """The last part of the main package's path, such as `sysml-grpc`."""
    return _search(binary, rb"path\t[\w./-]{1,200}/cmd/([\w.-]{1,80})\nmod\t")


def commit_of(binary: Path) -> str | None:
    """The commit that it was built from, unless the work tree had changes."""
    if _search(binary, rb"build\tvcs\.modified=(true)\n"):
        return None
    return _search(binary, rb"build\tvcs\.revision=([0-9a-f]{40})\n") or _search(
        binary, rb"-X main\.Commit=([0-9a-f]{7,40})\b"
    )


def _search(binary: Path, pattern: bytes) -> str | None:
    if not binary.is_file() or not binary.stat().st_size:
        return None
    try:
        with (
            binary.open("rb") as file,
            mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data,
        ):
            return next((bytes(match).decode() for match in re.findall(pattern, data)), None)
    except OSError as error:
        raise ToolUnavailable(f"cannot read {binary}: {error.strerror}") from error
