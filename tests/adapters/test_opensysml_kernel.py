"""The kernel route checks and converts models on every pinned OpenSysML."""

import json
import re
from dataclasses import replace

import pytest

from adapters.opensysml_support import VERSIONS, Running, errors, with_options
from adapters.other_inputs import archive, as_file, definition, requirement
from svt.methods import controls_for
from svt_adapters.protocol import (
    CONVERT,
    STRUCTURAL_CHECK,
    Checked,
    Declined,
    Exported,
    Format,
    Inconclusive,
    Input,
    LimitReached,
    Phase,
    Request,
    Unsupported,
)
from svt_adapters.tools.opensysml.phases import SYNTAX_CODES, phase_of


@pytest.fixture(scope="module", params=VERSIONS)
def kernel(real_build, request):
    build = real_build("opensysml", request.param)
    with Running(build.adapter, build.tool) as running:
        yield running


def test_every_control_passes(kernel):
    abilities = kernel.worker.abilities
    for control in controls_for(abilities):
        assert control.fault(abilities, kernel.put(control.request, control.files)) is None
    assert re.fullmatch(r"OpenSysML kernel v0\.1[01]\.\d; strict off, .*", kernel.worker.runtime)


# Checking


@pytest.mark.parametrize(
    ("fault", "phase"),
    [
        ("part def }", Phase.SYNTAX),
        ("import ScalarValues::*;", Phase.SYNTAX),
        ("part def A { subject s; }", Phase.SYNTAX),
        ("part x : Missing;", Phase.RESOLUTION),
        ("part a; attribute b = a.missing;", Phase.RESOLUTION),
        ("attribute def A; part x : A;", Phase.VALIDATION),
        ("part def A :> A;", Phase.VALIDATION),
    ],
)
def test_an_error_has_its_phase_and_line_though_the_reply_is_ok(kernel, fault, phase):
    found = errors(kernel.check(f"package P {{\r\n\r\n  {fault}\r\n}}"))
    assert found[0] == ("m.sysml", 3, phase)


def test_an_empty_file_is_clean(kernel):
    assert kernel.check("") == Checked(())


def test_a_byte_order_mark_reaches_the_tool(kernel):
    assert errors(kernel.check("\ufeffpackage P;"))[0] == ("m.sysml", 1, Phase.SYNTAX)


def test_the_extension_picks_the_language(kernel):
    assert errors(kernel.check({"m.kerml": "part def A;"})) == [("m.kerml", 1, Phase.SYNTAX)]
    assert kernel.check({"m.kerml": "class A;"}) == Checked(())


@pytest.mark.parametrize("name", ["a b.sysml", "g[1] 'x'.sysml", "--id=1.sysml", "größe.sysml"])
def test_a_file_name_is_only_a_name(kernel, name):
    files = {"lib.sysml": "package L { part def A; }", name: "part a : L::A;\npart b : L::B;"}
    assert errors(kernel.check(files)) == [(name, 2, Phase.RESOLUTION)]


@pytest.mark.skipif("sys.platform == 'win32'")
def test_names_that_only_posix_allows_work_or_are_never_sent(kernel):
    name = 'a"\\*:1:1: error: x.sysml'
    assert errors(kernel.check({name: "\npart b : B;"})) == [(name, 2, Phase.RESOLUTION)]
    assert isinstance(kernel.check({"a\n%strict on\n.sysml": ""}), Inconclusive)
    assert "%strict" not in kernel.transcript


def test_an_echoed_source_line_cannot_pose_as_a_diagnostic(kernel):
    model = "part def A; /*\nm.sysml:9:1: error: unresolved reference: x */ part def A;\n"
    found = kernel.check(model).diagnostics
    assert "| m.sysml:9:1: error" in kernel.transcript
    assert [(each.is_error, each.line) for each in found] == [(False, 1), (False, 2)]


def test_a_file_that_nobody_named_spoils_the_check(kernel):
    files = {"m.sysml": b"package P { private import Lib::*; }", "lib.sysml": b"package Lib;"}
    seen = kernel.put(Request(STRUCTURAL_CHECK, ("m.sysml",)), files)
    assert isinstance(seen, Inconclusive)
    assert "lib.sysml" in seen.reason


def test_an_unreadable_file_is_no_rejection(kernel):
    assert isinstance(kernel.put(Request(STRUCTURAL_CHECK, ("gone.sysml",)), {}), Inconclusive)


def test_two_files_may_open_one_package(kernel):
    assert errors(kernel.check({"a.sysml": "package P;", "b.sysml": "package P;"})) == []


def test_a_case_leaves_nothing_for_the_next(kernel):
    user = "part c : A::Car;"
    assert errors(kernel.check(user))
    alone = kernel.output
    kernel.check("package A { part def Car; }")
    assert kernel.run("part p { exhibit state s { entry; then a; state a; } }", "p::s").states
    kernel.check(user)
    assert kernel.output == alone
    assert kernel.sandbox.folder.name not in kernel.transcript


def test_strict_is_off_unless_chosen_and_then_shows_in_the_evidence(kernel):
    assert errors(kernel.check("class A;")) == []
    with with_options(kernel, strict="on") as strict:
        for _ in range(2):
            assert errors(strict.check("class A;")) == [("m.sysml", 1, Phase.SYNTAX)]
            assert strict.transcript.startswith("> %strict on\n")
        assert "strict on" in strict.worker.runtime


