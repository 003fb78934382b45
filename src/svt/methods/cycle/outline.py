"""The elements of a model and what is stated of each, before any of them has a name."""

from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from svt_adapters.model.elements import Element


class OutlineReference(NamedTuple):
    id: str


Phrase: TypeAlias = tuple[str | OutlineReference, ...]
"""A value whose references are still ids."""


@dataclass(eq=False)
class OutlineNode:
    """`position` is set where order matters: `parameter2`, `end1`. `marks` are the references
    that tell an unnamed element from its siblings."""

    element: Element
    owner: "OutlineNode | None"
    membership: str = ""
    position: str | None = None
    marks: list[Phrase] = field(default_factory=list)
    statements: list[tuple[str, Phrase]] = field(default_factory=list)
    children: list["OutlineNode"] = field(default_factory=list)

    @property
    def kind(self) -> str:
        return str(self.element["@type"])

    def state(self, aspect: str, *phrase: str | OutlineReference) -> None:
        self.statements.append((aspect, phrase))


def joined(separator: str, phrases: list[Phrase]) -> Phrase:
    return tuple(part for phrase in phrases for part in (separator, *phrase))[1:]
