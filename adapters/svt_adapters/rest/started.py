"""The adapter for a pinned server, which svt starts on loopback."""

import contextlib
import socket
import sys
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from svt_adapters.environment import SITE, isolated_python
from svt_adapters.paths import scrubbed
from svt_adapters.protocol import Died, Interrupted, Output, Request, Tool, ToolUnavailable
from svt_adapters.rest.adapter import RestAdapter, RestWorker
from svt_adapters.rest.client import OverLimit, RestClient
from svt_adapters.rest.connection import ServerConnection
from svt_adapters.rest.existing_data import ExistingData
from svt_adapters.rest.operations import CallFailed
from svt_adapters.rest.relay import LOOPBACK
from svt_adapters.sandbox import Sandbox

PORT, MODELS = "{port}", "{models}"

_RELAY = Path(__file__).with_name("relay.py")
_START_LIMIT = 600.0
_SEED = {"plant.sysml": b"package SvtPlant {\n    part def Pump;\n    part pump : Pump;\n}\n"}


class StartedAdapter(RestAdapter):
    """In `command`, `{port}` is where to listen, and `{models}` a folder with a model to serve."""

    route = "serve"
    options: Mapping[str, tuple[str, ...]] = {}

    def __init__(self, command: Sequence[str] = ()) -> None:
        self._command = tuple(command)

    def command(self, tool: Tool, sandbox: Sandbox) -> Sequence[str]:
        if SITE in tool.support:
            return (str(isolated_python(sandbox, tool.support[SITE])), *self._command[1:])
        return self._command

    def start(self, tool: Tool, sandbox: Sandbox) -> "StartedWorker":
        return StartedWorker(self.command(tool, sandbox), tool, sandbox)


class StartedWorker:
    abilities = RestWorker.abilities

    def __init__(self, command: Sequence[str], tool: Tool, sandbox: Sandbox) -> None:
        own = {
            path: path.name for path in (tool.binary, tool.library, *tool.support.values()) if path
        }
        self._places = {Path(sys.base_prefix, "lib"): "python/", sandbox.folder: "sandbox", **own}
        self._models, port = sandbox.folder / "models", _free_port()
        self._models.mkdir()
        self._restore_models()
        is_seeded = any(MODELS in word for word in command)
        file = None if sandbox.has_network else sandbox.folder / "server.socket"
        words = [e.replace(PORT, str(port)).replace(MODELS, str(self._models)) for e in command]
        self._child = sandbox.spawn(
            [sys.executable, "-I", "-S", _RELAY, file or "", str(port), *words],
            env={"PYTHONDONTWRITEBYTECODE": "1"},
        )
        try:
            self._child.read_line(_START_LIMIT, "start")
        except Interrupted as stopped:
            said = scrubbed(stopped.output, self._places).stderr.decode(errors="replace").strip()
            cause = said.rpartition("\n")[2][:1000] or stopped.reason
            raise ToolUnavailable(f"the server did not listen on its port: {cause}") from None
        connection = ServerConnection(f"http://{LOOPBACK}:{port}", is_local=True, socket=file)
        self.runtime = (
            f"a started server, which reports {connection.reported_version() or 'no version'}"
        )
        self._worker = RestWorker(
            connection, sandbox, self.runtime, allows_writes=True, is_seeded=is_seeded
        )
        # It may parse the model at the first request, for which no case's time limit should pay.
        if is_seeded:
            reader = RestClient(connection, _START_LIMIT, allows_writes=False)
            with contextlib.suppress(CallFailed, OverLimit):
                _ = ExistingData(reader, needs_commit=True).commit

    def ask(self, request: Request, folder: Path, timeout: float) -> Output:
        self._child.take_output("")
        try:
            output = self._worker.ask(request, folder, timeout)
        except Interrupted as stopped:
            raise type(stopped)(stopped.reason, scrubbed(stopped.output, self._places)) from None
        self._restore_models()
        if b"\n! no reply: " in output.stdout:
            # A server that is dying closes its connections a moment before it can be seen to end.
            time.sleep(0.5)
        if (code := self._child.exit_code) is not None:
            output = replace(output, exit_code=code, stderr=self._child.stop("").stderr)
            raise Died(f"the server ended with exit code {code}", scrubbed(output, self._places))
        return scrubbed(output, self._places)

    def close(self) -> None:
        self._worker.close()

    def _restore_models(self) -> None:
        """A commit may have rewritten them, and no case may see what an earlier one did."""
        present = {file.name: file.read_bytes() for file in self._models.glob("*.sysml")}
        for name in present.keys() - _SEED.keys():
            (self._models / name).unlink()
        for name, content in _SEED.items() - present.items():
            (self._models / name).write_bytes(content)


def _free_port() -> int:
    with socket.create_server((LOOPBACK, 0)) as probe:
        return int(probe.getsockname()[1])
