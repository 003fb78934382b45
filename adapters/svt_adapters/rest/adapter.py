"""The adapter for a server at a URL, and what it shares with that for a started server."""

import json
import re
import threading
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from svt_adapters.protocol import (
    API_CALL,
    Abilities,
    Inconclusive,
    LimitReached,
    Observation,
    Output,
    Request,
    Tool,
    Unsupported,
)
from svt_adapters.rest import scenario, transcript
from svt_adapters.rest.calls import ApiCall
from svt_adapters.rest.client import OverLimit, RestClient
from svt_adapters.rest.connection import ServerConnection
from svt_adapters.sandbox import Sandbox

_NOT_SENT = "(not sent) "
_WRITES = "the case writes, which needs a server that svt starts, or --option writes=on"


class RestAdapter:
    """Reads a transcript. Subclasses say how the server is reached."""

    version = "1"

    def observe(self, request: Request, output: Output) -> Observation:
        if output.command.startswith(_NOT_SENT):
            return Unsupported(output.stderr.decode(errors="replace"))
        try:
            return transcript.read(output.stdout)
        except ValueError as error:
            return Inconclusive(f"the transcript is unreadable: {error}")


class UrlAdapter(RestAdapter):
    """`warn` is told of a project that may be left on the server."""

    route = "url"
    options: Mapping[str, tuple[str, ...]] = {"writes": ("off", "on")}

    def __init__(
        self, url: str = "", token: str | None = None, warn: Callable[[str], None] = print
    ) -> None:
        self._url, self._token, self._warn = url, token, warn
        # A project that another job deletes can shift the pages of a list that is being read.
        self._one_writer = threading.Lock()

    def reported_version(self) -> str:
        """Empty if it reports none. Raises `ToolUnavailable`."""
        connection = ServerConnection(self._url, self._token)
        try:
            return connection.reported_version()
        finally:
            connection.close()

    def start(self, tool: Tool, sandbox: Sandbox) -> "RestWorker":
        runtime = f"an unpinned server, which reports {tool.version or 'no version'}"
        connection = ServerConnection(self._url, self._token)
        allows_writes = tool.options.get("writes") == "on"
        turn = self._one_writer if allows_writes else None
        return RestWorker(connection, sandbox, runtime, allows_writes, warn=self._warn, turn=turn)


class RestWorker:
    """`turn` is held during each case, if other workers share the server."""

    abilities = Abilities(frozenset({API_CALL}), frozenset(), positions=False)

    def __init__(
        self,
        connection: ServerConnection,
        sandbox: Sandbox,
        runtime: str,
        allows_writes: bool,
        *,
        is_seeded: bool = False,
        warn: Callable[[str], None] | None = None,
        turn: AbstractContextManager[object] | None = None,
    ) -> None:
        self.runtime, self._connection, self._warn = runtime, connection, warn
        self._allows_writes, self._is_seeded = allows_writes, is_seeded
        self._is_stopped, self._turn = lambda: sandbox.is_closed, turn or nullcontext()

    def ask(self, request: Request, folder: Path, timeout: float) -> Output:
        if request.method != API_CALL:
            return Output(
                _NOT_SENT + request.method, stderr=f"a server offers only {API_CALL}".encode()
            )
        asked = json.loads(request.arguments or "{}")
        calls, command = [*map(ApiCall.parse, asked["calls"])], "; ".join(asked["calls"])
        if scenario.writes(calls) and not self._allows_writes:
            return Output(_NOT_SENT + command, stderr=_WRITES.encode())
        with self._turn:
            return self._perform(command, asked["given"], calls, timeout)

    def _perform(
        self, command: str, givens: list[str], calls: list[ApiCall], timeout: float
    ) -> Output:
        client = RestClient(self._connection, timeout, self._allows_writes, self._is_stopped)
        limit = None
        try:
            scenario.perform(
                client,
                givens,
                calls,
                allows_writes=self._allows_writes,
                is_seeded=self._is_seeded,
            )
        except OverLimit as error:
            limit = str(error)
        finally:
            if not client.clean_up() and self._warn:
                self._warn(f"a test project may be left on the server; look for {client.mark}")
        client.transcript.end()
        output = Output(command, stdout=self._without_address(bytes(client.transcript.text)))
        if limit:
            raise LimitReached(limit, output)
        return output

    def close(self) -> None:
        self._connection.close()

    def _without_address(self, text: bytes) -> bytes:
        """Links and error messages repeat it, but it belongs to the user's configuration."""
        base = self._connection.base
        host = re.escape(base.netloc.removesuffix(b":%d" % (base.port or 0)))
        port = rb"(?::|%3A)\d+"
        # A name with no dot, such as `models`, could be any word, except after // or before a port.
        in_address = rb"(?:(?<=//)|(?<=/\\/)|(?=%b%b))" % (host, port)
        lead = b"" if b"." in base.raw_host else in_address
        return re.sub(rb"(?i)%b%b(?:%b)?(?![\w-])" % (lead, host, port), b"<server>", text)
