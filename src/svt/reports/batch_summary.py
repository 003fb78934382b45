"""What needs attention in one build's results, grouped by reason so that it fits a screen."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from svt.records.base import Key, id_in
from svt.records.claims import Apart, Claim
from svt.records.judgement import CRASHED, Outcome
from svt.records.results import Cell, Mark
from svt.reports.rule_failures import causes_of, rule_of
from svt.reports.wording import actual_in_words, reason_in_words
from svt.results.columns import ColumnResults

_PARTLY_CHECKED = f"{Outcome.PASSED}, {Mark.PARTLY_CHECKED}"
_UNSETTLED = (Outcome.FAILED, Outcome.CANT_TELL)
_MOST_URGENT_FIRST = (
    *_UNSETTLED,
    *(kind.qualify(outcome) for kind in Apart for outcome in _UNSETTLED),
    Outcome.INAPPLICABLE,
    *(kind.qualify(Outcome.INAPPLICABLE) for kind in Apart),
    _PARTLY_CHECKED,
)


class SameReason(NamedTuple):
    reason: str
    cases: list[str]


class OutcomeSummary(NamedTuple):
    """`left_out` are the rarest reasons, for which there was no room."""

    outcome: str
    shown: list[SameReason]
    left_out: list[SameReason]


def summarise(
    column: ColumnResults, claims: Mapping[Key, Claim], room: int
) -> Iterator[OutcomeSummary]:
    """At most `room` reasons. Failures always come first; another outcome is whole, or absent."""
    by_outcome = defaultdict(list)
    for cell in column.cells.values():
        is_partly_checked = cell.outcome == Outcome.PASSED and Mark.PARTLY_CHECKED in cell.marks
        by_outcome[_PARTLY_CHECKED if is_partly_checked else cell.counted_as].append(cell)
    for outcome in filter(by_outcome.get, _MOST_URGENT_FIRST):
        groups = _by_reason(by_outcome[outcome], column, claims)
        if outcome != Outcome.FAILED and len(groups) > room:
            return
        yield OutcomeSummary(outcome, groups[:room], groups[room:])
        room -= len(groups)


def _by_reason(
    cells: list[Cell], column: ColumnResults, claims: Mapping[Key, Claim]
) -> list[SameReason]:
    """The commonest first, and of equally common ones the crashes."""
    groups = defaultdict(list)
    for cell in cells:
        groups[_reason(cell, column, claims[cell.case])].append(cell)
    ranked = sorted(
        groups.items(), key=lambda group: (-len(group[1]), group[1][0].actual != CRASHED)
    )
    return [SameReason(reason, [id_in(cell.case) for cell in same]) for reason, same in ranked]


def _reason(cell: Cell, column: ColumnResults, claim: Claim) -> str:
    # One fault in an export breaks many rules, each with a reason of its own.
    if (rule := rule_of(claim)) and (causes := causes_of(rule, column.heading, cell)):
        return f"rule checks: {causes[0]}"
    if cell.actual and not claim.case.has_expectation:
        return f"{reason_in_words(cell)}; it answered {actual_in_words(cell)}"
    return reason_in_words(cell)
