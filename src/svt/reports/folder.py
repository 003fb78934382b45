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
    """A column's name, fit for a file."""
    return re.sub(r"[^a-z0-9.]+", "-", str(heading).lower())[:150].strip("-.")


def write_files(folder: Path, name: str, files: Iterable[tuple[str, bytes]]) -> Path:
    """Returns the first file. Pages that the report `name` had before, and has no more, go.

    Only files that svt wrote are ever removed: it keeps a list of them. A front page that is
    no report is someone's own, and stays.
    """
    made = dict(files)
    atomic.require_inside(folder, [*made, f"{name}/{_MANIFEST}"])
    front = folder / FRONT_PAGE
    if front.is_file() and not front.read_bytes().startswith(f"# {TITLE}: suite ".encode()):
        made.pop(FRONT_PAGE, None)
    for relative, content in made.items():
        path = folder / relative
        if not path.is_file() or path.read_bytes() != content:
            atomic.write(path, content, lasting=False)
    entry = next(iter(made))
    manifest = folder / name / f"{_MANIFEST}{Path(entry).suffix}.txt"
    before = manifest.read_text(encoding="utf-8").split() if manifest.is_file() else []
    for relative in set(before) - made.keys():
        if (folder / relative).resolve().is_relative_to((folder / name).resolve()):
            (folder / relative).unlink(missing_ok=True)
    if before or any(each.startswith(f"{name}/") for each in made):
        atomic.write(manifest, "\n".join([*sorted(made), ""]).encode(), lasting=False)
    return folder / entry
