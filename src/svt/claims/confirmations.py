"""Confirm, dispute, settle, withdraw and retire. Each adds a record to a draft and returns it."""

from pathlib import Path
from typing import Any, TypeVar

from svt.errors import Refusal
from svt.ledger import signatures
from svt.records.base import Key, Revision, now
from svt.records.claims import Claim
from svt.records.policy import Approval, in_force
from svt.records.review import (
    Confirmation,
    Dispute,
    Manner,
    Retirement,
    Settlement,
    Withdrawal,
    name_of,
    person_named,
)
from svt.records.standing import Standing, Status, obstacle, standing_of
from svt.records.store import Draft, Store, rivals

Act = TypeVar("Act", Confirmation, Approval, Settlement, Withdrawal, Retirement)


def signed(act: Act, key_file: Path) -> Act:
    signature, public_key = signatures.sign(act.signed_text, key_file)
    return act.but(signature=signature, signing_key=public_key)


def _add(draft: Draft, act: Act, by: str | None, key_file: Path | None) -> Act:
    """Sign the act if there is a key, and add it if the policy lets this person make it."""
    if key_file and by:
        act = signed(act, key_file)
    if not all(policy.lists(act) for policy in in_force(draft)):
        raise unlisted(by)
    draft.add(act)
    return act


def unlisted(by: str | None) -> Refusal:
    return Refusal(
        f"this ledger's policy needs a signature by a key that it lists for {by or '--by NAME'}",
        "sign with: --sign KEY_FILE\nsee the keys: svt policy show",
    )


def _as_read(draft: Draft, claim: Claim) -> Standing:
    """The claim's standing. Raises `Refusal` if it was revised since the person read it."""
    standing = standing_of(draft, claim.key)
    if standing.claim.digest != claim.digest:
        raise Refusal(f"test case {claim.id!r} was revised while you read it", "read it again")
    return standing


def confirm(
    draft: Draft,
    claim: Claim,
    by: str,
    *,
    manner: Manner,
    note: str | None = None,
    blind_answer: str | None = None,
    key_file: Path | None = None,
) -> Confirmation:
    person = person_named(draft, by)
    standing = _as_read(draft, claim)
    refusal = obstacle(draft, standing)
    if refusal and standing.status is not Status.UNCONFIRMED:
        raise refusal
    confirmation = Confirmation(
        case=claim.key,
        digest=claim.digest,
        basis=tuple(part.key for part in standing.claim.basis),
        person=person,
        time=now(),
        manner=Manner.SIGNED if key_file else manner,
        note=note or None,
        from_browser=manner == Manner.BROWSER,
        blind_answer=blind_answer,
    )
    return _add(draft, confirmation, by, key_file)


def dispute(draft: Draft, claim: Claim, by: str, reason: str, **more: Any) -> Dispute:
    """`more` are the optional fields of a `Dispute`."""
    person = person_named(draft, by)
    _as_read(draft, claim)
    if not reason.strip():
        raise Refusal("a dispute needs its reason")
    act = Dispute(
        case=claim.key, digest=claim.digest, person=person, reason=reason, time=now(), **more
    )
    draft.add(act)
    return act


def settle(
    draft: Draft, case: Key, by: str, note: str | None, key_file: Path | None = None
) -> Settlement:
    person = person_named(draft, by)
    standing = standing_of(draft, case)
    if not standing.disputes:
        raise Refusal(f"test case {standing.claim.id!r} has no open dispute")
    disputes = tuple(dispute.key for dispute in standing.disputes)
    act = Settlement(case=case, disputes=disputes, person=person, note=note, time=now())
    return _add(draft, act, by, key_file)


def withdraw(
    draft: Draft,
    case: Key,
    by: str,
    note: str | None,
    only: Key | None = None,
    key_file: Path | None = None,
    from_browser: bool = False,
) -> Withdrawal:
    """Withdraw one act, or all of a person's. That includes void ones, which a revert revives."""
    person = person_named(draft, by)
    standing = standing_of(draft, case)
    acts: list[Confirmation | Dispute] = [*standing.confirmations, *standing.voided]
    acts += standing.disputes
    own = tuple(act.key for act in acts if act.person == person and only in (None, act.key))
    if not own:
        name = name_of(draft, person)
        raise Refusal(f"{name} has no confirmation or dispute of {standing.claim.id!r} to withdraw")
    act = Withdrawal(
        case=case, withdrawn=own, person=person, note=note, time=now(), from_browser=from_browser
    )
    return _add(draft, act, by, key_file)


def retire(
    draft: Draft, case: Key, by: str | None, note: str | None, key_file: Path | None = None
) -> Retirement:
    standing = standing_of(draft, case)
    if standing.status is Status.RETIRED:
        raise Refusal(f"test case {standing.claim.id!r} is already retired")
    person = None if by is None else person_named(draft, by)
    act = Retirement(case=case, person=person, note=note, time=now())
    return _add(draft, act, by, key_file)


def rivals_in(store: Store, claim: Claim) -> list[Revision]:
    parts = {part.of: type(part) for part in claim.basis}
    return [revision for of, kind in parts.items() for revision in rivals(store, of, kind)]


def choose(draft: Draft, claim: Claim, text: str) -> Revision:
    """Resolve rival revisions: add a copy of the chosen one that replaces them all."""
    candidates = rivals_in(draft, claim)
    chosen = [revision for revision in candidates if text in (revision.key, revision.iri)]
    if not chosen:
        hint = f"list them: svt testcase choose --id {claim.id}"
        raise Refusal(f"{text!r} is not a rival revision of {claim.id!r}", hint)
    siblings = [revision for revision in candidates if revision.of == chosen[0].of]
    revision = chosen[0].but(parents=tuple(revision.key for revision in siblings))
    if authors := tuple(name for revision in siblings for name in getattr(revision, "authors", ())):
        revision = revision.but(authors=authors)
    draft.add(revision)
    return revision
