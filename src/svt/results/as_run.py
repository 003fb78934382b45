"""The wording of a claim that a result is for, which may since have been revised."""

from svt.errors import Refusal
from svt.records.base import id_in
from svt.records.claims import Claim, claim_from
from svt.records.results import Result
from svt.records.review import Confirmation
from svt.records.runs import Execution
from svt.records.store import get
from svt.results.scope import Scope


def claim_as_run(scope: Scope, result: Result) -> Claim:
    """The revision of the claim that the tool was run on."""
    store = scope.ledger.store
    claim: Claim | None = scope.claim(result.case)
    if claim and claim.digest != result.digest:
        claim = None
        if not (scope.trial or result.is_inherited):
            confirmation = get(store, result.key, Execution).confirmation
            claim = claim_from(store, get(store, confirmation, Confirmation).basis)
    if claim is None:
        raise Refusal(
            f"{result.key} is for another wording of {id_in(result.case)}, which is not available",
            f"run it again: svt {'try' if scope.trial else 'run'} --testcase {id_in(result.case)}",
        )
    return claim
