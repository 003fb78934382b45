"""A model on the screen: numbered, coloured, with its places marked, and how two differ."""

import itertools
from collections.abc import Iterable, Mapping, Sequence

from rich.text import Text

from svt.records.judgement import Place
from svt.review.syntax import coloured
from svt.review.typesetting import Lines, changed_lines, heading, spelt_out, wrapped
from svt.text import plural

MOST_LINES = 2000
"""Of one claim's files together. Past that, only what lies near a place is shown."""
_NEAR, _WIDEST = 10, 1000
_SIGNS = {"▶": "bold red", "-": "bold red", "+": "bold green", " ": "dim"}


def _lines(content: bytes) -> list[str]:
    """Split as places count: at line feeds."""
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
    """A long line goes on below its own start."""
    indent = min(len(line) - len(line.plain.lstrip(" ")), width // 3)
    first = Text(f"{sign}{number:>{digits}} ", _SIGNS[sign]) + line[:indent]
    rest = Text(f"{sign}{'↪':>{digits}} " + " " * indent, _SIGNS[sign])
    return wrapped(line[indent:], width, first, rest)


def listings(files: Mapping[str, bytes], places: Sequence[Place], width: int) -> Lines:
    shown: Lines = []
    room = MOST_LINES
    for name, content in files.items():
        lines = _lines(content)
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
    old, new = (_lines(each) if each else [] for each in (before, after))
    digits, skipped = len(str(max(len(old), len(new)))), 0
    if max(len(old), len(new)) > MOST_LINES:
        skipped = max(_alike(old, new) - _NEAR, 0)
        old, new = old[skipped:], new[skipped:]
        tail = _alike(reversed(old), reversed(new))
        old, new = old[: len(old) - tail], new[: len(new) - tail]
    sides = (_coloured(name, each[:MOST_LINES]) if each else [] for each in (old, new))
    shown = [
        row
        for sign, number, line in changed_lines(*sides)
        for row in _numbered(sign, number + skipped, line, digits, width)
    ]
    if max(len(old), len(new)) > MOST_LINES:
        shown += wrapped(Text("… more differs than is shown", "bold yellow"), width)
    return shown or wrapped(Text("the bytes differ, but in no line as it is shown", "dim"), width)


def _alike(one: Iterable[str], other: Iterable[str]) -> int:
    pairs = zip(one, other, strict=False)
    return sum(1 for _ in itertools.takewhile(lambda pair: pair[0] == pair[1], pairs))
