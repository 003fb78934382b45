"""Tests the test: a rule that passes on a tool's exports fails on a mutated one."""

import itertools
from collections import Counter

import pytest

from rules.mutation import Search, exercising, mutable_exports
from slowness import slow
from svt.methods.rules.judging import judgement_of, obstacle
from svt.records.judgement import Outcome
from svt.running.reference import reference

pytestmark = [
    slow,
    pytest.mark.xdist_group("pilot"),
]

TOOLS = ("pilot-implementation", "sysml-toolkit-sdk", "opensysml")
_STARTS, _WALKS = 6, (10, 100, 1000)


def passing(oracle, witnesses):
    judgings = {name: oracle.judging(e, witnesses.details) for name, e in witnesses.models.items()}
    for rule in map(oracle.rulebook.rule, oracle.rulebook.metamodel.rules):
        if not obstacle(oracle, rule, witnesses.details):
            evidence = {name: judging.find(rule) for name, judging in judgings.items()}
            if judgement_of(evidence).outcome is Outcome.PASSED:
                yield rule


def mutation_that_fails(oracle, rule, searches):
    """It is found in memory, and counts only if the export that is written from it fails."""
    for walks, search in itertools.product(_WALKS, searches):
        for changes in search.breaking(walks):
            judging = oracle.judging(search.export.written(changes), search.export.details)
            found = judging.find(rule)
            if judgement_of({"mutated": found}).outcome is Outcome.FAILED:
                assert search.element.id in found.false_for
                return changes
    return None


def test_every_rule_that_passes_fails_on_a_mutated_export(witness_exports):
    oracle, passed = reference().oracle(), set()
    for tool in TOOLS:
        witnesses, mutations = witness_exports(tool), {}
        exports = mutable_exports(witnesses, oracle.library)
        for rule in passing(oracle, witnesses):
            starts = ((export, e) for export in exports for e in exercising(rule, export))
            searches = [Search(rule, *start) for start in itertools.islice(starts, _STARTS)]
            # Inputs that we derive ourselves might make the rule true whatever this tool does.
            if rule.body.name not in passed or any(search.derived for search in searches):
                mutations[rule.body.name] = mutation_that_fails(oracle, rule, searches)
        survivors = {name for name, changes in mutations.items() if not changes}
        sizes = Counter(len(changes) for changes in mutations.values() if changes)
        print(f"\n{tool}: {sizes.total()} of {len(mutations)} rules fail once mutated")
        print(f"by number of changes: {dict(sorted(sizes.items()))}; never: {sorted(survivors)}")
        assert not survivors
        passed |= mutations.keys()
    print(f"in all, {len(passed)} rules pass, and each can fail")
    assert len(passed) > 500
