"""Sort a report's failures by whose fault they are, and group those that belong together."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from svt.records.claims import Apart
from svt.records.judgement import Outcome
from svt.records.results import Cell
from svt.reports.case_report import CaseReport, RunNote
from svt.reports.rule_failures import Cause
from svt.reports.titles import builds_in_words, title_of
from svt.results.sources import ColumnLabel
from svt.specs.conformance import API, CLASSES, NO_CLASS


class Section(Enum):
    """A title, and who says so. Only a person's finding is stated as a fact."""

    TOOL = "Tool faults", "A person examined the run, and found the tool at fault."
    LABELLED_TOOL = (
        "Possible tool faults",
        "A language model labelled the cause as the tool's. No person has judged it.",
    )
    UNJUDGED = (
        "Failures not yet judged",
        "The tool and the claim disagree. No person has judged the run, so either may be wrong.",
    )
    CONTESTED = (
        "Contested claims",
        "The claim is marked as contested or suspect, or a person doubts it."
        " The tool may be right.",
    )
    ADVISORY = (
        "Advisory results",
        "The case asks for no warning, which the specification rarely demands."
        " The tool may conform all the same.",
    )
    SPECIFICATION = (
        "Defects of the specification",
        "A person examined the run, and found the specification unclear.",
    )
    LABELLED_SPECIFICATION = (
        "Possible defects of the specification",
        "A language model labelled the cause as the specification's. No person has judged it.",
    )
    OPEN = "Open questions", "The case expects no answer, and the builds give different ones."
    HARNESS = "Harness faults", "A person examined the run, and found svt at fault."

    def __init__(self, title: str, basis: str) -> None:
        self.title, self.basis = title, basis


_BY_FINDING = {
    "tool": Section.TOOL,
    "claim": Section.CONTESTED,
    "specification": Section.SPECIFICATION,
    "harness": Section.HARNESS,
}
_ABOUT_THE_CLAIM = ("claim", "specification")
_CLASS_ORDER = [*CLASSES, API, NO_CLASS]


class FindingCase(NamedTuple):
    """A case of a finding, with the results that put it there and, for a rule, their causes."""

    case: CaseReport
    results: list[tuple[ColumnLabel, Cell]]
    causes: dict[ColumnLabel, Cause]

    @property
    def title(self) -> str:
        return title_of(self.case, self.results)

    @property
    def headings(self) -> list[ColumnLabel]:
        return [heading for heading, _ in self.results]

    @property
    def notes(self) -> list[RunNote]:
        """What people said of these results, or of the claim. Not of another tool's fault."""
        return [
            remark
            for remark in _current_notes(self.case)
            if remark.note.finding in _ABOUT_THE_CLAIM
            or any(_is_about(remark, *result) for result in self.results)
        ]


@dataclass(frozen=True)
class ReportFinding:
    """Failed rules that share a cause, or other cases that share a sentence.

    The first member is the one to show: it has the smallest model.
    """

    members: Sequence[FindingCase]

    @property
    def case(self) -> CaseReport:
        return self.members[0].case

    @property
    def tools(self) -> set[str]:
        return {h.version.implementation for member in self.members for h in member.headings}

    @cached_property
    def labels(self) -> dict[Cause, list[ColumnLabel]]:
        """Its labelled cause, which may be explained differently for each build."""
        found = {(h, c) for member in self.members for h, c in member.causes.items() if c.whose}
        labels = defaultdict(list)
        for heading, cause in sorted(found, key=lambda p: (self.case.headings.index(p[0]), p[1])):
            labels[cause].append(heading)
        return dict(labels)

    @property
    def answers(self) -> list[tuple[list[ColumnLabel], Cell, bool]]:
        """What each tool did on the case that is shown, and whether this finding is about that."""
        own = {cell.column for _, cell in self.members[0].results}
        return [(hs, cell, any(h.column in own for h in hs)) for hs, cell in self.case.answers]

    @property
    def title(self) -> str:
        if not (cause := next(iter(self.labels), None)):
            return self.members[0].title
        builds = builds_in_words(dict.fromkeys(chain(*self.labels.values())))
        return f"{builds}: {cause.title}" if cause.whose == "tool" else cause.title


