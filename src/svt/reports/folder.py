"""Writing a report's files into a folder."""

from collections.abc import Iterable
from pathlib import Path

from svt import atomic

_MANIFEST = ".files"


def write_files(folder: Path, name: str, files: Iterable[tuple[str, bytes]]) -> Path:
    """Returns the first file. Pages that the report `name` had before, and has no more, go.

    Only files that svt wrote are ever removed: it keeps a list of them.
    """
    made = dict(files)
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
    if len(made) > 1 or before:
        atomic.write(manifest, "\n".join([*sorted(made), ""]).encode(), lasting=False)
    return folder / entry
