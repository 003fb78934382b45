"""Where in the specifications a claim or a rule belongs, for grouping."""

import re
from typing import NamedTuple

from svt.records.base import id_in
from svt.records.claims import Claim
from svt.records.sources import Cited
from svt.specs.rules import catalogue, clause_title

_DEPTH = 3
_SHORT_NAMES = {
    "formal-2026-03-01": "KerML",
    "formal-2026-03-02": "SysML",
    "formal-2026-03-04": "API",
    "kerml-1-1-beta2": "KerML 1.1 beta",
}


class ClauseRef(NamedTuple):
    """Sorts in the order of the documents. An uncited claim has a document of ''."""

    document: str
    numbers: tuple[int, ...]

    @classmethod
    def of(cls, document: str, section: str) -> "ClauseRef":
        number = re.search(r"\d{1,4}(\.\d{1,4})*", section, re.ASCII)
        return cls(document, tuple(map(int, number[0].split(".")[:_DEPTH])) if number else ())

    @property
    def number(self) -> str:
        return ".".join(map(str, self.numbers))

    @property
    def document_name(self) -> str:
        return _SHORT_NAMES.get(self.document, self.document or "No citation")

    @property
    def title(self) -> str:
        return clause_title(self.document, self.number) or ""

    @property
    def slug(self) -> str:
        return "-".join([self.document or "uncited", *map(str, self.numbers)])

    def __str__(self) -> str:
        return " ".join(filter(None, [self.document_name, self.number, self.title]))


def cited_clauses(claim: Claim) -> list[ClauseRef]:
    """Those of its rules first, and those in informative clause 7 last."""
    cited = [
        (not e.citation.rule, ClauseRef.of(id_in(e.citation.document), e.citation.section))
        for e in claim.sources
    ]
    cited.sort(key=lambda pair: (pair[0], pair[1].numbers[:1] == (7,), pair[1]))
    return [clause for _, clause in cited]


def clause_of(claim: Claim) -> ClauseRef:
    """A claim counts once: under its rule, else its first citation outside informative clause 7."""
    return next(iter(cited_clauses(claim)), ClauseRef("", ()))


def cited_sections(claim: Claim) -> list[tuple[str, str]]:
    """Each citation's clause in full, such as `KerML 8.3.2.4.5`, with its quote."""
    return [(place_of(source), source.citation.quote) for source in claim.sources]


def place_of(source: Cited) -> str:
    return _in_full(id_in(source.citation.document), source.citation.section)


def clause_of_rule(name: str) -> str | None:
    return next((_in_full(r.document, r.clause) for r in catalogue() if r.name == name), None)


def _in_full(document: str, section: str) -> str:
    return f"{_SHORT_NAMES.get(document, document)} {section}"
