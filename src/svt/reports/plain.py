"""Cases and runs as plain data, for the terminal and for JSON."""

import json
from typing import Any

from svt.records.base import ID_NAMESPACE, id_in
from svt.records.claims import NO_WARNING_AT, Apart
from svt.records.results import Cell, Result
from svt.reports.case_report import CaseReport, Evidence
from svt.reports.wording import answer_in_words, apart_as_data
from svt.results.columns import Difference
from svt.results.scope import TRIAL_NOTICE, Scope
from svt.results.sources import ColumnLabel, Exchange

_LONGEST_SHARED = 600


def column_as_data(heading: ColumnLabel) -> dict[str, Any]:
    version = heading.version
    return {
        "implementation": version.implementation,
        "version": version.short,
        "commit": version.commit,
        "options": heading.options,
    }


def cell_as_data(heading: ColumnLabel, cell: Cell) -> dict[str, Any]:
    result = {"outcome": cell.outcome, "actual": cell.actual, "reason": cell.reason}
    return {**column_as_data(heading), **result, "marks": cell.marks}


def difference_as_data(difference: Difference) -> dict[str, Any]:
    sides = {"from": difference.before, "to": difference.after}
    return {
        "testcase": difference.testcase,
        "change": difference.kind,
        **apart_as_data(difference.apart),
        **{name: c and {"outcome": c.outcome, "actual": c.actual} for name, c in sides.items()},
    }


def case_as_data(scope: Scope, case_report: CaseReport) -> dict[str, Any]:
    claim, case = case_report.claim, case_report.claim.case
    return {
        "id": claim.id,
        "iri": ID_NAMESPACE + claim.key,
        "status": case_report.standing.status,
        "obstacle": case_report.obstacle,
        "digest": claim.digest,
        "description": case.description,
        "intent": id_in(case.intent),
        "question": claim.intent.question,
        "method": case.method,
        **{name.replace(" ", "_"): value for name, value in case_report.inputs.items()},
        "expected": case.expected,
        "expectation": case_report.expectation,
        **(json.loads(case.expectation or "") if case_report.rule else {}),
        "phase": case.phase,
        "places": case.places,
        "optional": case.optional,
        "contested": case.contested
        and {"kind": case.contested, "reference": case.contested_reference},
        "advisory": case.apart is Apart.ADVISORY,
        NO_WARNING_AT: [str(place) for place in case.no_warning_places],
        "category": case.category,
        "written_by": "model" if case.model_written else "person",
        "authors": case.authors,
        "origin": case.origin,
        "licence": case.licence,
        "caution": case.caution,
        "suspect": case_report.is_suspect,
        "citations": case_report.citations,
        "confirmations": case_report.confirmations,
        "files": case_report.files,
        "twin": case_report.twin_difference,
        "notice": TRIAL_NOTICE if scope.trial else None,
        "results": [
            cell_as_data(*pair) for pair in zip(scope.tested, case_report.cells, strict=True)
        ],
        "changes": [
            {
                **column_as_data(heading),
                "change": kind,
                "from": answer_in_words(before, as_stored=True),
                "to": answer_in_words(after, as_stored=True),
            }
            for heading, kind, before, after in case_report.changes
        ],
    }


def result_as_data(heading: ColumnLabel, result: Result) -> dict[str, Any]:
    return {
        "id": result.key,
        "record": ID_NAMESPACE + result.key,
        "kind": result.kind,
        "testcase": id_in(result.case),
        **column_as_data(heading),
        "outcome": result.verdict.outcome,
        "actual": result.verdict.actual,
        "reason": result.verdict.reason,
        "unchecked": result.verdict.unchecked,
        "time": result.time,
        "party": result.party and id_in(result.party),
        "repeats": result.repeats,
        "inherited": result.is_inherited,
        "digest": result.digest,
    }


def witnesses_as_data(evidence: Evidence) -> dict[str, Any]:
    """Empty for a result that rests on its case's own files."""
    if not (used := evidence.witnesses):
        return {}
    return {
        "failing_model": used.failing,
        "witnesses": dict(used.fixtures),
        "library_export": used.library,
    }


def evidence_as_data(heading: ColumnLabel, evidence: Evidence, *, whole: bool) -> dict[str, Any]:
    """Unless `whole`, long output on a witness model is cut."""

    def said(exchange: Exchange, stream: bytes) -> str:
        text = stream.decode(errors="surrogateescape")
        rest = 0 if whole or not exchange.witness else len(text) - _LONGEST_SHARED
        more = f"… ({rest:,} more characters: --format json has them)"
        return text[:_LONGEST_SHARED] + more if rest > 0 else text

    return {
        **result_as_data(heading, evidence.result),
        "verdicts": [
            {"outcome": verdict.outcome, "actual": verdict.actual, "rules": verdict.rules}
            for verdict in evidence.result.verdicts
        ],
        "setups": evidence.setups,
        **witnesses_as_data(evidence),
        "notes": [note._asdict() for note in evidence.notes],
        "steps": [
            {
                "role": exchange.role,
                "command": exchange.output.command,
                "exit_code": exchange.output.exit_code,
                "stdout": said(exchange, exchange.output.stdout),
                "stderr": said(exchange, exchange.output.stderr),
            }
            for exchange in evidence.exchanges
        ],
    }
