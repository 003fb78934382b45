"""The conformance report as Markdown: a document that stands alone, and pages of evidence."""

import itertools
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from svt.ledger.summaries import Summary
from svt.reports import badges, escaping
from svt.reports.case_report import CaseReport, RunNote
from svt.reports.clauses import ClauseRef
from svt.reports.escaping import Markdown
from svt.reports.findings import ReportFinding, Section, findings_of
from svt.reports.folder import FRONT_PAGE
from svt.reports.overview import Overview
from svt.reports.rendering import LARGEST_PAGE, ROWS_A_TABLE, render, render_part
from svt.reports.report import Report

_CASES_ON_ONE_PAGE = 25
_ROOM_FOR_FINDINGS = 440_000
"""In bytes, on one page."""
_LONGEST_IN_A_FINDING = 1500


class SectionText(NamedTuple):
    """The findings that fit on the entry page, the `rest`, and the `pages` that hold the rest."""

    section: Section
    by_tool: list[tuple[str, int]]
    texts: list[Markdown]
    rest: list[Markdown]
    pages: dict[str, list[Markdown]]


def pages(report: Report) -> Iterator[tuple[str, bytes]]:
    """Each page by its relative path, the entry page first."""
    document = _Document(report)
    entry = document.as_one_page()
    entry, linked = document.as_linked_pages() if entry is None else (entry, ())
    yield f"{report.name}.md", entry
    if report.suite:
        yield FRONT_PAGE, entry
    yield from badges.beside_markdown(report)
    yield from ((f"{report.name}/{name}", page) for name, page in linked)


class _Document:
    def __init__(self, report: Report) -> None:
        self._report = report
        self._overview = Overview(report)
        self._findings = findings_of(self._overview.tested)
        self._cases = report.case_reports
        if len(self._cases) > _CASES_ON_ONE_PAGE:
            self._cases = [c for c in self._cases if c.is_tested or c.superseded]
        self._ids = {case.id for case in self._cases}
        self._clauses: dict[ClauseRef, list[CaseReport]] = defaultdict(list)
        for case in sorted(self._cases, key=lambda case: case.clause):
            self._clauses[case.clause].append(case)

    def as_one_page(self) -> bytes | None:
        """None if there is too much for one page."""
        if len(self._cases) > _CASES_ON_ONE_PAGE:
            return None
        sections = self._sections(None)
        page = render("report.md", sys.maxsize, **self._entry(None, sections))
        fits = len(page) <= LARGEST_PAGE and not any(part.rest for part in sections)
        return page if fits else None

    def as_linked_pages(self) -> tuple[bytes, Iterator[tuple[str, bytes]]]:
        """The entry page, and the pages in its folder."""
        folder = f"{self._report.name}/"
        sections = self._sections(folder)
        return render("report.md", **self._entry(folder, sections)), self._linked(sections)

    def _linked(self, sections: Sequence[SectionText]) -> Iterator[tuple[str, bytes]]:
        report, values = self._report, self._values("")
        values["notice"] = render_part("notice.md", escaping.LONGEST, report=report)
        for part in sections:
            for name, texts in part.pages.items():
                yield name, render("findings-page.md", section=part.section, texts=texts, **values)
        for clause, cases in self._clauses.items():
            cases = sorted(cases, key=lambda case: (not case.has_failure, not case.needs_attention))
            parts = [cases[n : n + ROWS_A_TABLE] for n in range(0, len(cases), ROWS_A_TABLE)]
            for number, rows in enumerate(parts, 1):
                place = {"clause": clause, "number": number, "pages": len(parts)}
                suffix = f"_{number}" if number > 1 else ""
                page = render("clause.md", cases=rows, **place, **values)
                yield f"{clause.slug}{suffix}.md", page
        for kind, *_ in self._overview.rule_kinds:
            yield f"{kind.name}_rules.md", render("rules.md", kind=kind, **values)
        for done, case in enumerate(self._cases, 1):
            yield f"cases/{case.id}.md", render("case-page.md", case=case, **values)
            report.scope.ledger.progress("writing pages", done, len(self._cases))

    def _values(self, folder: str | None) -> dict[str, object]:
        """What every template gets. Cases are pages under `folder`, or anchors if it is None."""

        def case_link(case: CaseReport | Summary, label: str | None = None) -> Markdown:
            text = escaping.inline(label) if label else Markdown(case.id)
            target = f"#case-{case.id}" if folder is None else f"{folder}cases/{case.id}.md"
            return Markdown(f"[{text}]({target})") if case.id in self._ids else text

        return {"report": self._report, "case_link": case_link, "split": folder is not None}

    def _entry(self, folder: str | None, sections: Sequence[SectionText]) -> dict[str, object]:
        return self._values(folder) | {
            "overview": self._overview,
            "sections": sections,
            "other_notes": self._other_notes(),
            "cases": self._cases,
            "clauses": self._clauses,
        }

    def _other_notes(self) -> list[tuple[CaseReport, RunNote]]:
        """Those that no finding shows."""
        findings = itertools.chain(*self._findings.values())
        shown = {note for f in findings for member in f.members for note in member.notes}
        return [(c, note) for c in self._cases for note in c.remarks if note not in shown]

    def _sections(self, folder: str | None) -> list[SectionText]:
        """The sections share the room. Shorter ones go first, and leave what they do not use."""
        numbers = itertools.count(1)
        numbered = {s: [(next(numbers), f) for f in found] for s, found in self._findings.items()}
        room, parts = _ROOM_FOR_FINDINGS, {}
        for done, section in enumerate(sorted(numbered, key=lambda s: len(numbered[s]))):
            findings = numbered[section]
            texts = _fitting(self._texts(findings, folder), room // (len(numbered) - done))
            room -= sum(len(text.encode()) for text in texts)
            rest = list(self._texts(findings[len(texts) :], ""))
            by_tool = sorted(Counter(tool for _, f in findings for tool in f.tools).items())
            parts[section] = SectionText(section, by_tool, texts, rest, _in_pages(section, rest))
        return [parts[section] for section in numbered]

    def _texts(
        self, findings: Sequence[tuple[int, ReportFinding]], folder: str | None
    ) -> Iterator[Markdown]:
        values = self._values(folder)
        for number, finding in findings:
            values |= {"number": number, "finding": finding}
            yield render_part("finding.md", _LONGEST_IN_A_FINDING, **values)


def _fitting(texts: Iterable[Markdown], room: int) -> list[Markdown]:
    """The first few, which together take at most `room` bytes."""
    taken = []
    for text in texts:
        if (room := room - len(text.encode())) < 0:
            break
        taken.append(text)
    return taken


def _in_pages(section: Section, texts: Sequence[Markdown]) -> dict[str, list[Markdown]]:
    pages: dict[str, list[Markdown]] = {}
    while texts:
        taken = _fitting(texts, _ROOM_FOR_FINDINGS) or [texts[0]]
        pages[f"findings_{section.name.lower()}_{len(pages) + 1}.md"] = taken
        texts = texts[len(taken) :]
    return pages
