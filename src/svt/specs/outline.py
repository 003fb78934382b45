"""The numbered clauses of a document: where each lies, and whether it is normative."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from svt.specs.extraction import Bookmark
from svt.specs.folding import Span

_NUMBERED = re.compile(
    r"(?:(?P<plain>\d+(?:\.\d+)*|[A-Z](?:\.\d+)+|[A-Z](?= Annex))\.?|Annex (?P<annex>[A-Z])[.:]?)"
    r"(?: |$)(?P<title>.*)"
)
_MARKING = re.compile(r"\s*\((informative|non-?normative|normative)\)", re.IGNORECASE)


@dataclass(frozen=True)
class Clause:
    """A numbered clause. Its span runs from its heading to the next, a subclause's included."""

    number: str
    title: str
    normative: bool
    span: Span


def lineage(number: str) -> list[str]:
    """The clause and those that hold it, innermost first."""
    parts = number.split(".")
    return [".".join(parts[:depth]) for depth in range(len(parts), 0, -1)]


def find_clauses(text: str, pages: Sequence[Span], outline: Sequence[Bookmark]) -> list[Clause]:
    """A clause is normative unless it, or the nearest marked clause above it, says otherwise."""
    headings = list(_headings(text, pages, outline))
    ends = [heading.start for _, heading in headings[1:]] + [len(text)]
    marked: dict[str, bool] = {}
    clauses = []
    for (title, heading), end in zip(headings, ends, strict=False):
        if not (numbered := _NUMBERED.match(title)):
            continue
        number = numbered["plain"] or numbered["annex"]
        if marking := _MARKING.search(title) or _MARKING.match(text, heading.end):
            marked[number] = marking[1].lower() == "normative"
        normative = next((marked[n] for n in lineage(number) if n in marked), True)
        name = _MARKING.sub("", numbered["title"]).strip()
        clauses.append(Clause(number, name, normative, Span(heading.start, end)))
    return clauses


def _headings(
    text: str, pages: Sequence[Span], outline: Sequence[Bookmark]
) -> Iterator[tuple[str, Span]]:
    """The numbered headings, and the top-level ones that end a clause, such as an index's."""
    reached = 0
    for bookmark in sorted(outline, key=lambda bookmark: bookmark.page):
        if bookmark.level == 0 or _NUMBERED.match(bookmark.title):
            page = pages[bookmark.page]
            start = max(reached, page.start)
            heading = _heading(text, bookmark.title, Span(start, page.end)) or Span(start, start)
            reached = heading.end
            yield bookmark.title, heading


def _heading(text: str, title: str, within: Span) -> Span | None:
    """Where the title fills whole lines, or else where its number begins one."""
    if not title:
        return None
    first, wanted = title.split()[0], "".join(title.split())
    fallback = None
    at = text.find(first, *within)
    while at >= 0:
        if at == 0 or text[at - 1] == "\n":
            end, seen = at - 1, ""
            for line in text[at : min(at + 2 * len(title) + 40, within.end)].split("\n"):
                end, seen = end + len(line) + 1, seen + "".join(line.split())
                if seen == wanted:
                    return Span(at, end)
            line = text[at : within.end].partition("\n")[0]
            if not fallback and line.split()[0] == first:
                marking = _MARKING.search(line)
                fallback = Span(at, at + (marking.start() if marking else len(line)))
        at = text.find(first, at + 1, within.end)
    return fallback
