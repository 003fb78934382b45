"""Each adapter says which of the specification's rules a diagnostic is about."""

import csv
import fnmatch
import re
import zipfile
from pathlib import Path

import pytest

from adapters.opensysml_support import VERSIONS, Running
from svt_adapters.tools.opensysml import rules as opensysml
from svt_adapters.tools.pilot import rules as pilot
from svt_adapters.tools.toolkit import rules as toolkit

with (Path(__file__).parents[2] / "sources" / "rules.tsv").open(encoding="utf-8") as table:
    RULES = {row["rule"] for row in csv.DictReader(table, delimiter="\t")}

ONE_OBJECTIVE = "validateCaseDefinitionOnlyOneObjective"
DISTINCT_NAMES = "validateNamespaceDistinguishibility"
MISPLACED_VARIANT = "validateVariantMembershipOwningNamespace"

# Each model breaks its own rule, and none of the others here.
SYSML = {
    ONE_OBJECTIVE: "case def Bake { objective risen; objective brown; }",
    DISTINCT_NAMES: "case def Bake { objective risen; attribute heat; attribute heat; }",
    MISPLACED_VARIANT: "case def Bake { objective risen; variant part tin; }",
    "validateRequirementUsageOnlyOneSubject": "requirement fresh { subject loaf; subject bun; }",
    "validateAssertConstraintUsageReference": "ref loaf; part oven { assert P::loaf; }",
    "validateSatisfyRequirementUsageReference": "constraint hot; part oven { satisfy P::hot; }",
    "validatePerformActionUsageReference": "ref loaf; part oven { perform P::loaf; }",
    "validateStateUsageStateSubactionKind": "state warm { do action hum; do action glow; }",
    "validateStateDefinitionParallelSubactions": (
        "state def Oven parallel { state fan; state lamp; transition first fan then lamp; }"
    ),
    "validateOccurrenceUsagePortionKind": "snapshot noon;",
    "validateOccurrenceUsageIndividualDefinition": (
        "individual part def A; individual part def B; individual part both : A, B;"
    ),
}
KERML = {
    "validateTypeOwnedUnioningNotOne": "class A; class B unions A;",
    "validateTypeUnioningTypesNotSelf": "class A; class B unions A, B;",
    "validateAssociationRelatedTypes": "class A; assoc Lone { end feature a : A; }",
    "validateFunctionResultExpressionMembership": (
        "function F { 1 } function G specializes F { 2 }"
    ),
    "validateInvocationExpressionParameterRedefinition": (
        "function F { in x; x } feature y = F(1, 2);"
    ),
    "validateInvocationExpressionNoDuplicateParameterRedefinition": (
        "function F { in x; x } feature y = F(x = 1, x = 2);"
    ),
    "checkFeatureSpecialization": "class A; feature f conjugates A;",
}
MODELS = {rule: ("m.sysml", text) for rule, text in SYSML.items()} | {
    rule: ("m.kerml", text) for rule, text in KERML.items()
}


@pytest.fixture(
    scope="module",
    params=[
        pytest.param((tool, version), marks=pytest.mark.xdist_group(group))
        for tool, versions, group in [
            ("opensysml", VERSIONS, "real"),
            ("pilot-implementation", ["0.57.0"], "pilot"),
        ]
        for version in versions
    ],
    ids="-".join,
)
def diagnose(real_build, request):
    """A real tool's diagnostics for the body of a package."""

    def through(check):
        return lambda text, file="m.sysml": check({file: f"package P {{ {text} }}"}).diagnostics

    if request.param[0] == "opensysml":
        build = real_build(*request.param)
        with Running(build.adapter, build.tool) as kernel:
            yield through(kernel.check)
    else:
        yield through(request.getfixturevalue("warm_pilot").ask)


def named(diagnostics):
    return {rule for diagnostic in diagnostics for rule in diagnostic.rules}


@pytest.mark.parametrize("rule", MODELS)
def test_a_real_tool_names_the_broken_rule_and_no_unrelated_one(diagnose, rule):
    file, text = MODELS[rule]
    found = diagnose(text, file)
    assert named(found) & MODELS.keys() == {rule}
    assert all(diagnostic.rules for diagnostic in found)


def test_two_faults_on_one_line_are_told_apart(diagnose):
    found = diagnose("case def Bake { objective risen; objective brown; part tin; part tin; }")
    assert {(each.is_error, *MODELS.keys() & each.rules) for each in found} == {
        (True, ONE_OBJECTIVE),
        (False, DISTINCT_NAMES),
    }


