"""The adapter for mercurio, on the real package."""

import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adapters.other_inputs import archive, requirement
from adapters.pilot_toolkit_support import Bench, damaged
from svt.methods import controls_for
from svt_adapters import wire
from svt_adapters.protocol import (
    Checked,
    Crashed,
    Declined,
    Died,
    Inconclusive,
    Lookup,
    Output,
    Phase,
    Relation,
    Resolved,
    Unsupported,
)
from svt_adapters.sandbox import Sandbox

pytestmark = pytest.mark.xdist_group("mercurio")

YARD = """\
package Yard {
    part def Crate { attribute mass; attribute size; attribute hue; }
    part def Tub :> Crate, Items::Item;
    port def Tap;
    part def 'é'; part 'heavy one' : Crate {
        private attribute label : ScalarValues::String;
        attribute :>> size, mass;
        attribute tint redefines hue;
    }
    part spare :> 'heavy one';
    part twice : Tub, Crate;
    attribute drop :> ISQ::length;
    attribute unit :> SI::kg;
    port inlet : ~Tap;
    state def Lamp { state lit; state bright :> lit; }
    action def Load { in cargo : Tub; action load; }
    requirement def Fits { subject box : Tub; }
    part def Van { part load : Tub; action drive; }
    part van : Van { part :>> load defined by Tub; perform action go :> drive; }
    part plain defined by Parts::Part;
    part dropped defined by Tub;
    requirement fits : Fits { subject :>> box; }
}
part loose : Yard::Tub;
part looser :> loose;
"""


@pytest.fixture(scope="module")
def build(real_build):
    return real_build("mercurio", "0.85.0")


@pytest.fixture(scope="module")
def mercurio(build):
    with build.sandbox() as sandbox:
        yield Bench(build.adapter, build.tool, sandbox)


@pytest.fixture(scope="module")
def real_outputs(mercurio):
    return mercurio.real_outputs()


def with_reply(bench, **changes):
    """The observation of the last answer, had these parts of it been different."""
    reply = json.dumps(json.loads(bench.output.stdout) | changes).encode()
    return bench.adapter.observe(bench.request, replace(bench.output, stdout=reply))


def test_it_passes_every_control_and_would_fail_that_of_validation(mercurio):
    assert mercurio.failed_controls() == {}
    assert mercurio.worker.runtime.startswith("mercurio 0.85.0 ")
    more = replace(mercurio.worker.abilities, phases=frozenset(Phase))
    failed = [c.name for c in controls_for(more) if c.fault(more, mercurio.put(c.request, c.files))]
    assert failed == ["rejects a validation fault"]


@pytest.mark.parametrize(
    ("member", "phase", "line"),
    [
        ("part def A }", Phase.SYNTAX, 2),
        ("part def é;", Phase.SYNTAX, 2),
        ("/* never closed", Phase.SYNTAX, None),
        ("part a : Nope;", Phase.RESOLUTION, 2),
        ("attribute a = nope + 1;", Phase.RESOLUTION, 2),
        ("attribute a = 99999999999999999999;", None, 2),
        ("part def A; part def A;", None, None),
        ("action def A { attribute n; assign n := 1; }", None, None),
    ],
)
def test_an_error_has_a_phase_and_a_line_only_where_they_are_known(mercurio, member, phase, line):
    (error,) = mercurio.errors(f"package P {{\n{member}\n}}")
    assert (error.phase, error.line, error.rules) == (phase, line, ())


@pytest.mark.parametrize("member", ["part a : ;", "this is not sysml at all;", "import Nope::*;"])
def test_a_fault_that_it_lets_through_is_an_acceptance(mercurio, member):
    assert mercurio.ask(f"package P {{ {member} }}") == Checked()


@pytest.mark.parametrize("fault", ["part b : Nope;", "part def B }"])
@pytest.mark.parametrize("faulty", ["-a file.sysml", "z.sysml"])
def test_an_error_is_traced_to_its_file_among_several(mercurio, fault, faulty):
    files = {
        "-a file.sysml": "package A { part a : M::T; }",
        "m.sysml": "package M { part def T; }",
        "z.sysml": "package Z;",
    }
    assert mercurio.ask(files) == Checked()
    (error,) = mercurio.errors(files | {faulty: f"package F {{\n\n part t : M::T; {fault} }}"})
    assert (error.file, error.line) == (faulty, 3)


def test_a_file_that_it_would_pass_over_or_obey_is_not_sent(mercurio):
    others = [{"k.kerml": "class }"}, {".project.json": "{}"}, requirement(subjects=1)]
    for files in (*others, archive({"m.sysml": "package P;"})):
        assert isinstance(mercurio.ask({"a.sysml": "package A;", **files}), Unsupported)
        assert mercurio.output.stdout == b""


def test_acceptance_needs_every_file_compiled_against_the_embedded_library(mercurio):
    assert mercurio.ask({"a.sysml": "package A;", "empty.sysml": ""}) == Checked()
    partial = {"metadata": {"merged_sources": [{"parsed_from": "a.sysml"}]}}
    assert isinstance(with_reply(mercurio, model=partial), Inconclusive)
    assert isinstance(with_reply(mercurio, library="file:other.json"), Inconclusive)


def test_a_fault_of_usage_is_no_rejection(mercurio):
    assert "valid UTF-8" in mercurio.ask(b"package P; // \xff").reason
    usage = with_reply(mercurio, error="workspace contains no .sysml files: .")
    assert isinstance(usage, Inconclusive)


