"""A PDF's raw text and outline, from PDFium or from a disposable cache."""

import gzip
import hashlib
import json
import re
import unicodedata
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from svt import atomic
from svt.errors import Refusal
from svt.text import read_bytes

LIMIT_MB = 200
_CACHE_FORMAT = 1
_MARGIN = 0.1
_REDOWNLOAD_HINT = "get a fresh copy from its publisher"
# PDFium's two marks for a hyphen at the end of a line.
LINE_END_HYPHEN = re.compile("[\x02\ufffe]")


class RawPage(NamedTuple):
    """A page's text, and whether its first and last lines lie in the top or bottom margin."""

    text: str
    first_in_margin: bool
    last_in_margin: bool


class Bookmark(NamedTuple):
    """An entry of the outline. `page` is a position in the file, from 0."""

    level: int
    title: str
    page: int


class Extraction(NamedTuple):
    sha256: str
    pages: list[RawPage]
    outline: list[Bookmark]


def extract(path: Path, cache: Path | None = None) -> Extraction:
    """Read the PDF. `cache` is a folder; a missing or corrupt entry is regenerated."""
    content = _read(path)
    sha256 = hashlib.sha256(content).hexdigest()
    entry = None if cache is None else cache / f"{sha256}.{_CACHE_FORMAT}.json.gz"
    if entry and (cached := _read_cache(entry, sha256)):
        return cached
    with _opened(path, content) as document:
        pages = [_page(document, index) for index in range(len(document))]
        extraction = Extraction(sha256, pages, list(_outline(document)))
    if entry:
        _write_cache(entry, extraction)
    return extraction


def cover_text(path: Path) -> str:
    with _opened(path, _read(path)) as document:
        return _page(document, 0).text


def _read(path: Path) -> bytes:
    try:
        exists, is_file = path.exists(), path.is_file()
    except OSError as error:
        raise Refusal(f"cannot read the PDF {path}: {error.strerror}") from error
    if not exists:
        raise Refusal(f"the PDF {path} does not exist")
    if not is_file:
        raise Refusal(f"{path} is not a file", "name the PDF itself")
    content = read_bytes(path, LIMIT_MB, "the PDF")
    if b"%PDF-" not in content[:1024]:
        raise Refusal(
            f"{path} is not a PDF" + ("" if content else ": it is empty"),
            "if it was downloaded, it may be a web page in place of the document",
        )
    return content


@contextmanager
def _opened(path: Path, content: bytes) -> Iterator[Any]:
    import pypdfium2

    try:
        with closing(pypdfium2.PdfDocument(content)) as document:
            yield document
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise Refusal(f"the PDF {path} is encrypted", _REDOWNLOAD_HINT) from error
        raise Refusal(f"the PDF {path} is damaged or cut short", _REDOWNLOAD_HINT) from error


def _page(document: Any, index: int) -> RawPage:
    with closing(document[index]) as page, closing(page.get_textpage()) as layer:
        count = layer.count_chars()
        if count <= 0:
            return RawPage("", False, False)
        height = page.get_height()
        first, last = (
            not _MARGIN * height < layer.get_charbox(char)[1] < (1 - _MARGIN) * height
            for char in (0, count - 1)
        )
        text = LINE_END_HYPHEN.sub("-", layer.get_text_range().replace("\r\n", "\n"))
        return RawPage(unicodedata.normalize("NFC", text).strip(), first, last)


def _outline(document: Any) -> Iterator[Bookmark]:
    for entry in document.get_toc():
        destination = entry.get_dest()
        index = None if destination is None else destination.get_index()
        if index is not None and index < len(document):
            with suppress(UnicodeDecodeError):
                yield Bookmark(entry.level, " ".join(entry.get_title().split()), index)


def _read_cache(entry: Path, sha256: str) -> Extraction | None:
    # gzip's checksum detects a corrupt entry.
    try:
        of, pages, outline = json.loads(gzip.decompress(entry.read_bytes()))
        cached = Extraction(of, [RawPage(*p) for p in pages], [Bookmark(*b) for b in outline])
    except (OSError, EOFError, zlib.error, ValueError, TypeError):
        return None
    return cached if of == sha256 else None


def _write_cache(entry: Path, extraction: Extraction) -> None:
    content = gzip.compress(json.dumps(extraction).encode(), compresslevel=1)
    with suppress(OSError):
        atomic.write(entry, content, lasting=False)
