"""A tool fails only if it was asked properly."""

import json
from fractions import Fraction
from pathlib import Path

import pytest

from adapters.opensysml_support import VERSIONS, Running
from svt_adapters.model import values
from svt_adapters.protocol import Declined, Evaluated, Inconclusive, Output, Request, Visited
from svt_adapters.tools.opensysml.kernel import KernelAdapter

pytestmark = pytest.mark.xdist_group("pilot")

KERNELS = [("opensysml", version) for version in VERSIONS]
PILOT = ("pilot-implementation", "0.57.0")


@pytest.fixture(scope="module")
def started(real_build, request):
    running = {}

    def start(*release):
        if release == PILOT:
            return request.getfixturevalue("warm_pilot")
        if release not in running:
            build = real_build(*release)
            running[release] = Running(build.adapter, build.tool)
        return running[release]

    yield start
    for each in running.values():
        each.__exit__()


@pytest.fixture(params=[*KERNELS, PILOT], ids="-".join)
def tool(started, request):
    return started(*request.param)


@pytest.fixture(params=KERNELS, ids="-".join)
def kernel(started, request):
    return started(*request.param)


def has_value(seen, value):
    exact = Fraction(value) if type(value) is int else value
    return isinstance(seen, Evaluated) and values.show(seen.value) == values.show(exact)


def cannot_tell(seen, *words):
    return isinstance(seen, Inconclusive) and all(word in seen.reason for word in words)


# Usages that stand for a result

DOCK = """package Q {
    private import ScalarValues::*;
    part def Crate { attribute kg : Real; }
    requirement def Light { subject c : Crate; require constraint { c.kg < 10 } }
    concern def Worry { subject c : Crate; require constraint { c.kg < 10 } }
    part big : Crate { :>> kg = 40; }
    part small : Crate { :>> kg = 4; }
    calc def Twice { in x : Real; x * 2 }
    analysis def Gross { subject c : Crate; return total : Real = c.kg + 1; }
    attribute xs[*] = (1, 2, 3);
    attribute open : Real;
    attribute derivedFromOpen = open + 1;
    part dock {
        satisfy requirement bad : Light by big;
        satisfy requirement good : Light by small;
        concern worry : Worry { subject :>> c = big; }
        calc twice : Twice { in x = big.kg; }
        calc named { return r : Real = big.kg + 3; }
        analysis gross : Gross { subject :>> c = big; }
    }
    part def Bay {
        part load : Crate { :>> kg default 1; }
        satisfy requirement fits : Light by load;
    }
    part bay : Bay { part :>> load { :>> kg = 50; } }
}"""

VERDICTS = [
    ("Q::dock", "bad", False),
    ("Q::dock", "good", True),
    ("Q::dock", "not bad and good", True),
    ("Q::dock", "worry", False),
    ("Q", "dock.bad", False),
    ("Q", "not dock.bad", True),
    (None, "Q::dock::bad", False),
    ("Q::Bay", "fits", True),
    ("Q::bay", "fits", False),
]


@pytest.mark.parametrize(("subject", "expression", "verdict"), VERDICTS)
def test_a_satisfy_usage_gives_its_verdict_by_name(started, subject, expression, verdict):
    assert started(*KERNELS[-1]).evaluate(DOCK, subject, expression) == Evaluated(verdict)


@pytest.mark.parametrize("release", KERNELS[:2], ids="-".join)
def test_a_release_that_cannot_be_asked_for_a_verdict_does_not_fail(started, release):
    for subject, expression, _ in VERDICTS:
        assert cannot_tell(started(*release).evaluate(DOCK, subject, expression), "the result of")


@pytest.mark.parametrize(
    ("expression", "value"), [("twice", 80), ("twice + 1", 81), ("named", 43), ("gross", 41)]
)
def test_a_calculations_name_gives_its_result(tool, expression, value):
    assert has_value(tool.evaluate(DOCK, "Q::dock", expression), value)


# Mistakes in the case


