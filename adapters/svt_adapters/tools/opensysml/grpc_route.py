"""The gRPC route: a user's `sysml-grpc`, reached through the bridge."""

import contextlib
import json
import os
import sys
import time
from pathlib import Path
from typing import Any

from svt_adapters.child import OUTPUT_CAP, OVER_THE_CAP, out_of_time
from svt_adapters.model.tokens import decode, encode
from svt_adapters.paths import scrub
from svt_adapters.protocol import (
    CONSTRAINT_EVAL,
    STATE_EXECUTION,
    STRUCTURAL_CHECK,
    Abilities,
    Died,
    Interrupted,
    LimitReached,
    Observation,
    Output,
    Phase,
    Request,
    Tool,
    ToolUnavailable,
)
from svt_adapters.sandbox import Sandbox
from svt_adapters.tools.opensysml import service, transcript
from svt_adapters.tools.opensysml.options import OPTIONS
from svt_adapters.tools.opensysml.transcript import OK, Concluded, Replay, Reply

_START_LIMIT = 60.0
_NEEDS = {"strict": "strict_conformance", "schedule": "schedule"}


class GrpcAdapter:
    route = "grpc"
    version = "4"
    options = OPTIONS

    def start(self, tool: Tool, sandbox: Sandbox) -> "GrpcWorker":
        return GrpcWorker(tool, sandbox)

    def observe(self, request: Request, output: Output) -> Observation:
        try:
            return service.converse(Replay(output.stdout), request)
        except Concluded as concluded:
            return concluded.observation


def _abilities(capabilities: frozenset[str], warnings: bool) -> Abilities:
    """A build's version may be any text, so a capability of the same release stands for it."""
    methods, phases = {STRUCTURAL_CHECK}, {Phase.SYNTAX, Phase.RESOLUTION}
    # From 0.0.6, `entry; then` names a first state.
    if "type_facts" in capabilities:
        methods.add(STATE_EXECUTION)
    if "evaluate_subject" in capabilities:
        methods.add(CONSTRAINT_EVAL)
    # From 0.2.0, it checks the specification's constraints, and so can pass their control.
    if "strict_conformance" in capabilities:
        phases.add(Phase.VALIDATION)
    return Abilities(frozenset(methods), frozenset(phases), warnings=warnings)


class GrpcWorker:
    def __init__(self, tool: Tool, sandbox: Sandbox) -> None:
        self._changed = {k: v for k, v in sorted(tool.options.items()) if v != OPTIONS[k][0]}
        self._command = " ".join(["sysml-grpc", *(f"{k}={v}" for k, v in self._changed.items())])
        # The server caches models, so it may name a file by the folder of an earlier case.
        self._places = {sandbox.folder: ""}
        self._binary = tool.binary
        self._files: tuple[str, ...] = ()
        self._begin(sandbox.home, _START_LIMIT)
        # The fresh home hides packages that were installed for this user alone.
        packages = os.pathsep.join(path for path in sys.path if Path(path).is_absolute())
        self._bridge = sandbox.spawn(
            [sys.executable, "-P", Path(__file__).with_name("bridge.py"), tool.binary],
            env={"PYTHONPATH": packages, "OPENSYSML_RECORD_CACHE": "0"},
        )
        hint = "check that the binary is a sysml-grpc built for this machine"
        try:
            version, capabilities = service.server_info(self)
            warnings = service.reports_parser_warnings(self)
        except Interrupted as error:
            printed = error.output.stderr.decode(errors="replace").strip()[-500:]
            message = f"sysml-grpc did not start ({error.reason}){': ' if printed else ''}{printed}"
            raise ToolUnavailable(message, hint) from None
        except Concluded:
            raise ToolUnavailable("sysml-grpc did not report its version", hint) from None
        for name in self._changed:
            if _NEEDS[name] not in capabilities:
                message = f"this sysml-grpc has no {name} option"
                raise ToolUnavailable(message, "leave the option out, or use a later release")
        self.abilities = _abilities(capabilities, warnings)
        settings = (f"{k} {self._changed.get(k, values[0])}" for k, values in OPTIONS.items())
        self.runtime = f"sysml-grpc {version or 'of unknown version'}; {', '.join(settings)}"

    def ask(self, request: Request, folder: Path, timeout: float) -> Output:
        self._begin(folder, timeout)
        self._files = request.files
        with contextlib.suppress(Concluded):
            service.converse(self, request)
        return self._output(0)

    def say(self, *commands: str) -> list[Reply]:
        return [self._read_model() if c == service.READ_MODEL else self._call(c) for c in commands]

    def close(self) -> None:
        """The sandbox ends the bridge and the server."""

    def _begin(self, folder: Path, timeout: float) -> None:
        self._folder, self._timeout, self._deadline = folder, timeout, time.monotonic() + timeout
        self._transcript, self._stderr = bytearray(), bytearray()

    def _read_model(self) -> Reply:
        text = b"\n".join((self._folder / name).read_bytes() for name in self._files)
        return self._record(Reply(service.READ_MODEL, text.decode(errors="replace"), status=OK))

    def _call(self, command: str) -> Reply:
        method, _, request = command.partition(" ")
        call = {"method": method, "request": self._completed(method, json.loads(request))}
        remaining = max(self._deadline - time.monotonic(), 0)
        try:
            output = self._bridge.exchange(json.dumps(call).encode(), remaining, self._command)
        except Interrupted as error:
            self._transcript += transcript.write(Reply(command))
            self._stderr += error.output.stderr
            late = not isinstance(error, Died) and error.reason != OVER_THE_CAP
            reason = out_of_time(self._timeout) if late else error.reason
            raise type(error)(reason, self._output(error.output.exit_code)) from None
        answer = json.loads(output.stdout)
        if "response" in answer:
            # Maps come in no fixed order.
            text = json.dumps(answer["response"], ensure_ascii=False, sort_keys=True)
            reply = Reply(command, scrub(text, self._places), status=OK)
        else:
            details = scrub(answer["details"], self._places)
            reply = Reply(command, error=details, status=answer["status"])
        self._stderr += output.stderr
        return self._record(reply)

    def _record(self, reply: Reply) -> Reply:
        self._transcript += transcript.write(reply)
        if len(self._transcript) + len(self._stderr) > OUTPUT_CAP:
            raise LimitReached(OVER_THE_CAP, self._output(self._bridge.stop("").exit_code))
        return reply

    def _completed(self, method: str, request: dict[str, Any]) -> dict[str, Any]:
        """The request with what the transcript leaves out: the folder and the options."""
        if method.startswith("Parse") and "content" not in request:
            for document in request.get("documents", [request]):
                document["filePath"] = str(self._folder / document["filePath"])
            if "strict" in self._changed:
                request["strictConformance"] = True
        if method == "ExecuteState" and "schedule" in self._changed:
            request["schedule"] = self._changed["schedule"]
        return request

    def _output(self, exit_code: int) -> Output:
        stdout = bytes(self._transcript[:OUTPUT_CAP])
        places = {**self._places, self._binary: self._binary.name}
        stderr = encode(scrub(decode(bytes(self._stderr)), places))[: OUTPUT_CAP - len(stdout)]
        return Output(self._command, exit_code, stdout, stderr)
