"""Recording the runs of confirmed claims."""

import functools
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from svt.errors import Refusal
from svt.ledger import summaries
from svt.ledger.gate import signature_holds
from svt.ledger.ledger import Ledger
from svt.ledger.selection import Selection
from svt.messages import warn
from svt.methods.steps import Step
from svt.records.base import Key, sha256
from svt.records.claims import Claim, Fixture, claim_from
from svt.records.ids import slug
from svt.records.policy import Approval, Signable, in_force
from svt.records.results import Cell, Column, earlier_runs, repeated_run, result_of, verdicts_on
from svt.records.review import Settlement, Withdrawal
from svt.records.runs import ASSERTOR, Execution, Invocation, Reconfirmation, Reproduction, Run
from svt.records.standing import Standing, Status, obstacle, standing_of
from svt.records.store import Draft, revise
from svt.records.tools import Party, PartyRevision
from svt.results.columns import ColumnResults
from svt.results.packing import STEPS_KEPT, observation_as_stored, packed
from svt.results.runs import JudgedRun
from svt.text import visible
from svt_adapters import wire

_LARGEST_INLINE = 8192


def confirmed_claims(ledger: Ledger, selection: Selection) -> tuple[list[Claim], Counter[str]]:
    """The claims that may be recorded, and how many others are skipped for what reason."""
    store = ledger.store
    policies, by_name = in_force(store), selection.named_keys(store)
    if not all(map(signature_holds, store.every(Approval))):
        raise Refusal("a signature on a change of policy is not genuine", "run: svt verify")
    claims, skipped = [], Counter[str]()
    for summary in selection.choose(store):
        if summary.status is not Status.CONFIRMED and summary.key not in by_name:
            skipped[summary.status] += 1
            continue
        standing = standing_of(store, summary.key, policies)
        if refusal := obstacle(store, standing):
            raise refusal
        signed: list[Signable] = [*standing.confirmations]
        signed += (*store.about(summary.key, Settlement), *store.about(summary.key, Withdrawal))
        if not all(map(signature_holds, signed)):
            raise Refusal(
                f"a signature on test case {summary.id!r} is not genuine", "run: svt verify"
            )
        # A citation's rule is not in the digest, so it is taken as the reviewer saw it.
        claims.append(claim_from(store, standing.confirmations[-1].basis) or standing.claim)
    return claims, skipped


class Recorder:
    """The destination of `svt run`."""

    def __init__(self, ledger: Ledger, party: Key | None) -> None:
        self._ledger, self._party = ledger, party

    def earlier(self, column: Column) -> list[Cell]:
        return summaries.cells(self._ledger.store, column=column)

    def keep(self, runs: Sequence[JudgedRun]) -> list[JudgedRun | Refusal]:
        """Writes one segment. A run whose claim has changed meanwhile is refused by itself."""
        kept: list[JudgedRun | Refusal] = []
        with self._ledger.writing("run") as draft:
            policies = in_force(draft)
            for run in runs:
                standing = standing_of(self._ledger.store, run.claim.key, policies)
                try:
                    if refusal := obstacle(draft, standing):
                        raise refusal
                    if standing.claim.digest != run.claim.digest:
                        raise Refusal(f"test case {run.claim.id!r} was revised while it ran")
                    execution = add_execution(draft, standing, run, self._party, warn)
                except Refusal as error:
                    kept.append(error)
                else:
                    result = result_of(draft, execution)
                    kept.append(replace(run, verdict=result.verdict, result=result))
        return kept

    def counted(self, column: ColumnResults) -> ColumnResults:
        """An earlier run may make a result unstable."""
        now_ = {cell.case: cell for cell in self.earlier(column.heading.column)}
        return replace(column, cells={case: now_.get(case, c) for case, c in column.cells.items()})


