"""Cases of the API and their results, by the ten conformance points of its Clause 2."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from svt.ledger.summaries import Summary
from svt.methods.api_call.fields import ApiCase
from svt.records.base import id_in
from svt.records.judgement import Outcome
from svt.reports.coverage import outcomes, outcomes_as_data
from svt.reports.tables import Table
from svt.reports.wording import tally_in_words
from svt.results.scope import Scope
from svt.results.sources import ColumnLabel
from svt_adapters.protocol import API_CALL
from svt_adapters.rest.operations import OPERATIONS, ApiOperation, ApiService

NOTICE = (
    "Clause 2 of the API specification defines these points. Each also needs the cross-cutting"
    " cases of Annex A.7 in its second row. A point also demands operations that Annex A"
    " does not test, so passing its cases does not show conformance."
)
_CROSS_CUTTING = ("formal-2026-03-04", "A.7")
_ONLY_READING = (ApiService.NAVIGATION, ApiService.EXTERNAL)


class ConformancePoint(NamedTuple):
    service: ApiService
    is_read: bool

    def __str__(self) -> str:
        return f"{self.service} Read" if self.is_read else self.service

    def covers(self, operation: ApiOperation, is_cross_cutting: bool) -> bool:
        """A Read point has the cases about its operations. Any other has all of A.7 too."""
        is_own = operation.service is self.service
        return is_own and not operation.writes if self.is_read else is_own or is_cross_cutting


class PointCases(NamedTuple):
    own: list[Summary]
    cross_cutting: list[Summary]


POINTS = [
    ConformancePoint(service, is_read)
    for service in ApiService
    for is_read in ((False,) if service in _ONLY_READING else (False, True))
]


def api_cases(scope: Scope) -> list[Summary]:
    return [summary for summary in scope.live if summary.method == API_CALL]


def by_point(scope: Scope) -> dict[ConformancePoint, PointCases]:
    points = {point: PointCases([], []) for point in POINTS}
    for summary in api_cases(scope):
        claim = scope.claim(summary.key)
        operation = OPERATIONS[ApiCase.of(claim).tested.operation]
        cited = ((id_in(e.document.of), e.citation.section) for e in claim.sources)
        is_cross_cutting = _CROSS_CUTTING in cited
        for point, cases in points.items():
            if point.covers(operation, is_cross_cutting):
                (cases.cross_cutting if is_cross_cutting else cases.own).append(summary)
    return points


def servers(scope: Scope) -> list[ColumnLabel]:
    """The columns that answered a case of the API. Tools that only read models are left out."""
    unasked, tallies = {Outcome.INAPPLICABLE, Outcome.UNTESTED}, outcomes(scope, api_cases(scope))
    return [label for label in scope.tested if tallies[str(label)].keys() - unasked]


def as_rows(scope: Scope) -> list[list[str]]:
    """Header row first. The cross-cutting cases have a row of their own under each point."""
    labels = [*map(str, servers(scope))]
    rows = [["conformance point", "cases", *labels]]
    for point, (own, cross_cutting) in by_point(scope).items():
        for title, cases in ((str(point), own), (f"{point}: A.7", cross_cutting)):
            tallies = outcomes(scope, cases)
            if cases or cases is own:
                rows.append([title, str(len(cases)), *(tally_in_words(tallies[e]) for e in labels)])
    return rows


def as_data(scope: Scope) -> list[dict[str, Any]]:
    def part(cases: Sequence[Summary]) -> dict[str, Any]:
        return {"cases": [case.id for case in cases], "outcomes": outcomes_as_data(scope, cases)}

    return [
        {"point": str(point), **part(own), "cross_cutting": part(cross_cutting)}
        for point, (own, cross_cutting) in by_point(scope).items()
    ]


def tables(scope: Scope) -> list[Table]:
    if not servers(scope):
        return []
    (_, _, *labels), *rows = as_rows(scope)
    return [Table("The API, by conformance point", NOTICE, ["Point", "Cases", *labels], rows)]
