"""The steps of a recorded run, read back from the ledger."""

from svt.ledger.ledger import Ledger
from svt.methods.steps import Step
from svt.records.runs import Execution, Invocation, Setup
from svt.records.store import get
from svt_adapters import wire
from svt_adapters.protocol import Output


def stored_steps(ledger: Ledger, execution: Execution) -> list[Step]:
    def content(text: str | None, blob: str | None) -> bytes:
        return ledger.contents.blob(blob) if blob else (text or "").encode()

    invocations = [get(ledger.store, key, Invocation) for key in execution.invocations]
    return [
        Step(
            invocation.role,
            get(ledger.store, invocation.setup, Setup),
            wire.request_from_json(wire.loads(invocation.request)),
            invocation.input_digest,
            Output(
                invocation.command,
                invocation.exit_code,
                content(invocation.stdout, invocation.stdout_blob),
                content(invocation.stderr, invocation.stderr_blob),
            ),
            wire.observation_from_json(
                wire.loads(content(invocation.observation, invocation.observation_blob))
            ),
            invocation.interrupted,
        )
        for invocation in sorted(invocations, key=lambda each: each.order)
    ]
