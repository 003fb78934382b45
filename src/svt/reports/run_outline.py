"""What a reader of one run needs first: the model, the quote, and the deciding diagnostic."""

from collections.abc import Sequence
from typing import Any

from svt.errors import Refusal
from svt.methods.steps import FIRST_ATTEMPT, TWIN, Step
from svt.methods.structural.rejections import TWIN_REJECTED
from svt.records.claims import Claim
from svt.records.judgement import at_any
from svt.records.results import Result
from svt.reports.case_report import CaseReport, Evidence
from svt.results.as_run import claim_as_run
from svt.results.scope import Scope
from svt.text import visible
from svt_adapters.protocol import Checked, Diagnostic

# A long reason is stored cut short, and so may be the message in it.
_RECOGNISABLE = 400


def outline_as_data(scope: Scope, evidence: Evidence) -> dict[str, Any]:
    """If the wording that was run is not available, `claim` is None and `why_no_claim` is set."""
    result = evidence.result
    try:
        case = CaseReport(scope, result.case, claim=claim_as_run(scope, result))
        claim = _claim_as_data(case, evidence)
    except Refusal as refusal:
        return {"claim": None, "why_no_claim": refusal.message, "diagnostics": []}
    claim["revised_since"] = case.claim.digest != case.standing.claim.digest
    # A witness model's export is large, and has no diagnostic that a verdict rests on.
    steps = () if evidence.witnesses else scope.source.steps(result)
    return {"claim": claim, "diagnostics": _diagnostics(case.claim, result, steps)}


def _claim_as_data(case: CaseReport, evidence: Evidence) -> dict[str, Any]:
    files, places = case.files, [str(place) for place in case.claim.case.marked_places]
    if (witnesses := evidence.witnesses) and (name := witnesses.failing):
        files = {name: witnesses.models[name].decode(errors="replace")}
        line = witnesses.false_for and witnesses.false_for.line
        places = [f"{name}:{line}"] if line else []
    return {
        "description": case.claim.case.description,
        "inputs": case.inputs,
        "expectation": case.expectation,
        "citations": sorted(case.citations, key=lambda citation: not citation["rule"]),
        "files": files,
        "places": places,
        "twin": case.twin_difference,
    }


def _diagnostics(claim: Claim, result: Result, steps: Sequence[Step]) -> list[dict[str, Any]]:
    found = [
        (step.role, diagnostic)
        for step in steps
        if isinstance(step.observation, Checked) and not step.role.endswith(FIRST_ATTEMPT)
        for diagnostic in step.observation.diagnostics
    ]
    deciding = _deciding(claim, result.verdict.reason, found)
    return [
        {
            "role": role,
            "severity": "error" if diagnostic.is_error else "warning",
            "message": diagnostic.message,
            "phase": diagnostic.phase,
            "file": diagnostic.file,
            "line": diagnostic.line,
            "deciding": number == deciding,
        }
        for number, (role, diagnostic) in enumerate(found)
    ]


def _deciding(claim: Claim, reason: str, found: Sequence[tuple[str, Diagnostic]]) -> int | None:
    """The index of the diagnostic that the stored reason quotes.

    Judging again could give another answer than the record's. Of diagnostics with the same
    message, the one meant is that which best fits the claim.
    """
    case, is_about_twin = claim.case, reason.startswith(TWIN_REJECTED)

    def fit(number: int) -> tuple[int, ...]:
        role, diagnostic = found[number]
        is_placed = at_any(case.marked_places, diagnostic)
        in_phase = diagnostic.phase in case.phases
        on_its_side = (role == TWIN) == is_about_twin
        return on_its_side, len(diagnostic.message), is_placed, in_phase, diagnostic.is_error

    quoted = (
        number
        for number, (_, diagnostic) in enumerate(found)
        if f": {visible(diagnostic.message)[:_RECOGNISABLE]}" in reason
    )
    return max(quoted, key=fit, default=None)
