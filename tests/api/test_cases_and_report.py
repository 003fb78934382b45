"""Writing a case of the API, and the report by conformance point."""

import json
from pathlib import Path

import pytest

FOUND = "found = get_project_by_id(project)"
MISSING = "result = get_project_by_id(absent)"


def imported(desk, calls, checks, exits=0):
    fields = {"method": "api-call", "intent": "values", "expected": None, "files": None}
    case = desk.case_file({"id": "api", "calls": calls, "checks": checks, **fields})
    return desk("testcase", "import", case, exits=exits).stderr


@pytest.mark.parametrize(
    ("calls", "checks", "words"),
    [
        ([MISSING], ["result is missing"], "would also hold on a server that lacks the route"),
        ([FOUND], ["found = project"], "no call is named result"),
        (["GET http://example.org/"], [], "is not a call"),
        (["result = get_project(project)"], [], "get_project_by_id"),
        (["result = get_project_by_id()"], [], "get_project_by_id takes (project)"),
        (["result = get_project_by_id(none)"], [], "cannot be left out"),
        (["result = get_project_by_id(projcet)"], [], "project"),
        (["project = get_projects()", MISSING], [], "the name project is taken"),
        ([FOUND, MISSING], ["found = project"], "no check is about result"),
        ([FOUND, MISSING], ["result = result"], "compares a thing with itself"),
        ([FOUND, MISSING], ["result.name is missing"], "only a whole reply"),
        ([FOUND, MISSING], ["result == project"], "is not a check"),
        ([{"result": "get_projects()"}], [], "must be one line of text"),
    ],
)
def test_a_faulty_case_is_refused_with_its_cause(desk, calls, checks, words):
    assert words in imported(desk, calls, checks or None, exits=2)


def test_a_case_is_stored_in_one_spelling_and_a_tool_for_models_is_not_asked(desk):
    imported(desk, ["result=get_project_by_id( project )"], "result.name=project.name")
    shown = desk("testcase", "show", "--id=api").stdout
    assert "result = get_project_by_id(project)" in shown
    assert "result.name = project.name" in shown
    assert [row["outcome"] for row in desk.run(verb="try")] == ["inapplicable"]


def test_a_fault_counts_under_the_points_that_demand_its_case(annex, server):
    server.store.faults = {"create_branch needs no name"}
    annex.ask("cc-006-create-branch", "cc-003-get-branches", "ps-003-get-project")
    points = {row["point"]: row for row in annex.json("api-report", "--trial")["points"]}
    assert len(points) == 10

    def count(outcome, part):
        return next(iter(part["outcomes"].values())).get(outcome, 0)

    failing = {point for point, row in points.items() if count("failed", row["cross_cutting"])}
    assert failing == {point for point in points if not point.endswith("Read")}
    assert {point for point, row in points.items() if count("passed", row)} == {
        "ProjectService",
        "ProjectService Read",
    }
    assert count("passed", points["ProjectDataVersioningService Read"]["cross_cutting"]) == 1
    assert "acme unknown (unpinned) writes=on" in annex("api-report", "--trial").stdout


def schema_file(folder, **definitions):
    (path := folder / "schema.json").write_text(json.dumps({"$defs": definitions}))
    return path


def test_a_fault_of_shape_is_listed_and_changes_no_outcome(annex, tmp_path):
    # As in the published files, the reference is to an id that no schema has.
    branch = {"$ref": "https://example.org/older/Identified"}
    schema = schema_file(
        tmp_path,
        Project={"required": ["name", "colour"], "properties": {"defaultBranch": branch}},
        Identified={"$id": "https://example.org/newer/Identified", "type": "string"},
    )
    assert annex.ask("ps-004-get-missing-project").popitem()[1]["outcome"] == "passed"
    (shapes,) = annex.json("api-report", "--trial", "--schema", schema)["shapes"]
    assert [(fault["type"], fault["fault"]) for fault in shapes["faults"]] == [
        ("Project", "defaultBranch is not of the type string"),
        ("Project", "lacks colour"),
    ]
    assert shapes["unchecked"] == {"Error": "no schema is named Error"}
    assert "lacks colour" in annex("api-report", "--trial", "--schema", schema).stdout


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("{", "is not JSON"),
        ("[]", "no schemas under $defs"),
        ('{"$defs": {"Project": {"type": 5}}}', "not a valid schema"),
    ],
)
def test_a_faulty_schema_file_is_refused(annex, tmp_path, text, words):
    annex.ask("ps-003-get-project")
    (path := tmp_path / "schema.json").write_text(text)
    assert words in annex("api-report", "--trial", "--schema", path, exits=2).stderr


def test_a_bundle_names_the_operation_and_neither_a_model_nor_a_commit(annex, server, tmp_path):
    server.store.faults = {"renames a project"}
    annex("implementation", "add", "--name=acme", "--repo=-", "--language=Python")
    annex("version", "pin", "--implementation=acme", "--label=1")
    annex.confirm("api-ps-003-get-project")
    annex("run", "--all", "--implementation=acme", "--option=writes=on")
    (run,) = annex.json("testrun", "list")
    annex("testrun", "bundle", "--id", run["id"], "--out", tmp_path / "bundle")
    report = Path(annex("view").stdout.strip())
    for page in (tmp_path / "bundle/README.md", tmp_path / "bundle/ISSUE.md", report):
        text = page.read_text()
        assert "fails a test of get_project_by_id: not: result.name" in text.replace("\\_", "_")
        for absent in ("model/", "## Model", "1. Load", run["commit"][:12]):
            assert absent not in text


def test_a_call_that_must_be_refused_is_no_matching_success(annex, server):
    calls = [FOUND, MISSING, "again = get_project_by_id(absent)"]
    fields = {"intent": "pim-ps-004", "grounds": ["api-ps-004"], "expected": None, "files": None}
    checks = ["result is missing", "again is missing"]
    case = {"id": "api-twice", "method": "api-call", "calls": calls, "checks": checks, **fields}
    annex("testcase", "import", annex.case_file(case))
    server.overrides["get_project_by_id"] = lambda handler: handler.send(400, None)
    assert annex.ask("twice")["twice"]["outcome"] == "cantTell"
