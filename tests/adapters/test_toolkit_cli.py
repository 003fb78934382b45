"""The adapter for `sysmlv2`, against a stand-in. Exports come from the real toolkit's wheel."""

import json
import sys
import threading
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adapters.pilot_toolkit_support import LINKED, LINKS, Bench, damaged
from svt.methods import controls_for
from svt.methods.controls import EXTRA_LINE
from svt_adapters import wire
from svt_adapters.protocol import (
    Checked,
    Crashed,
    Declined,
    Diagnostic,
    Died,
    Inconclusive,
    LimitReached,
    Lookup,
    Output,
    Phase,
    Relation,
    Request,
    Resolved,
    Tool,
    ToolUnavailable,
)
from svt_adapters.sandbox import Sandbox
from svt_adapters.tools.toolkit.cli import ABILITIES, CliAdapter

pytestmark = [
    pytest.mark.skipif(sys.platform == "win32", reason="the stand-in is started by its #! line"),
    pytest.mark.xdist_group("toolkit"),
]

STORED_PROPERTIES = {
    *("@id", "@type", "declaredName", "declaredShortName", "isImplied"),
    *("ownedRelationship", "ownedRelatedElement", "memberName", "memberElement"),
    *("redefinedFeature", "subsettedFeature", "superclassifier", "subclassifier"),
    *("type", "conjugatedPortDefinition"),
}
UNRESOLVED = "unresolved reference `Missing`"
BROKEN_ALIAS = "alias target `Missing` does not resolve"
UNUSED = "unused private import"
TWO_SUBJECTS = (
    "validateRequirementDefinitionOnlyOneSubject: a requirement or case may own at most one subject"
)
DUPLICATE = "the name `a` is already used by an earlier member of the same namespace"
BOTH_FORMS = pytest.mark.parametrize("version", ["sysmlv2 0.6.0", "sysmlv2 0.10.2"])


def finding(stage, severity, message="a fault", unit="./model.sysml", line=2):
    keys = ("stage", "severity", "message", "unitName", "line")
    return dict(zip(keys, (stage, severity, message, unit, line), strict=True))


def report(*found, **changes):
    errors = sum(each["severity"] == "error" for each in found)
    stdout = json.dumps({"findings": found, "summary": {"errors": errors}})
    return {"verb": "check", "stdout": stdout, "exit": int(errors > 0), **changes}


def finds(stage, severity, message, line=2, **changes):
    found = {"stage": stage, "severity": severity, "message": message, "line": line}
    return {"findings": [found], **changes}


def printed(severity, message, verb="check", place="$PWD/model.sysml:2", **changes):
    stderr = f"{severity}: {message}\n  --> {place}:5\n   |\n   | error: x\n\n1 {severity}(s)\n"
    return {"verb": verb, "stderr": stderr, "exit": int(severity == "error"), **changes}


@pytest.fixture
def cli(tmp_path):
    """`cli(*replies)` starts the adapter on a stand-in that gives these replies."""
    program = tmp_path / "sysmlv2"
    source = Path(__file__).with_name("toolkit_stand_in.py").read_text()
    program.write_text(f"#!{sys.executable} -S\n{source}")
    program.chmod(0o755)
    (tmp_path / "sysml.library").mkdir()

    def start(*replies, version="sysmlv2 0.10.2", library=tmp_path / "sysml.library"):
        script = [{"verb": "--version", "stdout": f"{version}\n"}, *replies]
        (tmp_path / "script.json").write_text(json.dumps(script))
        return Bench(CliAdapter(), Tool(program, library), sandbox)

    with Sandbox() as sandbox:
        yield start


@pytest.fixture(scope="module")
def wheel(real_build):
    return real_build("sysml-toolkit-sdk", "0.1.0")


