"""Where a claim stands: whether it is confirmed, and if it cannot run, why not."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from svt.errors import Refusal
from svt.records.base import Key
from svt.records.claims import MODEL_QUERY, Claim, claim_from, claim_of, differences, rival_parts
from svt.records.policy import Policy, in_force, shortfall
from svt.records.review import (
    AboutCase,
    Confirmation,
    Dispute,
    Retirement,
    Settlement,
    Withdrawal,
    name_of,
)
from svt.records.sources import is_misquoted
from svt.records.store import Store


class Status(StrEnum):
    """A claim's status is the first of these that applies."""

    RETIRED = "retired"
    DISPUTED = "disputed"
    MISQUOTED = "misquoted"
    RIVAL_REVISIONS = "contested"
    CONFIRMED = "confirmed"
    DRAFT = "draft"
    UNCONFIRMED = "unconfirmed"

    @property
    def is_live(self) -> bool:
        """Whether the claim is in the counts, if only as untested."""
        return self not in (Status.RETIRED, Status.DISPUTED, Status.MISQUOTED)


@dataclass(frozen=True)
class Standing:
    claim: Claim
    status: Status
    confirmations: tuple[Confirmation, ...]
    """Confirmations of the current digest that are not withdrawn."""
    voided: tuple[Confirmation, ...]
    """Confirmations of other digests."""
    disputes: tuple[Dispute, ...]
    """Open disputes."""
    rivals: tuple[Key, ...]
    """The parts of the claim that have rival revisions."""
    misquoted: tuple[str, ...]
    """The ids of its citations whose words are not in their document."""
    lacks: str | None
    """What the policy still asks for."""
    doubted: bool
    """Whether anyone has ever withdrawn a confirmation or dispute of it."""


def standing_of(store: Store, case: Key, policies: Sequence[Policy] | None = None) -> Standing:
    """Pass the `policies` in force to avoid looking them up again for each of many cases."""
    return standing_for(store, claim_of(store, case), policies)


def standing_for(
    store: Store, claim: Claim, policies: Sequence[Policy] | None = None, *, quotes: bool = True
) -> Standing:
    """`quotes=False` ignores misquotes, as the gate must for runs that are already recorded."""
    acts = store.about(claim.key, AboutCase)
    policies = in_force(store) if policies is None else policies
    closed = _closed(acts, policies)
    open_acts = [act for act in acts if act.key not in closed]
    confirmations = [act for act in open_acts if isinstance(act, Confirmation)]
    holding = tuple(act for act in confirmations if act.digest == claim.digest)
    voided = tuple(act for act in confirmations if act.digest != claim.digest)
    disputes = tuple(act for act in open_acts if isinstance(act, Dispute))
    rivals = tuple(rival_parts(store, claim))
    misquoted = tuple(s.id for s in claim.sources if quotes and is_misquoted(store, s))
    lacks = shortfall(policies, claim.case, holding)

    if any(isinstance(act, Retirement) for act in acts):
        status = Status.RETIRED
    elif disputes:
        status = Status.DISPUTED
    elif misquoted:
        status = Status.MISQUOTED
    elif rivals:
        status = Status.RIVAL_REVISIONS
    elif holding and not lacks:
        status = Status.CONFIRMED
    elif claim.lacks_grounds:
        status = Status.DRAFT
    else:
        status = Status.UNCONFIRMED
    doubted = any(isinstance(act, Withdrawal) for act in acts)
    return Standing(claim, status, holding, voided, disputes, rivals, misquoted, lacks, doubted)


def _closed(acts: Sequence[AboutCase], policies: Sequence[Policy]) -> set[Key]:
    """What was withdrawn or settled. Ending a dispute, like confirming, must meet the policy."""
    closed: set[Key] = set()
    for closing in (act for act in acts if isinstance(act, Withdrawal | Settlement)):
        ended = [act for act in acts if act.key in closing.links()]
        if isinstance(closing, Withdrawal):
            ended = [act for act in ended if getattr(act, "person", None) == closing.person]
        if all(policy.lists(closing) for policy in policies):
            closed |= {act.key for act in ended if isinstance(act, Dispute)}
        # A signature also fits a copy of its confirmation that differs in what is not signed.
        texts = {act.signed_text for act in ended if isinstance(act, Confirmation)}
        closed |= {a.key for a in acts if isinstance(a, Confirmation) and a.signed_text in texts}
    return closed


def changes_since(store: Store, confirmation: Confirmation, claim: Claim) -> list[str]:
    before = claim_from(store, confirmation.basis)
    return differences(before, claim) if before else []


def obstacle(store: Store, standing: Standing) -> Refusal | None:
    """Why the claim may not run, with the next step."""
    case, id_ = f"test case {standing.claim.id!r}", standing.claim.id
    confirm = f"svt testcase confirm --id {id_} --by NAME"
    match standing.status:
        case Status.CONFIRMED:
            return None
        case Status.RETIRED:
            return Refusal(f"{case} is retired")
        case Status.DISPUTED:
            dispute = standing.disputes[0]
            return Refusal(
                f"{case} is disputed by {name_of(store, dispute.person)}: {dispute.reason}",
                (
                    f"see the proposed edit: svt testcase proposal --id {id_}\n"
                    if dispute.proposal
                    else ""
                )
                + f"a person settles it with: svt testcase settle --id {id_} --by NAME",
            )
        case Status.MISQUOTED:
            citation = standing.misquoted[0]
            return Refusal(
                f"{case} rests on {citation!r}, whose quote is not in the specification",
                f"correct it with: svt citation set-quote --id {citation} --quote TEXT",
            )
        case Status.RIVAL_REVISIONS:
            return Refusal(
                f"{case} has rival revisions of {', '.join(standing.rivals)}",
                f"see them, and choose one, with: svt testcase choose --id {id_}",
            )
        case Status.DRAFT:
            return Refusal(
                f"{case} is an unconfirmed draft: it has an expectation but no citation",
                f"cite one: svt testcase ground --id {id_} --grounds CITATION"
                + (
                    "\nor pin its corpus: svt testcase import --update --corpus DIR FILE"
                    if standing.claim.case.method == MODEL_QUERY
                    else ""
                ),
            )
    if standing.confirmations:
        return Refusal(f"{case} is not confirmed yet: {standing.lacks}", confirm)
    if standing.voided:
        last = standing.voided[-1]
        changes = "; ".join(changes_since(store, last, standing.claim))
        return Refusal(
            f"{case} changed after {name_of(store, last.person)} confirmed it ({changes})",
            f"read it again, then: {confirm}",
        )
    return Refusal(
        f"{case} is not confirmed",
        f"a person reads it and runs: {confirm}\noff the record: svt try --testcase {id_}",
    )
