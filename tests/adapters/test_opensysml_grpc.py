"""The gRPC route, against a stand-in server. These tests say nothing of the real `sysml-grpc`."""

import json
import sys
import threading
from fractions import Fraction
from pathlib import Path

import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adapters.opensysml_support import Running, damaged, errors
from svt_adapters.protocol import (
    CONSTRAINT_EVAL,
    STATE_EXECUTION,
    STRUCTURAL_CHECK,
    Abilities,
    Checked,
    Crashed,
    Declined,
    Died,
    Evaluated,
    Inconclusive,
    LimitReached,
    Observation,
    Output,
    Phase,
    Tool,
    ToolUnavailable,
    Unsupported,
    Visited,
)
from svt_adapters.tools.opensysml.grpc_route import GrpcAdapter
from svt_adapters.tools.opensysml.service import READ_MODEL
from svt_adapters.tools.opensysml.transcript import read, write

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the stand-in is a shell script")

CAPABILITIES = [
    *("type_facts", "parse_sources", "evaluate_subject", "performer", "strict_conformance"),
    *("schedule", "final_time"),
]
GO = "item def Go;"
RAN = [{"statesVisited": ["a"]}]


def executable(folder, script):
    path = folder / "sysml-grpc"
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return path


class Served(Running):
    def __init__(self, folder, capabilities=CAPABILITIES, early=False, **options):
        self.log = folder / "calls"
        code = f"import opensysml_stand_in as s; s.main({capabilities}, early={early})"
        script = f'cd "{Path(__file__).parent}"; exec "{sys.executable}" -B -c "{code}" "$@"'
        tool = Tool(executable(folder, script), options=options)
        super().__init__(GrpcAdapter(), tool, variables={"CALL_LOG": str(self.log)})

    def last(self, method):
        calls = map(json.loads, self.log.read_text().splitlines())
        return [request for name, request in calls if name == method][-1]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Served(tmp_path_factory.mktemp("server")) as served:
        yield served


@pytest.fixture(scope="module")
def reflective(tmp_path_factory):
    capabilities = [*CAPABILITIES, "metaobject_values"]
    with Served(tmp_path_factory.mktemp("reflective"), capabilities) as served:
        yield served


def script(text=None, **responses):
    """`text` is notation, in a second file that only the adapter reads."""
    return {"m.sysml": json.dumps(responses), **({"n.sysml": text} if text else {})}


def element(name, metaclass):
    found = {"metaobject": {"elementId": name, "metaclassId": f"SysML::Systems::{metaclass}"}}
    return {"result": {"sequence": {"elements": [found]}}}


def truth(value):
    return {"result": {"boolValue": value}}


def cannot_tell(seen, words):
    return isinstance(seen, Inconclusive) and words in seen.reason


def symbols(*kinds):
    return [{"symbol": {"id": "P::x", "kind": kind, "childIds": ["P::x::own"]}} for kind in kinds]


def finding(message, severity="error", file="m.sysml", **more):
    span = {"file": f"$DIR/{file}", "startLine": 3}
    return {"severity": severity, "message": message, "span": span, **more}


def parsed(*diagnostics):
    return [{"modelHash": "h", "roots": [{}], "diagnostics": diagnostics}]


def test_the_worker_declares_what_the_server_says_it_can_do(server):
    assert server.worker.abilities.methods == {STRUCTURAL_CHECK, CONSTRAINT_EVAL, STATE_EXECUTION}
    assert (server.worker.abilities.phases, server.worker.abilities.warnings) == (set(Phase), True)
    assert server.worker.runtime == "sysml-grpc v9.9.9; strict off, schedule reverse"
    assert isinstance(server.resolve("{}", "P::x"), Unsupported)


def test_every_file_is_sent_as_a_document_of_its_own(server):
    assert server.check({"a b.sysml": "{}", 'q".kerml': ""}) == Checked(())
    sent = server.last("ParseSources")
    assert [Path(each["filePath"]).name for each in sent.pop("documents")] == [
        "a b.sysml",
        'q".kerml',
    ]
    assert sent == {}


