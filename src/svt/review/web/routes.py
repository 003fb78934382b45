"""What the review page can ask for, and what it can answer."""

import secrets
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import msgspec
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from svt.api.shapes import Data
from svt.errors import Refusal, SvtError
from svt.review import content
from svt.review.sitting import GLANCE, Edit, OpenClaim, Sitting
from svt.review.web.data import SittingData, block_as_data
from svt.text import visible

_STATIC = Path(__file__).parent / "static"
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_TICKETS_KEPT = 200


class Message(msgspec.Struct, forbid_unknown_fields=True):
    """The body of every POST. `ticket` names a claim exactly as one tab was shown it."""

    ticket: str = ""
    position: int = 0
    text: str = ""
    proposal: str | None = None


class Shown(NamedTuple):
    row: OpenClaim
    time: float


class Routes:
    """The handlers never yield to the event loop while they work, so requests take turns."""

    def __init__(self, sitting: Sitting, finish: Callable[[], None]) -> None:
        self._sitting = sitting
        self._data = SittingData(sitting)
        self._shown: dict[str, Shown] = {}
        self._finish = finish
        self._actions: dict[str, Callable[[Message], Data]] = {
            "show": self._show,
            "find": self._find,
            "tools": self._tools,
            "case-file": self._case_file,
            "blind": self._blind,
            "confirm": self._confirm,
            "dispute": self._dispute,
            "skip": self._skip,
            "undo": self._undo,
            "finish": self._finished,
        }

    def table(self) -> list[BaseRoute]:
        return [
            Route("/", self._file),
            Route("/static/{name}", self._file),
            Route("/pages/{document}/{index:int}", self._picture),
            Route("/do/{action}", self._act, methods=["POST"]),
        ]

    async def _file(self, request: Request) -> Response:
        files = {path.name: path for path in _STATIC.iterdir()}
        if not (path := files.get(request.path_params.get("name", "index.html"))):
            raise HTTPException(404)
        return Response(path.read_bytes(), media_type=_MEDIA_TYPES[path.suffix])

    async def _picture(self, request: Request) -> Response:
        pages, index = (
            self._data.pdfs.get(request.path_params["document"]),
            request.path_params["index"],
        )
        if not pages or index >= len(pages.spec.pages):
            raise HTTPException(404)
        cached = {"Cache-Control": "private, max-age=86400"}
        return Response(pages.picture(index), media_type="image/png", headers=cached)

    async def _act(self, request: Request) -> Response:
        if not (action := self._actions.get(request.path_params["action"])):
            raise HTTPException(404)
        try:
            message = msgspec.json.decode(await request.body(), type=Message)
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise HTTPException(400, str(error)) from None
        try:
            reply, status = action(message), 200
        except (SvtError, OSError) as error:
            problem = SvtError.of(error)
            lines = filter(None, [problem.message, *problem.details, problem.hint])
            reply, status = {"error": visible("\n".join(lines))}, 409
        return Response(msgspec.json.encode(reply), status, media_type="application/json")

    def _state(self, row: OpenClaim | None) -> Data:
        if row is None:
            return self._data.progress()
        ticket = secrets.token_urlsafe(12)
        data = self._data.progress() | {"row": self._data.row(row) | {"ticket": ticket}}
        self._shown[ticket] = Shown(row, time.monotonic())
        if len(self._shown) > _TICKETS_KEPT:
            del self._shown[next(iter(self._shown))]
        return data

    def _row(self, message: Message) -> OpenClaim:
        if message.ticket not in self._shown:
            raise Refusal("this tab is out of date", "read the claim again")
        return self._shown[message.ticket].row

    def _show(self, message: Message) -> Data:
        sitting, position = self._sitting, message.position % len(self._sitting.claims)
        return self._state(sitting.row(position) or sitting.next_row(position))

    def _find(self, message: Message) -> Data:
        return self._state(self._sitting.jump(message.text, message.position))

    def _revealed(self, message: Message) -> OpenClaim:
        if (row := self._row(message)).is_blind:
            raise Refusal("give your own answer first")
        return row

    def _tools(self, message: Message) -> Data:
        return {"blocks": [block_as_data(content.results_block(self._revealed(message).brief))]}

    def _case_file(self, message: Message) -> Data:
        """`proposal` is the tab's draft, if it has one, and `text` the digest that it is of."""
        draft = None if message.proposal is None else Edit(message.text, message.proposal)
        return self._sitting.case_file(self._revealed(message), draft)._asdict()

    def _blind(self, message: Message) -> Data:
        self._sitting.answer_blind(row := self._row(message), message.text)
        return self._show(Message(position=row.position))

    def _confirm(self, message: Message) -> Data:
        row = self._row(message)
        if time.monotonic() - self._shown[message.ticket].time < GLANCE:
            raise Refusal("the answer came too soon after the claim appeared")
        self._sitting.confirm(row, message.text)
        return self._after(row)

    def _dispute(self, message: Message) -> Data:
        self._sitting.dispute(row := self._row(message), message.text, message.proposal)
        return self._after(row)

    def _skip(self, message: Message) -> Data:
        self._sitting.skip(row := self._row(message))
        return self._after(row)

    def _after(self, row: OpenClaim) -> Data:
        return self._state(self._sitting.next_row(row.position))

    def _undo(self, message: Message) -> Data:
        """`text` names the answer that the tab takes for the last one."""
        if not self._sitting.answers or message.text != self._data.last_answer():
            raise Refusal("another tab has answered since, so nothing was undone")
        return self._show(Message(position=self._sitting.undo().position))

    def _finished(self, _: Message) -> Data:
        self._finish()
        return self._data.progress()
