"""The adapter for sysmlpy. Most tests run on the real package, and again on its recorded replies.

`SVT_FULL=1 SVT_RENEW=1` records the replies again.
"""

import json
import os
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adapters.pilot_toolkit_support import Bench, damaged
from slowness import slow
from svt.methods import controls_for
from svt_adapters import wire
from svt_adapters.model.tokens import decode
from svt_adapters.protocol import (
    CONSTRAINT_EVAL,
    STATE_EXECUTION,
    STRUCTURAL_CHECK,
    Abilities,
    Checked,
    Crashed,
    Inconclusive,
    Output,
    Phase,
    Request,
    Unsupported,
)
from svt_adapters.python_package.bridge import Bridge
from svt_adapters.tools.sysmlpy.adapter import SysmlpyAdapter

pytestmark = pytest.mark.xdist_group("sysmlpy")

RECORDING = Path(__file__).with_name("sysmlpy_replies.jsonl")
RECORDED = [json.loads(line) for line in RECORDING.read_text().splitlines()]
BOTH = ["recorded", pytest.param("real", marks=slow)]
CLEAN = Checked(())


def observe(files, reply):
    output = Output("", stdout=json.dumps(reply).encode())
    return SysmlpyAdapter().observe(Request(STRUCTURAL_CHECK, tuple(files)), output)


def question(semantic, files):
    return {"semantic": semantic, "files": {name: decode(text) for name, text in files.items()}}


class Replay(Bench):
    def __init__(self, semantic):
        self.semantic = semantic

    def put(self, request, files, timeout=None):
        asked = question(self.semantic, files)
        (reply,) = (entry["reply"] for entry in RECORDED if entry["question"] == asked)
        return observe(files, reply)


class Recorder(Bench):
    def __init__(self, build, sandbox, semantic, entries):
        tool = replace(build.tool, options={"semantic": semantic})
        super().__init__(build.adapter, tool, sandbox)
        self.semantic, self.entries = semantic, entries

    def put(self, request, files, timeout=600):
        observed = super().put(request, files, timeout)
        if self.output.stdout:
            asked = question(self.semantic, files)
            reply = json.loads(self.output.stdout)
            self.entries[json.dumps(asked)] = {"question": asked, "reply": reply}
        return observed


@pytest.fixture(scope="module")
def real(real_build):
    """`real(semantic)` is a warm worker. A start is slow, so each is started once."""
    build, entries, benches = real_build("sysmlpy", "0.97.1"), {}, {}
    with build.sandbox() as strict, build.sandbox() as off:

        def bench(semantic):
            if semantic not in benches:
                sandbox = off if semantic == "off" else strict
                benches[semantic] = Recorder(build, sandbox, semantic, entries)
            return benches[semantic]

        yield bench
    if os.environ.get("SVT_RENEW"):
        RECORDING.write_text("".join(f"{json.dumps(entries[key])}\n" for key in sorted(entries)))


@pytest.fixture(params=BOTH)
def start(request):
    return request.getfixturevalue("real") if request.param == "real" else Replay


@pytest.fixture
def tool(start):
    return start("strict")


@pytest.fixture
def parser(start):
    return start("off")


@slow
@pytest.mark.parametrize(
    ("semantic", "phases"), [("strict", {Phase.SYNTAX, Phase.RESOLUTION}), ("off", {Phase.SYNTAX})]
)
def test_it_passes_every_control_and_claims_only_checks(real, semantic, phases):
    bench = real(semantic)
    assert bench.failed_controls() == {}
    assert bench.worker.abilities == Abilities({STRUCTURAL_CHECK}, phases, positions=False)
    assert bench.worker.runtime.startswith("sysmlpy 0.97.1 on Python")