def test_diagnostics_have_phases_and_relative_places(server):
    found = parsed(
        finding("anything", code="import-visibility"),
        finding("unresolved reference: X", code="name-resolution"),
        finding("Only one subject is allowed."),
        finding("a wording never seen", code="parse", file="library.kerml"),
        finding("mind this", "warning"),
        finding("by the way", "info"),
    )
    seen = server.check(script(ParseSources=found))
    assert errors(seen) == [*(("m.sysml", 3, phase) for phase in Phase), (None, None, None)]
    assert len(seen.diagnostics) == 5
    assert server.sandbox.folder.name not in server.transcript


@pytest.mark.parametrize(
    ("response", "kind"),
    [
        ({}, Inconclusive),
        ({"modelHash": "h"}, Inconclusive),
        ({"modelHash": "h", "roots": [{}], "error": "cannot read"}, Inconclusive),
        (parsed(finding("x", "fatal"))[0], Inconclusive),
        (["NOT_FOUND", "file not found"], Inconclusive),
        (["INTERNAL", "panic: nil pointer"], Crashed),
        (["UNIMPLEMENTED", "no"], Unsupported),
    ],
)
def test_a_failed_call_is_neither_acceptance_nor_rejection(server, response, kind):
    assert isinstance(server.check(script(ParseSources=[response])), kind)


@pytest.mark.parametrize(
    ("result", "value"),
    [
        ({"boolValue": False}, False),
        ({"intValue": 0}, Fraction(0)),
        ({"bigIntValue": str(2**70)}, Fraction(2**70)),
        ({"realValue": 0.1}, Fraction(1, 10)),
        ({"rationalValue": {"numerator": "1", "denominator": "3"}}, Fraction(1, 3)),
        ({"stringValue": "a\n> b"}, "a\n> b"),
        ({"null": ""}, ()),
        ({"sequence": {"elements": [{"intValue": 1}, {"stringValue": ""}]}}, (Fraction(1), "")),
    ],
)
def test_values_keep_their_types(server, result, value):
    seen = server.evaluate(script(Evaluate=[{"result": result}]), None, "x")
    assert seen == Evaluated(value)
    assert type(seen.value) is type(value)


@pytest.mark.parametrize(
    ("response", "kind"),
    [
        ({}, Inconclusive),
        ({"result": {}}, Inconclusive),
        ({"result": {"null": "unsupported"}}, Inconclusive),
        ({"result": {"instanceId": 1}}, Inconclusive),
        ({"result": {"realValue": "NaN"}}, Inconclusive),
        ({"result": {"unset": True}}, Inconclusive),
        ({"error": "evaluation failed: no value for feature m"}, Inconclusive),
        ({"error": "cannot chain through non-instance member  (undetermined)"}, Inconclusive),
        ({"error": "evaluation failed: division by zero"}, Declined),
        ({"error": "evaluation failed: evaluation step limit exceeded"}, Inconclusive),
        ({"error": "evaluation failed: unresolved reference: x"}, Inconclusive),
        ({"error": "evaluation failed: unresolved reference: inTheModel"}, Declined),
        ({"error": "evaluation failed: uninitialized feature value: light"}, Inconclusive),
    ],
)
def test_a_missing_value_is_never_false(server, response, kind):
    assert isinstance(server.evaluate(script(Evaluate=[response]), None, "x"), kind)


@pytest.mark.parametrize(
    ("kind", "field"), [("package", "contextSymbolId"), ("partUsage", "subjectSymbolId")]
)
def test_a_usage_is_the_subject_and_a_package_the_context(server, kind, field):
    model = script(GetSymbol=symbols(kind, "package"), Evaluate=[{"result": {"boolValue": True}}])
    assert server.evaluate(model, "P::'a b'", "m > 1") == Evaluated(True)
    assert server.last("Evaluate") == {"modelHash": "h", "expression": "m > 1", field: "P::'a b'"}


def test_a_connector_is_asked_only_about_the_features_that_it_declares(server):
    model = script(
        GetSymbol=symbols("connectionUsage", "package"), Evaluate=[{"result": {"intValue": 1}}]
    )
    assert server.evaluate(model, "P::x", "own.m") == Evaluated(Fraction(1))
    assert isinstance(server.evaluate(model, "P::x", "inherited.m"), Inconclusive)


