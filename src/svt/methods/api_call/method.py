"""The request, controls and wording of `api-call`. docs/api.md describes the method."""

import json
from collections.abc import Iterator, Mapping, Sequence

from svt.errors import Refusal
from svt.methods.api_call.checks import STATES
from svt.methods.api_call.fields import CALLS, CHECKS, NOT_CHECKED, ApiCase, normal_fields
from svt.methods.api_call.judging import judge_exchanges
from svt.methods.api_call.replies import ApiReplies, NoValue
from svt.methods.base import BlankField, BlindQuestion, Method, Observations
from svt.methods.controls import Control
from svt.methods.outcomes import WRONG_KIND
from svt.methods.steps import MODEL
from svt.records.base import id_in
from svt.records.claims import Claim
from svt.records.inputs import CaseInput, as_field
from svt.records.judgement import Judgement, Outcome
from svt_adapters.protocol import API_CALL, Abilities, Exchanged, Observation, Request
from svt_adapters.rest.calls import GIVENS, RESULT, SPECIAL_ARGUMENTS, ApiCall
from svt_adapters.rest.operations import OPERATIONS
from svt_adapters.rest.transcript import GIVEN

_LISTING, _UNKNOWN = (
    ApiCall(RESULT, "get_some_projects", ()),
    ApiCall(RESULT, "get_unknown_route", ()),
)


class ApiCallMethod(Method):
    name = API_CALL
    establishes = "what the server answers to these calls, over the REST mapping of the API"
    leaves_open = "other inputs, and whether its replies have the shape that the schemas demand"
    inputs = (CALLS,)
    expectation = (CHECKS, NOT_CHECKED)
    needs = (CALLS,)
    has_files = False

    def blank_fields(self, file: str) -> list[BlankField]:
        return [
            BlankField(
                CALLS, f"A list, in order. The one tested: {RESULT} = get_branches(project)."
            ),
            BlankField(CHECKS, f"A list of what must hold, such as: {RESULT} = branches."),
            BlankField(NOT_CHECKED, "What the cited text demands and the checks leave out.", False),
        ]

    def validate(self, case: CaseInput) -> CaseInput:
        return normal_fields(case)

    def requests(self, claim: Claim) -> Mapping[str, Request]:
        case = _case_of(claim)
        return {MODEL: _request(case.calls, case.givens)}

    def controls(self, abilities: Abilities) -> Iterator[Control]:
        if self.name in abilities.methods:
            yield Control("lists its projects", _request([_LISTING]), {}, _listing_fault)
            yield Control("has no made-up route", _request([_UNKNOWN]), {}, _unknown_route_fault)

    def has_expectation(self, claim: Claim) -> bool:
        return bool(_case_of(claim).checks)

    def compare(self, claim: Claim, observations: Observations) -> Judgement:
        if not isinstance(observations.model, Exchanged):
            return WRONG_KIND
        if not self.has_expectation(claim):
            return Judgement(Outcome.CANT_TELL, None, "the claim has no expected value")
        return judge_exchanges(_case_of(claim), observations.model)

    def inputs_in_words(self, claim: Claim) -> dict[str, str]:
        return {CALLS: "; ".join(_texts(claim.case.inputs, CALLS))}

    def expectation_in_words(self, claim: Claim) -> str:
        return "; ".join(_statements(claim))

    def expectation_for_review(self, claim: Claim) -> str:
        return "\n".join(_statements(claim))

    def premises(self, claim: Claim) -> list[tuple[str, str]]:
        case = _case_of(claim)
        used = {argument for call in case.calls for argument in call.arguments}
        states = {check.right for check in case.checks if check.relation == "is"}
        return [
            *(
                (name, OPERATIONS[name].route)
                for name in dict.fromkeys(c.operation for c in case.calls)
            ),
            *((name, GIVENS[name]) for name in case.givens),
            *((name, meaning) for name, meaning in SPECIAL_ARGUMENTS.items() if name in used),
            *((f"is {name}", meaning) for name, meaning in STATES.items() if name in states),
        ]

    def blind_question(self, claim: Claim) -> BlindQuestion:
        return BlindQuestion(f"What must the server answer to the call named {RESULT}?")

    def instructions(self, claim: Claim) -> str:
        return "Send the server the requests in the run's output, in that order, with its own ids."


def _case_of(claim: Claim) -> ApiCase:
    try:
        return ApiCase.of(claim)
    except Refusal as error:
        raise Refusal(f"in test case {id_in(claim.key)!r}, {error}", error.hint) from None


def _request(calls: Sequence[ApiCall], givens: Sequence[str] = ()) -> Request:
    return Request(API_CALL, (), arguments=as_field({CALLS: [*map(str, calls)], GIVEN: givens}))


def _texts(own_fields: str | None, name: str) -> list[str]:
    return [*map(str, json.loads(own_fields or "{}").get(name, ()))]


def _statements(claim: Claim) -> list[str]:
    gaps = (f"not checked: {gap}" for gap in _texts(claim.case.expectation, NOT_CHECKED))
    return [*_texts(claim.case.expectation, CHECKS), *gaps]


def _answer(call: ApiCall, observed: Observation) -> object:
    """Raises `NoValue`."""
    if not isinstance(observed, Exchanged):
        raise NoValue(Outcome.CANT_TELL, getattr(observed, "reason", WRONG_KIND.reason))
    return ApiReplies(ApiCase([call]), observed).value(RESULT)


def _listing_fault(abilities: Abilities, observed: Observation) -> str | None:
    try:
        return (
            None if isinstance(_answer(_LISTING, observed), list) else "GET /projects gave no list"
        )
    except NoValue as absent:
        return absent.judgement.reason


def _unknown_route_fault(abilities: Abilities, observed: Observation) -> str | None:
    """A web page for every unknown path is common, and harmless."""
    try:
        _answer(_UNKNOWN, observed)
    except NoValue as absent:
        has_reply = isinstance(observed, Exchanged) and observed.exchanges[0].status
        return None if has_reply else absent.judgement.reason
    return "it answered with success, and in JSON"
