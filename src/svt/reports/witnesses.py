"""The witness models that a result rests on. Hundreds of results share them and their output."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Self

from svt.records.base import sha256
from svt.records.claims import Fixture
from svt.records.runs import Verdict
from svt.reports.rule_failures import FalseFor
from svt.results.sources import Exchange

_AROUND = 2


@dataclass(frozen=True)
class Witnesses:
    """`library` is the digest of the export of the standard library that was used with them."""

    models: Mapping[str, bytes]
    library: str | None
    false_for: FalseFor | None

    @classmethod
    def of(cls, verdict: Verdict, exchanges: Iterable[Exchange]) -> Self | None:
        models = {name: text for exchange in exchanges for name, text in exchange.witness.items()}
        return cls(models, verdict.library, FalseFor.of(verdict)) if models else None

    @property
    def fixtures(self) -> list[Fixture]:
        return [Fixture(name, sha256(text)) for name, text in self.models.items()]

    @property
    def failing(self) -> str | None:
        """The model that shows the failure, if that is known."""
        file = self.false_for and self.false_for.file
        return file if file in self.models else None

    @property
    def needed(self) -> Mapping[str, bytes]:
        """The models that are enough to get the outcome again."""
        return {name: self.models[name]} if (name := self.failing) else self.models

    @property
    def excerpt(self) -> list[tuple[int, str]]:
        """The numbered lines around the failing element, if its line is known."""
        if not (self.false_for and (line := self.false_for.line) and (name := self.failing)):
            return []
        lines = enumerate(self.models[name].decode(errors="replace").split("\n"), 1)
        return [(number, text.rstrip()) for number, text in lines if abs(number - line) <= _AROUND]