def test_a_constraints_name_becomes_a_call(reflective):
    answers = [element("P::x::light", "ConstraintUsage"), truth(True)]
    text = "assert not constraint dark { m > 1 }"
    model = script(text, GetSymbol=symbols("partUsage", "package"), Evaluate=answers)
    assert reflective.evaluate(model, "P::x", "not light") == Evaluated(True)
    assert reflective.last("Evaluate")["expression"] == "not light()"


@pytest.mark.parametrize("expression", ["true or typo", "true or typo(1)", "true or 1 istype typo"])
def test_an_unknown_name_is_noticed_in_an_operand_that_is_skipped(reflective, expression):
    answers = [{"error": "unresolved reference: typo"}, truth(True)]
    seen = reflective.evaluate(script(Evaluate=answers), None, expression)
    assert seen == Inconclusive("the tool knows no element named typo; check the case's expression")


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("assert not constraint dark { m > 1 }", "dark"),
        ("assert not constraint :>> Lamp::dark;", "dark"),
        ("inv false 'dark' { m > 1 }", "dark"),
        ("assert not constraint dark { m > 1 } alias unlit for dark;", "unlit"),
    ],
)
def test_a_negated_assertion_is_not_taken_for_the_constraints_result(reflective, text, name):
    model = script(text, Evaluate=[element("dark", "AssertConstraintUsage"), truth(True)])
    assert cannot_tell(reflective.evaluate(model, None, name), "dark only negated")


def test_a_requirement_that_assumes_something_is_asked_for_its_result(reflective):
    def evaluate(text, *answers):
        model = script(text, Evaluate=[element("fit", "RequirementUsage"), *answers])
        return reflective.evaluate(model, None, "1 < 2 and fit")

    assuming = "requirement fit { assume constraint { m > 0 } }"
    assert evaluate("requirement fit;", truth(False)) == Evaluated(False)
    assert evaluate(assuming, truth(False), truth(True)) == Evaluated(True)
    assert reflective.last("Evaluate")["expression"] == "1 < 2 and fit.result"
    refused = {"error": "evaluation failed: uninitialized feature value: fit"}
    assert cannot_tell(evaluate(assuming, truth(False), refused), "only without assumptions")


def test_a_value_that_an_action_may_change_is_no_answer(server):
    model = script("action fill { assign level := 5; }", Evaluate=[truth(True)])
    assert cannot_tell(server.evaluate(model, None, "isEmpty"), "an action sets level")


@pytest.mark.parametrize(
    ("found", "words"),
    [
        (symbols("partUsage", "partUsage"), "without its owner's bindings"),
        (
            [
                {"symbol": {"kind": "partUsage", "multiplicity": {"upper": "2"}}},
                *symbols("package"),
            ],
            "several objects",
        ),
    ],
)
def test_an_object_that_the_server_would_make_wrongly_is_not_used(server, found, words):
    model = script(GetSymbol=found, Evaluate=[truth(True)])
    assert cannot_tell(server.evaluate(model, "P::fleet::van", "m > 1"), words)
    model = script(GetSymbol=[*symbols("stateUsage"), *found], ExecuteState=RAN)
    assert cannot_tell(server.run(model, "P::fleet::van::modes"), words)


def test_an_unknown_event_is_not_taken_for_one_that_fires_nothing(server):
    seen = server.run(script(GO, GetSymbol=symbols("stateDef"), ExecuteState=RAN), "P::S", "Og")
    assert seen == Inconclusive("the tool knows no element named Og; check the case's events")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (f"{GO} state def S parallel {{ }}", "parallel"),
        (f"{GO} accept when localClock.currentTime > 3 then b;", "clock"),
        (f"{GO} action fill {{ assign level := 5; }}", "an action sets level"),
        ("item def Go :> Signal;", "name alone"),
        ("item def <Go> Start;", "name alone"),
        (f"{GO} package Other {{ {GO} }}", "name alone"),
        (f"{GO} alias Start for Go;", "name alone"),
        (f"{GO} accept go : Go then b;", "payload"),
        (f"{GO} state a {{ entry send new Go() to self; }}", "overtake"),
        (f"{GO} state a {{ do action work; }}", "overtake"),
    ],
)
def test_a_run_that_could_differ_from_the_kernels_is_no_answer(server, text, words):
    model = script(text, GetSymbol=symbols("stateDef"), ExecuteState=RAN)
    assert cannot_tell(server.run(model, "P::S", "Go"), words)


