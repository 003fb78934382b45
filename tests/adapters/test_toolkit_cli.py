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


def finding(stage, severity, message="a fault", unit="./model.sysml", line=2):
    keys = ("stage", "severity", "message", "unitName", "line")
    return dict(zip(keys, (stage, severity, message, unit, line), strict=True))


def report(*found, **changes):
    errors = sum(each["severity"] == "error" for each in found)
    stdout = json.dumps({"findings": found, "summary": {"errors": errors}})
    return {"verb": "check", "stdout": stdout, "exit": int(errors > 0), **changes}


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
        (finding("context", "error"), True, Phase.SYNTAX),
        (finding("referential", "warn", UNRESOLVED), True, Phase.RESOLUTION),
        (finding("referential", "warn", "unused private import"), False, Phase.RESOLUTION),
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


def test_a_clean_check_is_accepted_in_both_forms(cli):
    assert cli(report()).ask("model") == Checked(())
    assert cli({"verb": "check"}, version="sysmlv2 0.6.0").ask("model") == Checked(())


@pytest.mark.parametrize("version", ["sysmlv2 0.6.0", "sysmlv2 0.10.2"])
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


def test_the_controls_can_be_met_and_damaged_output_never_raises(cli, converted, wheel):
    faults = {
        "} {;": ("parse", "error", "expected `;`"),
        "Missing": ("referential", "warn", UNRESOLVED),
        "second1": ("semantic", "error", "two subjects"),
    }
    replies = [report(finding(*f, "./control.sysml", 11), when=when) for when, f in faults.items()]
    export = converted(dict(controls_for(ABILITIES)[0].files))
    bench = cli(*replies, report(), export, library=wheel.tool.library)
    assert bench.failed_controls() == {}
    pairs = bench.real_outputs()
    older = cli(printed("error", "two subjects"), {"verb": "parse"}, version="sysmlv2 0.6.0")
    older.ask("model")
    pairs.append((older.request, older.output))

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
