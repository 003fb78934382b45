"""What the MCP server knows of a corpus. It is all in memory, so no other file can be read."""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from msgspec import Struct

from svt.explore.source import ModelText
from svt_adapters.model import names

_NOT_DECLARING = re.compile(r"(\w+ )?(import|expose) ")


class CorpusGraph(Struct, frozen=True):
    """What a pinned tool made of the corpus. A fact is a subject, an aspect and a value."""

    tool: str
    facts: tuple[tuple[str, str, str], ...]
    diagnostics: tuple[str, ...]
    left_out: tuple[str, ...]
    """The files of which it gave no facts."""


class ServedCorpus(Struct, frozen=True):
    files: Mapping[str, str]
    graph: CorpusGraph | None = None


class Declared(NamedTuple):
    """A named element as the text declares it. No grammar is used, so any text has some."""

    name: str
    path: str
    line: int
    depth: int
    text: str
    spellings: tuple[str, ...]
    """Its short name, if it has one, and its name."""

    def __str__(self) -> str:
        return f"{self.name} ({self.path}:{self.line}): {self.text}"


class CorpusIndex:
    def __init__(self, corpus: ServedCorpus) -> None:
        self.files, self.graph = corpus.files, corpus.graph or CorpusGraph("", (), (), ())
        self.facts_about: dict[str, list[tuple[str, str]]] = defaultdict(list)
        self.references_to: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for subject, aspect, value in self.graph.facts:
            self.facts_about[subject].append((aspect, value))
            self.references_to[value.rpartition(" by ")[0] if aspect == "owner" else value].append(
                (aspect, subject)
            )

    @cached_property
    def declared(self) -> list[Declared]:
        return [found for path, text in self.files.items() for found in _declared(path, text)]

    def named(self, name: str) -> list[str]:
        """The qualified names that are `name`, or else end with it, or whose short name it is."""
        known = {*self.facts_about, *(element.name for element in self.declared)}
        endings = tuple(f"::{spelling}" for spelling in (name, names.join([name])))
        found = {e for e in known if f"::{e}".endswith(endings)}
        found |= {e.name for e in self.declared if name in e.spellings}
        return [name] if name in known else sorted(found)


def _declared(path: str, text: str) -> list[Declared]:
    model = ModelText.of({path.lower(): text.encode(errors="replace")})
    spellings, found = defaultdict(list), []
    for index, member in model.declarations.items():
        spellings[member].append(model.words[index].name or "")
    for member, own in spellings.items():
        owners = [spellings[owner][-1] for owner in member.lineage() if owner in spellings]
        head = (model.words[index] for index in member.head)
        written = "".join(f"{e.gap and ' '}{e.text}" for e in head if not e.is_comment).strip(" ;")
        if not _NOT_DECLARING.match(written):
            name, line = names.join(owners[::-1]), model.words[member.start].line
            found.append(Declared(name, path, line, len(owners) - 1, written[:300], tuple(own)))
    return found
