"""Read users' text files, and escape text for display."""

import difflib
import json
import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from svt.errors import Refusal

# Control characters except tab and line feed, bidi controls, and characters illegal in XML.
_UNSAFE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def read_bytes(path: Path, limit_mb: int, what: str) -> bytes:
    """A user's file, refused before it is read if it is over the limit."""
    try:
        with path.open("rb") as file:
            too_large = path.stat().st_size > limit_mb * 2**20
            content = b"" if too_large else file.read(limit_mb * 2**20 + 1)
    except OSError as error:
        raise Refusal(f"cannot read {what} {path}: {error.strerror}") from error
    except ValueError as error:
        raise Refusal(f"cannot read {what} {str(path)!r}: that cannot be a path") from error
    if too_large or len(content) > limit_mb * 2**20:
        raise Refusal(f"{what} {path} is over the limit of {limit_mb} MB")
    return content


def read_text(path: Path, limit_mb: int, what: str) -> str:
    """A user's text file, whatever its byte-order mark and line ends."""
    content = read_bytes(path, limit_mb, what)
    try:
        text = content.decode(json.detect_encoding(content))
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise Refusal(f"{path}:{line}: {what} is not UTF-8", "save it as UTF-8") from error
    if "\0" in text:
        raise Refusal(f"{path}: {what} is not UTF-8 text", "save it as UTF-8")
    return text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")


def prose(text: str) -> str:
    """Normalise to NFC, replace non-breaking spaces, and strip."""
    return unicodedata.normalize("NFC", text).replace("\xa0", " ").strip()


def visible(text: str) -> str:
    """Escape control characters, so that the text is safe to print to a terminal."""
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text.replace("\r\n", "\n"))


def one_line(text: str) -> str:
    """`visible`, on a single line without tabs."""
    return " ".join(visible(text).split())


def shortened(text: str, width: int = 240) -> str:
    """`one_line`, cut short if it is long."""
    line = one_line(text)
    return line if len(line) <= width else f"{line[:width]}..."


def similar(word: str, choices: Iterable[str]) -> str | None:
    """The choice that `word` is a misspelling of. Merely sharing a stem is not enough."""
    return next(iter(difflib.get_close_matches(word, list(choices), 1, cutoff=0.8)), None)


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