def test_wording_gives_the_phase_that_the_code_gives(real_build, shared):
    build = real_build("opensysml", "0.11.0")
    paths = sorted(path for path in (shared / "xpect").rglob("*.xt") if "valid" in str(path))
    with Running(build.adapter, build.tool) as kernel:
        found = [
            diagnostic
            for path in paths[::4]
            for diagnostic in kernel.check(
                {f"m.{'kerml' if 'kerml.xpect' in str(path) else 'sysml'}": path.read_text("utf-8")}
            ).diagnostics
        ]
    assert {each.phase for each in found} == set(Phase)
    assert [each for each in found if phase_of(None, each.message) != each.phase] == []


def test_the_syntax_codes_are_those_that_the_tool_lists(real_build):
    build = real_build("opensysml", "0.11.0")
    with Running(build.adapter, build.tool) as kernel:
        (reply,) = kernel.worker.say("%explain-code")
    listed = reply.printed.partition("\nName resolution\n")[0]
    # `~x` is grammatical; only its meaning is undefined.
    assert set(re.findall(r"^  (\S+)", listed, re.M)) - {"undefined-operator"} == SYNTAX_CODES


# Converting


@pytest.mark.parametrize(
    ("name", "model"),
    [
        ("m.sysml", "package P { part def A; part a : A; }"),
        ("m.kerml", "package P { class A; feature a : A; }"),
    ],
)
def test_a_model_survives_json_without_its_embedded_source(kernel, name, model):
    written = json.loads(kernel.convert({name: model}, Format.JSON).content)
    assert {"P", "A", "a"} <= {each.get("declaredName") for each in written}
    assert kernel.sandbox.folder.name not in kernel.transcript
    bare = [{k: v for k, v in each.items() if not k.startswith("sysx:source")} for each in written]
    text = kernel.convert({"export.json": json.dumps(bare)}, Format.TEXT).content
    assert text.split() == model.split()


def test_an_export_holds_every_file_and_is_never_a_stale_one(kernel):
    both = kernel.convert({"a.sysml": "package A;", "b.sysml": "package B;"}, Format.TEXT)
    assert both == Exported("package A;\npackage B;\n", errors=())
    assert isinstance(kernel.convert("", Format.TEXT), Inconclusive)


@pytest.mark.parametrize("content", ['[{"a"', "[]"])
def test_a_refused_import_is_declined(kernel, content):
    assert isinstance(kernel.convert({"m.json": content}, Format.TEXT), Declined)


def test_an_export_with_details_is_saved_outside_the_transcript(kernel):
    model = "package P {\n  part def A;\n}"
    usual = kernel.convert(model, Format.JSON)
    exported = kernel.ask(CONVERT, model, export=Format.JSON, details=())
    assert exported.content == kernel.output.saved.decode() == usual.content
    assert "@type" not in kernel.transcript
    if "sysx:sourceLine" in exported.content:
        (part,) = (e for e in json.loads(exported.content) if e["@type"] == "PartDefinition")
        assert exported.places[part["@id"]] == "m.sysml:2"
    cut = replace(kernel.output, saved=kernel.output.saved[:-1])
    assert isinstance(kernel.adapter.observe(kernel.request, cut), Inconclusive)
    assert isinstance(kernel.ask(CONVERT, "part a : Z;", export=Format.JSON, details=()), Declined)


def test_an_export_past_the_cap_reaches_a_limit_and_is_removed(kernel, monkeypatch):
    monkeypatch.setattr("svt_adapters.saved.SAVED_CAP", 10)
    with pytest.raises(LimitReached, match="the export passed the cap"):
        kernel.ask(CONVERT, "package P;", export=Format.JSON, details=())
    assert not list(kernel.sandbox.folder.rglob("*export.json"))


# Other inputs


def test_json_is_checked_and_has_no_lines(kernel):
    assert errors(kernel.check(requirement(subjects=1))) == []
    assert errors(kernel.check(requirement(subjects=2))) == [("m.json", None, Phase.VALIDATION)]
    assert errors(kernel.check(as_file(definition("Nonsense")))) == [("m.json", None, None)]


def test_an_archive_is_checked_only_by_a_release_that_reads_one(kernel):
    good = {"m.sysml": "package P;"}
    if Input.KPAR not in kernel.worker.abilities.inputs:
        assert "v0.10." in kernel.worker.runtime
        assert isinstance(kernel.check(archive(good)), Unsupported)
        return
    assert kernel.check(archive(good)) == Checked()
    for others in ({}, good):
        checked = kernel.check(archive({**others, "in/n.sysml": "\npart a : Z;"}))
        assert errors(checked) == [("p.kpar", None, Phase.RESOLUTION)]
        assert checked.diagnostics[0].message.startswith("in/n.sysml:2: ")
    for malformed in (archive(good, project={}), {"p.kpar": "no archive"}):
        assert errors(kernel.check(malformed)) == [("p.kpar", None, None)]
    assert isinstance(kernel.put(Request(STRUCTURAL_CHECK, ("absent.kpar",)), {}), Inconclusive)
