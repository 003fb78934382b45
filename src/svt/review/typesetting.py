"""Wrap and style text. Text from a ledger is never interpreted as markup or control codes."""

import difflib
import re
import unicodedata
from itertools import zip_longest
from typing import TypeAlias

from rich.console import Console
from rich.text import Text

from svt.text import one_line, visible

Lines: TypeAlias = list[Text]

WARNING, FAULT = "bold yellow", "bold red"
_LABEL_WIDTH = 9
_LONGEST_COMPARED = 2000
# Wrapping asks for a console, but needs nothing of the real one.
_CONSOLE = Console(width=80, force_terminal=False)


def plain(text: str, style: str = "") -> Text:
    return Text(visible(text).expandtabs(4), style)


def spelt_out(text: str) -> str:
    """Like `visible`, but also escape invisible characters, on which a case may depend."""
    return re.sub(
        r"[^\x00-\x7f]",
        lambda m: ascii(m[0])[1:-1] if unicodedata.category(m[0]) in ("Cf", "Zs") else m[0],
        visible(text),
    ).expandtabs(4)


def wrapped(text: Text, width: int, first: Text | None = None, rest: Text | None = None) -> Lines:
    """`first` prefixes the first line, and `rest`, of the same width, the others."""
    first = first or Text()
    rest = rest or Text(" " * first.cell_len)
    lines = text.wrap(_CONSOLE, max(width - first.cell_len, 8), overflow="fold")
    return [Text.assemble(rest if number else first, line) for number, line in enumerate(lines)]


def labelled(label: str, text: Text, width: int, style: str = "dim") -> Lines:
    return wrapped(text, width, Text(f"{label} ".ljust(_LABEL_WIDTH), style))


def heading(title: str, width: int, remark: Text | None = None) -> Lines:
    text = Text.assemble((one_line(title), "bold"), *(((" · ", "dim"), remark) if remark else ()))
    lines = wrapped(text, width, Text("── ", "dim"))
    lines[-1].rstrip()
    if (room := width - lines[-1].cell_len - 1) > 0:
        lines[-1].append(" " + "─" * room, "dim")
    return lines


def contrast(before: Text, after: Text) -> None:
    """Mark in each text the words that the other lacks."""
    if max(len(before), len(after)) > _LONGEST_COMPARED:
        return
    old, new = (re.findall(r"\w+|\s+|.", text.plain) for text in (before, after))
    for tag, i, j, k, m in difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if tag != "equal":
            before.stylize("not dim reverse red", len("".join(old[:i])), len("".join(old[:j])))
            after.stylize("not dim reverse green", len("".join(new[:k])), len("".join(new[:m])))


def styled_pieces(text: Text) -> list[tuple[str, list[str]]]:
    """Each stretch of one style, with the words of that style, such as `bold` and `red`."""
    segments = Text.assemble(text).render(_CONSOLE)
    return [(s.text, re.sub(r"not \w+|none", "", str(s.style or "")).split()) for s in segments]


def side_by_side(left: Lines, right: Lines, left_width: int) -> Lines:
    return [
        Text.assemble(one, " " * (left_width - one.cell_len), other)
        for one, other in zip_longest(left, right, fillvalue=Text())
    ]
