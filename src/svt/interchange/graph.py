"""The graph of which tool can read which tool's exports, and its fundamental cycles."""

from collections import deque
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from svt.methods.cycle.carrying import can_start
from svt_adapters.protocol import Abilities, Format


class Edge(NamedTuple):
    writer: str
    form: Format
    reader: str

    def __str__(self) -> str:
        return f"{self.writer} -{self.form}-> {self.reader}"


Cycle: TypeAlias = tuple[Edge, ...]


def edges_of(tools: Mapping[str, Abilities]) -> list[Edge]:
    """Every form that one tool writes and one reads, the same tool included."""
    return [
        Edge(writer, form, reader)
        for writer in tools
        for reader in tools
        for form in Format
        if form in tools[writer].exports & tools[reader].imports
    ]


def fundamental_cycles(tools: Mapping[str, Abilities]) -> list[Cycle]:
    """A basis of directed cycles, by ear decomposition: each takes an edge that no earlier one
    has, and comes back by edges that are already known. A graph in which every tool can reach
    every other has `edges - tools + 1` of them.

    The way back prefers earlier tools, and text. A cycle starts with its new edge if it can.
    """
    edges = edges_of(tools)
    unused = [edge for edge in edges if _path(edges, edge.reader, [edge.writer]) is not None]
    known: list[Edge] = []
    cycles = []
    while unused:
        reached = {edge.writer for edge in known}
        edge = next((edge for edge in unused if edge.writer in reached), unused[0])
        reached = {n for n in reached if _path(known, n, [edge.writer]) is not None}
        ear = [edge, *(_path(unused, edge.reader, reached | {edge.writer}) or ())]
        back = _path([edge for edge in edges if edge in known], ear[-1].reader, [edge.writer])
        known += ear
        unused = [edge for edge in unused if edge not in ear]
        cycle = (*ear, *(back or ()))
        starts = [n for n, hop in enumerate(cycle) if can_start(tools[hop.writer])]
        cycles += [cycle[n:] + cycle[:n] for n in starts[:1]]
    return cycles


def _path(edges: Sequence[Edge], start: str, goals: Collection[str]) -> list[Edge] | None:
    """A shortest path to any of the goals."""
    paths: dict[str, list[Edge]] = {start: []}
    waiting = deque([start])
    while waiting:
        tool = waiting.popleft()
        if tool in goals:
            return paths[tool]
        for edge in edges:
            if edge.writer == tool and edge.reader not in paths:
                paths[edge.reader] = [*paths[tool], edge]
                waiting.append(edge.reader)
    return None
