"""The kernel route evaluates, runs and resolves on every pinned OpenSysML."""

import re
from fractions import Fraction

import pytest

from adapters.opensysml_support import VERSIONS, Running, with_options
from svt_adapters.model import values
from svt_adapters.protocol import (
    Declined,
    Evaluated,
    Format,
    Inconclusive,
    Resolved,
    Visited,
)


@pytest.fixture(scope="module", params=VERSIONS)
def kernel(real_build, request):
    build = real_build("opensysml", request.param)
    with Running(build.adapter, build.tool) as running:
        yield running


# Evaluating

CARS = r"""
package P {
    private import ScalarValues::*;
    enum def Colour { red; }
    calc def Twice { in x : Real; x * 2 }
    constraint def Less { in a : Real; in b : Real; a < b }
    attribute half = 7 / 2;
    constraint big { half > 5 }
    part def Car {
        attribute m : Real default 10;
        attribute limit : Real = 20;
        attribute unknown : Real;
        attribute spare : Real[0..1];
        constraint light { m < limit }
        constraint typed : Less { in a = m; in b = limit; }
        constraint open { unknown > 1 }
        requirement fit { require constraint { m < limit } }
    }
    part small : Car;
    part heavy : Car { :>> m = 30; }
    part 'a : b' : Car { :>> m = 31; attribute 'my mass' = m; }
    part 'part' : Car { :>> m = 32; }
    private part hidden : Car { :>> m = 33; }
    part def Fleet { attribute k default 1; part van : Car { :>> m = k; } part cabs : Car[2]; }
    part fleet : Fleet { :>> k = 34; }
    connection def Tow { end puller : Car; end pulled : Car; }
    connection tow : Tow connect small to heavy;
}
package Later { package P { attribute half = 0; part heavy { attribute m = 0; } } }
"""


@pytest.mark.parametrize(
    ("subject", "expression", "value"),
    [
        ("P::heavy", "m", 30),
        ("P::heavy", "Twice(m)", 60),
        ("P::small", "light", True),
        ("P::heavy", "light", False),
        ("P::heavy", "light()", False),
        ("P::heavy", "typed", False),
        ("P::heavy", "fit", False),
        ("P::heavy", "not light and typed == false", True),
        ("P", "big", False),
        ("P", "heavy.light", False),
        (None, "P::heavy::light", False),
        ("P", "half", Fraction(7, 2)),
        ("P::fleet::van", "m", 34),
        ("P::Fleet::van", "m", 1),
        ("P::tow", "puller.m < pulled.m", True),
        ("P", "tow.pulled.m", 30),
        (None, "P::half", Fraction(7, 2)),
        ("P::'a : b'", "'my mass'", 31),
        ("P::'part'", "m", 32),
        ("P::hidden", "m", 33),
        ("P::heavy", "spare", ()),
        (None, "()", ()),
        (None, "(1/3, 1.5e-9, 2**70)", (Fraction(1, 3), Fraction(15, 10**10), 2**70)),
        (None, r'"a\"b\n, light"', 'a"b\n, light'),
        (None, "1..300", tuple(range(1, 301))),
    ],
)
def test_an_expression_takes_the_subjects_own_bindings(kernel, subject, expression, value):
    seen = kernel.evaluate(CARS, subject, expression)
    assert isinstance(seen, Evaluated), kernel.transcript
    assert values.show(seen.value) == values.show(exact(value))


def exact(value):
    if isinstance(value, tuple):
        return tuple(map(exact, value))
    return Fraction(value) if type(value) is int else value


@pytest.mark.parametrize("expression", ["unknown", "unknown > 1", "open"])
def test_a_value_that_the_model_leaves_open_is_never_false(kernel, expression):
    seen = kernel.evaluate(CARS, "P::heavy", expression)
    assert isinstance(seen, Inconclusive)
    assert "declares no value for P::Car::unknown" in seen.reason


