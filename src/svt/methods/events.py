"""A case's events: signals to send, and time to let pass."""

import re
from fractions import Fraction

from svt.errors import Errors, Refusal
from svt_adapters.model import events, names, values
from svt_adapters.protocol import Quantity

_WAIT = re.compile(r"after\s+([-+.0-9].*)", re.IGNORECASE)
_DECIMAL = re.compile(r"[0-9]{1,15}(?:\.[0-9]{1,15})?")
SECONDS = {
    **dict.fromkeys(("s", "second"), 1),
    **dict.fromkeys(("min", "minute"), 60),
    **dict.fromkeys(("h", "hour"), 3600),
    **dict.fromkeys(("d", "day"), 86400),
}
"""The library's units of duration."""


def signals(written: str | None) -> list[str]:
    return [event for event in names.split_list(written or "") if not _WAIT.fullmatch(event)]


def lets_time_pass(written: str | None) -> bool:
    return any(map(_WAIT.fullmatch, names.split_list(written or "")))


def as_sent(written: str | None) -> tuple[str, ...]:
    """With each duration in seconds."""
    sent = []
    for event in names.split_list(written or ""):
        seconds = _seconds(event)
        sent.append(event if seconds is None else events.wait(seconds))
    return tuple(sent)


def check_events(written: str | None, errors: Errors) -> None:
    for event in names.split_list(written or ""):
        if _WAIT.fullmatch(event) and _seconds(event) is None:
            hint = "write a decimal number from 0 to 1e15 s, in s, min, h or d: 'after 2.5 [s]'"
            errors.add(Refusal(f"{event!r} is not a time that can pass", hint).at("events"))


def _seconds(event: str) -> Fraction | None:
    match = _WAIT.fullmatch(event)
    try:
        duration = values.parse(match[1]) if match else None
    except ValueError:
        return None
    if not isinstance(duration, Quantity) or duration.unit.removeprefix("SI::") not in SECONDS:
        return None
    seconds = duration.number * SECONDS[duration.unit.removeprefix("SI::")]
    return seconds if _DECIMAL.fullmatch(values.show_number(seconds)) else None
