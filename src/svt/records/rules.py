"""The rules about sets of records, which no shape can state.

A record is judged by what its writer could see: its own segment and that segment's ancestors.
So nothing written later, or merged in, can make it invalid.
"""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import TypeAlias

from svt.errors import Refusal
from svt.records import study_rules
from svt.records.base import Key, Record, Revision, id_in
from svt.records.claims import (
    POSTERIOR_STATE,
    RULE_CHECK,
    CaseRevision,
    Claim,
    IntentRevision,
    SuiteRevision,
    claim_from,
    claim_of,
)
from svt.records.ids import checked_person, person_slug
from svt.records.inherited import Adoption, inherited
from svt.records.policy import Approval, Policy, in_force, objection
from svt.records.results import answer, repeated_run, verdicts_on
from svt.records.review import (
    Confirmation,
    Dispute,
    Manner,
    PersonRevision,
    Retirement,
    Settlement,
    Withdrawal,
    name_of,
)
from svt.records.runs import Execution, Invocation, Repeat, Reproduction, Run, Setup, Verdict
from svt.records.standing import Standing, obstacle, standing_for
from svt.records.store import Store, current, get
from svt.records.tools import Designation, Version, pinned
from svt_adapters.protocol import API_CALL, STRUCTURAL_CHECK

_WITHOUT_FILES = (RULE_CHECK, API_CALL)
Breaches: TypeAlias = Iterator[tuple[str, str]]
"""The name of each rule that is broken, and how."""


@lru_cache(maxsize=4096)
def _digest(claim: Claim) -> str:
    """A claim is put together again for each of its confirmations, and hashed only once."""
    return claim.digest


