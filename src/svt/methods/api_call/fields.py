"""The fields of an `api-call` case, and the faults that an author can make in them."""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

from svt.errors import Errors, Refusal
from svt.methods.api_call.checks import SENT, STATES, ReplyCheck
from svt.records.claims import Claim
from svt.records.ids import one_of
from svt.records.inputs import CaseInput, as_field
from svt_adapters.rest.calls import GIVENS, NONE, RESULT, SPECIAL_ARGUMENTS, ApiCall, root_of
from svt_adapters.rest.operations import OPERATIONS
from svt_adapters.rest.transcript import GIVEN

T = TypeVar("T")
CALLS, CHECKS, NOT_CHECKED = "calls", "checks", "not_checked"

_MAX_ITEMS = 30
_RESERVED = (*GIVENS, *SPECIAL_ARGUMENTS, SENT, GIVEN)
_FORMS = {
    CALLS: "write: NAME = operation(argument, ...)",
    CHECKS: f"write: A = B, A includes B, A excludes B, or A is {', '.join(STATES)}",
}


class ApiCase(NamedTuple):
    calls: Sequence[ApiCall]
    checks: Sequence[ReplyCheck] = ()
    not_checked: Sequence[str] = ()

    @classmethod
    def of(cls, claim: Claim) -> "ApiCase":
        """Raises `Refusal`, since a ledger from elsewhere may hold anything."""
        own = {
            **json.loads(claim.case.inputs or "{}"),
            **json.loads(claim.case.expectation or "{}"),
        }
        return _read(own)

    @property
    def tested(self) -> ApiCall:
        return next(call for call in self.calls if call.name == RESULT)

    @property
    def givens(self) -> list[str]:
        used = {root_of(argument) for call in self.calls for argument in call.arguments}
        used.update(root for check in self.checks for root in check.roots)
        return [name for name in GIVENS if name in used]

    def matching(self, name: str) -> list[ApiCall]:
        """The earlier calls of the same operation that must succeed."""
        earlier, operation = self._valid_before(name)
        return [call for call in earlier if call.operation == operation]

    def preparing(self, name: str) -> list[ApiCall]:
        """The earlier writes of other operations that must succeed. This call sees their effect."""
        earlier, operation = self._valid_before(name)
        return [e for e in earlier if e.operation != operation and OPERATIONS[e.operation].writes]

    def _valid_before(self, name: str) -> tuple[list[ApiCall], str]:
        """With this call's own operation."""
        at = [call.name for call in self.calls].index(name)
        refused = {check.left for check in self.checks if check.is_negative}
        return [e for e in self.calls[:at] if e.name not in refused], self.calls[at].operation


def normal_fields(case: CaseInput) -> CaseInput:
    calls, checks, not_checked = _read(case.own_fields)
    expectation = {CHECKS: [*map(str, checks)], NOT_CHECKED: not_checked}
    return replace(
        case,
        inputs=as_field({CALLS: [*map(str, calls)]}),
        expectation=as_field({key: value for key, value in expectation.items() if value}),
    )


def _read(own: dict[str, object]) -> ApiCase:
    with Errors() as errors:
        calls = _parsed(own, CALLS, ApiCall.parse, errors)
        checks = _parsed(own, CHECKS, ReplyCheck.parse, errors)
        case = ApiCase(calls, checks, _parsed(own, NOT_CHECKED, str.strip, errors))
    with Errors() as errors:
        for number, call in enumerate(calls):
            with errors.at(CALLS, number):
                _check_call(call, [earlier.name for earlier in calls[:number]])
        if all(call.name != RESULT for call in calls):
            hint = f"name the call that the case tests: {RESULT} = operation(...)"
            errors.add(Refusal(f"no call is named {RESULT}", hint).at(CALLS))
        for number, check in enumerate(checks):
            with errors.at(CHECKS, number):
                _check_check(check, case)
        if checks and all(check.roots[0] != RESULT for check in checks):
            errors.add(Refusal(f"no check is about {RESULT}").at(CHECKS))
    return case


def _parsed(
    own: dict[str, object], field: str, parse: Callable[[str], T], errors: Errors
) -> list[T]:
    given, items = own.get(field) or [], []
    texts = given if isinstance(given, list) else [given]
    if len(texts) > _MAX_ITEMS:
        errors.add(Refusal(f"{field} has over {_MAX_ITEMS} items").at(field))
    for number, text in enumerate(texts[:_MAX_ITEMS]):
        try:
            if not isinstance(text, str) or not text.strip():
                raise ValueError(f"each item of {field} must be one line of text")
            items.append(parse(text))
        except ValueError as error:
            errors.add(Refusal(str(error), _FORMS.get(field)).at(field, number))
    return items


def _check_call(call: ApiCall, earlier: Sequence[str]) -> None:
    if call.name in (*earlier, *_RESERVED):
        raise Refusal(f"the name {call.name} is taken", "give the call another")
    offered = [name for name, operation in OPERATIONS.items() if operation.service]
    operation = OPERATIONS[one_of(call.operation, offered, "an operation")]
    if len(call.arguments) != len(operation.parameters):
        raise Refusal(f"{call.operation} takes ({', '.join(operation.parameters)})")
    for argument, parameter in zip(call.arguments, operation.parameters, strict=True):
        if argument == NONE and not operation.may_omit(parameter):
            raise Refusal(
                f"the {parameter} of {call.operation} is in the path, so it cannot be left out"
            )
        if argument not in SPECIAL_ARGUMENTS:
            one_of(root_of(argument), [*GIVENS, *earlier], "a given or an earlier call")


def _check_check(check: ReplyCheck, case: ApiCase) -> None:
    names = [call.name for call in case.calls]
    one_of(check.roots[0], names, "a call")
    for root in check.roots[1:]:
        one_of(root, [*GIVENS, SENT, *names], "a given or a call")
    if check.left == check.right and check.relation != "is":
        raise Refusal(f"{check} compares a thing with itself")
    if check.is_negative and check.left not in names:
        raise Refusal(
            f"only a whole reply can be {check.right}", f"write: {check.roots[0]} is {check.right}"
        )
    if check.is_negative and not case.matching(check.left):
        raise Refusal(
            f"{check} would also hold on a server that lacks the route",
            "first call the same operation with inputs that must succeed",
        )
