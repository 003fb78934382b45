"""The toolkit's `sysml` wheel, which parses and resolves names but does not validate."""

import contextlib
import json
import sys
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from svt_adapters import wire
from svt_adapters.child import OUTPUT_CAP
from svt_adapters.model import names
from svt_adapters.paths import scrubbed
from svt_adapters.protocol import (
    CONVERT,
    DESPITE_ERRORS,
    REFERENCE_RESOLUTION,
    STRUCTURAL_CHECK,
    Abilities,
    Checked,
    Crashed,
    Declined,
    Detail,
    Diagnostic,
    Exported,
    Format,
    Inconclusive,
    Interrupted,
    Lookup,
    Observation,
    Output,
    Phase,
    Request,
    Resolved,
    Tool,
    ToolUnavailable,
    Unsupported,
)
from svt_adapters.sandbox import Sandbox
from svt_adapters.saved import saved_text, with_saved
from svt_adapters.tools.toolkit import asking
from svt_adapters.tools.toolkit.normative_ids import NormativeIds

ABILITIES = Abilities(
    methods=frozenset({STRUCTURAL_CHECK, REFERENCE_RESOLUTION, CONVERT}),
    phases=frozenset({Phase.SYNTAX, Phase.RESOLUTION}),
    positions=False,
    exports=frozenset({Format.JSON}),
    imports=frozenset({Format.TEXT}),
    details=frozenset({Detail.IMPLIED, Detail.INHERITED}),
)

_BRIDGE = Path(__file__).with_name("bridge.py")
_START_LIMIT = 300.0
_INSTALL = "run: svt toolchain install sysml-toolkit-sdk"
_INTERNAL_FAULT = "status 6"


class SdkAdapter:
    """Drives the wheel through `bridge.py`."""

    route = "sdk"
    version = "2"
    options: Mapping[str, tuple[str, ...]] = {}

    def start(self, tool: Tool, sandbox: Sandbox) -> "SdkWorker":
        return SdkWorker(tool, sandbox)

    def observe(self, request: Request, output: Output) -> Observation:
        try:
            return asking.why_not_sent(request, ABILITIES) or _read(
                request, json.loads(output.stdout), output
            )
        except wire.UNREADABLE:
            return Inconclusive("the toolkit's reply is unreadable")


class SdkWorker:
    """A Python process that has the native library loaded. Each model is a session of its own."""

    abilities = ABILITIES

    def __init__(self, tool: Tool, sandbox: Sandbox) -> None:
        if "site" not in tool.support or tool.library is None:
            raise ToolUnavailable("the toolkit needs its wheel and a standard library", _INSTALL)
        site = tool.support["site"]
        self._log = sandbox.folder / "toolkit.log"
        self._normative = NormativeIds(tool.library)
        self._saved = sandbox.folder / "export.json"
        self._places = {tool.library: "library", site: "site", sandbox.folder: "."}
        self._child = sandbox.spawn(
            # -B, because a new file in the wheel's folder would change its digest.
            [sys.executable, "-I", "-S", "-B", _BRIDGE, site, tool.library, self._log],
            env={"SYSMLV2_ABI": str(tool.binary), "SYSMLV2_CACHE_DIR": str(sandbox.home / "cache")},
        )
        try:
            greeting = json.loads(self._exchange({}, _START_LIMIT, "start", self._places).stdout)
        except Interrupted as stopped:
            lines = stopped.output.stderr.decode(errors="replace").strip().splitlines()
            cause = lines[-1] if lines else stopped.reason
            raise ToolUnavailable(f"the toolkit did not start: {cause}", _INSTALL) from None
        if "raised" in greeting:
            raise ToolUnavailable(
                f"the toolkit did not start: {_error_message(greeting)}", _INSTALL
            )
        if not greeting["library"]:
            raise ToolUnavailable(f"the toolkit found no library in {tool.library}", _INSTALL)
        self.runtime = f"sysml {greeting['version']}"

    def ask(self, request: Request, folder: Path, timeout: float) -> Output:
        command = json.dumps(wire.request_to_json(request), ensure_ascii=False)
        if asking.why_not_sent(request, ABILITIES):
            return Output(f"(not sent) {command}")
        message: wire.Json = {"folder": str(folder), "files": request.files}
        if request.method == REFERENCE_RESOLUTION:
            message["lookups"] = [_lookup(lookup) for lookup in request.lookups]
        message["export"] = request.method == CONVERT
        message[DESPITE_ERRORS] = DESPITE_ERRORS in json.loads(request.arguments or "{}")
        if request.method == CONVERT and request.details is not None:
            message |= {"save": str(self._saved), "inherited": Detail.INHERITED in request.details}
        output = self._exchange(message, timeout, command, {folder: ".", **self._places})
        output = with_saved(output, self._saved)
        return self._with_library_ids(output) if output.saved else output

    def close(self) -> None:
        self._child.stop("close")

    def _with_library_ids(self, output: Output) -> Output:
        """Working them out reads the library, which `observe` may not do."""
        reply = json.loads(output.stdout)
        reply["library_ids"] = self._normative.differing(reply.pop("library", {}))
        return replace(output, stdout=f"{wire.dumps(reply)}\n".encode())

    def _exchange(
        self, message: wire.Json, timeout: float, command: str, places: Mapping[Path, str]
    ) -> Output:
        try:
            output = self._child.exchange(json.dumps(message).encode(), timeout, command)
        except Interrupted as stopped:
            output = stopped.output
            with contextlib.suppress(OSError), self._log.open("rb") as log:
                output = replace(output, stderr=output.stderr + log.read(OUTPUT_CAP))
            raise type(stopped)(stopped.reason, scrubbed(output, places)) from None
        return scrubbed(output, places)


