"""The givens, found among a server's existing data, with GET alone.

Where it can, it finds them by another route than the one that they test. A list holds only some
of the records that it stands for.
"""

import contextlib
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

from svt_adapters.rest.calls import items_at
from svt_adapters.rest.operations import CallFailed, Json, Server, id_at, new_id, reference

_PROJECTS, _RECORDS = 10, 200
_SHOWN = ("@id", "@type", "name", "declaredName", "head")


def _first(records: Iterable[Json]) -> Json:
    return _some(records)[0]


def _some(records: Iterable[Json]) -> list[Json]:
    if found := [{key: record[key] for key in _SHOWN if key in record} for record in records]:
        return found
    raise CallFailed


class ExistingData:
    """Each given is an attribute, which raises `CallFailed` if the server has no such data."""

    def __init__(self, server: Server, needs_commit: bool) -> None:
        self._server, self._needs_commit = server, needs_commit
        self._lists: dict[tuple[str, ...], list[Json]] = {}
        self.unknown_element = reference(new_id())

    def _list(self, *path: str) -> list[Json]:
        if path not in self._lists:
            records = self._server.get_all("projects", *path, enough=_RECORDS)[:_RECORDS]
            self._lists[path] = [
                e for e in records if isinstance(e, dict) and isinstance(e.get("@id"), str)
            ]
        return self._lists[path]

    def _at_commit(self, route: str) -> list[Json]:
        return self._list(self.project["@id"], "commits", self.commit["@id"], route)

    @cached_property
    def projects(self) -> list[Json]:
        # Those of another run of svt may vanish at any moment.
        listed = (e for e in self._list() if "svt-test-" not in str(e.get("name")))
        return _some(listed)[:_PROJECTS]

    def _filled(self) -> Iterator[tuple[Json, Json, list[Json]]]:
        """Each project whose first or last listed commit has elements, with it and with them."""
        for project in self.projects:
            # A server may list a project that this user may not read.
            with contextlib.suppress(CallFailed):
                commits = self._list(project["@id"], "commits")
                for commit in commits[:1] + commits[-1:]:
                    if elements := self._list(project["@id"], "commits", commit["@id"], "elements"):
                        yield project, reference(commit["@id"]), elements
                        break

    @cached_property
    def _chosen(self) -> tuple[Json, Json, list[Json]]:
        for found in self._filled():
            return found
        raise CallFailed

    @cached_property
    def _other(self) -> tuple[Json, Json, list[Json]]:
        own = {commit["@id"] for commit in self._list(self.project["@id"], "commits")}
        for project, commit, elements in self._filled():
            if project != self.project and commit["@id"] not in own:
                return project, commit, elements
        raise CallFailed

    @property
    def project(self) -> Json:
        return self._chosen[0] if self._needs_commit else self.projects[0]

    @property
    def commit(self) -> Json:
        return self._chosen[1]

    @property
    def element(self) -> Json:
        return _first(e for e in self._chosen[2] if e.get("declaredName") and e.get("@type"))

    @property
    def elements(self) -> list[Json]:
        roots = self._at_commit("roots")
        owned: list[Any] = items_at(roots, "ownedRelationship", "@id")
        return _some([*roots, *map(reference, owned)])

    @property
    def similar_elements(self) -> list[Json]:
        return _some(e for e in self._chosen[2] if e.get("@type") == self.element["@type"])

    def _end(self, end: str) -> Json:
        """One that is at both ends shows more, such as a server that ignores the direction."""
        elements = self._chosen[2]
        ids = {name: items_at(elements, name, "@id") for name in ("source", "target")}
        at_end = [element for element in elements if element["@id"] in ids[end]]
        return _first(
            sorted(at_end, key=lambda e: any(e["@id"] not in each for each in ids.values()))
        )

    def _related(self, end: str) -> list[Json]:
        id_ = self._end(end)["@id"]
        return _some(e for e in self._chosen[2] if id_ in items_at(e, end, "@id"))

    source = property(lambda self: self._end("source"))
    target = property(lambda self: self._end("target"))
    outgoing = property(lambda self: self._related("source"))
    incoming = property(lambda self: self._related("target"))

    def _branch_of(self, project: Json) -> Json:
        return _first(
            e for e in self._list(project["@id"], "branches") if e.get("head") and e.get("name")
        )

    @property
    def branch(self) -> Json:
        return self._branch_of(self.project)

    @property
    def default_branch(self) -> Json:
        listed = [e for e in self._list() if e["@id"] == self.project["@id"]]
        return reference(id_at(listed[0], "defaultBranch"))

    @property
    def branches(self) -> list[Json]:
        return [self.default_branch]

    def _changed(self, type_: str) -> list[Json]:
        payloads = items_at(self._at_commit("changes"), "payload")
        return _some(e for e in payloads if items_at(e, "@type") == [type_] and "@id" in e)

    @property
    def external_relationships(self) -> list[Json]:
        return self._changed("ExternalRelationship")

    @property
    def external_relationship(self) -> Json:
        return self.external_relationships[0]

    @property
    def project_usages(self) -> list[Json]:
        return self._changed("ProjectUsage")

    @property
    def other_commit(self) -> Json:
        return self._other[1]

    @property
    def other_element(self) -> Json:
        return _first(self._other[2])

    @property
    def other_branch(self) -> Json:
        return self._branch_of(self._other[0])
