"""Serve one sitting on 127.0.0.1, to the holder of its token and nobody else."""

import contextlib
import os
import secrets
import signal
import socket
import threading
import webbrowser
from collections.abc import Callable

import uvicorn
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware, RequestResponseEndpoint
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.routing import Mount

from svt.errors import Refusal
from svt.messages import note
from svt.review.sitting import Sitting
from svt.review.web.routes import Routes

_HOST = "127.0.0.1"
_LARGEST_REQUEST = 8 * 2**20
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:;"
        " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """The token is the first part of every path. A cookie would reach other ports of this host."""

    def __init__(self, port: int) -> None:
        self._host = f"{_HOST}:{port}"
        self.origin = f"http://{self._host}"
        self.token = secrets.token_urlsafe(24)
        self._invitation: str | None = None

    def invitation(self) -> str:
        """An address that works once. Other users can read the command that starts a browser."""
        self._invitation = secrets.token_urlsafe(24)
        return f"{self.origin}/{self._invitation}"

    async def check(self, request: Request, call_next: RequestResponseEndpoint) -> Response:
        response = self._intercept(request) or await call_next(request)
        response.headers.update(_HEADERS)
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    def _intercept(self, request: Request) -> Response | None:
        headers, reads = request.headers, request.method in ("GET", "HEAD")
        if headers.get("host") != self._host:
            return PlainTextResponse(f"This server answers only at {self._host}.", 403)
        if headers.get("origin", self.origin if reads else None) != self.origin:
            return PlainTextResponse("This request does not come from the review page.", 403)
        given = request.scope["path"].removeprefix("/").partition("/")[0].encode()
        if self._invitation and secrets.compare_digest(given, self._invitation.encode()):
            self._invitation = None
            return RedirectResponse(f"/{self.token}/", 303)
        if not secrets.compare_digest(given, self.token.encode()):
            return PlainTextResponse("Open the address that svt review --web printed last.", 403)
        if not reads and int(headers.get("content-length", _LARGEST_REQUEST)) >= _LARGEST_REQUEST:
            return PlainTextResponse("The request is too large, or states no length.", 413)
        return None


def serve(
    sitting: Sitting, port: int, announce: Callable[[str], None], *, opens_browser: bool
) -> None:
    """Returns when the reviewer finishes, or on Ctrl-C."""
    try:
        listener = socket.create_server((_HOST, port))
    except OSError as error:
        problem = f"cannot listen on port {port}: {os.strerror(error.errno or 0)}"
        raise Refusal(problem, "leave out --port to get a free one") from None

    def finish() -> None:
        server.should_exit = True

    guard = Guard(listener.getsockname()[1])
    app = Starlette(
        routes=[Mount(f"/{guard.token}", routes=Routes(sitting, finish).table())],
        middleware=[Middleware(BaseHTTPMiddleware, dispatch=guard.check)],
    )
    config = uvicorn.Config(
        app, log_level="error", lifespan="off", ws="none", timeout_graceful_shutdown=2
    )
    server = uvicorn.Server(config)
    handler = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with listener, contextlib.suppress(KeyboardInterrupt):
            announce(f"{guard.origin}/{guard.token}/")
            note("the review is at that address until you finish it there, or press Ctrl-C here")
            if opens_browser:
                threading.Thread(
                    target=webbrowser.open, args=[guard.invitation()], daemon=True
                ).start()
            server.run([listener])
    finally:
        signal.signal(signal.SIGTERM, handler)
