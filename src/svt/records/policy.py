"""What a ledger asks of confirmations before they count.

A policy that only tightens its parents is in force at once. Any other waits for the approvals
that its parents would ask of a claim. After a merge several may be in force, and then all apply.
"""

from collections.abc import Iterable, Sequence
from typing import Annotated

from svt.records.base import Form, Key, Record, Term, Time, flag, id_in, link, record
from svt.records.claims import CaseRevision
from svt.records.ids import person_slug
from svt.records.review import Confirmation, Signature, SigningKey, Who
from svt.records.store import Store


@record("policy", "svtx:Policy")
class Policy(Record):
    parents: Annotated[tuple[Key, ...], link("prov:wasRevisionOf")] = ()
    reviewers: Annotated[int, Term("svtx:reviewersRequired", Form.INTEGER)] = 1
    not_author: Annotated[bool, flag("svtx:reviewerIsNotAuthor")] = False
    signers: Annotated[tuple[str, ...], Term("svtx:signer")] = ()
    """A person's id and a public key each. With any, confirmations must be signed."""
    time: Time

    def lists(self, act: "Confirmation | Approval") -> bool:
        return not self.signers or f"{id_in(act.person)} {act.signing_key}" in self.signers

    def accepts(self, acts: "Iterable[Confirmation | Approval]") -> bool:
        """Whether enough different people, each with a key of their own, have spoken."""
        listed = [act for act in acts if self.lists(act)]
        voices = len({act.person for act in listed})
        if self.signers:
            voices = min(voices, len({act.signing_key for act in listed}))
        return voices >= self.reviewers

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


def adopted(store: Store) -> dict[Key, Policy]:
    """The policies that are, or once were, in force."""
    found: dict[Key, Policy] = {}
    waiting = list(store.every(Policy))
    while ready := [each for each in waiting if _has_effect(store, each, found)]:
        found |= {each.key: each for each in ready}
        waiting = [each for each in waiting if each.key not in found]
    return found


def _has_effect(store: Store, policy: Policy, earlier: dict[Key, Policy]) -> bool:
    approvals = store.about(policy.key, Approval)
    return all(
        key in earlier and (policy.tightens(earlier[key]) or earlier[key].accepts(approvals))
        for key in policy.parents
    )


def in_force(store: Store) -> list[Policy]:
    policies = adopted(store)
    replaced = {parent for each in policies.values() for parent in each.parents}
    return [each for each in policies.values() if each.key not in replaced]


def shortfall(
    policies: Iterable[Policy], case: CaseRevision, confirmations: Sequence[Confirmation]
) -> str | None:
    """What these confirmations lack under the policies, if anything."""
    authors = set(map(person_slug, case.authors))
    for policy in policies:
        counted = confirmations
        if policy.not_author:
            if not authors and not case.model_written:
                return "the policy needs a reviewer who is not the author, and no author is named"
            counted = [each for each in confirmations if id_in(each.person) not in authors]
        if not policy.accepts(counted):
            wants = f"{policy.reviewers} reviewers" if policy.reviewers > 1 else "a reviewer"
            wants += " other than the author" if policy.not_author else ""
            wants += ", signing with a listed key" if policy.signers else ""
            return f"the policy needs {wants}"
    return None
