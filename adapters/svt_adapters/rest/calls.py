"""The calls of an `api-call` request, and the names that their arguments may use. Pure."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

RESULT = "result"
"""The name of the call that a case tests."""
ABSENT, NONE, NAME = "absent", "none", "name"
SPECIAL_ARGUMENTS = {
    ABSENT: "a new random id, which no record has",
    NONE: "the input is left out",
    NAME: "a new random name",
}
GIVENS = {
    "project": "a project",
    "projects": "some projects",
    "commit": "a commit of `project`",
    "element": "a named element at `commit`",
    "elements": "the elements at `commit`",
    "similar_elements": "the elements at `commit` that have the @type of `element`",
    "unknown_element": "an element that `commit` lacks, though a later commit may have it",
    "source": "an element at `commit` that is the source of a relationship",
    "outgoing": "the relationships at `commit` whose source is `source`",
    "target": "an element at `commit` that is the target of a relationship",
    "incoming": "the relationships at `commit` whose target is `target`",
    "branch": "a branch of `project` that has a head",
    "branches": "the branches of `project`",
    "default_branch": "the default branch of `project`",
    "external_relationship": "an ExternalRelationship at `commit`",
    "external_relationships": "the ExternalRelationships at `commit`",
    "project_usages": "the ProjectUsages at `commit`",
    "other_commit": "a commit of another project",
    "other_element": "an element at `other_commit`",
    "other_branch": "a branch of that other project",
}
"""Records that exist before the calls. They are made for the case, or found on the server."""

PATH = r"[a-z][a-z_]*(?:\.@?[A-Za-z]+)*"
"""A given or a call's reply, and then its properties: `result.defaultBranch`."""
_CALL = re.compile(rf"([a-z][a-z_]*) *= *([a-z_]+) *\( *((?:{PATH}(?: *, *{PATH})*)?) *\)")


class ApiCall(NamedTuple):
    name: str
    operation: str
    arguments: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.name} = {self.operation}({', '.join(self.arguments)})"

    @classmethod
    def parse(cls, text: str) -> "ApiCall":
        """Raises ValueError."""
        if not (match := _CALL.fullmatch(text.strip())):
            raise ValueError(f"{text!r} is not a call")
        return cls(match[1], match[2], tuple(re.findall(PATH, match[3])))


def root_of(path: str) -> str:
    return path.partition(".")[0]


def items_at(value: Any, *properties: str) -> list[Any]:
    """What those properties lead to, from a record or from each of a list. Nulls are left out."""
    items = value if isinstance(value, list) else [value]
    if not properties:
        return [item for item in items if item is not None]
    first, *rest = properties
    records = (item for item in items if isinstance(item, dict))
    return [found for record in records for found in items_at(record.get(first), *rest)]


def items_of(path: str, values: Mapping[str, Any]) -> list[Any]:
    root, *properties = path.split(".")
    return items_at(values.get(root), *properties)


def identity_of(item: Any) -> Any:
    """A record, or a reference to one, stands for its id. Any other value stands for itself."""
    return item.get("@id", item) if isinstance(item, dict) else item
