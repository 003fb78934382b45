"""The Jupyter protocol to one kernel process, under a time limit and an output cap."""

import json
import secrets
import socket
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import zmq
from jupyter_client.session import Session

from svt_adapters.child import OUTPUT_CAP
from svt_adapters.protocol import LimitReached, Output
from svt_adapters.sandbox import Sandbox
from svt_adapters.tools.opensysml.transcript import OK, Reply

TRANSPORT = "tcp" if sys.platform == "win32" else "ipc"

_PORTS = ("shell_port", "iopub_port", "stdin_port", "control_port", "hb_port")
# A cache on disk would carry one case's work into the next, and grows without bound.
_ENVIRONMENT = {"OPENSYSML_RECORD_CACHE": "0"}


class NoReply(Exception):
    """The kernel did not answer. `replies` holds what had come, the last perhaps in part."""

    def __init__(self, replies: Sequence[Reply] = ()) -> None:
        super().__init__()
        self.replies = replies


class TimedOut(NoReply):
    """The deadline passed."""


class OutputTooLarge(NoReply):
    """The output passed the cap."""


class Exited(NoReply):
    """The process is gone."""


@dataclass
class _Pending:
    command: str
    printed: list[str] = field(default_factory=list)
    result: dict[str, Any] | None = None
    idle: bool = False

    @property
    def complete(self) -> bool:
        return self.idle and self.result is not None

    def add(self, kind: str, content: dict[str, Any]) -> int:
        """Take in one message, and return the length of its text."""
        text = ""
        if kind == "execute_reply":
            self.result = content
        elif kind == "status":
            self.idle = content.get("execution_state") == "idle"
        elif kind == "stream":
            text = str(content.get("text", ""))
        elif kind in ("execute_result", "display_data"):
            text = f"{content.get('data', {}).get('text/plain', '')}\n"
        self.printed.append(text)
        return len(text)

    def reply(self) -> Reply:
        result = self.result or {}
        status = OK if result.get("status") == OK else str(result.get("ename") or "error")
        error = str(result.get("evalue") or "")
        printed = "".join(self.printed)
        return Reply(self.command, printed, error, status=status if self.complete else "")


class Channel:
    """Starts a kernel and talks to it, from one thread."""

    def __init__(self, binary: Path, sandbox: Sandbox) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="k", dir=sandbox.folder))
        key = secrets.token_hex(16)
        host = "127.0.0.1" if TRANSPORT == "tcp" else str(self.folder / "s")
        ports = dict(zip(_PORTS, _free_ports() if TRANSPORT == "tcp" else range(1, 6), strict=True))
        settings = {"transport": TRANSPORT, "ip": host, "signature_scheme": "hmac-sha256"}
        connection = self.folder / "kernel.json"
        connection.write_text(json.dumps({**settings, **ports, "key": key}), encoding="utf-8")
        self._child = sandbox.spawn([binary, "-connection-file", connection], env=_ENVIRONMENT)

        self._session = Session(key=key.encode(), username="svt")
        self._context = zmq.Context()
        address = f"{TRANSPORT}://{host}{':' if TRANSPORT == 'tcp' else '-'}"
        self._shell = self._connect(zmq.DEALER, f"{address}{ports['shell_port']}")
        self._iopub = self._connect(zmq.SUB, f"{address}{ports['iopub_port']}")
        self._iopub.subscribe(b"")
        # ZeroMQ reconnects silently, so a separate socket signals that the process has exited.
        self._exit_socket, notifier = socket.socketpair()
        self._poller = zmq.Poller()
        for source in (self._shell, self._iopub, self._exit_socket.fileno()):
            self._poller.register(source, zmq.POLLIN)
        self._final_output = Output("")
        self._overflowed = False
        self._watcher = threading.Thread(target=self._watch, args=(notifier,), daemon=True)
        self._watcher.start()

    def greet(self, deadline: float) -> dict[str, Any]:
        """The `kernel_info` reply, once both sockets are known to be connected."""
        info, subscribed = None, False
        while not (info and subscribed):
            self._session.send(self._shell, "kernel_info_request")
            info = None
            while info is None or (not subscribed and self._iopub.poll(20)):
                for message in self._receive(deadline):
                    if message["msg_type"] == "kernel_info_reply":
                        info = message["content"]
                    else:
                        subscribed = True
        return dict(info)

    def execute(self, commands: Sequence[str], deadline: float) -> list[Reply]:
        """Send every command at once, then gather the replies. Raises `NoReply`."""
        pending: dict[str, _Pending] = {}
        for command in commands:
            # With stop_on_error, one refusal makes the kernel abort the requests that follow.
            content = {"code": command, "store_history": False, "stop_on_error": False}
            request = self._session.msg("execute_request", content)
            self._session.send(self._shell, request)
            pending[request["msg_id"]] = _Pending(command)
        unfinished, size = set(pending), 0
        try:
            while unfinished:
                for message in self._receive(deadline):
                    parent = message["parent_header"].get("msg_id")
                    if parent in unfinished:
                        size += pending[parent].add(message["msg_type"], message["content"])
                        if pending[parent].complete:
                            unfinished.remove(parent)
                if size > OUTPUT_CAP:
                    raise OutputTooLarge
        except NoReply as failure:
            replies = [exchange.reply() for exchange in pending.values()]
            stuck = next((n for n, reply in enumerate(replies) if not reply.status), len(replies))
            failure.replies = replies[: stuck + 1]
            raise
        return [exchange.reply() for exchange in pending.values()]

    def take_log(self) -> bytes:
        """What the process itself has written, outside the protocol, since the last call."""
        output = self._child.take_output("")
        return output.stdout + output.stderr

    def stop(self) -> tuple[int, bytes]:
        """End the process, and return its exit code and its remaining output."""
        rest = self._child.stop("")
        self._watcher.join()
        last = self._final_output
        return rest.exit_code, last.stdout + last.stderr + rest.stdout + rest.stderr

    def close(self) -> None:
        self._context.destroy(linger=0)
        self._exit_socket.close()

    def _connect(self, kind: int, address: str) -> "zmq.Socket[bytes]":
        connection: zmq.Socket[bytes] = self._context.socket(kind)
        connection.linger = connection.sndhwm = connection.rcvhwm = 0
        connection.reconnect_ivl = 5
        connection.connect(address)
        return connection

    def _watch(self, notifier: socket.socket) -> None:
        with notifier:
            try:
                self._final_output = self._child.finish(threading.TIMEOUT_MAX / 2, "")
            except LimitReached as limit:
                self._final_output, self._overflowed = limit.output, True

    def _receive(self, deadline: float) -> list[dict[str, Any]]:
        remaining = deadline - time.monotonic()
        if remaining <= 0:
            raise TimedOut
        ready = dict(self._poller.poll(int(min(remaining, 3600) * 1000) + 1))
        sockets = [source for source in (self._iopub, self._shell) if source in ready]
        if ready and not sockets:
            raise OutputTooLarge if self._overflowed else Exited
        messages = []
        for source in sockets:
            # A message that is malformed or wrongly signed is not the kernel's.
            with suppress(ValueError, TypeError, KeyError, IndexError):
                _, frames = self._session.feed_identities(source.recv_multipart())
                messages.append(self._session.deserialize(frames))
        return messages


def _free_ports() -> list[int]:
    with ExitStack() as stack:
        held = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in _PORTS]
        return [server.getsockname()[1] for server in held]
