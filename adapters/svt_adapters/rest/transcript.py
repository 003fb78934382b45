"""The raw output of an `api-call`: every exchange, in a text that people and `observe` can read.

# result                the call, or `given` and `clean-up` for svt's own requests
> GET /projects/1       the request, and then its body
< 200                   the status, and then the body
~ <...>; rel="next"     the Link header
! ...                   why the call ended here
= own {...}             the givens, which are svt's `own` or the server's `existing` data
"""

import json
from dataclasses import replace
from typing import Any

from svt_adapters.protocol import Exchanged, HttpExchange

GIVEN, CLEAN_UP, UNKNOWN_ROUTE = "given", "clean-up", "unknown route"
_NEXT_PAGE, _END = " (next page)", b"# end\n"


class HttpTranscript:
    def __init__(self) -> None:
        self.text = bytearray()

    def request(self, call: str, is_next_page: bool, line: str, body: bytes) -> None:
        self._add(b"#", (call + (_NEXT_PAGE if is_next_page else "")).encode())
        self._add(b">", b"\n".join(filter(None, [line.encode(), body])))

    def reply(self, status: int, link: str, body: bytes) -> None:
        self._add(b"<", b"%d\n%b" % (status, body) if body else b"%d" % status)
        if link:
            self._add(b"~", link.encode(errors="replace"))

    def problem(self, text: str) -> None:
        self._add(b"!", " ".join(text.split()).encode(errors="replace"))

    def givens(self, is_own: bool, values: dict[str, Any]) -> None:
        self._add(b"=", f"{'own' if is_own else 'existing'} {json.dumps(values)}".encode())

    def end(self) -> None:
        self.text += _END

    def _add(self, sign: bytes, content: bytes) -> None:
        self.text += b"%b %b\n" % (sign, content.replace(b"\n", b"\n%b " % sign))


def read(text: bytes) -> Exchanged:
    """Raises ValueError."""
    if not text.endswith(_END):
        raise ValueError("it is cut short")
    blocks: list[dict[str, list[str]]] = []
    kind, given = "", None
    for line in text.removesuffix(_END).decode(errors="replace").split("\n")[:-1]:
        sign, content = line[:1], line[2:]
        if sign == "=":
            kind, _, given = content.partition(" ")
        elif sign == "#":
            blocks.append({sign: [content]})
        elif blocks and sign in (">", "<", "~", "!"):
            blocks[-1].setdefault(sign, []).append(content)
        else:
            raise ValueError(f"a line starts with {sign!r}")
    return Exchanged(tuple(map(_exchange, blocks)), given, is_own_data=kind == "own")


def _exchange(block: dict[str, list[str]]) -> HttpExchange:
    (call,), (line, *sent) = block["#"], block.get(">", [])
    status, *body = block.get("<", ["0"])
    method, path = line.split(" ", 1)
    exchange = HttpExchange(call.removesuffix(_NEXT_PAGE), method, path, "\n".join(sent))
    return replace(
        exchange,
        status=int(status),
        body="\n".join(body),
        problem=" ".join(block.get("!", ())),
        is_next_page=call.endswith(_NEXT_PAGE),
    )
