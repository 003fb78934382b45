"""Reading a case's files: from paths, or as a case file gives them."""

import base64
from collections.abc import Callable, Sequence
from pathlib import Path

from svt.claims.entries import CaseFileEntry
from svt.claims.sizes import check_paths
from svt.errors import FieldPath, Refusal
from svt.records.inputs import MAX_FILES, MAX_FIXTURE_MB, check_total
from svt.text import read_bytes


def files_in(entry: CaseFileEntry, key: str, stored: Callable[[str], bytes]) -> dict[str, bytes]:
    """The `files` or the `twin` of a case. `stored` gives a file's bytes by its digest."""
    if key not in entry:
        return {}
    node, files = entry.fields[key], {}
    with entry.reading(key):
        if len(node.value or ()) > MAX_FILES and not isinstance(node.value, str):
            raise Refusal(f"the case is over the limit of {MAX_FILES:,} files")
        if not isinstance(node.value, dict):
            return _listed_files(entry, key)
        named = (f.child("path") for f in node.value.values() if isinstance(f.value, dict))
        check_paths([node.path.parent / e.value for e in named if isinstance(e.value, str)])
        total = 0
        for name in node.value:
            files[name] = _file(entry, (key, name), stored)
            # The size of a stored file or a pipe is known only once it is read.
            total += len(files[name])
            check_total(total)
    return files


def _file(entry: CaseFileEntry, field: FieldPath, stored: Callable[[str], bytes]) -> bytes:
    node = entry.find(field)
    if not isinstance(node.value, dict):
        return b"" if node.value is None else entry.scalar(*field).encode()
    with entry.reading(*field):
        fields = node.fields("a file", ("path", "base64", "sha256"))
        try:
            match list(fields):
                case ["path"]:
                    return _read_input(node.path.parent / fields.text("path"))
                case ["base64"]:
                    text = "".join(fields.text("base64").split())
                    return base64.b64decode(text, validate=True)
                case ["sha256"]:
                    return stored(fields.text("sha256"))
        except ValueError as error:
            raise Refusal(str(error)) from None
        raise Refusal("a file is its text, or one of path, base64 and sha256")
    return b""


def _listed_files(entry: CaseFileEntry, key: str) -> dict[str, bytes]:
    paths = [entry.node.path.parent / text for text in entry.texts(key)]
    if entry.has_fault_in(key):
        entry.skip(key)
        return {}
    _check_inputs(paths)
    files = {}
    for number, path in enumerate(paths):
        with entry.reading(key, number):
            files[path.name] = _read_input(path)
        if path.name not in files:
            files[path.name] = b""
            entry.skip(key, path.name)
    return files


def read_inputs(paths: Sequence[Path]) -> dict[str, bytes]:
    """Files by their base names, which is all that tools see of their paths."""
    _check_inputs(paths)
    return {path.name: _read_input(path) for path in paths}


def _check_inputs(paths: Sequence[Path]) -> None:
    by_name: dict[str, Path] = {}
    for path in paths:
        if path.name in by_name:
            raise Refusal(
                f"two input files have the base name {path.name}: {by_name[path.name]} and {path}",
                "rename one: a case's files share one folder",
            )
        by_name[path.name] = path
    check_paths(paths)


def _read_input(path: Path) -> bytes:
    return read_bytes(path, MAX_FIXTURE_MB, "the input file")
