"""The operations of Annex A, as Table 10 of the specification maps them to REST.

Where the table and the OpenAPI document differ, the document decides, as Clause 2 says.
"""

import contextlib
import inspect
import uuid
from collections.abc import Callable, Iterable, Iterator
from enum import StrEnum
from typing import Any, NamedTuple, Protocol, TypeVar

from svt_adapters.rest.calls import items_at

Json = dict[str, Any]
Function = TypeVar("Function", bound=Callable[..., Any])

NO_SUCH_ROUTE = (405, 501)
"""The statuses that can only mean that the server lacks a route. 404 may mean that too."""


class CallFailed(Exception):
    """A call cannot go on. The transcript shows why. `status` is 0 if there was no reply."""

    def __init__(self, status: int = 0) -> None:
        self.status = status


class Server(Protocol):
    """A path is given as its segments. Each method raises `CallFailed`."""

    @property
    def mark(self) -> str:
        """A random text, by which the records that this case makes can be told from all others."""

    def may_write(self, project: str) -> bool: ...

    def stop(self, problem: str) -> CallFailed:
        """Note why the call ends after its last request, and return the exception to raise."""

    def get(self, *path: str) -> Any: ...

    def get_all(
        self, *path: str, query: Json | None = None, body: Any = None, enough: int | None = None
    ) -> list[Any]:
        """The records of every page, or of as many as hold `enough`."""

    def write(
        self, method: str, *path: str, query: Json | None = None, body: Any = None
    ) -> Any: ...


class ApiService(StrEnum):
    PROJECT = "ProjectService"
    NAVIGATION = "ElementNavigationService"
    VERSIONING = "ProjectDataVersioningService"
    QUERY = "QueryService"
    EXTERNAL = "ExternalRelationshipService"
    USAGE = "ProjectUsageService"


class ApiOperation(NamedTuple):
    """`service` is None for those that only the controls use."""

    service: ApiService | None
    writes: bool
    route: str
    function: Callable[..., Any]

    @property
    def parameters(self) -> list[str]:
        return list(inspect.signature(self.function).parameters)[1:]

    def may_omit(self, parameter: str) -> bool:
        """Only an input in a request's body can be left out. Any other is part of the path."""
        return bool(self.function.__annotations__[parameter] is not str)


OPERATIONS: dict[str, ApiOperation] = {}


def _operation(
    service: ApiService | None, route: str, *, writes: bool = False
) -> Callable[[Function], Function]:
    """`route` is for people. In it, P is /projects/{project} and C is P/commits/{commit}."""

    def register(function: Function) -> Function:
        OPERATIONS[function.__name__] = ApiOperation(service, writes, route, function)
        return function

    return register


def new_id() -> str:
    return str(uuid.uuid4())


def reference(id_: str | None) -> Json:
    return {"@id": id_} if id_ else {}


def _given(**fields: Any) -> Json:
    return {key: value for key, value in fields.items() if value}


def _at(project: str, commit: str) -> tuple[str, ...]:
    return "projects", project, "commits", commit


def id_at(record: Any, *properties: str) -> str:
    """The one id that those properties lead to. Raises `CallFailed`."""
    match items_at(record, *properties, "@id"):
        case [str(id_)]:
            return id_
    raise CallFailed


def _id_to_follow(server: Server, record: Any, *properties: str) -> str:
    """Otherwise the first reply of a call that takes two would look like its answer."""
    try:
        return id_at(record, *properties)
    except CallFailed:
        raise server.stop(f"the reply has no {'.'.join([*properties, '@id'])}") from None


@_operation(None, "GET /projects, one page")
def get_some_projects(server: Server) -> Any:
    return server.get_all("projects", enough=1)


@_operation(None, "GET of a route that no server has")
def get_unknown_route(server: Server) -> Any:
    return server.get("svt-no-such-route")


@_operation(ApiService.PROJECT, "POST /projects, with a name and a description", writes=True)
def create_project(server: Server, name: str | None) -> Any:
    description = f"Made by a conformance test, and safe to delete: {server.mark}"
    body = {"@type": "Project", **_given(name=name), "description": description}
    return server.write("POST", "projects", body=body)


@_operation(ApiService.PROJECT, "GET /projects")
def get_projects(server: Server) -> Any:
    return server.get_all("projects")


@_operation(ApiService.PROJECT, "GET P")
def get_project_by_id(server: Server, project: str) -> Any:
    return server.get("projects", project)


@_operation(ApiService.NAVIGATION, "GET C/elements")
def get_elements(server: Server, project: str, commit: str) -> Any:
    return server.get_all(*_at(project, commit), "elements")


@_operation(ApiService.NAVIGATION, "GET C/elements/{element}")
def get_element_by_id(server: Server, project: str, commit: str, element: str) -> Any:
    return server.get(*_at(project, commit), "elements", element)


@_operation(ApiService.NAVIGATION, "GET C/elements/{element}/relationships?direction=out")
def get_relationships_by_source(server: Server, project: str, commit: str, element: str) -> Any:
    path = (*_at(project, commit), "elements", element, "relationships")
    return server.get_all(*path, query={"direction": "out"})


@_operation(ApiService.NAVIGATION, "GET C/elements/{element}/relationships?direction=in")
def get_relationships_by_target(server: Server, project: str, commit: str, element: str) -> Any:
    path = (*_at(project, commit), "elements", element, "relationships")
    return server.get_all(*path, query={"direction": "in"})


