"""Values, time, actions and verdicts on the real kernel, with the traps of each command."""

from fractions import Fraction

import pytest

from adapters.opensysml_support import VERSIONS, Running
from slowness import IS_FULL
from svt_adapters.model import values
from svt_adapters.protocol import Completed, Decided, Declined, Inconclusive, Unsupported

pytestmark = pytest.mark.xdist_group("real")


@pytest.fixture(scope="module", params=VERSIONS if IS_FULL else VERSIONS[::2])
def kernel(real_build, request):
    build = real_build("opensysml", request.param)
    with Running(build.adapter, build.tool) as running:
        yield running


def shown(observation):
    return {name: values.show(value) for name, value in observation.values.items()}


def cannot_tell(observation, words):
    return isinstance(observation, Inconclusive) and words in observation.reason


YARD = """package Yard { private import ScalarValues::*; private import SI::*;
    enum def Paint { red; 'dark blue'; }
    enum def Twice { a; } package Inner { enum def Twice { a; } }
    part def Van { part wheel; } part van : Van; ref part chosen = van;
    variation part engine { variant part big; variant part small; }
    part fitted :> engine = engine::big;
    attribute several = (1, 2);
    part shed { attribute two = (1, 2); }
}"""


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("(2.5 [m], 1 [km])", "(2.5 [m], 1 [km])"),
        ("(Paint::red, Paint::'dark blue')", "(Yard::Paint::red, Yard::Paint::'dark blue')"),
        ("VerificationCases::VerdictKind::pass", "VerificationCases::VerdictKind::pass"),
        ("chosen", "Yard::van"),
        ("fitted", "Yard::engine::big"),
        ("van meta SysML::PartUsage", "Yard::van"),
        ("m", "SI::metre"),
        ("ComplexFunctions::rect(1.0, -2.0)", "complex(1, -2)"),
        ("VectorFunctions::VectorOf((1, 2))", "vector(1, 2)"),
        ('("a, b", "1 [m]")', '("a, b", "1 [m]")'),
        ("several", "(1, 2)"),
    ],
)
def test_each_kind_of_value_is_read(kernel, expression, value):
    assert values.show(kernel.evaluate(YARD, "Yard", expression).value) == value


@pytest.mark.parametrize("expression", ["Inner::Twice::a", "new Van()", "van.wheel"])
def test_an_element_that_cannot_be_named_is_not_guessed(kernel, expression):
    assert cannot_tell(kernel.evaluate(YARD, "Yard", expression), "not one named element")


def test_only_a_packages_attribute_may_have_several_values_unasked(kernel):
    assert isinstance(kernel.evaluate(YARD, "Yard::shed", "two"), Declined)


PUMP = """package Pump { private import ScalarValues::*;
    item def Go; item def Set { attribute level : Integer; }
    state def Cycle { attribute level : Integer := 0; attribute never : Integer;
        entry; then idle; state idle; state priming;
        state running parallel {
            state motor { entry; then slow; state slow; }
            state lamp { entry; then lit; state lit; } }
        transition first idle accept s : Set do assign level := s.level then priming;
        transition first priming accept after 1 [SI::min] then running;
        transition first running accept Go then done; }
    part station { attribute starts : Integer := 0;
        exhibit state m { attribute own : Integer := 1; entry; then off; state off; state on;
            transition first off accept Go
                do action { assign starts := starts + 1; then assign own := 5; } then on; } }

    action def Add { in x : Integer default 1; out y : Integer; out unset : Integer;
        first start; then assign y := x + 1; then done; }
    action bound : Add { in x = 7; }
    action def Mix { in a : Integer default 2; out o : Integer; inout m : Integer; in b : Integer;
        first start; then assign m := m + 1; then assign o := a - b; then done; }
    action def Echo { in given; out back = given; first start; then done; }
    action def Wait { out y : Integer := 0; first start; then action got accept s : Set;
        then accept after 5 [SI::s]; then assign y := got.s.level; then done; }
    part tank { attribute litres : Integer := 0;
        perform action fill { first start; then accept Go;
            then assign litres := litres + 3; then done; } }
    part drum { attribute litres : Integer := 0;
        action top { first start; then assign litres := litres + 2; then done; } }
}"""


def test_time_passes_in_seconds_and_a_value_is_read_after_the_run(kernel):
    early = kernel.simulate(PUMP, "Pump::Cycle", "Set(level=9)", "after 59.5 [s]", values=["level"])
    assert (early.active, early.values) == (("priming",), {"level": Fraction(9)})
    late = kernel.simulate(PUMP, "Pump::Cycle", "Set(level=9)", "after 61 [s]")
    assert (sorted(late.active), late.untraced) == (["lit", "slow"], ("lamp", "motor"))
    assert kernel.simulate(PUMP, "Pump::Cycle", "Set(level=9)", "after 61 [s]", "Go").active == ()


@pytest.mark.parametrize("subject", ["Pump::station", "Pump::station::m"])
def test_the_values_of_a_machine_and_of_its_part_are_both_read(kernel, subject):
    run = kernel.simulate(PUMP, subject, "Go", values=["starts", "own"])
    assert shown(run) == {"starts": "1", "own": "5"}


