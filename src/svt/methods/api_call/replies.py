"""What the exchanges of a run say of each call: an answer, a refusal, or nothing that counts."""

import json
import re
from collections.abc import Sequence
from typing import Any
from urllib.parse import unquote

from svt.methods.api_call.fields import ApiCase
from svt.records.judgement import Judgement, Outcome
from svt_adapters.protocol import Exchanged, HttpExchange
from svt_adapters.rest.calls import RESULT, items_at, root_of
from svt_adapters.rest.operations import NO_SUCH_ROUTE
from svt_adapters.rest.transcript import GIVEN, UNKNOWN_ROUTE

NOT_FOUND, REFUSALS, SERVER_FAULT = (404, 410), (400, 404, 409, 410, 422), 500
_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)


class NoValue(Exception):
    """A call has no value to check, and this is the outcome of any check that needs one."""

    def __init__(self, outcome: Outcome, reason: str) -> None:
        self.judgement = Judgement(outcome, None, reason)


def is_uuid(value: object) -> bool:
    return isinstance(value, str) and bool(_UUID.fullmatch(value))


def in_words(exchange: HttpExchange) -> str:
    """Such as `GET /projects/…/branches gave 404`. It has no ids, which differ in every run."""
    path = re.sub(r"^((?:/[^/]+/[^/]+)*)", _without_ids, exchange.path.partition("?")[0])
    if exchange.problem or not exchange.status:
        return f"{exchange.method} {path}: {exchange.problem or 'no reply'}"
    return f"{exchange.method} {path} gave {exchange.status}"


def _without_ids(pairs: re.Match[str]) -> str:
    return "".join(f"/{name}/…" for name in pairs[0].split("/")[1::2])


def is_success(exchange: HttpExchange) -> bool:
    return 200 <= exchange.status < 300 and not exchange.problem


def why_no_givens(observed: Exchanged) -> Judgement:
    """A server that lacks a route or the data is not at fault. Any other trouble is unclear."""
    asked = [exchange for exchange in observed.exchanges if exchange.call == GIVEN]
    for exchange in asked:
        is_lacking = exchange.status in (404, *NO_SUCH_ROUTE)
        if not is_lacking and not (is_success(exchange) and _is_json(exchange)):
            return Judgement(
                Outcome.CANT_TELL, None, f"the case could not be set up: {in_words(exchange)}"
            )
    cause = "it has no data that suits the case"
    if asked and not is_success(asked[-1]):
        cause = in_words(asked[-1])
    elif asked and asked[-1].method != "GET":
        return Judgement(
            Outcome.CANT_TELL,
            None,
            f"the case could not be set up: {in_words(asked[-1])}, but no id",
        )
    return Judgement(
        Outcome.INAPPLICABLE, None, f"the server cannot give what the case needs: {cause}"
    )


def _is_json(exchange: HttpExchange) -> bool:
    try:
        _json(exchange)
    except NoValue:
        return False
    return True


def _json(exchange: HttpExchange) -> Any:
    try:
        return json.loads(exchange.body.removeprefix("\ufeff") or "null")
    except (ValueError, RecursionError):
        raise NoValue(Outcome.CANT_TELL, f"{in_words(exchange)}, but not as JSON") from None


class ApiReplies:
    def __init__(self, case: ApiCase, observed: Exchanged) -> None:
        self._case, self._all = case, observed.exchanges
        self._calls = {call.name: call for call in case.calls}
        self._probes = [exchange for exchange in self._all if exchange.call == UNKNOWN_ROUTE]

    def exchanges(self, name: str) -> Sequence[HttpExchange]:
        """Raises `NoValue` if the call was not made, since an argument had no value."""
        if own := [exchange for exchange in self._all if exchange.call == name]:
            return own
        for root in map(root_of, self._calls[name].arguments):
            if root in self._calls:
                self.value(root)
        raise NoValue(Outcome.CANT_TELL, f"an argument of {name} is not one id")

    def value(self, name: str) -> Any:
        """The reply of a call that must succeed, with all its pages. Raises `NoValue`."""
        *earlier, last = self.exchanges(name)
        if not is_success(last):
            raise self._failure(name, last)
        value = _json(last)
        while last.is_next_page:
            value = [*items_at(_json(last := earlier.pop())), *items_at(value)]
        return value

    def require_preparation(self, name: str) -> None:
        """After a write that was not carried out, it is no fault that nothing has changed."""
        for call in self._case.preparing(name):
            self.value(call.name)

    def require_matching_success(self, name: str) -> None:
        """A missing route refuses everything, so a refusal shows nothing without this."""
        *others, nearest = self._case.matching(name)
        if not any(self._succeeded(call.name) for call in (*others, nearest)):
            self.value(nearest.name)
            raise NoValue(
                Outcome.CANT_TELL, f"{nearest} did not give its records, so a refusal shows nothing"
            )

    def _succeeded(self, name: str) -> bool:
        """A server that ignores the end of a path answers too, but not with what was asked for."""
        try:
            value, last = self.value(name), self.exchanges(name)[-1]
        except NoValue:
            return False
        ids = [str(id_).lower() for id_ in items_at(value, "@id")]
        if last.method != "GET":
            return bool(ids) or last.method == "DELETE"
        segments = last.path.partition("?")[0].split("/")[1:]
        if last.is_next_page or len(segments) % 2:
            return bool(ids) and isinstance(value, list)
        return ids == [unquote(segments[-1]).lower()]

    def seen_before(self, name: str) -> str:
        """All that was sent and received before the call's reply."""
        first = self.exchanges(name)[0]
        earlier = self._all[: self._all.index(first)]
        return " ".join(
            [*(f"{e.path} {e.sent} {e.body}" for e in earlier), first.path, first.sent]
        ).lower()

    def _failure(self, name: str, exchange: HttpExchange) -> NoValue:
        """Only the tested call can fail a server, or a call whose route has already worked."""
        words, is_proven = in_words(exchange), exchange.is_next_page or self._is_proven(name)
        if exchange.problem or exchange.status not in (*REFUSALS, *NO_SUCH_ROUTE, SERVER_FAULT):
            return NoValue(Outcome.CANT_TELL, f"{words}, which is no verdict")
        if exchange.status in NO_SUCH_ROUTE or (not is_proven and self._is_unknown_route(exchange)):
            return NoValue(Outcome.INAPPLICABLE, f"the server lacks a route: {words}")
        if exchange.status == 404 and not is_proven:
            return NoValue(
                Outcome.CANT_TELL, f"{words}, and the route may be missing, or the record"
            )
        if not is_proven and any(probe.status == exchange.status for probe in self._probes):
            return NoValue(Outcome.CANT_TELL, f"{words}, and so does a made-up route")
        is_at_fault = name == RESULT or (is_proven and exchange.status in NOT_FOUND)
        return NoValue(Outcome.FAILED if is_at_fault else Outcome.CANT_TELL, words)

    def _is_proven(self, name: str) -> bool:
        return any(self._succeeded(call.name) for call in self._case.matching(name))

    def _is_unknown_route(self, exchange: HttpExchange) -> bool:
        """Whether it is the very 404 that a made-up route gets, but for the path and the time."""

        def form(reply: HttpExchange) -> str:
            body = reply.body.replace(reply.path, "").replace(reply.path.partition("?")[0], "")
            return re.sub(r"\d", "", body.replace(reply.method, ""))

        forms = [form(probe) for probe in self._probes if probe.status == 404]
        return exchange.status == 404 and bool(exchange.body) and form(exchange) in forms
