"""The outcome table, row by row."""

from dataclasses import replace
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from svt.methods import METHODS
from svt.methods.base import Observations, bare_claim
from svt.records.claims import ResolutionCheck
from svt.records.sources import CitationRevision, Cited
from svt_adapters import wire
from svt_adapters.model import names, values
from svt_adapters.protocol import (
    Abilities,
    Checked,
    Crashed,
    Declined,
    Diagnostic,
    Evaluated,
    Inconclusive,
    Phase,
    Resolved,
    Unsupported,
    Visited,
)

ABLE = Abilities(frozenset(METHODS), frozenset(Phase))
PARSER = Abilities(frozenset({"structural-check"}), frozenset({Phase.SYNTAX}), positions=False)
STRICT = {"expected": "violated", "phase": "validation", "places": ("a.sysml:3-4",), "twin": ("t",)}
LENIENT = STRICT | {"warning_suffices": True}
SYNTAX = STRICT | {"phase": "syntax"}
ANY_ERROR, ACCEPT, OPEN = {"expected": "violated"}, {"expected": "clean"}, {}
CLEAN = Checked()


CITED, OTHER = "validateKilnOneDoor", "validateKilnOneFlue"
CITING = LENIENT | {"rule": CITED}
EITHER = STRICT | {"phase": "syntax or validation"}


def judge(method, fields, observations):
    """The outcome of a claim with these fields, which cites the constraint `rule`."""
    claim = bare_claim(method, **{name: value for name, value in fields.items() if name != "rule"})
    citation = CitationRevision(
        of="", document="", section="", page="", quote=fields.get("rule", "")
    )
    claim = replace(claim, sources=(Cited(citation, None),))
    return METHODS[method].judge_observations(claim, observations)


def resolving(subject, targets):
    return {"checks": [ResolutionCheck(subject=subject, relation="redefinition", targets=targets)]}


def said(*, error=True, phase=Phase.VALIDATION, file="a.sysml", line=3, rule=None, text="a fault"):
    return Checked((Diagnostic(error, text, phase, file, line, rules=(rule,) if rule else ()),))


def warned(text="a doubt", **where):
    return said(error=False, text=text, **where)


def both(*observations):
    return Checked(tuple(each for answer in observations for each in answer.diagnostics))


def optional(expectation):
    return expectation | {"optional": True}


