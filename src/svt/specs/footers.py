"""Finds the running footers, and from them the printed page numbers."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from svt.specs.extraction import RawPage

ROMAN = r"(?=[ivxl])(?:xl|l?x{0,3})(?:ix|iv|v?i{0,3})"
_NUMBER = re.compile(rf"[0-9]{{1,5}}|{ROMAN}")


class RunningLine(NamedTuple):
    """A header or footer in each form that a PDF viewer may copy, and whether it came first."""

    forms: frozenset[str]
    is_first: bool


class PageBody(NamedTuple):
    """A page without its running lines, and the page number that they carry."""

    text: str
    number: str | None
    running: tuple[RunningLine, ...]


def strip_footers(pages: Sequence[RawPage]) -> list[PageBody]:
    """Remove each line in a margin that, apart from a page number, recurs from page to page."""
    seen = Counter(
        wording
        for page in pages
        for wording in {w for _, line in _margin_lines(page) for w, _ in _readings(line)}
    )
    written = sum(bool(page.text) for page in pages)
    return [_body(page, seen, max(min(2, written - 1), written // 5)) for page in pages]


def page_offset(bodies: Sequence[PageBody]) -> int:
    """Position in the file minus printed number, if most footers agree on it; otherwise 0."""
    votes = Counter(
        position - int(body.number)
        for position, body in enumerate(bodies, 1)
        if body.number and body.number.isdigit()
    )
    return next((offset for offset, count in votes.items() if 2 * count > votes.total()), 0)


def _margin_lines(page: RawPage) -> Iterator[tuple[int, str]]:
    # A footer comes first in the text if it was drawn first.
    if page.last_in_margin:
        yield -1, page.text.rpartition("\n")[2]
    if page.first_in_margin:
        yield 0, page.text.partition("\n")[0]


def _readings(line: str) -> Iterator[tuple[str, str | None]]:
    """The line's wording with each possible page number taken out, and then as it stands."""
    words = line.split()
    for index, word in enumerate(words):
        if _NUMBER.fullmatch(word):
            yield " ".join(words[:index] + words[index + 1 :]), word
    yield " ".join(words), None


def _unjoined(page: RawPage, seen: Counter[str], needed: int) -> RawPage:
    """PDFium joins the footer to a last line that ends in a hyphen."""
    line = page.text.rpartition("\n")[2]
    if page.last_in_margin:
        for start in (0, *(hyphen.end() for hyphen in re.finditer("-", line))):
            footer = line[start:]
            if any(wording and seen[wording] >= needed for wording, _ in _readings(footer)):
                body = page.text.removesuffix(footer)
                return page._replace(text=f"{body}\n{footer}") if start else page
    return page


def _body(page: RawPage, seen: Counter[str], needed: int) -> PageBody:
    page = _unjoined(page, seen, max(needed, 2))
    lines, printed = page.text.split("\n"), None
    running = []
    for index, line in _margin_lines(page):
        wording, number = max(_readings(line), key=lambda reading: seen[reading[0]])
        if lines and seen[wording] >= (needed if number else max(needed, 2)):
            del lines[index]
            printed = printed or number
            # A bare number could not be told from one that was added to a sentence.
            if wording:
                orders = (f"{number} {wording}", f"{wording} {number}") if number else ()
                running.append(RunningLine(frozenset((line, *orders)), index == 0))
    return PageBody("\n".join(lines), printed, tuple(running))
