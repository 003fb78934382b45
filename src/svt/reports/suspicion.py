"""Whether the tools' results cast doubt on a claim."""

from svt.records import changes
from svt.records.base import Key
from svt.records.claims import RULE_CHECK
from svt.records.judgement import Outcome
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
    answers = scope.cells_of_all_tools(case)
    # A rule that is false for one element in each tool may well hold for all the others.
    if scope.claim(case).case.method == RULE_CHECK:
        return rule_labels.is_suspect((tool, cell.actual) for tool, cell in answers)
    failing = {tool for tool, cell in answers if cell.outcome == Outcome.FAILED}
    return len(failing) > 1 and changes.is_suspect([cell for _, cell in answers])