def _lookup(lookup: Lookup) -> wire.Json:
    segments, position = asking.subject_of(lookup.subject)
    kinds = asking.METACLASSES[lookup.relation]
    return {"subject": names.join(segments), "position": position, "kinds": kinds}


def _read(request: Request, reply: wire.Json, output: Output) -> Observation:
    if "raised" in reply:
        if not (refusal := _parse_error(request, reply)):
            return _failure(reply)
        diagnostics = [refusal]
    elif reply["checked"] != list(request.files) or not isinstance(reply["unresolved"], list):
        return Inconclusive("the toolkit answered about other files")
    else:
        messages = reply["unresolved"]
        diagnostics = [Diagnostic(True, text.strip(), Phase.RESOLUTION) for text in messages]
    if request.method == STRUCTURAL_CHECK:
        return Checked(tuple(diagnostics))
    errors = tuple(diagnostic.message for diagnostic in diagnostics) or None
    if errors and "saved" not in reply:
        return Declined(diagnostics[0].message)
    if request.method == REFERENCE_RESOLUTION:
        answers = zip(request.lookups, reply["lookups"], strict=True)
        return Resolved(tuple(_targets(answer) for _, answer in answers))
    if request.details is not None:
        library_ids = {id_: other.strip() for id_, other in reply["library_ids"].items()}
        return Exported(saved_text(output, reply["saved"]), errors, library_ids=library_ids)
    elements = reply["elements"]
    if not isinstance(elements, list) or not all(isinstance(element, dict) for element in elements):
        return Inconclusive("the toolkit's export is not an array of elements")
    return Exported(json.dumps(elements, ensure_ascii=False, separators=(",", ":")))


def _parse_error(request: Request, reply: wire.Json) -> Diagnostic | None:
    """An unreadable file or library has the same status as a syntax error, so the text decides."""
    if reply["raised"]["type"] == "ToolkitError":
        for name in request.files:
            opening = f"sysmlv2-abi: load failed: {name} does not parse: "
            if message := reply.get("printed", "").partition(opening)[2].strip():
                phase = None if asking.TOO_DEEP in message else Phase.SYNTAX
                return Diagnostic(True, message, phase, name)
    return None


def _failure(reply: wire.Json) -> Observation:
    kind, message = reply["raised"]["type"], reply["raised"]["message"]
    if kind == "NotImplementedInToolkit":
        return Unsupported(message.strip())
    panicked = "panicked at" in reply.get("printed", "")
    if panicked or (kind == "ToolkitError" and _INTERNAL_FAULT in message):
        return Crashed(_error_message(reply))
    return Inconclusive(_error_message(reply))


def _error_message(reply: wire.Json) -> str:
    return str(reply.get("printed", "").strip() or reply["raised"]["message"])


def _targets(answer: list[wire.Json] | None) -> tuple[str, ...] | None:
    if answer is None:
        return None
    if not isinstance(answer, list):
        raise TypeError("the targets are not a list")
    return tuple(
        names.join(target["name"]) if "name" in target else asking.unnamed(target["kind"])
        for target in answer
    )
