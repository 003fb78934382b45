"""A review in this process, read off the lines that a terminal would get."""

import contextlib

from desk import REVIEWER
from svt.api.person import Reviewer
from svt.ledger.ledger import Ledger
from svt.ledger.selection import Selection
from svt.review import pages
from svt.review.queue import queue_for
from svt.review.sitting import Sitting


@contextlib.contextmanager
def sitting_at(desk, *, blind=False):
    with Ledger(desk.root) as ledger:
        reviewer = Reviewer.admitted(ledger, REVIEWER, None)
        yield Sitting(reviewer, queue_for(reviewer, Selection()).claims, blind=blind)


def screen(sitting, row, width=200, *, whole=False):
    lines = pages.group_page(sitting, row, width, 21, whole=whole)
    assert max(line.cell_len for line in lines) <= width
    return "\n".join(line.plain for line in lines)


def page(desk, id_, width=200, *, whole=False):
    """One claim, as the first of a sitting."""
    with sitting_at(desk) as sitting:
        row = sitting.row([claim.id for claim in sitting.claims].index(id_))
        return screen(sitting, row, width, whole=whole)
