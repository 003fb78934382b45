"""A ledger's review policy: what confirmations must satisfy before they count.

A policy that only tightens its parents is in force at once. Any other waits for the approvals
that its parents would ask of a claim. After a merge several may be in force, and then all apply.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Annotated, TypeAlias

from svt.records.base import Form, Key, Record, Term, Time, flag, id_in, link, record
from svt.records.claims import CaseRevision
from svt.records.ids import likeness
from svt.records.review import (
    Confirmation,
    Retirement,
    Settlement,
    Signature,
    SigningKey,
    Who,
    Withdrawal,
)
from svt.records.store import Store


@record("policy", "svtx:Policy")
class Policy(Record):
    parents: Annotated[tuple[Key, ...], link("prov:wasRevisionOf")] = ()
    reviewers: Annotated[int, Term("svtx:reviewersRequired", Form.INTEGER)] = 1
    not_author: Annotated[bool, flag("svtx:reviewerIsNotAuthor")] = False
    signers: Annotated[tuple[str, ...], Term("svtx:signer")] = ()
    """Each is a person's id and a public key. If there are any, confirmations must be signed."""
    time: Time

    @cached_property
    def flaw(self) -> str | None:
        """Why it may never be in force: it would count one person twice, or lock everyone out."""
        pairs = [signer.partition(" ") for signer in self.signers]
        people = len({likeness(person) for person, _, _ in pairs})
        if len({key for _, _, key in pairs}) < len(pairs):
            return "it lists one key for two people"
        if pairs and people < self.reviewers:
            return f"it needs {self.reviewers} reviewers, and lists the keys of only {people}"
        return None

    def lists(self, act: "Signable") -> bool:
        return self.admits(act.person or "", act.signing_key)

    def admits(self, person: Key, signing_key: str | None) -> bool:
        return not self.signers or f"{id_in(person)} {signing_key}" in self.signers

    def voices(self, acts: "Iterable[Confirmation | Approval]") -> int:
        """The number of distinct people among the acts. If keys are listed, only those count."""
        return len({likeness(id_in(act.person)) for act in acts if self.lists(act)})

    def accepts(self, acts: "Iterable[Confirmation | Approval]") -> bool:
        return self.voices(acts) >= self.reviewers

    def tightens(self, other: "Policy") -> bool:
        no_new_key = bool(self.signers) and set(self.signers) <= set(other.signers)
        return (
            self.reviewers >= other.reviewers
            and self.not_author >= other.not_author
            and (no_new_key or not other.signers)
        )


@record("approval", "svtx:Approval")
class Approval(Record):
    policy: Annotated[Key, link("svtx:approves")]
    policy_digest: Annotated[str, Term("svtx:policyDigest")]
    person: Who
    time: Time
    signature: Signature = None
    signing_key: SigningKey = None

    @property
    def topics(self) -> tuple[str, ...]:
        return (self.policy,)

    @property
    def signed_text(self) -> str:
        return f"svt policy approval 1\n{self.policy_digest}\n{self.person}\n{self.time}\n"


Signable: TypeAlias = Confirmation | Approval | Settlement | Withdrawal | Retirement


def approvals_of(store: Store, policy: Policy) -> list[Approval]:
    """A signature covers the digest, so an approval with another digest does not count."""
    digest = policy.content_digest()
    approvals = store.about(policy.key, Approval)
    return [approval for approval in approvals if approval.policy_digest == digest]


def adopted(store: Store, without: Policy | None = None) -> dict[Key, Policy]:
    """The policies that are, or once were, in force."""
    effective: dict[Key, Policy] = {}
    waiting = [policy for policy in store.every(Policy) if policy != without and not policy.flaw]
    while ready := [policy for policy in waiting if _has_effect(store, policy, effective)]:
        effective |= {policy.key: policy for policy in ready}
        waiting = [policy for policy in waiting if policy.key not in effective]
    return effective


def _has_effect(store: Store, policy: Policy, earlier: dict[Key, Policy]) -> bool:
    approvals = approvals_of(store, policy)
    return all(
        key in earlier and (policy.tightens(earlier[key]) or earlier[key].accepts(approvals))
        for key in policy.parents
    )


def in_force(store: Store, without: Policy | None = None) -> list[Policy]:
    policies = adopted(store, without)
    replaced = {parent for policy in policies.values() for parent in policy.parents}
    return [policy for policy in policies.values() if policy.key not in replaced]


def objection(store: Store, policy: Policy) -> str | None:
    """Why a policy may not even be proposed. The store holds it, and the approvals made with it."""
    before = in_force(store, without=policy)
    if set(policy.parents) != {other.key for other in before}:
        return "it must replace exactly the policies that were in force"
    loosened = [other for other in before if not policy.tightens(other)]
    if loosened and not any(other.voices(approvals_of(store, policy)) for other in loosened):
        return "it loosens the policy, and has no approval that the policy accepts"
    return policy.flaw


def is_author(case: CaseRevision, person: Key) -> bool:
    return likeness(id_in(person)) in map(likeness, case.authors)


def shortfall(
    policies: Iterable[Policy], case: CaseRevision, confirmations: Sequence[Confirmation]
) -> str | None:
    """What these confirmations lack under the policies, if anything."""
    for policy in policies:
        counted = confirmations
        if policy.not_author:
            if not case.authors and not case.model_written:
                return "the policy needs a reviewer who is not the author, and no author is named"
            counted = [act for act in confirmations if not is_author(case, act.person)]
        if not policy.accepts(counted):
            wants = f"{policy.reviewers} reviewers" if policy.reviewers > 1 else "a reviewer"
            wants += " other than the author" if policy.not_author else ""
            wants += ", signing with a listed key" if policy.signers else ""
            return f"the policy needs {wants}"
    return None
