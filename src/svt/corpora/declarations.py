"""Reads the plain declarations of a model: their owners, names and written relationships.

It resolves no name and is no parser of the language. A statement that is anything but a plain
declaration is kept as unread, so that nothing is concluded from it.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field

from svt_adapters.model.tokens import RESERVED, Token, TokenKind, tokens
from svt_adapters.protocol import Relation


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_MODIFIERS = _words(
    "abstract composite const constant derived in inout library out portion private protected "
    "public ref standard use var variation individual"
)
_PACKAGES = _words("namespace package")
_TYPES = _words(
    "assoc behavior class classifier datatype def function interaction metaclass predicate struct "
    "type"
)
_FEATURES = _words(
    "action allocation analysis attribute bool calc case concern connection constraint enum expr "
    "feature interface item occurrence part port rendering requirement state step verification "
    "view viewpoint"
)
_OF_TYPE = {":>": Relation.SPECIALIZATION, "specializes": Relation.SPECIALIZATION}
_OF_FEATURE = {
    **dict.fromkeys((":", "typed", "defined"), Relation.TYPING),
    **dict.fromkeys((":>", "subsets"), Relation.SUBSETTING),
    **dict.fromkeys((":>>", "redefines"), Relation.REDEFINITION),
}
_VALUE = _words("= := default")
_ANNOTATIONS = _words("comment doc language locale rep")


@dataclass(frozen=True)
class WrittenReference:
    """A qualified name written as the target of a relationship."""

    relation: Relation
    text: str
    start: int


@dataclass(eq=False)
class Statement:
    """The tokens up to a ";" or a "{". `name` is set only for a plain declaration.

    `rest` is what was not read: the value of a plain declaration, and all of anything else.
    """

    owner: "Statement | None"
    tokens: list[Token]
    name: str | None = None
    short_name: str | None = None
    references: list[WrittenReference] = field(default_factory=list)
    rest: list[Token] = field(default_factory=list)

    @property
    def possible_names(self) -> set[str]:
        """Every name that the statement could give to a member of its owner."""
        if self.name is not None:
            return {self.name, self.short_name or self.name}
        words = [token.text for token in self.tokens]
        if "import" in words[:2]:
            return set()
        end = words.index("for") if "alias" in words[:2] and "for" in words else None
        return {token.name for token in self.tokens[:end] if token.name}

    def lineage(self) -> Iterator["Statement"]:
        """The statement and its owners, innermost first."""
        statement: Statement | None = self
        while statement:
            yield statement
            statement = statement.owner


def statements(text: str, suffix: str) -> list[Statement]:
    """The model's statements in order. `suffix`, ".kerml" or ".sysml", names the language."""
    result: list[Statement] = []
    owner: Statement | None = None
    pending: list[Token] = []
    for token in tokens(text):
        ends_annotation = token.kind is TokenKind.COMMENT and any(
            token.text in _ANNOTATIONS for token in pending[:2]
        )
        if token.text in ("{", "}", ";") or ends_annotation:
            statement = _read(owner, pending, RESERVED[suffix])
            if pending:
                result.append(statement)
            pending = []
            if token.text == "{":
                owner = statement
            elif token.text == "}" and owner:
                owner = owner.owner
        elif token.is_code:
            pending.append(token)
    return [*result, Statement(owner, pending, rest=pending)] if pending else result


def root_names(model: list[Statement]) -> set[str]:
    roots = (statement for statement in model if not statement.owner and statement.name)
    return {name for statement in roots for name in statement.possible_names}


class _NotPlain(Exception):
    """The statement is not a plain declaration."""


def _read(owner: Statement | None, written: list[Token], reserved: frozenset[str]) -> Statement:
    try:
        return _Reader(written, reserved).declaration(owner)
    except _NotPlain:
        return Statement(owner, written, rest=written)


class _Reader:
    def __init__(self, written: list[Token], reserved: frozenset[str]) -> None:
        self._written, self._left, self._reserved = written, deque(written), reserved

    def declaration(self, owner: Statement | None) -> Statement:
        while self._take(*_MODIFIERS):
            pass
        relations = self._kind()
        short_name = None
        if self._take("<"):
            short_name = self._name().name
            self._need(">")
        name = self._name().name
        references: list[WrittenReference] = []
        while self._left and self._left[0].text not in _VALUE:
            if self._take("["):
                self._bounds()
            elif not self._take("ordered", "nonunique"):
                references += self._targets(relations)
        return Statement(owner, self._written, name, short_name, references, list(self._left))

    def _kind(self) -> dict[str, Relation]:
        if self._take(*_PACKAGES):
            return {}
        self._take(*_FEATURES)
        if kind := self._take(*_TYPES):
            if kind == "assoc":
                self._take("struct")
            return _OF_TYPE
        return _OF_FEATURE

    def _bounds(self) -> None:
        while not self._take("]"):
            if not self._left or self._left.popleft().name:
                raise _NotPlain

    def _targets(self, relations: dict[str, Relation]) -> Iterator[WrittenReference]:
        keyword = self._need(*relations)
        if keyword in ("typed", "defined"):
            self._need("by")
        while True:
            start = self._left[0].start if self._left else 0
            segments = ["$"] if self._take("$") and self._need("::") else []
            segments.append(self._name().text)
            while self._take("::"):
                segments.append(self._name().text)
            yield WrittenReference(relations[keyword], "::".join(segments), start)
            if not self._take(","):
                return

    def _name(self) -> Token:
        if not self._left or not self._left[0].name or self._left[0].text in self._reserved:
            raise _NotPlain
        return self._left.popleft()

    def _take(self, *texts: str) -> str | None:
        """The next token, if it is one of these. A keyword of the other language is a name."""
        if self._left and (token := self._left[0]).text in texts:
            is_name = token.kind is TokenKind.WORD and token.text not in self._reserved
            return None if is_name else self._left.popleft().text
        return None

    def _need(self, *texts: str) -> str:
        if taken := self._take(*texts):
            return taken
        raise _NotPlain
