"""`state-execution`: what does the state machine do on these events?"""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from svt.errors import Errors, Refusal
from svt.methods import events
from svt.methods.base import BLANK_TOLERANCE, BlankField, BlindQuestion, Method, Observations
from svt.methods.controls import Control, control_model
from svt.methods.name_fields import simple_name
from svt.methods.outcomes import WRONG_KIND, combined, compared, labelled
from svt.methods.steps import MODEL, Task
from svt.methods.values import fields
from svt.methods.values.fields import VALUES
from svt.records.claims import Claim
from svt.records.inputs import CaseInput, as_field
from svt.records.judgement import Judgement, Outcome
from svt_adapters.model import names
from svt_adapters.protocol import (
    STATE_EXECUTION,
    STATE_SIMULATION,
    Abilities,
    Request,
    Simulated,
    Visited,
)

_ACTIVE, _ORDER = "active", "order"
_DONE = "done"
_MACHINE = (
    "item def Lift; state def Lid { entry; then shut; state shut; state ajar;"
    " transition first shut accept Lift then ajar; }"
)
_TIMED_MACHINE = (
    "item def Fill { attribute litres : Real; }"
    " state def Kettle parallel { attribute level : Real := 0.0;"
    " state tank { entry; then dry; state dry; state wet;"
    " transition first dry accept fill : Fill do assign level := fill.litres then wet; }"
    " state lamp { entry; then lit; state lit; state dark;"
    " transition first lit accept after 5 [SI::s] then dark; } }"
)


class StateExecution(Method):
    name = STATE_EXECUTION
    version = "3"
    establishes = "the states and values that the case names, on these events"
    leaves_open = "every other state and value, and every other sequence of events"
    checks_meaning = True
    takes = ("expected", "subject", "events", "tolerance")
    expectation = (_ACTIVE, _ORDER, VALUES)
    needs = ("subject",)

    def blank_fields(self, file: str) -> list[BlankField]:
        return [
            BlankField("subject", "The state machine, as Package::Name."),
            BlankField("events", "What to send it, in order: [Start, 'after 5 [s]'].", False),
            BlankField("expected", "The states entered, by simple name: [idle, running]."),
            BlankField(_ACTIVE, "Or the innermost states active at the end: [on, dark].", False),
            BlankField(_ORDER, "Or lists of states, each entered in order: [[off, on]].", False),
            BlankField(VALUES, "Or attributes afterwards: {count: 2}.", False),
            BLANK_TOLERANCE,
        ]

    def validate(self, case: CaseInput) -> CaseInput:
        given, normal = case.own_fields, dict[str, object]()
        with Errors() as errors:
            events.check_events(case.events, errors)
            fields.check_tolerance(case, errors)
            with errors.at("expected"):
                case = replace(case, expected=case.expected and self._entered(case.expected))
            with errors.at(_ACTIVE):
                if given.get(_ACTIVE) is not None:
                    normal[_ACTIVE] = sorted(_state_list(given[_ACTIVE]))
            with errors.at(_ORDER):
                if given.get(_ORDER) is not None:
                    normal[_ORDER] = _orders(given[_ORDER])
            if named := fields.named_values(case, VALUES, errors):
                normal[VALUES] = named
            if case.tolerance and VALUES not in given:
                errors.add(Refusal("a tolerance needs values to apply to").at("tolerance"))
        return replace(case, expectation=as_field(normal))

    def _entered(self, expected: str) -> str:
        states = names.split_list(expected)
        try:
            if [simple_name(state) for state in states]:
                return ",".join(states)
        except Refusal:
            pass
        raise Refusal(
            f"{expected!r} is not an expected value that {self.name} can produce",
            "list the states that are entered by their simple names: idle,running",
        )

    def expected_names(self, claim: Claim) -> Iterable[tuple[str, str]]:
        stated = _stated(claim)
        yield from (("expected", state) for state in _states(claim))
        yield from ((field, name) for field in (_ACTIVE, VALUES) for name in stated.get(field, ()))
        yield from ((_ORDER, state) for order in stated.get(_ORDER, ()) for state in order)

    def requests(self, claim: Claim) -> Mapping[str, Request]:
        """A case that needs no more than the states entered can be asked of more tools."""
        case, request = claim.case, super().requests(claim)[MODEL]
        if not case.expectation and not events.lets_time_pass(case.events):
            return {MODEL: request}
        sent, arguments = events.as_sent(case.events), {VALUES: fields.names_to_read(claim)}
        return {
            MODEL: replace(
                request, method=STATE_SIMULATION, events=sent, arguments=as_field(arguments)
            )
        }

    def task(self, claim: Claim, files: Mapping[str, bytes], twin: Mapping[str, bytes]) -> Task:
        return replace(super().task(claim, files, twin), also_needs=fields.controls_needed(claim))

    def controls(self, abilities: Abilities) -> Iterator[Control]:
        for name, sent, expected in (
            ("stays in the first state without an event", None, "shut"),
            ("takes a transition on its event", "Lift", "shut,ajar"),
        ):
            asked = {"subject": "SvtControl::Lid", "events": sent}
            if self.name in abilities.methods:
                yield self.control(name, control_model(_MACHINE), expected=expected, **asked)
        for name, sent, tank, lamp, level in (
            ("fires no timer before its time", "after 4 [s]", ["dry"], ["lit"], "0"),
            ("fires a timer after its time", "after 6 [s]", ["dry"], ["lit", "dark"], "0"),
            ("reads an event's payload", "Fill(litres=1.5)", ["dry", "wet"], ["lit"], "1.5"),
        ):
            stated = {_ACTIVE: [tank[-1], lamp[-1]], _ORDER: [tank, lamp], VALUES: {"level": level}}
            asked = {"subject": "SvtControl::Kettle", "events": sent}
            if STATE_SIMULATION in abilities.methods:
                model = control_model(_TIMED_MACHINE)
                control = self.control(name, model, expectation=as_field(stated), **asked)
                yield control._replace(is_slow=True)

    def cannot_report(self, claim: Claim, abilities: Abilities) -> str | None:
        return fields.unreported(fields.expected_values(claim).values(), abilities)

    def compare(self, claim: Claim, observations: Observations) -> Judgement:
        run, operation = observations.model, self.requests(claim)[MODEL].method
        if isinstance(run, Visited) and operation == STATE_EXECUTION:
            return _same_states(_states(claim), run.states)
        if not isinstance(run, Simulated) or operation != STATE_SIMULATION:
            return WRONG_KIND
        stated, parts = _stated(claim), []
        if _states(claim) or not stated:
            parts.append(labelled("entered", _in_order(_states(claim), run, run.untraced)))
        for order in stated.get(_ORDER, ()):
            named = {names.split(state)[0] for state in order}
            seen = replace(run, entered=tuple(state for state in run.entered if state in named))
            parts.append(labelled(_ORDER, _in_order(order, seen, named & set(run.untraced))))
        if _ACTIVE in stated:
            parts.append(labelled(_ACTIVE, _same_active(stated[_ACTIVE], run.active)))
        parts += fields.judge_values(
            claim, run.values, observations.abilities, self.reference.units
        )
        return combined(parts)

    def expectation_in_words(self, claim: Claim) -> str:
        return self.expectation_for_review(claim) if _stated(claim) else claim.case.expected or ""

    def expectation_for_review(self, claim: Claim) -> str:
        stated = _stated(claim)
        parts = ["enters " + " → ".join(_states(claim))] if _states(claim) or not stated else []
        parts += (f"enters, among others, {' → '.join(order)}" for order in stated.get(_ORDER, ()))
        if _ACTIVE in stated:
            parts.append(f"ends in {' and '.join(stated[_ACTIVE]) or 'no state'}")
        if VALUES in stated:
            parts.append(fields.within_tolerance(claim, fields.in_words(stated[VALUES])))
        return "; ".join(parts)

    def blind_question(self, claim: Claim) -> BlindQuestion:
        return BlindQuestion(f"Work out {_asked(claim)}.")

    def instructions(self, claim: Claim) -> str:
        case = claim.case
        sent = f", send it {case.events}, one by one" if case.events else ""
        return f"Start the state machine {case.subject}{sent}, and note {_asked(claim)}."