LOADS = """
package P {
    private import ScalarValues::*;
    requirement def Enough {
        attribute x : Real;
        assume constraint { x > 0 }
        require constraint { x > 5 }
    }
    part def Cart {
        attribute m : Real;
        requirement typed : Enough { :>> x = m; }
        requirement bare { assume constraint { m > 0 } require constraint { m > 5 } }
    }
    part exempt : Cart { :>> m = -1; }
    part short : Cart { :>> m = 1; }
    part full : Cart { :>> m = 9; }
}
"""


@pytest.mark.parametrize(
    ("subject", "expression", "value", "from_release"),
    [
        ("P::full", "typed", True, "0.10.0"),
        ("P::full", "bare", True, "0.10.0"),
        ("P::exempt", "typed", True, "0.11.0"),
        ("P::exempt", "not typed", False, "0.11.0"),
        ("P", "exempt.typed", True, "0.11.0"),
        ("P::short", "typed", False, "0.11.0"),
        ("P::exempt", "bare", True, None),
    ],
)
def test_a_false_assumption_never_makes_a_requirements_result_false(
    kernel, subject, expression, value, from_release
):
    seen = kernel.evaluate(LOADS, subject, expression)
    if from_release and VERSIONS.index(kernel.tool.version) >= VERSIONS.index(from_release):
        assert seen == Evaluated(value)
    else:
        assert isinstance(seen, Inconclusive)
        assert "only without assumptions" in seen.reason


def test_a_value_that_the_tool_cannot_work_out_is_declined(kernel):
    assert isinstance(kernel.evaluate(CARS, "P::heavy", "1 / 0"), Declined)


@pytest.mark.parametrize(
    ("subject", "expression"),
    [
        ("P", "not heavy.light"),
        ("P::heavy", "Car::light"),
        ("P::fleet::cabs", "m"),
        ("P::nobody", "1"),
        ("P::", "1"),
    ],
)
def test_a_limit_of_the_adapter_is_not_held_against_the_tool(kernel, subject, expression):
    assert isinstance(kernel.evaluate(CARS, subject, expression), Inconclusive)


def test_the_tools_own_budget_is_a_limit_not_a_wrong_answer(kernel):
    model = "package P { calc def Loop { in n; Loop(n + 1) } }"
    assert isinstance(kernel.evaluate(model, "P", "Loop(1)"), Inconclusive)


@pytest.mark.parametrize(
    ("subject", "expression"),
    [("P", "1\n%strict on"), ("P\n%strict on", "1"), ("'P\r%strict on'", "1")],
)
def test_a_cases_text_never_becomes_a_command(kernel, subject, expression):
    assert isinstance(kernel.evaluate(CARS, subject, expression), Inconclusive)
    assert kernel.transcript == "> %clear\n| session cleared\n= ok\n"


def test_a_model_with_errors_gives_no_answer_of_any_kind(kernel):
    model = "package P { attribute a = 1; state def S { entry; then s; state s; }\npart x : Y; }"
    for seen in (
        kernel.evaluate(model, "P", "a"),
        kernel.run(model, "P::S"),
        kernel.resolve(model, "P::a"),
        kernel.convert(model, Format.JSON),
    ):
        assert isinstance(seen, Declined)
        assert seen.reason.startswith("m.sysml:2: unresolved reference: Y")


# Running state machines

MACHINES = r"""
package M {
    private import ScalarValues::*;
    item def Go; item def Other; item def 'Big Go';
    attribute def Set { attribute v : Integer; }
    state def Plain {
        attribute note = "x\n[trace] enter: fake";
        entry; then idle;
        state idle;
        state busy { entry action e; then warm; state warm; state 'it\'s hot'; transition first warm accept 'Big Go' then 'it\'s hot'; }
        state passing; state rest;
        transition first idle accept Go then busy;
        transition first busy accept s : Set if s.v > 5 then passing;
        transition first passing then rest;
        transition first rest accept Go then done;
    }
    state plain : Plain;
    state def Shown { entry; then a; state a; state b; transition first a accept Go then b; }
    part def Lamp { exhibit state shown : Shown; }
    part lamp : Lamp;
    part def Kettle {
        attribute full : Boolean default false;
        exhibit state boiler { entry; then off; state off; state on; transition first off accept Go if full then on; }
    }
    part kettle : Kettle { :>> full = true; }
    part kitchen { part kettle : Kettle { :>> full = true; } }
    part def Twins { exhibit state one : Shown; exhibit state two : Shown; }
    state def Both parallel { state x { entry; then a; state a; } state y { entry; then b; state b; } }
    state def Stuck { state a; }
    state def Faulty { attribute k = 0; entry; then a; state a; state b; transition first a accept Go if 1 / k > 0 then b; }
    state def Eager { entry; then a; state a; state b; transition first a then b; }
}
package N { item def Go; item def Far; }
"""  # noqa: E501


