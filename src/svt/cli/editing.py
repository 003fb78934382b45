"""The frame of every command that authors something."""

import contextlib
from collections.abc import Iterator

from svt.claims.authoring import Author
from svt.cli.output import warn
from svt.ledger.ledger import Ledger


@contextlib.contextmanager
def authoring(ledger: Ledger, kind: str, *, update: bool = False) -> Iterator[Author]:
    """One write, after which its warnings and the confirmations that it voided are told."""
    with ledger.writing(kind) as draft:
        author = Author(ledger, draft, update=update)
        yield author
        remarks = author.remarks()
    for remark in remarks:
        warn(remark)
