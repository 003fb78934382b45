"""A reviewer's answers, each written at once."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from svt.claims import judging
from svt.claims.shelf import record_false_quotes
from svt.errors import Refusal
from svt.ledger import signatures
from svt.ledger.ledger import Ledger
from svt.records.base import Key
from svt.records.claims import Claim, claim_of
from svt.records.policy import in_force
from svt.records.review import Confirmation, Dispute, Manner, person_named
from svt.records.standing import standing_of
from svt.records.store import Draft

T = TypeVar("T")


@dataclass(frozen=True)
class Reviewer:
    ledger: Ledger
    name: str
    person: Key
    key_file: Path | None

    @classmethod
    def admitted(cls, ledger: Ledger, name: str, key_file: Path | None) -> "Reviewer":
        """Refuses now, before any reading, a person or key whose answers would be refused."""
        ledger.require_writable()
        person = person_named(Draft(ledger.store), name)
        key = signatures.sign("svt key check 1\n", key_file)[1] if key_file else None
        if not all(policy.admits(person, key) for policy in in_force(ledger.store)):
            raise judging.unlisted(name)
        return cls(ledger, name, person, key_file)

    def confirm(self, claim: Claim) -> Confirmation:
        record_false_quotes(self.ledger, claim)
        return self._saved(
            "confirmation",
            claim.key,
            lambda draft: judging.confirm(
                draft, claim, self.name, manner=Manner.TERMINAL, key_file=self.key_file
            ),
        )

    def dispute(self, claim: Claim, reason: str) -> Dispute:
        return self._saved(
            "dispute", claim.key, lambda draft: judging.dispute(draft, claim, self.name, reason)
        )

    def undo(self, act: Confirmation | Dispute) -> None:
        self._saved(
            "withdrawal",
            act.case,
            lambda draft: judging.withdraw(
                draft, act.case, self.name, "undone in review", act.key, self.key_file
            ),
        )

    def _saved(self, kind: str, case: Key, make: Callable[[Draft], T]) -> T:
        """Signing may wait for a passphrase or a touch, so it is done before the lock is taken."""
        store = self.ledger.store
        store.catch_up()
        before, prepared = standing_of(store, case), Draft(store)
        act = make(prepared)
        with self.ledger.writing(kind) as draft:
            if standing_of(draft, case) != before:
                raise Refusal(f"someone else changed {claim_of(draft, case).id!r} just now")
            draft.add(*prepared.records)
        return act
