"""OCL means what its standard and our stated readings say, and is checked before it runs."""

import html
import re

import pytest

from rule_support import as_json, package, refs
from svt.ocl.errata import KINDS, Repair, repaired
from svt.ocl.metamodel import Body
from svt.ocl.types import OclError
from svt.running.reference import reference
from svt.specs.rules import catalogue
from svt_adapters.protocol import Exported

MODEL = package(a=("PartUsage", {"isComposite": True}), b="AttributeUsage", c="PartDefinition")
MODEL["P"] |= {"ownedMember": refs("a", "b", "c"), "owner": None}


def compiled(oracle, ocl):
    return oracle.rulebook.compiled(Body("checkProbe", "Package", "", ocl))


@pytest.fixture(scope="module")
def subject(oracle):
    return oracle.judging(Exported(as_json(MODEL)), frozenset()).export.by_id["P"]


@pytest.mark.parametrize(
    "ocl",
    [
        "false and false implies false",
        "true or false and false",
        "not (false implies true implies false)",
        "true and let x : Integer = 2 in x = 1 or x = 2",
        "(true xor false) and not (true xor true)",
        "1 + 2 - 1 = 2 and 3 < * and 'a' + 'b' = 'ab' and 12.toString() = '12'",
        "ownedMember->selectByKind(Usage).declaredName = Sequence{'a', 'b'}",
        "ownedMember->selectByKind(Usage).declaredName <> Sequence{'b', 'a'}",
        "ownedMember.declaredName->asSet() = Set{'c', 'b', 'a'}",
        "ownedMember->select(declaredName = self.declaredName)->isEmpty()",
        "ownedMember->select(m | declaredName = 'P')->size() = 3",
        "ownedMember->at(2).oclIsKindOf(Usage) and not ownedMember->at(2).oclIsTypeOf(Usage)",
        "ownedMember->indexOf(ownedMember->last()) = 3 and ownedMember->isUnique(declaredName)",
        "ownedMember->subSequence(2, 3)->prepend(self).declaredName = Sequence{'P', 'b', 'c'}",
        "ownedMember->any(oclIsKindOf(Definition)).declaredName = 'c'",
        "Sequence{2..ownedMember->size()}->size() = 2 and Sequence{2..1}->isEmpty()",
        "self->including(self)->excluding(self)->isEmpty()",
        # The readings.
        "owner.owner.declaredName = null and owner.ownedRelationship->isEmpty()",
        "ownedMember->at(0) = null and ownedMember->at(4) = null",
        "ownedMember->first().oclAsType(Definition) = null and not owner.oclIsKindOf(Element)",
        "ownedMember.declaredShortName->isEmpty() and ownedMember->collect(declaredShortName)->size() = 3",  # noqa: E501
        "self->closure(ownedRelationship.ownedRelatedElement)->size() = 4",
        "ownedMember->first().owningRelationship.owningRelatedElement = self",
    ],
)
def test_an_expression_is_true_and_its_negation_false(oracle, subject, ocl):
    assert compiled(oracle, ocl).function(subject) is True
    assert compiled(oracle, f"not ({ocl})").function(subject) is False


@pytest.mark.parametrize(
    ("ocl", "is_exercised"),
    [
        ("owner <> null implies false", False),
        ("owner = null implies declaredName = 'P'", True),
        ("owner = null implies (declaredName = 'Q' implies false)", False),
        ("ownedMember->selectByKind(Step)->forAll(false)", False),
        ("ownedMember->forAll(oclIsKindOf(Step) implies false)", False),
        ("ownedMember->forAll(declaredName <> null)", True),
        ("ownedMember->selectByKind(Step)->size() <= 1", False),
        ("ownedMember->selectByKind(Step)->size() <> 1", False),
        ("ownedMember->selectByKind(Definition)->size() <= 1", True),
        ("if owner = null then true else false endif", False),
        ("let n : Integer = 0 in n > 0 implies false", False),
    ],
)
def test_a_vacuous_truth_does_not_exercise_a_rule(oracle, subject, ocl, is_exercised):
    rule = compiled(oracle, ocl)
    assert rule.function(subject)
    assert bool(rule.premise(subject)) is is_exercised


@pytest.mark.parametrize(
    ("ocl", "problem"),
    [
        ("(true", "does not parse at its end"),
        ("ownedMembers->isEmpty()", "ownedMembers is not a variable"),
        ("ownedMember.isComposite->isEmpty()", "Element has no property isComposite"),
        ("ownedMember.size() = 1", "has no operation size"),
        ("ownedMember->exist(true)", "no operation exist"),
        ("oclIsKindOf(Widget)", "Widget is not a metaclass"),
        ("oclIsKindOf(Feature)", "no Package is a Feature"),
        ("declaredName = 1", "String is compared with Number"),
        ("resolveVisible(self) = null", "must be String"),
        ("let m : Element = ownedMember in true", "is a collection"),
        ("ownedMember", "must be Boolean"),
        ("__import__('os') = null", "does not parse"),
        ("not " * 3000 + "true", "nested too deeply"),
    ],
    ids=lambda value: value[:30],
)
def test_a_faulty_rule_is_refused_with_its_fault(oracle, ocl, problem):
    assert problem in compiled(oracle, ocl).problem


def test_a_string_in_a_rule_stays_a_string(oracle, subject):
    assert compiled(oracle, r"""declaredName <> '\') or 1/0 or (\'"{x}'""").function(subject)


def test_a_repair_replaces_whole_names_only_and_must_apply():
    def repair(fragment):
        return [Repair("r", fragment, "x", "name", "")]

    assert repaired("a.\n  ab-> -- ab\n size() = abc", repair("ab")) == "a.x->size() = abc"
    with pytest.raises(OclError, match="does not hold the fragment"):
        repaired("abc", repair("ab"))


def test_the_metamodel_has_the_catalogues_rules(oracle):
    assert set(oracle.rulebook.metamodel.rules) == {rule.name for rule in catalogue()}


def test_all_that_has_ocl_compiles_once_it_is_repaired(oracle):
    rulebook = oracle.rulebook
    compiled = [rulebook.compiled(body) for body in rulebook.metamodel.bodies.values() if body.ocl]
    assert {each.body.name: each.problem for each in compiled if each.problem} == {}
    assert {oracle.missing_library_name(each) for each in compiled} == {None}


def test_each_repair_quotes_the_specification_and_explains_a_change_of_meaning(oracle):
    markup = html.unescape(reference().metamodel().decode())
    prose = " ".join(html.unescape(re.sub("<[^>]*>", "", markup)).split())
    for repair in reference().repairs:
        assert repair.of in oracle.rulebook.metamodel.bodies
        assert repair.kind in KINDS
        assert repair.support and repair.support in prose, repair
        assert repair.note or repair.kind not in ("meaning", "library"), repair
