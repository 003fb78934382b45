"""A page of a PDF as a picture, and where on it a stretch of the text is printed."""

import io
import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

import pypdfium2

from svt.specs.extraction import LINE_END_HYPHEN
from svt.specs.folding import Span
from svt.specs.pdf import Spec

_PIXELS = 2000
"""Along the page's longer side."""


class Box(NamedTuple):
    """In fractions of the page, from its top left corner. `page` is a position in the file."""

    page: int
    left: float
    top: float
    width: float
    height: float


class PdfPages:
    def __init__(self, path: Path, spec: Spec) -> None:
        self.spec = spec
        self._document = pypdfium2.PdfDocument(path.read_bytes())

    def picture(self, index: int) -> bytes:
        """As PNG."""
        with closing(self._document[index]) as page:
            image = page.render(scale=_PIXELS / max(page.get_size())).to_pil()
        image.save(content := io.BytesIO(), "PNG", compress_level=1)
        return content.getvalue()

    def boxes(self, spans: Sequence[Span]) -> Iterator[Box]:
        for span in spans:
            for index in self.spec.pages_of(span):
                start, end = self.spec.pages[index]
                quoted = _squeezed(self.spec.text[max(span.start, start) : min(span.end, end)])
                before = _squeezed(self.spec.text[start : max(span.start, start)])
                with closing(self._document[index]) as page:
                    yield from _boxes_on(page, index, quoted, len(before))


def _squeezed(text: str) -> str:
    return "".join(unicodedata.normalize("NFD", LINE_END_HYPHEN.sub("-", text)).split())


def _boxes_on(page: Any, index: int, quoted: str, near: int) -> Iterator[Box]:
    """Our text lacks headers and footers, so its offsets only say which occurrence is meant."""
    with closing(page.get_textpage()) as layer:
        codes = (pypdfium2.raw.FPDFText_GetUnicode(layer, n) for n in range(layer.count_chars()))
        letters = [(letter, n) for n, code in enumerate(codes) for letter in _squeezed(chr(code))]
        text = "".join(letter for letter, _ in letters)
        starts = [match.start() for match in re.finditer(f"(?={re.escape(quoted)})", text)]
        if not (quoted and starts):
            return
        start = next((start for start in starts if start >= near), starts[-1])
        first, last = letters[start][1], letters[start + len(quoted) - 1][1]
        to_picture = pypdfium2.PdfPosConv(page, (0, 0, _PIXELS, _PIXELS, 0)).to_bitmap
        for number in range(layer.count_rects(first, last - first + 1)):
            left, bottom, right, top = layer.get_rect(number)
            xs, ys = map(sorted, zip(to_picture(left, top), to_picture(right, bottom), strict=True))
            yield Box(index, *(n / _PIXELS for n in (xs[0], ys[0], xs[1] - xs[0], ys[1] - ys[0])))
