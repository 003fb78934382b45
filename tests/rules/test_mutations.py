"""Tests the test: a rule that passes on a tool's exports fails on a mutated one."""

import itertools
import os
from collections import Counter

import pytest
from rules.mutation import Search, exercising, mutable_exports

from svt.methods.rules.judging import judgement_of, obstacle
from svt.records.judgement import Outcome
from svt.running.reference import reference

pytestmark = [
    pytest.mark.skipif(os.environ.get("SVT_FULL") != "1", reason="slow; run: make test-full"),
    pytest.mark.xdist_group("witnesses"),
]

LEAST_PASSING = {"pilot-implementation": 500, "sysml-toolkit-sdk": 300, "opensysml": 100}
CANNOT_FAIL = {
    "validateAssociationStructureIntersection": (
        "It is about the metamodel, where every Association that is a Structure"
        " is an AssociationStructure."
    ),
}
_STARTS, _WALKS = 6, (10, 100, 1000)


def passing(oracle, witnesses):
    judgings = {name: oracle.judging(e, witnesses.details) for name, e in witnesses.models.items()}
    for rule in map(oracle.rulebook.rule, oracle.rulebook.metamodel.rules):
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


@pytest.mark.parametrize("tool", LEAST_PASSING)
def test_every_rule_that_passes_fails_on_a_mutated_export(witness_exports, tool):
    oracle, witnesses = reference().oracle(), witness_exports(tool)
    exports = mutable_exports(witnesses, oracle.library)
    mutations = {
        rule.body.name: mutation_that_fails(oracle, rule, exports)
        for rule in passing(oracle, witnesses)
    }
    survivors = {name for name, changes in mutations.items() if not changes}
    sizes = Counter(len(changes) for changes in mutations.values() if changes)
    print(f"\n{tool}: {len(mutations)} rules pass, and {sizes.total()} fail once mutated")
    print(f"by the number of changes: {dict(sorted(sizes.items()))}; never: {sorted(survivors)}")
    assert len(mutations) >= LEAST_PASSING[tool]
    assert survivors == CANNOT_FAIL.keys() & mutations.keys()