def add_execution(
    draft: Draft,
    standing: Standing,
    judged_run: JudgedRun,
    party: Key | None,
    warn: Callable[[str], None],
) -> Execution:
    raw, verdict = judged_run.raw, judged_run.verdict
    target = raw.target
    if raw.machine:
        party = _party_for(draft, raw.machine)
    invocations = invocations_of(draft, raw.steps)
    execution: Execution = Run(
        case=judged_run.claim.key,
        digest=judged_run.claim.digest,
        confirmation=standing.confirmations[-1].key,
        version=target.version.key,
        through=tuple(each.version.key for each in target.through),
        options=target.option_words,
        invocations=tuple(invocation.key for invocation in invocations),
        output_digest=raw.output_digest,
        party=party,
        time=raw.time,
    )
    where = f"{judged_run.claim.id} on {target}"
    if original := repeated_run(draft, execution, verdict):
        if original.party and not party:
            raise Refusal(
                f"{where} repeats the result that {original.party} recorded",
                "name this machine with --as PARTY; add one with: svt party add",
            )
        kind = Reconfirmation if original.party == party else Reproduction
        fields = {field.name: getattr(execution, field.name) for field in Run.FIELDS}
        execution = kind(run=original.key, **fields)
    for run in earlier_runs(draft, execution):
        before = verdicts_on(draft, run.key)[-1]
        only_our_rules = (
            run.output_digest == execution.output_digest and before.rules != verdict.rules
        )
        if run == original or only_our_rules or (before.supersedes and before.actual is None):
            continue
        warn(
            f"{where} contradicts an earlier run, so it counts as unstable: now"
            f" {verdict.outcome} ({verdict.actual}), before {before.outcome} ({before.actual})"
        )
        break
    setups = (step.setup for step in raw.steps)
    draft.add(ASSERTOR, *setups, *invocations, execution, verdict.but(execution=execution.key))
    return execution


def invocations_of(draft: Draft, steps: Sequence[Step]) -> list[Invocation]:
    """Their blobs go into the draft. The caller adds the records, with the steps' setups."""
    invocations = []
    for order, step in enumerate(steps):
        invocation, blobs = (_shared_invocation if step.witness else _invocation)(order, step)
        invocations.append(invocation)
        draft.contents |= blobs
    return invocations


def _party_for(draft: Draft, machine: str) -> Key:
    party = Party(id=slug(machine)[:100] or sha256(machine)[:12])
    if not draft.find(party.key):
        draft.add(party)
        revise(draft, PartyRevision(of=party.key, label=visible(machine)))
    return party.key


def _invocation(order: int, step: Step) -> tuple[Invocation, dict[str, bytes]]:
    """With the blobs that it names."""
    blobs: dict[str, bytes] = {}

    def blob(content: bytes) -> str:
        blobs[digest := sha256(content)] = content
        return digest

    def kept(content: bytes) -> tuple[str | None, str | None]:
        """The text, or else the digest of a blob."""
        try:
            if len(content) <= _LARGEST_INLINE:
                return content.decode(), None
        except UnicodeDecodeError:
            pass
        return None, blob(content)

    stdout, stdout_blob = kept(step.output.stdout)
    stderr, stderr_blob = kept(step.output.stderr)
    seen, seen_blob = kept(wire.dumps(observation_as_stored(step)).encode())
    invocation = Invocation(
        order=order,
        role=step.role,
        setup=step.setup.key,
        request=wire.dumps(wire.request_to_json(step.request)),
        input_digest=step.input_digest,
        command=step.output.command.encode(errors="backslashreplace").decode(),
        exit_code=step.output.exit_code,
        stdout=stdout,
        stdout_blob=stdout_blob,
        stderr=stderr,
        stderr_blob=stderr_blob,
        observation=seen,
        observation_blob=seen_blob,
        saved_blob=blob(packed(step.output.saved)) if step.output.saved else None,
        witness=tuple(str(Fixture(name, blob(content))) for name, content in step.witness.items()),
        interrupted=step.interrupted,
    )
    return invocation, blobs


_shared_invocation = functools.lru_cache(STEPS_KEPT)(_invocation)
