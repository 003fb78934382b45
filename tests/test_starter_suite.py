"""The starter suite demands no more than the specification, and the manual reports it truly."""

import re
import shutil
import sys
from pathlib import Path

import pytest
import yaml

from bench import results
from real_tools import TOOL_VARIABLES
from slowness import slow

CHECKOUT = Path(__file__).parents[1]
ON_MEANING = {
    *("library-functions", "classification", "quantities", "actions", "time-and-parallel"),
    *("calculations-and-requirements", "views-metadata-variation", "notation"),
}
EVALUATION = "evaluation-semantic-conformance-optional"
PERMISSIONS = {
    EVALUATION,
    "grammar-additional-notation-allowed",
    "interchange-import-is-of-conformant-models",
    "interchange-one-format-suffices",
    "interchange-sysml-project-holds-sysml",
}


@pytest.fixture(scope="module")
def suite(starter_export):
    """Without the rules, which have a page and tests of their own."""
    whole = yaml.load(starter_export.read_bytes(), yaml.CSafeLoader)
    return whole | {"cases": [case for case in whole["cases"] if case["category"] != "rules"]}


def section(heading):
    page = (CHECKOUT / "docs" / "suite.md").read_text(encoding="utf-8")
    return page.partition(f"## {heading}\n")[2].partition("\n## ")[0]


def short(case_id):
    return case_id.removesuffix("-rejected")


def explained_failures(tool):
    """The cases that the suite's page, or that of the findings, lists as failures of a tool."""
    rows = re.findall(rf"(?m)^\| (.+?) \| {tool} \|", section("Uncontested failures"))
    findings = (CHECKOUT / "docs" / "findings.md").read_text(encoding="utf-8")
    rows += re.findall(
        rf"(?mi)^\| .+? \| [^|]*{tool.split()[0]}[^|]* \|[^|]+\|[^|]+\| (.+) \|$", findings
    )
    return set(map(short, re.findall(r"`(.+?)`", " ".join(rows))))


def outcome_counts(text):
    return re.findall(
        r"\d+ / \d+ / \d+ / \d+|[\d,]+ (?:uncontested|contested|advisory) cases", text
    )


def test_no_validation_case_says_that_a_tool_must_reject(suite):
    questions = {intent["id"]: intent["question"] for intent in suite["intents"]}
    cases = [case for case in suite["cases"] if case["category"].endswith("validation")]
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


def test_every_assignment_in_an_uncontested_state_case_names_its_target(suite):
    cases = [case for case in suite["cases"] if "contested" not in case]
    models = [str(case["files"]) for case in cases if case["method"] == "state-execution"]
    assigned = re.findall(r"assign (\S+) :=", " ".join(models))
    assert assigned
    assert [name for name in assigned if "." not in name] == []


def test_every_contested_case_has_a_caution(suite):
    assert all("caution" in case for case in suite["cases"] if "contested" in case)


def test_nothing_that_a_reviewer_is_shown_gives_away_what_tools_did(suite):
    texts = [citation.get("rationale", "") for citation in suite["citations"]]
    for case in suite["cases"]:
        notes = [repair.get("note", "") for repair in case.get("repairs", ())]
        texts += [case["description"], case.get("caution", ""), str(case.get("contested")), *notes]
    # Cases were read a second time because a tool had failed them.
    signs = (
        r"(?i)pilot|opensysml|toolkit|tools? tried|(every|no|all) tools?\b|second (time|reading)"
    )
    assert [text for text in texts if re.search(signs, text)] == []


@slow
def test_a_sitting_shows_few_words_for_each_claim(starter, real_build):
    real_build("pilot-implementation", "0.57.0")
    cases = starter.json("testcase", "list")
    whole = starter.json("testcase", "count-words")[-1]
    assert whole["claims"] == len(cases)
    assert whole["median_words"] <= 110
    # A case on meaning needs a longer model, and most have a caution.
    shorter = [f"--testcase={case['id']}" for case in cases if case["category"] not in ON_MEANING]
    assert 20 < starter.json("testcase", "count-words", *shorter)[-1]["median_words"] <= 80


