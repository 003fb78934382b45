"""The result of reading a public corpus."""

from collections.abc import Mapping
from dataclasses import dataclass

from svt.records.judgement import Place
from svt_adapters.protocol import Lookup


@dataclass(frozen=True)
class CorpusCase:
    """One case. `origin` is its path in the checkout; tools load `files` in sorted order."""

    id: str
    description: str
    origin: str
    method: str
    files: Mapping[str, bytes]
    expected: str | None
    places: tuple[Place, ...] = ()
    targets: tuple[tuple[Lookup, tuple[str, ...]], ...] = ()


@dataclass(frozen=True)
class Corpus:
    """`skipped` holds a path and a reason for each file, or part of one, that gave no case.

    `name`, `credit` and `licence` are the public corpus's. `foreign` holds the origin of each case
    that is no part of it, with that case's own licence.
    """

    name: str
    credit: str
    licence: str
    cases: tuple[CorpusCase, ...]
    skipped: tuple[tuple[str, str], ...]
    foreign: Mapping[str, str]


class Unusable(Exception):
    """Why a file or a directive gives no case."""
