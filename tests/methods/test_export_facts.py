"""`export-facts`: what one export says of a named element."""

import json
from types import SimpleNamespace

import pytest
import yaml

from rule_support import EVERY_DETAIL, as_json, package, refs
from svt.errors import Refusal
from svt.methods import METHODS
from svt.methods.base import Observations, bare_claim
from svt.methods.validation import validated
from svt.records.inputs import CaseInput
from svt_adapters.model.library import element_ids
from svt_adapters.protocol import Abilities, Exported

NAME, NO_DETAIL = "export-facts", frozenset()
PART = element_ids(("Parts", "Part"))[1]
LINK = {"@type": "Subclassification", "owningRelatedElement": {"@id": "B"}}
EXPORT = as_json(
    package(
        A="PartDefinition",
        B="PartDefinition",
        x=("PartUsage", {"type": refs("A", PART), "isReference": False, "direction": "in"}),
        y=("PartUsage", {"type": refs("gone"), "isReference": None}),
        z=("PartUsage", {"type": [], "isReference": "false"}),
        n=("LiteralRational", {"value": 0.1}),
        s=("LiteralString", {"value": '"dry"'}),
    )
    | {
        "written": {**LINK, "superclassifier": {"@id": "A"}},
        "implied": {**LINK, "superclassifier": {"@id": PART}, "isImplied": True},
    }
)


def judge(oracle, answer, details=EVERY_DETAIL, **fields):
    abilities = Abilities(frozenset({"convert"}), frozenset(), details=details)
    method = METHODS[NAME].using(SimpleNamespace(oracle=lambda: oracle))
    claim = bare_claim(NAME, "m.sysml", **fields)
    return method.judge_observations(claim, Observations(abilities, answer))


@pytest.mark.parametrize(
    ("subject", "stated", "with_details", "without"),
    [
        ("x", "property: type, exactly: [Parts::Part, P::A]", "passed", "passed"),
        ("x", "property: type, includes: [P::A]", "passed", "passed"),
        ("x", "property: type, exactly: [P::A]", "failed", "inapplicable"),
        ("x", "property: type, includes: [P::A, P::B]", "failed", "inapplicable"),
        ("z", "property: type, exactly: []", "passed", "inapplicable"),
        ("x", "property: isReference, exactly: false", "passed", "passed"),
        ("x", "property: isReference, exactly: true", "failed", "failed"),
        ("y", "property: isReference, exactly: false", "cantTell", "cantTell"),
        ("z", "property: isReference, exactly: false", "cantTell", "cantTell"),
        ("x", "property: isLibraryElement, exactly: false", "failed", "inapplicable"),
        ("x", "property: isAbstract, exactly: false", "inapplicable", "inapplicable"),
        ("x", "property: direction, exactly: in", "passed", "passed"),
        ("x", "property: direction, exactly: out", "failed", "failed"),
        ("n", "property: value, exactly: 0.1", "passed", "passed"),
        ("s", "property: value, exactly: '\"dry\"'", "failed", "failed"),
        ("B", "implied: Specialization, exactly: [Parts::Part]", "passed", "inapplicable"),
        ("B", "implied: Subclassification, includes: [P::A]", "failed", "inapplicable"),
        ("B", "implied: Redefinition, exactly: []", "passed", "inapplicable"),
        ("B", "implied: Package, exactly: []", "cantTell", "cantTell"),
        ("x", "property: isReference, exactly: 0", "cantTell", "cantTell"),
        ("x", "property: tipe, exactly: []", "cantTell", "cantTell"),
        ("x", "property: type, includes: [P::C]", "cantTell", "cantTell"),
        ("y", "property: type, exactly: []", "cantTell", "cantTell"),
        ("absent", "property: type, exactly: []", "cantTell", "cantTell"),
    ],
)
def test_the_outcome_follows_the_export_and_what_the_tool_claims(
    oracle, subject, stated, with_details, without
):
    expectation = json.dumps(yaml.load(f"{{{stated}}}", yaml.BaseLoader))
    fields = {"subject": f"P::{subject}", "expectation": expectation}
    outcomes = [
        judge(oracle, Exported(EXPORT), details, **fields).outcome
        for details in (EVERY_DETAIL, NO_DETAIL)
    ]
    assert outcomes == [with_details, without]


def test_facts_that_hold_do_not_make_up_for_a_subject_that_is_not_judged(oracle):
    stated = {"subject": "P::C", "expectation": '{"property": "name", "exactly": []}'}
    for content in (EXPORT, "[1]"):
        facts = ("P::A kind PartDefinition",)
        assert judge(oracle, Exported(content), **stated, facts=facts).outcome == "cantTell"


@pytest.mark.parametrize(
    ("answer", "fact", "outcome"),
    [
        (Exported(EXPORT), "P::B specialization P::A", "passed"),
        (Exported(EXPORT), "P::A kind Structure", "failed"),
        (Exported(EXPORT), 'P::s value "dry"', "failed"),
        (Exported(EXPORT), "P::C kind PartDefinition", "cantTell"),
        (Exported("[{"), "P::A kind PartDefinition", "cantTell"),
        (Exported(EXPORT, ("an error",)), "P::A kind PartDefinition", "failed"),
    ],
)
def test_facts_are_judged_without_the_metamodel(answer, fact, outcome):
    assert judge(None, answer, facts=(fact,)).outcome == outcome


@pytest.mark.parametrize(
    ("subject", "stated", "cause"),
    [
        (None, {}, "needs facts"),
        ("P", {}, "needs facts"),
        (None, {"property": "name", "exactly": []}, "needs facts"),
        ("P", {"property": "name"}, "one of exactly"),
        ("P", {"property": "name", "implied": "Import", "exactly": []}, "one of property"),
        ("P", {"property": ["name"], "exactly": []}, "one name"),
        ("P", {"property": "name", "includes": []}, "any answer would pass"),
        ("P", {"property": "name", "exactly": [None]}, "names or literals"),
        ("P", {"property": "name", "exactly": ["(1, 2)"]}, "not one value"),
        ("P", {"property": "name", "exactly": ["P::"]}, "not a qualified name"),
    ],
)
def test_a_case_that_states_nothing_clear_is_refused(subject, stated, cause):
    usual = {
        "id": "a",
        "description": "A case.",
        "intent": "i",
        "files": {"m.sysml": b"package P;"},
    }
    with pytest.raises(Refusal, match=cause):
        validated(CaseInput(**usual, method=NAME, subject=subject, expectation=json.dumps(stated)))


def test_an_empty_expectation_survives_export_and_import(desk):
    stated = {"subject": "Kiln::Door", "property": "ownedFeature", "exactly": []}
    desk.add("bare", method=NAME, intent="values", expected=None, **stated)
    (case,) = yaml.safe_load(desk("testcase", "export").stdout)["cases"]
    assert stated.items() <= case.items()
