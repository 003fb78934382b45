"""The starter suite demands no more than the specification, and its page says where it doubts."""

import re
import shutil
from pathlib import Path

import pytest
import yaml

from desk import Desk

CHECKOUT = Path(__file__).parents[1]
PERMISSIONS = {"evaluation-semantic-conformance-optional", "grammar-additional-notation-allowed"}


@pytest.fixture(scope="module")
def starter(tmp_path_factory):
    root = tmp_path_factory.mktemp("starter")
    shutil.copytree(CHECKOUT / "ledger", root / "ledger")
    shutil.copytree(CHECKOUT / "sources", root / "sources", ignore=shutil.ignore_patterns("local"))
    return Desk(root, root / "none.toml")


@pytest.fixture(scope="module")
def suite(starter):
    return yaml.safe_load(starter("testcase", "export").stdout)


def section(heading):
    page = (CHECKOUT / "docs" / "suite.md").read_text(encoding="utf-8")
    return page.partition(f"## {heading}\n")[2].partition("\n## ")[0]


def short(case_id):
    return case_id.removesuffix("-rejected")


def test_no_validation_case_says_that_a_tool_must_reject(suite):
    questions = {intent["id"]: intent["question"] for intent in suite["intents"]}
    cases = [case for case in suite["cases"] if case["category"] == "validation"]
    assert len(cases) > 100
    for case in cases:
        assert "should be reported" in case["description"], case["id"]
        assert questions[case["intent"]].startswith("Should "), case["id"]


def test_an_evaluation_that_calls_a_named_function_is_optional_and_cites_why(suite):
    for case in suite["cases"]:
        if case["method"] == "constraint-eval" and re.search(r"\w\(", str(case["files"])):
            assert case.get("optional"), case["id"]
        if case.get("optional"):
            assert PERMISSIONS & set(case["grounds"]), case["id"]


def test_every_assignment_in_a_state_case_names_its_target(suite):
    models = [str(case["files"]) for case in suite["cases"] if case["method"] == "state-execution"]
    assigned = re.findall(r"assign (\S+) :=", " ".join(models))
    assert assigned
    assert [name for name in assigned if "." not in name] == []


def test_every_contested_case_has_a_caution_and_every_caution_names_its_reader(suite):
    for case in suite["cases"]:
        if "contested" in case or "caution" in case:
            assert case["caution"].startswith("A model "), case["id"]


def test_the_page_lists_every_contested_and_optional_case(suite):
    marked = {
        short(case["id"]) for case in suite["cases"] if case.keys() & {"contested", "optional"}
    }
    assert "redefinition-of-end-not-end" in marked
    assert marked <= set(re.findall(r"`(.+?)`", section("Contested and optional cases")))


def test_the_page_explains_exactly_the_uncontested_failures_of_opensysml(
    starter, suite, real_build
):
    real_build("opensysml", "0.11.0")
    starter("try", "--all", "--implementation", "opensysml", "--version", "0.11.0")
    failures = starter("testrun", "failures", "--trial").stdout.splitlines()
    failed = {line.split("\t")[0] for line in failures}
    uncontested = {
        short(case["id"])
        for case in suite["cases"]
        if case["id"] in failed and "contested" not in case
    }
    rows = re.findall(r"(?m)^\| `([\w-]+)` \| OpenSysML \|", section("Uncontested failures"))
    assert uncontested == set(rows)
