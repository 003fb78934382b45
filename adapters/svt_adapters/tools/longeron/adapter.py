"""The route to longeron: its Python API, in one process that stays warm."""

import json
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from svt_adapters import unsent, wire
from svt_adapters.protocol import (
    ACTION_EXECUTION,
    CONSTRAINT_EVAL,
    CONVERT,
    REFERENCE_RESOLUTION,
    REQUIREMENT_VERDICT,
    STATE_EXECUTION,
    STATE_SIMULATION,
    STRUCTURAL_CHECK,
    Abilities,
    Format,
    Inconclusive,
    Observation,
    Output,
    Phase,
    Request,
    Tool,
    Unsupported,
    ValueKind,
)
from svt_adapters.python_package.bridge import Bridge
from svt_adapters.sandbox import Sandbox
from svt_adapters.tools.longeron import replies

ABILITIES = Abilities(
    methods=frozenset(
        {
            STRUCTURAL_CHECK,
            CONSTRAINT_EVAL,
            STATE_EXECUTION,
            STATE_SIMULATION,
            ACTION_EXECUTION,
            REQUIREMENT_VERDICT,
            REFERENCE_RESOLUTION,
            CONVERT,
        }
    ),
    phases=frozenset(Phase),
    exports=frozenset(Format),
    imports=frozenset(Format),
    values=frozenset({ValueKind.ELEMENT}),
    actions_without_events=True,
)
_SYNTAX_ONLY = Abilities(frozenset({STRUCTURAL_CHECK}), frozenset({Phase.SYNTAX}))


class LongeronAdapter:
    """Drives the package through `bridge.py`."""

    route = "python"
    version = "1"
    options: Mapping[str, tuple[str, ...]] = {"semantic": ("on", "off")}

    def start(self, tool: Tool, sandbox: Sandbox) -> "LongeronWorker":
        return LongeronWorker(tool, sandbox)

    def observe(self, request: Request, output: Output) -> Observation:
        try:
            return _why_not_sent(request) or replies.read(request, output)
        except wire.UNREADABLE:
            return Inconclusive("longeron's reply is unreadable")


class LongeronWorker:
    """Each request loads its own model and library. Only the parser's tables carry over."""

    def __init__(self, tool: Tool, sandbox: Sandbox) -> None:
        self._bridge = Bridge(Path(__file__).with_name("bridge.py"), tool, sandbox)
        self._only_parses = tool.options.get("semantic") == "off"
        self.abilities = _SYNTAX_ONLY if self._only_parses else ABILITIES
        mode = "syntax only" if self._only_parses else "strict, strict imports, no model cache"
        self.runtime = f"{self._bridge.runtime}, {mode}"

    def ask(self, request: Request, folder: Path, timeout: float) -> Output:
        if _why_not_sent(request):
            return unsent.output(request)
        question = wire.request_to_json(request)
        if self._only_parses:
            question["only_parse"] = True
        output = self._bridge.ask(question, folder, timeout)
        return output if request.details is None else _with_export_saved(output)

    def close(self) -> None:
        self._bridge.close()


def _with_export_saved(output: Output) -> Output:
    reply = json.loads(output.stdout)
    if "export" not in reply:
        return output
    saved = reply.pop("export").encode()
    stdout = f"{json.dumps(reply | {'saved': len(saved)})}\n".encode()
    return replace(output, stdout=stdout, saved=saved)


def _why_not_sent(request: Request) -> Unsupported | Inconclusive | None:
    suffixes = [Path(name).suffix for name in request.files]
    if request.method == CONVERT and suffixes == [".json"]:
        return None
    if why := unsent.why(request, "longeron", ABILITIES.methods):
        return why
    if ".kerml" in suffixes and request.method != STRUCTURAL_CHECK:
        return Unsupported("longeron parses KerML, but builds no model of it")
    return None
