"""The outcome of one rule on one export, good or bad."""

import json

import pytest

from rule_support import EVERY_DETAIL, as_json, outcome_of, package, refs
from svt.ocl import export as exports
from svt.ocl.errata import Repair
from svt_adapters.model.library import element_ids
from svt_adapters.protocol import Detail, Exported

OWNED_MEMBER = "deriveNamespaceOwnedMember"
PART, ITEM = (element_ids(name)[1] for name in (("Parts", "Part"), ("Items", "Item")))


def with_members(*ids):
    model = package(a="Comment", b="Comment")
    model["P"]["ownedMember"] = refs(*ids)
    return model


def specializing(general):
    model = package(D=("PartDefinition", {"ownedRelationship": refs("s"), "isConjugated": False}))
    model["D"]["ownedSpecialization"] = refs("s")
    ends = {"subclassifier": {"@id": "D"}, "superclassifier": {"@id": general}}
    return model | {"s": {"@type": "Subclassification", **ends}}


def test_a_derived_value_that_agrees_passes(oracle):
    judgement = outcome_of(oracle, OWNED_MEMBER, with_members("a", "b"))
    assert (judgement.outcome, judgement.actual) == ("passed", "holds")


@pytest.mark.parametrize(
    ("members", "exported"),
    [(["a"], "Comment P::a ("), ([], "nothing"), (["b", "a"], "Comment P::b, Comment P::a")],
)
def test_a_failure_names_the_element_and_both_values(oracle, members, exported):
    judgement = outcome_of(oracle, OWNED_MEMBER, with_members(*members))
    assert judgement.outcome == "failed"
    gives = "Package P (m): the rule gives ownedMember = Comment P::a, Comment P::b"
    assert judgement.reason.startswith(f"{gives}; the tool exported {exported}")


def test_an_empty_value_that_agrees_proves_nothing(oracle):
    model = package()
    model["P"]["ownedMember"] = []
    judgement = outcome_of(oracle, OWNED_MEMBER, model)
    assert judgement.outcome == "cantTell"
    assert "not exercised" in judgement.reason


def test_an_absent_property_is_empty_only_if_the_tool_claims_to_export_all(oracle):
    model = package(a="Comment")
    assert outcome_of(oracle, OWNED_MEMBER, model).outcome == "inapplicable"
    model["P"]["ownedMembership"] = refs("a/m")
    model["a/m"]["ownedMemberElement"] = {"@id": "a"}
    assert outcome_of(oracle, OWNED_MEMBER, model, frozenset({Detail.DERIVED})).outcome == "failed"


def test_a_null_is_not_false(oracle):
    model = package(u=("PartUsage", {"isComposite": True, "isReference": None}))
    assert outcome_of(oracle, "deriveUsageIsReference", model).outcome == "cantTell"


def test_a_rules_inputs_are_the_tools_own_so_one_fault_shows_once(oracle):
    model = package(a="Comment", b="Comment")
    model["P"] |= {"ownedMembership": refs("a/m"), "ownedMember": refs("a")}
    assert outcome_of(oracle, "deriveNamespaceOwnedMembership", model).outcome == "failed"
    assert outcome_of(oracle, OWNED_MEMBER, model).outcome == "passed"


@pytest.mark.parametrize(
    ("rule", "general", "outcome"),
    [
        ("checkPartDefinitionSpecialization", PART, "passed"),
        ("checkPartDefinitionSpecialization", ITEM, "failed"),
        ("checkTypeSpecialization", ITEM, "passed"),
        ("checkTypeSpecialization", "D", "failed"),
        ("checkTypeSpecialization", "nowhere", "cantTell"),
    ],
)
def test_a_specialization_is_followed_through_the_library(oracle, rule, general, outcome):
    assert outcome_of(oracle, rule, specializing(general), EVERY_DETAIL).outcome == outcome


def test_a_check_rule_is_inapplicable_without_implied_relationships(oracle):
    judgement = outcome_of(oracle, "checkPartDefinitionSpecialization", specializing(ITEM))
    assert judgement.outcome == "inapplicable"
    assert "implied relationships" in judgement.reason


@pytest.mark.parametrize(("is_included", "outcome"), [(True, "failed"), (False, "inapplicable")])
def test_a_type_that_says_it_lacks_implied_relationships_is_not_failed_for_that(
    oracle, is_included, outcome
):
    model = specializing(ITEM)
    model["D"]["isImpliedIncluded"] = is_included
    rule = "checkPartDefinitionSpecialization"
    assert outcome_of(oracle, rule, model, EVERY_DETAIL).outcome == outcome


def test_such_a_type_still_fails_a_rule_that_needs_no_implied_relationships(oracle):
    model = specializing(ITEM)
    model["D"] |= {"isImpliedIncluded": False, "ownedSpecialization": []}
    rule = "deriveTypeOwnedSpecialization"
    assert outcome_of(oracle, rule, model, EVERY_DETAIL).outcome == "failed"


@pytest.mark.parametrize(("segment", "outcome"), [(r"'a\tb\n'", "passed"), ("'a\tb\n'", "failed")])
def test_a_qualified_name_escapes_control_characters(oracle, segment, outcome):
    own = {"name": "a\tb\n", "qualifiedName": segment, "owningNamespace": {"@id": "P"}}
    model = package(a=("Comment", own))
    model["P"]["ownedMember"] = refs("a")
    assert outcome_of(oracle, "deriveElementQualifiedName", model, EVERY_DETAIL).outcome == outcome


