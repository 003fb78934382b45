"""Changing a ledger's policy. Each function adds its records to a draft."""

import base64
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from svt.claims.confirmations import signed
from svt.errors import Refusal
from svt.ledger import signatures
from svt.records.base import ID_NAMESPACE, id_in, now
from svt.records.ids import likeness, person_slug
from svt.records.policy import Approval, Policy, adopted, approvals_of, in_force
from svt.records.review import Person, name_of, person_named
from svt.records.store import Draft, Store

_DEFAULT = Policy(time="")
"""The defaults for a ledger that has no policy."""


class PolicyState(StrEnum):
    IN_FORCE = "in force"
    WAITING = "waiting"
    REPLACED = "replaced"
    LAPSED = "lapsed"


@dataclass(frozen=True, kw_only=True)
class PolicyChange:
    """A field that is left at its default changes nothing."""

    reviewers: int | None = None
    not_author: bool | None = None
    signers: Sequence[tuple[str, Path]] = ()
    """Pairs of a person's name and their public key file."""
    dropped: Sequence[str] = ()
    """People's names or key fingerprints."""
    unsigned: bool = False


def state_of(store: Store, policy: Policy) -> PolicyState:
    """A proposal lapses when a policy that it would replace is replaced by another."""
    active = {other.key for other in in_force(store)}
    if policy.key in adopted(store):
        return PolicyState.IN_FORCE if policy.key in active else PolicyState.REPLACED
    is_open = active >= set(policy.parents) and not policy.flaw
    return PolicyState.WAITING if is_open else PolicyState.LAPSED


def loosened_by(store: Store, policy: Policy) -> list[Policy]:
    """The parent policies that it loosens, and whose approvals it therefore needs."""
    parents = (store.find(key) for key in policy.parents)
    return [other for other in parents if isinstance(other, Policy) and not policy.tightens(other)]


def approvals_lacking(store: Store, policy: Policy) -> int:
    approvals = approvals_of(store, policy)
    return max([0, *(e.reviewers - e.voices(approvals) for e in loosened_by(store, policy))])


def fingerprint(public_key: str) -> str:
    """As `ssh-keygen -l` prints it."""
    try:
        digest = hashlib.sha256(base64.b64decode(public_key.rpartition(" ")[2]))
    except ValueError:
        return "malformed"
    return "SHA256:" + base64.b64encode(digest.digest()).decode().rstrip("=")


def signer_name(store: Store, signer: str) -> str:
    person = Person(id=signer.partition(" ")[0])
    return name_of(store, person.key) if store.find(person.key) else person.id


def propose(draft: Draft, change: PolicyChange, by: str | None, key_file: Path | None) -> Policy:
    """A tightening is in force at once. A loosening starts with the approval of its proposer."""
    active = in_force(draft)
    before = active or [_DEFAULT]
    had_not_author = any(policy.not_author for policy in before)
    policy = Policy(
        parents=tuple(policy.key for policy in active),
        reviewers=change.reviewers or max(policy.reviewers for policy in before),
        not_author=had_not_author if change.not_author is None else change.not_author,
        signers=_signers(draft, before, change),
        time=now(),
    )
    if len(before) == 1 and policy.but(parents=(), time="") == before[0].but(parents=(), time=""):
        raise Refusal("that would change nothing", "see the policy: svt policy show")
    if policy.flaw:
        raise Refusal(
            f"the policy is not usable: {policy.flaw}",
            'list a key of their own for each reviewer: --signer "NAME=KEY.pub"',
        )
    draft.add(policy)
    if loosened := loosened_by(draft, policy):
        if by is None:
            sign = " --sign KEY_FILE" if any(policy.signers for policy in loosened) else ""
            raise Refusal(
                "this loosens the policy, so it needs the same approvals as a claim",
                f"give the first with: --by NAME{sign}",
            )
        approve(draft, policy, by, key_file)
    elif by is not None:
        draft.add(_approval(draft, policy, by, key_file))
    return policy


def _signers(draft: Draft, before: Sequence[Policy], change: PolicyChange) -> tuple[str, ...]:
    if change.unsigned:
        if change.signers:
            raise Refusal("--no-signers contradicts --signer")
        return ()
    listed = {signer for policy in before for signer in policy.signers}
    # After a merge, keep only the keys that all policies list, so no dropped key comes back.
    signers = listed.intersection(*(policy.signers for policy in before if policy.signers))
    for text in change.dropped:
        gone = {s for s in listed if s.split()[0] == person_slug(text) or fingerprint(s) == text}
        if not gone:
            raise Refusal(f"the policy lists no key of {text!r}", "see the keys: svt policy show")
        signers -= gone
    for name, file in change.signers:
        key = signatures.public_key_in(file)
        if "-cert-" in key.partition(" ")[0]:
            raise Refusal(f"{file} is a certificate", "give the plain public key that it certifies")
        signers.add(f"{id_in(person_named(draft, name))} {key}")
    if listed and not signers:
        raise Refusal(
            "that removes the last key, so signatures would no longer be required",
            "list one with --signer, or if you mean it, say --no-signers",
        )
    return tuple(signers)


def approve(draft: Draft, policy: Policy, by: str, key_file: Path | None) -> Approval:
    if (state := state_of(draft, policy)) is not PolicyState.WAITING:
        hint = "the policy has changed since; propose it again: svt policy set"
        raise Refusal(
            f"{policy.key} is not waiting for approval: it is {state}",
            hint if state is PolicyState.LAPSED else None,
        )
    approval, earlier = _approval(draft, policy, by, key_file), approvals_of(draft, policy)
    listing = [other for other in loosened_by(draft, policy) if other.lists(approval)]
    if not listing:
        raise Refusal(
            f"loosening the policy needs a signature by a key that it lists for {by}",
            "sign with: --sign KEY_FILE\nsee the keys: svt policy show",
        )
    if all(other.voices([*earlier, approval]) == other.voices(earlier) for other in listing):
        same = next(e for e in earlier if likeness(id_in(e.person)) == likeness(by))
        raise Refusal(f"{name_of(draft, same.person)} has already approved {policy.key}")
    draft.add(approval)
    return approval


def _approval(draft: Draft, policy: Policy, by: str, key_file: Path | None) -> Approval:
    person, digest = person_named(draft, by), policy.content_digest()
    approval = Approval(policy=policy.key, policy_digest=digest, person=person, time=now())
    return signed(approval, key_file) if key_file else approval


def policy_named(store: Store, text: str) -> Policy:
    """By its IRI, its id, or the start of the hash in its id."""
    start = text.strip().removeprefix(ID_NAMESPACE).lower().removeprefix(f"{Policy.KIND}-")
    matches = [p for p in store.every(Policy) if start and id_in(p.key).startswith(start)]
    if len(matches) != 1:
        problem = f"{text!r} matches several policies" if matches else f"unknown policy {text!r}"
        raise Refusal(problem, "list them: svt policy list")
    return matches[0]
