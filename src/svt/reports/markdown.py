"""The conformance report as Markdown: one page for a few cases, linked pages for many."""

import functools
from collections.abc import Iterator
from pathlib import Path

import jinja2
from jinja2.runtime import Context

from svt.ledger.summaries import Summary
from svt.records.base import sha256
from svt.reports import badges, coverage, escaping, wording
from svt.reports.case_report import FINDING_WORDS, CaseReport
from svt.reports.escaping import Markdown
from svt.reports.folder import FRONT_PAGE, TITLE, stem_of
from svt.reports.report import NO_CERTIFICATION, Report
from svt.results.sources import ColumnLabel
from svt.text import plural

LARGEST_PAGE = 250_000
"""In bytes: half of what GitHub renders."""
_CASES_ON_ONE_PAGE = 25
_ROWS_A_TABLE = 200
_ITEMS_A_LIST = 20


@jinja2.pass_context
def _inline(context: Context, value: object) -> Markdown:
    return escaping.inline(value, context["longest"])


@jinja2.pass_context
def _fenced(context: Context, content: str | bytes, language: str = "text") -> Markdown:
    return escaping.fenced(content, language, context["longest"])


@functools.cache
def _environment() -> jinja2.Environment:
    """Everything a template prints is escaped, unless it is already `Markdown`."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        finalize=_inline,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    environment.filters |= {
        "fenced": _fenced,
        "web_link": escaping.web_link,
        "cell": lambda cell: f"{wording.SIGNS[cell.outcome]} {wording.cell_in_words(cell)}",
        "answer": wording.answer_in_words,
        "plural": plural,
        "signs": wording.tally_in_signs,
    }
    environment.globals |= {
        "wording": wording,
        "totals": coverage.totals,
        "causes_page": _causes_page,
        "FINDING_WORDS": FINDING_WORDS,
        "NO_CERTIFICATION": NO_CERTIFICATION,
        "TITLE": TITLE,
        "ROWS": _ROWS_A_TABLE,
        "ITEMS": _ITEMS_A_LIST,
    }
    return environment


def render(template: str, largest: int = LARGEST_PAGE, **values: object) -> bytes:
    """Long texts are cut, and cut shorter if the page would be over `largest` bytes."""
    for longest in (escaping.LONGEST, 1000, 200):
        if len(page := _rendered(template, longest, values)) <= largest:
            break
    return page


def _rendered(template: str, longest: int, values: dict[str, object]) -> bytes:
    return _environment().get_template(template).render(values, longest=longest).encode()


def _causes_page(heading: ColumnLabel) -> str:
    """Two columns can have the same stem."""
    return f"causes_{stem_of(heading)}_{sha256(' '.join(heading.column))[:6]}.md"


def _linked_from(folder: str | None) -> dict[str, object]:
    """Template values for links to cases: pages under `folder`, or anchors if it is None."""

    def case_link(case: CaseReport | Summary, label: str | None = None) -> Markdown:
        target = f"#case-{case.id}" if folder is None else f"{folder}cases/{case.id}.md"
        return Markdown(f"[{escaping.inline(label) if label else case.id}]({target})")

    return {"case_link": case_link, "split": folder is not None}


def pages(report: Report) -> Iterator[tuple[str, bytes]]:
    """Each page by its relative path, the entry page first."""
    name, case_reports = report.name, report.case_reports
    entry = b""
    if len(case_reports) <= _CASES_ON_ONE_PAGE:
        entry = _rendered("report.md", escaping.LONGEST, {"report": report, **_linked_from(None)})
    split = not 0 < len(entry) <= LARGEST_PAGE
    if split:
        entry = render("report.md", LARGEST_PAGE, report=report, **_linked_from(f"{name}/"))
    yield f"{name}.md", entry
    if report.suite:
        yield FRONT_PAGE, entry
    yield from badges.beside_markdown(report)
    if not split:
        return
    for clause, cases in report.clauses.items():
        cases = sorted(cases, key=lambda case: (not case.has_failure, not case.needs_attention))
        parts = [cases[n : n + _ROWS_A_TABLE] for n in range(0, len(cases), _ROWS_A_TABLE)]
        for number, part in enumerate(parts, 1):
            values = {"clause": clause, "cases": part, "number": number, "pages": len(parts)}
            page = render("clause.md", LARGEST_PAGE, report=report, **values, **_linked_from(""))
            suffix = f"_{number}" if number > 1 else ""
            yield f"{name}/{clause.slug}{suffix}.md", page
    for failed in report.failed_rules:
        page = render(
            "causes-page.md", LARGEST_PAGE, report=report, failed=failed, **_linked_from("")
        )
        yield f"{name}/{_causes_page(failed.heading)}", page
    for kind in report.rule_kinds if report.has_coverage else ():
        page = render("rules.md", LARGEST_PAGE, report=report, kind=kind, **_linked_from(""))
        yield f"{name}/{kind.name}_rules.md", page
    for done, case in enumerate(case_reports, 1):
        yield f"{name}/cases/{case.id}.md", render("case-page.md", case=case, report=report)
        report.scope.ledger.progress("writing pages", done, len(case_reports))
