"""Cases and their results by conformance class. docs/coverage.md has the mapping as a table."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from svt.ledger.summaries import Summary
from svt.methods.actions import ActionExecution
from svt.methods.cycle.method import InterchangeCycle
from svt.methods.evaluation import ConstraintEval
from svt.methods.requirements import RequirementVerdict
from svt.methods.states import StateExecution
from svt.records.claims import Claim
from svt.reports.clauses import cited_clauses
from svt.reports.coverage import outcomes_as_data, with_outcomes
from svt.results.scope import Scope
from svt.specs import conformance
from svt.specs.conformance import CLASSES, NO_CLASS, ConformanceClass, class_of_clause
from svt_adapters.protocol import API_CALL

_INTERPRETING = (
    ConstraintEval.name,
    StateExecution.name,
    ActionExecution.name,
    RequirementVerdict.name,
)


def class_of(claim: Claim) -> ConformanceClass:
    """A claim counts under one class. The first row that applies decides."""
    cited = [class_of_clause(clause.document, clause.number) for clause in cited_clauses(claim)]
    first = next((each for each in cited if each != NO_CLASS), NO_CLASS)
    if claim.case.method == API_CALL:
        return conformance.API
    if claim.case.method == InterchangeCycle.name:
        return conformance.INTERCHANGE
    # No mandatory class asks a tool to evaluate or execute, whatever clause defines the result.
    if claim.case.method in _INTERPRETING:
        return first if first == conformance.DOMAIN_LIBRARIES else conformance.SEMANTICS
    if conformance.INTERCHANGE in cited and not any(s.citation.rule for s in claim.sources):
        return conformance.INTERCHANGE
    return first


class ClassCoverage(NamedTuple):
    of: ConformanceClass
    cases: Sequence[Summary]


def by_class(scope: Scope) -> list[ClassCoverage]:
    """Every class, even one with no live case. Then the cases of no class, if there are any."""
    cases: dict[ConformanceClass, list[Summary]] = {each: [] for each in CLASSES}
    for summary in scope.live:
        cases.setdefault(class_of(scope.claim(summary.key)), []).append(summary)
    return [ClassCoverage(*pair) for pair in cases.items()]


def as_data(scope: Scope) -> list[dict[str, Any]]:
    return [
        {
            "class": group.of.id,
            "title": group.of.title,
            "mandatory": group.of.mandatory,
            "cases": [case.id for case in group.cases],
            "outcomes": outcomes_as_data(scope, group.cases),
        }
        for group in by_class(scope)
    ]


def as_rows(scope: Scope) -> list[list[str]]:
    rows = [([str(of), str(len(cases) or "none")], cases) for of, cases in by_class(scope)]
    return with_outcomes(scope, ["conformance class", "cases"], rows)
