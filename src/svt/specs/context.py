"""What a reviewer must see beside a quote: the words around it, and those that it leaves out."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from svt.specs.folding import Span
from svt.specs.pdf import Spec
from svt.text import one_line, visible

AROUND, QUOTED, ELIDED = "around", "quoted", "elided"

_NEGATIVE = r"not|no|non|never|neither|nor|none|cannot|without|unless|except|\w+n['’]t"
_NEGATION = re.compile(rf"\b(?:{_NEGATIVE})\b", re.IGNORECASE)
_NEGATION_BEFORE = re.compile(rf"\b((?:{_NEGATIVE})-?)\s*(?:(?:an?|the|be)\s+)?\Z", re.IGNORECASE)
_NEGATION_AFTER = re.compile(r",?\s*\b(not|never|unless|except)\b|(['’]t)\b")
_BREAK = re.compile(r"(?<=[.:])\s+(?=[A-Z])|\n")
_AROUND_LENGTH = 280


def pieces(spec: Spec, parts: Sequence[Span]) -> list[tuple[str, str]]:
    """Pairs of a tag and a text. Joined as they are, the texts read as the document does."""
    start, end = parts[0].start, parts[-1].end
    spans = [(AROUND, Span(_opening(spec, start), start)), (QUOTED, parts[0])]
    for before, part in pairwise(parts):
        spans += [(ELIDED, Span(before.end, part.start)), (QUOTED, part)]
    spans.append((AROUND, Span(end, _closing(spec, end))))
    return [(tag, visible(spec.readable(span))) for tag, span in spans if span.start < span.end]


def cautions(spec: Spec, parts: Sequence[Span]) -> Iterator[str]:
    """Warnings about an exact quote that may still mislead, as by cutting off a negation."""
    start, end = parts[0].start, parts[-1].end
    if before := _NEGATION_BEFORE.search(spec.text, max(0, start - 24), start):
        yield f'the quote starts just after "{before[1]}"'
    for left, right in pairwise(parts):
        if hidden := _NEGATION.search(spec.text, left.end, right.start):
            low, high = max(left.end, hidden.start() - 60), min(right.start, hidden.end() + 60)
            words = one_line(spec.text[low:high]).split()
            shown = " ".join(words[low > left.end : len(words) - (high < right.start)])
            yield f'an elision hides a negation: "{shown}"'
    if spec.text[end - 1] not in ".;" and (after := _NEGATION_AFTER.match(spec.text, end)):
        yield f'the quote ends just before "{after[1] or after[2]}"'
    last = spec.clause_at(end - 1)
    if last and last != spec.clause_at(start):
        yield f"the quote runs on into clause {last.number}"


def _opening(spec: Spec, start: int) -> int:
    """The start of a sentence a little before `start`, or failing that of a word."""
    limit = spec.reach(start).start
    low = start - _AROUND_LENGTH
    if low <= limit:
        return limit
    match = _BREAK.search(spec.flowed, low, start - _AROUND_LENGTH // 4)
    return match.end() if match else max(spec.flowed.find(" ", low, start) + 1, low)


def _closing(spec: Spec, end: int) -> int:
    limit = spec.reach(end - 1).end
    high = end + _AROUND_LENGTH
    if high >= limit:
        return end + len(spec.flowed[end:limit].rstrip())
    breaks = [match.start() for match in _BREAK.finditer(spec.flowed, end + 1, high)]
    return breaks[-1] if breaks else max(spec.flowed.rfind(" ", end, high), end)
