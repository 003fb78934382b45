"""What the OpenSysML tests share."""

import dataclasses
import json
import re

from hypothesis import strategies as st

from svt_adapters.protocol import (
    ACTION_EXECUTION,
    CONSTRAINT_EVAL,
    CONVERT,
    REFERENCE_RESOLUTION,
    REQUIREMENT_VERDICT,
    STATE_EXECUTION,
    STATE_SIMULATION,
    STRUCTURAL_CHECK,
    Lookup,
    Relation,
    Request,
)
from svt_adapters.sandbox import Sandbox

VERSIONS = ("0.10.0", "0.10.1", "0.11.0")


class Running:
    """A started tool, asked as the runner asks it. `output` is that of the last request."""

    def __init__(self, adapter, tool, **sandbox):
        self.adapter, self.tool = adapter, tool
        self.sandbox = Sandbox(**sandbox)
        try:
            self.worker = adapter.start(tool, self.sandbox)
        except BaseException:
            self.sandbox.close()
            raise

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.sandbox.close()
        self.worker.close()

    @property
    def transcript(self):
        return self.output.stdout.decode()

    def put(self, request, files, timeout=30):
        self.request = request
        with self.sandbox.staged(files) as folder:
            self.output = self.worker.ask(request, folder, timeout)
        return self.adapter.observe(request, self.output)

    def ask(self, method, model, timeout=30, **fields):
        files = model if isinstance(model, dict) else {"m.sysml": model}
        files = {n: text.encode() if isinstance(text, str) else text for n, text in files.items()}
        return self.put(Request(method, tuple(files), **fields), files, timeout)

    def check(self, model):
        return self.ask(STRUCTURAL_CHECK, model)

    def evaluate(self, model, subject, expression, timeout=30):
        return self.ask(CONSTRAINT_EVAL, model, timeout, subject=subject, expression=expression)

    def run(self, model, subject, *events):
        return self.ask(STATE_EXECUTION, model, subject=subject, events=events)

    def simulate(self, model, subject, *events, values=()):
        arguments = json.dumps({"values": values})
        return self.ask(
            STATE_SIMULATION, model, subject=subject, events=events, arguments=arguments
        )

    def perform(self, model, subject, *events, values=(), **inputs):
        arguments = json.dumps({"inputs": inputs, "values": values})
        return self.ask(
            ACTION_EXECUTION, model, subject=subject, events=events, arguments=arguments
        )

    def decide(self, model, subject):
        return self.ask(REQUIREMENT_VERDICT, model, subject=subject)

    def resolve(self, model, subject, relation="redefinition"):
        return self.ask(REFERENCE_RESOLUTION, model, lookups=(Lookup(subject, Relation(relation)),))

    def convert(self, model, export):
        return self.ask(CONVERT, model, export=export)


def with_options(running, **options):
    return Running(running.adapter, dataclasses.replace(running.tool, options=options))


def errors(checked):
    return [(each.file, each.line, each.phase) for each in checked.diagnostics if each.is_error]


@st.composite
def damaged(draw, output):
    """Real output in which some words are dropped, repeated elsewhere or replaced by noise."""
    words = re.findall(rb"\w+|\W", output.stdout)
    places = st.integers(0, len(words) - 1)
    for _ in range(draw(st.integers(1, 4))):
        words[draw(places)] = draw(st.sampled_from(words) | st.binary(max_size=3))
    return dataclasses.replace(output, stdout=b"".join(words))
