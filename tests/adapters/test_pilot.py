"""The Pilot adapter, on the real jars."""

import json
import re
import threading
from dataclasses import replace
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adapters.other_inputs import archive, as_file, definition, id_of, requirement
from adapters.pilot_toolkit_support import LINKED, LINKS, Bench, damaged
from slowness import slow
from svt.methods.cycle.comparator import judge_trip
from svt.methods.cycle.trips import Stop
from svt_adapters import wire
from svt_adapters.model import values
from svt_adapters.model.library import element_ids
from svt_adapters.protocol import (
    CONVERT,
    EXPORT_LIBRARY,
    STATE_EXECUTION,
    STRUCTURAL_CHECK,
    Checked,
    Crashed,
    Declined,
    Detail,
    Died,
    Evaluated,
    Exported,
    Format,
    Inconclusive,
    Interrupted,
    Lookup,
    Output,
    Phase,
    Relation,
    Request,
    Resolved,
    ToolUnavailable,
    Unsupported,
)
from svt_adapters.sandbox import Sandbox
from svt_adapters.tools.pilot.adapter import PilotAdapter

pytestmark = pytest.mark.xdist_group("pilot")
NAME = "pilot-implementation"
NOTHING = "00000000-0000-4000-8000-000000000000"

DEPOT = """\
private import ScalarValues::*;
package Depot {
    calc def Twice { in x : Real; x * 2 }
    enum def Colour { red; green; }
    attribute paint : Colour = Colour::red;
    private attribute shelf = 4;
    part def Box {
        attribute mass : Real default 10.0;
        attribute limit : Real = 20.0;
        attribute free : Real = limit - mass;
        attribute shelf = 5;
        attribute unset : Real;
        constraint fits { mass < limit }
        ref sameAsFits = fits;
        part lid { attribute share : Real = mass / 2; constraint light { share < 10 } }
    }
    part good : Box;
    part bad : Box { :>> mass = 60.0; }
    part 'odd one' : Box { attribute 'its label' = "a \\"b\\"\\n"; }
}
"""


@pytest.fixture
def pilot(warm_pilot):
    return warm_pilot


@pytest.fixture(scope="module")
def older(real_build):
    build = real_build(NAME, "0.56.0")
    with build.sandbox() as sandbox:
        yield Bench(build.adapter, build.tool, sandbox)


@pytest.fixture(params=["pilot", pytest.param("older", marks=slow)])
def release(request):
    return request.getfixturevalue(request.param)


def test_each_release_passes_every_control(release):
    assert release.failed_controls() == {}
    assert release.worker.runtime.startswith("Java ")


@pytest.mark.parametrize(
    ("fault", "phase"),
    [
        ("import ScalarValues::*;", Phase.SYNTAX),
        ("part wheel : Missing;", Phase.RESOLUTION),
        ("requirement def R { subject a; subject b; }", Phase.VALIDATION),
    ],
)
def test_a_fault_has_its_place_and_one_phase_whatever_follows_from_it(pilot, fault, phase):
    name = "it's #1 100%é.sysml"
    errors = pilot.errors({"fine.kerml": "package K;", name: f"package P {{\n{fault}\n}}"})
    placed = [each for each in errors if each.phase]
    assert {each.phase for each in placed} == {phase}
    assert (placed[0].file, placed[0].line) == (name, 2)


def test_duplicate_names_are_only_a_warning(pilot):
    checked = pilot.ask("package P { part a; part a; }")
    assert {(each.is_error, each.phase) for each in checked.diagnostics} == {
        (False, Phase.VALIDATION)
    }


@pytest.mark.parametrize("model", ["", "part def A :> B; part def B :> A;", "part x[5..2];"])
def test_what_the_pilot_overlooks_is_reported_as_accepted(pilot, model):
    assert pilot.ask(model) == Checked(())


