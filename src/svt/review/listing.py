"""Model listings with line numbers, colour and fault markers, and diffs of two models."""

import difflib
import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence

from rich.text import Text

from svt.methods.inputs import readable
from svt.records.judgement import Place
from svt.review.blocks import Block, Kind, Line
from svt.review.syntax import coloured
from svt.review.typesetting import contrast, spelt_out
from svt.text import plural

MOST_LINES = 2000
"""For all of a claim's files together. Beyond it, only lines near a fault are shown."""
FAULT, REMOVED, ADDED, SAME = "▶", "-", "+", " "
_NEAR, _WIDEST = 10, 1000


def _lines(content: bytes) -> list[str]:
    """Split at line feeds only, to match how fault lines are numbered."""
    text = content.decode("utf-8-sig", errors="backslashreplace")
    return text.replace("\r\n", "\n").removesuffix("\n").split("\n")


def _coloured(name: str, lines: Sequence[str]) -> list[Text]:
    cut = [
        line[:_WIDEST]
        + (f" … {len(line) - _WIDEST:,} more characters" if len(line) > _WIDEST else "")
        for line in lines
    ]
    return coloured(name, "\n".join(map(spelt_out, cut))) if lines else []


def listings(files: Mapping[str, bytes], places: Sequence[Place]) -> Iterator[Block]:
    room = MOST_LINES
    for name, content in files.items():
        lines = _lines(readable(name, content))
        own = [place for place in places if place.file == name]
        spans = [(0, min(room, len(lines)))]
        spans += ((max(p.first - 1 - _NEAR, 0), min(p.first + _NEAR, len(lines))) for p in own)
        room -= spans[0][1]
        shown, done = [], 0
        for start, end in [*sorted(spans), (len(lines), len(lines))]:
            if start > done:
                left_out = f"… {plural(start - done, 'line')} not shown; read the file itself"
                shown.append(Line(Text(left_out, "bold yellow")))
            start = max(start, done)
            for number, line in enumerate(_coloured(name, lines[start:end]), start + 1):
                is_place = any(place.first <= number <= place.last for place in own)
                shown.append(Line(line, FAULT if is_place else SAME, number))
            done = max(done, end)
        yield Block(Kind.CODE, shown, name)


def difference(name: str, before: bytes, after: bytes) -> list[Line]:
    old, new = (_lines(readable(name, side)) if side else [] for side in (before, after))
    skipped = 0
    if max(len(old), len(new)) > MOST_LINES:
        skipped = max(_common_prefix(old, new) - _NEAR, 0)
        old, new = old[skipped:], new[skipped:]
        tail = _common_prefix(reversed(old), reversed(new))
        old, new = old[: len(old) - tail], new[: len(new) - tail]
    was, is_now = (_coloured(name, side[:MOST_LINES]) for side in (old, new))
    shown = list(_changes(was, is_now, skipped))
    if max(len(old), len(new)) > MOST_LINES:
        shown.append(Line(Text("… more differs than is shown", "bold yellow")))
    return shown or [Line(Text("the bytes differ, but in no line as it is shown", "dim"))]


def _changes(old: Sequence[Text], new: Sequence[Text], skipped: int) -> Iterator[Line]:
    """A line that is only added, removed or moved means nothing without its neighbours."""
    matcher = difflib.SequenceMatcher(None, [e.plain for e in old], [e.plain for e in new])
    for hunk in matcher.get_grouped_opcodes(1):
        needs_context = any(tag in ("insert", "delete") for tag, *_ in hunk)
        for tag, i, j, k, m in hunk:
            sides = [(REMOVED, i, old[i:j]), (ADDED, k, new[k:m])]
            if tag == "equal":
                sides = [(SAME, i, old[i:j])] if needs_context else []
            elif j - i == m - k:
                for pair in zip(old[i:j], new[k:m], strict=True):
                    contrast(*pair)
            for sign, start, lines in sides:
                yield from (Line(e, sign, n) for n, e in enumerate(lines, skipped + start + 1))


def _common_prefix(one: Iterable[str], other: Iterable[str]) -> int:
    pairs = zip(one, other, strict=False)
    return sum(1 for _ in itertools.takewhile(lambda pair: pair[0] == pair[1], pairs))
