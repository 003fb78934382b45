"""The conformance report as Markdown: one page for a few cases, linked pages for many."""

import functools
from collections.abc import Iterator
from pathlib import Path

import jinja2

from svt.reports import coverage, escaping, wording
from svt.reports.dossier import FINDING_WORDS, Dossier
from svt.reports.escaping import Markdown
from svt.reports.report import NO_CERTIFICATION, Report

_CASES_ON_ONE_PAGE = 25
_ROWS_A_TABLE = 200


@functools.cache
def templates() -> jinja2.Environment:
    """Whatever a template prints is escaped, unless it is `Markdown` already."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        finalize=jinja2.pass_context(lambda _, value: escaping.inline(value)),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {
        "fenced": escaping.fenced,
        "web_link": escaping.web_link,
        "cell": lambda cell: f"{wording.SIGNS[cell.outcome]} {wording.cell_in_words(cell)}",
        "answer": wording.answer_in_words,
        "signs": wording.tally_in_signs,
    }
    environment.globals |= {
        "wording": wording,
        "totals": coverage.totals,
        "FINDING_WORDS": FINDING_WORDS,
        "NO_CERTIFICATION": NO_CERTIFICATION,
        "ROWS": _ROWS_A_TABLE,
    }
    return environment


def render(template: str, **values: object) -> bytes:
    return templates().get_template(template).render(values).encode()


def pages(report: Report) -> Iterator[tuple[str, bytes]]:
    """Each page by its relative path, the entry page first."""
    name, dossiers = report.name, report.dossiers
    split = len(dossiers) > _CASES_ON_ONE_PAGE

    def linker(folder: str) -> object:
        def case_link(case: Dossier) -> Markdown:
            target = f"{folder}cases/{case.id}.md" if split else f"#{case.id}"
            return Markdown(f"[{case.id}]({target})")

        return case_link

    shared = {"report": report, "split": split}
    yield f"{name}.md", render("report.md", case_link=linker(f"{name}/"), **shared)
    if not split:
        return
    for clause, cases in report.clauses.items():
        parts = [cases[n : n + _ROWS_A_TABLE] for n in range(0, len(cases), _ROWS_A_TABLE)]
        for number, part in enumerate(parts, 1):
            values = {"clause": clause, "cases": part, "number": number, "pages": len(parts)}
            page = render("clause.md", case_link=linker(""), **values, **shared)
            yield f"{name}/{clause.slug}{f'_{number}' * (number > 1)}.md", page
    for done, dossier in enumerate(dossiers, 1):
        yield f"{name}/cases/{dossier.id}.md", render("case-page.md", case=dossier, **shared)
        report.scope.ledger.progress("writing pages", done, len(dossiers))
