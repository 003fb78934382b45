"""Cases and their results by category."""

from collections import defaultdict
from typing import Any

from svt.ledger.summaries import Summary
from svt.reports.coverage import outcomes_as_data, with_outcomes
from svt.results.scope import Scope
from svt.text import one_line, plural

_NO_CATEGORY = "(none)"


def by_category(scope: Scope) -> dict[str | None, list[Summary]]:
    """In alphabetical order, and then the cases with no category."""
    cases = defaultdict(list)
    for summary in scope.live:
        cases[summary.category].append(summary)
    return {name: cases[name] for name in sorted(cases, key=lambda n: (n is None, n or ""))}


def as_data(scope: Scope) -> list[dict[str, Any]]:
    return [
        {
            "category": name,
            "cases": [case.id for case in cases],
            "outcomes": outcomes_as_data(scope, cases),
        }
        for name, cases in by_category(scope).items()
    ]


def as_rows(scope: Scope) -> list[list[str]]:
    rows = [
        ([one_line(name or _NO_CATEGORY), str(len(cases))], cases)
        for name, cases in by_category(scope).items()
    ]
    return with_outcomes(scope, ["category", "cases"], rows)


def totals_in_words(scope: Scope) -> str:
    groups = by_category(scope)
    without = len(groups.pop(None, []))
    noun = "category" if len(groups) == 1 else "categories"
    words = f"{plural(len(scope.live) - without, 'case')} in {len(groups):,} {noun}"
    return f"{words}, {without:,} in none" if without else words
