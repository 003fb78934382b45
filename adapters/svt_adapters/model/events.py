"""The event that lets time pass."""

import re
from fractions import Fraction

from svt_adapters.model import values

_WAIT = re.compile(rf"after ({values.NUMBER}) \[s\]")


def wait(seconds: Fraction) -> str:
    return f"after {values.show_number(seconds)} [s]"


def seconds_in(event: str) -> Fraction | None:
    """None for a signal."""
    match = _WAIT.fullmatch(event)
    return values.parse_number(match[1]) if match else None