@pytest.fixture(scope="module")
def converted(wheel):
    """A reply to `convert`: what the real toolkit exports, less its derived properties."""
    with wheel.sandbox() as sandbox:
        sdk = Bench(wheel.adapter, wheel.tool, sandbox)

        def convert(files):
            elements = json.loads(sdk.export(files).content)
            compact = [{k: v for k, v in e.items() if k in STORED_PROPERTIES} for e in elements]
            return {"verb": "convert", "stdout": json.dumps(compact)}

        yield convert


@pytest.mark.parametrize(
    ("found", "is_error", "phase"),
    [
        (finding("parse", "error"), True, Phase.SYNTAX),
        (finding("context", "error"), True, None),
        (finding("referential", "warn", UNRESOLVED), True, Phase.RESOLUTION),
        (finding("referential", "warn", "circular namespace import"), False, Phase.RESOLUTION),
        (finding("semantic", "error"), True, Phase.VALIDATION),
        (finding("semantic", "warn"), False, Phase.VALIDATION),
        (finding("later", "error"), True, None),
    ],
)
def test_a_json_finding_is_judged_by_its_stage_and_words(cli, found, is_error, phase):
    observed = cli(report(found, finding("semantic", "hint"))).ask("model")
    assert observed == Checked((Diagnostic(is_error, found["message"], phase, "model.sysml", 2),))


@pytest.mark.parametrize(
    ("severity", "message", "parse", "is_error", "phase"),
    [
        ("warning", UNRESOLVED, None, True, Phase.RESOLUTION),
        ("warning", "circular import", None, False, None),
        ("error", "ambiguous reference `a`", None, True, Phase.RESOLUTION),
        ("error", "expected `;`", printed("error", "expected `;`", "parse"), True, Phase.SYNTAX),
        ("error", "two subjects", {"verb": "parse"}, True, Phase.VALIDATION),
        ("error", "two subjects", None, True, None),
    ],
)
def test_a_release_before_0_9_is_read_as_text(cli, severity, message, parse, is_error, phase):
    bench = cli(printed(severity, message), *filter(None, [parse]), version="sysmlv2 0.6.0")
    assert bench.ask("model") == Checked((Diagnostic(is_error, message, phase, "model.sysml", 2),))
    assert "--format" not in bench.output.command
    assert b"--> ./model.sysml:2:5" in bench.output.stderr


@BOTH_FORMS
@pytest.mark.parametrize(
    ("message", "phase"),
    [
        (TWO_SUBJECTS, Phase.VALIDATION),
        ("validateImportTopLevelVisibility: a top-level import must be private", Phase.VALIDATION),
        ("a `variant` member is only allowed in the body of a `variation`", Phase.VALIDATION),
        (DUPLICATE, Phase.VALIDATION),
        (
            "validateSubjectMembershipOwningType: a `subject` member is not allowed in a view body",
            Phase.SYNTAX,
        ),
        ("an `actor` member is not allowed in a definition or usage body", Phase.SYNTAX),
        ("an import must declare an explicit visibility (`public`, `private`)", Phase.SYNTAX),
        ("a target succession (`then`) must immediately follow an initial node", Phase.SYNTAX),
        ("an implied succession (`then`) may not precede an alias in a state body", Phase.SYNTAX),
    ],
)
def test_stage_context_holds_both_grammar_and_constraints(cli, version, message, phase):
    (error,) = cli(finds("context", "error", message), version=version).errors("model")
    assert error.phase is phase


@BOTH_FORMS
@pytest.mark.parametrize(
    ("stage", "message"),
    [
        ("referential", f"{UNRESOLVED} — `P::Missing` exists but is private"),
        ("referential", BROKEN_ALIAS),
        ("semantic", "invocation of `Twice` names unknown parameter `y`"),
    ],
)
def test_a_warning_about_a_name_that_does_not_resolve_is_a_rejection(cli, version, stage, message):
    bench = cli(finds(stage, "warn", message), version=version)
    assert bench.errors("model") == [Diagnostic(True, message, Phase.RESOLUTION, "model.sysml", 2)]
    assert isinstance(bench.resolve("model", Lookup("a")), Declined)


