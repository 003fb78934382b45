"""Each case of Annex A passes on a server that conforms, and fails on one that breaks its rule."""

import copy
import json
import re
from collections import Counter
from urllib.parse import parse_qsl, urlsplit

import pytest

from api.stand_in import ROUTES
from slowness import slow
from svt.methods.api_call.judging import EXISTING_DATA
from svt.reports.api_shapes import ApiSchemas

RELATIONSHIPS = ("get-relationships-by-source", "get-relationships-by-target")
ROUTE_OF = {
    **dict.fromkeys(RELATIONSHIPS, "get_relationships"),
    "get-default-branch": "get_project_by_id",
    "get-head": "get_branch_by_id",
}
AT_A_COMMIT = ("get-elements", "get-element-by-id", *RELATIONSHIPS, "create-branch")
IN_A_PROJECT = (
    *AT_A_COMMIT,
    *("get-branches", "get-branch-by-id", "delete-branch", "get-default-branch"),
    *("set-default-branch", "create-commit", "get-commit-by-id", "get-head", "create-query"),
)


def cross_cutting(number, operations, fault):
    routes = {name: ROUTE_OF.get(name, name.replace("-", "_")) for name in operations}
    return {f"cc-{number}-{name}": f"{route} {fault}" for name, route in routes.items()}


FAULT_OF = {
    "ps-001-create-project": "names the first branch master",
    "ps-002-get-projects": "forgets the last project",
    "ps-003-get-project": "renames a project",
    "ps-004-get-missing-project": "get_project_by_id takes any Project",
    "en-001-get-elements": "reads the newest commit",
    "en-002-get-element": "reads the newest commit",
    "en-003-get-missing-element": "reads the newest commit",
    "en-004-relationships-by-source": "ignores the direction",
    "en-005-relationships-by-target": "ignores the direction",
    "pcb-001-create-branch": "branches from the newest commit",
    "pcb-002-get-branches": "forgets the default branch",
    "pcb-003-get-branch": "gives another branch",
    "pcb-004-get-missing-branch": "get_branch_by_id takes any Branch",
    "pcb-004-get-foreign-branch": "get_branch_by_id takes foreign Branch",
    "pcb-005-delete-branch": "keeps a deleted branch",
    "pcb-006-delete-missing-branch": "delete_branch takes any Branch",
    "pcb-006-delete-foreign-branch": "delete_branch takes foreign Branch",
    "pcb-007-get-default-branch": "gives another branch",
    "pcb-008-set-default-branch": "keeps the default branch",
    "pcb-009-set-missing-default-branch": "set_default_branch takes any Branch",
    "pcb-009-set-foreign-default-branch": "set_default_branch takes foreign Branch",
    "pcb-010-create-commit": "commits nothing",
    "pcb-010-create-commit-on-branch": "ignores branchId",
    "pcb-011-get-commit": "gives the newest commit",
    "pcb-012-get-missing-commit": "get_commit_by_id takes any Commit",
    "pcb-012-get-foreign-commit": "get_commit_by_id takes foreign Commit",
    "pcb-013-get-head": "gives the newest commit",
    "pcb-014-head-of-missing-branch": "get_branch_by_id takes any Branch",
    "pcb-015-head-of-foreign-branch": "get_branch_by_id takes foreign Branch",
    "qs-001-create-query": "drops the selection",
    "qs-002-execute-query": "reads the newest commit",
    "er-001-get-external-relationships": "reads the newest commit",
    "er-002-get-external-relationship": "queries ignore @id",
    "er-003-get-missing-external-relationship": "queries ignore @id",
    "pu-001-get-project-usages": "queries ignore @type",
    **cross_cutting("002", ["create-branch"], "needs no head"),
    **cross_cutting("003", IN_A_PROJECT, "takes any Project"),
    **cross_cutting("004", AT_A_COMMIT, "takes any Commit"),
    **cross_cutting("005", AT_A_COMMIT, "takes foreign Commit"),
    **cross_cutting("006", ["create-project", "create-branch"], "needs no name"),
    **cross_cutting("007", ["set-default-branch"], "needs no @id"),
}
WRITING = re.compile("create|delete|set-")
ANSWERED_BY_LONGERON = {
    *("ps-002-get-projects", "ps-003-get-project", "ps-004-get-missing-project"),
    *("en-001-get-elements", "en-002-get-element", "en-003-get-missing-element"),
    *("pcb-011-get-commit", "pcb-012-get-missing-commit"),
    *("cc-003-get-elements", "cc-003-get-element-by-id", "cc-003-get-commit-by-id"),
    *("cc-003-create-commit", "cc-004-get-elements", "cc-004-get-element-by-id"),
}


