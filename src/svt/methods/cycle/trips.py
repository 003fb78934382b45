"""Follow a model round one cycle: where it stopped, or what it lost."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple, TypeVar

from svt.methods.cycle import loss
from svt.methods.cycle.facts import Facts, extract
from svt_adapters.model.elements import Unreadable, parse
from svt_adapters.model.library import glossary
from svt_adapters.protocol import Crashed, Declined, Exported, Format, Inconclusive, Observation


class Stop(NamedTuple):
    """One tool on the route. `json` and `text` are its answers, where it was asked for them.

    The last stop of a whole trip passes nothing on. `got_echo` is set if it was given the very
    text that the tool before it had read.
    """

    tool: str
    passes: Format | None
    json: Observation | None = None
    text: Observation | None = None
    got_echo: bool = False

    @property
    def passed_on(self) -> Observation | None:
        return self.text if self.passes is Format.TEXT else self.json

    @property
    def exports(self) -> list[Exported]:
        return [exported for exported in (self.json, self.text) if isinstance(exported, Exported)]

    @property
    def is_unvalidated(self) -> bool:
        return any(exported.errors is None for exported in self.exports)


class Invalid(NamedTuple):
    """The tool converted the model, and then found errors in it. That is no refusal."""

    reason: str

    @classmethod
    def of(cls, answer: Observation | None) -> "Invalid | None":
        if not isinstance(answer, Exported) or not answer.errors:
            return None
        first, *others = answer.errors
        return cls(f"{first} (and {len(others)} more)" if others else first)


class Halt(NamedTuple):
    """The trip ended early. Hop 0 is the first tool's reading of the model itself."""

    hop: int
    tool: str
    observation: Observation | Invalid

    @property
    def word(self) -> str:
        if isinstance(self.observation, Invalid):
            return "invalid"
        if isinstance(self.observation, Declined):
            return "refused" if self.hop else "unread"
        return "crashed" if isinstance(self.observation, Crashed) else "inconclusive"


class Arrival(NamedTuple):
    """The model came back. `unvalidated` are the hops after which no tool validated it."""

    loss: Fraction
    union: int
    changes: list[loss.FactChange]
    unvalidated: tuple[int, ...] = ()
    echoed: tuple[int, ...] = ()
    """The hops whose writer only gave back the text that it read."""
    is_echo: bool = False
    """Whether every hop did, so that nothing could have been lost."""

    @property
    def word(self) -> str:
        return "lossy" if self.loss else "echoed" if self.is_echo else "lossless"


class Reader:
    """The facts of one model's exports, all under one glossary."""

    def __init__(self, exports: Sequence[Observation | None], mentions: Sequence[str] = ()) -> None:
        contents = {exported.content for exported in exports if isinstance(exported, Exported)}
        parsed = {content: _attempt(parse, content) for content in contents}
        words = glossary(
            (result for result in parsed.values() if isinstance(result, list)), mentions
        )

        facts = partial(extract, glossary=words)
        self._read = {
            content: elements if isinstance(elements, Inconclusive) else _attempt(facts, elements)
            for content, elements in parsed.items()
        }

    def read(self, answer: Observation | None) -> Facts | Observation:
        """The facts, or why there are none."""
        if isinstance(answer, Exported):
            return self._read[answer.content]
        if answer is None or not hasattr(answer, "reason"):
            return Inconclusive("the adapter gave no export")
        return answer

    def original(self, answer: Observation | None) -> Facts | Observation:
        """A tool's reading of the model's own text, which it rejects if it finds errors."""
        invalid = Invalid.of(answer)
        return Declined(invalid.reason) if invalid else self.read(answer)

    def facts(self, answer: Observation | None) -> Facts | None:
        result = self.read(answer)
        return result if isinstance(result, Facts) else None


_In = TypeVar("_In")
_Out = TypeVar("_Out")


def _attempt(work: Callable[[_In], _Out], given: _In) -> _Out | Inconclusive:
    try:
        return work(given)
    except Unreadable as error:
        return Inconclusive(f"its JSON cannot be read: {error}")


def halt_of(stops: Sequence[Stop], reader: Reader) -> Halt | None:
    """Where the model stopped, if it did not reach the last stop whole and valid."""
    first = reader.original(stops[0].json)
    if not isinstance(first, Facts):
        return Halt(0, stops[0].tool, first)
    if not first.all:
        return Halt(0, stops[0].tool, Inconclusive("its export holds no facts that could be lost"))
    for hop, stop in enumerate(stops):
        if invalid := Invalid.of(stop.json) or Invalid.of(stop.text):
            return Halt(hop, stop.tool, invalid if hop else Declined(invalid.reason))
        if stop.passes is Format.TEXT and isinstance(stop.text, Exported):
            continue
        if not isinstance(needed := reader.read(stop.passed_on), Facts):
            # A tool that wrote JSON has read the model, so it is the next hop that failed.
            had_read = stop.passes is Format.TEXT and isinstance(stop.json, Exported)
            return Halt(hop + had_read, stop.tool, needed)
    if stops[-1].passes or len(stops) < 2:
        return Halt(len(stops), stops[-1].tool, Inconclusive("the model was carried no further"))
    return None


def follow(
    stops: Sequence[Stop],
    reader: Reader,
    tool_baseline: Mapping[str, loss.ToolBaseline] | None = None,
) -> Halt | Arrival:
    if halt := halt_of(stops, reader):
        return halt
    first, last = reader.facts(stops[0].json), reader.facts(stops[-1].json)
    assert first and last
    exports = [loss.HopExport(stop.tool, reader.facts(stop.json), stop.passes) for stop in stops]
    share = loss.loss(first.all, last.all)
    assert share is not None
    unvalidated = tuple(hop for hop, stop in enumerate(stops) if hop and stop.is_unvalidated)
    changes = loss.changes(exports, tool_baseline)
    echoed = tuple(hop for hop, stop in enumerate(stops) if stop.got_echo)
    is_echo = not share and len(echoed) == len(stops) - 1
    return Arrival(share, len(first.all | last.all), changes, unvalidated, echoed, is_echo)


class Import(NamedTuple):
    """One hop from a writer to a reader. `halt` is None if the reader took the model.

    `loss` compares the reader's export with its own reading of the text. It is None unless there
    are both, and an invalid model may have one.
    """

    halt: Halt | None
    is_unvalidated: bool
    loss: Fraction | None
    changes: list[loss.FactChange]
    is_echo: bool = False


def imported(stops: Sequence[Stop], reader: Reader, reading: Facts | Observation) -> Import:
    """`stops` are the writer and, if the model got there, the reader whose `reading` this is."""
    halt, after = halt_of(stops, reader), reader.facts(stops[1].json) if stops[1:] else None
    is_unvalidated = not halt and stops[1].is_unvalidated
    if not halt and stops[1].got_echo:
        return Import(None, is_unvalidated, None, [], is_echo=True)
    if not after or not isinstance(reading, Facts):
        return Import(halt, is_unvalidated, None, [])
    changes = [
        loss.FactChange(fact, fact in reading.all, construct, 1)
        for fact, construct in sorted(loss.differences(reading, after))
    ]
    return Import(halt, is_unvalidated, loss.loss(reading.all, after.all), changes)
