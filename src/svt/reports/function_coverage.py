"""Which functions of the Kernel Function Library have cases, and why the others have none."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from svt.ledger.summaries import Summary
from svt.records.base import id_in
from svt.records.claims import Claim
from svt.reports import used_tokens
from svt.reports.coverage import (
    case_names,
    outcomes_as_data,
    state_in_words,
    state_of,
    with_outcomes,
)
from svt.results.scope import Scope
from svt.specs.functions import DOCUMENT, Function, catalogue, declared_in

_PACKAGE_CLAUSE = re.compile(r"(?<![\d.])9\.4\.\d+")
_OPERATORS = {"collect": ".{", "select": ".?", "array#": "#", "cartesian+": "+", "cartesian-": "-"}
"""For the functions whose operator is spelt otherwise than their name."""


class FunctionCoverage(NamedTuple):
    """`open_cases` are those of its cases that have no expectation."""

    function: Function
    cases: Sequence[Summary]
    open_cases: Sequence[Summary]

    @property
    def reason(self) -> str | None:
        return None if self.cases else self.function.reason


@cache
def _by_clause() -> Mapping[tuple[str, str], Function]:
    return {(function.package_clause, function.name): function for function in catalogue()}


def cited_functions(claim: Claim) -> Iterator[Function]:
    """Those whose declarations it quotes. A quote from several packages could mean any."""
    for citation in (source.citation for source in claim.sources):
        clauses = set(_PACKAGE_CLAUSE.findall(citation.section))
        if len(clauses) == 1 and id_in(citation.document) == DOCUMENT:
            keys = ((min(clauses), name) for name in declared_in(citation.quote))
            yield from filter(None, map(_by_clause().get, keys))


def credited(claim: Claim, files: Mapping[str, bytes]) -> set[Function]:
    """The cited functions that the model or the expression uses."""
    texts = [claim.case.expression or "", *(text for _, text in used_tokens.models_in(files))]
    used = {name for text in texts for name in used_tokens.names_and_operators_in(text)}
    return {f for f in cited_functions(claim) if f.name in used or _OPERATORS.get(f.name) in used}


def by_function(scope: Scope) -> list[FunctionCoverage]:
    cases: dict[Function, list[Summary]] = defaultdict(list)
    open_cases = set()
    for summary in scope.live:
        claim = scope.claim(summary.key)
        if any(cited_functions(claim)):
            for function in credited(claim, scope.ledger.files_of(claim)):
                cases[function].append(summary)
            if not claim.case.has_expectation:
                open_cases.add(summary)
    return [
        FunctionCoverage(f, cases[f], [case for case in cases[f] if case in open_cases])
        for f in catalogue()
    ]


def totals(rows: Sequence[FunctionCoverage]) -> dict[str, int]:
    return {
        "functions": len(rows),
        "with_cases": sum(bool(row.cases) for row in rows),
        "confirmed": sum(state_of(row.cases) == "confirmed" for row in rows),
        "only_open_cases": sum(0 < len(row.cases) == len(row.open_cases) for row in rows),
        "with_reason": sum(bool(row.reason) for row in rows),
        "with_neither": sum(not (row.cases or row.reason) for row in rows),
    }


def totals_in_words(rows: Sequence[FunctionCoverage]) -> str:
    return (
        "{functions} library functions and operators: {with_cases} with cases"
        " ({confirmed} confirmed, {only_open_cases} with no expectation),"
        " {with_reason} with a reason for none, {with_neither} with neither"
    ).format(**totals(rows))


def as_data(scope: Scope) -> dict[str, Any]:
    rows = by_function(scope)
    return {
        "totals": totals(rows),
        "functions": [
            {
                "function": str(row.function),
                "clause": row.function.clause,
                "page": row.function.page,
                "abstract": row.function.is_abstract,
                "state": state_of(row.cases),
                "cases": [case.id for case in row.cases],
                "open_cases": [case.id for case in row.open_cases],
                "reason": row.reason,
                "outcomes": outcomes_as_data(scope, row.cases),
            }
            for row in rows
        ],
    }


def as_rows(scope: Scope, rows: Sequence[FunctionCoverage], *, as_stored: bool) -> list[list[str]]:
    def words(row: FunctionCoverage) -> list[str]:
        state = state_in_words(state_of(row.cases), as_stored=as_stored)
        return [str(row.function), state, str(len(row.cases))]

    titles = ["function", "state", "cases"]
    table = with_outcomes(scope, titles, [(words(row), row.cases) for row in rows])
    last = ["its cases, or why none (model-written)"]
    last += (row.reason or case_names(row.cases) for row in rows)
    return [[*line, text] for line, text in zip(table, last, strict=True)]
