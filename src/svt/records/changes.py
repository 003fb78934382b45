"""Classify how a claim's result differs between two builds."""

from enum import StrEnum

from svt.records.judgement import Outcome
from svt.records.results import Cell


class Change(StrEnum):
    REGRESSION = "regression"
    FIX = "fix"
    CHANGED = "changed"
    OUR_RULES = "rules"
    NEW = "new"
    UNTESTED = "untested"


def change(before: Cell | None, after: Cell | None) -> Change | None:
    """None if nothing changed. A missing cell is a claim that was not run."""
    if before is None or after is None:
        return Change.NEW if after else Change.UNTESTED if before else None
    if (before.outcome, before.actual) == (after.outcome, after.actual):
        return None
    comparators = {cell.rules.partition("/")[0] for cell in (before, after) if cell.rules}
    if before.actual == after.actual and len(comparators) > 1:
        return Change.OUR_RULES
    if before.outcome == after.outcome:
        return Change.CHANGED
    if before.outcome == Outcome.PASSED:
        return Change.REGRESSION
    return Change.FIX if after.outcome == Outcome.PASSED else Change.CHANGED
