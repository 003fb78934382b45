"""`state-execution`: which states does the machine enter on these events?"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from svt.errors import Refusal
from svt.methods.base import BlankField, BlindQuestion, Method, Observations
from svt.methods.controls import Control, control_model
from svt.methods.name_fields import qualified_name
from svt.methods.outcomes import WRONG_KIND, compared
from svt.records.claims import Claim
from svt.records.inputs import CaseInput
from svt.records.judgement import Judgement
from svt_adapters.model import names
from svt_adapters.protocol import STATE_EXECUTION, Abilities, Visited

_MACHINE = (
    "item def Lift; state def Lid { entry; then shut; state shut; state ajar;"
    " transition first shut accept Lift then ajar; }"
)


class StateExecution(Method):
    name = STATE_EXECUTION
    version = "2"
    checks_meaning = True
    establishes = "which states the machine enters, in which order, on these events"
    leaves_open = "timing, data that no guard reads, and every other sequence of events"
    takes = ("expected", "subject", "events")
    needs = ("subject",)

    def blank_fields(self, file: str) -> list[BlankField]:
        return [
            BlankField("subject", "The state machine, as Package::Name."),
            BlankField("events", "The events to send, in order: [Start, Stop].", False),
            BlankField("expected", "The states entered, by simple name: [idle, running]."),
        ]

    def validate(self, case: CaseInput) -> CaseInput:
        if case.expected is None:
            return case
        states = names.split_list(case.expected)
        if not states or not all(map(_is_simple_name, states)):
            raise Refusal(
                f"{case.expected!r} is not an expected value that {self.name} can produce",
                "list the states that are entered by their simple names: idle,running",
            ).at("expected")
        return replace(case, expected=",".join(states))

    def expected_names(self, claim: Claim) -> Iterable[tuple[str, str]]:
        return (("expected", state) for state in _states(claim))

    def controls(self, abilities: Abilities) -> Iterator[Control]:
        for name, events, expected in (
            ("stays in the first state without an event", None, "shut"),
            ("takes a transition on its event", "Lift", "shut,ajar"),
        ):
            asked = {"subject": "SvtControl::Lid", "events": events}
            if self.name in abilities.methods:
                yield self.control(name, control_model(_MACHINE), expected=expected, **asked)

    def compare(self, claim: Claim, observations: Observations) -> Judgement:
        if not isinstance(observations.model, Visited):
            return WRONG_KIND
        expected = [names.canonical(name) for name in _states(claim)]
        visited = [names.join([name]) for name in observations.model.states]
        return compared(expected == visited, claim.case.expected, ",".join(visited))

    def expectation_for_review(self, claim: Claim) -> str:
        return "enters " + " → ".join(_states(claim))

    def blind_question(self, claim: Claim) -> BlindQuestion:
        return BlindQuestion("Which states must it enter, in order?")

    def instructions(self, claim: Claim) -> str:
        case = claim.case
        events = f", send it {case.events}, one by one" if case.events else ""
        return (
            f"Start the state machine {case.subject}{events}, and note the states that it enters."
        )


def _is_simple_name(text: str) -> bool:
    try:
        return len(names.split(qualified_name(text))) == 1
    except Refusal:
        return False


def _states(claim: Claim) -> tuple[str, ...]:
    return names.split_list(claim.case.expected or "")
