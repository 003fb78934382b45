"""What the Markdown report says besides its findings: what was run, when, and with what result."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from svt.ocl.errata import Repair
from svt.records.claims import Apart
from svt.records.judgement import Outcome
from svt.records.results import Column
from svt.records.sources import DocumentRevision
from svt.records.standing import Status
from svt.reports import wording
from svt.reports.case_report import CaseReport, SharedResult
from svt.reports.report import Report
from svt.reports.rule_coverage import RuleKind
from svt.reports.titles import builds_in_words, listed
from svt.results.columns import binaries_by_version
from svt.results.sources import ColumnLabel
from svt.specs.conformance import API, CLASSES, NO_CLASS
from svt.text import plural

OUTCOMES = [outcome.value for outcome in Outcome if outcome is not Outcome.UNTESTED]


class TestedBuild(NamedTuple):
    heading: ColumnLabel
    binaries: Sequence[str]
    dates: str
    cases: int


class BuildCounts(NamedTuple):
    """One build's results on some cases, by outcome."""

    heading: ColumnLabel
    counts: Mapping[str, int]


def dates_in_words(days: Iterable[str]) -> str:
    days = sorted(days)
    return " to ".join(dict.fromkeys(days[:1] + days[-1:]))


class Overview:
    def __init__(self, report: Report) -> None:
        self._report = report
        self.tested = [case for case in report.case_reports if case.is_tested]
        apart = {kind: [case for case in self.tested if case.apart is kind] for kind in Apart}
        self.apart = {kind: cases for kind, cases in apart.items() if cases}
        self.tools = {heading.version.implementation for heading in report.headings}

    @cached_property
    def _days(self) -> dict[Column, Counter[str]]:
        """How many of each column's results were had on each day."""
        days: dict[Column, Counter[str]] = defaultdict(Counter)
        for cell in self._report.scope.cells.values():
            days[cell.column][cell.time[:10]] += 1
        return days

    @property
    def dates(self) -> str:
        """Those of the runs, so that the same ledger gives the same report on any day."""
        return dates_in_words(chain(*self._days.values()))

    @cached_property
    def builds(self) -> list[TestedBuild]:
        binaries = binaries_by_version(self._report.scope)
        days = {heading: self._days[heading.column] for heading in self._report.headings}
        return [
            TestedBuild(h, sorted(binaries[h.version.key]), dates_in_words(each), each.total())
            for h, each in days.items()
        ]

    @property
    def documents(self) -> list[DocumentRevision]:
        cited = {s.document.of: s.document for case in self.tested for s in case.claim.sources}
        return [cited[key] for key in sorted(cited)]

    @property
    def filters(self) -> str:
        return "; ".join(f"{word} {value}" for word, value in self._report.filters)

    @property
    def confirmed(self) -> int:
        return sum(case.standing.status is Status.CONFIRMED for case in self.tested)

    @property
    def model_written(self) -> int:
        return sum(case.claim.case.model_written for case in self.tested)

    @property
    def totals(self) -> list[BuildCounts]:
        scope = self._report.scope
        return [BuildCounts(h, scope.outcome_counts([h])) for h in self._report.headings]

    @property
    def by_class(self) -> list[tuple[str, list[BuildCounts]]]:
        """Each class and build that has a result. Cases counted apart come last, by kind."""
        groups: dict[str, list[CaseReport]] = {str(each): [] for each in (*CLASSES, API, NO_CLASS)}
        for case in (case for case in self.tested if not case.apart):
            groups[str(case.conformance_class)].append(case)
        for kind, cases in self.apart.items():
            groups[f"{kind.capitalize()} cases, of any class"] = cases
        return [(name, list(self._counts(cases))) for name, cases in groups.items() if cases]

    def _counts(self, cases: Sequence[CaseReport]) -> Iterator[BuildCounts]:
        for number, heading in enumerate(self._report.headings):
            counts = Counter([case.cells[number].outcome for case in cases])
            if counts[Outcome.UNTESTED] < len(cases):
                yield BuildCounts(heading, counts)

    @cached_property
    def not_run(self) -> list[str]:
        """The parts of one line. Withheld cases were run, and are listed elsewhere."""
        report, parts = self._report, []
        live = [case for case in report.case_reports if case.standing.status.is_live]
        if idle := sum(not (case.is_tested or case.withheld) for case in live):
            parts.append(f"{idle:,} of the {plural(len(live), 'case')}, on any build")
        if not self.tested:
            return parts
        partly = defaultdict(list)
        for build in self.builds:
            partly[len(self.tested) - build.cases].append(build.heading)
        parts += (
            f"{count:,} of the tested cases on {builds_in_words(headings)}"
            for count, headings in partly.items()
            if count
        )
        classes = {case.conformance_class for case in self.tested}
        if report.has_coverage and (missing := [c for c in CLASSES if c not in classes]):
            noun = "class" if len(missing) == 1 else "classes"
            parts.append(f"any case of the {noun} {listed([f'“{each}”' for each in missing])}")
        if report.untested and report.has_coverage:
            parts.append(f"anything on {plural(len(report.untested), 'other build')} in the ledger")
        return parts

    @cached_property
    def repairs(self) -> list[tuple[CaseReport, Repair]]:
        """Those that change what a rule means come first."""
        repairs = [(case, repair) for case in self.tested for repair in case.repairs]
        return sorted(repairs, key=lambda pair: pair[1].kind != "meaning")

    @property
    def changes(self) -> Counter[str]:
        return Counter(kind for _, _, kind, _, _ in self._report.changes)

    @cached_property
    def withheld(self) -> list[CaseReport]:
        held = self._report.out_of_the_counts
        return list(dict.fromkeys([*held, *(c for c in self._report.case_reports if c.withheld)]))

    @cached_property
    def undecided(self) -> list[tuple[CaseReport, SharedResult]]:
        """Rules come last: most of theirs were only not exercised."""
        cases = (case for case in self.tested if case.claim.case.has_expectation)
        return [
            (case, answer)
            for case in sorted(cases, key=lambda case: bool(case.rule))
            for answer in case.answers
            if answer.cell.outcome == Outcome.CANT_TELL
        ]

    @cached_property
    def rule_kinds(self) -> list[tuple[RuleKind, int, int]]:
        """Each kind with a result, and the numbers of its rules with a case and with a result."""
        if not (self._report.has_coverage and any(c.claim.rules or c.rule for c in self.tested)):
            return []
        tested, kinds = {case.claim.key for case in self.tested}, []
        for kind in self._report.rule_kinds:
            cases = [{case.key for case in (*row.checks, *row.must_reject)} for row in kind.rows]
            if with_result := sum(not keys.isdisjoint(tested) for keys in cases):
                kinds.append((kind, sum(map(bool, cases)), with_result))
        return kinds

    @cached_property
    def terms(self) -> dict[str, str]:
        """The meanings of the words that this report has cause to use."""
        report = self._report
        used = {mark for cell in report.scope.cells.values() for mark in cell.marks}
        used |= {c.why_uncounted(run) for c in report.case_reports for _, run in c.superseded}
        for _, manner, _ in report.reviewers:
            used.update(wording.manner_in_words(manner).split(", "))
        meanings = wording.MANNER_MEANINGS | wording.KIND_MEANINGS
        meanings.update(wording.MARK_MEANINGS.items())
        terms = {"untested": wording.OUTCOME_MEANINGS["untested"]} if self.tested else {}
        return terms | {term: meaning for term, meaning in meanings.items() if term in used}
