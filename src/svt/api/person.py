"""What only a person may do. No agent calls these on a ledger that anyone will rely on."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from svt import messages
from svt.api.policy import note_effect
from svt.api.shapes import Iri
from svt.claims import confirmations
from svt.claims import policy as policies
from svt.claims.exporting import export_cases
from svt.claims.pdf_store import record_false_quotes
from svt.claims.proposals import checked_proposal
from svt.errors import Refusal
from svt.ledger import signatures
from svt.ledger.ledger import Ledger
from svt.ledger.summaries import confirmed_cases
from svt.messages import warn
from svt.records.base import Key, now
from svt.records.claims import Case, Claim, claim_named, claim_of
from svt.records.policy import in_force
from svt.records.results import Result
from svt.records.review import Confirmation, Dispute, Manner, name_of, person_named
from svt.records.runs import Annotation, IssueLink
from svt.records.seals import Reveal, SealConfirmation
from svt.records.sources import FOUND, check_in_words, latest_check
from svt.records.standing import standing_of
from svt.records.store import Draft, named
from svt.reports.escaping import is_web_address
from svt.studies import sealed

T = TypeVar("T")


@dataclass(frozen=True)
class Reviewer:
    ledger: Ledger
    name: str
    person: Key
    key_file: Path | None
    in_browser: bool = False

    @classmethod
    def admitted(
        cls, ledger: Ledger, name: str, key_file: Path | None, in_browser: bool = False
    ) -> "Reviewer":
        """Refuses now, before any reading, a person or key whose answers would be refused."""
        ledger.require_writable()
        person = person_named(Draft(ledger.store), name)
        key = signatures.sign("svt key check 1\n", key_file)[1] if key_file else None
        if not all(policy.admits(person, key) for policy in in_force(ledger.store)):
            raise confirmations.unlisted(name)
        return cls(ledger, name, person, key_file, in_browser)

    def confirm(
        self, claim: Claim, note: str = "", blind_answer: str | None = None
    ) -> Confirmation:
        _require_as_read(self.ledger, claim)
        confirm = partial(
            confirmations.confirm,
            claim=claim,
            by=self.name,
            manner=Manner.BROWSER if self.in_browser else Manner.TERMINAL,
            note=note,
            blind_answer=blind_answer,
            key_file=self.key_file,
        )
        return self._saved("confirmation", claim.key, confirm)

    def case_file(self, claim: Claim) -> str:
        """The text from which a proposed edit starts."""
        return export_cases(self.ledger, [claim])

    def dispute(
        self, claim: Claim, reason: str, proposal: str | None, blind_answer: str | None
    ) -> Dispute:
        dispute = partial(
            confirmations.dispute,
            claim=claim,
            by=self.name,
            reason=reason,
            proposal=None
            if proposal is None
            else checked_proposal(self.ledger, claim, proposal, self.name),
            blind_answer=blind_answer,
            from_browser=self.in_browser,
        )
        return self._saved("dispute", claim.key, dispute)

    def undo(self, act: Confirmation | Dispute) -> None:
        withdraw = partial(
            confirmations.withdraw,
            case=act.case,
            by=self.name,
            note="undone in review",
            only=act.key,
            key_file=self.key_file,
            from_browser=self.in_browser,
        )
        self._saved("withdrawal", act.case, withdraw)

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


def _require_as_read(ledger: Ledger, claim: Claim) -> None:
    """The files on disk must be those that the digest covers, and a false quote must be known."""
    ledger.files_of(claim)
    ledger.files_of(claim, twin=True)
    record_false_quotes(ledger, claim)


def confirm(
    ledger: Ledger, id_: str, by: str, note: str | None, key_file: Path | None, manner: Manner
) -> Iri:
    ledger.require_writable()
    claim = claim_named(ledger.store, id_)
    _require_as_read(ledger, claim)
    with ledger.writing("confirmation") as draft:
        act = confirmations.confirm(draft, claim, by, manner=manner, note=note, key_file=key_file)
    for source in claim.sources:
        if (check := latest_check(ledger.store, source)) and check.status != FOUND:
            warn(f"the quote of {source.id} is {check_in_words(ledger.store, source)}")
    if lacks := standing_of(ledger.store, claim.key).lacks:
        messages.note(f"it cannot run yet: {lacks}")
    return act.iri


def dispute(ledger: Ledger, id_: str, by: str, reason: str) -> Iri:
    with ledger.writing("dispute") as draft:
        return confirmations.dispute(draft, claim_named(draft, id_), by, reason).iri


def proposal(ledger: Ledger, id_: str, by: str | None) -> str:
    """The case file that came with an open dispute."""
    standing = standing_of(ledger.store, named(ledger.store, Case, id_).key)
    made = {name_of(ledger.store, d.person): d for d in standing.disputes if d.proposal}
    if not (chosen := [dispute for name, dispute in made.items() if by in (None, name)]):
        whose = f" by {by}" if by else ""
        raise Refusal(
            f"test case {standing.claim.id!r} has no open dispute{whose} that proposes an edit"
        )
    if len(chosen) > 1:
        raise Refusal(f"edits were proposed by {', '.join(made)}", "choose one with --by")
    if chosen[0].digest != standing.claim.digest:
        warn("the claim was revised after this was proposed; importing it would undo that")
    return str(chosen[0].proposal)


def settle(ledger: Ledger, id_: str, by: str, note: str | None, key_file: Path | None) -> Iri:
    with ledger.writing("settlement") as draft:
        return confirmations.settle(draft, named(draft, Case, id_).key, by, note, key_file).iri


def withdraw(ledger: Ledger, id_: str, by: str, note: str | None, key_file: Path | None) -> Iri:
    with ledger.writing("withdrawal") as draft:
        return confirmations.withdraw(
            draft, named(draft, Case, id_).key, by, note, key_file=key_file
        ).iri


def retire(
    ledger: Ledger, id_: str, by: str | None, note: str | None, key_file: Path | None
) -> Iri:
    with ledger.writing("retirement") as draft:
        return confirmations.retire(draft, named(draft, Case, id_).key, by, note, key_file).iri


def annotate(ledger: Ledger, result: Result, by: str, **said: Any) -> Iri:
    with ledger.writing("annotation") as draft:
        run, person = result.repeats or result.key, person_named(draft, by)
        draft.add(annotation := Annotation(run=run, person=person, time=now(), **said))
    return annotation.iri


def link_issue(ledger: Ledger, result: Result, by: str, url: str, label: str | None) -> Iri:
    if not is_web_address(url):
        raise Refusal(f"{url!r} is no web address", "it starts with https://")
    with ledger.writing("issuelink") as draft:
        run, person = result.repeats or result.key, person_named(draft, by)
        draft.add(link := IssueLink(run=run, person=person, time=now(), url=url, label=label))
    return link.iri


def set_policy(ledger: Ledger, by: str | None, key_file: Path | None, **change: Any) -> Iri:
    with ledger.writing("policy") as draft:
        before = confirmed_cases(ledger.store)
        proposed = policies.propose(draft, policies.PolicyChange(**change), by, key_file)
    note_effect(ledger, proposed, before)
    return proposed.iri


def approve_policy(ledger: Ledger, id_: str, by: str, key_file: Path | None) -> Iri:
    with ledger.writing("approval") as draft:
        before, proposed = confirmed_cases(ledger.store), policies.policy_named(draft, id_)
        approval = policies.approve(draft, proposed, by, key_file)
    note_effect(ledger, proposed, before)
    return approval.iri


def confirm_sealed(ledger: Ledger, folder: Path, name: str, by: str, manner: Manner) -> Iri:
    with ledger.writing("confirmation") as draft:
        kept, *others = sealed.chosen_in(draft, folder, [name], False)
        if others:
            raise Refusal(f"{name!r} names several cases, and each is confirmed by itself")
        kept.private_claim(ledger)
        seal = kept.seal
        if person_named(draft, by) != seal.keeper:
            raise Refusal(f"only its keeper, {name_of(draft, seal.keeper)}, confirms {name!r}")
        if draft.about(seal.key, Reveal):
            raise Refusal(f"{name!r} is revealed", "confirm it with: svt testcase confirm")
        act = SealConfirmation(seal=seal.key, person=seal.keeper, manner=manner, time=now())
        draft.add(act)
    return act.iri
