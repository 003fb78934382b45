"""Our evaluator against an independent one, element by element, on the same data."""

import contextlib
import itertools
import random
from collections import Counter, defaultdict

import pytest

from rules.eclipse import Eclipse, NoAnswer
from rules.mutation import NO_ANSWER, Search, exercising, mutable_exports
from slowness import slow
from svt.running.reference import reference

pytestmark = [
    slow,
    pytest.mark.xdist_group("pilot"),
]

PILOT = "pilot-implementation"
AGREE, FAULT = "agree", "differ without a reason"
TOO_LONG = "not compared: too many steps"
_READINGS = [c for n in range(4) for c in itertools.combinations(("closure", "null", "order"), n)]
_ELEMENTS, _EXERCISING, _WALKS = 10, 3, 2


class Comparison:
    def __init__(self, eclipse):
        self._eclipse = eclipse
        self.counts, self.rules, self.faults = Counter(), defaultdict(set), []

    def add(self, rule, export, element, changes=()):
        if rule.body.context not in element.meta.kinds:
            return
        try:
            ours = self._eclipse.encoded(rule.function(element))
        except NO_ANSWER:
            return
        result, theirs = self._result(rule, element, ours, changes)
        if result == FAULT:
            self.faults.append((rule.body.name, export.describe(element), changes, ours, theirs))
        for key in (result, *(["false in both"] if (result, ours) == (AGREE, [False]) else [])):
            self.counts[key] += 1
            self.rules[key].add(rule.body.name)

    def _result(self, rule, element, ours, changes):
        """A difference is put down to a reading only if Eclipse agrees once it follows it."""
        for readings in _READINGS:
            try:
                theirs = self._eclipse.evaluate(rule, element, readings, changes)
            except NoAnswer as why:
                theirs = str(why)
                if theirs == "invalid":
                    continue
                return f"not compared: {why}", theirs
            if rule.derives and rule.derives.is_unique:
                theirs = list(dict.fromkeys(theirs))
            if theirs == ours or (Counter(theirs) == Counter(ours) and not _is_ordered(rule)):
                return f"differ by {' and '.join(readings)}" if readings else AGREE, theirs
        return FAULT, theirs


def _is_ordered(rule):
    return rule.is_ordered and rule.derives.type.ordered


def accepted(eclipse, rulebook):
    for compiled in map(rulebook.compiled, rulebook.metamodel.bodies.values()):
        if compiled.text and not compiled.problem:
            with contextlib.suppress(NoAnswer):
                eclipse.parse(compiled)
                yield compiled


def test_eclipse_ocl_gives_the_same_values_but_for_our_readings(real_build, witness_exports):
    oracle, build, witnesses = reference().oracle(), real_build(PILOT), witness_exports(PILOT)
    exports = mutable_exports(witnesses, oracle.library)
    with build.sandbox() as sandbox:
        eclipse = Eclipse(build.tool, sandbox, oracle.rulebook.metamodel)
        bodies, comparison = list(accepted(eclipse, oracle.rulebook)), Comparison(eclipse)
        rules, starts = [each for each in bodies if not each.body.returns], {}
        for rule in rules:
            found = ((export, e) for export in exports for e in exercising(rule, export))
            telling = list(itertools.islice(found, _EXERCISING))
            every = [(export, e) for export in exports for e in export.of_kind(rule.body.context)]
            sample = random.Random(rule.body.name).sample(every, min(len(every), _ELEMENTS))
            for export, element in dict.fromkeys(telling + sample):
                if rule.body.name not in comparison.rules[TOO_LONG]:
                    comparison.add(rule, export, element)
            starts[rule] = (telling + sample)[:1]
        for rule in rules:
            for export, element in starts[rule]:
                search = Search(rule, export, element)
                walked = [changes for _ in range(_WALKS) for changes, _ in search.walk()]
                for changes in [*walked, *itertools.islice(search.breaking(10), 1)]:
                    with export.changed(changes):
                        comparison.add(rule, export, element, changes)
    print(f"Eclipse accepts {len(rules)} rules and {len(bodies) - len(rules)} operations")
    print(f"it took these operations from us: {', '.join(sorted(eclipse.borrowed))}")
    for result, count in sorted(comparison.counts.items()):
        print(f"{result}: {count:,} evaluations of {len(comparison.rules[result])} rules")
    assert not comparison.faults
    assert len(comparison.rules[AGREE]) > 500
    assert len(comparison.rules["false in both"]) > 300