@pytest.mark.parametrize(
    ("subject", "expression", "word"),
    [
        ("Typo", "1 < 2", "Typo"),
        ("Q::typo", "kg", "Q::typo"),
        ("Q", "typo", "typo"),
        ("Q", "typo == 3", "typo"),
        ("Q", "true or typo", "typo"),
        ("Q", "true or big.typo", "typo"),
        ("Q", "(big).typo", "typo"),
        ("Q", "true or Typo(1)", "Typo"),
        ("Q", "true or 1 istype Typo", "Typo"),
        ("Q", "Twice(typo = 1)", "typo"),
        ("Q", "xs.{in x; x + typo}", "typo"),
        (None, "1 2", "does not parse"),
        (None, "1; 2", "does not parse"),
        (None, "1; attribute y = 2", "does not parse"),
        (None, "1 { } attribute y = 2", "does not parse"),
        ("Q", "open", "no value for Q::open"),
        ("Q", "derivedFromOpen", "no value for Q::open"),
    ],
)
def test_a_mistake_in_the_case_is_named_and_not_judged(tool, subject, expression, word):
    assert cannot_tell(tool.evaluate(DOCK, subject, expression), word, "check the case")


def test_a_definition_in_place_of_a_value_is_not_judged(tool):
    assert cannot_tell(tool.evaluate(DOCK, "Q", "Crate"), "Crate")


def test_names_that_the_expression_declares_are_no_mistakes(tool):
    seen = tool.evaluate(DOCK, "Q", "(big, small).{in ref c : Crate; c.kg}")
    assert has_value(seen, (Fraction(40), Fraction(4)))


def test_an_unknown_name_in_the_model_is_still_declined(tool):
    assert isinstance(tool.evaluate("package P { attribute a = typo; }", "P", "a"), Declined)


# Actions


def with_actions(members):
    return f"""package A {{
        private import ScalarValues::*;
        item def Go;
        action def Add {{ in x : Integer[1] default 1; out y : Integer[1]; assign y := x + 1; }}
        {members}
    }}"""


N = "attribute n : Integer := 0; attribute twice = n * 2; attribute fixed = 7;"
SET = "first start; then assign n := 5; then done;"


@pytest.mark.parametrize(
    ("members", "subject", "expression"),
    [
        (f"action p {{ out n : Integer[1] := 0; {SET} }}", "A::p", "n"),
        (f"action p {{ out n : Integer[1] := 0; {SET} }} attribute copy = p.n;", "A", "copy"),
        ("action p : Add;", "A::p", "y"),
        ("action p { action a : Add; action b : Add; flow a.y to b.x; }", "A::p", "b.x"),
        (f"part p {{ {N} action a {{ {SET} }} }}", "A::p", "twice"),
        (f"part p {{ {N} constraint c {{ n > 1 }} action a {{ {SET} }} }}", "A::p", "c"),
        (
            f"part def D {{ attribute n; action a {{ {SET} }} }} part p : D {{ :>> n := 1; }}",
            "A::p",
            "n",
        ),
        (f"part p {{ {N} perform action a {{ {SET} }} }}", "A", "p::n"),
        (f"state p {{ {N} entry; then s; state s {{ entry assign n := 5; }} }}", "A::p", "n"),
        (
            f"part p {{ {N} exhibit state m {{ entry; then s; state s; "
            "state t { entry assign n := 5; } transition first s accept Go then t; } }",
            "A::p",
            "n",
        ),
        (
            f"part p {{ {N} perform action a {{ first start; then assign n := 1; "
            "then accept after 5 [SI::s]; then assign n := 2; then done; } }",
            "A::p",
            "n",
        ),
    ],
)
def test_a_value_that_awaits_an_action_is_not_judged(tool, members, subject, expression):
    seen = tool.evaluate(with_actions(members), subject, expression)
    assert cannot_tell(seen, "depends on an action")


