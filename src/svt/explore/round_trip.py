"""Whether a model survives one tool's own export and import, and what is lost where."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from svt.explore.source import Member, Source
from svt.explore.warm import WarmTool
from svt.methods.cycle.carrying import can_start, carry, stops_of
from svt.methods.cycle.loss import FactChange
from svt.methods.cycle.trips import Halt, Reader, follow
from svt.running.models import UserModel
from svt_adapters.protocol import Format

_SEGMENT = re.compile(r"(?:'(?:[^'\\]|\\.)*'|\([^)]*\)|[^:])+")


def round_trips(tool: WarmTool, model: UserModel) -> list[dict[str, Any]]:
    """One for each form that the tool exports."""
    return [{"format": form, **_trip(tool, model, form)} for form in sorted(tool.abilities.exports)]


def _trip(tool: WarmTool, model: UserModel, form: Format) -> dict[str, Any]:
    if form not in tool.abilities.imports or not can_start(tool.abilities):
        return {"result": "unsupported", "reason": None, "changes": []}
    steps = carry(model.files, [tool, tool], [form])
    stops = stops_of(steps)
    result = follow(stops, Reader([stop.json for stop in stops]))
    if isinstance(result, Halt):
        return {
            "result": result.word,
            "reason": getattr(result.observation, "reason", ""),
            "changes": [],
        }
    source, changes = Source.of(model.files), []
    for subject, words in _in_plain_words(result.changes):
        word = (member := _member_named(source, subject)) and source.words[member.start]
        file, line = (str(model.paths[word.file]), word.line) if word else (None, None)
        changes.append({"file": file, "line": line, "message": words})
    changes.sort(key=lambda change: (change["file"] or "", change["line"] or 0))
    return {"result": result.word, "reason": None, "changes": changes}


def _in_plain_words(changes: Sequence[FactChange]) -> Iterator[tuple[str, str]]:
    """An element that is lost or gained whole is named once, without what it holds."""
    whole = {(c.fact.subject, c.lost) for c in changes if c.fact.aspect == "owner"}
    whole -= {(subject, not lost) for subject, lost in whole}
    values: dict[tuple[str, str], dict[bool, list[str]]] = {}
    for (subject, aspect, value), lost, *_ in changes:
        segments = _SEGMENT.findall(subject)
        if any(("::".join(segments[:n]), lost) in whole for n in range(1, len(segments))):
            continue
        if (subject, lost) not in whole:
            values.setdefault((subject, aspect), {True: [], False: []})[lost].append(value)
        elif aspect == "kind":
            yield subject, f"the {value} {subject} is {'lost' if lost else 'added'}"
    for (subject, aspect), sides in values.items():
        old, new = ", ".join(sides[True]), ", ".join(sides[False])
        if old and new:
            yield subject, f"the {aspect} of {subject} changes from {old} to {new}"
        else:
            yield subject, f"{subject} {'loses' if old else 'gains'} the {aspect} {old or new}"


def _member_named(source: Source, subject: str) -> Member | None:
    """The member that a fact's subject stands for, or else its nearest owner that can be found."""
    found, among = None, [member for member in source.members if not member.owner]
    for segment in _SEGMENT.findall(subject):
        declaring = {
            m for i, m in source.declarations.items() if source.words[i].name == segment.strip("'")
        }
        fitting = [member for member in among if member in declaring] or _alike(
            source, among, segment
        )
        if not fitting:
            break
        found, among = fitting[0], [child for member in fitting for child in member.children]
    return found


def _alike(source: Source, among: Sequence[Member], segment: str) -> list[Member]:
    """An unnamed element is `@Metaclass(what it refers to)`. Only a single best match counts."""
    metaclass, _, marks = segment.partition("#")[0].partition("(")
    clues = {*re.findall(r"\w+", marks), *map(str.lower, re.findall("[A-Z][a-z]+", metaclass))}
    scores = [len(clues.intersection(source.texts(member.head))) for member in among]
    best = max(scores, default=0)
    return [among[scores.index(best)]] if best and scores.count(best) == 1 else []