def having(outcome, results):
    return {case for case, row in results.items() if row["outcome"] == outcome}


def test_every_test_case_of_the_annex_but_the_one_with_no_request_has_an_intent(annex):
    counts = Counter(row["id"].split("-")[1] for row in annex.json("intent", "list"))
    assert counts == {"ps": 4, "en": 5, "pcb": 15, "qs": 2, "er": 3, "pu": 1, "cc": 6}


def test_a_conforming_server_passes_every_case_and_is_left_as_it_was(annex, filled):
    before = copy.deepcopy(filled.store.records)
    results = annex.ask()
    assert having("passed", results) == set(results) == set(FAULT_OF)
    assert filled.store.records == before
    assert not any(EXISTING_DATA in row["unchecked"] for row in results.values())
    written = " ".join(path for method, path, *_ in filled.asked if method != "GET")
    assert not any(id_ in written for id_ in before)


def test_each_case_fails_on_a_server_that_breaks_its_rule(annex, server):
    outcomes = {}
    for fault in dict.fromkeys(FAULT_OF.values()):
        server.store.faults = {fault}
        results = annex.ask(*(case for case in FAULT_OF if FAULT_OF[case] == fault))
        outcomes |= {case: row["outcome"] for case, row in results.items()}
    assert outcomes == dict.fromkeys(FAULT_OF, "failed")


@pytest.mark.parametrize(
    ("case", "fault"),
    [
        ("cc-005-get-element-by-id", "get_element_by_id takes any Commit"),
        ("cc-005-get-relationships-by-source", "get_relationships takes any Commit"),
        ("ps-001-create-project", "renames a project"),
    ],
)
def test_a_case_finds_a_second_way_to_break_its_rule(annex, server, case, fault):
    server.store.faults = {fault}
    assert having("failed", annex.ask(case)) == {case}


def test_without_the_option_a_server_is_only_read_and_its_own_data_is_tested(annex, filled):
    results = annex.ask(writes=False)
    assert {method for method, *_ in filled.asked} == {"GET"}
    assert having("inapplicable", results) == set(filter(WRITING.search, results))
    assert having("passed", results) == set(results) - having("inapplicable", results)
    assert "--option writes=on" in results["ps-001-create-project"]["reason"]
    assert EXISTING_DATA in results["en-001-get-elements"]["unchecked"]


@pytest.mark.parametrize(
    "case",
    [
        *("ps-003-get-project", "en-004-relationships-by-source", "pcb-002-get-branches"),
        *("pcb-011-get-commit", "pu-001-get-project-usages", "cc-005-get-elements"),
    ],
)
def test_existing_data_finds_a_fault_too(annex, filled, case):
    filled.store.faults = {FAULT_OF[case]}
    assert having("failed", annex.ask(case, writes=False)) == {case}


def test_a_project_that_may_not_be_read_is_passed_over(annex, filled):
    private = filled.store.every("Project")[0]["@id"]

    def commits(handler):
        project = filled.store.records[handler.path.split("/")[3]]
        is_private = project["@id"] == private
        handler.send(*((403, None) if is_private else (200, filled.store.get_commits(project))))

    filled.overrides["get_commits"] = commits
    assert having("passed", annex.ask("en-002-get-element", writes=False)) == {"en-002-get-element"}


def test_an_empty_server_that_is_only_read_gets_no_verdict(annex):
    assert having("inapplicable", annex.ask(writes=False)) == set(FAULT_OF)


@pytest.mark.parametrize("route", sorted(set(ROUTES) - {"get_projects", "delete_project"}))
@slow
def test_a_missing_route_fails_no_case(annex, filled, route):
    filled.store.faults = {f"{route} lacks route"}
    assert having("failed", annex.ask()) == set()


def test_a_missing_route_earns_no_pass_for_a_record_that_does_not_exist(annex, server):
    cases = {case: fault.split()[0] for case, fault in FAULT_OF.items() if " takes " in fault}
    for route in set(cases.values()):
        server.store.faults = {f"{route} lacks route"}
        asked = [case for case in cases if cases[case] == route]
        assert having("inapplicable", annex.ask(*asked)) == set(asked)