def _states(claim: Claim) -> tuple[str, ...]:
    return names.split_list(claim.case.expected or "")


def _stated(claim: Claim) -> dict[str, Any]:
    return dict(json.loads(claim.case.expectation or "{}"))


def _asked(claim: Claim) -> str:
    stated = _stated(claim)
    entered = _states(claim) or _ORDER in stated or not stated
    parts = ["the states that it enters"] if entered else []
    parts += ["the states that are active at the end"] if _ACTIVE in stated else []
    parts += [f"the final value of {name}" for name in stated.get(VALUES, ())]
    return " and ".join(parts)


def _state_list(given: object) -> list[str]:
    states = list(names.split_list(given)) if isinstance(given, str) and given else given
    if not isinstance(states, list) or not all(isinstance(state, str) for state in states):
        raise Refusal("this must be a list of states", "list them by simple name: [idle, dark]")
    return list(map(simple_name, states))


def _orders(given: object) -> list[list[str]]:
    """One list of states may stand without the outer brackets."""
    is_several = isinstance(given, list) and any(isinstance(item, list) for item in given)
    lists = given if isinstance(given, list) and is_several else [given]
    if is_several and not all(isinstance(item, list) for item in lists):
        raise Refusal("this mixes states with lists of states", "write [[idle, running], [lit]]")
    orders = list(map(_state_list, lists))
    if not all(orders):
        raise Refusal("an order is empty, so any run would pass", "list states: [[idle, running]]")
    return orders


def _in_order(expected: Sequence[str], run: Simulated, untraced: Iterable[str]) -> Judgement:
    judgement = _same_states(expected, run.entered)
    if unknown := ", ".join(sorted(untraced)):
        reason = f"the tool does not report when it enters {unknown}"
        return replace(judgement, outcome=Outcome.CANT_TELL, reason=reason)
    return judgement


def _same_active(expected: Sequence[str], actual: Sequence[str]) -> Judgement:
    """`done` stands for a state or a region whose substates have finished, without naming it."""
    judgement = _same_states(sorted(expected, key=names.split), sorted(actual))
    wanted = Counter(names.split(state)[0] for state in expected)
    could_match = len(expected) <= len(actual) and (Counter(actual) - wanted).keys() == {_DONE}
    if could_match:
        reason = f"{judgement.reason}: the tool does not say which state has reached done"
        return replace(judgement, outcome=Outcome.CANT_TELL, reason=reason)
    return judgement


def _same_states(expected: Sequence[str], actual: Sequence[str]) -> Judgement:
    got = [names.join([name]) for name in actual]
    matches = list(map(names.canonical, expected)) == got
    return compared(matches, ",".join(expected) or "none", ",".join(got) or "none")
