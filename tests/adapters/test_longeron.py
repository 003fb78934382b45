"""The adapter for longeron, on the real package. All of it is slow, since the parser is."""

import json
import os
from dataclasses import replace
from fractions import Fraction

import pytest

from adapters.other_inputs import archive, requirement
from adapters.pilot_toolkit_support import Bench
from adapters.test_longeron_replies import RECORDINGS, recorded_controls
from slowness import slow
from svt_adapters.protocol import (
    ACTION_EXECUTION,
    CONVERT,
    REQUIREMENT_VERDICT,
    STATE_EXECUTION,
    STATE_SIMULATION,
    Checked,
    Completed,
    Decided,
    Declined,
    Evaluated,
    Format,
    Inconclusive,
    Lookup,
    NamedElement,
    Phase,
    Relation,
    Resolved,
    Simulated,
    Unsupported,
    VerdictKind,
    Visited,
)

pytestmark = [slow, pytest.mark.xdist_group("longeron")]

YARD = """\
package Yard {
    enum def Side { left; right; }
    part def Crate {
        attribute mass default 10;
        attribute size;
        attribute broken = nope;
        constraint light { mass < 20 }
        constraint odd { nope }
        assert not constraint huge { mass > 99 }
    }
    part heavy : Crate { attribute :>> mass = 30; }
    part truck { attribute limit = 5; part load : Crate { attribute :>> mass = 7; } }
    alias Box for Crate;
    part 'old one' : Box :> heavy;
    attribute weight :> heavy.mass;
    attribute list { attribute items = 1; }
    attribute count = 0;
    attribute echo = echo;
    part spoilt { attribute fine = 1; attribute ratio = 1 / 0; }
    action tally { assign count := 1; }

    requirement def Fits { subject crate : Crate; require constraint { crate.mass < 20 } }
    requirement unbound : Fits;
    requirement vacuous : Fits { subject crate = heavy; assume constraint { false } }
    requirement unknown { require constraint { nope } }
    requirement outer { requirement inner { require constraint { false } } }
    satisfy requirement claim : Fits by heavy;

    item def Go;
    state def Lamp {
        entry; then off;
        state off;
        state on { entry; then dim; state dim; }
        transition first off accept Go then on;
        transition first on accept Go then on;
        transition first on accept after 0.8 [SI::s] then off;
    }
    state def Tea {
        entry; then steeping;
        state steeping;
        transition first steeping accept after 2 [SI::min] then steeping;
    }
    part porch { state lamp : Lamp; }
}
"""


@pytest.fixture(scope="module")
def build(real_build):
    return real_build("longeron", "0.11.0")


@pytest.fixture(scope="module")
def longeron(build):
    with build.sandbox() as sandbox:
        yield Bench(build.adapter, build.tool, sandbox)


def test_it_passes_every_control(longeron):
    assert longeron.failed_controls() == {}


def test_the_recorded_replies_are_what_it_says(longeron):
    replies = {}
    for name, control in recorded_controls().items():
        longeron.put(control.request, control.files)
        replies[name] = json.loads(longeron.output.stdout)
    if os.environ.get("SVT_RENEW"):
        lines = (f"{json.dumps(name)}: {json.dumps(reply)}" for name, reply in replies.items())
        RECORDINGS.write_text("{\n" + ",\n".join(lines) + "\n}\n")
    assert replies == json.loads(RECORDINGS.read_text())


def test_an_unresolved_name_is_an_error_with_its_place_every_time(longeron):
    files = {"-a b.sysml": "package A { part def X; }", "b.sysml": "part x : A::X;\npart y : Nope;"}
    for _ in range(2):
        (error,) = longeron.errors(files)
        assert (error.phase, error.file, error.line) == (Phase.RESOLUTION, "b.sysml", 2)


def test_every_file_has_its_syntax_errors_reported(longeron):
    errors = longeron.errors({"a.sysml": "part a : ;", "b.sysml": "\npart b : ;"})
    assert {(e.phase, e.file, e.line) for e in errors} == {
        (Phase.SYNTAX, "a.sysml", 1),
        (Phase.SYNTAX, "b.sysml", 2),
    }


def test_the_library_is_attached_and_is_partial(longeron):
    assert longeron.errors("attribute m : ISQ::MassValue;") == []
    (error,) = longeron.errors("attribute v : ISQ::DynamicViscosityValue;")
    assert error.code == "unresolved-reference"