@pytest.mark.parametrize(("status", "outcome"), [(403, "cantTell"), (405, "inapplicable")])
def test_a_write_that_is_not_carried_out_need_have_no_effect(annex, server, status, outcome):
    for operation in ("delete_branch", "set_default_branch"):
        server.overrides[operation] = lambda handler: handler.send(status, None)
    results = annex.ask("pcb-005-delete-branch", "pcb-008-set-default-branch")
    assert having(outcome, results) == set(results)


def test_a_first_request_that_leads_nowhere_is_no_matching_success(annex, server):
    def no_default_branch(handler):
        project = server.store.records.get(handler.path.rpartition("/")[2])
        handler.send(*((200, {"@id": project["@id"]}) if project else (404, None)))

    server.overrides["get_project_by_id"] = no_default_branch
    (row,) = annex.ask("cc-003-get-default-branch").values()
    assert (row["outcome"], "has no defaultBranch" in row["reason"]) == ("cantTell", True)


def test_a_server_that_ignores_the_end_of_a_path_earns_no_pass(annex, server):
    def the_project(handler):
        project = server.store.records.get(handler.path.split("/")[3])
        handler.send(200 if project else 404, project)

    server.overrides |= dict.fromkeys(("get_branches", "get_branch_by_id"), the_project)
    results = annex.ask("cc-003-get-branches", "cc-003-get-branch-by-id")
    assert having("cantTell", results) == set(results)


def test_a_query_is_sent_whole_where_it_cannot_be_saved(annex, server):
    server.store.faults = {"create_query lacks route"}
    assert annex.ask("er-002-get-external-relationship").popitem()[1]["outcome"] == "passed"


def test_a_deletion_with_no_content_passes_and_is_marked(annex, server):
    server.store.faults = {"deletes with 204"}
    results = annex.ask("pcb-005-delete-branch", "pcb-006-delete-missing-branch")
    assert having("passed", results) == set(results)
    assert "204" in results["pcb-005-delete-branch"]["unchecked"][0]


@slow
def test_every_request_is_one_that_the_published_openapi_document_allows(annex, filled, published):
    document = json.loads((published / "public/docs/openapi-sans-schemas.json").read_bytes())
    schemas = ApiSchemas([published / "conf/json/schema/api/schemas.json"])
    incomplete = {case for case in FAULT_OF if re.match("cc-00[267]", case)}
    annex.ask(*(FAULT_OF.keys() - incomplete))
    annex.ask(writes=False)
    parameters, bodies = document["components"]["parameters"], 0
    for method, target, body, _ in filled.asked:
        url = urlsplit(target.removeprefix("/api"))
        if url.path in ("/", "/svt-no-such-route"):
            continue
        (path,) = (
            e for e in document["paths"] if re.fullmatch(re.sub("{.*?}", "[^/]+", e), url.path)
        )
        operation = document["paths"][path][method.lower()]
        allowed = [
            parameters[e["$ref"].rpartition("/")[2]] for e in operation.get("parameters", ())
        ]
        assert dict(parse_qsl(url.query)).keys() <= {
            e["name"] for e in allowed if e["in"] == "query"
        }
        assert (body is None) == ("requestBody" not in operation), target
        if body is not None:
            schema = operation["requestBody"]["content"]["application/json"]["schema"]["$ref"]
            assert schemas.faults(schema.rpartition("/")[2], body) == set(), body
            bodies += 1
    assert bodies > 100


@slow
def test_longerons_server_passes_what_it_answers_and_fails_its_commit(annex, real_build):
    real_build("longeron-server")
    ids = [f"api-{case}" for case in sorted(FAULT_OF)]
    # Its commit rewrites the model, so the cases run once more after it.
    rows = annex.lines("try", "--all", "--implementation=longeron-server", "--repeat=2")
    assert [row["testcase"] for row in rows] == ids * 2
    for half in (rows[: len(ids)], rows[len(ids) :]):
        results = {row["testcase"].removeprefix("api-"): row for row in half}
        assert having("passed", results) == ANSWERED_BY_LONGERON
        assert having("failed", results) == {"pcb-010-create-commit"}
