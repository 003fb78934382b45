"""Atomic file writes, and checks on output paths. A crash never leaves a partial file."""

import os
import stat
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path

from svt.errors import Refusal

# The kernel's own limit, which ends a loop of links.
_MAX_LINKS = 40


def write(
    path: Path,
    content: bytes,
    scratch: Path | None = None,
    *,
    lasting: bool = True,
    mode: int | None = None,
) -> None:
    """Write beside `path`, or in a `scratch` folder on the same disk, and then rename.

    A link at `path` is replaced, never followed, so this is for names that svt chooses.
    `lasting=False` skips fsync, for files that can be regenerated.
    """
    new_folders = [folder for folder in path.parents if not folder.exists()]
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = (scratch or path.parent) / f".{os.urandom(8).hex()}.tmp"
    try:
        with temporary.open("wb") as file:
            if mode is not None:
                temporary.chmod(mode)
            file.write(content)
            file.flush()
            if lasting:
                os.fsync(file.fileno())
        temporary.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        if temporary.exists():
            temporary.unlink()
    for entry in (path, *new_folders) if lasting else ():
        sync_folder(entry.parent)


def write_output(path: Path, content: bytes, *, append: bool = False) -> None:
    """Write to a path that the user named. Call `require_distinct` before the work starts.

    A link is written through, and a file keeps its mode. A FIFO, a device or a descriptor such
    as /dev/stdout is written to, never replaced.
    """
    try:
        descriptor, status = _descriptor(path), _status(path)
        target = Path(os.path.realpath(path))
        if descriptor is not None:
            # Opening the path again would truncate a redirected file, or write at another offset.
            sys.stdout.flush()
            sys.stderr.flush()
            with open(descriptor, "wb", closefd=False) as file:
                file.write(content)
        elif status and (append or not stat.S_ISREG(status.st_mode)):
            with path.open("ab" if append else "wb") as file:
                file.write(content)
        elif append:
            target.parent.mkdir(parents=True, exist_ok=True)
            with target.open("ab") as file:
                file.write(content)
        else:
            write(target, content, mode=stat.S_IMODE(status.st_mode) if status else None)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error


def is_stream(path: Path) -> bool:
    """Whether `path` is a FIFO, a device or a descriptor, which holds nothing to read back."""
    status = _status(path)
    is_special = status and not (stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode))
    return bool(is_special) or _descriptor(path) is not None


def require_distinct(
    outputs: Mapping[str, Path | None], inputs: Iterable[tuple[str, Path | None]] = ()
) -> None:
    """Refuse an output that would overwrite an input, another output or a ledger's own files.

    Each path comes with the name of its option or argument. `None` is an option not given.
    """
    taken = [(name, path) for name, path in inputs if path]
    for option, path in outputs.items():
        if path is None:
            continue
        hint = f"give {option} another path"
        if root := _ledger_holding(path):
            raise Refusal(f"{option} {path} would write into the ledger at {root}", hint)
        for name, other in taken:
            if _identity(path) == _identity(other) and not (is_stream(path) and is_stream(other)):
                raise Refusal(f"{option} {path} is the same file as {name} {other}", hint)
        taken.append((option, path))


def require_inside(folder: Path, names: Iterable[str]) -> None:
    """Refuse files that would land outside an output folder, or among a ledger's own.

    A cloned repository may hold links. `write` replaces a link to a file, but would follow a
    link to a folder.
    """
    top = os.path.realpath(folder)
    for parent in sorted({(folder / name).parent for name in names}):
        if not Path(os.path.realpath(parent)).is_relative_to(top):
            hint = "remove the link, or write into another folder"
            raise Refusal(f"{parent} leads out of {folder} through a link", hint)
        if root := _ledger_holding(parent):
            raise Refusal(f"{parent} is part of the ledger at {root}", "write into another folder")


def _status(path: Path) -> os.stat_result | None:
    try:
        return path.stat()
    except FileNotFoundError:
        return None


def _identity(path: Path) -> tuple[int, int] | str:
    """Equal for all the names of one file, whether or not it exists yet."""
    resolved = os.path.realpath(path)
    # `missing/../file` has no status of its own, but a write would reach `file`.
    status = _status(path) or _status(Path(resolved))
    return (status.st_dev, status.st_ino) if status else os.path.normcase(resolved)


def _descriptor(path: Path) -> int | None:
    """The open file of this process that `path` names, as /dev/stdout and /dev/fd/3 do."""
    descriptors = os.path.realpath("/dev/fd")
    for _ in range(_MAX_LINKS):
        if path.name.isdecimal() and os.path.realpath(path.parent) == descriptors:
            return int(path.name)
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None


def _ledger_holding(path: Path) -> Path | None:
    """The root of the ledger whose records, fixtures or register a write to `path` would touch."""
    target = Path(os.path.realpath(path))
    for root in target.parents:
        if (root / "ledger" / "records").is_dir():
            owned = {_identity(root / "ledger"), _identity(root / "sources" / "sources.ttl")}
            if any(_identity(place) in owned for place in (target, *target.parents)):
                return root
    return None


def sync_folder(folder: Path) -> None:
    """Make a rename durable. Windows cannot fsync a folder."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
