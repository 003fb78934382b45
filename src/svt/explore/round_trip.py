"""Whether a model survives one tool's own export and import, and what is lost where."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from svt.explore.source import Member, ModelText, Word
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


def trip_as_data(result: str, reason: str | None = None) -> dict[str, Any]:
    return {"result": result, "reason": reason, "unvalidated": False, "changes": []}


def _trip(tool: WarmTool, model: UserModel, form: Format) -> dict[str, Any]:
    if form not in tool.abilities.imports or not can_start(tool.abilities):
        return trip_as_data("unsupported")
    stops = stops_of(carry(model.files, [tool, tool], [form]))
    result = follow(stops, Reader([stop.json for stop in stops]))
    if isinstance(result, Halt):
        return trip_as_data(result.word, getattr(result.observation, "reason", ""))
    places, changes = _Places(ModelText.of(model.files)), []
    for subject, message in _in_plain_words(result.changes):
        word = places.start_of(subject)
        file, line = (str(model.paths[word.file]), word.line) if word else (None, None)
        changes.append({"file": file, "line": line, "message": message})
    changes.sort(key=lambda change: (change["file"] or "", change["line"] or 0))
    return trip_as_data(result.word) | {"unvalidated": bool(result.unvalidated), "changes": changes}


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


class _Places:
    """Finds in the text the element that a fact's subject names."""

    def __init__(self, source: ModelText) -> None:
        self._source = source
        self._named = {(m.owner, source.words[i].name): m for i, m in source.declarations.items()}
        self._unnamed: dict[Member | None, list[Member]] = defaultdict(list)
        named = set(self._named.values())
        for member in (member for member in source.members if member not in named):
            self._unnamed[member.owner].append(member)

    def start_of(self, subject: str) -> Word | None:
        """The first word of its member, or else of its nearest owner that can be found."""
        found = None
        for segment in _SEGMENT.findall(subject):
            if not (
                inner := self._named.get((found, segment.strip("'"))) or self._alike(found, segment)
            ):
                break
            found = inner
        return self._source.words[found.start] if found else None

    def _alike(self, owner: Member | None, segment: str) -> Member | None:
        """An unnamed element is `@Metaclass(what it refers to)`. Only one best match counts."""
        metaclass, _, marks = segment.partition("#")[0].partition("(")
        clues = {*re.findall(r"\w+", marks), *map(str.lower, re.findall("[A-Z][a-z]+", metaclass))}
        among = self._unnamed[owner]
        scores = [len(clues.intersection(self._source.texts(member.head))) for member in among]
        best = max(scores, default=0)
        return among[scores.index(best)] if best and scores.count(best) == 1 else None
