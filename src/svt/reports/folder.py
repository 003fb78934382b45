"""Writing a report's files into a folder."""

import re
from collections.abc import Iterable
from pathlib import Path

from svt import atomic
from svt.results.sources import ColumnLabel

FRONT_PAGE = "README.md"
TITLE = "SysML v2 test results"
_MANIFEST = ".files"


def stem_of(heading: ColumnLabel) -> str:
    """A column's name, made safe for a file name."""
    return re.sub(r"[^a-z0-9.]+", "-", str(heading).lower())[:150].strip("-.")


def write_files(folder: Path, name: str, files: Iterable[tuple[str, bytes]]) -> Path:
    """Write the report `name`, delete its stale pages, and return the first file's path.

    Only files listed in svt's manifest are deleted. A README.md that is not a report belongs to
    the user and is left alone.
    """
    contents = dict(files)
    atomic.require_inside(folder, [*contents, f"{name}/{_MANIFEST}"])
    front = folder / FRONT_PAGE
    if front.is_file() and not front.read_bytes().startswith(f"# {TITLE}: suite ".encode()):
        contents.pop(FRONT_PAGE, None)
    for relative, content in contents.items():
        path = folder / relative
        if not path.is_file() or path.read_bytes() != content:
            atomic.write(path, content, lasting=False)
    entry = next(iter(contents))
    manifest = folder / name / f"{_MANIFEST}{Path(entry).suffix}.txt"
    before = manifest.read_text(encoding="utf-8").split() if manifest.is_file() else []
    for relative in set(before) - contents.keys():
        if (folder / relative).resolve().is_relative_to((folder / name).resolve()):
            (folder / relative).unlink(missing_ok=True)
    if before or any(file.startswith(f"{name}/") for file in contents):
        atomic.write(manifest, "\n".join([*sorted(contents), ""]).encode(), lasting=False)
    return folder / entry