@pytest.mark.parametrize(("name", "words"), [("never", "does not show"), ("typo", "no element")])
def test_a_value_that_the_tool_does_not_show_is_not_null(kernel, name, words):
    assert cannot_tell(kernel.simulate(PUMP, "Pump::Cycle", values=[name]), words)


@pytest.mark.parametrize(
    ("subject", "events", "inputs", "left"),
    [
        ("Add", (), {}, {"y": "2", "unset": "null"}),
        ("Add", (), {"x": "-5"}, {"y": "-4"}),
        ("Mix", (), {"b": "5", "m": "4"}, {"o": "-3", "m": "5"}),
        ("Echo", (), {"given": "2 [km]"}, {"back": "2 [km]"}),
        ("Wait", ("Go", "Set(level=9)", "after 5 [s]"), {}, {"y": "9"}),
        ("tank", ("Go",), {}, {"litres": "3"}),
        ("tank::fill", ("Go",), {}, {"litres": "3"}),
        ("drum::top", (), {}, {"litres": "2"}),
    ],
)
def test_an_action_runs_exactly_once(kernel, subject, events, inputs, left):
    run = kernel.perform(PUMP, f"Pump::{subject}", *events, values=list(left), **inputs)
    assert isinstance(run, Completed)
    assert shown(run) == left


def test_a_usages_own_binding_is_never_replaced_by_the_default(kernel):
    run = kernel.perform(PUMP, "Pump::bound", values=["y"])
    if kernel.tool.version.startswith("0.10."):
        assert cannot_tell(run, "ignores a usage's own bindings")
    else:
        assert shown(run) == {"y": "8"}


def test_an_action_that_has_not_completed_gives_no_values(kernel):
    assert kernel.perform(PUMP, "Pump::Wait") == Declined("the action did not complete")
    assert kernel.perform(PUMP, "Pump::tank") == Declined("the action did not complete")
    assert cannot_tell(kernel.perform(PUMP, "Pump::Wait", "Set(level=1)"), "more time")
    assert cannot_tell(kernel.perform(PUMP, "Pump::Wait", "Go"), "would not queue")


def test_a_question_that_cannot_be_asked_is_not_held_against_the_tool(kernel):
    assert isinstance(kernel.perform(PUMP, "Pump::drum::top", x="1"), Unsupported)
    assert cannot_tell(kernel.perform(PUMP, "Pump::Add", typo="1"), "typo")
    assert cannot_tell(kernel.perform(PUMP, "Pump::Add", y="1"), "check the case's inputs")
    assert cannot_tell(kernel.perform(PUMP, "Pump::drum"), "performs none")
    assert cannot_tell(kernel.perform(PUMP, "Pump::Wait", "Typo"), "no element named Typo")
    assert cannot_tell(kernel.perform(PUMP, "Pump::Add", x="1\n%clear"), "cannot be given")


DESK = """package Desk { private import ScalarValues::*; private import VerificationCases::*;
    part def Bag { attribute kg : Real; }
    requirement def Light { subject bag : Bag; require constraint { bag.kg <= 23.0 } }
    part trunk : Bag { :>> kg = 31.0; } part satchel : Bag { :>> kg = 3.0; } part any : Bag;
    requirement heavy : Light { subject :>> bag = trunk; }
    requirement light : Light { subject :>> bag = satchel; }
    requirement unknown : Light { subject :>> bag = any; }
    part def Scale { attribute limit default 5;
        requirement low { require constraint { limit < 7 } } }
    part wide : Scale { :>> limit = 9; }
    satisfy requirement claimed : Light by trunk;
    not satisfy requirement denied : Light by trunk;
    analysis weigh { subject s : Bag = trunk; objective o : Light { subject :>> bag = s; } }
    analysis aimless { subject s : Bag = trunk; return r = s.kg; }
    verification broken { subject s : Bag = trunk; objective { verify light; }
        return v : VerdictKind = VerdictKind::error; }
}"""


@pytest.mark.parametrize(
    ("subject", "verdict"),
    [
        ("heavy", "fail"),
        ("light", "pass"),
        ("wide::low", "fail"),
        ("weigh", "fail"),
        ("broken", "error"),
    ],
)
def test_a_verdict_is_that_of_the_subject_with_its_own_bindings(kernel, subject, verdict):
    assert kernel.decide(DESK, f"Desk::{subject}") == Decided(verdict)


def test_a_satisfy_has_its_negation_applied(kernel):
    claimed, denied = (kernel.decide(DESK, f"Desk::{name}") for name in ("claimed", "denied"))
    if kernel.tool.version.startswith("0.10."):
        assert isinstance(claimed, Declined)
    else:
        assert (claimed, denied) == (Decided("fail"), Decided("pass"))


def test_no_verdict_is_never_a_fail(kernel):
    assert isinstance(kernel.decide(DESK, "Desk::unknown"), Declined)
    assert cannot_tell(kernel.decide(DESK, "Desk::aimless"), "no verdicts")
    assert cannot_tell(kernel.decide(DESK, "Desk::trunk"), "has no verdict")
