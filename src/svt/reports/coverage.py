"""Which validate rules have must-reject cases, and which have none."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from svt.ledger.summaries import Summary
from svt.methods import method_named
from svt.records.sources import exemptions
from svt.records.standing import Status
from svt.reports.clauses import ClauseRef, clause_of
from svt.reports.wording import NO_CASE, tally_as_data, tally_in_signs
from svt.results.scope import Scope
from svt.specs.rules import Rule, catalogue
from svt.text import one_line

_NAMED = 3
_STORED_NO_CASE = "untested"
"""JSON and piped output say this of a rule with no case, because programs rely on it."""


@dataclass(frozen=True)
class RuleCoverage:
    """`cases` are the live must-reject cases that cite the rule."""

    rule: Rule
    cases: tuple[Summary, ...]
    exemption: str | None

    @property
    def state(self) -> str:
        return state_of(self.cases)


@dataclass(frozen=True)
class ClauseCoverage:
    """`cases` are all the live cases under the clause, whether or not they cite a rule."""

    clause: ClauseRef
    rules: tuple[RuleCoverage, ...]
    cases: tuple[Summary, ...]

    @property
    def totals(self) -> dict[str, int]:
        return totals(self.rules)


def state_of(cases: Sequence[Summary]) -> str:
    """Of whatever these cases cover."""
    if any(summary.status is Status.CONFIRMED for summary in cases):
        return "confirmed"
    return "unconfirmed" if cases else _STORED_NO_CASE


def case_names(cases: Sequence[Summary]) -> str:
    """The first few. JSON has them all."""
    names, rest = ", ".join(case.id for case in cases[:_NAMED]), len(cases[_NAMED:])
    return f"{names} and {rest:,} more" if rest else names


def totals(rules: Sequence[RuleCoverage]) -> dict[str, int]:
    states = Counter(covered.state for covered in rules)
    return {
        "rules_total": states.total(),
        "rules_with_cases": states["confirmed"] + states["unconfirmed"],
        "rules_confirmed": states["confirmed"],
        "rules_not_expressible": sum(bool(r.exemption) and not r.cases for r in rules),
        "rules_untested": states[_STORED_NO_CASE],
    }


def exemption_reasons(scope: Scope) -> dict[str, str]:
    """By rule. A reason may say what tools did, so a vendor's copy leaves it out."""
    return {
        name: "the full report says why." if scope.hides_other_tools else exemption.reason
        for name, exemption in exemptions(scope.ledger.store).items()
    }


def coverage(scope: Scope) -> list[ClauseCoverage]:
    of_rule, of_clause = defaultdict(list), defaultdict(list)
    for summary in scope.live:
        claim = scope.claim(summary.key)
        of_clause[clause_of(claim)].append(summary)
        for rule in method_named(claim.case.method).rules_tested(claim):
            of_rule[rule].append(summary)
    reasons = exemption_reasons(scope)
    rules = defaultdict(list)
    for entry in catalogue():
        if entry.kind == "validate":
            covered = RuleCoverage(entry, tuple(of_rule[entry.name]), reasons.get(entry.name))
            rules[ClauseRef.of(entry.document, entry.clause)].append(covered)
    return [
        ClauseCoverage(clause, tuple(rules[clause]), tuple(of_clause[clause]))
        for clause in sorted({*rules, *of_clause})
    ]


def outcomes(scope: Scope, cases: Sequence[Summary]) -> dict[str, Counter[str]]:
    """How each tested column does on these cases."""
    return {
        str(heading): Counter(scope.cell(case.key, heading.column).counted_as for case in cases)
        for heading in scope.tested
    }


def outcomes_as_data(scope: Scope, cases: Sequence[Summary]) -> dict[str, Any]:
    return {name: tally_as_data(tally) for name, tally in outcomes(scope, cases).items()}


def as_json(scope: Scope, clauses: Sequence[ClauseCoverage]) -> dict[str, Any]:
    return {
        **totals([rule for group in clauses for rule in group.rules]),
        "cases": len(scope.live),
        "trial": scope.trial,
        "clauses": [
            {
                "document": group.clause.document,
                "clause": group.clause.number,
                "title": group.clause.title,
                **group.totals,
                "cases": [case.id for case in group.cases],
                "outcomes": outcomes_as_data(scope, group.cases),
                "rules": [
                    {
                        "rule": covered.rule.name,
                        "clause": covered.rule.clause,
                        "page": covered.rule.page,
                        "state": covered.state,
                        "cases": [case.id for case in covered.cases],
                        "reason": covered.exemption,
                        "outcomes": outcomes_as_data(scope, covered.cases),
                    }
                    for covered in group.rules
                ],
            }
            for group in clauses
        ],
    }


def state_in_words(state: str, *, as_stored: bool) -> str:
    """Of a rule, a production, a function or a word."""
    return NO_CASE if state == _STORED_NO_CASE and not as_stored else state


def as_rows(
    scope: Scope, clauses: Sequence[ClauseCoverage], *, by_rule: bool, as_stored: bool
) -> list[list[str]]:
    """A table for the terminal, header row first."""
    if by_rule:
        titles = ["rule", "clause", "state"]
        rows = [
            ([r.rule.name, r.rule.clause, state_in_words(r.state, as_stored=as_stored)], r.cases)
            for c in clauses
            for r in c.rules
        ]
    else:
        no_case = state_in_words(_STORED_NO_CASE, as_stored=as_stored)
        counts = ["rules", "with cases", "confirmed", "inexpressible", no_case, "cases"]
        titles = ["clause", *counts]
        rows = [
            ([str(c.clause)[:44], *map(str, (*c.totals.values(), len(c.cases)))], c.cases)
            for c in clauses
        ]
    return with_outcomes(scope, titles, rows)


def with_outcomes(
    scope: Scope, titles: Sequence[str], rows: Iterable[tuple[Sequence[str], Sequence[Summary]]]
) -> list[list[str]]:
    """Each row's words, and then how each tested column does on its cases."""
    return [
        [*titles, *(one_line(str(column)) for column in scope.tested)],
        *([*words, *map(tally_in_signs, outcomes(scope, cases).values())] for words, cases in rows),
    ]


def totals_in_words(clauses: Sequence[ClauseCoverage], *, as_stored: bool) -> str:
    no_case = _STORED_NO_CASE if as_stored else f"with {NO_CASE}"
    return (
        "{rules_total} validate rules: {rules_with_cases} with cases"
        " ({rules_confirmed} confirmed), {rules_untested} {no_case}"
        " (text cannot violate {rules_not_expressible} of them, though an export can)"
    ).format(no_case=no_case, **totals([rule for clause in clauses for rule in clause.rules]))