def test_an_effect_and_a_timer_that_never_fired_do_not_spoil_a_run(server):
    text = f"{GO} state def S {{ accept Go do assign n := 1 then b; accept after 5 [s] then c; }}"
    model = script(text, GetSymbol=symbols("stateDef"), ExecuteState=RAN)
    assert server.run(model, "P::S", "Go") == Visited(("a",))


def test_a_subject_that_is_no_state_is_not_held_against_the_server(server):
    refused = [{"error": "state machine execution failed: not a state machine"}]
    model = script(GetSymbol=symbols("partUsage", "package"), ExecuteState=refused)
    assert cannot_tell(server.run(model, "P::lamp"), "is a partUsage")


def test_a_stored_run_without_the_models_text_is_no_answer(server):
    server.run(script(GO, GetSymbol=symbols("stateDef"), ExecuteState=RAN), "P::S", "Go")
    kept = [each for each in read(server.output.stdout) if each.command != READ_MODEL]
    stored = Output("", 0, b"".join(map(write, kept)))
    assert cannot_tell(GrpcAdapter().observe(server.request, stored), READ_MODEL)


@pytest.mark.parametrize(
    "ending", [{"statesVisited": ["a", "b"]}, {"error": "state machine execution failed: 1 / 0"}]
)
def test_a_run_in_which_the_server_let_time_pass_is_inconclusive(server, ending):
    model = script(GetSymbol=symbols("stateDef"), ExecuteState=[{**ending, "finalTime": 5}])
    assert cannot_tell(server.run(model, "P::S"), "timer")


def test_a_model_with_errors_is_not_evaluated(server):
    seen = server.evaluate(script(ParseSources=parsed(finding("expected '}'"))), None, "1")
    assert seen == Declined("m.sysml:3: expected '}'")


def test_an_exhibited_machine_runs_on_its_owner(server):
    ran = [{"statesVisited": ["a", "b"]}]
    text = f"{GO} item def 'Big Go' {{ doc /* send, after, parallel */ }}"
    model = script(text, GetSymbol=symbols("stateUsage", "partDef"), ExecuteState=ran)
    assert server.run(model, "P::D::s", "Go", "'Big Go'") == Visited(("a", "b"))
    assert server.last("ExecuteState") == {
        "modelHash": "h",
        "stateMachineSymbolId": "P::D::s",
        "performerSymbolId": "P::D",
        "events": ["Go", "Big Go"],
    }


@pytest.mark.parametrize(
    ("event", "response", "kind"),
    [
        ("Set(v=1)", {}, Unsupported),
        ("Go", {}, Inconclusive),
        ("Go", {"error": "state machine not found: P::S"}, Inconclusive),
        ("Go", {"error": "state machine execution failed: no initial state"}, Declined),
    ],
)
def test_a_run_without_states_is_no_answer(server, event, response, kind):
    model = script(GO, GetSymbol=symbols("stateDef"), ExecuteState=[response])
    assert isinstance(server.run(model, "P::S", event), kind)


def test_options_reach_the_server_and_the_evidence(tmp_path):
    with Served(tmp_path, strict="on", schedule="declared") as server:
        model = script(GetSymbol=symbols("stateDef"), ExecuteState=[{"statesVisited": ["a"]}])
        assert server.run(model, "P::S") == Visited(("a",))
        assert server.last("ParseSources")["strictConformance"] is True
        assert server.last("ExecuteState")["schedule"] == "declared"
        assert server.output.command == "sysml-grpc schedule=declared strict=on"


def test_an_early_release_does_what_it_can_and_no_more(tmp_path):
    with Served(tmp_path, None, early=True) as server:
        early = Abilities(
            frozenset({STRUCTURAL_CHECK}), frozenset({Phase.SYNTAX, Phase.RESOLUTION})
        )
        assert server.worker.abilities == early
        assert server.check("{}") == Checked(())
        assert isinstance(server.check({"a.sysml": "{}", "b.sysml": ""}), Unsupported)


