"""A table that a feature adds to the report, for both Markdown and HTML."""

from collections.abc import Sequence
from typing import NamedTuple


class Table(NamedTuple):
    """All of it is plain text. The first cell of a row is its heading."""

    title: str
    introduction: str
    head: Sequence[str]
    rows: Sequence[Sequence[str]]
