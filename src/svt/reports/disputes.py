"""Every dispute of a case, open or ended, for a report."""

from typing import NamedTuple

from svt.records.review import AboutCase, Dispute, Settlement, Withdrawal, name_of
from svt.records.standing import Standing
from svt.records.store import Store


class Ending(NamedTuple):
    """`how` is `settled` or `withdrawn`."""

    how: str
    by: str
    time: str
    note: str | None

    def __str__(self) -> str:
        words = f"{self.how.capitalize()} by {self.by} on {self.time[:10]}"
        return f"{words}: {self.note}" if self.note else f"{words}."


class DisputeHistory(NamedTuple):
    """`ending` is None while the dispute is open."""

    by: str
    time: str
    reason: str
    ending: Ending | None

    def __str__(self) -> str:
        return f"Disputed by {self.by} on {self.time[:10]}: {self.reason}"


def disputes_of(store: Store, standing: Standing) -> list[DisputeHistory]:
    """In ledger order. A settlement that does not meet the policy ends nothing."""
    acts = store.about(standing.claim.key, AboutCase)
    closings = [act for act in acts if isinstance(act, Settlement | Withdrawal)]

    def ending_of(dispute: Dispute) -> Ending | None:
        if dispute in standing.disputes:
            return None
        act = next(act for act in reversed(closings) if dispute.key in act.links())
        how = "settled" if isinstance(act, Settlement) else "withdrawn"
        return Ending(how, name_of(store, act.person), act.time, act.note)

    return [
        DisputeHistory(name_of(store, act.person), act.time, act.reason, ending_of(act))
        for act in acts
        if isinstance(act, Dispute)
    ]
