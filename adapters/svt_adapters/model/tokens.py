"""Splits the textual notation into tokens, without judging it."""

import re
from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

LINE_BREAK = re.compile(r"\r\n|\r|\n")
_TOKEN = re.compile(
    r"(?P<note>//\*.*?(?:\*/|\Z)|//[^\r\n]*)"
    r"|(?P<comment>/\*.*?(?:\*/|\Z))"
    r"|(?P<word>[^\W\d]\w*)"
    r"|(?P<quoted>'(?:[^'\\\r\n]++|\\.)*')"
    r'|(?P<other>"(?:[^"\\]++|\\.)*"|\d\w*|:>>|::>|:>|::|:=|==|->|\.[.?]|[^\s\ufeff])',
    re.DOTALL,
)


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_COMMON = _words(
    "about abstract alias all and as binding by comment crosses default dependency derived doc "
    "else end false filter first flow for from hastype if implies import in inout istype language "
    "library locale meta metadata new nonunique not null of or ordered out package private "
    "protected public redefines references rep return specializes standard subsets succession then "
    "to true xor"
)
RESERVED = {
    ".kerml": _COMMON
    | _words(
        "assoc behavior bool chains class classifier composite conjugate conjugates conjugation "
        "connector const datatype differences disjoining disjoint expr feature featured featuring "
        "function interaction intersects inv inverse inverting member metaclass multiplicity "
        "namespace portion predicate redefinition specialization step struct subclassifier subset "
        "subtype type typed typing unions var"
    ),
    ".sysml": _COMMON
    | _words(
        "accept action actor after allocate allocation analysis assert assign assume at attribute "
        "bind calc case concern connect connection constant constraint decide def defined do entry "
        "enum event exhibit exit expose fork frame include individual interface item join loop "
        "merge message objective occurrence parallel part perform port ref render rendering "
        "require requirement satisfy send snapshot stakeholder state subject terminate timeslice "
        "transition until use variant variation verification verify via view viewpoint when while"
    ),
}
"""The reserved words of each notation, by the extension of its files."""


class TokenKind(StrEnum):
    """A note is not part of the model; a comment is an element of it."""

    NOTE = "note"
    COMMENT = "comment"
    WORD = "word"
    QUOTED = "quoted"
    OTHER = "other"


class Token(NamedTuple):
    kind: TokenKind
    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def is_code(self) -> bool:
        return self.kind not in (TokenKind.NOTE, TokenKind.COMMENT)

    @property
    def name(self) -> str | None:
        """The name that the token spells, if it could be one."""
        if self.kind is TokenKind.QUOTED:
            return re.sub(r"\\(['\"\\])", r"\1", self.text[1:-1])
        return self.text if self.kind is TokenKind.WORD else None


def decode(content: bytes) -> str:
    """Text from which `encode` gives the same bytes back, whatever they are."""
    return content.decode(errors="surrogateescape")


def encode(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def scan(text: str) -> Iterator[Token]:
    return (Token(TokenKind(t.lastgroup or ""), t[0], t.start()) for t in _TOKEN.finditer(text))


def tokens(text: str) -> list[Token]:
    return list(scan(text))
