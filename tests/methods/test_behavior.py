"""Cases on time, parallel states, actions and verdicts: their fields, requests and outcomes."""

import json
from fractions import Fraction

import pytest
import yaml

from svt.methods import METHODS, controls_for
from svt.methods.base import Observations, bare_claim
from svt.records.inputs import as_field
from svt_adapters.protocol import (
    ACTION_EXECUTION,
    CONSTRAINT_EVAL,
    REQUIREMENT_VERDICT,
    STATE_EXECUTION,
    STATE_SIMULATION,
    Abilities,
    Completed,
    Decided,
    Declined,
    Evaluated,
    Phase,
    Quantity,
    Simulated,
    ValueKind,
    VerdictKind,
    Visited,
)

ABLE = Abilities(
    frozenset({*METHODS, STATE_SIMULATION}), frozenset(Phase), values=frozenset(ValueKind)
)
OLD = Abilities(frozenset({CONSTRAINT_EVAL, STATE_EXECUTION}), frozenset(Phase))
RUN = Simulated(("still", "dark", "turning"), ("turning", "dark"), {"turns": Fraction(2)})
REGIONS = Simulated(RUN.entered, RUN.active, untraced=("drum",))
MODEL = (
    "package Mill { item def Go; state def Wheel { attribute turns; state still; state dark; } }"
)


def claim_of(method, expected=None, events=None, **stated):
    return bare_claim(method, expected=expected, events=events, expectation=as_field(stated))


def outcome(claim, observation, abilities=ABLE):
    method = METHODS[claim.case.method]
    return method.judge_observations(claim, Observations(abilities, observation)).outcome


@pytest.mark.parametrize(
    ("stated", "run", "result"),
    [
        ({"active": ["dark", "turning"]}, RUN, "passed"),
        ({"active": ["turning"]}, RUN, "failed"),
        ({"active": ["dark", "dark", "turning"]}, RUN, "failed"),
        ({"active": []}, RUN, "failed"),
        ({"active": []}, Simulated(("a",), ()), "passed"),
        ({"active": []}, Simulated(("a",), ("done",)), "cantTell"),
        ({"active": ["a", "b"]}, Simulated(("a",), ("done", "b")), "cantTell"),
        ({"active": ["a", "c"]}, Simulated(("a",), ("done", "b")), "failed"),
        ({"order": [["still", "turning"], ["dark"]]}, RUN, "passed"),
        ({"order": [["turning", "still"]]}, RUN, "failed"),
        ({"order": [["still", "turning", "still"]]}, RUN, "failed"),
        ({"order": [["a"]]}, Simulated(("a", "b", "a"), ("a",)), "failed"),
        ({"order": [["still", "turning"]]}, REGIONS, "passed"),
        ({"order": [["drum", "still"]]}, REGIONS, "cantTell"),
        ({"expected": "still,dark,turning", "events": "after 1 [s]"}, RUN, "passed"),
        ({"expected": "still,dark,turning", "events": "after 1 [s]"}, REGIONS, "cantTell"),
        ({"values": {"turns": "2"}}, RUN, "passed"),
        ({"values": {"turns": "3"}, "active": ["dark", "turning"]}, RUN, "failed"),
        ({"values": {"turns": "2"}, "active": ["dark"]}, RUN, "failed"),
        ({"values": {"other": "null"}, "active": ["dark", "turning"]}, RUN, "cantTell"),
        ({"values": {"other": "1"}, "active": ["dark"]}, RUN, "failed"),
        ({"events": "after 1 [s]"}, RUN, "cantTell"),
        ({"expected": "still", "active": ["still"]}, Visited(("still",)), "cantTell"),
    ],
)
def test_a_state_machine_passes_only_if_every_stated_part_does(stated, run, result):
    assert outcome(claim_of(STATE_EXECUTION, **stated), run) == result


@pytest.mark.parametrize(
    ("stated", "run", "result"),
    [
        (
            {"a": "1", "'b c'": "(1, 2)"},
            {"a": Fraction(1), "b c": (Fraction(1), Fraction(2))},
            "passed",
        ),
        ({"a": "1", "b": "2"}, {"a": Fraction(1), "b": Fraction(3)}, "failed"),
        ({"a": "2 [m]"}, {"a": Quantity(Fraction(2), "SI::m")}, "passed"),
        ({"a": "false"}, {"a": ()}, "failed"),
        ({"a": "null"}, {}, "cantTell"),
    ],
)
def test_an_action_is_judged_by_its_values(stated, run, result):
    assert outcome(claim_of(ACTION_EXECUTION, values=stated), Completed(run)) == result


def test_an_action_with_nothing_stated_never_passes():
    assert outcome(claim_of(ACTION_EXECUTION), Completed()) == "cantTell"


@pytest.mark.parametrize("expected", VerdictKind)
def test_only_the_expected_verdict_passes(expected):
    claim = claim_of(REQUIREMENT_VERDICT, expected.value)
    outcomes = {verdict: outcome(claim, Decided(verdict)) for verdict in VerdictKind}
    assert outcomes == dict.fromkeys(VerdictKind, "failed") | {expected: "passed"}
    assert outcome(claim, Declined("no value")) == "failed"
    assert outcome(claim, Evaluated(True)) == "cantTell"


