"""Performances into records, and stored records back into steps."""

from collections.abc import Callable, Sequence

from svt.errors import Refusal
from svt.ledger.ledger import Ledger
from svt.methods.steps import Step
from svt.records.base import Key, sha256
from svt.records.ids import slug
from svt.records.policy import in_force
from svt.records.results import earlier_runs, repeated_run, result_of, verdicts_on
from svt.records.runs import (
    ASSERTOR,
    Execution,
    Invocation,
    Reconfirmation,
    Reproduction,
    Run,
)
from svt.records.standing import Standing, obstacle, standing_of
from svt.records.store import Draft, revise
from svt.records.tools import Party, PartyRevision
from svt.results.runs import Finding
from svt.text import visible
from svt_adapters import wire

_LARGEST_INLINE = 8192


def record(
    ledger: Ledger,
    findings: Sequence[Finding],
    party: Key | None,
    refuse: Callable[[Refusal], None],
    warn: Callable[[str], None],
) -> list[Finding]:
    """Write one segment. A finding whose claim has changed meanwhile is refused, not lost in it."""
    recorded = []
    with ledger.writing("run") as draft:
        policies = in_force(draft)
        for finding in findings:
            standing = standing_of(ledger.store, finding.claim.key, policies)
            try:
                if refusal := obstacle(draft, standing):
                    raise refusal
                if standing.claim.digest != finding.claim.digest:
                    raise Refusal(f"test case {finding.claim.id!r} was revised while it ran")
                execution = add_execution(draft, standing, finding, party, warn)
            except Refusal as error:
                refuse(error)
            else:
                result = result_of(draft, execution)
                recorded.append(Finding(finding.claim, finding.performance, result.verdict, result))
    return recorded


def add_execution(
    draft: Draft,
    standing: Standing,
    finding: Finding,
    party: Key | None,
    warn: Callable[[str], None],
) -> Execution:
    performance, verdict = finding.performance, finding.verdict
    target = performance.target
    if performance.machine:
        party = _party_for(draft, performance.machine)
    invocations = [_invocation(draft, *each) for each in enumerate(performance.steps)]
    execution: Execution = Run(
        case=finding.claim.key,
        digest=finding.claim.digest,
        confirmation=standing.confirmations[-1].key,
        version=target.version.key,
        through=tuple(each.version.key for each in target.through),
        options=target.option_words,
        invocations=tuple(each.key for each in invocations),
        output_digest=performance.output_digest,
        party=party,
        time=performance.time,
    )
    where = f"{finding.claim.id} on {target}"
    if original := repeated_run(draft, execution, verdict):
        if original.party and not party:
            raise Refusal(
                f"{where} repeats the result that {original.party} recorded",
                "say who you are with --as PARTY; add one with: svt party add",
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
    setups = (step.setup for step in performance.steps)
    draft.add(ASSERTOR, *setups, *invocations, execution, verdict.but(execution=execution.key))
    return execution


def _party_for(draft: Draft, machine: str) -> Key:
    party = Party(id=slug(machine)[:100] or sha256(machine)[:12])
    if not draft.find(party.key):
        draft.add(party)
        revise(draft, PartyRevision(of=party.key, label=visible(machine)))
    return party.key


def _invocation(draft: Draft, order: int, step: Step) -> Invocation:
    def kept(content: bytes) -> tuple[str | None, str | None]:
        """The text, or else the digest of a blob."""
        try:
            if len(content) <= _LARGEST_INLINE:
                return content.decode(), None
        except UnicodeDecodeError:
            pass
        draft.contents[digest := sha256(content)] = content
        return None, digest

    stdout, stdout_blob = kept(step.output.stdout)
    stderr, stderr_blob = kept(step.output.stderr)
    seen, seen_blob = kept(wire.dumps(wire.observation_to_json(step.observation)).encode())
    return Invocation(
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
        interrupted=step.interrupted,
    )
