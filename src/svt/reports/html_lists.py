"""What the HTML page's lists of clauses and rules are filtered and sorted by."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from svt.ledger.summaries import Summary
from svt.records.judgement import Outcome
from svt.reports import wording
from svt.reports.clauses import ClauseRef
from svt.reports.coverage import RuleCoverage
from svt.reports.report import Report

FAILED, TESTED, UNTESTED, NO_CASE = "failed", "tested", "untested", "no-case"
STATES = {
    FAILED: "with a failure",
    TESTED: "with results, and no failure",
    UNTESTED: Outcome.UNTESTED.value,
    NO_CASE: wording.NO_CASE,
}
"""Each rule or clause is in one of these states. They are listed in this order."""


class ClauseRow(NamedTuple):
    """`keys` has a number for each order that the reader can choose. The largest comes first."""

    clause: ClauseRef
    cases: int
    tallies: list[Counter[str]]
    state: str
    keys: dict[str, int]


def state_of(report: Report, cases: Sequence[Summary]) -> str:
    """Here, failures that are counted apart are only results."""
    cells = [cell for case in cases for cell in report.scope.row(case.key)]
    if any(cell.counted_as == Outcome.FAILED for cell in cells):
        return FAILED
    if any(cell.outcome != Outcome.UNTESTED for cell in cells):
        return TESTED
    return UNTESTED if cases else NO_CASE


def count_states(report: Report, rules: Iterable[RuleCoverage]) -> Counter[str]:
    return Counter(state_of(report, rule.cases) for rule in rules)


def cases_of(rules: Iterable[RuleCoverage]) -> list[Summary]:
    """A case that cites two of the rules is counted once."""
    return list({case.key: case for rule in rules for case in rule.cases}.values())


def clause_orders(report: Report) -> dict[str, str]:
    """The words for each key of a `ClauseRow`."""
    failures = ["failures", *(f"failures on {heading}" for heading in report.headings)]
    most = {key: f"Most {key}" for key in ("cases", *failures)}
    return {"": "Failures first", "clause": "By clause", **most}


def clause_rows(report: Report) -> list[ClauseRow]:
    """Those with a failure first, and those with no result last."""
    rows = []
    for position, group in enumerate(group for group in report.coverage if group.cases):
        tallies = report.tally_of(group.cases)
        failures = {
            f"failures on {heading}": tally[Outcome.FAILED]
            for heading, tally in zip(report.headings, tallies, strict=True)
        }
        keys = {"clause": -position, "cases": len(group.cases), "failures": sum(failures.values())}
        state = state_of(report, group.cases)
        rows.append(ClauseRow(group.clause, len(group.cases), tallies, state, keys | failures))
    return sorted(rows, key=lambda row: list(STATES).index(row.state))
