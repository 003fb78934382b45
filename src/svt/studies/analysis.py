"""A study's analysis, as plain data. The same ledger gives the same figures."""

import dataclasses
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from statistics import mean
from typing import Any

from svt.ledger.ledger import Ledger
from svt.records.base import Key, id_in
from svt.records.studies import Plan
from svt.studies import paired, plans
from svt.studies.evidence import StudyEvidence
from svt.studies.plans import CONTROL, TREATMENT

CONFIRMATORY, EXPLORATORY = "confirmatory", "exploratory"
LIMITS = (
    "The ledger proves only the order of its own records. It cannot prove that no trial was seen"
    " before the registration, or when imported answers were made.",
    "The figures by category are descriptive: they are not corrected for their number.",
)


def analyse(ledger: Ledger, history: list[Plan]) -> dict[str, Any]:
    store, evidence = ledger.store, StudyEvidence(ledger, history)
    plan, alpha = evidence.plan, float(evidence.plan.alpha)
    means: dict[str, dict[Key, Fraction]] = {TREATMENT: {}, CONTROL: {}}
    for role, cells in evidence.attempts.items():
        for case, attempts in cells.items():
            if scores := [attempt.score for attempt in attempts if attempt.score is not None]:
                means[role][case] = mean(scores)
    pairs = sorted(means[TREATMENT].keys() & means[CONTROL].keys())

    def compared(cases: Sequence[Key]) -> dict[str, Any]:
        differences = [means[TREATMENT][case] - means[CONTROL][case] for case in cases]
        result = paired.compare(differences, plan.direction, alpha, plan.seed, plan.draws)
        return dataclasses.asdict(result) | {
            f"{role}_mean": float(mean(scores[case] for case in cases)) if cases else None
            for role, scores in means.items()
        }

    data, overall = plans.described(store, history), compared(pairs)
    for described, deviation in zip(data["deviations"], history[1:], strict=True):
        described["results_before_it"] = evidence.not_after(deviation)
    objections = evidence.objections()
    categories = sorted(set(filter(None, evidence.categories.values())))
    if categories and not all(evidence.categories.values()):
        categories.append("")
    return {
        **data,
        "status": EXPLORATORY if objections else CONFIRMATORY,
        "why_exploratory": objections,
        "significant": overall["p"] is not None and overall["p"] <= alpha,
        "overall": overall,
        "categories": [
            {"category": name or None}
            | compared([case for case in pairs if (evidence.categories[case] or "") == name])
            for name in categories
        ],
        "missing": {
            role: dict(Counter(a.why_missing for c in cells.values() for a in c if a.why_missing))
            for role, cells in evidence.attempts.items()
        },
        "unpaired": [id_in(case) for case in sorted(evidence.categories.keys() - set(pairs))],
        "left_out": {id_in(case): why for case, why in evidence.left_out.items()},
        "scores": [
            {"case": id_in(case)} | {role: float(means[role][case]) for role in means}
            for case in pairs
        ],
        "limits": LIMITS,
        "ledger_heads": store.heads(),
    }


def groups(analysis: dict[str, Any]) -> list[tuple[str, dict[str, Any]]]:
    """The whole suite and then each category, by name."""
    named = [(row["category"] or "no category", row) for row in analysis["categories"]]
    return [("all cases", analysis["overall"]), *named]


def interval_name(analysis: dict[str, Any]) -> str:
    return f"{100 - 200 * analysis['alpha']:g}% BCa interval"
