"""Opening what a report is about."""

from svt.cli.options import open_ledger
from svt.cli.output import warn
from svt.ledger.selection import Selection
from svt.records.standing import Status, obstacle
from svt.results.scope import Scope


def open_scope(
    selection: Selection,
    implementation: str | None = None,
    stable_only: bool = False,
    trial: bool = False,
    *,
    or_starter: bool = False,
) -> Scope:
    """Warns of each claim that is withheld for a cause that no person chose."""
    ledger = open_ledger(or_starter=trial or or_starter)
    scope = Scope(ledger, selection, implementation, stable_only, trial)
    misquoted = (each for each in scope.claims if each.status is Status.MISQUOTED)
    causes = [obstacle(ledger.store, scope.standing(each.key)) for each in misquoted]
    for cause in (*causes, *scope.damaged.values()):
        warn(f"{cause}, so its results are not counted")
    return scope
