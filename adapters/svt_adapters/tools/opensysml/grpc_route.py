"""The gRPC route: a user's `sysml-grpc`, reached through the bridge."""

import contextlib
import json
import os
import sys
import time
from pathlib import Path
from typing import Any

from svt_adapters.child import OUTPUT_CAP, OVER_THE_CAP, out_of_time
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
    version = "2"
    options = OPTIONS

    def start(self, tool: Tool, sandbox: Sandbox) -> "GrpcWorker":
        return GrpcWorker(tool, sandbox)

    def observe(self, request: Request, output: Output) -> Observation:
        try:
            return service.converse(Replay(output.stdout), request)
        except Concluded as concluded:
            return concluded.observation


class GrpcWorker:
    def __init__(self, tool: Tool, sandbox: Sandbox) -> None:
        self._chosen = {k: v for k, v in sorted(tool.options.items()) if v != OPTIONS[k][0]}
        self._command = " ".join(["sysml-grpc", *(f"{k}={v}" for k, v in self._chosen.items())])
        # The server caches models, so it may name a file by the folder of an earlier case.
        self._places = {sandbox.folder: ""}
        self._binary = tool.binary
        self._begin(sandbox.home, _START_LIMIT)
        # The fresh home hides packages that were installed for this user alone.
        packages = os.pathsep.join(each for each in sys.path if Path(each).is_absolute())
        self._bridge = sandbox.spawn(
            [sys.executable, "-P", Path(__file__).with_name("bridge.py"), tool.binary],
            env={"PYTHONPATH": packages, "OPENSYSML_RECORD_CACHE": "0"},
        )
        hint = "check that the binary is a sysml-grpc built for this machine"
        try:
            version, capabilities = service.server_info(self)
        except Interrupted as error:
            words = error.output.stderr.decode(errors="replace").strip()[-500:]
            message = f"sysml-grpc did not start ({error.reason}){': ' if words else ''}{words}"
            raise ToolUnavailable(message, hint) from None
        except Concluded:
            raise ToolUnavailable("sysml-grpc did not say what it is", hint) from None
        for name in self._chosen:
            if _NEEDS[name] not in capabilities:
                message = f"this sysml-grpc has no {name} option"
                raise ToolUnavailable(message, "leave the option out, or use a later release")
        methods = {STRUCTURAL_CHECK, STATE_EXECUTION}
        if "evaluate_subject" in capabilities:
            methods.add(CONSTRAINT_EVAL)
        self.abilities = Abilities(frozenset(methods), frozenset(Phase))
        settings = (f"{name} {self._chosen.get(name, each[0])}" for name, each in OPTIONS.items())
        self.runtime = f"sysml-grpc {version or 'of unknown version'}; {', '.join(settings)}"

    def ask(self, request: Request, folder: Path, timeout: float) -> Output:
        self._begin(folder, timeout)
        with contextlib.suppress(Concluded):
            service.converse(self, request)
        return self._output(0)

    def say(self, *commands: str) -> list[Reply]:
        return list(map(self._call, commands))

    def close(self) -> None:
        """The bridge and the server are all that there is, and the sandbox ends them."""

    def _begin(self, folder: Path, timeout: float) -> None:
        self._folder, self._timeout, self._deadline = folder, timeout, time.monotonic() + timeout
        self._said, self._noise = bytearray(), bytearray()

    def _call(self, command: str) -> Reply:
        method, _, request = command.partition(" ")
        call = {"method": method, "request": self._completed(method, json.loads(request))}
        remaining = max(self._deadline - time.monotonic(), 0)
        try:
            output = self._bridge.exchange(json.dumps(call).encode(), remaining, self._command)
        except Interrupted as error:
            self._said += transcript.write(Reply(command))
            self._noise += error.output.stderr
            late = not isinstance(error, Died) and error.reason != OVER_THE_CAP
            reason = out_of_time(self._timeout) if late else error.reason
            raise type(error)(reason, self._output(error.output.exit_code)) from None
        answer = json.loads(output.stdout)
        if "response" in answer:
            # Maps come in no fixed order.
            text = json.dumps(answer["response"], ensure_ascii=False, sort_keys=True)
            reply = Reply(command, scrub(text, self._places), status=OK)
        else:
            reply = Reply(
                command, error=scrub(answer["details"], self._places), status=answer["status"]
            )
        self._said += transcript.write(reply)
        self._noise += output.stderr
        if len(self._said) + len(self._noise) > OUTPUT_CAP:
            raise LimitReached(OVER_THE_CAP, self._output(self._bridge.stop("").exit_code))
        return reply

    def _completed(self, method: str, request: dict[str, Any]) -> dict[str, Any]:
        """The request with what the transcript leaves out: the folder and the options."""
        if method.startswith("Parse"):
            for document in request.get("documents", [request]):
                document["filePath"] = str(self._folder / document["filePath"])
            if "strict" in self._chosen:
                request["strictConformance"] = True
        if method == "ExecuteState" and "schedule" in self._chosen:
            request["schedule"] = self._chosen["schedule"]
        return request

    def _output(self, exit_code: int) -> Output:
        stdout = bytes(self._said[:OUTPUT_CAP])
        words = scrub(
            self._noise.decode(errors="surrogateescape"),
            {**self._places, self._binary: self._binary.name},
        )
        stderr = words.encode(errors="surrogateescape")[: OUTPUT_CAP - len(stdout)]
        return Output(self._command, exit_code, stdout, stderr)
