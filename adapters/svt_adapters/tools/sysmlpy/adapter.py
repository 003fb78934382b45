"""The route to sysmlpy: its Python API, in one process that stays warm."""

import json
from collections.abc import Mapping
from pathlib import Path

from svt_adapters import unsent, wire
from svt_adapters.protocol import (
    STRUCTURAL_CHECK,
    Abilities,
    Checked,
    Crashed,
    Inconclusive,
    Observation,
    Output,
    Phase,
    Request,
    Tool,
    Unsupported,
)
from svt_adapters.python_package.bridge import Bridge
from svt_adapters.sandbox import Sandbox
from svt_adapters.tools.sysmlpy import diagnostics

_METHODS = frozenset({STRUCTURAL_CHECK})
_PHASES = {
    "strict": frozenset({Phase.SYNTAX, Phase.RESOLUTION}),
    "off": frozenset({Phase.SYNTAX}),
}
"""By the value of the option `semantic`, which is named as in `sysmlpy ci`."""

_INCONCLUSIVE_ERRORS = ("RecursionError", "MemoryError", "UnicodeDecodeError")


class SysmlpyAdapter:
    """Drives the package through `bridge.py`."""

    route = "python"
    version = "1"
    options: Mapping[str, tuple[str, ...]] = {"semantic": tuple(_PHASES)}

    def start(self, tool: Tool, sandbox: Sandbox) -> "SysmlpyWorker":
        return SysmlpyWorker(tool, sandbox)

    def observe(self, request: Request, output: Output) -> Observation:
        try:
            return _why_not_sent(request) or _read(request, json.loads(output.stdout))
        except wire.UNREADABLE:
            return Inconclusive("sysmlpy's reply is unreadable")


class SysmlpyWorker:
    """Only the parsers' tables and the library's names carry from one request to the next."""

    def __init__(self, tool: Tool, sandbox: Sandbox) -> None:
        self._semantic = tool.options.get("semantic", "strict")
        self._bridge = Bridge(Path(__file__).with_name("bridge.py"), tool, sandbox, self._semantic)
        self.abilities = Abilities(_METHODS, _PHASES[self._semantic], positions=False)
        self.runtime = f"{self._bridge.runtime}, no rescue of constraints, no style checks"

    def ask(self, request: Request, folder: Path, timeout: float) -> Output:
        if _why_not_sent(request):
            return unsent.output(request)
        question = {"files": request.files, "semantic": self._semantic}
        return self._bridge.ask(question, folder, timeout)

    def close(self) -> None:
        self._bridge.close()


def _why_not_sent(request: Request) -> Observation | None:
    return unsent.why(request, "sysmlpy", _METHODS)


def _read(request: Request, reply: wire.Json) -> Observation:
    if "raised" in reply:
        return _failure(reply["raised"]["type"], reply["raised"]["message"])
    parsed = reply["parsed"]
    if tuple(file["file"] for file in parsed) != request.files:
        return Inconclusive("sysmlpy answered about other files")
    found = [
        error
        for file in parsed
        if "syntax_errors" in file
        for error in diagnostics.syntax_errors(file["file"], file["syntax_errors"])
    ]
    if not found and reply["semantic"] != "off":
        if unsupported := _why_not_analyzed(parsed):
            return unsupported
        if not isinstance(reply["issues"], list):
            raise TypeError("the issues are not a list")
        found = [diagnostics.semantic_issue(issue) for issue in reply["issues"]]
    if any(diagnostic.is_error for diagnostic in found):
        return Checked(tuple(found))
    return _why_unfinished(reply) or Checked(tuple(found))


def _why_not_analyzed(parsed: list[wire.Json]) -> Unsupported | None:
    """The loader refuses, or silently drops, what is outside a package."""
    hint = "to check syntax alone, use --option semantic=off"
    for file in parsed:
        if file["file"].endswith(".kerml"):
            return Unsupported(f"sysmlpy does not analyze KerML; {hint}")
        if not file["only_packages"]:
            return Unsupported(f"sysmlpy analyzes only files made of packages; {hint}")
    return None


def _why_unfinished(reply: wire.Json) -> Inconclusive | None:
    """The KerML parser stops at a stray token, and what else is skipped is only printed."""
    for file in reply["parsed"]:
        if (line := file["stopped_at"]) != "end":
            return Inconclusive(f"sysmlpy stopped reading at {file['file']}:{line}, with no error")
    if printed := reply.get("printed", "").strip().partition("\n")[0]:
        return Inconclusive(f"sysmlpy gave no error, but printed: {printed}")
    return None


def _failure(kind: str, message: str) -> Observation:
    """Even a syntax error is no rejection here: it is in text that sysmlpy itself wrote."""
    return (Inconclusive if kind in _INCONCLUSIVE_ERRORS else Crashed)(f"{kind}: {message}")
