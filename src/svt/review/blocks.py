"""What the terminal and the browser both lay out: titled blocks of styled lines."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from rich.text import Text

from svt.review.brief import Passage


class Kind(StrEnum):
    NOTE = "note"
    PREMISE = "premise"
    QUOTE = "quote"
    CODE = "code"
    CLAIM = "claim"


class Line(NamedTuple):
    """Prose has a word as its `label`. A line of a model has a sign, and a `number`."""

    text: Text
    label: str = ""
    number: int | None = None


class Block(NamedTuple):
    """`premises` name the shared texts that it shows, which a sitting then leaves out."""

    kind: Kind
    lines: Sequence[Line]
    title: str = ""
    remark: Text | None = None
    passage: Passage | None = None
    premises: frozenset[str] = frozenset()
