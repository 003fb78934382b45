"""A user's models, read from files, folders and patterns."""

import os
import re
import stat
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from svt.errors import Refusal
from svt.records.inputs import MAX_FILES, MAX_FIXTURE_MB, check_total
from svt.text import read_text

NOTATIONS = (".sysml", ".kerml")


class UserModel(NamedTuple):
    """Tools get `files` under safe names, and `paths` says where each came from."""

    name: str
    files: Mapping[str, bytes]
    paths: Mapping[str, Path]
    given: Sequence[Path] = ()


def expanded(paths: Sequence[Path]) -> list[Path]:
    """A path that does not exist may be a pattern, which stands for the model files that match."""
    found: list[Path] = []
    for path in paths:
        if os.path.lexists(path) or not re.search(r"[*?[]", str(path)):
            found.append(path)
        elif matches := sorted(filter(_is_notation, _matches(path))):
            found += matches
        else:
            raise Refusal(f"no .sysml or .kerml file matches {path}")
    return list(dict.fromkeys(found))


def _matches(pattern: Path) -> Iterator[Path]:
    """As in a shell, a wildcard matches no hidden name."""
    start = Path(pattern.anchor)
    try:
        for path in start.glob(str(pattern.relative_to(start))):
            if all(part in pattern.parts for part in path.parts if part.startswith(".")):
                yield path
    except ValueError as error:
        raise Refusal(f"{pattern} is not a valid glob: {error}") from None


def read_model(*given: Path) -> UserModel:
    """One model of these files, and of all the notation files under these folders."""
    by_target: dict[str, Path] = {}
    for path in given:
        files = sorted(_files_under(path, ())) if path.is_dir() else [_checked(path)]
        if not files:
            raise Refusal(
                f"a model has 1 to {MAX_FILES:,} .sysml or .kerml files, and {path} has 0"
            )
        for file in files:
            by_target.setdefault(os.path.realpath(file), file)
    title = " ".join(map(str, given))
    if len(by_target) > MAX_FILES:
        have = f"{title if len(given) == 1 else 'this one'} has {len(by_target):,}"
        raise Refusal(f"a model has 1 to {MAX_FILES:,} .sysml or .kerml files, and {have}")
    contents, sources = {}, {}
    for number, file in enumerate(by_target.values(), 1):
        prefix = f"{number}-" if len(by_target) > 1 else ""
        name = f"{prefix}{safe_name(file.stem)}{file.suffix.lower()}"
        contents[name], sources[name] = read_text(file, MAX_FIXTURE_MB, "the model").encode(), file
        check_total(sum(map(len, contents.values())))
    return UserModel(title, contents, sources, given)


def _files_under(folder: Path, above: tuple[str, ...]) -> Iterator[Path]:
    """Links are followed. Hidden files and folders, such as .git, are left out."""
    if (target := os.path.realpath(folder)) in above:
        raise Refusal(f"{folder} is a link to a folder that holds it", "remove the link")
    for path in folder.iterdir():
        if path.name.startswith("."):
            continue
        if path.is_dir():
            yield from _files_under(path, (*above, target))
        elif _is_notation(path):
            yield _checked(path)


def _is_notation(path: Path) -> bool:
    return path.suffix.lower() in NOTATIONS


def _checked(path: Path) -> Path:
    try:
        mode = path.stat().st_mode
    except OSError as error:
        raise Refusal(f"cannot read the model {path}: {error.strerror}") from None
    if not (_is_notation(path) and stat.S_ISREG(mode)):
        raise Refusal(f"{path} is not a .sysml or .kerml file, nor a folder")
    return path


def safe_name(name: str) -> str:
    """A file name that every tool and operating system accepts."""
    return re.sub(r"[^A-Za-z0-9]+", "-", name)[-80:].strip("-") or "model"
