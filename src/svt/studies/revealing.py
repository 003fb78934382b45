"""Revealing a sealed case: it becomes an ordinary one, and its outputs are scored again."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from svt.claims import confirmations
from svt.claims.authoring import Author
from svt.errors import Refusal
from svt.ledger.ledger import Ledger
from svt.methods.file_mistakes import Mistake
from svt.methods.verdicts import verdict_on
from svt.records.base import Key, now
from svt.records.claims import Claim
from svt.records.policy import in_force
from svt.records.review import Manner, name_of
from svt.records.runs import Setup
from svt.records.seals import Opening, Reveal, SealConfirmation, SealedRun, output_hash
from svt.records.standing import Status, obstacle, standing_of
from svt.records.store import Draft, Store, get
from svt.records.tools import pinned
from svt.results import trials
from svt.results.runs import JudgedRun, RawRun, Target
from svt.running.recording import add_execution
from svt.running.reference import reference
from svt.running.rescoring import reread
from svt.running.tasks import mistakes_for
from svt.studies.sealed import SealedCase
from svt.toolchain.plugins import adapter_for


@dataclass(frozen=True)
class _AsRecorded(Target):
    """A target whose options already name the builds that the model passed through."""

    @property
    def option_words(self) -> tuple[str, ...]:
        return Target(self.version, self.options).option_words


def reveal(
    ledger: Ledger, author: Author, case: SealedCase, party: Key | None, warn: Callable[[str], None]
) -> Claim:
    """Runs are recorded only once the claim is confirmed under the policy; reveal again then."""
    draft, seal = author.draft, case.seal.key
    # Check this first, so that an altered case is not reported as a clash with the ledger.
    claim = case.private_claim(ledger)
    runs = [run for run in draft.about(seal, SealedRun) if not draft.about(run.key, Opening)]
    judged_runs = [_scored_again(draft, case, claim, mistakes_for(ledger, claim), r) for r in runs]
    try:
        case.claim(ledger, author)
    except Refusal as refusal:
        hint = "ids are not sealed: change the clashing id in that file, and reveal it again"
        raise Refusal(refusal.message, hint) from None
    if not draft.about(seal, Reveal):
        basis = tuple(part.key for part in standing_of(draft, claim.key).claim.basis)
        draft.add(Reveal(seal=seal, salt=case.salt, case=claim.key, basis=basis, time=now()))
        _carry_confirmation(draft, seal, claim)
    standing = standing_of(draft, claim.key)
    if blocker := obstacle(draft, standing):
        if runs:
            warn(f"{blocker.message}; once it is confirmed, reveal it again to count its runs")
        return claim
    for run, judged in zip(runs, judged_runs, strict=True):
        execution = add_execution(draft, standing, judged, party, warn)
        draft.add(Opening(sealed_run=run.key, execution=execution.key))
        if judged.verdict.outcome != run.outcome:
            warn(
                f"{claim.id} on {judged.raw.target} was attested as {run.outcome},"
                f" and its output scores as {judged.verdict.outcome}"
            )
    return claim


def _carry_confirmation(draft: Draft, seal: Key, claim: Claim) -> None:
    """Copy the keeper's confirmation of this digest, unless a policy needs signatures."""
    acts = draft.about(seal, SealConfirmation)
    unconfirmed = standing_of(draft, claim.key).status is Status.UNCONFIRMED
    if acts and unconfirmed and not any(policy.signers for policy in in_force(draft)):
        note = f"confirmed under {seal} at {acts[0].time}"
        keeper = name_of(draft, acts[0].person)
        confirmations.confirm(draft, claim, keeper, manner=Manner(acts[0].manner), note=note)


def _scored_again(
    store: Store, case: SealedCase, claim: Claim, mistakes: Sequence[Mistake], run: SealedRun
) -> JudgedRun:
    path = case.output_path(run)
    steps = tuple(step for trial in trials.read(path) for step in trial.steps)
    others = {get(store, key, Setup).version for key in run.setups} - {run.version}
    target = _AsRecorded(
        pinned(store, run.version),
        dict(word.split("=", 1) for word in run.options),
        through=tuple(Target(pinned(store, key)) for key in sorted(others)),
    )
    digest = RawRun(claim.key, target, run.time, steps).output_digest
    setups = {step.setup.key for step in steps}
    if (output_hash(case.salt, run.time, digest), setups) != (run.output_hash, set(run.setups)):
        raise Refusal(
            f"the output {path} was altered: it does not match the hash that was recorded",
            "restore it from your backup: a reveal must include every attested run",
        )
    adapters = [
        adapter_for(pinned(store, step.setup.version).implementation, step.setup.route)
        for step in steps
    ]
    steps = tuple(reread(*pair, steps) for pair in zip(steps, adapters, strict=True))
    verdict = verdict_on(
        claim, steps, mistakes, reference(), [adapter.version for adapter in adapters]
    )
    return JudgedRun(claim, RawRun(claim.key, target, run.time, steps), verdict)
