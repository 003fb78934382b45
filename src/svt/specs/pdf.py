"""A specification as one running text, with its printed pages and numbered clauses."""

import re
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate, pairwise
from pathlib import Path

from svt.errors import Refusal
from svt.specs.editions import editions
from svt.specs.extraction import Extraction, extract
from svt.specs.folding import BULLETS, Folded, Span
from svt.specs.footers import page_offset, strip_footers
from svt.specs.outline import Clause, find_clauses

# PDFium puts a space after each cross-reference.
_STRAY_SPACE = re.compile(r"(?<=\d) (?=[),;]|\.(?:\s|$))")
_FULL_LINE, _LONG_LINE = 85, 60


class Spec:
    """Offsets count into `text`. A page's index is its position in the file, from 0.

    `labels` holds each page's printed number. Pages before page 1 go by their roman numeral, or
    failing that by their position, as in "PDF 5". `running_lines` holds the headers and footers,
    which `text` lacks, with the offsets at which each is printed.
    """

    def __init__(self, extraction: Extraction) -> None:
        bodies = strip_footers(extraction.pages)
        known = next((e.page_offset for e in editions() if e.sha256 == extraction.sha256), None)
        offset = page_offset(bodies) if known is None else known
        self.sha256 = extraction.sha256
        self.labels = tuple(
            _label(position, offset, body.number) for position, body in enumerate(bodies, 1)
        )
        texts = [body.text + "\n" if body.text else "" for body in bodies]
        self.text = "".join(texts)
        self.pages = tuple(Span(*p) for p in pairwise(accumulate(map(len, texts), initial=0)))
        self.clauses = tuple(find_clauses(self.text, self.pages, extraction.outline))
        self.running_lines: dict[str, set[int]] = {}
        for page, body in zip(self.pages, bodies, strict=True):
            for line in body.running:
                # A first line is a header, or a footer that was drawn first.
                offsets = page if line.is_first else [page.end]
                for form in line.forms:
                    self.running_lines.setdefault(form, set()).update(offsets)

    @classmethod
    def open(cls, path: Path, cache: Path | None = None) -> "Spec":
        """Read a PDF, keeping its text in the folder `cache` if one is given."""
        spec = cls(extract(path, cache))
        if not spec.text.strip():
            raise Refusal(
                f"the PDF {path} holds only images, and no text to check a quote against",
                "use the publisher's own file, not a scan or a printout",
            )
        return spec

    @cached_property
    def folded(self) -> Folded:
        return Folded(self.text)

    @cached_property
    def flowed(self) -> str:
        """`text`, offset for offset, with the lines of each paragraph joined."""
        lines = pairwise(self.text.split("\n"))
        return "".join(line + (" " if _runs_on(line, after) else "\n") for line, after in lines)

    def readable(self, span: Span) -> str:
        return _STRAY_SPACE.sub("", self.flowed[span.start : span.end])

    def page_at(self, offset: int) -> int:
        return bisect_right(self.pages, offset, key=lambda page: page.start) - 1

    def pages_of(self, span: Span) -> range:
        return range(self.page_at(span.start), self.page_at(span.end - 1) + 1)

    def page_label(self, span: Span) -> str:
        """The printed page or pages on which the span lies, such as "149-150"."""
        pages = self.pages_of(span)
        return "-".join(dict.fromkeys((self.labels[pages[0]], self.labels[pages[-1]])))

    def clause_at(self, offset: int) -> Clause | None:
        """The deepest numbered clause that holds the offset."""
        index = bisect_right(self.clauses, offset, key=lambda clause: clause.span.start) - 1
        return self.clauses[index] if index >= 0 and offset < self.clauses[index].span.end else None

    def reach(self, offset: int) -> Span:
        """The text that belongs with the offset: its clause, or else its page and those beside."""
        if clause := self.clause_at(offset):
            return clause.span
        page = self.page_at(offset)
        start = self.pages[max(page - 1, 0)].start
        end = self.pages[min(page + 1, len(self.pages) - 1)].end
        later = (clause.span.start for clause in self.clauses if clause.span.start > offset)
        return Span(start, min(end, next(later, end)))


def _label(position: int, offset: int, footer: str | None) -> str:
    if position > offset:
        return str(position - offset)
    return footer if footer and footer.isalpha() else f"PDF {position}"


def _runs_on(line: str, after: str) -> bool:
    """Whether the line was wrapped, and its paragraph continues on the next."""
    if len(line) < _LONG_LINE or line[-1] in ".:" or not after or after[0] in BULLETS:
        return False
    is_unfinished = len(line) >= _FULL_LINE or line[-1].isalpha() or line[-1] == ","
    # A word alone on a line is a heading or a rule's name.
    return is_unfinished and not after.isalnum()
