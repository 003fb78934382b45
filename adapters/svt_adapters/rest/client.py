"""One case's requests to a server: what may be written, paging, limits and the transcript."""

import contextlib
import json
import re
import time
from collections.abc import Callable
from typing import Any
from urllib.parse import quote

import httpx

from svt_adapters.child import OUTPUT_CAP, OVER_THE_CAP, out_of_time
from svt_adapters.rest.calls import items_at
from svt_adapters.rest.connection import ServerConnection, cause_of
from svt_adapters.rest.operations import NO_SUCH_ROUTE, CallFailed, Json, id_at, new_id
from svt_adapters.rest.transcript import CLEAN_UP, GIVEN, HttpTranscript

MAX_PAGES = 200
_CLEAN_UP_LIMIT, _CLEAN_UP_CAP = 30.0, 1 << 16
_LINK = re.compile(r'<([^<>]*)>((?:"[^"]*"|[^"<])*)')
_PARAMETER = re.compile(r';\s*([\w*-]+)\s*=\s*("[^"]*"|[^\s;,]*)')


class OverLimit(Exception):
    """The time limit or the output cap was reached."""


class RestClient:
    """The `Server` of `operations.py`. `call` names the call that its next requests belong to.

    It writes only to projects that it has made, to those in `writable`, and to an `absent_id`.
    """

    def __init__(
        self,
        connection: ServerConnection,
        timeout: float,
        allows_writes: bool,
        is_stopped: Callable[[], bool] = lambda: False,
    ) -> None:
        self.mark = f"svt-test-{new_id()}"
        self.call, self.transcript = GIVEN, HttpTranscript()
        self.writable: set[str] = set()
        self.saw_error = False
        self._connection, self._allows_writes = connection, allows_writes
        self._timeout, self._deadline = timeout, time.monotonic() + timeout
        self._cap, self._is_stopped = OUTPUT_CAP, is_stopped
        self._made: list[str] = []
        self._absent: set[str] = set()
        self._written_absent: list[str] = []
        self._unclear_creations = 0

    def absent_id(self) -> str:
        self._absent.add(id_ := new_id())
        return id_

    def may_write(self, project: str) -> bool:
        return self._allows_writes and project in {*self._made, *self.writable, *self._absent}

    def stop(self, problem: str) -> CallFailed:
        self.transcript.problem(problem)
        return CallFailed()

    def get(self, *path: str) -> Any:
        return self._send("GET", self._url(path))[0]

    def get_all(
        self, *path: str, query: Json | None = None, body: Any = None, enough: int | None = None
    ) -> list[Any]:
        url, records = self._url(path, query), []
        for page in range(MAX_PAGES):
            value, link = self._send("GET", url, body, is_next_page=page > 0)
            records += items_at(value)
            if not link or (enough and len(records) >= enough):
                return records
            url = self._next_page(url, link)
        raise self.stop(f"the list has more than {MAX_PAGES} pages")

    def write(self, method: str, *path: str, query: Json | None = None, body: Any = None) -> Any:
        url, is_creation = self._url(path, query), len(path) == 1
        if not (self._allows_writes if is_creation else self.may_write(path[1])):
            why = "svt writes only to projects that it has made"
            raise self._not_sent(self._line(method, url), why)
        if is_creation:
            return self._create_project(url, body)
        if path[1] in self._absent:
            self._written_absent.append(path[1])
        return self._send(method, url, body)[0]

    def clean_up(self) -> bool:
        """Delete the projects that it made. Returns whether it is sure that none is left."""
        self.call, is_clean = CLEAN_UP, not self._unclear_creations
        # Oldest first, since the first may use the second.
        for project in dict.fromkeys([*self._made, *self._written_absent]):
            self._deadline = time.monotonic() + _CLEAN_UP_LIMIT
            self._cap = len(self.transcript.text) + _CLEAN_UP_CAP
            try:
                # Some servers make a project when they are sent a write to an unknown id.
                if project in self._made or self._finds(project):
                    self.write("DELETE", "projects", project)
                    is_clean &= not self._finds(project)
            except (CallFailed, OverLimit):
                is_clean = False
        return is_clean

    def _create_project(self, url: httpx.URL, body: Any) -> Any:
        self._unclear_creations += 1
        try:
            project = self._send("POST", url, body)[0]
        except CallFailed as failure:
            # A server error, or a gateway's time limit, may come after the project was stored.
            if 300 <= failure.status < 500 or failure.status in NO_SUCH_ROUTE:
                self._unclear_creations -= 1
            raise
        # A faulty server could answer with someone else's project, which must not be deleted.
        if self.mark in str([*items_at(project, "name"), *items_at(project, "description")]):
            self._made.append(id_at(project))
            self._unclear_creations -= 1
        return project

    def _finds(self, project: str) -> bool:
        with contextlib.suppress(CallFailed):
            return id_at(self.get("projects", project)) == project
        return False

    def _url(self, path: tuple[str, ...], query: Json | None = None) -> httpx.URL:
        # An id comes from the server, and must stay one segment.
        if {"", ".", ".."} & {*path}:
            raise self._not_sent("GET /", "an id that the server gave cannot be part of a path")
        segments = (quote(segment, safe="", errors="replace") for segment in path)
        try:
            return httpx.URL(f"{self._connection.base}{'/'.join(segments)}", params=query or None)
        except (httpx.InvalidURL, UnicodeError):
            raise self._not_sent("GET /", "an id that the server gave is unusable") from None

    def _not_sent(self, line: str, why: str) -> CallFailed:
        self.transcript.request(self.call, False, line, b"")
        return self.stop(f"not sent: {why}")

    def _next_page(self, url: httpx.URL, link: str) -> httpx.URL:
        with contextlib.suppress(httpx.InvalidURL, ValueError):
            following = url.join(link)
            if (following.scheme, following.netloc) == (url.scheme, url.netloc):
                return following.copy_with(userinfo=b"")
        raise self.stop("the next page is on another origin, which svt does not call")

    def _line(self, method: str, url: httpx.URL) -> str:
        base = self._connection.base.raw_path.decode().removesuffix("/")
        return f"{method} {url.raw_path.decode().removeprefix(base)}"

    def _is_over(self, method: str) -> bool:
        """A write is seen to its end even after Ctrl-C, so that what it made can be deleted."""
        is_dropped = method == "GET" and self.call != CLEAN_UP and self._is_stopped()
        return is_dropped or time.monotonic() > self._deadline

    def _send(
        self, method: str, url: httpx.URL, body: Any = None, *, is_next_page: bool = False
    ) -> tuple[Any, str | None]:
        """The reply's JSON, and the link to its next page."""
        sent = b"" if body is None else json.dumps(body).encode()
        self.transcript.request(self.call, is_next_page, self._line(method, url), sent)
        room = max(0, self._cap - len(self.transcript.text))
        try:
            response, content, is_cut = self._connection.send(
                method, url, sent, room, lambda: self._is_over(method)
            )
        except TimeoutError:
            raise OverLimit(out_of_time(self._timeout)) from None
        except httpx.HTTPError as error:
            raise self.stop(f"no reply: {cause_of(error)}") from None
        links = response.headers.get("link", "")
        self.transcript.reply(response.status_code, links, content)
        if is_cut or len(self.transcript.text) > self._cap:
            del self.transcript.text[self._cap :]
            self.transcript.text += b"\n"
            raise OverLimit(OVER_THE_CAP)
        self.saw_error |= response.is_error
        if not response.is_success:
            raise CallFailed(response.status_code)
        try:
            return json.loads(content or "null"), _link_to_next(links)
        except (ValueError, RecursionError):
            raise CallFailed(response.status_code) from None


def _link_to_next(header: str) -> str | None:
    """httpx's own parser loses a link at `REL=`, or at a `;` in its URL or its title."""
    for url, parameters in _LINK.findall(header):
        values = {name.lower(): value for name, value in _PARAMETER.findall(parameters)}
        if "next" in values.get("rel", "").strip('"').lower().split():
            return str(url)
    return None