@pytest.mark.parametrize(
    ("reply", "rule"),
    [
        (finds("context", "error", DUPLICATE), "validateNamespaceDistinguishibility"),
        (finds("referential", "warn", UNUSED), "toolkit:unused-import"),
    ],
)
def test_a_finding_that_names_no_check_is_not_taken_for_any_rule(cli, reply, rule):
    assert [each.rules for each in cli(reply).ask("model").diagnostics] == [(rule,)]


def test_a_stored_run_with_a_parse_that_is_not_needed_is_still_read():
    said = printed("error", TWO_SUBJECTS, place="./model.sysml:2")["stderr"].encode()
    commands = "sysmlv2 check --lib library ./model.sysml\nsysmlv2 parse ./model.sysml"
    end = b"\n[exit code 1]\n"
    request = Request("structural-check", ("model.sysml",))
    observed = CliAdapter().observe(request, Output(commands, 0, end, said + end))
    assert [each.phase for each in observed.diagnostics] == [Phase.VALIDATION]


def test_a_clean_check_is_accepted_in_both_forms(cli):
    assert cli(report()).ask("model") == Checked(())
    assert cli({"verb": "check"}, version="sysmlv2 0.6.0").ask("model") == Checked(())


@BOTH_FORMS
@pytest.mark.parametrize(
    "reply",
    [
        {"exit": 1},
        {"exit": 1, "stderr": "error: cannot read the library\n"},
        {"exit": 2, "stderr": "error: unexpected argument\n"},
        {"stdout": "done\n"},
        report(exit=1),
        report(finding("parse", "error"), exit=0),
        report(finding("parse", "error", unit="library/Base.kerml")),
        {"stdout": '{"findings": [], "summary": {"errors": 1}}'},
        printed("error", "expected `;`", place="library/Base.kerml:1"),
        {"stderr": "warning: odd\n  --> ./model.sysml:1:1\n\n2 warning(s)\n"},
    ],
)
def test_an_exit_that_findings_in_the_case_do_not_explain_is_no_verdict(cli, version, reply):
    observed = cli({**reply, "verb": "check"}, version=version).ask("model")
    assert isinstance(observed, Inconclusive)


def test_a_panic_is_a_crash_even_after_findings(cli):
    reply = report(finding("parse", "error"), exit=101, stderr="thread 'main' panicked\n")
    assert cli(reply).ask("model") == Crashed("exit code 101: thread 'main' panicked")


