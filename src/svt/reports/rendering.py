"""Fill the Markdown templates. All that they print is escaped, unless it is `Markdown`."""

import functools
from collections.abc import Mapping, MutableMapping
from pathlib import Path
from typing import Any

import jinja2
from jinja2.runtime import Context, LoopContext

from svt.methods import method_named
from svt.records.judgement import Outcome
from svt.records.results import Cell
from svt.reports import escaping, wording
from svt.reports.case_report import FINDING_WORDS, CaseReport, evidence_of
from svt.reports.clauses import place_of
from svt.reports.escaping import Markdown
from svt.reports.excerpts import excerpts_of
from svt.reports.folder import TITLE
from svt.reports.overview import OUTCOMES
from svt.reports.report import NO_CERTIFICATION
from svt.reports.titles import builds_in_words, deed_in_words
from svt.text import plural

LARGEST_PAGE = 500_000
"""In bytes. GitHub renders up to 512 kB."""
ROWS_A_TABLE = 200
_ITEMS_A_LIST = 20


@jinja2.pass_context
def _inline(context: Context, value: object) -> Markdown:
    return escaping.inline(value, context.parent["longest"])


@jinja2.pass_context
def _fenced(context: Context, content: str | bytes, language: str = "text") -> Markdown:
    return escaping.fenced(content, language, context["longest"])


def _separator(loop: LoopContext, between: str = ", ", end: str = ".") -> Markdown:
    return Markdown(end if loop.last else between)


def _deed(cell: Cell) -> str:
    reason = wording.reason_in_words(cell)
    return deed_in_words(method_named(cell.method), cell._replace(reason=reason))


def _outcomes(case: CaseReport) -> Markdown:
    """A case's cells in a table's row. They hold only our own words."""
    withheld = {heading.column for heading, _ in case.withheld}
    words = (
        wording.WITHHELD
        if cell.outcome == Outcome.UNTESTED and cell.column in withheld
        else wording.cell_in_words(cell)
        for cell in case.cells
    )
    return Markdown("".join(f" {word} |" for word in words))


class _Environment(jinja2.Environment):
    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        # Each include copies them, which is slow from the usual ChainMap.
        return {**self.globals, **(d or {})}


@functools.cache
def _environment() -> jinja2.Environment:
    environment = _Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        finalize=_inline,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
        cache_size=-1,
    )
    environment.filters |= {
        "fenced": _fenced,
        "web_link": escaping.web_link,
        "markdown": Markdown,
        "cell": wording.cell_in_words,
        "answer": wording.answer_in_words,
        "deed": _deed,
        "outcomes": _outcomes,
        "plural": plural,
        "number": "{:,}".format,
    }
    environment.globals |= {
        "wording": wording,
        "builds_in_words": builds_in_words,
        "evidence_of": evidence_of,
        "excerpts_of": excerpts_of,
        "place_of": place_of,
        "separator": _separator,
        "OUTCOMES": OUTCOMES,
        "FINDING_WORDS": FINDING_WORDS,
        "NO_CERTIFICATION": NO_CERTIFICATION,
        "TITLE": TITLE,
        "ROWS": ROWS_A_TABLE,
        "ITEMS": _ITEMS_A_LIST,
    }
    return environment


def render(template: str, largest: int = LARGEST_PAGE, /, **values: object) -> bytes:
    """Long texts are cut, and cut shorter if the page would be over `largest` bytes."""
    for longest in (escaping.LONGEST, 1000, 200):
        if len(page := _rendered(template, longest, values).encode()) <= largest:
            break
    return page


def render_part(template: str, longest: int, /, **values: object) -> Markdown:
    """Blocks to put into a page. No text in them is longer than `longest` characters."""
    return Markdown(_rendered(template, longest, values).rstrip("\n"))


def _rendered(template: str, longest: int, values: Mapping[str, object]) -> str:
    return _environment().get_template(template).render(values, longest=longest)
