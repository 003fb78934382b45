"""The cases and their evidence as JSON for the HTML page's script."""

import json
from collections.abc import Sequence
from typing import Any

from svt.records.judgement import Outcome, Place
from svt.records.results import Mark, Result
from svt.reports import wording
from svt.reports.case_report import FINDING_WORDS, CaseReport, Evidence, Note
from svt.reports.classes import class_of
from svt.reports.escaping import is_web_address
from svt.reports.report import Report
from svt.reports.witnesses import Witnesses
from svt.results.sources import ColumnLabel
from svt.text import visible

DIFFER, SUSPECT, REMARKED = "answers differ", "suspect", "has remarks"
MARK_LETTERS = {
    Mark.UNSTABLE: "U",
    Mark.REPRODUCED: "R",
    Mark.INHERITED: "I",
    Mark.RESCORED: "S",
    Mark.PARTLY_CHECKED: "P",
    Mark.CONTESTED: "C",
}
_LONGEST_TEXT = 12_000
_LONGEST_LINE = 1_000
_FIRST_LINES = 200
_AROUND_A_FAULT = 5


class Texts(dict[str, int]):
    """A string table. Versions of a tool mostly give the same output, so it is stored once."""

    def number(self, text: str) -> int:
        return self.setdefault(_cut(text, _LONGEST_TEXT), len(self))


def page_data(report: Report) -> dict[str, Any]:
    texts, cases = Texts(), []
    case_reports = [case for group in report.clauses.values() for case in group]
    for done, case_report in enumerate(case_reports, 1):
        cases.append(_case(case_report, report.headings, texts))
        report.scope.ledger.progress("writing the page", done, len(case_reports))
    return {
        "trial": report.scope.trial,
        "tools": [str(label) for label in report.headings],
        "signs": wording.SIGNS,
        "marks": {m: [MARK_LETTERS[m], meaning] for m, meaning in wording.MARK_MEANINGS.items()},
        "clauses": {ref.slug: str(ref) for ref in report.clauses},
        "suspect": {"claim": wording.SUSPECT_CLAIM, "rule": wording.SUSPECT_RULE},
        "cases": cases,
        "texts": list(texts),
    }


def as_script(data: object) -> str:
    """JSON that is safe inside a <script> element."""
    text = json.dumps(_made_visible(data), ensure_ascii=False, separators=(",", ":"))
    return text.replace("<", "\\u003c")


def answers_differ(case: CaseReport) -> bool:
    """All passes count as one answer, and so do all failures of a rule.

    cantTell counts only if the case has no expectation.
    """
    if not case.claim.case.has_expectation:
        return case.needs_attention
    failed = (cell for cell in case.cells if cell.outcome == Outcome.FAILED)
    failures = {case.rule or cell.actual for cell in failed}
    return len(failures) + any(cell.outcome == Outcome.PASSED for cell in case.cells) > 1


def _made_visible(data: object) -> object:
    if isinstance(data, str):
        return visible(data)
    if isinstance(data, dict):
        return {key: _made_visible(value) for key, value in data.items() if value is not None}
    return [_made_visible(item) for item in data] if isinstance(data, list | tuple) else data


def _cut(text: str, limit: int) -> str:
    rest = len(text) - limit
    return f"{text[:limit]} [{rest:,} more characters are left out here]" if rest > 0 else text


