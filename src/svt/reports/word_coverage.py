"""Which reserved words are in a valid model whose meaning a case checks."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from svt.ledger.summaries import Summary
from svt.methods import method_named
from svt.reports import used_tokens
from svt.reports.coverage import (
    case_names,
    outcomes_as_data,
    state_in_words,
    state_of,
    with_outcomes,
)
from svt.results.scope import Scope
from svt_adapters.model.tokens import RESERVED

_NOTATIONS = {".kerml": "KerML", ".sysml": "SysML"}
# The grammars use it as a keyword, but neither specification lists it as reserved.
_UNLISTED = {"new"}


class WordCoverage(NamedTuple):
    notation: str
    word: str
    cases: Sequence[Summary]


def by_word(scope: Scope) -> list[WordCoverage]:
    """In a valid model, a reserved word without quotes can only be a keyword."""
    cases = defaultdict(list)
    for summary in scope.live:
        if not method_named(summary.method).checks_meaning:
            continue
        if (claim := scope.claim(summary.key)).case.has_expectation:
            models = used_tokens.models_in(scope.ledger.files_of(claim))
            for key in {(suffix, w) for suffix, text in models for w in used_tokens.words_in(text)}:
                cases[key].append(summary)
    return [
        WordCoverage(notation, word, cases[suffix, word])
        for suffix, notation in _NOTATIONS.items()
        for word in sorted(RESERVED[suffix] - _UNLISTED)
    ]


def totals(rows: Sequence[WordCoverage]) -> dict[str, dict[str, int]]:
    """By notation."""
    found = {}
    for notation in _NOTATIONS.values():
        own = [row for row in rows if row.notation == notation]
        found[notation] = {
            "words": len(own),
            "with_cases": sum(bool(row.cases) for row in own),
            "confirmed": sum(state_of(row.cases) == "confirmed" for row in own),
            "with_no_case": sum(not row.cases for row in own),
        }
    return found


def totals_in_words(rows: Sequence[WordCoverage]) -> Iterator[str]:
    for notation, counts in totals(rows).items():
        yield (
            "{words} reserved words of {notation}: {with_cases} in a model whose meaning is checked"
            " ({confirmed} confirmed), {with_no_case} in none"
        ).format(notation=notation, **counts)


def as_data(scope: Scope) -> dict[str, Any]:
    rows = by_word(scope)
    return {
        "totals": totals(rows),
        "words": [
            {
                "notation": row.notation,
                "word": row.word,
                "state": state_of(row.cases),
                "cases": [case.id for case in row.cases],
                "outcomes": outcomes_as_data(scope, row.cases),
            }
            for row in rows
        ],
    }


def as_rows(scope: Scope, rows: Sequence[WordCoverage], *, as_stored: bool) -> list[list[str]]:
    def words(row: WordCoverage) -> list[str]:
        state = state_in_words(state_of(row.cases), as_stored=as_stored)
        return [row.notation, row.word, state, str(len(row.cases))]

    titles = ["notation", "word", "state", "cases"]
    table = with_outcomes(scope, titles, [(words(row), row.cases) for row in rows])
    last = ["its cases", *(case_names(row.cases) for row in rows)]
    return [[*line, text] for line, text in zip(table, last, strict=True)]
