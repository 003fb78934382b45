"""The adapter for the toolkit's wheel, on the real wheel."""

import json
import threading
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adapters.other_inputs import archive, requirement
from adapters.pilot_toolkit_support import LINKED, LINKS, Bench, damaged
from svt_adapters import wire
from svt_adapters.model.library import element_ids
from svt_adapters.protocol import (
    CONVERT,
    STRUCTURAL_CHECK,
    Checked,
    Declined,
    Detail,
    Died,
    Format,
    Inconclusive,
    Lookup,
    Phase,
    Request,
    ToolUnavailable,
    Unsupported,
)
from svt_adapters.sandbox import Sandbox

pytestmark = pytest.mark.xdist_group("toolkit")


@pytest.fixture(scope="module")
def build(real_build):
    return real_build("sysml-toolkit-sdk", "0.1.0")


@pytest.fixture(scope="module")
def sdk(build):
    with pytest.MonkeyPatch.context() as patch, build.sandbox() as sandbox:
        patch.setenv("SYSMLV2_ABI", "another-build.so")
        yield Bench(build.adapter, build.tool, sandbox)


def test_it_passes_every_control_and_claims_no_validation(sdk):
    assert sdk.failed_controls() == {}
    assert sdk.worker.abilities.phases == {Phase.SYNTAX, Phase.RESOLUTION}
    assert not sdk.worker.abilities.positions
    assert sdk.worker.runtime == "sysml 0.1.0"


def test_a_syntax_error_has_its_file_and_the_reason_from_descriptor_2(sdk):
    name = "-it's here.sysml"
    (error,) = sdk.errors({"fine.kerml": "package K;", name: "part def X }"})
    assert (error.phase, error.file, error.line) == (Phase.SYNTAX, name, None)
    assert error.message == "expected `;` or `{`, found `}`"
    assert sdk.ask("package P;") == Checked(())


def test_every_unresolved_name_is_found_though_the_model_loads(sdk):
    files = {
        "a.sysml": """package P {
            private import N1::*; private import N2; alias a for N3; dependency from N4 to N5;
            comment about N6 /* c */ part def D :> N7; part p : N8 :> N9 :>> N10 ::> N11;
            connect N12 to N13.N14; attribute v = N15 + N16(N17 = 1); part m[N18]; @N19;
        }""",
        "b.kerml": """package K {
            specialization subclassifier N20 specializes N21; featuring N22 by N23;
            class C unions N24, N25; disjoint N26 from N27;
        }""",
    }
    errors = sdk.errors(files)
    assert {each.phase for each in errors} == {Phase.RESOLUTION}
    assert {each.message.split("'")[1] for each in errors} == {f"N{n}" for n in range(1, 28)}


@pytest.mark.parametrize(
    "model",
    [
        "requirement def R { subject a; subject b; }",
        "attribute def A; part p : A; part q[5..2];",
        "package P { import ScalarValues::*; }",
        "package P { private import TransformMeta::*; }",
    ],
)
def test_what_the_toolkit_overlooks_is_reported_as_accepted(sdk, model):
    assert sdk.ask(model) == Checked(())


def test_a_file_that_it_cannot_read_is_no_syntax_error(sdk):
    assert isinstance(sdk.ask(b"package \xff;"), Inconclusive)
    assert isinstance(sdk.ask({"notes.txt": "package P;"}), Inconclusive)
    assert isinstance(sdk.put(Request(STRUCTURAL_CHECK, ("absent.sysml",)), {}), Inconclusive)
    assert sdk.sandbox.folder.name.encode() not in sdk.output.stdout


def test_the_limit_on_nesting_is_a_rejection_of_no_phase(sdk):
    assert [each.phase for each in sdk.errors("package a {" * 200 + "}" * 200)] == [None]


