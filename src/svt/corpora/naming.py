"""Ids for a corpus's cases, and names for their files."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import PurePath

_LONGEST_ID = 100
_LONGEST_STEM = 100
_HUMP = re.compile(r"(?<=[a-z\d])(?=[A-Z][a-z])")
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|(com|lpt)\d)(\.|$)", re.IGNORECASE)


def case_ids(prefix: str, words: Mapping[str, str]) -> dict[str, str]:
    """An id for each origin, made from its words. Colliding ids all get a hash suffix."""
    plain = {origin: _readable(f"{prefix} {text}") for origin, text in words.items()}
    uses = Counter(plain.values())
    return {
        origin: id_
        if uses[id_] == 1 and len(prefix) < len(id_) <= _LONGEST_ID
        else f"{id_[: _LONGEST_ID - 9].rstrip('-')}-{_short_hash(origin)}"
        for origin, id_ in plain.items()
    }


def flat_names(paths: Iterable[PurePath]) -> list[str]:
    """A portable base name for each model, unique even on case-insensitive file systems."""
    names: dict[str, str] = {}
    for path in paths:
        stem = re.sub(r"[^\w.-]+", "-", _ascii(path.stem)).strip("-.")[:_LONGEST_STEM] or "model"
        stem = re.sub(r"[-.]{2,}", "-", f"_{stem}" if _WINDOWS_DEVICE.match(stem) else stem)
        name, count = f"{stem.rstrip('.')}{path.suffix.lower()}", 1
        while name.lower() in names:
            count += 1
            name = f"{stem}-{count}{path.suffix.lower()}"
        names[name.lower()] = name
    return list(names.values())


def _readable(text: str) -> str:
    spaced = _slug(_HUMP.sub(" ", text))
    return spaced if len(spaced) <= _LONGEST_ID else _slug(text)


def _slug(text: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", _ascii(text).lower()).strip("-")


def _ascii(text: str) -> str:
    return unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()


def _short_hash(origin: str) -> str:
    return hashlib.sha256(unicodedata.normalize("NFC", origin).encode()).hexdigest()[:8]