def test_both_languages_refer_to_each_other_in_any_order(pilot):
    files = {
        "a.sysml": "package S { attribute def Tag; attribute code : K::Code; }",
        "b.kerml": "package K { datatype Code; feature tag : S::Tag; }",
    }
    assert pilot.ask(files) == Checked(())


def test_a_later_file_hides_an_earlier_package_of_the_same_name(pilot):
    first, second = {"a.sysml": "package P { part def A; }"}, {"b.sysml": "package P;"}
    user = {"c.sysml": "part a : P::A;"}
    assert pilot.errors(first | second | user)
    assert not pilot.errors(second | first | user)


def test_a_case_does_not_see_the_one_before(pilot):
    assert not pilot.errors("package Earlier { part def A; }")
    assert pilot.errors("part a : Earlier::A;")


def test_an_evaluation_that_damages_the_library_does_not_affect_the_next(pilot):
    model = "package Sums { private import RealFunctions::sum; }"
    assert isinstance(pilot.evaluate(model, "Sums", "sum((1.5, 2, 4))"), Declined)
    assert pilot.evaluate(model, "Sums", "sum(())") == Evaluated(Fraction(0))


def test_a_case_with_its_own_scalar_values_leaves_the_library_whole(pilot):
    # No other test touches this part of the library, so it is first linked here.
    user = "package U { attribute x : ISQAcoustics::SoundEnergyDensityValue { :>> num = 1; } }"
    own = "package ScalarValues { attribute def Own; } attribute o : ScalarValues::Own;"
    typing = Lookup("ISQAcoustics::SoundEnergyDensityValue::num", Relation.TYPING)
    assert not [
        each for each in pilot.errors({"a.sysml": own, "b.sysml": user}) if each.file == "a.sysml"
    ]
    assert pilot.resolve(user, typing) == Resolved((("ScalarValues::Real",),))
    assert pilot.errors("attribute o : ScalarValues::Own;")


def test_the_same_case_gives_the_same_bytes(pilot):
    model = "package P { part a : X; part a : Y; attribute b : Z; }"
    pilot.ask(model)
    first = pilot.output
    pilot.ask(model)
    assert pilot.output == first


@slow
def test_a_throw_is_a_crash_and_only_in_the_release_that_throws(shared, pilot, older):
    model = next((shared / "omg-examples").rglob("ConnectionTest.sysml")).read_bytes()
    assert older.ask(model) == Crashed(
        "java.lang.IllegalArgumentException: Qualified name cannot be null"
    )
    assert isinstance(pilot.ask(model), Checked)


def test_a_throw_that_xtext_reports_as_an_error_is_no_rejection(pilot):
    model = """package P {
        class A { feature x; feature y; }
        assoc L { end feature a : A crosses b.x crosses b.y; end feature b : A; }
    }"""
    assert isinstance(pilot.ask({"model.kerml": model}), Crashed)
    assert b"Error executing EValidator" in pilot.output.stdout


def test_a_stack_overflow_is_a_crash_and_the_worker_lives_on(pilot):
    assert pilot.ask("package a {" * 5000 + "}" * 5000) == Crashed("java.lang.StackOverflowError")
    assert pilot.ask("part def X;") == Checked(())


def test_a_missing_file_is_no_rejection_and_its_path_is_relative(pilot):
    assert isinstance(pilot.put(Request(STRUCTURAL_CHECK, ("absent.sysml",)), {}), Crashed)
    assert b"./absent.sysml" in pilot.output.stdout
    assert pilot.sandbox.folder.name.encode() not in pilot.output.stdout


@pytest.mark.parametrize("name", ["notes.txt", "model.SysML", "model.json"])
def test_a_file_of_another_kind_does_not_count_against_the_pilot(pilot, name):
    assert isinstance(pilot.ask({name: "package P;"}), Inconclusive)


def test_what_the_pilot_cannot_do_is_unsupported(pilot):
    assert isinstance(pilot.ask("state def S;", STATE_EXECUTION, subject="S"), Unsupported)
    assert isinstance(pilot.ask("package P;", CONVERT, export=Format.TEXT), Unsupported)


