"""The outcome of an `api-call` case, from its checks and the raw exchanges."""

import json
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from svt.methods.api_call.checks import EMPTY, MISSING, SENT, ReplyCheck
from svt.methods.api_call.fields import ApiCase
from svt.methods.api_call.replies import (
    NOT_FOUND,
    REFUSALS,
    SERVER_FAULT,
    ApiReplies,
    NoValue,
    in_words,
    is_success,
    is_uuid,
    why_no_givens,
)
from svt.methods.outcomes import WORST_FIRST
from svt.records.judgement import Judgement, Outcome
from svt_adapters.protocol import Exchanged
from svt_adapters.rest.calls import RESULT, identity_of, items_at

EXISTING_DATA = "whatever the server's other replies do not show"
_REASON_GIVEN = "the reason that the reply gives"
_SHOWN = 3


def judge_exchanges(case: ApiCase, observed: Exchanged) -> Judgement:
    """A check that is false fails the case, and the case passes only if every check holds."""
    if observed.givens is None:
        return why_no_givens(observed)
    checker = _Checker(case, observed)
    parts = [(check, checker.judge(check)) for check in case.checks]
    worst = min((part.outcome for _, part in parts), key=WORST_FIRST.index)
    deciding = [(check, part) for check, part in parts if part.outcome is worst]
    reason = "; ".join(dict.fromkeys(part.reason for _, part in deciding))
    if worst is Outcome.PASSED:
        unchecked = (*case.not_checked, *(gap for _, part in parts for gap in part.unchecked))
        return Judgement(worst, "as claimed", reason, tuple(dict.fromkeys(unchecked)))
    answers = dict.fromkeys(part.actual or part.reason for _, part in deciding)
    return Judgement(worst, "; ".join(answers) if worst is Outcome.FAILED else None, reason)


def _held(check: ReplyCheck, *unchecked: str) -> Judgement:
    return Judgement(Outcome.PASSED, None, str(check), unchecked)


def _broken(check: ReplyCheck, detail: str) -> Judgement:
    """The detail may hold ids, which differ in every run, so it is no part of the answer."""
    return Judgement(Outcome.FAILED, f"not: {check}", f"not: {check} ({detail})")


def _as_set(items: Collection[Any]) -> set[str]:
    """As JSON, so that 1 is not true. Letter case means nothing in a UUID."""
    identities = (identity_of(item) for item in items)
    return {json.dumps(e.lower() if is_uuid(e) else e, sort_keys=True) for e in identities}


def _some(values: Collection[str]) -> str:
    more = f" and {len(values) - _SHOWN} more" if len(values) > _SHOWN else ""
    return ", ".join(value[:80] for value in sorted(values)[:_SHOWN]) + more


class _Checker:
    def __init__(self, case: ApiCase, observed: Exchanged) -> None:
        self._replies, self._is_own_data = ApiReplies(case, observed), observed.is_own_data
        self._givens = json.loads(observed.givens or "{}")

    def judge(self, check: ReplyCheck) -> Judgement:
        try:
            self._replies.require_preparation(check.roots[0])
            if check.is_negative:
                return self._judge_refusal(check)
            return self._judge_new(check) if check.relation == "is" else self._compare(check)
        except NoValue as absent:
            return absent.judgement

    def _items(self, path: str) -> list[Any]:
        root, *properties = path.split(".")
        if root == SENT:
            return items_at(
                json.loads(self._replies.exchanges(RESULT)[0].sent or "null"), *properties
            )
        value = self._givens[root] if root in self._givens else self._replies.value(root)
        return items_at(value, *properties)

    def _judge_refusal(self, check: ReplyCheck) -> Judgement:
        self._replies.require_matching_success(check.left)
        exchanges = self._replies.exchanges(check.left)
        # Of an operation that takes two requests, the first must be refused.
        reply = exchanges[-1 if check.right == EMPTY else 0]
        if reply.status in REFUSALS:
            is_clear = check.right == EMPTY or (
                check.right == MISSING and reply.status in NOT_FOUND
            )
            return _held(check) if is_clear else _held(check, _REASON_GIVEN)
        if is_success(reply) and check.right == EMPTY and not any(self._items(check.left)):
            return _held(check)
        if 200 <= reply.status < 300 or reply.status == SERVER_FAULT:
            return _broken(check, in_words(reply))
        return Judgement(Outcome.CANT_TELL, None, f"{in_words(reply)}, which is no verdict")

    def _judge_new(self, check: ReplyCheck) -> Judgement:
        ids = [identity_of(item) for item in self._items(check.left)]
        if len(ids) != 1:
            return _broken(check, f"it has {len(ids)} values")
        if not is_uuid(ids[0]):
            return _broken(check, f"{_some(_as_set(ids))} is not a UUID")
        if ids[0].lower() in self._replies.seen_before(check.roots[0]):
            return _broken(check, f"{ids[0]} was already in use")
        return _held(check)

    def _compare(self, check: ReplyCheck) -> Judgement:
        root, *properties = check.left.split(".")
        records, last = self._items(root), self._replies.exchanges(root)[-1]
        if last.method == "DELETE" and last.status == 204:
            return _held(check, "the deleted record, which a 204 reply leaves out")
        wanted = _as_set(self._items(check.right) if check.literal is None else [check.literal])
        if not wanted:
            return Judgement(Outcome.CANT_TELL, None, f"{check.right} has no value to compare with")
        given = self._givens.get(check.roots[-1])
        is_borrowed = given is not None and not self._is_own_data
        # Existing data shows only some of a list.
        may_have_more = check.relation == "includes" or (is_borrowed and isinstance(given, list))
        for part in (records or [None]) if check.for_every else [records]:
            found = _as_set(items_at(part, *properties))
            if check.relation == "excludes":
                lacking, extra = set(), found & wanted
            else:
                lacking, extra = wanted - found, set() if may_have_more else found - wanted
            if lacking or extra:
                words = [
                    f"it {verb} {_some(e)}" for verb, e in (("has", extra), ("lacks", lacking)) if e
                ]
                return _broken(check, "; ".join(words))
        return replace(_held(check), unchecked=(EXISTING_DATA,) if is_borrowed else ())