@slow
def test_the_package_cannot_evaluate_or_simulate_the_controls(real_build, tmp_path):
    """A release that can should have these abilities declared."""
    script = tmp_path / "bridge.py"
    script.write_text(
        "import sysmlpy\n"
        "def greet():\n"
        "    return {'version': ''}\n"
        "def answer(asked):\n"
        "    model, subject = sysmlpy.loads(asked['text']), asked['subject']\n"
        "    if expression := asked['expression']:\n"
        "        return {'value': sysmlpy.evaluate_expression(expression, model, subject)}\n"
        "    return {'value': sysmlpy.StateSimulator(model, subject.split('::')[-1]).state}\n"
    )
    build = real_build("sysmlpy", "0.97.1")
    controls = controls_for(Abilities({CONSTRAINT_EVAL, STATE_EXECUTION}, frozenset()))
    with build.sandbox() as sandbox:
        bridge = Bridge(script, build.tool, sandbox)

        def ask(control, default):
            text = control.files["control.sysml"].decode().replace("default", default)
            asked = {"subject": control.request.subject, "expression": control.request.expression}
            return json.loads(bridge.ask({"text": text, **asked}, tmp_path, 600).stdout)

        for control in controls:
            assert "extraneous input '10.0'" in ask(control, "default")["raised"]["message"]
        # With the other spelling it runs machines, but takes the heavy crate to be light.
        values = [ask(control, "default =")["value"] for control in controls]
        assert values == [True, True, "shut", "shut"]


def test_a_syntax_error_has_its_file_and_line(tool):
    name = "-it's here.sysml"
    error, *_ = tool.errors({"fine.sysml": "package Q;", name: "package P {\r\n part a : ;\r\n}"})
    assert (error.phase, error.file, error.line) == (Phase.SYNTAX, name, 2)


def test_a_constraint_that_does_not_parse_is_not_taken_for_english(tool):
    error, *_ = tool.errors("package P { constraint c { it is light enough } }")
    assert error.phase is Phase.SYNTAX


def test_an_unknown_name_is_a_resolution_error_with_no_place(tool):
    (error,) = tool.errors("package P { part a : Nope; }")
    assert (error.phase, error.code) == (Phase.RESOLUTION, "UNDEFINED_SYMBOL")
    assert (error.file, error.line) == (None, None)


def test_several_files_are_one_model(tool):
    files = {"-a b.sysml": "package P { part a : Q::A; }", "q.sysml": "package Q { part def A; }"}
    assert tool.ask(files) == CLEAN


def test_nothing_is_left_of_an_earlier_model(tool):
    user = "package P { part a : Q::A; }"
    before = tool.errors(user)
    assert tool.ask("package Q { part def A; }") == CLEAN
    assert tool.errors("package Q { part def A } }")
    assert tool.errors(user) == before != []


def test_a_report_about_a_rule_is_not_taken_for_one_about_a_name(tool):
    errors = tool.errors("package P { part def A; part def A; part def B :> B; }")
    assert [(error.phase, error.rules) for error in errors] == [
        (Phase.VALIDATION, ("validateNamespaceDistinguishibility",)),
        (None, ("sysmlpy:CYCLIC_SPECIALIZATION",)),
    ]


def test_the_warning_that_an_imported_name_also_gets_reports_no_fault_of_resolution(tool):
    model = "package P { private import ScalarValues::*; part def A { attribute x : Real; } }"
    (warning,) = tool.ask(model).diagnostics
    assert (warning.is_error, warning.phase) == (False, None)
    assert warning.rules == ("sysmlpy:IMPLICIT_LIBRARY_IMPORT",)


def test_a_message_holds_no_random_name(tool):
    (error,) = tool.errors("package P { attribute = nope; }")
    assert error.message == "Unresolved identifier 'nope' in expression of Attribute (unnamed)"


@pytest.mark.parametrize(
    "model",
    [
        "",
        "part def A;",
        "package P; part a : Nope;",
        "private import Q::*; package Q { part def A; } package P { part a : A; }",
    ],
)
def test_what_is_outside_a_package_is_neither_accepted_nor_rejected(tool, parser, model):
    assert isinstance(tool.ask(model), Unsupported)
    assert parser.ask(model) == CLEAN


def test_comments_may_stand_beside_a_library_package(tool):
    assert tool.ask("/* why */ library package P;") == CLEAN


