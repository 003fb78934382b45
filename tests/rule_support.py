"""Small exports, written out element by element, and the oracle that judges them."""

import json
import os

import pytest

from svt.methods.reference import Unavailable
from svt.methods.rules.judging import judgement_of, obstacle
from svt.running.reference import reference
from svt_adapters.protocol import Detail, Exported

EVERY_DETAIL = frozenset(Detail)


@pytest.fixture(scope="session")
def oracle(real_build):
    real_build("pilot-implementation", "0.57.0")
    try:
        return reference().oracle()
    except Unavailable as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(error.message)


def refs(*ids):
    return [{"@id": each} for each in ids]


def package(**members):
    """The package `P`, as elements by id. Each member is a metaclass, or that and properties."""
    elements = {"P": {"@type": "Package", "declaredName": "P", "ownedRelationship": []}}
    for name, given in members.items():
        kind, properties = given if isinstance(given, tuple) else (given, {})
        elements["P"]["ownedRelationship"] += refs(f"{name}/m")
        elements[f"{name}/m"] = {"@type": "OwningMembership", "ownedRelatedElement": refs(name)}
        elements[name] = {"@type": kind, "declaredName": name, **properties}
    return elements


def as_json(elements):
    return json.dumps([{"@id": id_, **element} for id_, element in elements.items()])


def outcome_of(oracle, rule, export, details=frozenset(), **options):
    content = export if isinstance(export, str) else as_json(export)
    compiled, judging = (
        oracle.rulebook.rule(rule),
        oracle.judging(Exported(content), details, **options),
    )
    return obstacle(oracle, compiled, details) or judgement_of({"m": judging.find(compiled)})
