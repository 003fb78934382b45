"""Model listings with line numbers, colour and fault markers, and diffs of two models."""

import itertools
from collections.abc import Iterable, Mapping, Sequence

from rich.text import Text

from svt.methods.inputs import readable
from svt.records.judgement import Place
from svt.review.syntax import coloured
from svt.review.typesetting import Lines, changed_lines, heading, spelt_out, wrapped
from svt.text import plural

MOST_LINES = 2000
"""For all of a claim's files together. Beyond it, only lines near a fault are shown."""
_NEAR, _WIDEST = 10, 1000
_SIGNS = {"▶": "bold red", "-": "bold red", "+": "bold green", " ": "dim"}


def _lines(content: bytes) -> list[str]:
    """Split at line feeds only, to match how fault lines are numbered."""
    text = content.decode("utf-8-sig", errors="backslashreplace")
    return text.replace("\r\n", "\n").removesuffix("\n").split("\n")


def _coloured(name: str, lines: Sequence[str]) -> Lines:
    cut = [
        line[:_WIDEST]
        + (f" … {len(line) - _WIDEST:,} more characters" if len(line) > _WIDEST else "")
        for line in lines
    ]
    return coloured(name, "\n".join(map(spelt_out, cut)))


def _numbered(sign: str, number: int, line: Text, digits: int, width: int) -> Lines:
    """A long line wraps at its own indentation."""
    indent = min(len(line) - len(line.plain.lstrip(" ")), width // 3)
    first = Text(f"{sign}{number:>{digits}} ", _SIGNS[sign]) + line[:indent]
    rest = Text(f"{sign}{'↪':>{digits}} " + " " * indent, _SIGNS[sign])
    return wrapped(line[indent:], width, first, rest)


def listings(files: Mapping[str, bytes], places: Sequence[Place], width: int) -> Lines:
    shown: Lines = []
    room = MOST_LINES
    for name, content in files.items():
        lines = _lines(readable(name, content))
        own = [place for place in places if place.file == name]
        spans = [(0, min(room, len(lines)))]
        spans += ((max(p.first - 1 - _NEAR, 0), min(p.first + _NEAR, len(lines))) for p in own)
        room -= spans[0][1]
        shown += heading(name, width)
        done, digits = 0, len(str(len(lines)))
        for start, end in [*sorted(spans), (len(lines), len(lines))]:
            if start > done:
                left_out = f"… {plural(start - done, 'line')} not shown; read the file itself"
                shown += wrapped(Text(left_out, "bold yellow"), width)
            start = max(start, done)
            part = _coloured(name, lines[start:end]) if start < end else []
            for number, line in enumerate(part, start + 1):
                is_place = any(place.first <= number <= place.last for place in own)
                shown += _numbered("▶" if is_place else " ", number, line, digits, width)
            done = max(done, end)
    return shown


def difference(name: str, before: bytes, after: bytes, width: int) -> Lines:
    old, new = (_lines(readable(name, side)) if side else [] for side in (before, after))
    digits, skipped = len(str(max(len(old), len(new)))), 0
    if max(len(old), len(new)) > MOST_LINES:
        skipped = max(_common_prefix(old, new) - _NEAR, 0)
        old, new = old[skipped:], new[skipped:]
        tail = _common_prefix(reversed(old), reversed(new))
        old, new = old[: len(old) - tail], new[: len(new) - tail]
    sides = (_coloured(name, side[:MOST_LINES]) if side else [] for side in (old, new))
    shown = [
        row
        for sign, number, line in changed_lines(*sides)
        for row in _numbered(sign, number + skipped, line, digits, width)
    ]
    if max(len(old), len(new)) > MOST_LINES:
        shown += wrapped(Text("… more differs than is shown", "bold yellow"), width)
    return shown or wrapped(Text("the bytes differ, but in no line as it is shown", "dim"), width)


def _common_prefix(one: Iterable[str], other: Iterable[str]) -> int:
    pairs = zip(one, other, strict=False)
    return sum(1 for _ in itertools.takewhile(lambda pair: pair[0] == pair[1], pairs))
