"""The rules on the real tools' exports of the witness models."""

import contextlib

import pytest

from bench import results
from slowness import slow
from svt.methods.rules.judging import judgement_of, obstacle
from svt.ocl.elements import NoOcl
from svt.ocl.oracle import Oracle
from svt.ocl.shortcuts import SHORTCUTS
from svt.reports.rule_labels import labels
from svt.rules.cases import contested
from svt.running.reference import reference

pytestmark = [
    slow,
    pytest.mark.xdist_group("pilot"),
]
PILOT = "pilot-implementation"


@pytest.mark.parametrize("build", results.TOOLS)
def test_every_failure_has_its_label_and_the_page_its_counts(oracle, witness_exports, build):
    models, details = witness_exports(build.partition("@")[0])
    implementation, version = build.split("@")
    rows = []
    for name in oracle.rulebook.metamodel.rules:
        rule = oracle.rulebook.rule(name)
        judgement = obstacle(oracle, rule, details) or judgement_of(
            {model: oracle.find(rule, export, details) for model, export in models.items()}
        )
        tool = {"implementation": implementation, "version": version}
        rows.append({"rule": name, "outcome": judgement.outcome, **tool})
    own = [label for label in labels() if label.build == build]
    failed = {row["rule"] for row in rows if row["outcome"] == "failed"}
    assert failed == {rule for label in own for rule in label.rules}
    blamed_on_the_text = {r for label in own if label.whose != "tool" for r in label.rules}
    assert blamed_on_the_text <= contested().keys()
    counts = results.rules_table(rows, [build]).splitlines()[-1]
    assert counts in results.split_page("rules")[1], "run: make results PARTS=rules"


def test_each_shortcut_gives_what_its_ocl_gives(oracle, witness_exports):
    """As written, these take exponential time in the library, so each runs one level deep."""
    models, details = witness_exports(PILOT)
    fast = oracle.rulebook
    uml, repairs = reference().metamodel(), reference().repairs
    written = Oracle(uml, repairs, lambda: None, shortcuts=False).rulebook
    compared = dict.fromkeys(SHORTCUTS, 0)

    def compare(name, element, *arguments):
        one, other = (b.compiled(b.metamodel.bodies[name]).function for b in (fast, written))
        assert one(element, *arguments) == other(element, *arguments), (name, element.id)
        compared[name] += 1

    for export in models.values():
        graph = oracle.shared(export, details).export
        for namespace in graph.of_kind("Namespace"):
            with contextlib.suppress(NoOcl):
                compare("Namespace::importedMemberships", namespace, ())
        for type_ in graph.of_kind("Type")[::25]:
            compare("validateNamespaceDistinguishibility", type_)
            compare("Type::inheritedMemberships", type_, (), (), False)
            inheritable = type_.op_inheritableMemberships((), (), False)
            compare("Type::removeRedefinedFeatures", type_, inheritable)
            for feature in type_.feature:
                compare("Type::directionOf", type_, feature)
                compare("Type::directionOfExcluding", type_, feature, ())
    assert all(compared.values()), compared