@pytest.mark.parametrize(
    ("subject", "expression", "value"),
    [
        ("Depot::good", "fits", True),
        ("Depot::bad", "fits", False),
        ("Depot::bad", "not (fits) and not fits()", True),
        ("Depot::bad", "free", Fraction(-40)),
        ("Depot::bad", "Twice(mass)", Fraction(120)),
        ("Depot::bad", "shelf", Fraction(5)),
        ("Depot::bad::lid", "share", Fraction(30)),
        ("Depot", "shelf", Fraction(4)),
        ("Depot", "good.lid.light and not bad.lid.light", True),
        ("Depot", "1 istype Integer", True),
        ("Depot::'odd one'", "'its label'", 'a "b"\n'),
        (None, "Depot::bad.fits", False),
        (None, '(7 / 2, "true", true)', (Fraction(7, 2), "true", True)),
        (None, "null", ()),
        (None, "1 / 0", ()),
        (None, "2147483647 + 1", Fraction(-(2**31))),
        (None, "0.1 + 0.2", Fraction("0.30000000000000004")),
    ],
)
def test_expressions_work_as_authors_write_them(pilot, subject, expression, value):
    observed = pilot.evaluate(DEPOT, subject, expression)
    assert observed == Evaluated(value)
    assert type(observed.value) is type(value)


@pytest.mark.parametrize(
    ("subject", "expression", "shown"),
    [
        ("Depot", "paint", "Depot::Colour::red"),
        ("Depot::bad", "sameAsFits", "Depot::Box::fits"),
        ("Depot", "bad meta SysML::PartUsage", "Depot::bad"),
        ("Depot", "5 [SI::kg]", "5 [SI::kilogram]"),
        ("Depot", "2.5 [SI::m / SI::s ^ -2]", "2.5 [SI::metre/(SI::second^-2)]"),
    ],
)
def test_an_element_and_a_quantity_are_read_by_their_full_names(pilot, subject, expression, shown):
    assert values.show(pilot.evaluate(DEPOT, subject, expression).value) == shown


@pytest.mark.parametrize(
    ("subject", "expression", "kind"),
    [
        ("Depot::bad", "unset", Inconclusive),
        ("Depot::bad", "unset > 1", Inconclusive),
        ("Depot::absent", "1", Inconclusive),
        ("Depot", "(2 + 3) [SI::kg]", Declined),
        ("Depot", "(5 [SI::kg]).mRef", Inconclusive),
        ("Depot", "1e308 * 10", Inconclusive),
        ("Depot", "3000000000", Inconclusive),
        ("Depot", "absent", Inconclusive),
        ("Depot", "1 } calc { 2", Inconclusive),
        ("Depot", "attribute z = 1; z", Inconclusive),
        ("Depot::'unclosed", "1", Inconclusive),
    ],
)
def test_what_the_pilot_did_not_work_out_is_never_a_value(pilot, subject, expression, kind):
    observed = pilot.evaluate(DEPOT, subject, expression)
    assert type(observed) is kind
    assert "model.sysml" not in observed.reason


def test_a_model_with_errors_is_declined_with_their_cause(pilot):
    model = "package P { part a : Missing; }"
    declined = Declined("model.sysml:1: Couldn't resolve reference to Type 'Missing'.")
    assert pilot.evaluate(model, "P", "1") == declined
    assert pilot.resolve(model, Lookup("P::a")) == declined
    assert pilot.export(model) == declined


def test_lookups_follow_written_relationships_to_true_names(pilot):
    assert dict(zip(LINKS, pilot.resolve(LINKED, *LINKS).targets, strict=True)) == LINKS


def outline(exported):
    """Each element's kind and name, and the ids that it specializes."""
    return {
        each["@id"]: (each["@type"], each.get("qualifiedName"), each.get("general"))
        for each in json.loads(exported.content)
    }


