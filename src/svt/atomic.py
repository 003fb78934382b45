"""Files that are either whole or absent, whenever the power or the process dies."""

import os
from pathlib import Path


def write(path: Path, content: bytes, scratch: Path | None = None, *, lasting: bool = True) -> None:
    """Write beside `path`, or in a `scratch` folder on the same disk, and then rename.

    What can be made again need not be `lasting`, and is spared the wait for the disk.
    """
    new_folders = [folder for folder in path.parents if not folder.exists()]
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = (scratch or path.parent) / f".{os.urandom(8).hex()}.tmp"
    try:
        with temporary.open("wb") as file:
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


def sync_folder(folder: Path) -> None:
    """Make a rename last. Windows has no such call."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
