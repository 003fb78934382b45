"""Judging stored output again, by today's adapters and comparators."""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, cast

from svt.ledger.ledger import Ledger
from svt.methods.steps import FIRST_ATTEMPT, Step
from svt.methods.verdicts import verdict_on
from svt.records.base import Key
from svt.records.claims import claim_from
from svt.records.results import verdicts_on
from svt.records.review import Confirmation
from svt.records.runs import Execution, Verdict
from svt.records.store import get
from svt.records.tools import PinnedVersion, pinned
from svt.results.packing import STEPS_KEPT
from svt.results.stored import stored_steps
from svt.running.reference import reference
from svt.running.tasks import mistakes_for
from svt.toolchain.plugins import adapter_for
from svt_adapters.protocol import Adapter, Crashed, Inconclusive, Observation


class Rescored(NamedTuple):
    execution: Execution
    version: PinnedVersion
    before: Verdict
    after: Verdict


def rescored(ledger: Ledger, executions: Sequence[Execution]) -> Iterator[Rescored]:
    """A new verdict for each execution of which today's rules say anything new."""
    store = ledger.store
    version_of = functools.cache(functools.partial(pinned, store))
    mistakes = functools.cache(functools.partial(mistakes_for, ledger))

    @functools.cache
    def adapter(version: Key, route: str) -> Adapter:
        return adapter_for(version_of(version).implementation, route)

    for execution in executions:
        claim = claim_from(store, get(store, execution.confirmation, Confirmation).basis)
        assert claim, "the gate admits no confirmation without its claim"
        steps = stored_steps(ledger, execution)
        adapters = [adapter(step.setup.version, step.setup.route) for step in steps]
        steps = [
            reread(step, adapter, steps) for step, adapter in zip(steps, adapters, strict=True)
        ]
        verdict = verdict_on(
            claim, steps, mistakes(claim), reference(), [adapter.version for adapter in adapters]
        )
        verdict = verdict.but(execution=execution.key)
        verdicts = verdicts_on(store, execution.key)
        if verdict != verdicts[-1].but(supersedes=()):
            replaced = {key for verdict in verdicts for key in verdict.supersedes}
            verdict = verdict.but(
                supersedes=tuple({verdict.key for verdict in verdicts} - replaced)
            )
            yield Rescored(execution, version_of(execution.version), verdicts[-1], verdict)


def reread(step: Step, adapter: Adapter, among: Sequence[Step]) -> Step:
    if step.interrupted:
        return step
    observation = (_observe_once if step.witness else _observe)(cast(Any, adapter), step)
    repeated = any(each.role == step.role + FIRST_ATTEMPT for each in among)
    if isinstance(observation, Crashed) and not repeated:
        observation = Inconclusive("it crashed, but was not tried again in a fresh process")
    return replace(step, observation=observation)


def _observe(adapter: Any, step: Step) -> Observation:
    observation: Observation = adapter.observe(step.request, step.output)
    return observation


_observe_once = functools.lru_cache(STEPS_KEPT)(_observe)
