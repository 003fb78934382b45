"""Finds words that were pasted across a page break, with the page's footer among them.

A header or footer is skipped only if it is complete, and only where the PDF prints it.
"""

import re
from collections.abc import Iterator

from svt.specs.folding import Span, fold
from svt.specs.pdf import Spec

_Passed = frozenset[tuple[str, int]]


def find(spec: Spec, words: str, within: Span | None = None) -> Iterator[Span]:
    """Each place, in order, where the words stand: as they are, or else around footers."""
    found = False
    for span in spec.folded.find(words, within):
        found = True
        yield span
    if not found:
        low, high = within or (0, len(spec.text))
        yield from sorted({s for s in _across(spec, words) if low <= s.start < s.end <= high})


def _across(spec: Spec, words: str) -> Iterator[Span]:
    for before, line, offset, after in _cuts(spec, words):
        if head := _ending_at(spec, before, offset):
            for end in _ends(spec, after, offset, frozenset({(line, offset)})):
                yield Span(head.start, end or head.end)


def _ends(spec: Spec, words: str, start: int, passed: _Passed) -> Iterator[int | None]:
    """Where the words end if they go on from `start`; None if they are only running lines."""
    if not fold(words):
        yield None
        return
    window = Span(start, min(len(spec.text), start + _room(words)))
    span = next(spec.folded.find(words, window), None)
    if span and not fold(spec.text[start : span.start]):
        yield span.end
        return
    for before, line, offset, after in _cuts(spec, words):
        if start <= offset <= start + _room(before) and (line, offset) not in passed:
            head = _ending_at(spec, before, offset)
            if head and start <= head.start and not fold(spec.text[start : head.start]):
                for end in _ends(spec, after, offset, passed | {(line, offset)}):
                    yield end or (head.end if fold(before) else None)


def _cuts(spec: Spec, words: str) -> Iterator[tuple[str, str, int, str]]:
    """Each running line in the words: what precedes it, itself, its offset, and what follows."""
    squeezed = "".join(words.split())
    for line, offsets in spec.running_lines.items():
        if (letters := "".join(line.split())) in squeezed:
            before, after = re.split(r"\s*".join(map(re.escape, letters)), words, maxsplit=1)
            yield from ((before, line, offset, after) for offset in offsets)


def _ending_at(spec: Spec, words: str, end: int) -> Span | None:
    if not fold(words):
        return Span(end, end)
    spans = spec.folded.find(words, Span(max(0, end - _room(words)), end))
    return next((span for span in spans if not fold(spec.text[span.end : end])), None)


def _room(words: str) -> int:
    """An upper bound on the words' length in the document, with its white space and bullets."""
    return 2 * len(words) + 100