def test_kerml_that_parses_is_accepted_only_where_syntax_is_all_that_is_claimed(tool, parser):
    kerml = {"model.kerml": "package K { feature f : Nope; }"}
    assert isinstance(tool.ask(kerml), Unsupported)
    assert isinstance(tool.ask(kerml | {"p.sysml": "package P { part a :> K::f; }"}), Unsupported)
    assert parser.ask(kerml) == CLEAN


def test_kerml_has_its_own_grammar(tool):
    error, *_ = tool.errors({"model.kerml": "package K {\n class A;\n part def B;\n}"})
    assert (error.phase, error.file, error.line) == (Phase.SYNTAX, "model.kerml", 3)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("package K;\n} class", "stopped reading at model.kerml:2"),
        ("package K { ` }", "token recognition error"),
    ],
)
def test_kerml_that_is_silently_left_unread_is_not_accepted(parser, text, reason):
    observed = parser.ask({"model.kerml": text})
    assert isinstance(observed, Inconclusive)
    assert reason in observed.reason


def test_a_model_of_which_it_skips_a_part_is_not_accepted(tool):
    observed = tool.ask("package P { view v { expose Nope::**[@X]; } }")
    assert isinstance(observed, Inconclusive)
    assert "skipped" in observed.reason


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (b"package P { /* \xff */ }", "UnicodeDecodeError"),
        ("package P {" + "part a {" * 100 + "}" * 101, "RecursionError"),
    ],
    ids=["not UTF-8", "deep"],
)
def test_a_model_beyond_pythons_limits_gives_no_verdict(tool, model, cause):
    observed = tool.ask(model)
    assert isinstance(observed, Inconclusive)
    assert cause in observed.reason
    assert tool.ask("package P;") == CLEAN


@pytest.mark.parametrize("kind", ["KeyError", "ValueError", "SysMLSyntaxError"])
def test_an_exception_after_parsing_is_a_crash_and_never_a_rejection(kind):
    reply = {"raised": {"type": kind, "message": "Syntax error at 1:0: no"}}
    assert isinstance(observe(["model.sysml"], reply), Crashed)


def test_acceptance_needs_a_reply_about_every_file_and_from_the_analyzer():
    parsed = [{"file": "a.sysml", "stopped_at": "end", "only_packages": True}]
    reply = {"semantic": "strict", "parsed": parsed}
    assert observe(["a.sysml"], reply | {"issues": []}) == CLEAN
    assert isinstance(observe(["a.sysml", "b.sysml"], reply | {"issues": []}), Inconclusive)
    assert isinstance(observe(["a.sysml"], reply | {"issues": {}}), Inconclusive)
    assert isinstance(observe(["a.sysml"], reply), Inconclusive)


@pytest.mark.parametrize(
    ("asked", "kind"),
    [
        (Request(STRUCTURAL_CHECK, ("model.json",)), Unsupported),
        (Request(STRUCTURAL_CHECK, ("model.kpar",)), Unsupported),
        (Request(CONSTRAINT_EVAL, ("model.sysml",), expression="1"), Unsupported),
        (Request(STRUCTURAL_CHECK, ("model.txt",)), Unsupported),
        (Request(STRUCTURAL_CHECK, ()), Inconclusive),
    ],
)
def test_a_request_that_cannot_be_sent_says_why(asked, kind):
    observed = SysmlpyAdapter().observe(asked, Output("(not sent)"))
    assert isinstance(observed, kind)
    assert "unreadable" not in observed.reason


@settings(max_examples=400)
@given(st.data())
def test_observing_damaged_output_never_raises(data):
    entry = data.draw(st.sampled_from(RECORDED))
    request = Request(STRUCTURAL_CHECK, tuple(entry["question"]["files"]))
    output = data.draw(damaged(Output("", stdout=json.dumps(entry["reply"]).encode())))
    observed = SysmlpyAdapter().observe(request, output)
    stored = wire.loads(wire.dumps(wire.observation_to_json(observed)))
    assert wire.observation_from_json(stored) == observed
