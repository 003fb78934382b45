"""Asks mercurio to compile a model, and reads its one error or its compiled model."""

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from svt_adapters import unsent, wire
from svt_adapters.protocol import (
    REFERENCE_RESOLUTION,
    STRUCTURAL_CHECK,
    Abilities,
    Checked,
    Crashed,
    Declined,
    Diagnostic,
    Inconclusive,
    Observation,
    Output,
    Phase,
    Request,
    Tool,
)
from svt_adapters.python_package.bridge import Bridge
from svt_adapters.sandbox import Sandbox
from svt_adapters.tools.mercurio.resolution import resolve

ABILITIES = Abilities(
    methods=frozenset({STRUCTURAL_CHECK, REFERENCE_RESOLUTION}),
    phases=frozenset({Phase.SYNTAX, Phase.RESOLUTION}),
)

_PLACED = re.compile(r"(.+) at (\d{1,9}):\d+-\d+:\d+", re.DOTALL)
# The objections to a model that have no place. Faults of usage are raised in the same way.
_UNPLACED = (
    "duplicate emitted KIR id ",
    "duplicate KIR element id: ",
    "expression path must be ",
    "unterminated ",
)
_PHASES = {
    "expected": Phase.SYNTAX,
    "unexpected": Phase.SYNTAX,
    "unterminated": Phase.SYNTAX,
    "unresolved": Phase.RESOLUTION,
}


class MercurioAdapter:
    route = "python"
    version = "1"
    options: Mapping[str, tuple[str, ...]] = {}

    def start(self, tool: Tool, sandbox: Sandbox) -> "MercurioWorker":
        return MercurioWorker(tool, sandbox)

    def observe(self, request: Request, output: Output) -> Observation:
        try:
            return _why_not_sent(request) or _read(request, json.loads(output.stdout))
        except wire.UNREADABLE:
            return Inconclusive("the reply of mercurio is unreadable")


class MercurioWorker:
    abilities = ABILITIES

    def __init__(self, tool: Tool, sandbox: Sandbox) -> None:
        self._bridge = Bridge(Path(__file__).with_name("bridge.py"), tool, sandbox)
        self.runtime = self._bridge.runtime

    def ask(self, request: Request, folder: Path, timeout: float) -> Output:
        if _why_not_sent(request):
            return unsent.output(request)
        question = {"files": list(request.files), "elements": bool(request.lookups)}
        return self._bridge.ask(question, folder, timeout)

    def close(self) -> None:
        self._bridge.close()


def _why_not_sent(request: Request) -> Observation | None:
    """It would pass over any other kind of file without a word, and obey a `.project.json`."""
    return unsent.why(request, "mercurio", ABILITIES.methods, (".sysml",))


def _read(request: Request, reply: wire.Json) -> Observation:
    if raised := reply.get("raised"):
        is_panic = raised["type"] == "PanicException"
        return (Crashed if is_panic else Inconclusive)(f"{raised['type']}: {raised['message']}")
    if "error" in reply:
        error = _diagnostic(reply["error"], reply.get("files", request.files))
        if error is None or error.file not in (None, *request.files):
            return Inconclusive(f"mercurio did not check the model: {reply['error']}")
        is_check = request.method == STRUCTURAL_CHECK
        return Checked((error,)) if is_check else Declined(reply["error"])
    if not reply["library"].startswith("embedded:"):
        return Inconclusive(f"mercurio did not use its own library, but {reply['library']}")
    compiled = {source["parsed_from"] for source in reply["model"]["metadata"]["merged_sources"]}
    if compiled != set(request.files):
        return Inconclusive("the files that mercurio compiled are not those of the case")
    if request.method == STRUCTURAL_CHECK:
        return Checked()
    return resolve(request.lookups, reply["model"]["elements"], reply["sources"])


def _diagnostic(error: str, files: Sequence[str]) -> Diagnostic | None:
    """None unless the error is an objection to the model. It is in one of `files`."""
    placed, phase = _PLACED.fullmatch(error), _PHASES.get(error.partition(" ")[0])
    if not placed:
        return Diagnostic(True, error, phase) if error.startswith(_UNPLACED) else None
    if len(files) != 1:
        return Diagnostic(True, placed[1], phase)
    return Diagnostic(True, placed[1], phase, files[0], int(placed[2]) or None)