def test_an_export_is_flat_repeatable_and_has_only_stubs_of_the_library(pilot):
    model = "package P { attribute x : ScalarValues::Real; }"
    first = outline(pilot.export(model))
    assert {name for _, name, _ in first.values()} == {None, "P", "P::x", "ScalarValues::Real"}
    assert first["14c0aa22-5489-59b5-b438-ded26e83ba31"][1] == "ScalarValues::Real"
    assert outline(pilot.export(model)) == first


def test_json_comes_back_linked_to_the_library_even_without_stubs(pilot):
    exported = pilot.export("package P { attribute x : ISQ::MassValue { :>> num = 2; } }")
    own = [each for each in json.loads(exported.content) if not each["isLibraryElement"]]
    for elements in (own, own[::-1]):
        again = pilot.export({"model.json": "\ufeff" + json.dumps(elements)})
        assert outline(again) == outline(exported)
    assert "ISQBase::MassValue::num" in again.content
    assert pilot.errors("attribute y :> P::x;")


@pytest.mark.parametrize(
    ("type_", "error"),
    [
        ("Weight", "P::a: An occurrence, item or part must be typed by occurrence definitions."),
        (NOTHING, f"P::a: the type of a FeatureTyping refers to nothing: {NOTHING}"),
        ("no-uuid", "P::a: the type of a FeatureTyping refers to nothing: no-uuid"),
    ],
)
def test_an_import_with_a_wrong_type_is_converted_and_invalid(pilot, release, type_, error):
    exported = pilot.export("package P { part def A; attribute def Weight; part a : A; }")
    ids = {each.get("declaredName"): each["@id"] for each in json.loads(exported.content)}
    elements = [
        json.dumps(each).replace(ids["A"], ids.get(type_, type_))
        if each["@type"] == "FeatureTyping"
        else json.dumps(each)
        for each in json.loads(exported.content)
    ]
    assert release.export({"model.json": f"[{','.join(elements)}]"}).errors == (error,)


@pytest.mark.parametrize(
    "files",
    [
        DEPOT,
        LINKED,
        "part def A { part b : B; } part def B { part c; } part a : A { part :>> b { :>> c; } }",
        {"m.kerml": "class A { feature x; } feature a : A; feature y = a.x; typing y : A;"},
    ],
)
def test_the_pilots_own_export_of_a_valid_model_is_valid(pilot, files):
    exported = pilot.export(files)
    assert exported.errors == pilot.export({"model.json": exported.content}).errors == ()


def test_a_reference_that_the_reader_has_no_use_for_is_not_dangling(pilot):
    exported = pilot.export("package P { private import ScalarValues::Real; }")
    elements = [
        each | {"importedMembership": {"@id": NOTHING}} if "importedMembership" in each else each
        for each in json.loads(exported.content)
    ]
    assert NOTHING in json.dumps(elements)
    assert pilot.export({"model.json": json.dumps(elements)}).errors == ()


def test_a_stored_import_that_was_never_validated_is_a_marked_pass(pilot):
    first = pilot.export("package P { part def A; part a : A; }")

    def judged(again):
        judgement = judge_trip([Stop("p", Format.JSON, first), Stop("p", None, again)], "lossless")
        return judgement.outcome, judgement.unchecked

    assert judged(pilot.export({"model.json": first.content})) == ("passed", ("facts",))
    reply = json.loads(pilot.output.stdout)
    old = json.dumps({key: reply[key] for key in ("messages", "checked", "elements")})
    stored = pilot.adapter.observe(pilot.request, Output("convert", stdout=old.encode()))
    assert judged(stored) == ("passed", ("facts", "validity after import"))
    assert wire.observation_to_json(stored) == {"kind": "exported", "content": stored.content}