def test_a_case_does_not_see_the_one_before(sdk):
    assert not sdk.errors("package ScalarValues { attribute def Own; } package Earlier;")
    assert sdk.errors("attribute o : ScalarValues::Own;")
    assert sdk.errors("private import Earlier::*;")
    assert not sdk.errors("attribute r : ScalarValues::Real;")


def test_lookups_follow_written_relationships_to_true_names(sdk):
    assert dict(zip(LINKS, sdk.resolve(LINKED, *LINKS).targets, strict=True)) == LINKS


@pytest.mark.parametrize("model", ["part a : Missing;", "part a }"])
def test_a_model_with_errors_is_declined(sdk, model):
    assert isinstance(sdk.resolve(model, Lookup("a")), Declined)
    assert isinstance(sdk.export(model), Declined)


def test_an_export_holds_the_model_alone_wherever_it_was_staged(sdk):
    model = "package P { attribute x : ScalarValues::Real; }"
    exported = sdk.export(model)
    elements = json.loads(exported.content)
    assert {each.get("qualifiedName") for each in elements} == {None, "P", "P::x"}
    assert "14c0aa22-5489-59b5-b438-ded26e83ba31" in exported.content
    assert sdk.export(model) == exported


def test_what_never_reaches_the_toolkit_is_unsupported(sdk):
    assert isinstance(sdk.export({"model.json": "[]"}), Unsupported)
    assert isinstance(sdk.ask("package P;", CONVERT, export=Format.TEXT), Unsupported)
    assert isinstance(sdk.evaluate("package P;", "P", "1"), Unsupported)
    assert sdk.worker.abilities.imports == {Format.TEXT}


def test_observing_damaged_output_never_raises(sdk):
    pairs = sdk.real_outputs()

    @settings(max_examples=400)
    @given(st.data())
    def survives(data):
        request, output = data.draw(st.sampled_from(pairs))
        observed = sdk.adapter.observe(request, data.draw(damaged(output)))
        stored = wire.loads(wire.dumps(wire.observation_to_json(observed)))
        assert wire.observation_from_json(stored) == observed

    survives()


def test_it_does_not_start_without_a_library(build, tmp_path):
    with Sandbox() as sandbox, pytest.raises(ToolUnavailable, match="no library"):
        build.adapter.start(replace(build.tool, library=tmp_path), sandbox)


def test_it_loads_the_pinned_native_library_and_no_other(build, tmp_path):
    with Sandbox() as sandbox, pytest.raises(ToolUnavailable, match="no binding library"):
        build.adapter.start(replace(build.tool, binary=tmp_path / "absent.so"), sandbox)


def test_closing_the_sandbox_ends_a_request(build):
    with build.sandbox() as sandbox:
        bench = Bench(build.adapter, build.tool, sandbox)
        threading.Timer(0.1, sandbox.close).start()
        with pytest.raises(Died):
            bench.export("".join(f"part def P{n};" for n in range(20000)))


def test_a_detailed_export_is_saved_with_inherited_members_and_normative_ids(sdk):
    exported = sdk.detailed("part def A { part x; } attribute a; part def B :> A;", *Detail)
    assert exported.content == sdk.output.saved.decode()
    assert b"@type" not in sdk.output.stdout
    named = {element["qualifiedName"]: element for element in json.loads(exported.content)}
    assert {"@id": named["A::x"]["@id"]} in named["B"]["inheritedFeature"]
    # `dataValues: DataValue[0..*] nonunique subsets things { doc ... }`: the multiplicity comes
    # second in the text, and the documentation fourth.
    inherited = {exported.library_ids.get(m["@id"]) for m in named["a"]["inheritedMembership"]}
    found = [n for n in range(1, 6) if element_ids(["Base", "dataValues"], f"/{n}")[0] in inherited]
    assert found == [2, 4]


def test_json_and_archives_are_not_sent(sdk):
    for files in (requirement(subjects=1), archive({"m.sysml": "package P;"})):
        assert isinstance(sdk.ask(files), Unsupported)
