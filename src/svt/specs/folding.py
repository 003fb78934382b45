"""The normal form in which a quote and a document are compared.

It ignores only what typesetting and pasting change: white space, bullets, ligatures, the shapes
of quotation marks and dashes, and hyphens between letters. Letter case and all other punctuation
count.
"""

import re
import unicodedata
from array import array
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from itertools import accumulate
from typing import NamedTuple

BULLETS = "•◦▪‣⁃●○■\uf0b7"
_PLAIN = {
    **dict.fromkeys("‘’‚‛′", "'"),
    **dict.fromkeys("“”„‟", '"'),
    **dict.fromkeys("‐‒–—―−\ufffe", "-"),
    **dict.fromkeys(BULLETS + "\xad\u200b\u200c\u200d\u2060\ufeff", " "),
}
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_DASHES = re.compile(r"-[-\s]*")
_BLOCK = 128


class Span(NamedTuple):
    """A stretch of a text, as a slice."""

    start: int
    end: int


def fold(text: str) -> str:
    return _squeeze(_drop_hyphens(_plain(unicodedata.normalize("NFC", text))))


class Folded:
    """A text in normal form, with a mapping back to offsets in the original."""

    def __init__(self, text: str) -> None:
        self._plain = _plain(text)
        self._level = _drop_hyphens(self._plain)
        blocks = [_squeeze(self._level[at : at + _BLOCK]) for at in range(0, len(text), _BLOCK)]
        self.key = "".join(blocks)
        self._starts = list(accumulate(map(len, blocks), initial=0))
        self._origins: dict[int, array[int]] = {}

    def origin(self, index: int) -> int:
        """The offset in the original of the character at `index` of the key."""
        block = bisect_right(self._starts, index) - 1
        if block not in self._origins:
            first = block * _BLOCK
            chars = enumerate(self._level[first : first + _BLOCK], first)
            self._origins[block] = array("l", [at for at, c in chars for _ in _squeeze_char(c)])
        return self._origins[block][index - self._starts[block]]

    def find(self, words: str, within: Span | None = None) -> Iterator[Span]:
        """Each place, in order, where the words stand and do not begin or end inside a word."""
        needle = fold(words)
        # A dash at either end may stand between letters in the text, and so be absent from the key.
        core = needle.strip("-")
        if not core:
            return
        low, high = (0, len(self.key)) if within is None else map(self._index, within)
        index = self.key.find(core, low, high)
        while index >= 0:
            span = Span(self.origin(index), self.origin(index + len(core) - 1) + 1)
            if self._is_whole(index, len(core), span) and (dashed := self._dashed(span, needle)):
                yield dashed
            index = self.key.find(core, index + 1, high)

    def _index(self, offset: int) -> int:
        block = offset // _BLOCK
        return self._starts[block] + len(_squeeze(self._level[block * _BLOCK : offset]))

    def _is_whole(self, index: int, length: int, span: Span) -> bool:
        if self._splits_word(span.start) or self._splits_word(span.end):
            return False
        # One character, such as a ligature, may be several in the key.
        return self._index(span.start) == index and self._index(span.end) == index + length

    def _splits_word(self, offset: int) -> bool:
        return offset > 0 and bool(re.fullmatch(r"\w\w", self._plain[offset - 1 : offset + 1]))

    def _dashed(self, span: Span, needle: str) -> Span | None:
        start, end = span
        if needle.startswith("-"):
            before = re.search(r"-+\s*\Z", self._plain[max(0, start - 8) : start])
            if not before:
                return None
            start -= len(before[0])
        if needle.endswith("-"):
            after = re.match(r"\s*-+", self._plain[end : end + 8])
            if not after:
                return None
            end += len(after[0])
        return Span(start, end)


# The first two steps keep the text's length, so that only the last needs an offset mapping.


def _plain(text: str) -> str:
    return _NOT_ASCII.sub(lambda char: _plain_char(char[0]), text)


@cache
def _plain_char(char: str) -> str:
    return _PLAIN.get(unicodedata.normalize("NFKC", char), char)


def _drop_hyphens(text: str) -> str:
    def levelled(run: re.Match[str]) -> str:
        before, after = run.span()
        while before and text[before - 1].isspace():
            before -= 1
        joins = text[max(0, before - 1) : before].isalpha() and text[after : after + 1].isalpha()
        return ("" if joins else "-").ljust(len(run[0]))

    return _DASHES.sub(levelled, text)


def _squeeze(text: str) -> str:
    # NFKD equates what NFKC does, and treats each character apart from its neighbours.
    return "".join(unicodedata.normalize("NFKD", text).split())


_squeeze_char = cache(_squeeze)
