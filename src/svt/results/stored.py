"""The steps of a recorded run, read back from the ledger."""

import functools

from svt.ledger.ledger import Ledger
from svt.methods.steps import Step
from svt.records.answers import Answer
from svt.records.claims import Fixture
from svt.records.runs import Execution, Invocation, Setup
from svt.records.store import get
from svt.results.packing import STEPS_KEPT, stored_observation, unpacked
from svt_adapters import wire
from svt_adapters.protocol import Output


def stored_steps(ledger: Ledger, execution: Execution | Answer) -> list[Step]:
    invocations = [get(ledger.store, key, Invocation) for key in execution.invocations]
    return [
        (_shared_step if invocation.witness else _step)(ledger, invocation)
        for invocation in sorted(invocations, key=lambda each: each.order)
    ]


def _step(ledger: Ledger, invocation: Invocation) -> Step:
    def content(text: str | None, blob: str | None) -> bytes:
        return ledger.contents.blob(blob) if blob else (text or "").encode()

    saved = unpacked(content(None, invocation.saved_blob))
    observation = wire.loads(content(invocation.observation, invocation.observation_blob))
    witness = map(Fixture.parse, invocation.witness)
    return Step(
        invocation.role,
        get(ledger.store, invocation.setup, Setup),
        wire.request_from_json(wire.loads(invocation.request)),
        invocation.input_digest,
        Output(
            invocation.command,
            invocation.exit_code,
            content(invocation.stdout, invocation.stdout_blob),
            content(invocation.stderr, invocation.stderr_blob),
            saved,
        ),
        stored_observation(observation, saved),
        invocation.interrupted,
        witness={name: content(None, digest) for name, digest in witness},
    )


_shared_step = functools.lru_cache(STEPS_KEPT)(_step)
