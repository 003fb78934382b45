"""Cases whose model is API JSON or a project archive."""

from dataclasses import replace

import pytest

from svt.errors import Refusal
from svt.methods import METHODS, controls_for
from svt.methods.base import Observations, bare_claim
from svt.methods.input_controls import control_archive, control_json
from svt.methods.mistakes import mistakes_of
from svt.methods.steps import operation_of
from svt.methods.validation import validated
from svt.records.inputs import CaseInput
from svt.records.sources import CitationRevision, Cited
from svt_adapters.protocol import Abilities, Checked, Diagnostic, Format, Input, Phase, Request

CHECK, RULE = "structural-check", "validateKilnOneDoor"
READER = Abilities(frozenset({CHECK}), frozenset(Phase), inputs=frozenset(Input))
CLEAN, GOOD, BAD = Checked(), control_json(), control_json(subjects=2)


def said(*rules, error=True, phase=Phase.VALIDATION):
    return Checked((Diagnostic(error, "a fault", phase, "m.json", rules=rules),))


def judge(model, twin, abilities=READER):
    fields = {"expected": "violated", "phase": "validation", "warning_suffices": True}
    claim = bare_claim(CHECK, "m.json", twin=("t",), **fields)
    citation = CitationRevision(of="", document="", section="", page="", quote=RULE)
    claim = replace(claim, sources=(Cited(citation, None),))
    return METHODS[CHECK].judge_observations(claim, Observations(abilities, model, twin))


@pytest.mark.parametrize(
    ("model", "twin", "outcome"),
    [
        (said(RULE), CLEAN, "passed"),
        (said(RULE, error=False), CLEAN, "passed"),
        (said(), CLEAN, "cantTell"),
        (said(error=False), CLEAN, "cantTell"),
        (said("validateKilnOneFlue"), CLEAN, "cantTell"),
        (said(phase=None), CLEAN, "cantTell"),
        (said(RULE), said(), "cantTell"),
        (CLEAN, CLEAN, "failed"),
    ],
)
def test_only_a_report_about_the_cited_rule_passes(model, twin, outcome):
    judgement = judge(model, twin)
    assert (judgement.outcome, judgement.unchecked) == (outcome, ())


def test_a_tool_that_does_not_declare_the_input_is_not_judged():
    abilities = replace(READER, inputs=frozenset({Input.KPAR}))
    assert judge(said(RULE), CLEAN, abilities).outcome == "inapplicable"


@pytest.mark.parametrize(
    ("fields", "cause"),
    [({}, "needs a twin"), ({"twin": {"m.json": GOOD}, "places": ("m.json:1",)}, "no places")],
)
def test_a_rejection_needs_a_twin_and_has_no_places(fields, cause):
    usual = {"id": "a", "description": "A case.", "intent": "i", "expected": "rejected"}
    with pytest.raises(Refusal, match=cause):
        validated(CaseInput(**usual, **fields, method=CHECK, files={"m.json": BAD}))


@pytest.mark.parametrize("kind", Input)
def test_an_input_has_controls_that_no_constant_answer_passes_and_only_its_cases_run(kind):
    abilities = replace(READER, methods=frozenset({CHECK, "convert"}), exports=frozenset(Format))
    usual = controls_for(abilities, {CHECK, "convert", "convert with details"})
    assert all(name.endswith(".sysml") for control in usual for name in control.files)
    needed = controls_for(abilities, {operation_of(Request(CHECK, (f"m.{kind}",)))})
    own = [control for control in needed if f"control.{kind}" in control.files]
    for answer in (CLEAN, said()):
        assert sorted(control.fault(abilities, answer) is None for control in own) == [False, True]


@pytest.mark.parametrize(
    ("method", "files", "twin", "kinds"),
    [
        (CHECK, {"m.json": GOOD}, {}, []),
        (CHECK, {"m.kpar": control_archive()}, {}, []),
        (CHECK, {"m.json": b"[{"}, {"m.json": GOOD}, []),
        (CHECK, {"m.json": b"other.json"}, {}, ["malformed"]),
        (CHECK, {"m.kpar": control_archive().replace(b".meta", b"_meta")}, {}, ["malformed"]),
        (CHECK, {"m.json": BAD}, {"m.json": b"[]"}, ["malformed-twin"]),
        (CHECK, {"m.json": BAD}, {"m.json": GOOD.replace(b"-4", b"-3")}, ["unrelated-twin"]),
        (CHECK, {"m.json": GOOD, "n.sysml": b"package P;"}, {}, ["extension"]),
        ("constraint-eval", {"m.json": GOOD}, {}, ["extension"]),
    ],
)
def test_likely_mistakes_are_those_of_the_kind_of_file(method, files, twin, kinds):
    claim = bare_claim(method, *files, expected="violated" if twin else "clean")
    assert [mistake.kind for mistake in mistakes_of(claim, files, twin)] == kinds
