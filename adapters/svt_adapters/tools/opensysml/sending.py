"""Giving a case's events to a running state machine or action."""

import re
from collections.abc import Sequence
from fractions import Fraction

from svt_adapters import unanswerable
from svt_adapters.model import values
from svt_adapters.model.events import seconds_in
from svt_adapters.tools.opensysml import mistakes, notation, reflection
from svt_adapters.tools.opensysml.transcript import (
    Concluded,
    Conversation,
    Reply,
    inconclusive,
    unreadable,
)

_ADVANCE = "%advance 0"
_DISCARDED = re.compile(r" accepts no signal .* now| would fire no transition on ")


def require_well_formed(events: Sequence[str]) -> None:
    try:
        _signals(events)
    except ValueError as error:
        raise inconclusive(f"{error}; check the case's events") from None


def _signals(events: Sequence[str]) -> dict[str, tuple[str, str]]:
    return {event: notation.event(event) for event in events if seconds_in(event) is None}


def commands(
    kernel: Conversation, path: Sequence[str], events: Sequence[str], receiver: str = ""
) -> list[str]:
    """Each signal goes by the name that the subject's scope gives it; `%send` searches everywhere.

    A send only queues, and is judged against the state of that moment, so each is dispatched.
    """
    signals = _signals(events)
    distinct = list(dict.fromkeys(name for name, _ in signals.values()))
    replies = kernel.say(*(reflection.look_up_command(path, name) for name in distinct))
    qualified = {
        name: notation.quoted(notation.printed_segments(element.printed))
        for name, reply in zip(distinct, replies, strict=True)
        if (element := reflection.element(reply)) and notation.one_line(element.printed)
    }
    steps, to = [_ADVANCE], f" to {receiver}" if receiver else ""
    elapsed, clock = Fraction(), 0.0
    for event in events:
        if (seconds := seconds_in(event)) is not None:
            elapsed += seconds
            # The tool's clock is a double, on which 0.7 and 0.1 would stop short of 0.8.
            if clock + float(seconds) < float(elapsed):
                seconds = Fraction(repr(float(elapsed) - clock))
            clock += float(seconds)
            steps.append(f"%advance {values.show_number(seconds)}")
        else:
            name, arguments = signals[event]
            steps += [f"%send {qualified.get(name, name)}{arguments}{to}", _ADVANCE]
    return steps


def require_delivered(replies: Sequence[Reply]) -> None:
    """Ends the conversation if the run broke off."""
    for reply in replies:
        if reply.command.startswith("%send ") and (name := mistakes.unresolved(reply.error)):
            raise Concluded(unanswerable.unknown(name, "events"))
    for reply in replies:
        if reply.ok:
            continue
        if reply.command.startswith("%advance ") or " cannot decide " in reply.error:
            raise reflection.refusal(reply)
        # The tool refuses to send an event that would fire nothing, which equals discarding it.
        if not _DISCARDED.search(reply.error):
            raise unreadable(reply)
    for line in (line for reply in replies for line in reply.lines):
        if re.match(r"\W*Stopped at ", line):
            raise inconclusive(line.strip())