def test_a_name_that_an_omitted_implied_redefinition_could_give_is_not_failed(oracle):
    model = package(u=("Feature", {"declaredName": None, "name": "x", "ownedRedefinition": []}))
    assert outcome_of(oracle, "deriveElementName", model).outcome == "inapplicable"
    implied = frozenset({Detail.IMPLIED})
    assert outcome_of(oracle, "deriveElementName", model, implied).outcome == "failed"


def changed(**changes):
    model = with_members("a", "b")
    return model | {id_: model.get(id_, {}) | change for id_, change in changes.items()}


@pytest.mark.parametrize(
    ("export", "cause"),
    [
        ("", "not a JSON array"),
        ('{"@id": "a"}', "not a JSON array"),
        ("[]", "holds no element"),
        ('[{"@id": "a"}]', "lacks its @id or its @type"),
        ('[{"@id": 1, "@type": "Package"}]', "not a JSON array"),
        ('[{"@id": "a", "@type": "Widget"}]', "not a metaclass"),
        ('[{"@id": "a", "@type": "Package", "x": ' + "[" * 100_000, "not a JSON array"),
        (json.dumps([{"@id": "a", "@type": kind} for kind in ("Package", "Class")]), "have the id"),
        (changed(a={"ownedRelationship": refs("gone")}), "is gone, which is missing"),
        (changed(a={"ownedRelationship": "a/m"}), "is not a reference"),
        (changed(a={"ownedRelationship": refs("P")}), "ownership is cyclic"),
        (changed(P={"ownedMember": refs("a", "gone")}), "refers to gone"),
        (changed(P={"ownedMember": ["a", "b"]}), "not of the type Element"),
        (changed(P={"ownedMembership": refs("a")}, a={"@type": "Widget"}), "not a metaclass"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_export_is_cant_tell_with_its_cause(oracle, export, cause):
    judgement = outcome_of(oracle, OWNED_MEMBER, export)
    assert judgement.outcome == "cantTell"
    assert cause in judgement.reason


def test_a_reference_to_the_wrong_kind_of_element_is_cant_tell(oracle):
    model = specializing(PART)
    model["D"]["ownedSpecialization"] = refs("P")
    judgement = outcome_of(oracle, "checkTypeSpecialization", model, EVERY_DETAIL)
    assert (judgement.outcome, "wrong kind" in judgement.reason) == ("cantTell", True)


def test_a_conjugation_of_itself_is_cant_tell(oracle):
    model = package(D=("Class", {"isConjugated": True, "ownedConjugator": {"@id": "c"}}))
    model |= {"c": {"@type": "Conjugation", "originalType": {"@id": "D"}}}
    judgement = outcome_of(oracle, "checkTypeSpecialization", model, EVERY_DETAIL)
    assert (judgement.outcome, "cycle" in judgement.reason) == ("cantTell", True)


def test_an_export_past_a_limit_is_cant_tell(oracle, monkeypatch):
    chain = {
        f"e{n}": {"@type": "Package", "ownedRelationship": refs(f"e{n + 1}")} for n in range(999)
    }
    deep = as_json(chain | {"e999": {"@type": "Package"}})
    assert "nested past the limit" in outcome_of(oracle, OWNED_MEMBER, deep).reason
    late = outcome_of(oracle, OWNED_MEMBER, with_members("a", "b"), time_limit=-1)
    assert (late.outcome, "time limit" in late.reason) == ("cantTell", True)
    monkeypatch.setattr(exports, "MAX_ELEMENTS", 4)
    assert "limit of 4 elements" in outcome_of(oracle, OWNED_MEMBER, with_members("a", "b")).reason


def test_a_huge_range_in_a_repair_is_cant_tell(oracle):
    repair = Repair("", "true", "Sequence{1..999999999}->notEmpty()", "meaning", "")
    rule = oracle.rulebook.with_repairs("deriveLiteralExpressionIsModelLevelEvaluable", [repair])
    model = package(a=("LiteralInteger", {"isModelLevelEvaluable": True}))
    findings = oracle.judging(Exported(as_json(model)), frozenset()).find(rule)
    assert "a range is over the limit" in findings.undecided


def test_types_that_all_specialize_each_other_end_at_the_time_limit(oracle):
    names = [f"T{n}" for n in range(14)]
    model = package(**{n: ("Class", {"inheritedMembership": []}) for n in names})
    for one in names:
        model[one]["ownedRelationship"] = refs(*(one + other for other in names))
        for other in names:
            ends = {"specific": {"@id": one}, "general": {"@id": other}}
            model[one + other] = {"@type": "Specialization", **ends}
    details = frozenset({Detail.IMPLIED, Detail.INHERITED})
    judgement = outcome_of(oracle, "deriveTypeInheritedMembership", model, details, time_limit=0.4)
    assert (judgement.outcome, "time limit" in judgement.reason) == ("cantTell", True)


def test_a_default_that_the_metaclass_redefines_is_not_supplied_for_a_tool(oracle):
    def outcome(**stated):
        export = package(a=("EnumerationDefinition", stated))
        return outcome_of(oracle, "validateEnumerationDefinitionIsVariation", export).outcome

    outcomes = [outcome(), outcome(isVariation=False), outcome(isVariation=True)]
    assert outcomes == ["inapplicable", "failed", "passed"]
