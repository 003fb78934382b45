"""A cited passage as a block: the quote, as much context as it needs, and any doubts about it."""

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile

from rich.text import Text

from svt.records.sources import FOUND
from svt.review.blocks import Block, Kind, Line
from svt.review.brief import Passage
from svt.review.queue import Group
from svt.review.typesetting import FAULT, WARNING, plain
from svt.specs.context import AROUND, ELIDED, QUOTED

_SENTENCE_END = re.compile(r"(?<=[.:])(?<! :) (?=[A-Z]|\Z)|\n")
_REFERS_BACK = re.compile(
    r"(?:Otherwise|If so|If not|However|Instead|Such|In th\w+ case|Th(?:is|at|ese|ose|en)|It)\b"
)
_PRODUCTION = re.compile(r"\w+(?: ?: ?\w+)? =")
_TERM = re.compile(r"[a-z]+")
_LONGEST_ELISION = 30


def quote_block(passage: Passage, under: Group, *, whole: bool, is_blind: bool = False) -> Block:
    """The title leaves out a clause that the group's heading already names."""
    citation, check = passage.source.citation, passage.check
    text = in_context(
        check.context if check and check.context else [(QUOTED, citation.quote)], whole
    )
    lines = [Line(text)]
    if check is None:
        lines.append(
            Line(plain(f"the PDF is not here; the ledger says: {passage.recorded}", "yellow"), "!")
        )
    elif check.status != FOUND:
        lines.append(
            Line(plain(f"{check.status.replace('-', ' ')}: {check.explanation}", FAULT), "!")
        )
    lines += (Line(plain(warning, WARNING), "!") for warning in (check.warnings if check else ()))
    if citation.rationale and not is_blind:
        lines.append(Line(plain(citation.rationale.strip(), "italic"), "Author:"))
    clause = "" if Group.of(passage.source) == under else passage.clause
    rule = (
        citation.rule if citation.rule and not is_blind and citation.rule not in text.plain else ""
    )
    title = ", ".join(filter(None, [clause, rule, f"p.{citation.page}"]))
    remark = Text("informative", WARNING) if check and check.normative is False else None
    return Block(Kind.QUOTE, lines, title, remark, passage, frozenset([passage.key]))


def in_context(pieces: Sequence[tuple[str, str]], whole: bool) -> Text:
    """The quote is set off by marks as well as styles, for screens without colour."""
    text = Text()
    for number, (tag, words) in enumerate(pieces):
        if tag == QUOTED:
            text += plain(f"«{words}»", "bold")
        elif tag == ELIDED:
            before, after = ("\n" if end == "\n" else " " for end in (words[0], words[-1]))
            count = len(words.split())
            shown = words.strip() if whole or count <= _LONGEST_ELISION else f"{count} words"
            text += plain(f"{before}[left out: {shown}]{after}", "yellow")
        elif tag == AROUND and (whole or not words.strip()):
            text += plain(words, "dim")
        elif number > 0 and pieces[number - 1][0] == QUOTED:
            text += plain(_after(pieces[number - 1][1], words), "dim")
        else:
            text += plain(_before(words, pieces[number + 1][1]), "dim")
    text.rstrip()
    return text


def _before(words: str, quoted: str) -> str:
    """The start of the quote's sentence, and what that refers to, is listed under or is part of."""
    starts = [0, *(match.end() for match in _SENTENCE_END.finditer(words + quoted[:1]))]
    *earlier, own = (words[start:end] for start, end in pairwise([*starts, len(words)]))
    if not earlier or _PRODUCTION.match(own + quoted):
        return own
    last = earlier[-1].strip()
    if _REFERS_BACK.match(own + quoted) or last.endswith(":") or _TERM.fullmatch(last):
        return earlier[-1] + own
    lines = takewhile(lambda line: not line.strip().endswith("."), reversed(earlier))
    if head := next(filter(None, map(_PRODUCTION.match, lines)), None):
        return f"{head[0]} … {own}"
    return own


def _after(quoted: str, words: str) -> str:
    """The rest of the quote's sentence, and what that announces. A mark shows that more follows."""
    own, *later = _SENTENCE_END.split(quoted[-1:] + words)
    if not later or own.endswith(".") or _PRODUCTION.match(later[0]):
        return own[1:]
    return f"{own[1:]} {later[0]} …" if own.endswith(":") else f"{own[1:]} …"