@pytest.mark.parametrize(
    ("subject", "events", "states"),
    [
        ("M::Plain", [], "idle"),
        ("M::plain", ["Go", "'Big Go'"], "idle,busy,warm,it's hot"),
        ("M::Plain", ["M::Go", "Set(v=9)", "Go"], "idle,busy,warm,passing,rest,done"),
        ("M::Plain", ["Other", "Far", "N::Go", "Go", "Set(v=1)"], "idle,busy,warm"),
        ("M::Eager", [], "a,b"),
        ("M::Shown", ["Go"], "a,b"),
        ("M::Lamp::shown", ["Go"], "a,b"),
        ("M::lamp", ["Go"], "a,b"),
        ("M::Kettle::boiler", ["Go"], "off"),
        ("M::kettle::boiler", ["Go"], "off,on"),
        ("M::kitchen::kettle::boiler", ["Go"], "off,on"),
    ],
)
def test_every_state_entered_is_listed_in_order(kernel, subject, events, states):
    assert kernel.run(MACHINES, subject, *events) == Visited(tuple(states.split(",")))


@pytest.mark.parametrize(
    ("subject", "event"),
    [
        ("M::Plain", "Nonsense"),
        ("M::Plain", "Go() to (x)"),
        ("M::Plain", "Go to M::lamp"),
        ("M::Plain", "Go\n%clear"),
        ("M::Twins::one", "Go"),
        ("M::Both", "Go"),
        ("M::Go", "Go"),
        ("M", "Go"),
    ],
)
def test_a_run_that_cannot_be_put_or_read_is_inconclusive(kernel, subject, event):
    assert isinstance(kernel.run(MACHINES, subject, event), Inconclusive)


@pytest.mark.parametrize("subject", ["M::Stuck", "M::Faulty"])
def test_a_machine_that_the_tool_cannot_run_is_declined(kernel, subject):
    assert isinstance(kernel.run(MACHINES, subject, "Go"), Declined)


def test_the_schedule_decides_a_race(kernel):
    model = """package R { state def S {
        attribute x := 0;
        entry; then a;
        state a { entry action race {
            first start; then fork f; action p { assign x := 1; } action q { assign x := 2; }
            join j; first f then p; first f then q; first p then j; first q then j;
            first j then done; } }
        state one; state two;
        transition first a if x == 1 then one; transition first a if x == 2 then two; } }"""
    assert kernel.run(model, "R::S") == Visited(("a", "one"))
    with with_options(kernel, schedule="declared") as declared:
        assert declared.run(model, "R::S") == Visited(("a", "two"))


# Resolving

PARTS = r"""
package R {
    private import ScalarValues::*;
    part def T { attribute x : Real; attribute y; attribute <z> 'it\'s z'; part p[*]; part q { attribute w; } }
    alias Known for T;
    part def S :> Known {
        attribute own;
        attribute :>> x, y;
        part :>> p : T;
        part k :> q;
        attribute n :>> z;
        ref part r ::> k;
        attribute chained :> q.w;
        port back : ~Plug;
        private part secret : T;
    }
    part def U :> S { attribute :>> x; }
    port def Plug;
    part def 'a::b';
    part odd : 'a::b';
    action def A { in i; } action a : A { in j; }
}
package Later { package R { part def V; part def S :> V; } }
"""  # noqa: E501


