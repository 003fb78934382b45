"""Every rule of the specifications, by kind, with its cases and each tool's outcome."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from svt.ledger.summaries import Summary
from svt.methods import method_named
from svt.records.judgement import Outcome
from svt.records.results import Cell
from svt.reports.clauses import ClauseRef
from svt.reports.coverage import exemption_reasons, outcomes, outcomes_as_data, with_outcomes
from svt.reports.plain import cell_as_data
from svt.reports.rule_failures import causes_of
from svt.reports.suspicion import is_suspect
from svt.reports.wording import cell_in_words, tally_in_signs
from svt.results.scope import Scope
from svt.results.sources import ColumnLabel
from svt.specs.rules import Rule, catalogue
from svt.text import one_line

KINDS = ("derive", "check", "validate")
_NOT_RUN = "no run counts for its case"
_WIDEST_REASON = 200


class RuleResult(NamedTuple):
    """A column's result on a rule-check case."""

    case: str
    heading: ColumnLabel
    cell: Cell
    causes: Sequence[str]

    @property
    def why(self) -> str:
        """The cause of a failure, or the reason why the rule was not decided."""
        if self.cell.outcome == Outcome.PASSED:
            return ""
        return "; ".join(self.causes) or self.cell.reason


@dataclass(frozen=True)
class RuleRow:
    """`checks` are its live rule-check cases, and `results` has a list for each tested column."""

    rule: Rule
    checks: Sequence[Summary]
    must_reject: Sequence[Summary]
    exemption: str | None
    results: Sequence[Sequence[RuleResult]]
    is_suspect: bool

    @property
    def place(self) -> str:
        return f"{ClauseRef(self.rule.document, ()).document_name} {self.rule.clause}"


class RuleKind(NamedTuple):
    name: str
    rows: Sequence[RuleRow]

    @property
    def checks(self) -> list[Summary]:
        return [case for row in self.rows for case in row.checks]

    @property
    def totals(self) -> dict[str, int]:
        return {
            "rules": len(self.rows),
            "with_rule_check": sum(bool(row.checks) for row in self.rows),
            "with_must_reject": sum(bool(row.must_reject) for row in self.rows),
            "suspect": sum(row.is_suspect for row in self.rows),
        }


def by_kind(scope: Scope) -> list[RuleKind]:
    checks, must_reject = defaultdict(list), defaultdict(list)
    for summary in scope.live:
        claim, method = scope.claim(summary.key), method_named(summary.method)
        for name in method.rules_checked(claim):
            checks[name].append(summary)
        for name in method.rules_tested(claim):
            must_reject[name].append(summary)
    reasons = exemption_reasons(scope)

    def result(rule: str, case: Summary, heading: ColumnLabel) -> RuleResult:
        cell = scope.cell(case.key, heading.column)
        if cell.outcome == Outcome.UNTESTED:
            cell = cell._replace(reason=_NOT_RUN)
        return RuleResult(case.id, heading, cell, [*map(str, causes_of(rule, heading, cell))])

    def row(rule: Rule) -> RuleRow:
        name = rule.name
        results = [[result(name, case, label) for case in checks[name]] for label in scope.tested]
        suspect = any(is_suspect(scope, case.key) for case in checks[name])
        return RuleRow(rule, checks[name], must_reject[name], reasons.get(name), results, suspect)

    return [RuleKind(kind, [row(r) for r in catalogue() if r.kind == kind]) for kind in KINDS]


def as_data(scope: Scope) -> list[dict[str, Any]]:
    return [
        {
            "kind": kind.name,
            "totals": kind.totals,
            "outcomes": outcomes_as_data(scope, kind.checks),
            "rules": [_row_as_data(scope, row) for row in kind.rows],
        }
        for kind in by_kind(scope)
    ]


def _row_as_data(scope: Scope, row: RuleRow) -> dict[str, Any]:
    return {
        "rule": row.rule.name,
        "document": row.rule.document,
        "clause": row.rule.clause,
        "page": row.rule.page,
        "rule_check_cases": [case.id for case in row.checks],
        "results": [
            {"testcase": r.case, **cell_as_data(r.heading, r.cell), "causes": r.causes}
            for column in row.results
            for r in column
        ],
        "suspect": row.is_suspect,
        "must_reject_cases": [case.id for case in row.must_reject],
        "must_reject_outcomes": outcomes_as_data(scope, row.must_reject),
        "why_text_cannot_violate": row.exemption,
    }


def kinds_as_rows(scope: Scope) -> list[list[str]]:
    """The outcomes are those of the rule-check cases."""
    rows = [([kind.name, *map(str, kind.totals.values())], kind.checks) for kind in by_kind(scope)]
    return with_outcomes(scope, ["kind", "rules", "rule-check", "must-reject", "suspect"], rows)


def as_lines(scope: Scope) -> list[str]:
    """An outline for the terminal. The reasons are too long for a table."""
    lines = []
    for kind in by_kind(scope):
        lines.append(f"# {len(kind.rows)} {kind.name} rules")
        for row in kind.rows:
            lines.append(f"{row.rule.name}  {row.place}{'  suspect' if row.is_suspect else ''}")
            lines += (f"  {one_line(line)}" for line in _details(scope, row))
    return lines


def _details(scope: Scope, row: RuleRow) -> list[str]:
    lines = [f"rule-check: {', '.join(case.id for case in row.checks) or 'no case'}"]
    for result in (result for column in row.results for result in column):
        words = [str(result.heading), cell_in_words(result.cell), result.why[:_WIDEST_REASON]]
        lines.append(": ".join(filter(None, words)))
    if row.must_reject:
        tallies = outcomes(scope, row.must_reject).items()
        signs = "".join(f"; {name}: {tally_in_signs(tally)}" for name, tally in tallies)
        lines.append(f"must-reject: {', '.join(case.id for case in row.must_reject)}{signs}")
    elif row.rule.kind == "validate":
        lines.append("must-reject: no case")
    return [*lines, f"text cannot violate it: {row.exemption}"] if row.exemption else lines
