"""HTTP to one server, within a time limit and a size cap. It follows no redirect."""

import asyncio
import contextlib
import json
import time
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import httpx

from svt_adapters.protocol import ToolUnavailable

_GREETING_LIMIT, _GREETING_CAP = 30.0, 1 << 20
_POLL_SECONDS = 0.2
_GZIP = 16 + zlib.MAX_WBITS


class HttpReply(NamedTuple):
    """`is_cut` is set if the body passed the cap."""

    response: httpx.Response
    body: bytes
    is_cut: bool


class ServerConnection:
    """`socket` is a file through which the server is reached, if it has its own network."""

    def __init__(
        self,
        url: str,
        token: str | None = None,
        *,
        is_local: bool = False,
        socket: Path | None = None,
    ) -> None:
        self.base = httpx.URL(url.rstrip("/") + "/")
        headers = {"Accept": "application/json", "Accept-Encoding": "identity", "User-Agent": "svt"}
        try:
            self._client = httpx.AsyncClient(
                headers=headers | ({"Authorization": f"Bearer {token}"} if token else {}),
                transport=httpx.AsyncHTTPTransport(uds=str(socket)) if socket else None,
                trust_env=not is_local,
                timeout=None,
                # A server may close a connection after an error, just as the next request takes it.
                limits=httpx.Limits(max_keepalive_connections=0),
            )
        except (ImportError, OSError, ValueError, httpx.InvalidURL):
            # The error is not shown, since a proxy's URL may hold a password.
            hint = "a proxy must be an http or https URL, and SSL_CERT_FILE a file of certificates"
            raise ToolUnavailable("a proxy variable or SSL_CERT_FILE is unusable", hint) from None
        self._loop = asyncio.Runner(loop_factory=asyncio.new_event_loop)

    def send(
        self, method: str, url: httpx.URL, body: bytes, cap: int, is_over: Callable[[], bool]
    ) -> HttpReply:
        """Raises `httpx.HTTPError`, and `TimeoutError` once `is_over`."""

        # httpx limits each read only, so a server that drips bytes could hold it for ever.
        async def until_over() -> HttpReply:
            exchange = asyncio.create_task(self._exchange(method, url, body, cap))
            while not exchange.done() and not is_over():
                await asyncio.wait([exchange], timeout=_POLL_SECONDS)
            if exchange.cancel():
                raise TimeoutError
            return exchange.result()

        return self._loop.run(until_over())

    async def _exchange(self, method: str, url: httpx.URL, body: bytes, cap: int) -> HttpReply:
        headers = {"Connection": "close"} | ({"Content-Type": "application/json"} if body else {})
        content = bytearray()
        async with self._client.stream(method, url, content=body or None, headers=headers) as reply:
            async for chunk in reply.aiter_raw():
                content += chunk
                if len(content) > cap:
                    break
        if len(content) <= cap and reply.headers.get("content-encoding", "").lower() == "gzip":
            # Some gateways compress whatever was asked for. httpx would unpack it with no bound.
            with contextlib.suppress(zlib.error):
                content[:] = zlib.decompressobj(_GZIP).decompress(content, cap + 1)
        return HttpReply(reply, bytes(content[:cap]), is_cut=len(content) > cap)

    def reported_version(self) -> str:
        """The API has no operation for it, so this is the `version` of the JSON at the base URL.

        Raises `ToolUnavailable` if the server cannot be reached.
        """
        end = time.monotonic() + _GREETING_LIMIT
        try:
            reply = self.send("GET", self.base, b"", _GREETING_CAP, lambda: time.monotonic() > end)
        except (TimeoutError, httpx.HTTPError) as error:
            raise ToolUnavailable(f"the server gave no reply: {cause_of(error)}") from None
        try:
            version = json.loads(reply.body)["version"] if reply.response.is_success else None
        except (ValueError, TypeError, LookupError, RecursionError):
            version = None
        return " ".join(str(version).split())[:80] if isinstance(version, str | int | float) else ""

    def close(self) -> None:
        with self._loop:
            self._loop.run(self._client.aclose())


def cause_of(error: Exception) -> str:
    return str(error) or (
        "it took too long" if isinstance(error, TimeoutError) else "the connection broke"
    )