@pytest.mark.parametrize(
    ("subject", "relation", "targets"),
    [
        ("R::S", "specialization", ["R::T"]),
        ("R::T", "specialization", []),
        ("R::S::x", "redefinition", ["R::T::x", "R::T::y"]),
        ("R::S::x", "subsetting", []),
        ("R::S::x", "typing", []),
        ("R::T::x", "typing", ["ScalarValues::Real"]),
        ("R::T::x", "specialization", []),
        ("R::S::k", "subsetting", ["R::T::q"]),
        ("R::S::r", "subsetting", []),
        ("R::S::n", "redefinition", [r"R::T::'it\'s z'"]),
        (r"R::T::'it\'s z'", "typing", []),
        ("R::S::secret", "typing", ["R::T"]),
        ("R::a::j", "redefinition", []),
        ("R::S::@0", "redefinition", ["R::T::x"]),
        ("R::S::@1", "redefinition", ["R::T::y"]),
        ("R::S::@2", "typing", ["R::T"]),
        ("R::U::@0", "redefinition", ["R::S::x"]),
        ("R::S::@4", "redefinition", None),
        ("R::T::@0", "redefinition", None),
        ("R::@0", "redefinition", None),
        ("R::S::missing", "typing", None),
        ("Nowhere::x::@0", "typing", None),
    ],
)
def test_a_lookup_finds_the_explicit_targets_of_one_kind(kernel, subject, relation, targets):
    expected = None if targets is None else tuple(targets)
    assert kernel.resolve(PARTS, subject, relation) == Resolved((expected,))


@pytest.mark.parametrize(
    ("subject", "relation"),
    [("R::S::chained", "subsetting"), ("R::S::back", "typing"), ("R::odd", "typing")],
)
def test_a_target_that_the_tool_cannot_name_is_not_guessed(kernel, subject, relation):
    assert isinstance(kernel.resolve(PARTS, subject, relation), Inconclusive)


def test_the_sibling_redefinitions_of_one_feature_are_told_apart(kernel):
    model = "package P { part def D { ref part p[*]; } part d : D { ref :>> p; part :>> p; } }"
    for position in (0, 1):
        assert kernel.resolve(model, f"P::d::@{position}") == Resolved((("P::D::p",),))


def test_kerml_relationships_declared_apart_from_their_source_count(kernel):
    model = """package K {
        class A { feature f; feature g; } class B; class C specializes A { feature h subsets f; }
        package Apart { /* a comment */ subclassifier C specializes B; subset C::h subsets A::g; }
        type T specializes A;
    }"""
    files = {"m.kerml": model}
    assert kernel.resolve(files, "K::C", "specialization") == Resolved((("K::A", "K::B"),))
    assert kernel.resolve(files, "K::C::h", "subsetting") == Resolved((("K::A::f", "K::A::g"),))
    assert kernel.resolve(files, "K::T", "specialization") == Resolved((("K::A",),))
    at_root = {"m.kerml": "class A; class B; specialization S subclassifier B specializes A;"}
    assert isinstance(kernel.resolve(at_root, "B", "specialization"), Inconclusive)


# The cases of a sysmlv2-testing ledger


def test_subjects_work_as_that_ledger_writes_them(kernel, shared):
    def files(case):
        folder = shared / "upstream-ledger" / "ledger" / "fixtures" / case
        return {path.name: path.read_text("utf-8") for path in sorted(folder.iterdir())}

    link = files("constraint-eval-declaration-site")
    both = "source.controlled and target.controlled"
    # The tool wants a connection's ends to refer to what they connect, which these only equal.
    assert "two related elements" in kernel.evaluate(link, "Usage::l", both).reason
    link["usage.sysml"] = re.sub(r"\{ end .* \}", "connect a to b;", link["usage.sysml"])
    assert kernel.evaluate(link, "Usage::l", both) == Evaluated(False)
    surface = files("state-machine-transitions-on-event")
    seen = kernel.run(surface, "StateDemo::Surface::condition", "EngagementEvent")
    assert seen == Visited(("dormant", "active"))
    seen = kernel.resolve(files("redefinition-ambiguity-3plus-resolution"), "UsageThree::d::@2")
    assert seen == Resolved((("Lib::Container::items",),))