def test_a_release_before_0_2_is_not_asked_to_validate_or_to_run_a_timer(tmp_path):
    with Served(tmp_path, ["type_facts", "evaluate_subject"], early=True) as server:
        abilities = server.worker.abilities
        assert abilities.methods == {STRUCTURAL_CHECK, CONSTRAINT_EVAL, STATE_EXECUTION}
        assert (abilities.phases, abilities.warnings) == ({Phase.SYNTAX, Phase.RESOLUTION}, False)
        owned = script(GetSymbol=symbols("stateUsage", "partDef"), ExecuteState=RAN)
        assert isinstance(server.run(owned, "P::D::s"), Unsupported)
    with Served(tmp_path, ["parse_sources"]) as server:
        timed = script("accept after 5 [s]", GetSymbol=symbols("stateDef"), ExecuteState=RAN)
        assert cannot_tell(server.run(timed, "P::S"), "does not say if it fired")


def test_an_option_that_the_server_lacks_is_refused(tmp_path):
    with pytest.raises(ToolUnavailable, match="no strict option"):
        Served(tmp_path, [], strict="on")


@pytest.mark.parametrize(
    ("program", "words"),
    [
        ("echo no licence >&2; exit 1", "exit code 1.*no licence"),
        ("echo hello", "did not report an address"),
        (None, "cannot start it: No such file"),
    ],
)
def test_a_binary_that_does_not_serve_is_unavailable(tmp_path, program, words):
    binary = executable(tmp_path, program) if program else tmp_path / "absent"
    with pytest.raises(ToolUnavailable, match=words):
        Running(GrpcAdapter(), Tool(binary))


@pytest.mark.parametrize(
    ("fault", "timeout", "kind", "reason", "words"),
    [
        ("die", 30, Died, "exit code 2", b"stack overflow"),
        ("hang", 0.3, LimitReached, "time limit of 0.3 s", b""),
        ("flood", 30, LimitReached, "cap of 16 MB", b""),
    ],
)
def test_a_faulty_server_is_stopped(tmp_path, fault, timeout, kind, reason, words):
    with Served(tmp_path) as server:
        family = [p for p in psutil.Process().children(True) if str(tmp_path) in str(p.cmdline())]
        family = {*family, *family[0].children(recursive=True)}
        with pytest.raises(kind, match=reason) as raised:
            server.ask(STRUCTURAL_CHECK, script(ParseSources=[fault]), timeout)
        assert b"> ParseSources" in raised.value.output.stdout
        assert words in raised.value.output.stderr
        assert len(family) >= 2
        _, left = psutil.wait_procs(family, 0.3)
        assert all(each.status() == psutil.STATUS_ZOMBIE for each in left)


def test_closing_the_sandbox_ends_a_request(tmp_path):
    with Served(tmp_path) as server:
        threading.Timer(0.2, server.sandbox.close).start()
        with pytest.raises(Died):
            server.check(script(ParseSources=["hang"]))


@pytest.fixture(scope="module")
def exchanges(server):
    kept = []
    server.check(script(ParseSources=parsed(finding("expected a name", code="syntax"))))
    kept.append((server.request, server.output))
    result = {"sequence": {"elements": [{"intValue": 1}, {"realValue": 2.5}]}}
    model = script(GetSymbol=symbols("connectionUsage", "package"), Evaluate=[{"result": result}])
    server.evaluate(model, "P::x", "own")
    kept.append((server.request, server.output))
    ran = [{"statesVisited": ["a"]}]
    server.run(script(GetSymbol=symbols("stateUsage", "partDef"), ExecuteState=ran), "P::D::s")
    return [*kept, (server.request, server.output)]


@settings(max_examples=300)
@given(data=st.data())
def test_observing_never_raises(exchanges, data):
    request, output = data.draw(st.sampled_from(exchanges))
    assert isinstance(GrpcAdapter().observe(request, data.draw(damaged(output))), Observation)
