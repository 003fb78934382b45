"""A model's text as words and nested members, to edit without knowing its grammar."""

import functools
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, TypeAlias

from svt_adapters.model.tokens import RESERVED, Token, TokenKind, decode, encode, scan

Files: TypeAlias = Mapping[str, bytes]
Edit: TypeAlias = Mapping[int, str]
"""New text for some words, by index. An empty text deletes the word."""


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


KINDS = word_set(
    "action allocation analysis assoc attribute behavior bool calc case class classifier concern "
    "connection connector constraint datatype enum expr feature flow function interaction "
    "interface item metaclass metadata namespace occurrence package part port predicate rendering "
    "requirement state step struct type verification view viewpoint"
)
"""The keywords that say what kind of element a declaration makes."""
VISIBILITIES = word_set("private protected public")
_BEFORE_DECLARED_NAME = (KINDS | VISIBILITIES) | word_set(
    "< > abstract actor alias binding comment composite const constant decide def derived doc end "
    "fork in individual inout inv join member merge message multiplicity objective out portion ref "
    "rep return snapshot stakeholder subject succession timeslice transition var variant variation"
)
_AFTER_DECLARED_NAME = word_set(": ::> references")
_ANNOTATIONS = word_set("comment doc language locale rep")
VALUE_SIGNS = word_set("= := default")
_AFTER_EXPRESSION_BODY = word_set("; . .? , ) ] -> + - * / == != and or until")
# The shared scanner splits these, since it never needs to tell one operator from another.
_LONG_WORD = re.compile(r"===|!==|=>|!=|<=|>=|\*\*|\?\?|@@|\d+[eE][+-]\d+")
_NO_SPACE_BEFORE, _NO_SPACE_AFTER = word_set("; , :: . .. ) ] ->"), word_set(":: . .. ( [ -> $")


class Word(NamedTuple):
    """A token. `gap` is the white space and the notes before it; `origin` outlasts edits."""

    text: str
    name: str | None
    gap: str
    file: str
    line: int
    origin: int

    @property
    def is_comment(self) -> bool:
        return self.text.startswith("/*")

    @property
    def is_operand(self) -> bool:
        return self.name is not None or self.text[0].isdigit() or self.text[0] == '"'


@dataclass(eq=False)
class Member:
    """The words up to a ";", or to the end of a body. `head` are those outside its bodies."""

    owner: "Member | None"
    start: int
    end: int = 0
    head: list[int] = field(default_factory=list)
    braces: list[int] = field(default_factory=list)
    children: list["Member"] = field(default_factory=list)

    @property
    def span(self) -> range:
        return range(self.start, self.end)

    def lineage(self) -> Iterator["Member"]:
        """Itself and its owners, innermost first."""
        member: Member | None = self
        while member:
            yield member
            member = member.owner


