"""Unpacking a package so that nothing lands outside its folder."""

import lzma
import shutil
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import IO

from svt.errors import Refusal

_LIMIT_MB = 2000
# zipfile raises RuntimeError for encryption and unknown compression, and bz2 raises OSError.
_DAMAGE = (
    *(ValueError, EOFError, RuntimeError, OSError),
    *(tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError),
)


def unpack(archive: Path, folder: Path) -> None:
    """Unpack a wheel, a zip, a .tar.gz or a conda package. Any other file is itself the program."""
    folder.mkdir()
    try:
        if archive.name.endswith((".conda", ".tar.bz2")):
            _unpack_conda(archive, folder)
        elif archive.name.endswith((".whl", ".zip")):
            _write(_zip_members(archive), folder)
        elif archive.name.endswith(".tar.gz"):
            _write(_tar_members(archive), folder)
        else:
            shutil.copyfile(archive, folder / archive.name)
    except _DAMAGE as error:
        raise Refusal(f"cannot unpack {archive.name}: {error}") from error


def _unpack_conda(archive: Path, folder: Path) -> None:
    from rattler.package_streaming import extract

    try:
        extract(archive, folder)
    except Exception as error:  # Its errors share no narrower base.
        raise ValueError(error) from error


def _zip_members(archive: Path) -> Iterator[tuple[str, int, int, IO[bytes]]]:
    with zipfile.ZipFile(archive) as zipped:
        for member in zipped.infolist():
            mode = member.external_attr >> 16
            if stat.S_ISLNK(mode):
                raise ValueError(f"{member.filename!r} is not a plain file")
            if not member.filename.endswith("/"):
                yield member.filename, member.file_size, mode, zipped.open(member)


def _tar_members(archive: Path) -> Iterator[tuple[str, int, int, IO[bytes]]]:
    with tarfile.open(archive) as tarred:
        for member in tarred:
            if member.isfile() and (content := tarred.extractfile(member)):
                yield member.name, member.size, member.mode, content
            elif not member.isdir():
                raise ValueError(f"{member.name!r} is not a plain file")


def _write(members: Iterator[tuple[str, int, int, IO[bytes]]], folder: Path) -> None:
    total = 0
    for name, size, mode, content in members:
        place = PurePosixPath(name)
        if place.is_absolute() or ".." in place.parts or not place.parts or {*name} & {*"\\:"}:
            raise ValueError(f"{name!r} would land outside the tool's folder")
        total += size
        if total > _LIMIT_MB * 2**20:
            raise ValueError(f"its content is over the limit of {_LIMIT_MB} MB")
        target = folder / place
        target.parent.mkdir(parents=True, exist_ok=True)
        with content, target.open("wb") as file:
            shutil.copyfileobj(content, file)
        if mode & stat.S_IXUSR:
            target.chmod(0o755)
