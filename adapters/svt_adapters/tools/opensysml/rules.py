"""The specification's constraints that an OpenSysML diagnostic is about, from `rules.tsv`."""

import functools
import re
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from svt_adapters.protocol import Phase
from svt_adapters.tools.opensysml.phases import phase_of


class Check(NamedTuple):
    code: str
    wording: re.Pattern[str] | None
    rules: tuple[str, ...]


@functools.cache
def checks() -> tuple[Check, ...]:
    lines = Path(__file__).with_name("rules.tsv").read_text("utf-8").splitlines()
    return tuple(_check(*line.split("\t")) for line in lines if not line.startswith("#"))


def _check(code: str, wording: str, rules: str) -> Check:
    names = (f"opensysml:{code}" if name == "-" else name for name in rules.split())
    return Check(code, re.compile(wording) if wording else None, tuple(names))


def rules_of(code: str | None, message: str) -> tuple[str, ...]:
    """Empty where that is not known. A check of the tool's own is named `opensysml:CODE`."""
    # The message repeats the name that did not resolve, which may read like any other message.
    if phase_of(code, message) is Phase.RESOLUTION:
        return ()
    matches = [check for check in checks() if code and fnmatchcase(code, check.code)]
    if len(matches) != 1:
        # Releases before 0.11.0 print no code, or one of their own, with the same wording.
        start = message[:400]
        matches = [c for c in matches or checks() if c.wording and c.wording.match(start)]
    return tuple(dict.fromkeys(rule for check in matches for rule in check.rules))
