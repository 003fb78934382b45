"""Which of a ledger's cases are most like a model."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from svt.explore.constructs import constructs_of
from svt.explore.source import Files
from svt.ledger.summaries import Summary
from svt.records.claims import Claim
from svt.records.judgement import VIOLATED
from svt.results.scope import Scope
from svt.running.models import NOTATIONS
from svt_adapters.protocol import STRUCTURAL_CHECK


class CaseModel(NamedTuple):
    claim: Claim
    files: Files
    constructs: frozenset[str]


def in_notation(claim: Claim) -> bool:
    names = [fixture.name for fixture in claim.case.fixtures]
    return bool(names) and all(name.endswith(NOTATIONS) for name in names)


def valid_models(scope: Scope) -> Iterator[tuple[Summary, Files]]:
    """Each case's model in notation, or its twin if the model must be rejected."""
    for summary in (summary for summary in scope.live if summary.fixtures):
        claim = scope.claim(summary.key)
        is_open = summary.method == STRUCTURAL_CHECK and not summary.expected
        if in_notation(claim) and not is_open and (summary.expected != VIOLATED or claim.case.twin):
            yield summary, scope.ledger.files_of(claim) | scope.ledger.files_of(claim, twin=True)


class CaseIndex:
    """The live cases whose files are notation. A construct weighs more, the fewer have it."""

    def __init__(self, scope: Scope) -> None:
        claims = (scope.claim(summary.key) for summary in scope.live if summary.fixtures)
        models = ((claim, scope.ledger.files_of(claim)) for claim in filter(in_notation, claims))
        self.cases = [CaseModel(c, files, frozenset(constructs_of(files))) for c, files in models]
        self._counts = Counter(construct for case in self.cases for construct in case.constructs)

    def rarity(self, construct: str) -> float:
        return math.log((len(self.cases) + 2) / (self._counts[construct] + 1))

    def weight(self, constructs: Iterable[str]) -> float:
        return math.fsum(self.rarity(construct) ** 2 for construct in constructs)

    def nearest(self, files: Files, rules: Collection[str], count: int) -> list[CaseModel]:
        """Those that cite one of `rules` first, and then by cosine similarity."""
        own = constructs_of(files).keys()

        def likeness(case: CaseModel) -> tuple[bool, float]:
            shared = self.weight(own & case.constructs)
            cosine = shared and shared / math.sqrt(self.weight(own) * self.weight(case.constructs))
            return not case.claim.rules.isdisjoint(rules), cosine

        return sorted((c for c in self.cases if any(likeness(c))), key=likeness, reverse=True)[
            :count
        ]

    def on_same_passages(self, cases: Collection[CaseModel]) -> list[CaseModel]:
        """Those that share more than half of their citations with one of these."""
        cited = [set(case.claim.case.grounds) for case in cases]

        def is_sibling(case: CaseModel) -> bool:
            own = case.claim.case.grounds
            return any(2 * len(grounds.intersection(own)) > len(own) for grounds in cited)

        return list(filter(is_sibling, self.cases))
