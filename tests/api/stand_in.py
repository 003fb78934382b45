"""A server that conforms to Annex A, unless it is given faults. It keeps everything in memory.

As a program: stand_in.py PORT [FAULT]...
"""

import json
import re
import sys
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

PAGE_SIZE = 3
CREATED = "2026-01-01T00:00:00Z"
P = "/projects/(?P<project>[^/]+)"
C = P + "/commits/(?P<commit>[^/]+)"
ROUTES = {
    "get_projects": "GET /projects",
    "create_project": "POST /projects",
    "get_project_by_id": f"GET {P}",
    "set_default_branch": f"PUT {P}",
    "delete_project": f"DELETE {P}",
    "get_branches": f"GET {P}/branches",
    "create_branch": f"POST {P}/branches",
    "get_branch_by_id": f"GET {P}/branches/(?P<branch>[^/]+)",
    "delete_branch": f"DELETE {P}/branches/(?P<branch>[^/]+)",
    "get_commits": f"GET {P}/commits",
    "create_commit": f"POST {P}/commits",
    "get_commit_by_id": f"GET {C}",
    "get_commit_change": f"GET {C}/changes",
    "get_roots": f"GET {C}/roots",
    "get_elements": f"GET {C}/elements",
    "get_element_by_id": f"GET {C}/elements/(?P<element>[^/]+)",
    "get_relationships": f"GET {C}/elements/(?P<element>[^/]+)/relationships",
    "get_queries": f"GET {P}/queries",
    "create_query": f"POST {P}/queries",
    "get_results": f"GET {P}/queries/(?P<query>[^/]+)/results",
    "execute_query": f"GET {P}/query-results",
}
NOT_ELEMENTS = ("ExternalData", "ExternalRelationship", "ProjectUsage")


class Refused(Exception):
    pass


def ref(record):
    return {"@id": record["@id"]}


class Store:
    """A fault is `OPERATION lacks route`, `OPERATION takes any KIND`, or a name used below."""

    def __init__(self, *faults):
        self.faults, self.records, self.data, self.changes = set(faults), {}, {}, {}
        self.operation = None

    def add(self, type_, owner=None, **fields):
        record = {"@id": str(uuid.uuid4()), "@type": type_, "alias": [], "description": None}
        record |= {"owningProject": ref(owner)} if owner else {}
        record |= {} if type_ == "Query" else {"created": CREATED}
        self.records[record["@id"]] = record = record | fields
        return record

    def every(self, type_, project=None):
        records = (record for record in self.records.values() if record["@type"] == type_)
        return [e for e in records if not project or e["owningProject"] == ref(project)]

    def find(self, type_, id_, project=None):
        candidates = self.every(type_, project)
        if f"{self.operation} takes foreign {type_}" in self.faults:
            candidates = self.every(type_)
        return self.pick(type_, id_, candidates)

    def pick(self, kind, id_, candidates):
        for record in candidates:
            if record["@id"] == id_:
                return record
        if candidates and f"{self.operation} takes any {kind}" in self.faults:
            return candidates[-1]
        raise Refused(404, f"there is no such {kind}")

    def need(self, body, field):
        if field not in body and f"{self.operation} needs no {field}" not in self.faults:
            raise Refused(400, f"{field} is required")
        return body.get(field)

    def unless(self, fault, right, wrong):
        return wrong if fault in self.faults else right

    def call(self, operation, ids, query, body):
        self.operation, found = operation, {}
        if "project" in ids:
            project = found["project"] = self.find("Project", ids["project"])
        for name in ids.keys() & {"branch", "commit", "query"}:
            found[name] = self.find(name.title(), ids[name], project)
        if "element" in ids:
            found["element"] = self.pick("Element", ids["element"], self.get_elements(**found))
        return getattr(self, operation)(**found, **query, body=body)

    def get_projects(self, **_):
        projects = self.every("Project")
        return self.unless("forgets the last project", projects, projects[:-1])

    def create_project(self, body, **_):
        description = self.unless("drops the description", body.get("description"), None)
        project = self.add("Project", name=self.need(body, "name"), description=description)
        name = self.unless("names the first branch master", "main", "master")
        project["defaultBranch"] = ref(
            self.add("Branch", project, name=name, head=None, deleted=None)
        )
        return project

    def get_project_by_id(self, project, **_):
        return self.unless("renames a project", project, project | {"name": "Another"})

    def set_default_branch(self, project, body, **_):
        project["name"] = self.need(body, "name")
        if id_ := self.need(body["defaultBranch"], "@id"):
            branch = self.find("Branch", id_, project)
            if "keeps the default branch" not in self.faults:
                project["defaultBranch"] = ref(branch)
        return project

    def delete_project(self, project, **_):
        for id_, record in [*self.records.items()]:
            if ref(project) in (ref(record), record.get("owningProject")):
                del self.records[id_]
        return project

    def get_branches(self, project, **_):
        branches = self.every("Branch", project)
        return self.unless("forgets the default branch", branches, branches[1:])

    def create_branch(self, project, body, **_):
        name, head = self.need(body, "name"), self.need(body, "head")
        head = head and ref(self.find("Commit", head["@id"], project))
        head = self.unless("branches from the newest commit", head, ref(self.every("Commit")[-1]))
        return self.add(
            "Branch", project, name=name, head=head, referencedCommit=head, deleted=None
        )

    def get_branch_by_id(self, project, branch, **_):
        branches = self.every("Branch", project)
        return self.unless(
            "gives another branch",
            branch,
            branches[0] if branch in branches[1:] else branch | {"@id": str(uuid.uuid4())},
        )

    def delete_branch(self, branch, **_):
        if "keeps a deleted branch" not in self.faults:
            del self.records[branch["@id"]]
        return self.unless("deletes with 204", branch, None)

    def get_commits(self, project, **_):
        return self.every("Commit", project)

    def create_commit(self, project, body, branchId=None, **_):
        default = project["defaultBranch"]["@id"]
        branch = self.find(
            "Branch", self.unless("ignores branchId", branchId or default, default), project
        )
        previous = [branch["head"]] if branch["head"] else []
        commit = self.add("Commit", project, name=None, previousCommit=previous)
        before = self.data[previous[0]["@id"]] if previous else {}
        added = {version["identity"]["@id"]: version["payload"] for version in body["change"]}
        self.data[commit["@id"]] = before | self.unless("commits nothing", added, {})
        named = {"alias": [], "description": None, "name": None}
        self.changes[commit["@id"]] = [
            {
                "@id": str(uuid.uuid4()),
                **named,
                **e,
                "identity": {"@type": "DataIdentity", **named, **e["identity"]},
            }
            for e in body["change"]
        ]
        branch["head"] = branch["referencedCommit"] = ref(commit)
        return commit

    def get_commit_by_id(self, project, commit, **_):
        return self.unless("gives the newest commit", commit, self.every("Commit", project)[-1])

    def get_commit_change(self, commit, **_):
        return self.changes[commit["@id"]]

    def data_at(self, project, commit):
        commit = self.unless("reads the newest commit", commit, self.every("Commit", project)[-1])
        return [*self.data[commit["@id"]].values()]

    def get_elements(self, project, commit, **_):
        return [e for e in self.data_at(project, commit) if e["@type"] not in NOT_ELEMENTS]

    def get_roots(self, project, commit, **_):
        return [e for e in self.get_elements(project, commit) if e["@type"] == "Namespace"]

    def get_element_by_id(self, element, **_):
        return element

    def get_relationships(self, project, commit, element, direction, **_):
        end = {"out": ["source"], "in": ["target"]}[direction]
        ends = self.unless("ignores the direction", end, ["source", "target"])
        elements = self.get_elements(project, commit)
        return [e for e in elements if any(ref(element) in e.get(end, ()) for end in ends)]

    def get_queries(self, project, **_):
        return self.every("Query", project)

    def create_query(self, project, body, **_):
        select = self.unless("drops the selection", body.get("select", []), [])
        return self.add(
            "Query", project, name=self.need(body, "name"), select=select, where=body["where"]
        )

    def get_results(self, project, query, commitId, **_):
        return self.execute_query(project, query, commitId)

    def execute_query(self, project, body, commitId, **_):
        data = self.data_at(project, self.find("Commit", commitId, project))
        return [record for record in data if self.satisfies(record, body["where"])]

    def satisfies(self, record, where):
        if where["@type"] == "CompositeConstraint":
            return all(self.satisfies(record, part) for part in where["constraint"])
        is_ignored = f"queries ignore {where['property']}" in self.faults
        return is_ignored or record.get(where["property"]) in where["value"]


