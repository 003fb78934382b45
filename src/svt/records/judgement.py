"""Outcomes, and a method's judgement of a run."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from svt_adapters.protocol import Diagnostic

CLEAN, VIOLATED, WARNED, CRASHED, DECLINED = "clean", "violated", "warned", "crashed", "declined"


class Outcome(StrEnum):
    """The five outcomes of EARL."""

    PASSED = "passed"
    FAILED = "failed"
    CANT_TELL = "cantTell"
    INAPPLICABLE = "inapplicable"
    UNTESTED = "untested"


@dataclass(frozen=True, order=True)
class Place:
    """The lines of one file on which a fault may be reported."""

    file: str
    first: int
    last: int

    def __str__(self) -> str:
        return f"{self.file}:{self.first}" + (f"-{self.last}" if self.last != self.first else "")

    @classmethod
    def parse(cls, text: str) -> "Place":
        """Read `file:4` or `file:4-6`. Raises ValueError."""
        file, _, lines = text.strip().rpartition(":")
        first, dash, last = lines.partition("-")
        place = cls(file, int(first), int(last if dash else first))
        if not file or not 1 <= place.first <= place.last:
            raise ValueError(f"{text!r} is no place")
        return place


def at_any(places: Iterable[Place], diagnostic: Diagnostic) -> bool:
    return any(
        diagnostic.file == place.file and place.first <= (diagnostic.line or 0) <= place.last
        for place in places
    )


@dataclass(frozen=True)
class Judgement:
    """An outcome, the answer behind it, why, and what it leaves unchecked."""

    outcome: Outcome
    actual: str | None
    reason: str
    unchecked: tuple[str, ...] = ()
    score: str | None = None
    library: str | None = None
    """The digest of the library's export, if the judgement rests on one."""
