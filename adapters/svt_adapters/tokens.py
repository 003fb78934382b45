"""Splits the textual notation into tokens, without judging it."""

import re
from enum import StrEnum
from typing import NamedTuple

LINE_BREAK = re.compile(r"\r\n|\r|\n")
_TOKEN = re.compile(
    r"(?P<note>//\*.*?(?:\*/|\Z)|//[^\r\n]*)"
    r"|(?P<comment>/\*.*?(?:\*/|\Z))"
    r"|(?P<word>[^\W\d]\w*)"
    r"|(?P<quoted>'(?:[^'\\\r\n]|\\.)*+')"
    r'|(?P<other>"(?:[^"\\]|\\.)*+"|\d\w*|:>>|::>|:>|::|:=|\.\.|[^\s\ufeff])',
    re.DOTALL,
)


class Kind(StrEnum):
    """A note is no part of the model; a comment is an element of it."""

    NOTE = "note"
    COMMENT = "comment"
    WORD = "word"
    QUOTED = "quoted"
    OTHER = "other"


class Token(NamedTuple):
    kind: Kind
    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def is_code(self) -> bool:
        return self.kind not in (Kind.NOTE, Kind.COMMENT)

    @property
    def name(self) -> str | None:
        """The name that the token spells, if it could be one."""
        if self.kind is Kind.QUOTED:
            return re.sub(r"\\(['\"\\])", r"\1", self.text[1:-1])
        return self.text if self.kind is Kind.WORD else None


def decode(content: bytes) -> str:
    """Text from which `encode` gives the same bytes back, whatever they are."""
    return content.decode(errors="surrogateescape")


def encode(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def tokens(text: str) -> list[Token]:
    return [Token(Kind(t.lastgroup or ""), t[0], t.start()) for t in _TOKEN.finditer(text)]
