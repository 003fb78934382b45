"""Runs the program `syster` on a request's folder. `report.py` reads what it prints."""

import re
import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path

from svt_adapters import program, unsent, wire
from svt_adapters.protocol import (
    STRUCTURAL_CHECK,
    Abilities,
    Inconclusive,
    Interrupted,
    Observation,
    Output,
    Phase,
    Request,
    Tool,
    ToolUnavailable,
)
from svt_adapters.sandbox import Sandbox
from svt_adapters.tools.syster import report

# It takes any name that begins like a library package's on trust, so it fails the control of
# the resolution phase.
ABILITIES = Abilities(methods=frozenset({STRUCTURAL_CHECK}), phases=frozenset({Phase.SYNTAX}))

_START_LIMIT = 60.0


class SysterAdapter:
    route = "cli"
    version = "1"
    options: Mapping[str, tuple[str, ...]] = {}

    def start(self, tool: Tool, sandbox: Sandbox) -> "SysterWorker":
        return SysterWorker(tool, sandbox)

    def observe(self, request: Request, output: Output) -> Observation:
        try:
            return _why_not_sent(request) or report.read(request.files, output)
        except wire.UNREADABLE:
            return Inconclusive("the output of syster is unreadable")


class SysterWorker:
    """Holds no process, and the program keeps no files."""

    abilities = ABILITIES

    def __init__(self, tool: Tool, sandbox: Sandbox) -> None:
        # It accepts the controls' models with no library at all.
        if tool.library is None or not any(tool.library.rglob(report.LIBRARY_FILE)):
            message = f"the library of syster holds no {report.LIBRARY_FILE}"
            raise ToolUnavailable(message, "give --library a sysml.library folder")
        self._binary, self._library, self._sandbox = tool.binary, tool.library, sandbox
        try:
            version = self._run(["--version"], sandbox.home, _START_LIMIT)
        except Interrupted as stopped:
            raise ToolUnavailable(f"syster did not start: {stopped.reason}") from None
        self.runtime = (version.stdout + version.stderr).decode(errors="replace").strip()
        if version.exit_code or not re.fullmatch(r"syster \S+", self.runtime):
            message = f"{tool.binary.name} --version did not name syster: {self.runtime[:200]}"
            raise ToolUnavailable(message, "give --binary the program syster")

    def ask(self, request: Request, folder: Path, timeout: float) -> Output:
        if _why_not_sent(request):
            return unsent.output(request)
        arguments = ["--verbose", "--json", "--stdlib-path", str(self._library), "."]
        return self._run(arguments, folder, timeout)

    def close(self) -> None:
        """No process outlives a request."""

    def _run(self, arguments: Sequence[str], folder: Path, timeout: float) -> Output:
        places = {self._library: report.LIBRARY}
        shown = (report.LIBRARY if word == str(self._library) else word for word in arguments)
        words, command = [str(self._binary), *arguments], shlex.join(["syster", *shown])
        return program.run(self._sandbox, words, folder, timeout, command=command, places=places)


def _why_not_sent(request: Request) -> Observation | None:
    return unsent.why(request, "syster", ABILITIES.methods)
