"""The digest of a file or a folder, the same on every platform."""

import hashlib
import stat
import unicodedata
from collections.abc import Iterator, Mapping
from pathlib import Path

from svt.errors import Refusal

# File browsers leave these in any folder that they show, and no tool loads them.
_IGNORED_FILES = {".DS_Store", "Thumbs.db", "desktop.ini"}


def digest_of(path: Path) -> str:
    """The SHA-256 of a file's bytes, or of the names and bytes of every file under a folder."""
    if path.is_dir():
        return _folder_digest({name: _file_digest(file) for name, file in files_under(path)})
    return _file_digest(path)


def files_under(folder: Path) -> Iterator[tuple[str, Path]]:
    """Each file with its portable name. Links are followed, since a tool would follow them."""
    seen: set[str] = set()
    for name, file in _walk(folder, "", ()):
        if name in seen:
            raise Refusal(f"{folder} holds two spellings of the name {name}")
        seen.add(name)
        yield name, file


def _walk(folder: Path, prefix: str, above: tuple[Path, ...]) -> Iterator[tuple[str, Path]]:
    try:
        real, entries = folder.resolve(), sorted(folder.iterdir())
    except OSError as error:
        raise Refusal(f"cannot read {folder}: {error.strerror}") from error
    if real in above:
        raise Refusal(f"{folder} links back to a folder that holds it")
    for entry in entries:
        # macOS may store an accented name decomposed.
        name = prefix + unicodedata.normalize("NFC", entry.name)
        if entry.is_dir():
            yield from _walk(entry, f"{name}/", (*above, real))
        elif entry.name not in _IGNORED_FILES:
            yield name, entry


def _folder_digest(files: Mapping[str, str]) -> str:
    digest = hashlib.sha256(b"svt folder 1\0")
    for name in sorted(files):
        digest.update(f"{files[name]} {name}\0".encode(errors="surrogateescape"))
    return digest.hexdigest()


def _file_digest(path: Path) -> str:
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            raise Refusal(f"{path} is neither a file nor a folder")
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise Refusal(f"cannot read {path}: {error.strerror}") from error