def test_the_page_lists_every_contested_and_optional_case(suite):
    marked = {
        short(case["id"])
        for case in suite["cases"]
        if "contested" in case or ("optional" in case and EVALUATION not in case["grounds"])
    }
    marked.add(EVALUATION)
    assert "redefinition-of-end-not-end" in marked
    assert marked <= set(re.findall(r"`(.+?)`", section("Contested and optional cases")))


@slow
def test_the_page_explains_exactly_the_uncontested_failures_of_opensysml(
    starter, suite, real_build
):
    real_build("opensysml", "0.11.0")
    cases = [f"--testcase={case['id']}" for case in suite["cases"]]
    starter("try", *cases, "--implementation", "opensysml", "--version", "0.11.0")
    failures = starter("testrun", "failures", "--trial").stdout.splitlines()
    failed = {line.split("\t")[0] for line in failures}
    uncontested = {
        short(case["id"])
        for case in suite["cases"]
        if case["id"] in failed and "contested" not in case
    }
    assert uncontested == explained_failures("OpenSysML")


def test_every_function_and_reserved_word_has_a_case_and_each_subject_has_enough(starter):
    coverage = starter.json("coverage")
    assert coverage["functions"]["totals"]["with_neither"] == 0
    assert [words["with_no_case"] for words in coverage["words"]["totals"].values()] == [0, 0]
    sizes = {group["category"]: len(group["cases"]) for group in coverage["categories"]}
    least = {
        "quantities": 40,
        "actions": 40,
        "time-and-parallel": 25,
        "calculations-and-requirements": 30,
        "views-metadata-variation": 20,
    }
    assert [name for name, count in least.items() if sizes[name] < count] == []


def test_the_quick_suite_leaves_out_only_what_the_page_says(starter):
    assert starter.json("testcase", "list", "--suite", "quick") == [
        case
        for case in starter.json("testcase", "list")
        if case["method"] not in ("rule-check", "export-facts")
        and case["category"] not in ("library-functions", "api")
    ]


def test_the_results_page_counts_the_cases_and_rules_of_the_suite(starter):
    assert results.split_page("coverage")[1] == results.coverage(starter.root)


@slow
@pytest.mark.xdist_group("pilot")
def test_the_published_tables_are_what_the_three_real_tools_give(real_build, tmp_path, monkeypatch):
    for tool in results.TOOLS:
        real_build(*tool.split("@"))
    for name in TOOL_VARIABLES:
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("SVT_CONFIG", str(tmp_path / "absent.toml"))
    results.svt("init", root := tmp_path / "ledger")
    outcomes = results.try_suite(root)

    table = results.suite_table(outcomes)
    assert results.split_page("suite")[1] == table, "run: make results PARTS=suite"
    readme = (CHECKOUT / "README.md").read_text(encoding="utf-8")
    assert outcome_counts(readme) == outcome_counts(table), "copy the table of docs/results.md"
    failures = [run for run in outcomes if run["outcome"] == "failed"]
    failures = [run for run in failures if not run["contested"] and not run["advisory"]]
    failures = [run for run in failures if not run["testcase"].startswith("rule-")]
    for tool, name in zip(results.TOOLS, ("OpenSysML", "Pilot", "Toolkit SDK"), strict=True):
        implementation = tool.partition("@")[0]
        failed = {short(f["testcase"]) for f in failures if f["implementation"] == implementation}
        assert failed == explained_failures(name)


@pytest.mark.parametrize(
    ("summary", "exits", "expected", "is_written"),
    [("\n0 targets missed", 0, 0, True), ("\n1 targets missed", 1, 1, True), ("", 1, 2, False)],
)
def test_only_a_finished_benchmark_is_written_and_a_missed_target_still_fails(
    summary, exits, expected, is_written, tmp_path, monkeypatch, capsys
):
    table = "A machine\n\n| Ratio of |\n|---|\n| one write |"
    program = f"print({table!r}); print({summary!r}); raise SystemExit({exits})"
    monkeypatch.setattr(results, "BENCHMARK", [sys.executable, "-c", program])
    monkeypatch.setattr(results, "PAGE", Path(shutil.copy(results.PAGE, tmp_path)))
    before, old, after = results.split_page("performance")
    assert results.main(["performance"]) == expected
    assert capsys.readouterr().out.count(table) == 1
    assert results.split_page("performance") == (before, table if is_written else old, after)
