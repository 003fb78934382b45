"""Find the passage most similar to a refused quote. It only explains; it never accepts one."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import lru_cache
from heapq import nlargest

from svt.specs.folding import Span, fold
from svt.specs.pdf import Spec
from svt.text import one_line

_TOKEN = re.compile(r"\w+(?:[-\ufffe]\w+)*|-+|\S")
_GRAM = 8
_COMMON = 150
_DRIFT = 48
_CANDIDATES = 4
_MAX_QUOTE_LENGTH = 4000
_MIN_LIKENESS, _NEAR_ENOUGH = 0.5, 0.9
_MAX_DIFFERENCES = 6


@dataclass(frozen=True)
class Near:
    """A passage, its similarity to the quote from 0 to 1, and a description of each difference."""

    span: Span
    likeness: float
    differences: tuple[str, ...]


def nearest(spec: Spec, words: str, is_cited: Callable[[Span], bool]) -> Near | None:
    """The passage most like the words; of two that are much alike, the one at the cited place."""
    words = words[:_MAX_QUOTE_LENGTH]
    needle = fold(words).lower()
    windows = [_window(spec, start, len(needle)) for start in _likely_starts(spec, needle)]
    alike = []
    for window in sorted(windows, key=lambda window: not is_cited(window))[:_CANDIDATES]:
        if (near := _compare(spec, words, window)) and near.likeness >= _MIN_LIKENESS:
            alike.append(near)
            if near.likeness >= _NEAR_ENOUGH and is_cited(near.span):
                break
    return max(alike, key=lambda near: near.likeness + 0.1 * is_cited(near.span), default=None)


@lru_cache(maxsize=4)
def _grams(spec: Spec) -> dict[str, list[int]]:
    """Index the text's non-overlapping n-grams. Any match of twice their length contains one."""
    key = spec.folded.key.lower()
    places = defaultdict(list)
    for at in range(0, len(key), _GRAM):
        places[key[at : at + _GRAM]].append(at)
    return dict(places)


def _likely_starts(spec: Spec, needle: str) -> list[int]:
    grams = _grams(spec)
    votes: defaultdict[int, float] = defaultdict(float)
    for at in range(len(needle) - _GRAM + 1):
        places = grams.get(needle[at : at + _GRAM], ())
        for place in places if len(places) <= _COMMON else ():
            votes[place - at] += 1 + 1 / len(places)
    # A dropped or added word shifts the rest, so starts that lie close are one passage.
    passages: dict[int, float] = {}
    for start in nlargest(24, votes, key=votes.__getitem__):
        same = next((other for other in passages if abs(other - start) < _DRIFT), start)
        passages[same] = passages.get(same, 0) + votes[start]
    best = max(passages.values(), default=0)
    return [s for s in sorted(passages, key=lambda s: -passages[s]) if passages[s] >= best / 2]


def _window(spec: Spec, start: int, length: int) -> Span:
    slack, last = _DRIFT + length // 8, len(spec.folded.key) - 1
    low, high = (min(max(at, 0), last) for at in (start - slack, start + length + slack))
    return Span(spec.folded.origin(low), spec.folded.origin(high) + 1)


_fold_word = lru_cache(maxsize=2**14)(fold)


def _tokens(text: str, within: Span) -> tuple[list[Span], list[str]]:
    tokens = [(t.span(), key) for t in _TOKEN.finditer(text, *within) if (key := _fold_word(t[0]))]
    return [Span(*span) for span, _ in tokens], [key for _, key in tokens]


def _compare(spec: Spec, words: str, window: Span) -> Near | None:
    ours, our_keys = _tokens(words, Span(0, len(words)))
    theirs, their_keys = _tokens(spec.text, window)
    our_lower, their_lower = ([key.lower() for key in keys] for keys in (our_keys, their_keys))
    matcher = SequenceMatcher(None, our_lower, their_lower, autojunk=False)
    blocks = matcher.get_matching_blocks()[:-1]
    if len(blocks) > 1:
        # The sentence before may start with the same words, and the matcher takes the earliest.
        _, first, size = blocks[0]
        starts = range(first, blocks[1].b - size + 1)
        same = (b for b in starts if their_lower[b : b + size] == their_lower[first : first + size])
        blocks[0] = blocks[0]._replace(b=max(same))
    # A lone word that matches far from the rest matches by chance.
    while len(blocks) > 1 and blocks[-1].size == 1 and _gap(*blocks[-2:]) > 3:
        blocks.pop()
    while len(blocks) > 1 and blocks[0].size == 1 and _gap(*blocks[:2]) > 3:
        blocks.pop(0)
    if not blocks:
        return None
    low = max(blocks[0].b - blocks[0].a, 0)
    high = blocks[-1].b + len(ours) - blocks[-1].a
    theirs, their_keys = theirs[low:high], their_keys[low:high]
    edits = SequenceMatcher(None, our_keys, their_keys, autojunk=False).get_opcodes()
    differences = [
        _difference(_words(words, ours[a:a_end]), _words(spec.text, theirs[b:b_end]))
        for _, a, a_end, b, b_end in edits
        if fold("".join(our_keys[a:a_end])) != fold("".join(their_keys[b:b_end]))
    ]
    likeness = 2 * sum(block.size for block in blocks) / (len(ours) + len(theirs))
    span = Span(theirs[0].start, theirs[-1].end)
    return Near(span, likeness, tuple(differences[:_MAX_DIFFERENCES]))


def _gap(first: tuple[int, int, int], second: tuple[int, int, int]) -> int:
    return abs((second[1] - first[1]) - (second[0] - first[0]))


def _words(text: str, tokens: list[Span]) -> str:
    return one_line(text[tokens[0].start : tokens[-1].end]) if tokens else ""


def _difference(ours: str, theirs: str) -> str:
    if not ours:
        return f'the quote leaves out "{theirs}"'
    if not theirs:
        return f'the quote adds "{ours}"'
    return f'the quote has "{ours}" where the document has "{theirs}"'