def test_a_panic_is_a_crash_and_a_fault_of_the_bridge_is_not(mercurio):
    mercurio.ask("package P;")
    for kind, observation in (("PanicException", Crashed), ("OSError", Inconclusive)):
        raised = {"type": kind, "message": "expected `;` at 1:1-1:1"}
        assert isinstance(with_reply(mercurio, raised=raised), observation)


def test_no_variable_or_project_file_changes_its_library_and_deep_nesting_is_a_crash(build):
    variables = {"MERCURIO_STDLIB_LOCATOR": "file:absent.json", "MERCURIO_STDLIB_PATH": "absent"}
    with Sandbox(variables=variables) as sandbox:
        (sandbox.folder / ".project.json").write_text("not a project")
        bench = Bench(build.adapter, build.tool, sandbox)
        assert bench.ask("package P { attribute a : ScalarValues::Real; }") == Checked()
        with pytest.raises(Died):
            bench.ask("package A {" * 50_000 + "}" * 50_000)


def test_one_model_leaves_nothing_for_the_next(mercurio):
    user = "package U { part u : Gone::Thing; }"
    before = mercurio.errors(user)
    assert (
        mercurio.ask({"g.sysml": "package Gone { part def Thing; }", "u.sysml": user}) == Checked()
    )
    assert mercurio.errors(user) == before != []


@pytest.mark.parametrize(
    ("subject", "relation", "targets"),
    [
        ("Yard::Tub", Relation.SPECIALIZATION, ("Yard::Crate", "Items::Item")),
        ("Yard::'heavy one'", Relation.TYPING, ("Yard::Crate",)),
        ("Yard::'heavy one'::label", Relation.TYPING, ("ScalarValues::String",)),
        ("Yard::'heavy one'::label", Relation.REDEFINITION, ()),
        ("Yard::'heavy one'::size", Relation.SUBSETTING, ()),
        ("Yard::'heavy one'::@1", Relation.REDEFINITION, ("Yard::Crate::mass",)),
        ("Yard::'heavy one'::@2", Relation.REDEFINITION, ("Yard::Crate::hue",)),
        ("Yard::'heavy one'::@3", Relation.REDEFINITION, None),
        ("Yard::spare", Relation.SUBSETTING, ("Yard::'heavy one'",)),
        ("Yard::drop", Relation.SUBSETTING, ("ISQBase::length",)),
        ("Yard::inlet", Relation.TYPING, ("Yard::Tap::'~Tap'",)),
        ("Yard::Lamp::bright", Relation.SUBSETTING, ("Yard::Lamp::lit",)),
        ("Yard::Load::cargo", Relation.TYPING, ("Yard::Tub",)),
        ("looser", Relation.SUBSETTING, ("loose",)),
        ("Yard::absent", Relation.TYPING, None),
    ],
)
def test_a_lookup_gives_the_written_targets_without_the_defaults(
    mercurio, subject, relation, targets
):
    assert mercurio.resolve(YARD, Lookup(subject, relation)) == Resolved((targets,))


@pytest.mark.parametrize(
    ("subject", "relation"),
    [
        ("Yard::Crate", Relation.SPECIALIZATION),
        ("Yard::spare", Relation.TYPING),
        ("Yard::Load::load", Relation.TYPING),
        ("Yard::twice", Relation.TYPING),
        ("Yard::unit", Relation.SUBSETTING),
        ("Yard::fits::box", Relation.REDEFINITION),
        ("Yard::fits::box", Relation.SUBSETTING),
        ("Yard::van::load", Relation.TYPING),
        ("Yard::van::go", Relation.SUBSETTING),
        ("Yard::plain", Relation.TYPING),
    ],
)
def test_a_target_that_is_implied_inferred_or_not_shown_is_no_answer(mercurio, subject, relation):
    assert "is explicit" in mercurio.resolve(YARD, Lookup(subject, relation)).reason


def test_a_type_that_it_drops_shows_as_its_default(mercurio):
    answer = mercurio.resolve(YARD, Lookup("Yard::dropped", Relation.TYPING))
    assert answer == Resolved((("Parts::Part",),))


def test_a_dot_in_a_name_is_not_taken_for_a_qualifier(mercurio):
    model = "package P { part def 'A.B'; part x : 'A.B'; }"
    assert "ambiguous" in mercurio.resolve(model, Lookup("P::x", Relation.TYPING)).reason


def test_a_lookup_in_a_model_that_it_rejects_is_declined(mercurio):
    assert isinstance(mercurio.resolve("package P { part a : Nope; }", Lookup("P::a")), Declined)


@settings(max_examples=200)
@given(data=st.data())
def test_damaged_output_never_raises(build, real_outputs, data):
    request, output = data.draw(st.sampled_from(real_outputs))
    observation = build.adapter.observe(request, data.draw(damaged(output)))
    stored = wire.loads(wire.dumps(wire.observation_to_json(observation)))
    assert wire.observation_from_json(stored) == observation


@pytest.mark.parametrize("stdout", [b"", b"{}", b"[]", b'{"error": ""}'])
def test_silence_is_never_acceptance(build, real_outputs, stdout):
    for request, _ in real_outputs:
        assert isinstance(build.adapter.observe(request, Output("", 0, stdout)), Inconclusive)