@pytest.mark.parametrize(
    "claim",
    [
        claim_of(STATE_EXECUTION, "a", "after 5 [s]"),
        claim_of(STATE_EXECUTION, active=["a"]),
        claim_of(ACTION_EXECUTION, values={"a": "1"}),
        claim_of(REQUIREMENT_VERDICT, "pass"),
    ],
)
def test_an_older_adapter_is_not_asked_what_it_does_not_know(claim):
    assert outcome(claim, Visited(("a",)), OLD) == "inapplicable"
    assert {control.request.method for control in controls_for(OLD)} == OLD.methods


def test_a_tool_is_given_seconds_and_names_but_no_expectation():
    stated = {"values": {"'b c'": "77"}, "active": ["dark"], "order": [["still"]]}
    claim = claim_of(STATE_EXECUTION, None, "Go(x=1),AFTER 1.5 [min]", **stated)
    (request,) = METHODS[STATE_EXECUTION].requests(claim).values()
    assert (request.method, request.events) == (STATE_SIMULATION, ("Go(x=1)", "after 90 [s]"))
    assert json.loads(request.arguments) == {"values": ["b c"]}


@pytest.mark.parametrize("operation", [STATE_SIMULATION, ACTION_EXECUTION, REQUIREMENT_VERDICT])
def test_no_constant_answer_passes_an_operations_controls(operation):
    controls = controls_for(ABLE, {operation}, only_needed=True)
    answers = [
        *map(Decided, VerdictKind),
        *(Completed({"total": Fraction(total)}) for total in (2, 3, 8)),
        Simulated(("dry", "lit"), ("dry", "lit"), {"level": Fraction(0)}),
        Simulated(("dry", "lit", "dark"), ("dry", "dark"), {"level": Fraction(0)}),
    ]
    passed = [sum(not c.fault(ABLE, answer) for c in controls) for answer in answers]
    assert max(passed) == 1 < len(controls)


def test_a_kind_of_value_is_verified_wherever_it_is_expected():
    claim = claim_of(ACTION_EXECUTION, values={"a": "2 [m]"})
    operations = METHODS[ACTION_EXECUTION].task(claim, {}, {}).operations
    assert "reports quantity values" in {c.name for c in controls_for(ABLE, operations)}


def case(method=STATE_EXECUTION, **fields):
    usual = {"id": "mill", "intent": "values", "subject": "Mill::Wheel", "expected": None}
    return usual | {"method": method, "files": {"model.sysml": MODEL}} | fields


@pytest.mark.parametrize(
    ("given", "words"),
    [
        (case(events=["after 5"]), "'after 5' is not a time that can pass"),
        (case(events=["after -1 [s]"]), "is not a time that can pass"),
        (case(events=["after 1/3 [s]"]), "is not a time that can pass"),
        (case(events=["after 5 [m]"]), "in s, min, h or d"),
        (case(active=["Wheel::still"]), "is not a simple name"),
        (case(active={"still": "dark"}), "must be a list of states"),
        (case(order=[["still"], []]), "any run would pass"),
        (case(order=["still", ["dark"]]), "mixes states with lists"),
        (case(events=["after 1e400 [s]"]), "is not a time that can pass"),
        (case(values=["turns"]), "values must map names to values"),
        (case(values={"turns": {"a": 1}}), "turns has no usable value"),
        (case(values={"turns": "two"}), "'two', given for turns, is not a value"),
        (case(values={"turns": "2 [m+s]"}), "is not a value"),
        (case(values={"turns": 1, "'turns'": 2}), "values has turns twice"),
        (case(expected="still", tolerance="0.1"), "a tolerance needs values"),
        (case(ACTION_EXECUTION, expected="still"), "action-execution takes no expected"),
        (case(ACTION_EXECUTION, inputs={"turns": "1; }"}), "is not a value"),
        (case(ACTION_EXECUTION, inputs={"turns": "vector(1)"}), "bind it in the model"),
        (case(REQUIREMENT_VERDICT, expected="true"), "pass, fail, inconclusive, error"),
    ],
)
def test_a_mistake_is_refused_at_its_line(desk, given, words):
    before = desk.files()
    refused = desk("testcase", "import", desk.case_file(given), exits=2)
    assert words in refused.stderr
    assert "cases.yaml:" in refused.stderr
    assert desk.files() == before


def test_a_misspelt_name_draws_a_warning(desk):
    given = case(events=["Go", "after 5 [s]"], active=["drak"], values={"truns": 1})
    warnings = desk("testcase", "import", desk.case_file(given)).stderr
    assert "'drak', in its active" in warnings
    assert "'truns', in its values" in warnings
    assert "in its events" not in warnings


def test_other_spellings_make_the_same_claim_and_export_whole(desk, tmp_path):
    plain = case(active=["dark", "still"], order=[["still", "dark"]], values={"turns": "(1, 2)"})
    other = case(active="still, 'dark'", order=["still", "dark"], values={"'turns'": [1, 2]})
    desk("testcase", "import", desk.case_file(plain))
    before = desk.files()
    desk("testcase", "import", "--update", desk.case_file(other))
    exported = desk("testcase", "export", "--all").stdout
    (tmp_path / "again.yaml").write_text(exported, encoding="utf-8")
    desk("testcase", "import", "--update", tmp_path / "again.yaml")
    assert desk.files() == before
    assert yaml.safe_load(exported)["cases"][0]["values"] == {"turns": "(1, 2)"}