TWO_WARNINGS = both(warned(), warned(line=4))
SPLIT = Checked(said(line=9).diagnostics + said(phase=Phase.RESOLUTION).diagnostics)
UNPLACED = said(phase=Phase.SYNTAX, file=None, line=None)
ROWS = {
    "a phase it cannot see": (STRICT, PARSER, CLEAN, CLEAN, "inapplicable", None),
    "no way to ask": (ACCEPT, ABLE, Unsupported("no"), None, "inapplicable", None),
    "a time limit": (ANY_ERROR, ABLE, Inconclusive("late"), None, "cantTell", None),
    "a time limit on the twin": (STRICT, ABLE, said(), Inconclusive("late"), "cantTell", None),
    "no expected value": (OPEN, ABLE, said(), None, "cantTell", "violated"),
    "no expected value, before a crash": (OPEN, ABLE, Crashed("x"), None, "cantTell", "crashed"),
    "a crash is no rejection": (ANY_ERROR, ABLE, Crashed("x"), None, "failed", "crashed"),
    "giving up is no rejection": (ANY_ERROR, ABLE, Declined("x"), None, "failed", "declined"),
    "another phase": (STRICT, ABLE, said(phase=Phase.SYNTAX), CLEAN, "cantTell", "violated"),
    "no phase": (STRICT, ABLE, said(phase=None), CLEAN, "cantTell", "violated"),
    "another line": (STRICT, ABLE, said(line=5), CLEAN, "cantTell", "violated"),
    "another file": (STRICT, ABLE, said(file="b.sysml"), CLEAN, "cantTell", "violated"),
    "no line, from a tool with lines": (
        STRICT,
        ABLE,
        said(line=None),
        CLEAN,
        "cantTell",
        "violated",
    ),
    "phase and place in two errors": (STRICT, ABLE, SPLIT, CLEAN, "cantTell", "violated"),
    "the twin rejected": (STRICT, ABLE, said(), said(line=9), "cantTell", "violated"),
    "the twin crashed": (STRICT, ABLE, said(), Crashed("x"), "cantTell", "violated"),
    "the twin not asked": (STRICT, ABLE, said(), None, "cantTell", "violated"),
    "accepted by a parser, no phase named": (ANY_ERROR, PARSER, CLEAN, None, "cantTell", "clean"),
    "accepted in a phase it can see": (SYNTAX, PARSER, CLEAN, CLEAN, "failed", "clean"),
    "accepted": (STRICT, ABLE, CLEAN, CLEAN, "failed", "clean"),
    "a warning is no rejection": (STRICT, ABLE, said(error=False), CLEAN, "failed", "clean"),
    "a warning that suffices": (LENIENT, ABLE, said(error=False), CLEAN, "passed", "warned"),
    "a warning elsewhere": (LENIENT, ABLE, said(error=False, line=9), CLEAN, "failed", "clean"),
    "the twin warns there": (LENIENT, ABLE, *[said(error=False)] * 2, "cantTell", "warned"),
    "the right reason": (STRICT, ABLE, said(line=4), said(error=False), "passed", "violated"),
    "no positions: phase and twin": (SYNTAX, PARSER, UNPLACED, CLEAN, "passed", "violated"),
    "any error, where none is named": (ANY_ERROR, ABLE, said(line=9), None, "passed", "violated"),
    "a valid model rejected": (ACCEPT, ABLE, said(), None, "failed", "violated"),
    "a valid model with a warning": (ACCEPT, ABLE, said(error=False), None, "passed", "clean"),
    "an answer of another kind": (ACCEPT, ABLE, Evaluated(True), None, "cantTell", None),
    "an error for another rule": (CITING, ABLE, said(rule=OTHER), CLEAN, "cantTell", "violated"),
    "a warning for another rule": (CITING, ABLE, warned(rule=OTHER), CLEAN, "failed", "clean"),
    "the rule among others": (
        *(CITING, ABLE, both(said(rule=OTHER), said(rule=CITED)), CLEAN),
        *("passed", "violated"),
    ),
    "the rule, but elsewhere": (
        *(CITING, ABLE, both(said(rule=OTHER), said(rule=CITED, line=9)), CLEAN),
        *("cantTell", "violated"),
    ),
    "a shared warning": (CITING, ABLE, both(said(), warned()), warned(), "passed", "violated"),
    "a shared warning that moved": (CITING, ABLE, warned(), warned(line=2), "cantTell", "warned"),
    "one warning more": (
        CITING,
        ABLE,
        both(warned(), warned(line=9)),
        warned(line=8),
        "passed",
        "warned",
    ),
    "a harmless warning on the twin": (CITING, ABLE, said(), warned(), "passed", "violated"),
    "the rule on the twin": (CITING, ABLE, said(), warned(rule=CITED), "cantTell", "violated"),
    "it warns of every door": (CITING, ABLE, TWO_WARNINGS, warned(), "cantTell", "warned"),
    "an error, and the rule on both": (
        *(CITING, ABLE, both(said(), warned(rule=CITED)), warned(rule=CITED)),
        *("cantTell", "violated"),
    ),
    "unlike warnings": (CITING, ABLE, warned("a"), warned("b"), "cantTell", "warned"),
    "the first of two phases": (EITHER, PARSER, UNPLACED, CLEAN, "passed", "violated"),
    "the second of two phases": (EITHER, ABLE, said(), CLEAN, "passed", "violated"),
    "neither phase": (EITHER, ABLE, said(phase=Phase.RESOLUTION), CLEAN, "cantTell", "violated"),
    "accepted, one phase unseen": (EITHER, PARSER, CLEAN, CLEAN, "cantTell", "clean"),
    "an optional check not made": (optional(STRICT), ABLE, CLEAN, CLEAN, "inapplicable", "clean"),
    "optional notation refused": (optional(ACCEPT), ABLE, said(), None, "inapplicable", "violated"),
    "a crash on what is optional": (
        optional(ACCEPT),
        ABLE,
        Crashed("x"),
        None,
        "failed",
        "crashed",
    ),
}


@pytest.mark.parametrize("row", ROWS)
def test_a_structural_check_follows_the_table(row):
    expectation, abilities, model, twin, outcome, actual = ROWS[row]
    judgement = judge("structural-check", expectation, Observations(abilities, model, twin))
    assert (judgement.outcome, judgement.actual) == (outcome, actual)


def test_a_pass_says_what_it_left_unchecked():
    def unchecked(expectation, *seen):
        return judge("structural-check", expectation, Observations(*seen)).unchecked

    assert unchecked(CITING, ABLE, said(rule=CITED), CLEAN) == ()
    assert unchecked(CITING, ABLE, said(), CLEAN) == ("rule",)
    assert unchecked(STRICT, ABLE, said(rule=CITED), CLEAN) == ("rule",)
    assert unchecked(ANY_ERROR, ABLE, said()) == ("phase", "place", "rule", "twin")
    assert unchecked(SYNTAX, PARSER, UNPLACED, CLEAN) == ("place",)
    assert unchecked(ACCEPT, PARSER, CLEAN) == ("resolution", "validation")


