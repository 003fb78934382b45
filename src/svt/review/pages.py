"""Lay out the review's blocks for a terminal, as lines of a given width."""

from collections.abc import Iterable, Sequence

from rich.text import Text

from svt.errors import SvtError
from svt.review import listing
from svt.review.blocks import Block, Kind, Line
from svt.review.content import method_blocks
from svt.review.sitting import CONFIRMED, DISPUTED, SKIPPED, OpenClaim, Sitting
from svt.review.typesetting import (
    FAULT,
    WARNING,
    Lines,
    heading,
    labelled,
    plain,
    side_by_side,
    wrapped,
)
from svt.text import one_line

HEAD_ROWS = 2
"""The group's heading, and the claim's own row."""
_TWO_COLUMNS, _GAP = 110, 3
_SIGNS = {listing.FAULT: FAULT, listing.REMOVED: FAULT, listing.ADDED: "bold green"}
_MARKS = {CONFIRMED: ("✓", "green"), DISPUTED: ("✗", "red"), SKIPPED: ("–", "dim")}
_KEYS = (
    ("c", "confirm: the cited text does say what this claim says"),
    ("d", "dispute it, with a reason; it leaves runs and counts until it is settled"),
    ("e", "propose an edit: change its case file in your editor, and dispute it with that"),
    ("n", "write a note, which is saved with your confirmation"),
    ("s", "skip it; it stays in your queue"),
    ("g", "go to a claim by its number, or by a part of its id or clause"),
    ("u", "undo your last answer, and go back to that claim"),
    ("t", "show or hide what the tools answered"),
    ("m", "more: the text around each quote, and the premises that you read earlier"),
    ("space b", "a page down or up; also ↓ ↑ j k, Home and End"),
    ("q", "quit; every answer is already saved"),
)
_LEGEND = (
    ("«words»", "the quote, inside its sentence in the PDF"),
    (listing.FAULT, "a line on which a tool must report the fault"),
    ("Twin", "how the model changes to become one that must be accepted"),
)


def group_page(sitting: Sitting, row: OpenClaim, width: int, rows: int, *, whole: bool) -> Lines:
    """One claim in full, among as many rows of the same passage as the screen has room for."""
    group, words = sitting.neighbours(row.position), sitting.words
    at, body = group.index(row.position), row_lines(row.blocks(whole=whole), width)
    head = heading(
        sitting.briefing.heading(row.brief.claim), width, Text(f"{at + 1} of {len(group)}", "dim")
    )
    room = max(rows - len(head) - 1 - len(body), 0)
    before = min(at, max(room // 2, room - (len(group) - at - 1)))

    def closed(position: int) -> Text:
        mark, style = _MARKS.get(words.get(position, ""), ("·", "dim"))
        return Text.assemble((f"{mark} ", style), (sitting.name_at(position), "dim"))

    return [
        *head,
        *map(closed, group[at - before : at]),
        Text(f"● {sitting.name_at(row.position)}", "bold cyan"),
        *body,
        *map(closed, group[at + 1 :][: room - before]),
    ]


def row_lines(blocks: Sequence[Block], width: int) -> Lines:
    """On a wide screen the quotes are beside the model."""
    quotes, code = ([b for b in blocks if b.kind is kind] for kind in (Kind.QUOTE, Kind.CODE))
    if width < _TWO_COLUMNS or not (quotes and code):
        return block_lines(blocks, width)
    # Size the model's column to its longest line, since prose wraps better than code.
    longest = max(len(line.plain.rstrip("─ ")) for line in block_lines(code, width))
    right = min(max(longest, width * 2 // 5), width * 4 // 7)
    columns = block_lines(quotes, width - right - _GAP), block_lines(code, right)
    *first, last = (block for block in blocks if block.kind not in (Kind.QUOTE, Kind.CODE))
    return [
        *block_lines(first, width),
        *side_by_side(*columns, width - right),
        *block_lines([last], width),
    ]


def block_lines(blocks: Iterable[Block], width: int) -> Lines:
    shown: Lines = []
    for block in blocks:
        if block.title:
            shown += heading(block.title, width, block.remark)
        elif block.kind is Kind.CLAIM:
            shown.append(Text("─" * width, "dim"))
        digits = len(str(max((line.number or 0 for line in block.lines), default=0)))
        for line in block.lines:
            if line.number is not None:
                shown += _numbered(line, digits, width)
            elif line.label == "!":
                shown += wrapped(line.text, width, Text("! ", WARNING))
            elif line.label:
                shown += labelled(line.label, line.text, width)
            else:
                shown += wrapped(line.text, width)
    return shown


def _numbered(line: Line, digits: int, width: int) -> Lines:
    """A long line wraps at its own indentation."""
    text, sign, style = line.text, line.label, _SIGNS.get(line.label, "dim")
    indent = min(len(text) - len(text.plain.lstrip(" ")), width // 3)
    first = Text(f"{sign}{line.number:>{digits}} ", style) + text[:indent]
    rest = Text(f"{sign}{'↪':>{digits}} " + " " * indent, style)
    return wrapped(text[indent:], width, first, rest)


def reminder(row: OpenClaim) -> Text:
    """What is asked, in one line, for when it is out of sight."""
    brief = row.brief
    label, text = (
        ("Asked", brief.blind_question.text) if row.is_blind else ("Expects", brief.expectation)
    )
    return Text.assemble((f"{label:9}", "dim"), (one_line(text), "cyan"))


def help_blocks(row: OpenClaim) -> list[Block]:
    return [
        Block(Kind.NOTE, [Line(Text(meaning), key) for key, meaning in _KEYS], "Keys"),
        Block(Kind.NOTE, [Line(Text(meaning), mark) for mark, meaning in _LEGEND], "Marks"),
        *method_blocks(row.brief),
    ]


def problems_page(problems: Sequence[SvtError], width: int) -> Lines:
    lines: Lines = []
    for error in problems:
        lines += [Text(), *wrapped(plain(error.message, WARNING), width)]
        for hint in [*error.details, *(error.hint or "").splitlines()]:
            lines += wrapped(plain(hint), width, Text("  "))
    return lines