def test_a_bare_import_and_a_library_name_without_one_draw_warnings(longeron):
    found = longeron.ask("package A { import ISQ::*; attribute x : Real; }").diagnostics
    assert {(d.is_error, d.code) for d in found} == {
        (False, "bare-import"),
        (False, "stdlib-implicit-name"),
    }


def test_a_library_package_that_it_does_not_validate_is_not_accepted(longeron):
    assert isinstance(longeron.ask("library package L { part a : Nope; }"), Unsupported)


def test_kerml_is_rejected_for_its_syntax_but_never_accepted(longeron):
    (error,) = longeron.errors({"a.kerml": "class A"})
    assert (error.phase, error.file) == (Phase.SYNTAX, "a.kerml")
    assert isinstance(longeron.ask({"a.kerml": "class A;"}), Unsupported)
    assert isinstance(longeron.ask({"a.kerml": "class A;", "b.sysml": "part b : A;"}), Unsupported)
    assert isinstance(longeron.evaluate({"a.kerml": "class A;"}, None, "1"), Unsupported)


def test_without_semantics_it_claims_only_syntax_and_accepts_kerml(build):
    with build.sandbox() as sandbox:
        parser = Bench(build.adapter, replace(build.tool, options={"semantic": "off"}), sandbox)
        assert parser.worker.abilities.phases == {Phase.SYNTAX}
        assert parser.failed_controls() == {}
        assert parser.ask({"a.kerml": "class A;", "b.sysml": "part b : Nope;"}) == Checked()


@pytest.mark.parametrize(
    ("files", "kind"),
    [
        ({"empty.sysml": ""}, Checked),
        ({"bytes.sysml": b"package \xff;"}, Inconclusive),
        ({"notes.txt": "package A;"}, Unsupported),
        (requirement(1), Unsupported),
        (archive({"a.sysml": "package A;"}), Unsupported),
    ],
)
def test_an_odd_file_is_never_rejected(longeron, files, kind):
    answer = longeron.ask(files)
    assert isinstance(answer, kind)
    assert kind is not Checked or answer == Checked()


def test_nothing_carries_over_from_one_model_to_the_next(longeron):
    for number in (1, 2):
        model = f"package ScalarValues {{ attribute x = {number}; }}"
        assert longeron.evaluate(model, "ScalarValues", "x") == Evaluated(Fraction(number))
    assert longeron.errors("attribute y : ScalarValues::Real;") == []
    assert longeron.errors("attribute y :> ScalarValues::x;")


@pytest.mark.parametrize(
    ("subject", "expression", "value"),
    [
        ("Yard::heavy", "mass", 30),
        ("Yard", "heavy.mass", 30),
        (None, "Yard::heavy.mass", 30),
        (None, "Yard::heavy::mass", 30),
        ("Yard::truck", "load.mass + heavy.mass", 37),
        ("Yard::truck::load", "mass + limit", 12),
        ("Yard::Crate", "mass", 10),
        ("Yard::heavy", "light", False),
        ("Yard", "truck.load.light", True),
        ("Yard", "(1, 2)->collect { in heavy; heavy + 1 }", (2, 3)),
        ("Yard", "Side::left", NamedElement("Yard::Side::left")),
        ("Yard", "0.1 + 0.2", Fraction("0.30000000000000004")),
        ("Yard", "2 [SI::km] > 1 [km]", True),
    ],
)
def test_a_value_is_that_of_the_instance(longeron, subject, expression, value):
    answer = longeron.evaluate(YARD, subject, expression)
    assert answer == Evaluated(value)
    assert isinstance(answer.value, bool) == isinstance(value, bool)


@pytest.mark.parametrize(
    ("expression", "kind", "words"),
    [
        ("1 / 0", Declined, "ZeroDivisionError"),
        ("heavy.broken == null", Declined, "cannot resolve name 'nope'"),
        ("heavy.odd", Declined, "cannot resolve name 'nope'"),
        ("2 [SI::km] > 1 [SI::m]", Unsupported, "drops units"),
        ("true or nope", Inconclusive, "no element named nope"),
        ("heavy.nope", Inconclusive, "no element named heavy::nope"),
        ("1 +", Inconclusive, "cannot parse"),
        ("not heavy.size", Inconclusive, "declares no value for size"),
        ("heavy.huge", Inconclusive, "only negated"),
        ("echo", Inconclusive, "RecursionError"),
        ("spoilt.fine", Inconclusive, "cannot make an instance"),
        ("count", Inconclusive, "depends on an action"),
        ("notEmpty(list)", Inconclusive, "declaration of list"),
        ("heavy === truck", Inconclusive, "declaration of heavy"),
        ("(1, null)", Inconclusive, "holds a sequence or null"),
    ],
)
def test_what_it_did_not_work_out_is_no_value(longeron, expression, kind, words):
    answer = longeron.evaluate(YARD, "Yard", expression)
    assert isinstance(answer, kind)
    assert words in answer.reason


