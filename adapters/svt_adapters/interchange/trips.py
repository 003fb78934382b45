"""A model's trip round one cycle, and what came of it."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple, TypeVar

from svt_adapters.interchange import loss
from svt_adapters.interchange.elements import Element, Unreadable, parse
from svt_adapters.interchange.facts import Facts, extract
from svt_adapters.interchange.library import glossary
from svt_adapters.protocol import Exported, Format, Inconclusive, Observation


class Stop(NamedTuple):
    """One tool on the route. `json` and `text` are its answers, where it was asked for them.

    The last stop of a whole trip passes nothing on.
    """

    tool: str
    passes: Format | None
    json: Observation | None = None
    text: Observation | None = None

    @property
    def passed_on(self) -> Observation | None:
        return self.text if self.passes is Format.TEXT else self.json


class Halt(NamedTuple):
    """The trip ended early. Hop 0 is the first tool's reading of the model itself."""

    hop: int
    tool: str
    observation: Observation


class Arrival(NamedTuple):
    """The model came back."""

    loss: Fraction
    union: int
    changes: list[loss.Change]


class Reader:
    """The facts of one model's exports, all under one glossary."""

    def __init__(self, exports: Sequence[Observation | None], mentions: Sequence[str] = ()) -> None:
        contents = {each.content for each in exports if isinstance(each, Exported)}
        parsed = {content: _attempt(parse, content) for content in contents}
        words = glossary((each for each in parsed.values() if isinstance(each, list)), mentions)

        def facts(elements: list[Element]) -> Facts:
            return extract(elements, words)

        self._read = {
            content: each if isinstance(each, Inconclusive) else _attempt(facts, each)
            for content, each in parsed.items()
        }

    def read(self, answer: Observation | None) -> Facts | Observation:
        """The facts, or why there are none."""
        if isinstance(answer, Exported):
            return self._read[answer.content]
        if answer is None or not hasattr(answer, "reason"):
            return Inconclusive("the adapter gave no export")
        return answer

    def facts(self, answer: Observation | None) -> Facts | None:
        found = self.read(answer)
        return found if isinstance(found, Facts) else None


_In = TypeVar("_In")
_Out = TypeVar("_Out")


def _attempt(work: Callable[[_In], _Out], given: _In) -> _Out | Inconclusive:
    try:
        return work(given)
    except Unreadable as error:
        return Inconclusive(f"its JSON cannot be read: {error}")


def follow(
    stops: Sequence[Stop], reader: Reader, habits: Mapping[str, loss.Habits] | None = None
) -> Halt | Arrival:
    first = reader.read(stops[0].json)
    if not isinstance(first, Facts):
        return Halt(0, stops[0].tool, first)
    if not first.all:
        return Halt(0, stops[0].tool, Inconclusive("its export holds no facts that could be lost"))
    for hop, stop in enumerate(stops):
        if stop.passes is Format.TEXT and isinstance(stop.text, Exported):
            continue
        if not isinstance(needed := reader.read(stop.passed_on), Facts):
            # A tool that wrote JSON has read the model, so it is the next hop that failed.
            had_read = stop.passes is Format.TEXT and isinstance(stop.json, Exported)
            return Halt(hop + had_read, stop.tool, needed)
    last = reader.facts(stops[-1].json)
    if stops[-1].passes or len(stops) < 2 or not last:
        return Halt(len(stops), stops[-1].tool, Inconclusive("the model was carried no further"))
    sights = [loss.Sight(each.tool, reader.facts(each.json), each.passes) for each in stops]
    share = loss.loss(first.all, last.all)
    assert share is not None
    return Arrival(share, len(first.all | last.all), loss.changes(sights, habits))