class Handler(BaseHTTPRequestHandler):
    def answer(self):
        server, url = self.server, urlsplit(self.path)
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        body, query = json.loads(sent or "null"), dict(parse_qsl(url.query))
        line = f"{self.command} {url.path.removeprefix(server.prefix)}"
        matches = ((name, re.fullmatch(route, line)) for name, route in ROUTES.items())
        operation, match = next((pair for pair in matches if pair[1]), (None, None))
        server.asked.append((self.command, self.path, body, self.headers.get("Authorization")))
        if override := server.overrides.get(operation):
            return override(self)
        if not match or f"{operation} lacks route" in server.store.faults:
            return self.send(404, {"detail": f"{url.path} is not served"})
        try:
            with server.lock:
                value = server.store.call(operation, match.groupdict(), query, body)
        except Refused as refusal:
            return self.send(refusal.args[0], {"@type": "Error", "description": refusal.args[1]})
        if not isinstance(value, list):
            return self.send(
                204 if value is None else 201 if self.command == "POST" else 200, value
            )
        end = int(query.get("page[after]", 0)) + PAGE_SIZE
        following = (
            f"http://{self.headers['Host']}{url.path}?{urlencode(query | {'page[after]': end})}"
        )
        links = {"Link": f'<{following}>; rel="next"'} if end < len(value) else {}
        return self.send(200, value[end - PAGE_SIZE : end], **links)

    do_GET = do_POST = do_PUT = do_DELETE = answer

    def send(self, status, value, **headers):
        content = (
            value
            if isinstance(value, bytes)
            else b""
            if value is None
            else json.dumps(value).encode()
        )
        self.send_response(status)
        for name, text in {"Content-Length": len(content), **headers}.items():
            self.send_header(name, str(text))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


class StandIn(ThreadingHTTPServer):
    """`overrides` replaces an operation's reply by a function of the request handler."""

    def __init__(self, port=0, *faults, prefix=""):
        super().__init__(("127.0.0.1", port), Handler)
        self.store, self.prefix, self.lock = Store(*faults), prefix, threading.Lock()
        self.url, self.asked, self.overrides = (
            f"http://127.0.0.1:{self.server_port}{prefix}",
            [],
            {},
        )

    def handle_error(self, request, client_address):
        """Clients hang up on purpose."""
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


if __name__ == "__main__":
    StandIn(int(sys.argv[1]), *sys.argv[2:]).serve_forever()