@dataclass(frozen=True)
class ModelText:
    """`endings` holds what follows the last word of each file."""

    words: tuple[Word, ...]
    endings: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, files: Files) -> "ModelText":
        words: list[Word] = []
        endings = {}
        for file, content in files.items():
            text, end, line = decode(content), 0, 1
            for token in _code(text):
                gap = text[end : token.start]
                line += gap.count("\n")
                words.append(Word(token.text, _name(token.text, file), gap, file, line, len(words)))
                line, end = line + token.text.count("\n"), token.end
            endings[file] = text[end:]
        return cls(tuple(words), endings)

    def __len__(self) -> int:
        return len(self.words)

    def text(self, index: int) -> str:
        return self.words[index].text if 0 <= index < len(self.words) else ""

    def texts(self, indexes: Iterable[int]) -> list[str]:
        return [self.words[index].text for index in indexes]

    def edited(self, edit: Edit) -> "ModelText":
        """A new text may be several words."""
        words: list[Word] = []
        for index, word in enumerate(self.words):
            if index not in edit:
                words.append(word)
                continue
            text, end = word.gap + edit[index], 0
            for token in _code(text):
                name, gap = _name(token.text, word.file), text[end : token.start]
                words.append(word._replace(text=token.text, name=name, gap=gap))
                end = token.end
        return ModelText(tuple(words), self.endings)

    def files(self) -> dict[str, bytes]:
        """Each file that has a word, with the gaps as they are."""
        parts: dict[str, list[str]] = {}
        for word in self.words:
            own = parts.setdefault(word.file, [])
            own += [
                word.gap or ("" if not own or can_touch(own[-1], word.text) else " "),
                word.text,
            ]
        return {
            file: encode("".join(own) + self.endings.get(file, "\n")) for file, own in parts.items()
        }

    def tidied(self) -> "ModelText":
        """Without notes, and with each member on a line of its own."""
        starts = {member.start: len(list(member.lineage())) - 1 for member in self.members}
        for member in (member for member in self.members if member.children):
            starts |= {i: starts[member.start] for i in member.braces if self.text(i) == "}"}
        words = []
        for index, word in enumerate(self.words):
            before = self.words[index - 1]
            if not index or before.file != word.file:
                gap = ""
            elif index in starts:
                gap = "\n" + "    " * min(starts[index], 20)
            else:
                gap = "" if _are_set_close(before, word) else " "
            words.append(word._replace(gap=gap))
        return ModelText(tuple(words))

    @cached_property
    def members(self) -> list[Member]:
        """Every member, each before those in its body. Any words make members, valid or not."""
        found: list[Member] = []
        owner = current = None
        for index, word in enumerate(self.words):
            if index and word.file != self.words[index - 1].file:
                owner = current = None
            if word.text == "}" and owner:
                current, owner = owner, owner.owner
            elif not current:
                found.append(current := Member(owner, index))
                if owner:
                    owner.children.append(current)
            (current.braces if word.text in ("{", "}") else current.head).append(index)
            current.end = index + 1
            if word.text == "{":
                owner, current = current, None
            elif self._ends(current, index):
                current = None
        for member in reversed(found):
            if member.owner:
                member.owner.end = max(member.owner.end, member.end)
        return found

    def _ends(self, member: Member, index: int) -> bool:
        word = self.words[index]
        if word.is_comment:
            return index == member.start or not _ANNOTATIONS.isdisjoint(self.texts(member.head))
        return word.text == ";" or (
            word.text == "}" and self.text(index + 1) not in _AFTER_EXPRESSION_BODY
        )

    @cached_property
    def declarations(self) -> dict[int, Member]:
        """The words that look like a name being declared, each with its member."""
        found: dict[int, Member] = {}
        for member in self.members:
            for index in member.head:
                before, after = self.text(index - 1), self.text(index + 1)
                if self.text(index) in VALUE_SIGNS:
                    break
                is_placed = index == member.start or before in _BEFORE_DECLARED_NAME
                is_named = after in _AFTER_DECLARED_NAME and before not in ("::", ".", ":>>", ":>")
                if self.words[index].name is not None and (is_placed or is_named):
                    found |= {} if after in ("::", ".", "(") else {index: member}
        return found

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset(word.name for word in self.words if word.name is not None)

    def member_at(self, file: str | None, line: int | None) -> list[Member]:
        """The members whose own words are on that line."""
        return [
            member
            for member in self.members
            if any(self.words[i].file == file and self.words[i].line == line for i in member.head)
        ]


def suffix_of(file: str) -> str:
    return ".kerml" if file.endswith(".kerml") else ".sysml"


def _code(text: str) -> Iterator[Token]:
    """The tokens of the notation. A comment is one, and a note is not."""
    end = 0
    for token in scan(text):
        if token.start >= end and token.kind is not TokenKind.NOTE:
            long = _LONG_WORD.match(text, token.start)
            yield (whole := token._replace(text=long[0]) if long else token)
            end = whole.end


@functools.lru_cache(maxsize=2**14)
def _name(text: str, file: str) -> str | None:
    return None if text in RESERVED[suffix_of(file)] else next(scan(text)).name


@functools.lru_cache(maxsize=2**14)
def can_touch(left: str, right: str) -> bool:
    """Whether the two words stay two with no space between them."""
    return [token.text for token in _code(left + right)] == [left, right]


def _are_set_close(left: Word, right: Word) -> bool:
    is_call = right.text in ("(", "[") and left.name is not None
    is_close = right.text in _NO_SPACE_BEFORE or left.text in _NO_SPACE_AFTER or is_call
    return is_close and can_touch(left.text, right.text)
