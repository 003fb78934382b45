"""The questions that `sysml-grpc` would answer differently from the kernel, by the model's text.

The kernel route finds these out from the trace. The server shows none, so here a keyword anywhere
in the model is enough, and all elements of one simple name are treated alike.
"""

from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise, takewhile

from svt_adapters import unanswerable
from svt_adapters.protocol import Inconclusive
from svt_adapters.tools.opensysml import notation, writes
from svt_adapters.tools.opensysml.constraints import NEGATIONS, only_negated

_DELIMITERS = ("{", "}", ";")


def in_evaluation(model: str, read: Collection[str]) -> Inconclusive | None:
    """`read` holds the simple names of the elements that the expression reads."""
    if negated := sorted(set(_negated(notation.tokens(model))).intersection(read)):
        return only_negated(negated[0])
    if written := writes.writes_in(model):
        return _may_read(written[0])
    return None


def in_state_run(model: str, events: Sequence[str], tells_time: bool) -> Inconclusive | None:
    """`tells_time` is whether the server says how far it ran the clock."""
    words = notation.tokens(model)
    if "parallel" in words:
        return Inconclusive("the model has a parallel state, and the server leaves out its regions")
    if not tells_time and not {"after", "at"}.isdisjoint(words):
        return Inconclusive("the model has a timer, and this server does not say if it fired")
    if "when" in words and "currentTime" in notation.simple_names(model):
        return Inconclusive("a change trigger may read the clock, and the case lets no time pass")
    if written := [write for write in writes.writes_in(model) if write.is_by_an_action_usage]:
        return _may_read(written[0])
    return (_unknown(model, events) or _by_name(words, events) or _raced(words)) if events else None


def _negated(words: Sequence[str]) -> Iterator[str]:
    """The names in the heading of each `assert not` constraint and `inv false`."""
    for position, pair in enumerate(pairwise(words)):
        if pair in NEGATIONS and "satisfy" not in words[position + 2 : position + 3]:
            heading = takewhile(lambda word: word not in _DELIMITERS, words[position + 2 :])
            yield from map(notation.simple_name, heading)


def _may_read(write: writes.Write) -> Inconclusive:
    return Inconclusive(
        f"an action sets {write.target}, and the server does not show if it is read"
    )


def _unknown(model: str, events: Sequence[str]) -> Inconclusive | None:
    """The server takes any word for an event."""
    unknown = set(events).difference(notation.simple_names(model))
    return unanswerable.unknown(min(unknown), "events") if unknown else None


def _by_name(words: Sequence[str], events: Sequence[str]) -> Inconclusive | None:
    """The server sends a bare name, which has no supertype, no other name and no payload."""
    triples = list(zip(words, words[1:], words[2:], strict=False))
    for event in events:
        following = [c for a, b, c in triples if a == "def" and notation.simple_name(b) == event]
        if following not in ([";"], ["{"]) or "alias" in words:
            return Inconclusive(f"the server matches {event} by its name alone, not by its type")
    if any(a == "accept" and c in (":", "defined") for a, _, c in triples):
        return Inconclusive("a trigger names its payload, and the server sends none")
    return None


def _raced(words: Sequence[str]) -> Inconclusive | None:
    """The server queues every event at the start, ahead of what the machine itself then does."""
    has_do_action = any(a in _DELIMITERS and b == "do" for a, b in pairwise(words))
    if has_do_action or "send" in words:
        return Inconclusive("the server's events could overtake a do action or a sent signal")
    return None
