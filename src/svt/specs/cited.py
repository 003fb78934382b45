"""Reads the page and the section of a citation, as people type them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from svt.specs.folding import Span
from svt.specs.footers import ROMAN
from svt.specs.outline import lineage
from svt.specs.pdf import Spec
from svt.text import one_line

_TO = r" ?(?:[-‐‑‒–—−]+|to|\.\.) ?"
_PAGE = rf"pdf (?:pages? |pp?\.? ?)?\d{{1,9}}|\d{{1,9}}|\b{ROMAN}\b"
_PAGES = re.compile(rf"(?<![\d.])({_PAGE})(?:{_TO}({_PAGE}))?(?!\.?\d)")
# Clause, table and line numbers are not pages.
_NO_PAGE = re.compile(r"\b(?:table|figure|fig\.|lines?|clause|section|para\w*) ?[\d.-]+")
_DOTTED = r"(?:\d{1,9}|[A-Z])(?:\.\d{1,9})+"
_LEADING = r"(?:^|[;,&]| AND )(?: |§|SUBCLAUSES?|CLAUSES?|SECTIONS?|SEC\.|KERML|SYSML)*"
_CLAUSES = re.compile(
    rf"(?<![\w.])({_DOTTED})(?:{_TO.upper()}({_DOTTED}))?(?!\w)"
    rf"|{_LEADING}(\d{{1,9}}|[A-Z](?= ANNEX|$|;))(?!\w|\.\d)|ANNEX ([A-Z])(?!\w|\.\d)"
)


@dataclass(frozen=True)
class CitedPlace:
    """A quote's cited location. An omitted page or section is "", and matches anywhere."""

    page: str
    section: str
    pages: frozenset[int]
    sections: frozenset[str]

    @classmethod
    def read(cls, spec: Spec, page: str | None, section: str | None) -> "CitedPlace":
        page, section = one_line(page or ""), one_line(section or "")
        return cls(page, section, frozenset(_pages(spec, page)), frozenset(_clauses(spec, section)))

    def has_page(self, spec: Spec, spans: Iterable[Span]) -> bool:
        return not self.page or any(not self.pages.isdisjoint(spec.pages_of(s)) for s in spans)

    def has_section(self, spec: Spec, offset: int) -> bool:
        if not self.section or not spec.clauses:
            return True
        clause = spec.clause_at(offset)
        return clause is not None and not self.sections.isdisjoint(lineage(clause.number))


def _pages(spec: Spec, text: str) -> Iterable[int]:
    text = _NO_PAGE.sub("", re.sub(r"\b(pp?|pg)\.", r"\1 ", text.lower()))
    for first, last in _PAGES.findall(" ".join(text.split())):
        if first.startswith("pdf") and last.isdigit():
            last = f"pdf {last}"
        elif first.isdigit() and last.isdigit() and len(last) < len(first):
            last = first[: -len(last)] + last
        ends = [i for end in (first, last) if end and (i := _page_index(spec, end)) is not None]
        if ends:
            yield from range(min(ends), max(ends) + 1)


def _page_index(spec: Spec, page: str) -> int | None:
    if page.startswith("pdf"):
        position = int(re.sub(r"\D", "", page))
        return position - 1 if 1 <= position <= len(spec.pages) else None
    label = str(int(page)) if page.isdigit() else page
    return spec.labels.index(label) if label in spec.labels else None


def _clauses(spec: Spec, text: str) -> Iterable[str]:
    matches = _CLAUSES.findall(text.upper())
    for dotted, last, top, annex in matches:
        yield from filter(None, (dotted, last, top, annex))
        if last:
            numbers = [clause.number for clause in spec.clauses]
            if dotted in numbers and last in numbers:
                between = numbers[numbers.index(dotted) : numbers.index(last)]
                yield from (number for number in between if number not in lineage(last))
    if text and not matches:
        titles = {title.strip().casefold() for title in text.split(";")}
        yield from (clause.number for clause in spec.clauses if clause.title.casefold() in titles)
