"""Whether tool versions give different answers to one case."""

from collections.abc import Mapping
from typing import NamedTuple

from svt.methods.steps import TWIN
from svt.records.judgement import CLEAN, CRASHED, DECLINED, VIOLATED, Outcome
from svt.records.results import Cell, Column
from svt.reports.case_report import CaseReport
from svt.results.scope import Scope
from svt_adapters.protocol import Checked, Crashed


class DifferingAnswers(NamedTuple):
    """`on_twin` has each column's answer to the twin, if that is all that they differ on."""

    on_twin: Mapping[Column, str]


def disagreement_on(scope: Scope, case: CaseReport) -> DifferingAnswers | None:
    """All passes are one answer, and so are all failures of a rule."""
    answered = [cell for cell in case.cells if _has_answer(cell)]
    passing = {cell.actual for cell in answered if cell.outcome == Outcome.PASSED}
    others = {
        case.rule or cell.actual
        for cell in answered
        if cell.outcome == Outcome.FAILED or cell.actual not in passing
    }
    if len(others) + bool(passing) > 1:
        return DifferingAnswers({})
    if not case.claim.case.twin or len(answered) < 2:
        return None
    on_twin = {cell.column: said for cell in answered if (said := _answer_to_twin(scope, cell))}
    return DifferingAnswers(on_twin) if len(set(on_twin.values())) > 1 else None


def _has_answer(cell: Cell) -> bool:
    """A cantTell or an inapplicable result may have one: only its meaning is undecided."""
    return cell.outcome in (Outcome.PASSED, Outcome.FAILED) or cell.actual not in (None, DECLINED)


def _answer_to_twin(scope: Scope, cell: Cell) -> str | None:
    if cell.outcome == Outcome.PASSED:
        return CLEAN
    # A verdict names only the first thing that was wrong, so it may be silent on the twin.
    steps = scope.source.steps(scope.counted_in(cell.case, cell.column)[-1])
    match next((step.observation for step in steps if step.role == TWIN), None):
        case Checked(diagnostics):
            return VIOLATED if any(diagnostic.is_error for diagnostic in diagnostics) else CLEAN
        case Crashed():
            return CRASHED
    return None