@pytest.mark.parametrize(
    ("members", "expression", "value"),
    [
        (f"part p {{ {N} action a {{ {SET} }} }}", "fixed", 7),
        (f"part p {{ {N} /* assign n := 1; */ action a; }}", "twice", 0),
    ],
)
def test_a_value_that_no_action_sets_is_judged(tool, members, expression, value):
    assert has_value(tool.evaluate(with_actions(members), "A::p", expression), value)


@pytest.mark.parametrize(
    ("members", "expression"),
    [
        (f"part p {{ {N} perform action a {{ {SET} }} }}", "twice"),
        ("part p { calc def F { attribute t : Integer := 0; assign t := 10; t } }", "F()"),
    ],
)
def test_only_a_tool_that_ran_the_action_is_judged_on_its_effect(started, members, expression):
    question = (with_actions(members), "A::p", expression)
    for release in KERNELS:
        assert has_value(started(*release).evaluate(*question), 10)
    assert cannot_tell(started(*PILOT).evaluate(*question), "depends on an action")


# State machines

MACHINES = """package M {
    private import ScalarValues::*;
    item def Go;
    state def Timed {
        entry; then a; state a; state b; state c;
        transition first a accept after 5 [SI::s] then b;
        transition first a accept Go then c;
    }
    state def Watching {
        attribute level : Integer := 0;
        entry; then a; state a; state b; state c;
        transition first a accept when level > 0 then c;
        transition first a accept Go do assign level := 1 then b;
        transition first b accept when level > 0 then c;
    }
    state def Clocked {
        entry; then a; state a; state b;
        transition first a accept when localClock.currentTime > 3 then b;
    }
    state def Napping {
        entry; then a; state b; transition first a then b;
        state a { do action nap { first start; then accept after 5 [SI::s]; then done; } }
    }
    part poked {
        attribute pokes : Integer := 0;
        action poke { assign pokes := 1; }
        exhibit state s {
            entry; then a; state a; state b; transition first a accept when pokes > 0 then b;
        }
    }
}"""


@pytest.mark.parametrize(
    ("subject", "events", "words"),
    [
        ("M::Timed", [], "a timer is pending"),
        ("M::Napping", [], "a timer is pending"),
        ("M::Clocked", [], "reads the clock"),
        ("M::poked::s", [], "pokes depends on an action"),
        ("M::Timed", ["Go", "Og"], "Og; check the case's events"),
        ("M::Typo", [], "M::Typo; check the case's subject"),
    ],
)
def test_a_run_that_svt_cannot_finish_is_not_judged(kernel, subject, events, words):
    assert cannot_tell(kernel.run(MACHINES, subject, *events), words)


@pytest.mark.parametrize(
    ("subject", "events", "states"),
    [("M::Timed", ["Go"], "ac"), ("M::Watching", [], "a"), ("M::Watching", ["Go"], "abc")],
)
def test_a_run_that_time_could_not_change_is_judged(kernel, subject, events, states):
    assert kernel.run(MACHINES, subject, *events) == Visited(tuple(states))


# Output that an earlier adapter stored

STORED = json.loads(Path(__file__).with_name("kernel_adapter_1.json").read_text("utf-8"))


def reread(name):
    fields = STORED[name]["request"]
    request = Request(**fields | {"files": ("m.sysml",), "events": tuple(fields.get("events", ()))})
    stdout = "".join(f"{line}\n" for line in STORED[name]["stdout"])
    return KernelAdapter().observe(request, Output("", 0, stdout.encode()))


def test_stored_answers_that_were_right_read_the_same():
    assert has_value(reread("call"), 4)
    assert has_value(reread("performed"), 10)
    assert reread("timer-cancelled") == Visited(("a", "c"))
    assert isinstance(reread("division"), Declined)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("satisfy", "run the case again"),
        ("output", "depends on an action"),
        ("timer", "a timer is pending"),
        ("typo", "typo; check the case"),
        ("skipped-typo", "typo; check the case"),
        ("unparsed", "does not parse"),
    ],
)
def test_stored_answers_to_unfair_questions_are_no_longer_judged(name, words):
    assert cannot_tell(reread(name), words)