@pytest.mark.parametrize(
    "text",
    [
        "part def A { part x[1]; } part def B :> A { part :>> x[1..5]; }",
        "part def A; attribute x : A;",
    ],
)
def test_a_check_that_is_no_rule_is_named_as_the_tools_own(diagnose, text):
    (name,) = named(diagnose(text)) - {DISTINCT_NAMES}
    assert name.startswith(("opensysml:", "pilot:"))


@pytest.mark.parametrize(
    "text", ["part def ]", "private import 'A participates in a specialization cycle'::*;"]
)
def test_a_syntax_error_or_an_unresolved_name_is_about_no_rule(diagnose, text):
    found = diagnose(text)
    assert found
    assert not named(found)


@pytest.mark.parametrize("version", ["0.56.0", "0.57.0"])
def test_every_code_in_the_pilots_validators_is_a_rule_or_its_own(real_build, version):
    with zipfile.ZipFile(real_build("pilot-implementation", version).tool.binary) as jar:
        classes = b"".join(
            jar.read(f"org/omg/{language.lower()}/xtext/validation/{language}Validator.class")
            for language in ("KerML", "SysML")
        )
    # A string in a class file is the tag 1, a length of two bytes, and the text.
    codes = {
        match[2].decode()
        for match in re.finditer(rb"\x01\x00(.)((?:in)?validate[A-Z]\w+)", classes, re.DOTALL)
        if match[1][0] == len(match[2])
    }
    assert len(codes) > 200
    for code in codes:
        rules = set(pilot.rules_of(code, ""))
        assert rules == {f"pilot:{code}"} or set() < rules <= RULES, code


@pytest.mark.parametrize(
    "code", ["Must be a portion.", "A parallel state cannot have successions or transitions."]
)
def test_a_message_that_the_pilot_gives_as_a_code_names_rules(code):
    assert set() < set(pilot.rules_of(code, code)) <= RULES


def test_every_name_in_opensysmls_table_is_a_rule_or_its_own():
    for check in opensysml.checks():
        assert set() < set(check.rules) <= RULES | {f"opensysml:{check.code}"}, check


def test_opensysmls_table_has_every_code_that_cites_a_rule_and_no_invented_one(real_build):
    build = real_build("opensysml", "0.11.0")
    with Running(build.adapter, build.tool) as kernel:
        (listing,) = kernel.worker.say("%explain-code")
        codes = re.findall(r"^  ([a-z-]+) +(?:error|warning) ", "\n".join(listing.lines), re.M)
        replies = kernel.worker.say(*(f"%explain-code {code}" for code in codes))
    citing = {
        code
        for code, reply in zip(codes, replies, strict=True)
        if re.search(r"validate[A-Z]", " ".join(reply.lines))
    }
    assert len(citing) > 100
    covered = {check.code: fnmatch.filter(codes, check.code) for check in opensysml.checks()}
    assert [pattern for pattern, found in covered.items() if not found] == []
    assert citing <= {code for found in covered.values() for code in found}


@pytest.mark.parametrize(
    ("code", "message", "rules"),
    [
        ("metadata-value-not-evaluable", "Reworded", {"validateMetadataFeatureBody"}),
        ("mosa-interface-no-standard", "Anything", {"opensysml:mosa-*"}),
        ("specialization-kind", "Cannot specialize behavior", {"validateStructureSpecialization"}),
        ("specialization-kind", "Reworded", set()),
        ("an-older-code", "Only one multiplicity is allowed", {"validateTypeOwnedMultiplicity"}),
        (None, "Reworded", set()),
        (
            None,
            "Must be model-level evaluable",
            {
                "validateMetadataFeatureBody",
                "validateElementFilterMembershipConditionIsModelLevelEvaluable",
            },
        ),
    ],
)
def test_opensysmls_wording_decides_only_where_its_code_does_not(code, message, rules):
    assert set(opensysml.rules_of(code, message)) == rules


@pytest.mark.parametrize(
    ("message", "rules"),
    [
        (f"{ONE_OBJECTIVE}: one too many", (ONE_OBJECTIVE,)),
        (f"one too many [{ONE_OBJECTIVE}]", (ONE_OBJECTIVE,)),
        ("too few [validateOwnedUnioningNotOne]", ("validateTypeOwnedUnioningNotOne",)),
        ("no port [validateInterfaceUsageEnd]", ("toolkit:validateInterfaceUsageEnd",)),
        ("a `variant` member is only allowed in a variation", (MISPLACED_VARIANT,)),
        (f"unresolved reference `{ONE_OBJECTIVE}: [{ONE_OBJECTIVE}]`", ()),
        ("expected `;`", ()),
    ],
)
def test_the_toolkit_names_a_rule_at_either_end_of_its_message(message, rules):
    assert toolkit.rules_of(None, message) == rules