def test_names_stay_names_and_the_environment_stays_out(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("SYSMLV2_MODEL_DIR", "elsewhere")
    bench = cli(report())
    assert bench.ask({"--strict it's.sysml": "model"}) == Checked(())
    call = json.loads((tmp_path / "calls.jsonl").read_text().splitlines()[-1])
    library = str(tmp_path / "sysml.library")
    assert call["arguments"] == [
        "check",
        "--format",
        "json",
        "--lib",
        library,
        "./--strict it's.sysml",
    ]
    assert "SYSMLV2_MODEL_DIR" not in call["variables"]
    assert library not in bench.output.command


def test_lookups_follow_written_relationships_to_true_names(cli, converted, wheel):
    bench = cli(report(), converted(LINKED), library=wheel.tool.library)
    assert dict(zip(LINKS, bench.resolve(LINKED, *LINKS).targets, strict=True)) == LINKS
    assert isinstance(bench.resolve(LINKED, Lookup("Yard::Tub::mass")), Inconclusive)
    nameless = cli(report(), converted(LINKED))
    assert isinstance(
        nameless.resolve(LINKED, Lookup("Yard::h::label", Relation.TYPING)), Inconclusive
    )


def test_a_reference_left_as_text_is_not_taken_for_its_target(cli):
    elements = [
        {"@id": "r", "@type": "Namespace", "ownedRelationship": [{"@id": "m"}]},
        {"@id": "m", "@type": "OwningMembership", "ownedRelatedElement": [{"@id": "a"}]},
        {"@id": "a", "@type": "Feature", "declaredName": "a", "ownedRelationship": [{"@id": "d"}]},
        {"@id": "d", "@type": "Redefinition", "redefinedFeature": {"@ref": "b"}},
    ]
    bench = cli(report(), {"verb": "convert", "stdout": json.dumps(elements)})
    assert bench.resolve("model", Lookup("a")) == Resolved((("UNRESOLVED: b",),))


def test_resolution_needs_a_clean_check_and_an_export(cli):
    unresolved = cli(report(finding("referential", "warn", UNRESOLVED)))
    assert unresolved.resolve("model", Lookup("a")) == Declined(f"model.sysml:2: {UNRESOLVED}")
    no_export = cli(report(), {"verb": "convert", "exit": 1})
    assert isinstance(no_export.resolve("model", Lookup("a")), Inconclusive)


@pytest.fixture
def under_control(cli, converted, wheel):
    """`under_control(version)` finds in each control what the toolkit's source would find."""
    faults = {
        "} {;": ("parse", "error", "expected `;` or `{`, found `}`"),
        "Missing": ("referential", "warn", "unresolved reference `ScalarValues::Missing`"),
        "second1": ("context", "error", TWO_SUBJECTS),
        "ScalarValues::String": ("referential", "warn", UNUSED),
    }
    replies = [finds(*fault, EXTRA_LINE, when=when) for when, fault in faults.items()]
    replies += [{"findings": []}, converted(dict(controls_for(ABILITIES)[0].files))]
    return lambda version: cli(*replies, version=version, library=wheel.tool.library)


@BOTH_FORMS
def test_the_route_passes_all_its_controls(under_control, version):
    assert sum(control.is_advisory for control in controls_for(ABILITIES)) == 2
    assert under_control(version).failed_controls() == {}


def test_damaged_output_never_raises(under_control):
    pairs = under_control("sysmlv2 0.6.0").real_outputs()
    bench = under_control("sysmlv2 0.10.2")
    pairs += bench.real_outputs()

    @settings(max_examples=400)
    @given(st.data())
    def survives(data):
        request, output = data.draw(st.sampled_from(pairs))
        observed = bench.adapter.observe(request, data.draw(damaged(output)))
        stored = wire.loads(wire.dumps(wire.observation_to_json(observed)))
        assert wire.observation_from_json(stored) == observed

    survives()


def test_a_hang_reaches_the_time_limit(cli):
    with pytest.raises(LimitReached, match=r"0\.3 s"):
        cli(report(sleep=60)).ask("model", timeout=0.3)


def test_closing_the_sandbox_ends_a_request(cli):
    bench = cli(report(sleep=60))
    threading.Timer(0.3, bench.sandbox.close).start()
    with pytest.raises(Died):
        bench.ask("model")


def test_it_does_not_start_without_a_library_or_as_another_program(cli):
    with pytest.raises(ToolUnavailable, match="standard library"):
        cli(library=None)
    with pytest.raises(ToolUnavailable, match="did not give a version"):
        cli(version="Python 3.11")


def test_a_malformed_export_is_not_read_as_having_no_targets(cli):
    elements = [
        {"@id": "root", "@type": "Namespace", "ownedRelationship": [{"@id": "m"}]},
        {"@id": "m", "@type": "OwningMembership", "ownedRelatedElement": [{"@id": "f"}]},
        {"@id": "f", "@type": "Feature", "declaredName": "f", "ownedRelationship": ["r"]},
        {"@id": "r", "@type": "Redefinition", "redefinedFeature": {"@id": "f"}},
    ]
    bench = cli(report(), {"verb": "convert", "stdout": json.dumps(elements)})
    request = Request("reference-resolution", ("model.sysml",), lookups=(Lookup("f"),))
    with bench.sandbox.staged({"model.sysml": b""}) as folder:
        output = bench.worker.ask(request, folder, 30)
    assert bench.adapter.observe(request, output) == Inconclusive(
        "the output of sysmlv2 is unreadable"
    )
