"""The facts of an export, and what is stripped from one."""

import copy
import json
import uuid

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from svt.methods.cycle.facts import Fact, extract
from svt.methods.cycle.stripping import OWN_NOTATION, strip
from svt_adapters.model.elements import Unreadable, parse

REAL = "14c0aa22-5489-59b5-b438-ded26e83ba31"


def to(name):
    return {"@id": name}


def element(kind, *owned, **fields):
    """Its id is its name, if it has one."""
    return {"@type": kind, "owns": list(owned), **fields}


def member(kind, *owned, by="FeatureMembership", name=None, **fields):
    named = {"declaredName": name, "@id": name} if name else {}
    return element(by, element(kind, *owned, **named, **fields))


def flat(*members):
    elements = []

    def add(tree):
        made = {"@id": f"e{len(elements)}"} | {k: v for k, v in tree.items() if k != "owns"}
        elements.append(made)
        is_link = made["@type"].endswith(("Membership", "Value", "Subsetting"))
        made["ownedRelatedElement" if is_link else "ownedRelationship"] = [
            to(add(each)) for each in tree["owns"]
        ]
        return made["@id"]

    add(element("Namespace", *members))
    return elements


def number(value, by="OwningMembership"):
    return member("LiteralInteger", by=by, value=value)


def argument(value):
    return member("Feature", value, by="ParameterMembership", direction="in")


def end(*chain):
    links = [element("FeatureChaining", chainingFeature=to(each)) for each in chain]
    reference = element("ReferenceSubsetting", referencedFeature=to(chain[0]))
    if chain[1:]:
        reference = element("ReferenceSubsetting", element("Feature", *links))
    return member("ReferenceUsage", reference, by="EndFeatureMembership", isEnd=True)


def barge(operands=(7, 2), ends=(("hull", "keel"), ("mast",)), remarks=("a", "b", "b")):
    arguments = [argument(number(each, "FeatureValue")) for each in operands]
    difference = member("OperatorExpression", *arguments, by="FeatureValue", operator="-")
    bounds = member("MultiplicityRange", number(1), number(3), by="OwningMembership")
    return flat(
        member(
            "PartDefinition",
            member("AttributeUsage", element("FeatureTyping", type=to(REAL)), name="draught"),
            member("PartUsage", member("PartUsage", name="keel"), name="hull"),
            by="OwningMembership",
            name="Boat",
            isAbstract=True,
        ),
        member(
            "PartDefinition",
            element("Subclassification", superclassifier=to("Boat")),
            member("PartUsage", bounds, name="mast"),
            member(
                "AttributeUsage",
                element("Redefinition", redefinedFeature=to("draught")),
                difference,
            ),
            member("ConnectionUsage", *(end(*each) for each in ends)),
            *(member("Comment", by="OwningMembership", body=each) for each in remarks),
            by="OwningMembership",
            name="Old Barge",
        ),
    )


def facts(elements):
    return {str(each) for each in extract(parse(json.dumps(elements))).all}


def test_facts_state_kinds_ownership_relationships_values_and_ends():
    assert facts(barge()) >= {
        "Boat kind PartDefinition",
        "Boat flag abstract",
        "Boat::hull::keel owner Boat::hull by FeatureMembership",
        "Boat::draught typing ScalarValues::Real",
        "'Old Barge' specialization Boat",
        "'Old Barge'::mast multiplicity 1..3",
        "'Old Barge'::@AttributeUsage(draught) redefinition Boat::draught",
        "'Old Barge'::@AttributeUsage(draught) value -(7, 2)",
        "'Old Barge'::@ConnectionUsage(keel,mast) end1 Boat::hull.Boat::hull::keel",
        "'Old Barge'::@ConnectionUsage(keel,mast) end2 'Old Barge'::mast",
    }


def test_every_fact_can_be_written_in_a_case():
    found = extract(barge()).all
    assert {Fact.parse(str(each)) for each in found} == found


def scrambled(elements, random):
    """New ids, and every order changed but that of what is matched by position."""
    ids = {e["@id"]: str(uuid.UUID(int=random.getrandbits(128), version=4)) for e in elements}
    text = json.dumps(elements)
    elements = json.loads(
        text, object_hook=lambda e: e | {"@id": ids.get(e["@id"], e["@id"])} if "@id" in e else e
    )
    for each in elements:
        if each["@type"] in (
            "Namespace",
            "Package",
            "PartDefinition",
            "PartUsage",
            "AttributeUsage",
        ):
            random.shuffle(each.get("ownedRelationship", []))
    random.shuffle(elements)
    return elements


