"""How much there is to read: the words that a sitting shows for each claim."""

import re
import statistics
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from svt.api.person import Reviewer
from svt.api.shapes import Data
from svt.ledger.ledger import Ledger
from svt.ledger.selection import Selection
from svt.messages import report_error
from svt.records.claims import Claim, claim_of
from svt.records.review import person_named
from svt.records.standing import standing_for
from svt.records.store import Draft
from svt.review import pages
from svt.review.blocks import Block
from svt.review.brief import Briefing
from svt.review.queue import in_review_order, queue_for
from svt.review.screen import FRAME_ROWS
from svt.review.sitting import OpenClaim

COLUMNS = ("category", "claims", "median_words", "words", "fit_80x24")
_WIDTH, _HEIGHT = 80, 24


class Reading(NamedTuple):
    words: int
    fits: bool


def reading_by_category(
    ledger: Ledger, selection: Selection, shard: tuple[int, int], by: str | None
) -> list[Data]:
    """For one sitting that confirms a person's queue, or else every live claim, in order."""
    if by is None:
        live = (summary for summary in selection.choose(ledger.store) if summary.status.is_live)
        claims = in_review_order((claim_of(ledger.store, summary.key) for summary in live), shard)
    else:
        reviewer = Reviewer(ledger, by, person_named(Draft(ledger.store), by), None)
        claims = queue_for(reviewer, selection, shard).claims
    readings = list(_readings(ledger, claims))
    by_category: dict[str, list[Reading]] = defaultdict(list)
    for claim, reading in zip(claims, readings, strict=True):
        by_category[claim.case.category or "none"].append(reading)
    groups = [*sorted(by_category.items()), ("all", readings)]
    return [
        dict(zip(COLUMNS, (name, *_figures(part)), strict=True)) for name, part in groups if part
    ]


def _figures(readings: Sequence[Reading]) -> tuple[int, ...]:
    words = [reading.words for reading in readings]
    return len(words), statistics.median_high(words), sum(words), sum(r.fits for r in readings)


def _readings(ledger: Ledger, claims: Sequence[Claim]) -> Iterator[Reading]:
    briefing, read, above = Briefing(ledger, claims), frozenset[str](), ""
    for problem in briefing.problems:
        report_error(problem, "warning")
    for position, claim in enumerate(claims):
        row = OpenClaim(position, briefing.brief(standing_for(ledger.store, claim)), read, False)
        blocks, heading = row.blocks(), briefing.heading(claim)
        texts = [heading if heading != above else "", claim.id, *_texts(blocks)]
        lines = pages.row_lines(blocks, _WIDTH - 1)
        yield Reading(count_words(texts), len(lines) + pages.HEAD_ROWS + FRAME_ROWS <= _HEIGHT)
        read, above = read | row.premises, heading
        ledger.progress("counting words", position + 1, len(claims))


def _texts(blocks: Iterable[Block]) -> Iterator[str]:
    for block in blocks:
        yield from (block.title, block.remark.plain if block.remark else "")
        yield from (f"{line.label} {line.text.plain}" for line in block.lines)


def count_words(texts: Iterable[str]) -> int:
    """A word is what stands between spaces and has a letter or a digit in it."""
    return sum(bool(re.search(r"[^\W_]", word)) for text in texts for word in text.split())
