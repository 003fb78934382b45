"""Reading longeron's replies, without the tool.

`SVT_FULL=1 SVT_RENEW=1 pytest tests/adapters/test_longeron.py -k recorded` records them again.
"""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adapters.pilot_toolkit_support import damaged
from svt.methods import controls_for
from svt_adapters import wire
from svt_adapters.protocol import (
    Completed,
    Crashed,
    Declined,
    Format,
    Inconclusive,
    Output,
    Unsupported,
)
from svt_adapters.tools.longeron import diagnostics
from svt_adapters.tools.longeron.adapter import ABILITIES, LongeronAdapter

RECORDINGS = Path(__file__).with_name("longeron_replies.json")
RECORDED = json.loads(RECORDINGS.read_text())
VALID, VALUE = "accepts a valid model that uses the library", "evaluates a default value"
VERDICT = "fails a requirement that its subject does not meet"


def recorded_controls():
    """All but the bulky exports."""
    return {c.name: c for c in controls_for(ABILITIES) if c.request.export is not Format.JSON}


def output_of(name, **changes):
    return Output(name, stdout=json.dumps(RECORDED[name] | changes).encode())


def observed(name, **changes):
    return LongeronAdapter().observe(recorded_controls()[name].request, output_of(name, **changes))


def raised(kind, in_tool=True):
    return {"type": kind, "message": "oh", "in_tool": in_tool}


@pytest.mark.parametrize("name", recorded_controls())
def test_a_recorded_reply_passes_its_control(name):
    assert recorded_controls()[name].fault(ABILITIES, observed(name)) is None


@pytest.mark.parametrize("changes", [{"files": []}, {"diagnostics": None}, {"syntax_errors": {}}])
def test_silence_is_not_acceptance(changes):
    assert isinstance(observed(VALID, **changes), Inconclusive)


@pytest.mark.parametrize(
    ("name", "error", "kind"),
    [
        (VALID, raised("TypeError"), Crashed),
        (VALID, raised("BuildError"), Crashed),
        (VALID, raised("RecursionError"), Inconclusive),
        (VALID, raised("TypeError", in_tool=False), Inconclusive),
        (VALUE, raised("TypeError"), Declined),
        (VALUE, raised("AttributeError"), Crashed),
        (VALUE, raised("TypeError", in_tool=False), Inconclusive),
    ],
)
def test_an_exception_is_no_rejection_and_only_the_tools_own_fails_it(name, error, kind):
    assert isinstance(observed(name, raised=error), kind)


@pytest.mark.parametrize(
    ("changes", "kind"),
    [
        ({"units": ["km", "m"]}, Unsupported),
        ({"swallowed": ["cannot resolve name 'x'"]}, Declined),
        ({"unvalued": ["mass"]}, Inconclusive),
        ({"declarations": ["mass"]}, Inconclusive),
        ({"value": [[True]]}, Inconclusive),
        ({"value": {"number": "inf"}}, Inconclusive),
        ({"value": {"opaque": "Instance"}}, Inconclusive),
    ],
)
def test_a_value_that_may_be_right_by_chance_is_not_compared(changes, kind):
    assert isinstance(observed(VALUE, **changes), kind)


def test_a_constraint_that_was_not_evaluated_is_not_false():
    unknown = [{"name": "fits", "passed": None, "message": "no evaluable expression"}]
    assert isinstance(observed(VERDICT, requirements=unknown), Declined)
    assert isinstance(observed(VERDICT, assumptions=unknown), Declined)


def test_an_action_whose_fork_was_passed_over_has_no_values():
    action = "runs an action with its default"
    assert isinstance(observed(action, forks=["split"]), Unsupported)
    assert isinstance(observed(action, forks=["split"], trace=["fork split"]), Completed)


def test_each_rule_is_the_specifications_and_any_other_check_is_the_tools_own():
    rules = (Path(__file__).parents[2] / "sources" / "rules.tsv").read_text().split()
    assert {rule for named in diagnostics._RULES.values() for rule in named} <= set(rules)
    found = {"severity": "error", "code": "new-check", "message": "", "file": None, "line": None}
    assert diagnostics.finding(found).rules == ("longeron:new-check",)


@settings(max_examples=300)
@given(st.data())
def test_damaged_output_never_raises(data):
    name, control = data.draw(st.sampled_from(list(recorded_controls().items())))
    observation = LongeronAdapter().observe(control.request, data.draw(damaged(output_of(name))))
    assert wire.dumps(wire.observation_to_json(observation))
