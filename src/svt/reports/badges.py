"""An SVG badge for each tool version, showing only how many cases it passed."""

import unicodedata
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple
from xml.sax.saxutils import escape

from svt.records.base import sha256
from svt.records.claims import Apart
from svt.records.judgement import Outcome
from svt.reports.folder import stem_of
from svt.reports.report import Report
from svt.results.scope import TRIAL_NOTICE
from svt.text import one_line, plural

_PADDING = 7


class Badge(NamedTuple):
    path: str
    words: str
    svg: bytes


def badges(report: Report) -> Iterator[Badge]:
    """One for each column that has a result."""
    stems = Counter(map(stem_of, report.headings))
    for heading in report.headings:
        stem, tool = stem_of(heading), one_line(str(heading))
        if stems[stem] > 1:
            stem += "-" + sha256(" ".join(heading.column))[:8]
        counts = report.scope.outcome_counts([heading])
        count = plural(counts[Outcome.PASSED], "case") + " passed"
        for kind in Apart:
            if passes := counts.get(kind.qualify(Outcome.PASSED)):
                count += f", and {passes:,} {kind}"
        count += f" ({TRIAL_NOTICE})" if report.scope.trial else ""
        yield Badge(f"{report.name}/badges/{stem}.svg", f"{tool}: {count}", _svg(tool, count))


def beside_markdown(report: Report) -> Iterator[tuple[str, bytes]]:
    """Badge files, only for a report of the whole ledger or of a suite."""
    scope = report.scope
    if scope.selection.suite or not (scope.selection or scope.implementation):
        yield from ((badge.path, badge.svg) for badge in badges(report))


def _width(text: str) -> int:
    """Estimate the width in pixels. `textLength` then fits the text to it in any font."""
    wide = sum(unicodedata.east_asian_width(char) in "WF" for char in text)
    narrow = sum(char in " .,:;()-ijlft" for char in text)
    return round(11 * wide + 4 * narrow + 6.8 * (len(text) - wide - narrow))


def _svg(tool: str, count: str) -> bytes:
    # The colours are the same for any count, because green or red would be a verdict.
    left, right = (_width(text) + 2 * _PADDING for text in (tool, count))
    texts = "".join(
        f'<text x="{x + _PADDING}" y="14" textLength="{_width(text)}">{escape(text)}</text>'
        for x, text in ((0, tool), (left, count))
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{left + right}" height="20" role="img">'
        f"<title>{escape(tool)}: {count}</title>"
        f'<rect width="{left + right}" height="20" rx="3" fill="#2f5d8a"/>'
        f'<path d="M3 0H{left}V20H3a3 3 0 0 1-3-3V3a3 3 0 0 1 3-3z" fill="#454c55"/>'
        f'<g fill="#fff" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11">{texts}</g>'
        "</svg>\n"
    ).encode()