class Rules:
    """Caches each claim's standing, so use it only while no claim changes in the store."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._standings: dict[Key, Standing] = {}

    @cached_property
    def _policies(self) -> list[Policy]:
        return in_force(self._store)

    def _standing(self, case: Key) -> Standing:
        if case not in self._standings:
            claim = claim_of(self._store, case)
            self._standings[case] = standing_for(self._store, claim, self._policies, quotes=False)
        return self._standings[case]

    def breaches(self, record: Record) -> Breaches:
        match record:
            case Execution():
                yield from self._execution(record)
            case Verdict():
                yield from self._verdict(record)
            case Setup():
                yield from self._setup(record)
            case Confirmation():
                yield from self._confirmation(record)
            case Withdrawal() | Settlement():
                yield from self._closing(record)
                yield from self._listed(record)
            case Retirement():
                yield from self._listed(record)
            case Policy():
                if reason := objection(self._store, record):
                    yield "PolicyRule", reason
            case Approval():
                if get(self._store, record.policy, Policy).content_digest() != record.policy_digest:
                    yield "ApprovalRule", "it approves another text than that of its policy"
            case _ if isinstance(record, study_rules.Judged):
                yield from study_rules.breaches(self._store, record, self._standing)
            case Revision():
                yield from self._revision(record)

    def _revision(self, revision: Revision) -> Breaches:
        store = self._store
        if any(get(store, key, type(revision)).of != revision.of for key in revision.parents):
            yield "RevisionRule", "it replaces a revision of something else"
        match revision:
            case CaseRevision():
                if not revision.files and revision.method not in _WITHOUT_FILES:
                    methods = " or ".join(_WITHOUT_FILES)
                    yield "CaseFilesRule", f"a case has a file, unless its method is {methods}"
                yield from self._intent(revision.intent)
                for parent in revision.parents:
                    before = get(store, parent, CaseRevision)
                    if not set(before.authors) <= set(revision.authors):
                        yield "AuthorsRule", "it drops an author of the revision that it replaces"
                    if before.intent != revision.intent:
                        yield from self._intent(before.intent)
            case IntentRevision():
                yield from self._intent(revision.of)
            case PersonRevision():
                if person_slug(revision.name) not in ("", id_in(revision.of)):
                    yield "PersonRule", "it gives a person the name of another"
            case Designation():
                if get(store, revision.version, Version).implementation != revision.of:
                    yield "DesignationRule", "the version is another implementation's"
            case SuiteRevision() if len(store.about(revision.of, SuiteRevision)) > 1:
                yield "FrozenSuiteRule", f"the suite {id_in(revision.of)!r} exists and is frozen"

    def _intent(self, intent: Key) -> Breaches:
        if current(self._store, intent, IntentRevision).concerns != POSTERIOR_STATE:
            return
        only_structural = False
        revisions = self._store.about(intent, CaseRevision)
        for case in dict.fromkeys(revision.of for revision in revisions):
            revision = current(self._store, case, CaseRevision)
            if revision.intent == intent:
                if revision.method != STRUCTURAL_CHECK:
                    return
                only_structural = True
        if only_structural:
            yield (
                "IntentMethodAlignmentShape",
                f"the intent {id_in(intent)!r} asks about a posterior state, which "
                f"{STRUCTURAL_CHECK} alone cannot show; first add a case of another method",
            )

    def _confirmation(self, confirmation: Confirmation) -> Breaches:
        claim = claim_from(self._store, confirmation.basis)
        if not claim or (claim.key, _digest(claim)) != (confirmation.case, confirmation.digest):
            yield "ClaimDigestRule", "its digest is not that of the revisions that it names"
        elif claim.lacks_grounds:
            yield "TestCaseGroundingRequiredShape", "a claim with an expectation needs a citation"
        if confirmation.original:
            adopted = [a.digest for a in self._store.about(confirmation.case, Adoption)]
            validated = inherited(self._store, confirmation.original)["svt:validates"]
            if validated != confirmation.case or confirmation.digest not in adopted:
                yield "AdoptionRule", "the validation that it adopts is of another claim"
        else:
            try:
                checked_person(name_of(self._store, confirmation.person))
            except Refusal as refusal:
                yield "PersonRule", refusal.message
        manners = {Manner.SIGNED: confirmation.signature, Manner.INHERITED: confirmation.original}
        for manner, evidence in manners.items():
            if (confirmation.manner == manner) != bool(evidence):
                yield "MannerRule", f"it is {confirmation.manner}, and its evidence says otherwise"
        yield from self._listed(confirmation)

    def _listed(self, act: Confirmation | Withdrawal | Settlement | Retirement) -> Breaches:
        if not all(policy.lists(act) for policy in self._policies):
            name = name_of(self._store, act.person) if act.person else "its maker"
            yield "PolicyRule", f"the policy needs a signature by a key that it lists for {name}"

    def _closing(self, act: Withdrawal | Settlement) -> Breaches:
        for key in act.withdrawn if isinstance(act, Withdrawal) else act.disputes:
            closed = self._store.find(key)
            if not isinstance(closed, Confirmation | Dispute) or closed.case != act.case:
                yield "ClosingRule", f"{key} is no confirmation or dispute of this case"
            elif isinstance(act, Withdrawal) and closed.person != act.person:
                yield "ClosingRule", f"only its own maker may withdraw {key}"

    def _setup(self, setup: Setup) -> Breaches:
        version = pinned(self._store, setup.version)
        if setup.tool_digest not in version.artifacts:
            yield "PinRule", f"the binary is not one that is pinned for {version}"
        if setup.library_pinned and setup.library_digest not in version.libraries:
            yield "PinRule", f"the library is not one that is pinned for {version}"

    def _execution(self, execution: Execution) -> Breaches:
        store = self._store
        standing = self._standing(execution.case)
        if refusal := obstacle(store, standing):
            yield "ConfirmedClaimRule", refusal.message
        elif all(act.key != execution.confirmation for act in standing.confirmations):
            yield "ConfirmedClaimRule", "its confirmation is void or withdrawn"

        setups = {get(store, key, Invocation).setup for key in execution.invocations}
        started = {get(store, key, Setup).version for key in setups}
        if execution.version not in started or started - {execution.version, *execution.through}:
            yield "SubjectRule", "the versions that were started are not its subjects"

        verdict = verdicts_on(store, execution.key)[0]
        if not isinstance(execution, Repeat):
            if original := repeated_run(store, execution, verdict):
                yield "TestRunNoRedundantDuplicateShape", f"it only repeats {original.key}"
            return
        original = get(store, execution.run, Run)
        asked = [(e.case, e.digest, e.version, e.options) for e in (original, execution)]
        if asked[0] != asked[1] or answer(verdict) != answer(verdicts_on(store, original.key)[-1]):
            yield "ReproductionMatchesRunShape", f"it is not the same as {original.key}"
        if isinstance(execution, Reproduction) == (original.party == execution.party):
            yield "ReproductionDistinctPartyShape", "exactly a repeat by another party reproduces"

    def _verdict(self, verdict: Verdict) -> Breaches:
        others = [v for v in self._store.about(verdict.execution, Verdict) if v is not verdict]
        standing = {other.key for other in others} - {verdict.key}
        standing -= {key for other in others for key in other.supersedes}
        if standing != set(verdict.supersedes):
            yield "RescoreRule", "it must supersede exactly the verdicts that stood before it"
