"""The claims one person still has to review. Derived from the ledger, so no position is saved."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from svt.api.person import Reviewer
from svt.ledger.selection import Selection
from svt.records.base import Key, id_in, sha256
from svt.records.claims import Claim
from svt.records.ids import likeness
from svt.records.policy import Policy, in_force, is_author, shortfall
from svt.records.sources import Cited
from svt.records.standing import Standing, Status, standing_of

OWN, WAITING = "written by you", "waiting for another reviewer"
_NOT_REVIEWABLE = {
    Status.CONFIRMED: "confirmed",
    Status.DISPUTED: "disputed (svt testcase settle)",
    Status.MISQUOTED: "with a false quote (svt citation set-quote)",
    Status.RIVAL_REVISIONS: "with rival revisions (svt testcase choose)",
    Status.DRAFT: "without a citation (svt testcase ground)",
    Status.RETIRED: "retired",
}


class Group(NamedTuple):
    """The clause under which claims are shown together. Claims that cite nothing have their own."""

    document: str = ""
    section: str = ""

    @classmethod
    def of(cls, source: Cited) -> "Group":
        return cls(id_in(source.citation.document), source.citation.section)

    @classmethod
    def of_claim(cls, claim: Claim) -> "Group":
        return cls.of(source) if (source := main_source(claim)) else cls()


class Queue(NamedTuple):
    claims: list[Claim]
    """In the order of the specification, so that claims on one passage come together."""
    others: Counter[str]
    """How many selected claims are not for this person, by reason."""


def queue_for(reviewer: Reviewer, selection: Selection, shard: tuple[int, int] = (1, 1)) -> Queue:
    store, person = reviewer.ledger.store, reviewer.person
    store.catch_up()
    policies, claims, others = in_force(store), [], Counter[str]()
    for summary in selection.choose(store):
        reason = _NOT_REVIEWABLE.get(summary.status)
        if reason is None:
            standing = standing_of(store, summary.key, policies)
            reason = not_for(person, standing, policies)
        if reason is None:
            claims.append(standing.claim)
        else:
            others[reason] += 1
    own = in_review_order(claims, shard)
    others["in other shards"] = len(claims) - len(own)
    others["revised since the suite was frozen"] = len(selection.lapsed(store))
    return Queue(own, +others)


def in_review_order(claims: Iterable[Claim], shard: tuple[int, int]) -> list[Claim]:
    """A shard follows from the clause alone, so it keeps a group whole as the queue shrinks."""
    number, count = shard

    def is_own(claim: Claim) -> bool:
        return int(sha256(" ".join(Group.of_claim(claim)))[:8], 16) % count == number - 1

    return sorted(filter(is_own, claims), key=_spec_order)


def not_for(person: Key, standing: Standing, policies: Sequence[Policy]) -> str | None:
    """Why this person's confirmation would not help the claim to run, or None if it would."""
    if standing.status is not Status.UNCONFIRMED:
        return _NOT_REVIEWABLE[standing.status]
    case, me, reason = standing.claim.case, likeness(id_in(person)), None
    own = [act for act in standing.confirmations if likeness(id_in(act.person)) == me]
    for policy in policies:
        if not shortfall([policy], case, standing.confirmations):
            continue
        if policy.not_author and not (case.authors or case.model_written):
            return "with no author named, which the policy needs"
        if policy.not_author and is_author(case, person):
            reason = OWN
        elif any(map(policy.lists, own)):
            reason = WAITING
        else:
            return None
    return reason


def main_source(claim: Claim) -> Cited | None:
    """Its rule, else its last clause: the general and the informative ones come early."""

    def rank(source: Cited) -> tuple[object, ...]:
        citation = source.citation
        rule, numbers = citation.rule or "", _numbers(citation.section)
        return rule.startswith("validate"), bool(rule), numbers, citation.document, source.id

    return max(claim.sources, key=rank, default=None)


def _numbers(text: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"[0-9]{1,4}", text)))


def _spec_order(claim: Claim) -> tuple[object, ...]:
    """Within a clause, the claims on one sentence come together."""
    if not (source := main_source(claim)):
        return True, claim.id
    citation = source.citation
    clause = citation.document, _numbers(citation.section), citation.section
    sentence = citation.rule or "", _numbers(citation.page), citation.quote
    return False, clause, sentence, bool(claim.case.files), claim.id
