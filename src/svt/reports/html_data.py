"""The JSON that the HTML page's script reads, in blocks that it parses only when it needs them.

`index` is read at once, `words` at the first search, and a case's evidence when it is opened.
"""

import json
from collections.abc import Iterable
from typing import Any

from svt.records.judgement import Outcome
from svt.records.results import Mark
from svt.reports import wording
from svt.reports.case_report import CaseReport
from svt.reports.classes import class_of
from svt.reports.disagreement import disagreement_on
from svt.reports.html_evidence import Texts, evidence_as_data, made_visible
from svt.reports.report import Report

DIFFER, SUSPECT, REMARKED = "answers differ", "suspect", "has remarks"
SIGNS = wording.SIGNS | {wording.WITHHELD: "⊘"}
MARK_LETTERS = {
    Mark.UNSTABLE: "U",
    Mark.REPRODUCED: "R",
    Mark.INHERITED: "I",
    Mark.RESCORED: "S",
    Mark.PARTLY_CHECKED: "P",
    Mark.CONTESTED: "C",
    Mark.ADVISORY: "A",
}

Data = dict[str, Any]


class DataBlocks:
    """`cases` are the matrix's rows. Each of their cells is a position in a list of all kinds."""

    def __init__(self, report: Report) -> None:
        self._report = report
        self._shared = Texts()
        self._kinds: dict[tuple[str, tuple[str, ...], bool], int] = {}
        self._evidence: list[str] = []
        self._words: list[str] = []
        self.cases: list[Data] = []
        case_reports = [case for group in report.clauses.values() for case in group]
        for done, case in enumerate(case_reports, 1):
            disagreement = disagreement_on(report.scope, case)
            on_twin = disagreement.on_twin if disagreement else {}
            evidence = evidence_as_data(report, case, on_twin, self._shared)
            self.cases.append(self._row(case, evidence["columns"], differ=bool(disagreement)))
            self._evidence.append(_as_script(evidence))
            self._words.append(_search_words(case, evidence))
            report.scope.ledger.progress("writing the page", done, len(case_reports))

    @property
    def used(self) -> set[str]:
        """The outcomes and marks that some cell has."""
        return {word for outcome, marks, _ in self._kinds for word in (outcome, *marks)}

    def blocks(self) -> dict[str, str]:
        """By the id of their <script> element."""
        return {
            "index": _as_script(made_visible(self._index())),
            "words": _as_script(self._words),
            "shared": _as_script(self._shared.as_list()),
            **{f"evidence-{number}": text for number, text in enumerate(self._evidence)},
        }

    def _index(self) -> Data:
        report = self._report
        return {
            "trial": report.scope.trial,
            "tools": [str(label) for label in report.headings],
            "signs": SIGNS,
            "remarked": REMARKED,
            "marks": {m: [MARK_LETTERS[m], words] for m, words in wording.MARK_MEANINGS.items()},
            "clauses": {ref.slug: str(ref) for ref in report.clauses},
            "kinds": [{"outcome": o, "marks": m, "remarked": r} for o, m, r in self._kinds],
            "cases": self.cases,
        }

    def _row(self, case: CaseReport, columns: list[Data], *, differ: bool) -> Data:
        revision, kinds = case.claim.case, self._kinds
        tags = {DIFFER: differ, SUSPECT: case.is_suspect, REMARKED: bool(case.remarks)}
        return {
            "id": case.id,
            "urgency": _urgency(case, differ, {column["outcome"] for column in columns}),
            "status": case.standing.status,
            "tags": [tag for tag, applies in tags.items() if applies],
            "conformance": class_of(case.claim).id,
            "clause": case.clause.slug,
            "place": f"{case.clause.document_name} {case.clause.number}".strip(),
            "category": revision.category,
            "method": revision.method,
            "description": revision.description,
            "cells": [
                kinds.setdefault((c["outcome"], c["marks"], c["remarked"]), len(kinds))
                for c in columns[: len(case.cells)]
            ],
        }


def _as_script(data: object) -> str:
    """JSON that is safe inside a <script> element."""
    return json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")


def _urgency(case: CaseReport, differ: bool, outcomes: set[str]) -> int:
    """What needs attention comes first, and cases with no result last.

    Rules follow the other cases that need attention, since their failures are given by cause.
    """
    attention = [differ, case.has_failure, case.needs_attention]
    levels = [
        *(applies and not case.rule for applies in attention),
        *attention,
        Outcome.PASSED in outcomes,
        Outcome.INAPPLICABLE in outcomes,
        wording.WITHHELD in outcomes,
        True,
    ]
    return levels.index(True)


def _search_words(case: CaseReport, evidence: Data) -> str:
    """Each word once, in lower case: a search looks for each of its own words separately."""
    claim, texts = evidence["claim"], evidence["texts"]
    parts: Iterable[str | None] = (
        *made_visible([case.id, case.claim.case.description, str(case.clause)]),
        claim["question"],
        *(c.get(field) for c in claim["citations"] for field in ("quote", "rule", "section")),
        *(text for file in claim["files"] for _, text in file["lines"]),
        *dict.fromkeys(texts[column["reason"]] for column in evidence["columns"]),
    )
    return " ".join(dict.fromkeys(" ".join(filter(None, parts)).lower().split()))