def test_a_method_that_the_tool_lacks_is_inapplicable():
    seen = Observations(PARSER, Evaluated(True))
    assert judge("constraint-eval", {"expected": "true"}, seen).outcome == "inapplicable"


@pytest.mark.parametrize(
    ("expected", "tolerance", "value", "outcome"),
    [
        ("TRUE", None, True, "passed"),
        ("false", None, (), "failed"),
        ("false", None, Fraction(0), "failed"),
        ("1", None, True, "failed"),
        ('"true"', None, True, "failed"),
        ('"a"', None, "A", "failed"),
        ("2", None, Fraction("2.0"), "passed"),
        ("3.5", None, (Fraction(7, 2),), "passed"),
        ("0.3", None, Fraction("0.30000000000000004"), "failed"),
        ("0.3", "1e-9", Fraction("0.30000000000000004"), "passed"),
        ("(1, 2)", None, (Fraction(2), Fraction(1)), "failed"),
        ("[1, 2]", None, (Fraction(1), Fraction(2), Fraction(3)), "failed"),
        ("null", None, (), "passed"),
        ("perhaps", None, True, "cantTell"),
    ],
)
def test_values_are_compared_by_type(expected, tolerance, value, outcome):
    seen = Observations(ABLE, Evaluated(value))
    assert (
        judge("constraint-eval", {"expected": expected, "tolerance": tolerance}, seen).outcome
        == outcome
    )


@pytest.mark.parametrize(
    ("visited", "outcome"),
    [
        (("a", "b c"), "passed"),
        (("b c", "a"), "failed"),
        (("a",), "failed"),
        (("a,'b c'",), "failed"),
    ],
)
def test_states_are_compared_in_order(visited, outcome):
    seen = Observations(ABLE, Visited(visited))
    assert judge("state-execution", {"expected": "a, 'b c'"}, seen).outcome == outcome


@pytest.mark.parametrize(
    ("wanted", "found", "outcome"),
    [
        (("L::x", "L::y"), ("'L'::y", "L::x"), "passed"),
        (("L::x",), ("L::x", "L::y"), "failed"),
        (("L::x",), ("M::L::x",), "failed"),
        ((), (), "passed"),
        ((), None, "cantTell"),
    ],
)
def test_the_whole_set_of_targets_is_compared(wanted, found, outcome):
    expectation = resolving("P::@0", wanted)
    assert (
        judge("reference-resolution", expectation, Observations(ABLE, Resolved((found,)))).outcome
        == outcome
    )


def test_a_missing_target_says_that_only_explicit_relationships_were_asked_for():
    expectation = resolving("P::a", ("P::b",))
    judgement = judge("reference-resolution", expectation, Observations(ABLE, Resolved(((),))))
    assert judgement.outcome == "failed"
    assert "only explicit relationships" in judgement.reason


@pytest.mark.parametrize(
    ("answer", "outcome"),
    [(Declined("no"), "inapplicable"), (Evaluated(False), "failed"), (Evaluated(True), "passed")],
)
def test_optional_behaviour_may_be_declined_but_not_got_wrong(answer, outcome):
    expectation = optional({"expected": "true"})
    assert judge("constraint-eval", expectation, Observations(ABLE, answer)).outcome == outcome


def test_no_checks_are_no_pass():
    seen = Observations(ABLE, Resolved(()))
    assert judge("reference-resolution", {"expected": "anything"}, seen).outcome == "cantTell"


SCALARS = st.booleans() | st.fractions(max_denominator=10**6) | st.text()


@given(SCALARS | st.lists(SCALARS).map(tuple))
def test_a_value_keeps_every_digit_and_letter_when_shown_or_stored(value):
    assert values.flatten(values.parse(values.show(value))) == values.flatten(value)
    text = wire.dumps(wire.observation_to_json(Evaluated(value)))
    assert wire.observation_from_json(wire.loads(text)) == Evaluated(value)


@given(st.lists(st.text(st.characters(exclude_characters="\n")), min_size=1))
def test_any_name_survives_being_written_and_split(segments):
    assert names.split(names.join(segments)) == tuple(segments)


@given(st.text('truefalsn0123456789"\\/.,eE-()[] '))
def test_any_text_is_a_value_or_a_plain_error(text):
    try:
        value = values.parse(text)
    except ValueError:
        return
    assert values.flatten(values.parse(values.show(value))) == values.flatten(value)