def test_a_false_assumption_passes_a_requirement(longeron):
    answer = longeron.ask(YARD, REQUIREMENT_VERDICT, subject="Yard::vacuous")
    assert answer == Decided(VerdictKind.PASS)


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("unknown", Declined),
        ("outer", Unsupported),
        ("claim", Unsupported),
        ("unbound", Inconclusive),
        ("heavy", Inconclusive),
        ("absent", Inconclusive),
    ],
)
def test_what_it_did_not_check_has_no_verdict(longeron, name, kind):
    assert isinstance(longeron.ask(YARD, REQUIREMENT_VERDICT, subject=f"Yard::{name}"), kind)


def test_it_shows_initial_nested_and_repeated_entries(longeron):
    events = ("Go", "Go", "after 0.7 [s]", "after 0.1 [s]")
    answer = longeron.ask(YARD, STATE_SIMULATION, subject="Yard::Lamp", events=events)
    assert answer == Simulated(("off", "on", "dim", "on", "dim", "off"), ("off",))
    assert longeron.ask(YARD, STATE_EXECUTION, subject="Yard::Lamp") == Visited(("off",))


@pytest.mark.parametrize(
    ("subject", "event", "kind", "words"),
    [
        ("Lamp", "Go", Inconclusive, "a timer is pending"),
        ("Lamp", "Stop", Inconclusive, "no element named Stop"),
        ("Lamp", "Go(speed=1)", Inconclusive, "check the case's events"),
        ("Tea", "after 130 [s]", Unsupported, "drops units"),
        ("porch", "Go", Unsupported, "not on an object"),
        ("porch::lamp", "Go", Unsupported, "not on an object"),
    ],
)
def test_a_run_that_proves_nothing_has_no_states(longeron, subject, event, kind, words):
    answer = longeron.ask(YARD, STATE_EXECUTION, subject=f"Yard::{subject}", events=(event,))
    assert isinstance(answer, kind)
    assert words in answer.reason


def test_it_runs_an_action_that_neither_waits_nor_has_an_object(longeron):
    def run(subject, **inputs):
        arguments = json.dumps({"inputs": inputs, "values": ["count"]})
        return longeron.ask(YARD, ACTION_EXECUTION, subject=f"Yard::{subject}", arguments=arguments)

    assert run("tally") == Completed({"count": Fraction(1)})
    assert isinstance(run("tally", nope="1"), Inconclusive)
    assert isinstance(run("porch"), Unsupported)


@pytest.mark.parametrize(
    ("action", "kind"),
    [
        ("action a : Nope { inout n := 1; }", Declined),
        ("action a { first start; then fork f; then b; action b; }", Unsupported),
        ("action a { fork f; action b; first start then f; first f then b; }", Completed),
    ],
)
def test_an_action_completes_only_if_its_definition_and_forks_were_run(longeron, action, kind):
    assert isinstance(longeron.ask(action, ACTION_EXECUTION, subject="a"), kind)


def test_references_lead_to_qualified_names(longeron):
    links = {
        Lookup("Yard::'old one'", Relation.TYPING): ("Yard::Crate",),
        Lookup("Yard::'old one'", Relation.SUBSETTING): ("Yard::heavy",),
        Lookup("Yard::heavy::mass"): ("Yard::Crate::mass",),
        Lookup("Yard::heavy::@1"): None,
        Lookup("Yard::absent"): None,
    }
    assert longeron.resolve(YARD, *links) == Resolved(tuple(links.values()))
    chain = Lookup("Yard::weight", Relation.SUBSETTING)
    assert isinstance(longeron.resolve(YARD, chain), Inconclusive)


def test_its_json_keeps_the_structure_and_loses_the_values(longeron):
    exported = longeron.export(YARD)
    assert exported.errors is None
    assert json.loads(longeron.detailed(YARD).content) == json.loads(exported.content)
    assert longeron.output.saved
    text = longeron.ask({"model.json": exported.content}, CONVERT, export=Format.TEXT).content
    assert "part heavy : Yard::Crate" in text
    assert "30" not in text
