"""The givens, made for one case in projects of its own, so that all about them is known."""

from collections.abc import Collection
from functools import cached_property

from svt_adapters.rest import operations
from svt_adapters.rest.operations import Json, Server, id_at, new_id, reference


def _record(type_: str, **properties: object) -> Json:
    return {"@id": new_id(), "@type": type_, **properties}


def _to(record: Json) -> Json:
    return reference(record["@id"])


class _Model:
    """`package Pump; package Tank; dependency Pump to Tank;`, which implies no relationships."""

    def __init__(self) -> None:
        root = _record("Namespace")
        self.pump = _record("Package", declaredName="SvtPump")
        self.tank = _record("Package", declaredName="SvtTank")
        ends = [_to(self.pump)], [_to(self.tank)]
        self.dependency = _record(
            "Dependency", client=ends[0], source=ends[0], supplier=ends[1], target=ends[1]
        )
        members = [self.pump, self.tank, self.dependency]
        self.memberships = [_own(root, member) for member in members]
        self.elements = [root, *members, *self.memberships]


def _own(owner: Json, member: Json) -> Json:
    membership = _record(
        "OwningMembership",
        owningRelatedElement=_to(owner),
        ownedRelatedElement=[_to(member)],
        memberElement=_to(member),
        source=[_to(owner)],
        target=[_to(member)],
    )
    owner.setdefault("ownedRelationship", []).append(_to(membership))
    member["owningRelationship"] = _to(membership)
    return membership


class OwnData:
    """Each given is an attribute, which may raise `CallFailed`.

    Only what is `needed` is made, since a server may offer some services and not others.
    """

    def __init__(self, server: Server, needed: Collection[str]) -> None:
        self._server, self._needed = server, needed
        model = self._model = _Model()
        self.element = self.source = self.target = model.pump
        self.elements, self.similar_elements = model.elements, [model.pump, model.tank]
        self.outgoing, self.incoming = [model.dependency], model.memberships[:1]
        self.unknown_element = _record("Package", declaredName="SvtLater")
        self._external_data = _record("ExternalData", resourceIdentifier="urn:svt:drawing")
        self.external_relationships = [self._link(model.pump), self._link(model.tank)]
        self.external_relationship = self.external_relationships[0]

    def _link(self, element: Json) -> Json:
        ends = {"elementEnd": _to(element), "externalDataEnd": _to(self._external_data)}
        return _record("ExternalRelationship", **ends)

    @cached_property
    def _created(self) -> Json:
        project: Json = operations.create_project(self._server, self._name)
        return project

    @cached_property
    def _name(self) -> str:
        return f"{self._server.mark}-{new_id()}"

    @property
    def project(self) -> Json:
        return {"@id": id_at(self._created), "name": self._name}

    @property
    def projects(self) -> list[Json]:
        return [self.project, self._other.project]

    @property
    def default_branch(self) -> Json:
        return reference(id_at(self._created, "defaultBranch"))

    @cached_property
    def commit(self) -> Json:
        """A later commit follows it, so that a server that answers for the head is found out."""
        project, records = self.project["@id"], [*self.elements]
        later = [{**self._model.pump, "declaredName": "SvtRenamed"}, self.unknown_element]
        if {"external_relationship", "external_relationships"} & {*self._needed}:
            records += [self._external_data, *self.external_relationships]
            later.append(self._link(self.unknown_element))
        if "project_usages" in self._needed:
            records += self.project_usages
        first = id_at(operations.commit_records(self._server, project, records))
        operations.commit_records(self._server, project, later)
        return reference(first)

    @cached_property
    def branch(self) -> Json:
        name, head = f"{self._server.mark}-branch", self.commit
        made = operations.create_branch(self._server, self.project["@id"], head["@id"], name)
        return {"@id": id_at(made), "name": name, "head": head}

    @property
    def branches(self) -> list[Json]:
        return [self.default_branch, self.branch]

    @cached_property
    def project_usages(self) -> list[Json]:
        used = {"usedProject": _to(self._other.project), "usedCommit": self._other.commit}
        return [_record("ProjectUsage", **used)]

    @cached_property
    def _other(self) -> "OwnData":
        return OwnData(self._server, ())

    @property
    def other_commit(self) -> Json:
        return self._other.commit

    @property
    def other_element(self) -> Json:
        return self._other.element

    @property
    def other_branch(self) -> Json:
        return self._other.branch
