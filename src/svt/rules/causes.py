"""Groups a tool's failed rules by their likely cause: one missing relationship breaks several."""

from collections import defaultdict
from typing import NamedTuple

from svt.ocl.findings import Findings, Violation
from svt.rules.checking import ToolResults


class RuleGroup(NamedTuple):
    """Rules that are false for the same element, with an example of the first."""

    rules: list[str]
    example: Violation


def causes(results: ToolResults) -> list[RuleGroup]:
    """Constraints go by the element that breaks most of them.

    Derive rules each compare a value of their own, so they share a cause only if they are false
    for exactly the same elements.
    """
    false_for, examples = {}, {}
    for rule in results.rules:
        found = {m: f for m, f in results.evidence_on(rule).items() if isinstance(f, Findings)}
        if violation := next(filter(None, (f.violation for f in found.values())), None):
            examples[rule] = violation
            false_for[rule] = [(model, id_) for model, f in found.items() for id_ in f.false_for]
    sharing: dict[object, list[str]] = defaultdict(list)
    for rule, elements in false_for.items():
        for key in [frozenset(elements)] if rule.startswith("derive") else elements:
            sharing[key].append(rule)
    groups = []
    candidates = [list(rules) for rules in dict.fromkeys(map(tuple, sharing.values()))]
    while candidates:
        largest = max(candidates, key=len)
        # The rule that fails most rarely says most about the cause.
        rules = sorted(largest, key=lambda rule: len(false_for[rule]))
        groups.append(RuleGroup(rules, examples[rules[0]]))
        remaining = ([rule for rule in rules_ if rule not in largest] for rules_ in candidates)
        candidates = list(filter(None, remaining))
    return groups
