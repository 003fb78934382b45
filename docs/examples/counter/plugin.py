"""The plug-in, adapter and worker of the toy tool in `program.py`."""

import json
import sys
from fractions import Fraction
from pathlib import Path
from typing import ClassVar

from svt_adapters.plugin import Plugin
from svt_adapters.protocol import (
    Abilities,
    Evaluated,
    Inconclusive,
    Observation,
    Output,
    Request,
    Tool,
)
from svt_adapters.sandbox import Sandbox


class CounterPlugin(Plugin):
    routes: ClassVar = {"cli": f"{__name__}:CounterAdapter"}
    binary_variable = "COUNTER_PROGRAM"


class CounterWorker:
    abilities = Abilities(methods=frozenset({"definition-count"}), phases=frozenset())
    runtime = "counter"

    def __init__(self, tool: Tool, sandbox: Sandbox) -> None:
        self._tool, self._sandbox = tool, sandbox

    def ask(self, request: Request, folder: Path, timeout: float) -> Output:
        words = [json.loads(request.arguments)["keyword"], *request.files]
        child = self._sandbox.spawn([sys.executable, self._tool.binary, *words], cwd=folder)
        return child.finish(timeout, " ".join(["program.py", *words]))

    def close(self) -> None:
        """Each request has a process of its own, so nothing is left open."""


class CounterAdapter:
    route, version = "cli", "1"
    options: ClassVar = {}

    def start(self, tool: Tool, sandbox: Sandbox) -> CounterWorker:
        return CounterWorker(tool, sandbox)

    def observe(self, request: Request, output: Output) -> Observation:
        if output.exit_code or not output.stdout.strip().isdigit():
            return Inconclusive("it printed no number")
        return Evaluated(Fraction(int(output.stdout)))