def _case(case: CaseReport, headings: Sequence[ColumnLabel], texts: Texts) -> dict[str, Any]:
    claim, revision, method = case.claim, case.claim.case, case.method
    places = revision.fault_places
    evidence = [case.distinct_evidence(label) for label in headings]
    differ = answers_differ(case)
    tags = {DIFFER: differ, SUSPECT: case.is_suspect, REMARKED: bool(case.remarks)}
    authors = ["a language model"] if revision.model_written else []
    return {
        "id": case.id,
        "urgency": _urgency(case, differ),
        "rule": case.rule,
        "repairs": [[r.fragment, r.replacement, f"“{r.support}” {r.note}"] for r in case.repairs],
        "conformance": class_of(claim).id,
        "tags": [tag for tag, applies in tags.items() if applies],
        "status": case.standing.status,
        "obstacle": case.obstacle,
        "clause": case.clause.slug,
        "place": f"{case.clause.document_name} {case.clause.number}".strip(),
        "category": revision.category,
        "method": revision.method,
        "establishes": method.establishes,
        "leavesOpen": method.leaves_open,
        "question": claim.intent.question,
        "description": revision.description,
        "citations": case.citations,
        "confirmations": case.confirmations,
        "authors": [*authors, *revision.authors],
        "origin": revision.origin,
        "licence": revision.licence,
        "caution": revision.caution,
        "contested": case.contested,
        "inputs": list(case.inputs.items()),
        "expectation": case.expectation,
        "digest": claim.digest,
        "files": [_listing(name, text, places) for name, text in case.files.items()],
        "twin": _cut(case.twin_difference, _LONGEST_TEXT),
        "cells": [
            {
                "outcome": cell.outcome,
                "actual": cell.actual and _cut(method.answer_in_words(cell.actual), _LONGEST_LINE),
                "reason": texts.number(cell.reason),
                "score": cell.score,
                "marks": cell.marks,
                "causes": [
                    texts.number(f"{cause}. {cause.explanation}")
                    for cause in case.causes(heading)
                    if cause.fault
                ]
                or None,
                "runs": [_run(first, again, texts) for first, again in column],
            }
            for heading, cell, column in zip(headings, case.cells, evidence, strict=True)
        ],
        "changes": [
            [str(heading), kind, *map(wording.answer_in_words, cells)]
            for heading, kind, *cells in case.changes()
        ],
        "remarks": [
            note_as_data(note) | {"tool": str(heading), "superseded": run.digest != claim.digest}
            for heading, run, note in case.remarks
        ],
        "uncounted": [
            {
                "tool": str(heading),
                "key": result.key,
                "time": result.time,
                "outcome": result.verdict.outcome,
                "why": case.why_uncounted(result),
            }
            for heading, result in case.superseded
        ],
    }


def _urgency(case: CaseReport, differ: bool) -> int:
    """Rules come after the other cases that need attention: their failures are given by cause."""
    levels = [differ, case.has_failure, case.needs_attention]
    if not any(levels):
        return 2 * len(levels)
    return levels.index(True) + (len(levels) if case.rule else 0)


def _listing(name: str, text: str, places: Sequence[Place]) -> dict[str, Any]:
    """Numbered lines. For a long file, only its start and the lines around each fault."""
    lines = text.replace("\r\n", "\n").removesuffix("\n").split("\n")
    faults = [place for place in places if place.file == name]
    shown = set(range(1, _FIRST_LINES + 1))
    for place in faults:
        last = min(place.last, place.first + _FIRST_LINES)
        shown.update(range(place.first - _AROUND_A_FAULT, last + _AROUND_A_FAULT + 1))
    numbers = sorted(n for n in shown if 1 <= n <= len(lines))
    return {
        "name": name,
        "length": len(lines),
        "lines": [[n, _cut(lines[n - 1], _LONGEST_LINE)] for n in numbers],
        "faults": [[fault.first, fault.last] for fault in faults],
    }


def _run(evidence: Evidence, again: Sequence[Result], texts: Texts) -> dict[str, Any]:
    result = evidence.result
    return {
        "key": result.key,
        "kind": ("inherited " if result.is_inherited else "") + result.kind,
        "time": result.time,
        "party": evidence.party,
        "verdicts": [[verdict.outcome, verdict.rules] for verdict in result.verdicts],
        "unchecked": result.verdict.unchecked,
        "setups": [texts.number(setup) for setup in evidence.setups],
        "again": len(again),
        "last": again[-1].time if again else None,
        "witnesses": evidence.witnesses and _witnesses(evidence.witnesses, texts),
        "steps": [
            {
                "role": role,
                "command": texts.number(output.command),
                "exit": output.exit_code,
                "stdout": texts.number(output.stdout.decode(errors="backslashreplace")),
                "stderr": texts.number(output.stderr.decode(errors="backslashreplace")),
            }
            for role, output, *_ in evidence.own_exchanges
        ],
    }


def _witnesses(used: Witnesses, texts: Texts) -> dict[str, Any]:
    excerpt = [[number, _cut(line, _LONGEST_LINE)] for number, line in used.excerpt]
    return {
        "models": texts.number(", ".join(used.models)),
        "library": texts.number(used.library or ""),
        "failing": used.failing,
        "line": used.false_for and used.false_for.line,
        "excerpt": excerpt or None,
    }


def note_as_data(note: Note) -> dict[str, Any]:
    """A URL that is not http(s) is shown as text, not as a link."""
    link = note.url if note.url and is_web_address(note.url) else None
    return {
        "by": note.by,
        "time": note.time,
        "text": note.text if note.url in (link, note.text) else f"{note.text} ({note.url})",
        "link": link,
        "finding": FINDING_WORDS[note.finding] if note.finding else None,
        "reply": note.reply,
    }
