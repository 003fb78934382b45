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
            each.role,
            get(ledger.store, each.setup, Setup),
            wire.request_from_json(wire.loads(each.request)),
            each.input_digest,
            Output(
                each.command,
                each.exit_code,
                content(each.stdout, each.stdout_blob),
                content(each.stderr, each.stderr_blob),
            ),
            wire.observation_from_json(
                wire.loads(content(each.observation, each.observation_blob))
            ),
            each.interrupted,
        )
        for each in sorted(invocations, key=lambda each: each.order)
    ]
