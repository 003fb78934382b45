"""A user's models, read from files and folders."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from svt.errors import Refusal
from svt.records.inputs import MAX_FILES, MAX_FIXTURE_MB, check_total
from svt.text import read_text

_NOTATIONS = (".sysml", ".kerml")


class UserModel(NamedTuple):
    """Tools get `files` under safe names, and `paths` says where each came from."""

    name: str
    files: Mapping[str, bytes]
    paths: Mapping[str, Path]


def read_model(path: Path) -> UserModel:
    """A file, or all the notation files under a folder."""
    if path.is_dir():
        found = (Path(folder, name) for folder, _, names in os.walk(path) for name in names)
        paths = sorted(e for e in found if e.suffix.lower() in _NOTATIONS and e.is_file())
        if not 1 <= len(paths) <= MAX_FILES:
            have = f"{path} has {len(paths):,}"
            raise Refusal(f"a model has 1 to {MAX_FILES:,} .sysml or .kerml files, and {have}")
    elif path.exists() and path.suffix.lower() not in _NOTATIONS:
        raise Refusal(f"{path} is not a .sysml or .kerml file, nor a folder")
    else:
        paths = [path]
    files, sources = {}, {}
    for number, file in enumerate(paths, 1):
        prefix = f"{number}-" if len(paths) > 1 else ""
        name = f"{prefix}{safe_name(file.stem)}{file.suffix.lower()}"
        files[name], sources[name] = read_text(file, MAX_FIXTURE_MB, "the model").encode(), file
        check_total(sum(map(len, files.values())))
    return UserModel(str(path), files, sources)


def safe_name(name: str) -> str:
    """A file name that every tool and operating system accepts."""
    return re.sub(r"[^A-Za-z0-9]+", "-", name)[-80:].strip("-") or "model"
