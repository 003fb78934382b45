"""Tests the test: a rule that passes on a tool's exports fails on a mutated one."""

import itertools
import os
from collections import Counter

import pytest
from rules.mutation import MutableExport, Search, exercising

from svt.methods.rules.judging import judgement_of, obstacle
from svt.records.judgement import Outcome
from svt.running.reference import reference

pytestmark = [
    pytest.mark.skipif(os.environ.get("SVT_FULL") != "1", reason="slow; run: make test-full"),
    pytest.mark.xdist_group("witnesses"),
]

TOOLS = ("pilot-implementation", "sysml-toolkit-sdk", "opensysml")
CANNOT_FAIL = {}
_STARTS, _WALKS = 6, (10, 100)


def passing(oracle, rules, witnesses):
    judgings = {name: oracle.judging(e, witnesses.details) for name, e in witnesses.models.items()}
    for rule in rules:
        if not obstacle(oracle, rule, witnesses.details):
            evidence = {name: judging.find(rule) for name, judging in judgings.items()}
            if judgement_of(evidence).outcome is Outcome.PASSED:
                yield rule


def mutation_that_fails(oracle, rule, exports):
    """It is found in memory, and counts only if the export that is written from it fails."""
    starts = ((export, e) for export in exports for e in exercising(rule, export))
    searches = [Search(rule, *start) for start in itertools.islice(starts, _STARTS)]
    for walks, search in itertools.product(_WALKS, searches):
        for changes in search.breaking(walks):
            judging = oracle.judging(search.export.written(changes), search.export.details)
            found = judging.find(rule)
            if judgement_of({"mutated": found}).outcome is Outcome.FAILED:
                assert search.element.id in found.false_for
                return changes
    return None


def test_every_rule_that_passes_fails_on_a_mutated_export(witness_exports):
    oracle, mutations = reference().oracle(), {}
    rules = [oracle.rulebook.rule(name) for name in oracle.rulebook.metamodel.rules]
    for tool in TOOLS:
        witnesses = witness_exports(tool)
        by_size = sorted(witnesses.models.values(), key=lambda exported: len(exported.content))
        exports = [MutableExport(each, witnesses.details, oracle.library) for each in by_size]
        new = list(passing(oracle, [r for r in rules if r.body.name not in mutations], witnesses))
        mutations |= {rule.body.name: mutation_that_fails(oracle, rule, exports) for rule in new}
        print(f"{tool}: {len(new)} more rules pass")
    survivors = {name for name, changes in mutations.items() if not changes}
    sizes = Counter(len(changes) for changes in mutations.values() if changes)
    print(f"{len(mutations)} rules pass, {sizes.total()} were made to fail, {len(survivors)} not")
    print(f"rules by the number of changes: {dict(sorted(sizes.items()))}")
    assert len(mutations) > len(rules) * 0.8
    assert survivors == CANNOT_FAIL.keys() & mutations.keys()
