"""The report's content, shared by the Markdown and HTML output."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from svt.ledger.selection import suite_named
from svt.ledger.summaries import Summary
from svt.records.base import id_in
from svt.records.changes import Change
from svt.records.claims import SuiteRevision
from svt.records.ids import slug
from svt.records.judgement import Outcome
from svt.records.results import Cell
from svt.records.standing import Status
from svt.reports import classes, coverage, rule_coverage
from svt.reports.case_report import CaseReport
from svt.reports.clauses import ClauseRef
from svt.reports.rule_failures import Cause, grouped
from svt.reports.tables import Table
from svt.results.scope import Scope
from svt.results.sources import ColumnLabel

NO_CERTIFICATION = (
    "This report gives the outcomes of tests. It is no certification, and no statement that any "
    "tool conforms to any specification."
)


class FailedRules(NamedTuple):
    """One column's failed rule-check cases. A case with several causes is under each."""

    heading: ColumnLabel
    total: int
    causes: list[tuple[Cause, list[CaseReport]]]


class Report:
    """Depends only on the ledger, so the same ledger gives the same bytes."""

    def __init__(self, scope: Scope, tables: Sequence[Table] = ()) -> None:
        """`tables` are the sections that other features add."""
        self.scope = scope
        self.tables = tables
        self.heads = scope.ledger.store.heads()
        self.headings = scope.tested
        self.untested = [label for label in scope.headings if label not in scope.tested]
        self.statuses = Counter(summary.status.value for summary in scope.claims)

    @property
    def filters(self) -> list[tuple[str, str]]:
        """Each option that selected its cases, with its value."""
        selection = self.scope.selection
        filters = [("suite", selection.suite), ("category", selection.category)]
        filters += [("intent", selection.intent), *(("testcase", case) for case in selection.cases)]
        return [(word, value) for word, value in filters if value]

    @cached_property
    def name(self) -> str:
        """The stem of its file names: `all`, or the filters it was made with."""
        selection, tool = self.scope.selection, self.scope.implementation
        parts = [f"{word}-{slug(value)}" for word, value in self.filters]
        if tool:
            parts.append(slug(tool) if selection.cases else f"implementation-{slug(tool)}")
        return (("trial-" if self.scope.trial else "") + ("-".join(parts) or "all"))[:200]

    @cached_property
    def case_reports(self) -> list[CaseReport]:
        """In the order of their ids."""
        return [CaseReport(self.scope, key) for key in sorted(e.key for e in self.scope.claims)]

    @cached_property
    def clauses(self) -> dict[ClauseRef, list[CaseReport]]:
        by_clause = defaultdict(list)
        for case_report in self.case_reports:
            by_clause[case_report.clause].append(case_report)
        return dict(sorted(by_clause.items()))

    @cached_property
    def by_id(self) -> dict[str, CaseReport]:
        return {case.id: case for case in self.case_reports}

    @cached_property
    def failed_rules(self) -> list[FailedRules]:
        """For each column that fails an uncontested rule-check case."""
        rules = [case for case in self.case_reports if case.rule]
        found = []
        for number, heading in enumerate(self.headings):
            failed = [case for case in rules if case.cells[number].counted_as == Outcome.FAILED]
            groups = grouped((case.id, case.causes(heading)) for case in failed)
            causes = [(cause, [self.by_id[id_] for id_ in ids]) for cause, ids in groups.items()]
            found += [FailedRules(heading, len(failed), causes)] if failed else []
        return found

    @cached_property
    def suspect_rules(self) -> list[CaseReport]:
        return [case for case in self.case_reports if case.rule and case.is_suspect]

    @property
    def has_coverage(self) -> bool:
        """Whether it is about enough of the suite for its gaps to mean something."""
        return not (self.scope.selection.cases or self.scope.selection.intent)

    @cached_property
    def classes(self) -> list[classes.ClassCoverage]:
        return classes.by_class(self.scope)

    @cached_property
    def rule_kinds(self) -> list[rule_coverage.RuleKind]:
        return rule_coverage.by_kind(self.scope)

    def tally_of(self, cases: Sequence[Summary]) -> list[Counter[str]]:
        cell = self.scope.cell
        return [Counter(cell(c.key, h.column).counted_as for c in cases) for h in self.headings]

    @cached_property
    def changes(self) -> list[tuple[CaseReport, ColumnLabel, Change, Cell, Cell]]:
        """From each version of a tool to its next, regressions first."""
        rows = [(case, *change) for case in self.case_reports for change in case.changes]
        return sorted(rows, key=lambda row: list(Change).index(row[2]))

    @cached_property
    def failures(self) -> dict[str, list[CaseReport]]:
        """The cases that some version of each implementation fails."""
        by_tool: dict[str, dict[str, CaseReport]] = defaultdict(dict)
        for case_report in self.case_reports:
            for heading, cell in zip(self.headings, case_report.cells, strict=True):
                if cell.counted_as == Outcome.FAILED:
                    by_tool[heading.version.implementation][case_report.id] = case_report
        return {name: list(cases.values()) for name, cases in sorted(by_tool.items())}

    def unreported(self, implementation: str) -> list[CaseReport]:
        """Failures that are not known to have been reported to the vendor."""
        return [e for e in self.failures[implementation] if not e.is_reported(implementation)]

    @property
    def out_of_the_counts(self) -> list[CaseReport]:
        held = (Status.DISPUTED, Status.MISQUOTED, Status.RIVAL_REVISIONS, Status.RETIRED)
        return [case for case in self.case_reports if case.standing.status in held]

    @cached_property
    def coverage(self) -> list[coverage.ClauseCoverage]:
        return coverage.coverage(self.scope)

    @cached_property
    def reviewers(self) -> list[tuple[str, str, int]]:
        """Each reviewer and manner of confirming, with the number of claims confirmed."""
        acts = {(d.id, c["by"], c["manner"]) for d in self.case_reports for c in d.confirmations}
        counts = Counter((str(name), str(manner)) for _, name, manner in acts)
        return sorted((name, manner, count) for (name, manner), count in counts.items())

    @property
    def suite(self) -> SuiteRevision | None:
        name = self.scope.selection.suite
        return suite_named(self.scope.ledger.store, name) if name else None

    @property
    def lapsed(self) -> list[str]:
        return [id_in(key) for key in self.scope.selection.lapsed(self.scope.ledger.store)]

    @property
    def model_written(self) -> int:
        return sum(case.claim.case.model_written for case in self.case_reports)
