"""Reads the files and the licence of a checkout, and nothing outside it."""

import os
import re
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from itertools import takewhile
from pathlib import Path

from svt.corpora.corpus import Unusable
from svt.errors import Refusal
from svt.text import one_line, read_bytes, read_text

MODEL_SUFFIXES = (".sysml", ".kerml")
MOST_FILES = 1000
_FIXTURE_LIMIT_MB = 20
_LICENCE_FILE = re.compile(r"(licen[cs]e|copying)(\.txt|\.md)?", re.IGNORECASE)
_LICENCES = {
    "eclipse public license - v 2.0": "EPL-2.0",
    "gnu lesser general public license version 3": "LGPL-3.0",
}


def checked_folder(folder: Path) -> Path:
    try:
        next(folder.iterdir(), None)
    except OSError as error:
        raise Refusal(
            f"cannot read the folder {folder}: {error.strerror}", "name the folder of a checkout"
        ) from error
    return folder.resolve()


def files_under(folder: Path, suffixes: tuple[str, ...]) -> Iterator[Path]:
    """In sorted order. Skips hidden files, such as .git and the "._" files of macOS."""

    def refuse(error: OSError) -> None:
        raise Refusal(f"cannot read the folder {error.filename}: {error.strerror}") from error

    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(names):
            if name.lower().endswith(suffixes) and not name.startswith("."):
                yield Path(parent, name)


def read_model(path: Path, inside: Path) -> bytes:
    try:
        if not path.resolve().is_relative_to(inside):
            raise Unusable("leads outside the checkout")
        if not path.is_file():
            raise Unusable("is missing")
        if path.stat().st_size > _FIXTURE_LIMIT_MB * 2**20:
            raise Unusable(f"is over the limit of {_FIXTURE_LIMIT_MB} MB")
        content = read_bytes(path, _FIXTURE_LIMIT_MB, "the model")
    except (Refusal, OSError, RuntimeError, ValueError) as error:
        raise Unusable("cannot be read") from error
    if b"\0" in content:
        raise Unusable("is not UTF-8 text")
    return content


def origin_of(path: Path, root: Path) -> str:
    return path.relative_to(root).as_posix().encode(errors="replace").decode()


def licence_of(places: Iterable[Iterable[Path]]) -> str:
    """What the licence files say. Each place is the folders to look in, nearest first."""
    stated = (next(filter(None, map(_licence_in, folders)), None) for folders in places)
    return "; ".join(sorted({name or "not stated in the checkout" for name in stated}))


def own_licence(path: Path, folder: Path, checkouts: Container[Path]) -> str:
    """The licence of a file outside the corpus: the nearest in `folder`, never a checkout's."""
    inside = (parent for parent in path.parents if parent.is_relative_to(folder))
    return licence_of([takewhile(lambda parent: parent not in checkouts, inside)])


def _licence_in(folder: Path) -> str | None:
    with suppress(OSError):
        for path in sorted(folder.iterdir()):
            if _LICENCE_FILE.fullmatch(path.name) and path.is_file():
                with suppress(Refusal):
                    text = read_text(path, 1, "the licence").strip()
                    head = one_line(text[:300]).lower()
                    known = (name for title, name in _LICENCES.items() if title in head)
                    return next(known, one_line(text.partition("\n")[0])[:100])
    return None
