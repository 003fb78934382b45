"""A cited passage as a block: the quote, as much context as it needs, and any doubts about it."""

import re
from collections.abc import Sequence

from rich.text import Text

from svt.records.sources import FOUND
from svt.review.blocks import Block, Kind, Line
from svt.review.brief import Passage
from svt.review.queue import Group
from svt.review.typesetting import FAULT, WARNING, plain
from svt.specs.context import AROUND, ELIDED, QUOTED

_SENTENCE_END = re.compile(r"(?<=[.:]) (?=[A-Z]|\Z)|\n")
_LONGEST_ELISION = 30


def quote_block(passage: Passage, under: Group, *, whole: bool, with_rationale: bool) -> Block:
    """The title leaves out a clause that the group's heading already names."""
    citation, check = passage.source.citation, passage.check
    text = _in_context(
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
    if citation.rationale and with_rationale:
        lines.append(Line(plain(citation.rationale.strip(), "italic"), "Author:"))
    clause = "" if Group.of(passage.source) == under else passage.clause
    rule = citation.rule if citation.rule and citation.rule not in text.plain else ""
    title = ", ".join(filter(None, [clause, rule, f"p.{citation.page}"]))
    remark = Text("informative", WARNING) if check and check.normative is False else None
    return Block(Kind.QUOTE, lines, title, remark, passage, frozenset([passage.key]))


def _in_context(pieces: Sequence[tuple[str, str]], whole: bool) -> Text:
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
            text += plain(_rest_of_sentence(pieces[number - 1][1], words), "dim")
        else:
            text += plain(_SENTENCE_END.split(words + pieces[number + 1][1][:1])[-1][:-1], "dim")
    text.rstrip()
    return text


def _rest_of_sentence(quoted: str, after: str) -> str:
    return _SENTENCE_END.split(quoted[-1:] + after)[0][1:]
