"""Blind answers, kept beside the ledger until a confirmation or a dispute records them."""

from pathlib import Path

from svt import atomic
from svt.records.base import Key, sha256
from svt.records.claims import Claim


class BlindAnswers:
    """By person and digest: an answer to one wording says nothing of a later one."""

    def __init__(self, state: Path, person: Key) -> None:
        self._folder = state / "blind-answers"
        self._person = person

    def to(self, claim: Claim) -> str | None:
        path = self._path(claim)
        return path.read_bytes().decode(errors="replace") if path.is_file() else None

    def keep(self, claim: Claim, answer: str) -> None:
        if self.to(claim) is None:
            atomic.write(self._path(claim), answer.encode())

    def _path(self, claim: Claim) -> Path:
        return self._folder / sha256(f"{self._person} {claim.digest}")
