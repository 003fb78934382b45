"""A claim's digest covers every field that is not listed as left out."""

from dataclasses import fields, replace

import pytest

from svt.records.base import Form
from svt.records.claims import CaseRevision, Claim, IntentRevision, ResolutionCheck
from svt.records.sources import CitationRevision, Cited, DocumentRevision

CASE = CaseRevision(of="c", description="d", intent="i", method="m", files=("f",))
INTENT = IntentRevision(of="i", question="q?", concerns="admissibility")
CITATION = CitationRevision(of="g", document="d", section="1", page="2", quote="q")
DOCUMENT = DocumentRevision(of="d", number="n", local_path="p", sha256="a")
CHECK = ResolutionCheck(subject="s", relation="typing")
PARTS = (CASE, INTENT, CITATION, DOCUMENT, CHECK)

# Written out here, so that leaving a further field out of the digest takes a second thought.
LEFT_OUT = {
    CaseRevision: {"category", "authors", "model_written", "origin", "licence", "caution"},
    CitationRevision: {"rationale", "rule"},
    DocumentRevision: {"number", "title", "local_path"},
}


def claim_of(case, intent, citation, document, check):
    return Claim(case, intent, (Cited(citation, document),), (check,))


@pytest.mark.parametrize(
    ("part", "field"),
    [
        pytest.param(part, field, id=f"{part.KIND}.{field.name}")
        for part in PARTS
        for field in part.FIELDS
    ],
)
def test_changing_a_field_changes_the_digest_unless_it_is_left_out(part, field):
    value = True if field.form is Form.FLAG else ("other",) if field.many else "other"
    changed = [each.but(**{field.name: value}) if each is part else each for each in PARTS]
    is_judged = field.form is not Form.LINK and field.name not in LEFT_OUT.get(type(part), ())
    assert (claim_of(*changed).digest != claim_of(*PARTS).digest) == is_judged


@pytest.mark.parametrize("part", ["sources", "checks"])
def test_dropping_a_linked_part_changes_the_digest(part):
    assert {each.name for each in fields(Claim)} == {"case", "intent", "sources", "checks"}
    assert replace(claim_of(*PARTS), **{part: ()}).digest != claim_of(*PARTS).digest