def findings_of(cases: Sequence[CaseReport]) -> dict[Section, list[ReportFinding]]:
    """Only the sections that have any. In each, the mandatory conformance classes come first."""
    groups: dict[tuple[Section, object], dict[str, FindingCase]] = defaultdict(dict)
    for case in cases:
        for section, cause, heading, cell in _sorted_results(case):
            members = groups[section, _shared(case, cause)]
            member = members.setdefault(case.id, FindingCase(case, [], {}))
            member.results.append((heading, cell))
            if cause:
                member.causes[heading] = cause
    sections: dict[Section, list[ReportFinding]] = {section: [] for section in Section}
    for (section, _), members in groups.items():
        sections[section].append(ReportFinding(sorted(members.values(), key=_simplest_first)))
    return {section: sorted(found, key=_place) for section, found in sections.items() if found}


def _shared(case: CaseReport, cause: Cause | None) -> object:
    """What the cases of one finding have in common."""
    if cause:
        return cause.title, cause.whose
    return (bool(case.rule), case.sentence.citation.quote) if case.sentence else case.id


def _simplest_first(member: FindingCase) -> tuple[int, int, str]:
    """For rules: the fewest causes, so that the element where it is false shows this one."""
    causes = member.case.causes(member.headings[-1])
    return len(causes), sum(map(len, member.case.files.values())), member.case.id


def _place(finding: ReportFinding) -> tuple[object, ...]:
    case = finding.case
    return _CLASS_ORDER.index(case.conformance_class), case.clause, case.id


def _sorted_results(case: CaseReport) -> Iterator[tuple[Section, Cause | None, ColumnLabel, Cell]]:
    """Each failure, each result that a person judged, and the differing answers to an open case."""
    notes = _current_notes(case)
    is_open = not case.claim.case.has_expectation and case.needs_attention
    if not (notes or case.needs_attention):
        return
    of_claim = _findings(notes).intersection(_ABOUT_THE_CLAIM)
    for heading, cell in zip(case.headings, case.cells, strict=True):
        judged = _findings([n for n in notes if _is_about(n, heading, cell)]) if notes else set()
        if judged or cell.outcome == Outcome.FAILED:
            found = judged or of_claim
            # A label gives a finding its title, so it must not blame whom no person blames.
            agreed = [c for c in _causes(case, heading) if not found or c.whose in ("", *found)]
            causes: Sequence[Cause | None] = agreed or (None,)
            yield from ((_section(case, found, c), c, heading, cell) for c in causes)
        elif is_open and cell.actual:
            yield Section.OPEN, None, heading, cell


def _causes(case: CaseReport, heading: ColumnLabel) -> list[Cause]:
    """Like a note, a label also holds for another version that gave the very same answer."""
    own = case.causes(heading)
    if own and not own[0].whose:
        alike = next(answer.headings for answer in case.answers if heading in answer.headings)
        others = (case.causes(other) for other in alike if other.options == heading.options)
        return next((causes for causes in others if causes[0].whose), own)
    return own


def _section(case: CaseReport, found: set[str], cause: Cause | None) -> Section:
    """The first row that applies decides. docs/report.md has them as a table."""
    if case.apart is Apart.ADVISORY and found not in ({"specification"}, {"harness"}):
        return Section.ADVISORY
    if len(found) > 1 or (found == {"tool"} and case.apart):
        return Section.CONTESTED
    if found:
        return _BY_FINDING[min(found)]
    if cause and cause.whose == "specification":
        return Section.LABELLED_SPECIFICATION
    if case.apart or case.is_suspect:
        return Section.CONTESTED
    return Section.LABELLED_TOOL if cause and cause.whose == "tool" else Section.UNJUDGED


def _current_notes(case: CaseReport) -> list[RunNote]:
    return [remark for remark in case.remarks if remark.run.digest == case.claim.digest]


def _is_about(remark: RunNote, heading: ColumnLabel, cell: Cell) -> bool:
    """A note also holds for another version of its tool that gave the very same answer."""
    verdict = remark.run.verdict
    return (
        remark.heading.version.implementation == heading.version.implementation
        and remark.heading.options == heading.options
        and (verdict.outcome, verdict.actual, verdict.reason)
        == (cell.outcome, cell.actual, cell.reason)
    )


def _findings(remarks: Sequence[RunNote]) -> set[str]:
    """A person's later finding on a run replaces their earlier one."""
    latest = {(run.key, note.by): note.finding for _, run, note in remarks if note.finding}
    return set(latest.values())