@slow
def test_the_pilot_reads_what_the_toolkit_writes(pilot, real_build):
    build = real_build("sysml-toolkit-sdk", "0.1.0")
    with build.sandbox() as sandbox:
        exported = Bench(build.adapter, build.tool, sandbox).export(DEPOT)
    again = pilot.export({"model.json": exported.content})
    assert isinstance(again, Exported)
    assert {"Depot::bad::mass", "ScalarValues::Real"} <= {n for _, n, _ in outline(again).values()}


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("package P;", Inconclusive),
        ("", Inconclusive),
        ('[{"@id": "p", "@type": "Package"}]', Declined),
        (
            '[{"@id": "00000000-0000-4000-8000-000000000000", "@type": "OwningMembership",'
            ' "ownedRelatedElement": [{"@id": "14c0aa22-5489-59b5-b438-ded26e83ba31"}]}]',
            Inconclusive,
        ),
    ],
)
def test_json_that_cannot_be_loaded_gives_no_export(pilot, text, kind):
    assert type(pilot.export({"model.json": text})) is kind


def test_observing_damaged_output_never_raises(pilot):
    pairs = pilot.real_outputs()

    @settings(max_examples=400)
    @given(st.data())
    def survives(data):
        request, output = data.draw(st.sampled_from(pairs))
        observed = pilot.adapter.observe(request, data.draw(damaged(output)))
        stored = wire.loads(wire.dumps(wire.observation_to_json(observed)))
        assert wire.observation_from_json(stored) == observed

    survives()


def thrown(kind, frame):
    return {"thrown": [{"type": kind, "frames": ["java.base/java.util.List.get()", frame]}]}


@pytest.mark.parametrize(
    "reply",
    [
        {},
        {"issues": []},
        {"issues": [], "checked": ["other.sysml"]},
        thrown("java.lang.OutOfMemoryError", "org.omg.sysml.Anything.run()"),
        thrown("java.lang.NullPointerException", "svt.glue.Workspace.find()"),
    ],
)
def test_an_unfinished_check_or_a_fault_of_ours_is_inconclusive(reply):
    output = Output("check", stdout=json.dumps(reply).encode())
    observed = PilotAdapter().observe(Request(STRUCTURAL_CHECK, ("model.sysml",)), output)
    assert isinstance(observed, Inconclusive)


@pytest.mark.parametrize(
    ("kind", "frame", "words"),
    [
        ("java.lang.OutOfMemoryError", "org.omg.sysml.Anything.run()", "memory limit"),
        ("java.lang.NullPointerException", "svt.glue.Workspace.find()", "glue"),
    ],
)
def test_a_throw_that_is_no_crash_ends_the_worker(pilot, monkeypatch, kind, frame, words):
    output = Output("check", stdout=json.dumps(thrown(kind, frame)).encode())
    monkeypatch.setattr(pilot.worker._child, "exchange", lambda *_: output)
    with pytest.raises(Interrupted, match=words) as raised:
        pilot.ask("package P;")
    assert (type(raised.value), raised.value.output) == (Interrupted, output)


@slow
def test_a_pilot_without_its_library_does_not_start(real_build, tmp_path):
    build = real_build(NAME, "0.57.0")
    with Sandbox() as sandbox, pytest.raises(ToolUnavailable, match="no standard library"):
        build.adapter.start(replace(build.tool, library=tmp_path), sandbox)


def test_a_file_that_is_not_the_jar_does_not_start(real_build, tmp_path):
    build = real_build(NAME, "0.57.0")
    (tmp_path / "other.jar").write_text("no jar")
    with Sandbox() as sandbox, pytest.raises(ToolUnavailable, match=r"glue for other\.jar"):
        build.adapter.start(replace(build.tool, binary=tmp_path / "other.jar"), sandbox)


@slow
def test_closing_the_sandbox_ends_a_request(real_build):
    build = real_build(NAME, "0.57.0")
    long = "".join(
        f"package P{n} {{ private import ISQ::*; part p : Absent; }}" for n in range(5000)
    )
    with build.sandbox() as sandbox:
        bench = Bench(build.adapter, build.tool, sandbox)
        threading.Timer(0.2, sandbox.close).start()
        with pytest.raises(Died):
            bench.ask(long)


# Exports with details, and JSON as the model

