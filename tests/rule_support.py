"""Small exports, the oracle that judges them, and cases for rules."""

import json
import os
from pathlib import Path

import pytest
import yaml

from svt.methods.reference import Unavailable
from svt.methods.rules.judging import judgement_of, obstacle
from svt.running.reference import reference
from svt_adapters.protocol import Detail, Exported

EVERY_DETAIL = frozenset(Detail)


@pytest.fixture(scope="session")
def oracle(real_build):
    real_build("pilot-implementation", "0.57.0")
    try:
        return reference().oracle()
    except Unavailable as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(error.message)


def refs(*ids):
    return [{"@id": each} for each in ids]


def package(**members):
    """The package `P`, as elements by id. Each member is a metaclass, or that and properties."""
    elements = {"P": {"@type": "Package", "declaredName": "P", "ownedRelationship": []}}
    for name, given in members.items():
        kind, properties = given if isinstance(given, tuple) else (given, {})
        elements["P"]["ownedRelationship"] += refs(f"{name}/m")
        elements[f"{name}/m"] = {"@type": "OwningMembership", "ownedRelatedElement": refs(name)}
        elements[name] = {"@type": kind, "declaredName": name, **properties}
    return elements


def as_json(elements):
    return json.dumps([{"@id": id_, **element} for id_, element in elements.items()])


def outcome_of(oracle, rule, export, details=frozenset(), **options):
    content = export if isinstance(export, str) else as_json(export)
    compiled, judging = (
        oracle.rulebook.rule(rule),
        oracle.judging(Exported(content), details, **options),
    )
    return obstacle(oracle, compiled, details) or judgement_of({"m": judging.find(compiled)})


CANNED = Path(__file__).parent / "rules" / "canned.py"
RULES = ("deriveNamespaceOwnedMember", "deriveNamespaceOwnedMembership", "deriveTypeOwnedFeature")
MEMBER, MEMBERSHIP, FEATURE = RULES
GOOD = package(a="Comment")
GOOD["P"] |= {"ownedMember": refs("a"), "ownedMembership": refs("a/m")}
BAD = GOOD | {"P": GOOD["P"] | {"ownedMember": []}}


def model(export, *more):
    return "\n".join([*more, f"// export {as_json(export)}"]).encode()


@pytest.fixture
def witnesses(monkeypatch, oracle):
    def use(**models):
        files = {f"{name}.sysml": {f"{name}.sysml": text} for name, text in models.items()}
        monkeypatch.setattr(reference(), "witnesses", files)

    return use


def rule_cases(desk, *rules):
    cases = yaml.safe_load(desk("rules", "cases", *rules).stdout)["cases"]
    for case, rule in zip(cases, rules, strict=True):
        case |= {"id": rule.lower(), "intent": "values", "grounds": ["door"]}
        case |= {"expected": None, "files": None}
    return cases


def add_cases(desk, *rules, edit=lambda case: None):
    for case in (cases := rule_cases(desk, *rules)):
        edit(case)
    desk("testcase", "import", "--update", desk.case_file(*cases))
    return [case["id"] for case in cases]
