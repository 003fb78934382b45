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


def test_a_models_own_names_are_not_taken_for_the_librarys_units(kernel):
    model = """package P { private import SI::*; attribute <ft> stride : ISQ::LengthUnit;
        part box { attribute m = 1; } }"""
    assert values.show(kernel.evaluate(model, "P", "(1 [ft], 2 [m])").value) == "(1 [P::ft], 2 [m])"
    assert cannot_tell(kernel.evaluate(model, "P", "m"), "not one named element")


@pytest.mark.parametrize(
    "model",
    [
        {"m.sysml": "package P { assert not constraint c { 1 > 5 } }"},
        {"m.kerml": "package P { inv false c { 1 > 5 } }"},
    ],
)
def test_a_negated_assertion_is_not_taken_for_its_result(kernel, model):
    assert cannot_tell(kernel.evaluate(model, "P", "c"), "negated")


LAMPS = """package Lamps { private import ScalarValues::*; item def Go;
    state def Nested { entry; then outer;
        state outer { entry; then a; state a; transition first a accept Go then done; } }
    state def Lone parallel { state region { entry; then b; state b; } }
    state def Timed { entry; then a; state a; state b;
        transition first a accept after 0.8 [SI::s] then b; }
    state def Level { in k : Integer default 1; attribute n : Integer := k;
        entry; then a; state a; }
    state high : Level { in k = 7; }
}"""


def test_a_machine_has_not_ended_because_its_substates_have(kernel):
    assert kernel.simulate(LAMPS, "Lamps::Nested", "Go").active == ("done",)


def test_the_only_region_of_a_parallel_state_is_untraced_too(kernel):
    assert kernel.simulate(LAMPS, "Lamps::Lone").untraced == ("region",)
    assert cannot_tell(kernel.run(LAMPS, "Lamps::Lone"), "parallel")


def test_no_time_is_lost_to_rounding(kernel):
    assert kernel.simulate(LAMPS, "Lamps::Timed", "after 0.7 [s]", "after 0.1 [s]").active == ("b",)


def test_a_state_usages_binding_is_never_replaced_by_the_default(kernel):
    run = kernel.simulate(LAMPS, "Lamps::high", values=["n"])
    assert cannot_tell(run, "ignores the bindings") or shown(run) == {"n": "7"}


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
    action def Hide { in m; out o = m; first start; then done; }
    attribute seven = 7; action wired : Add; bind wired.x = seven;
    action inner : Add { in x; bind x = seven; }
    action heir :> bound; action keyword : Add { in attribute :>> x = 7; }
    action def Outer { out y : Integer := 4;
        action def Inner { out z := 1; first start; then done; } }
    action def Odd { out <q> 'it\\'s' : Integer := 3; first start; then done; }
    part pair { perform action quick { out o : Integer := 4; first start; then done; }
        perform action slow { first start; then accept Go; then done; } }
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
        ("Echo", (), {"given": "2 [km]"}, {"back": "2 [SI::km]"}),
        ("Hide", (), {"m": "2 [m]"}, {"o": "2 [SI::m]"}),
        ("Odd", (), {}, {"q": "3", "it's": "3"}),
        ("pair::quick", (), {}, {"o": "4"}),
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


@pytest.mark.parametrize("usage", ["wired", "inner", "heir"])
def test_a_binding_that_the_tool_would_ignore_decides_nothing(kernel, usage):
    assert cannot_tell(kernel.perform(PUMP, f"Pump::{usage}", values=["y"]), "ignores")


def test_an_output_of_another_action_is_not_null(kernel):
    assert cannot_tell(kernel.perform(PUMP, "Pump::Outer::Inner", values=["y"]), "does not show")


@pytest.mark.parametrize("usage", ["bound", "keyword"])
def test_a_usages_own_binding_is_never_replaced_by_the_default(kernel, usage):
    run = kernel.perform(PUMP, f"Pump::{usage}", values=["y"])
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
    assert cannot_tell(kernel.perform(PUMP, "Pump::Add", x='"a"'), "check the case's inputs")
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
    requirement loose : Light;
    part till { attribute cash : Integer := 0; action pay { assign cash := 9; }
        requirement paid { require constraint { cash > 5 } } }
    part def Cart { part load : Bag; satisfy requirement fits : Light by load; }
    part cart : Cart { part :>> load { :>> kg = 40.0; } }
    verification dividing { subject s : Bag = trunk; return v : VerdictKind = PassIf(1 / 0 > 1); }
    verification silent { subject s : Bag = trunk; objective { verify light; } }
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


def test_the_tools_own_trouble_is_not_the_verdict_that_a_case_returns(kernel):
    assert isinstance(kernel.decide(DESK, "Desk::dividing"), Declined)
    assert isinstance(kernel.decide(DESK, "Desk::silent"), Inconclusive)


def test_no_verdict_is_never_a_fail(kernel):
    assert cannot_tell(kernel.decide(DESK, "Desk::unknown"), "declares no value")
    assert cannot_tell(kernel.decide(DESK, "Desk::loose"), "no subject")
    assert cannot_tell(kernel.decide(DESK, "Desk::till::paid"), "does not run")
    assert cannot_tell(kernel.decide(DESK, "Desk::cart::fits"), "inherited satisfy")
    assert cannot_tell(kernel.decide(DESK, "Desk::aimless"), "no verdicts")
    assert cannot_tell(kernel.decide(DESK, "Desk::trunk"), "has no verdict")
