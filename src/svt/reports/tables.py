"""Further sections of the report, in a form that Markdown and the page can both show."""

from collections.abc import Sequence
from typing import NamedTuple


class Table(NamedTuple):
    """All of it is plain text. The first cell of a row is its heading."""

    title: str
    introduction: str
    head: Sequence[str]
    rows: Sequence[Sequence[str]]