CART = """\
package Cart {
    part def Frame { attribute mass = 2; }
    part def Body :> Frame { part a; part b; bind a = b; }
}
"""


def by_name(exported):
    return {element.get("qualifiedName"): element for element in json.loads(exported.content)}


def test_a_detailed_export_is_saved_with_implied_relationships_and_lines(pilot):
    exported = pilot.detailed({"my cart.sysml": CART}, *Detail)
    assert exported.content == pilot.output.saved.decode()
    assert b"@type" not in pilot.output.stdout
    assert str(pilot.sandbox.folder) not in exported.content
    elements, named = json.loads(exported.content), by_name(exported)
    general = [e["general"]["@id"] for e in elements if e.get("isImplied") and "general" in e]
    assert set(element_ids(["Parts", "Part"])) & set(general)
    assert {"@id": named["Cart::Frame::mass"]["@id"]} in named["Cart::Body"]["inheritedFeature"]
    assert exported.places.keys() == {element["@id"] for element in elements}
    assert exported.places[named["Cart::Body"]["@id"]] == "my cart.sysml:3"
    cut = replace(pilot.output, saved=pilot.output.saved[:-1])
    assert isinstance(pilot.adapter.observe(pilot.request, cut), Inconclusive)


def test_a_detailed_export_neither_depends_on_other_requests_nor_changes_them(pilot):
    first = pilot.detailed(CART, *Detail)
    plain = pilot.detailed("part def A;")
    assert not any(element.get("isImplied") for element in json.loads(plain.content))
    pilot.detailed({"k.kerml": "feature x : Links::SelfLink { :>> sameThing; }"}, *Detail)
    assert pilot.detailed(CART, *Detail) == first
    assert pilot.detailed("part def A;") == plain


def test_no_details_are_exported_of_a_model_with_errors_or_of_a_standard_library(pilot):
    assert isinstance(pilot.detailed("part a : Missing;", *Detail), Declined)
    assert pilot.output.saved == b""
    assert isinstance(pilot.detailed("standard library package L;", *Detail), Inconclusive)


def test_json_is_checked_by_the_pilots_validator(pilot):
    assert pilot.errors(requirement(subjects=1)) == []
    (error,) = pilot.errors(requirement(subjects=2))
    assert (error.phase, error.file, error.line) == (Phase.VALIDATION, "m.json", None)
    assert "validateRequirementDefinitionOnlyOneSubject" in error.rules
    assert isinstance(pilot.detailed(requirement(subjects=2), *Detail), Declined)
    assert by_name(pilot.detailed(requirement(subjects=1), *Detail))["D"]["@id"] == id_of("D")


@pytest.mark.parametrize(
    "extra",
    [
        {"@id": "no-uuid", "@type": "Package"},
        {"@id": NOTHING, "@type": "Package", "owningRelationship": {"@id": id_of("D")}},
        {"@id": NOTHING, "@type": "Subsetting", "subsettedFeature": {"@id": NOTHING[:-1] + "1"}},
    ],
    ids=["refused by the glue", "never read", "dangling"],
)
def test_json_that_does_not_reach_the_validator_whole_gets_no_verdict(pilot, extra):
    assert isinstance(pilot.ask(as_file([*definition("PartDefinition"), extra])), Inconclusive)


def test_the_pilot_reads_no_archive(pilot):
    assert isinstance(pilot.ask(archive({"m.sysml": "package P;"})), Unsupported)


@slow
def test_the_library_export_holds_all_that_it_and_a_model_refer_to(pilot):
    before = pilot.detailed(CART, *Detail)
    content = pilot.put(Request(EXPORT_LIBRARY, ()), {}, timeout=900).content
    library = {element["@id"]: element["@type"] for element in json.loads(content)}
    assert list(library.values()).count("LibraryPackage") == 94
    referred = set(re.findall(r'"@id":"([^"]+)"', content + before.content))
    assert referred - library.keys() == before.places.keys()
    assert pilot.detailed(CART, *Detail) == before
