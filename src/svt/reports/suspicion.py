"""Whether the tools' results cast doubt on a claim."""

from collections.abc import Sequence

from svt.records.base import Key
from svt.records.claims import RULE_CHECK
from svt.records.judgement import Outcome
from svt.records.results import Cell
from svt.reports import rule_labels
from svt.results.scope import Scope


def is_suspect(scope: Scope, case: Key) -> bool:
    """Whether two implementations or more fail the claim, and so does every one that can answer.

    It is judged over the whole ledger, whichever tools the scope shows. A scope in which nothing
    fails the claim is not told, since that would only give away other tools' results.
    """
    outcomes = {cell.outcome for cell in scope.row(case)}
    if Outcome.FAILED not in outcomes or Outcome.PASSED in outcomes:
        return False
    return casts_doubt(scope.claim(case).case.method, scope.cells_of_all_tools(case))


def casts_doubt(method: str, answers: Sequence[tuple[str, Cell]]) -> bool:
    """`answers` pairs an implementation with each of its cells."""
    # A rule that is false for one element in each tool may well hold for all the others.
    if method == RULE_CHECK:
        return rule_labels.is_suspect((tool, cell.actual) for tool, cell in answers)
    able = [(tool, cell) for tool, cell in answers if cell.outcome != Outcome.INAPPLICABLE]
    return len({tool for tool, _ in able}) > 1 and all(c.outcome == Outcome.FAILED for _, c in able)