@_operation(ApiService.VERSIONING, "POST P/branches", writes=True)
def create_branch(server: Server, project: str, head: str | None, name: str | None) -> Any:
    body = {"@type": "Branch", **_given(head=reference(head), name=name)}
    return server.write("POST", "projects", project, "branches", body=body)


@_operation(ApiService.VERSIONING, "GET P/branches")
def get_branches(server: Server, project: str) -> Any:
    return server.get_all("projects", project, "branches")


@_operation(ApiService.VERSIONING, "GET P/branches/{branch}")
def get_branch_by_id(server: Server, project: str, branch: str) -> Any:
    return server.get("projects", project, "branches", branch)


@_operation(ApiService.VERSIONING, "DELETE P/branches/{branch}", writes=True)
def delete_branch(server: Server, project: str, branch: str) -> Any:
    return server.write("DELETE", "projects", project, "branches", branch)


@_operation(ApiService.VERSIONING, "GET P, then GET P/branches/{its defaultBranch}")
def get_default_branch(server: Server, project: str) -> Any:
    branch = _id_to_follow(server, get_project_by_id(server, project), "defaultBranch")
    return get_branch_by_id(server, project, branch)


@_operation(ApiService.VERSIONING, "PUT P, with a name and a defaultBranch", writes=True)
def set_default_branch(server: Server, project: str, branch: str | None) -> Any:
    body = {
        "@type": "Project",
        "name": f"{server.mark}-{project}",
        "defaultBranch": reference(branch),
    }
    return server.write("PUT", "projects", project, body=body)


@_operation(
    ApiService.VERSIONING, "POST P/commits?branchId={branch}, with one new Package", writes=True
)
def create_commit(server: Server, project: str, branch: str | None) -> Any:
    package = {"@id": new_id(), "@type": "Package", "declaredName": "SvtValve"}
    return commit_records(server, project, [package], branch)


def commit_records(
    server: Server, project: str, records: Iterable[Json], branch: str | None = None
) -> Any:
    change = [
        {"@type": "DataVersion", "identity": reference(record["@id"]), "payload": record}
        for record in records
    ]
    body = {"@type": "Commit", "change": change}
    return server.write(
        "POST", "projects", project, "commits", query=_given(branchId=branch), body=body
    )


@_operation(ApiService.VERSIONING, "GET P/commits")
def get_commits(server: Server, project: str) -> Any:
    return server.get_all("projects", project, "commits")


@_operation(ApiService.VERSIONING, "GET C")
def get_commit_by_id(server: Server, project: str, commit: str) -> Any:
    return server.get(*_at(project, commit))


@_operation(ApiService.VERSIONING, "GET C/changes")
def get_commit_change(server: Server, project: str, commit: str) -> Any:
    return server.get_all(*_at(project, commit), "changes")


@_operation(ApiService.VERSIONING, "GET P/branches/{branch}, then GET P/commits/{its head}")
def get_head(server: Server, project: str, branch: str) -> Any:
    head = _id_to_follow(server, get_branch_by_id(server, project, branch), "head")
    return get_commit_by_id(server, project, head)


@_operation(ApiService.QUERY, "POST P/queries, with a name, a select and a where", writes=True)
def create_query(server: Server, project: str) -> Any:
    body = {**_query(server, _equals("@type", "Package")), "select": ["@id", "declaredName"]}
    return server.write("POST", "projects", project, "queries", body=body)


@_operation(ApiService.QUERY, "GET P/queries")
def get_queries(server: Server, project: str) -> Any:
    return server.get_all("projects", project, "queries")


@_operation(ApiService.QUERY, "a query for that @type")
def execute_query(server: Server, project: str, commit: str, type_: str) -> Any:
    return _results(server, project, commit, _equals("@type", type_))


@_operation(ApiService.EXTERNAL, "a query for the @type ExternalRelationship")
def get_external_relationships(server: Server, project: str, commit: str) -> Any:
    return execute_query(server, project, commit, "ExternalRelationship")


@_operation(ApiService.EXTERNAL, "a query for the @type ExternalRelationship and that @id")
def get_external_relationship_by_id(
    server: Server, project: str, commit: str, relationship: str
) -> Any:
    both = [_equals("@type", "ExternalRelationship"), _equals("@id", relationship)]
    where = {"@type": "CompositeConstraint", "operator": "and", "constraint": both}
    return _results(server, project, commit, where)


@_operation(ApiService.USAGE, "a query for the @type ProjectUsage")
def get_project_usages(server: Server, project: str, commit: str) -> Any:
    return execute_query(server, project, commit, "ProjectUsage")


def _equals(property_: str, value: str) -> Json:
    fields = {"property": property_, "operator": "=", "inverse": False, "value": [value]}
    return {"@type": "PrimitiveConstraint", **fields}


def _query(server: Server, where: Json) -> Json:
    return {"@type": "Query", "name": f"{server.mark}-{new_id()}", "where": where}


def _results(server: Server, project: str, commit: str, where: Json) -> Any:
    """The query is saved first, as Table 10 says, unless that is not allowed or not offered."""
    body, at_commit, saved = _query(server, where), {"commitId": commit}, None
    if server.may_write(project):
        with unless_missing():
            saved = _id_to_follow(
                server, server.write("POST", "projects", project, "queries", body=body)
            )
    if saved:
        return server.get_all("projects", project, "queries", saved, "results", query=at_commit)
    return server.get_all("projects", project, "query-results", query=at_commit, body=body)


@contextlib.contextmanager
def unless_missing() -> Iterator[None]:
    """Go on if the server lacks the route."""
    try:
        yield
    except CallFailed as failure:
        if failure.status not in (404, *NO_SUCH_ROUTE):
            raise