@given(st.randoms(use_true_random=True))
@settings(max_examples=50)
def test_renaming_ids_and_reordering_elements_changes_nothing(random):
    assert facts(scrambled(barge(), random)) == facts(barge())


@pytest.mark.parametrize(
    "change",
    [
        {"operands": (2, 7)},
        {"ends": (("mast",), ("hull", "keel"))},
        {"ends": (("keel",), ("mast",))},
        {"remarks": ("a", "b")},
        {"remarks": ("a", "a", "b")},
    ],
)
def test_an_order_or_a_count_that_means_something_is_a_fact(change):
    assert facts(barge(**change)) != facts(barge())


def test_the_loss_of_any_one_element_is_seen():
    whole = barge()
    for gone in whole[1:]:
        assert facts([each for each in whole if each is not gone]) != facts(whole), gone


def test_losing_an_unnamed_element_does_not_rename_its_siblings():
    assert facts(barge(remarks="ac")) < facts(barge(remarks="abc"))


def test_implied_elements_placeholders_and_library_stubs_are_no_facts():
    implied = element("Subsetting", subsettedFeature=to(REAL), isImplied=True)
    padded = flat(
        member("PartUsage", implied, member("Multiplicity", by="OwningMembership"), name="mast")
    )
    stub = {"@id": REAL, "@type": "DataType", "isLibraryElement": True, "declaredName": "Real"}
    assert facts([stub, *padded]) == facts(flat(member("PartUsage", name="mast")))


def test_the_order_that_a_bare_succession_rests_on_is_a_fact():
    def steps(*names):
        first, second = (member("ActionUsage", name=each) for each in names)
        return flat(
            member("ActionDefinition", first, member("SuccessionAsUsage"), second, name="A")
        )

    assert "A::@SuccessionAsUsage(dry) end1 A::wash" in facts(steps("wash", "dry"))
    assert "A::@SuccessionAsUsage(wash) end1 A::dry" in facts(steps("dry", "wash"))


@pytest.mark.parametrize(
    "content",
    [
        "",
        "{}",
        "[1]",
        '[{"@id": "a"}]',
        '[{"@id": "a", "@type": "Package"}, {"@id": "a", "@type": "Class"}]',
        "[" * 100_000,
    ],
    ids=range(6),
)
def test_what_is_no_export_is_unreadable(content):
    with pytest.raises(Unreadable):
        extract(parse(content))


_ODD = st.sampled_from([None, True, 3, "", "x", [], [3], {}, to("e1"), [to("e0")], to("mast")])


@given(st.data())
@settings(max_examples=150)
def test_a_damaged_export_gives_facts_or_is_unreadable(data):
    elements = copy.deepcopy(barge())
    for _ in range(3):
        victim = data.draw(st.sampled_from(elements))
        victim[data.draw(st.sampled_from(sorted(victim)))] = data.draw(_ODD)
    try:
        stripped = strip(json.dumps(elements), uuids=True)
        found = extract(parse(stripped.content))
    except Unreadable:
        return
    assert all(isinstance(part, str) for fact in found.all for part in fact)


def test_stripping_removes_source_text_wherever_it_hides_and_no_fact():
    elements = flat(
        member("PartUsage", name="mast", sourceText="part mast;", **{"x:text": "part mast;"}),
        member("TextualRepresentation", language="SysML", body="part mast;"),
        member("TextualRepresentation", language="english", body="a tall pole"),
    )
    elements[0]["ownedRelationship"][0]["x:hint"] = "part mast;"
    stripped = strip(json.dumps(elements))
    assert "part mast;" not in stripped.content
    assert stripped.removed == (OWN_NOTATION, "sourceText", "x:hint", "x:text")
    assert facts(json.loads(stripped.content)) == facts(elements)


def test_renaming_ids_spares_uuids_and_keeps_every_fact():
    stripped = strip(json.dumps(barge()), uuids=True)
    elements = json.loads(stripped.content)
    assert {uuid.UUID(each["@id"]).version for each in elements} == {3}
    assert stripped.renamed == len(elements)
    assert facts(elements) == facts(barge())


def test_a_number_is_passed_on_with_all_its_digits():
    digits = "0.12345678901234567890123"
    assert digits in strip(f'[{{"@id":"a","@type":"LiteralRational","value":{digits}}}]').content
