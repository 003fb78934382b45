"""A folder of models that tasks ask about, and the digest that pins all of it."""

import hashlib
import json
import os
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from svt.errors import Refusal
from svt.text import read_text

_NOTATIONS = (".sysml", ".kerml")
_MAX_FILE_MB, _MAX_MB = 20, 500


@dataclass(frozen=True)
class ModelCorpus:
    """The text of each model, by its path in the folder. Other files are no part of it."""

    files: Mapping[str, str]

    @cached_property
    def digest(self) -> str:
        """The same whatever the folder's name, its line ends and its byte-order marks."""
        return hashlib.sha256(json.dumps(sorted(self.files.items())).encode()).hexdigest()

    def find(self, name: str) -> str | None:
        """The path that is `name`, or else the only one that ends with it."""
        name = name.replace("\\", "/").removeprefix("./")
        ending = [path for path in self.files if path.endswith(f"/{name}")]
        return name if name in self.files else ending[0] if len(ending) == 1 else None


def read_corpus(folder: Path) -> ModelCorpus:
    """Hidden files and folders are left out, and a link may not lead out of the folder."""
    if not folder.is_dir():
        raise Refusal(f"the corpus {folder} is not a folder")
    files, size = {}, 0
    for path in sorted(_models_under(folder)):
        if not path.resolve().is_relative_to(folder.resolve()) or not path.is_file():
            raise Refusal(f"{path} is not a file inside the corpus", "put a copy in its place")
        name = unicodedata.normalize("NFC", path.relative_to(folder).as_posix())
        if not name.isprintable():
            raise Refusal(f"the name of {name!r} in the corpus is not printable", "rename it")
        files[name] = read_text(path, _MAX_FILE_MB, "the model")
        if (size := size + len(files[name])) > _MAX_MB * 2**20:
            raise Refusal(f"the corpus {folder} is over the limit of {_MAX_MB} MB")
    if not files:
        raise Refusal(f"the corpus {folder} holds no .sysml or .kerml file")
    return ModelCorpus(files)


def _models_under(folder: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise Refusal(f"cannot read {error.filename}: {error.strerror}")

    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if not name.startswith(".")]
        for path in (Path(parent, name) for name in folders):
            if path.is_symlink():
                raise Refusal(f"{path} is a link to a folder", "put a copy in its place")
        models = (name for name in names if name.lower().endswith(_NOTATIONS))
        yield from (Path(parent, name) for name in models if not name.startswith("."))
