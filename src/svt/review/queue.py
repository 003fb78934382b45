"""The claims one person still has to review. Derived from the ledger, so no position is saved."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from svt.api.person import Reviewer
from svt.ledger.selection import Selection
from svt.records.base import Key, id_in
from svt.records.claims import Claim
from svt.records.ids import likeness
from svt.records.policy import Policy, in_force, is_author, shortfall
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


class Queue(NamedTuple):
    claims: list[Claim]
    """In the order of the specification, so that claims on one passage come together."""
    others: Counter[str]
    """How many selected claims are not for this person, by reason."""


def queue_for(reviewer: Reviewer, selection: Selection) -> Queue:
    store, person = reviewer.ledger.store, reviewer.person
    store.catch_up()
    policies, queue = in_force(store), Queue([], Counter())
    for summary in selection.choose(store):
        reason = _NOT_REVIEWABLE.get(summary.status)
        if reason is None:
            standing = standing_of(store, summary.key, policies)
            reason = not_for(person, standing, policies)
        if reason is None:
            queue.claims.append(standing.claim)
        else:
            queue.others[reason] += 1
    if lapsed := selection.lapsed(store):
        queue.others["revised since the suite was frozen"] = len(lapsed)
    queue.claims.sort(key=_spec_order)
    return queue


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


def _spec_order(claim: Claim) -> tuple[object, ...]:
    """Sort by rule, else by the last clause cited, since normative clauses come late."""
    places = [
        (
            bool(source.citation.rule),
            source.citation.document,
            tuple(map(int, re.findall(r"[0-9]{1,4}", source.citation.section))),
        )
        for source in claim.sources
    ]
    return (not places, max(places, default=())[1:], claim.id)
