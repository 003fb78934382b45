"""The words and facts that the Markdown report and the page share."""

import pytest

from desk import REVIEWER
from svt.ledger.ledger import Ledger
from svt.records.claims import Case, CaseRevision
from svt.records.results import Cell, Column, Mark
from svt.records.review import Manner
from svt.records.standing import standing_of
from svt.reports import wording
from svt.reports.disputes import disputes_of

OTHER = "Otto Fictional"


def cell(outcome, actual, reason="", marks=()):
    return Cell("case", Column("v"), outcome, actual, reason, marks, method="structural-check")


def test_a_change_says_accepted_and_rejected_with_its_reason():
    before, after = cell("passed", "violated"), cell("failed", "clean", "it let it by")
    said = "passed (rejected) → failed (accepted): it let it by"
    assert wording.change_in_words(before, after) == said


def test_only_an_unstable_reason_is_respelt():
    reason = "its runs disagree: passed clean; failed violated"
    unstable = cell("cantTell", None, reason, (Mark.UNSTABLE,))
    assert wording.reason_in_words(unstable).endswith("passed accepted; failed rejected")
    assert wording.reason_in_words(cell("failed", "violated", "not clean")) == "not clean"


@pytest.mark.parametrize("manner", Manner)
def test_every_manner_is_explained_and_says_whether_it_is_signed(manner):
    assert manner in wording.MANNER_MEANINGS
    assert wording.manner_in_words(manner).startswith("unsigned") == (manner != Manner.SIGNED)


def test_a_caution_is_credited_as_its_case_is():
    case = CaseRevision(of="c", description="-", intent="i", method="structural-check")
    by_model = case.but(model_written=True)
    assert [*map(wording.caution_label, (case, by_model, by_model.but(authors=(OTHER,))))] == [
        "Caution",
        "Caution (model-written)",
        "Caution (may be model-written)",
    ]


def test_every_dispute_is_told_with_how_it_ended(desk):
    desk.add("kiln")
    for verb, by, *words in [
        ("dispute", REVIEWER, "--reason", "First."),
        ("settle", OTHER, "--note", "It stands."),
        ("dispute", OTHER, "--reason", "Second."),
        ("withdraw", OTHER),
        ("dispute", REVIEWER, "--reason", "Third."),
    ]:
        desk("testcase", verb, "--id", "kiln", "--by", by, *words)
    with Ledger(desk.root) as ledger:
        found = disputes_of(ledger.store, standing_of(ledger.store, Case(id="kiln").key))
    assert [(e.by, e.reason, e.ending and e.ending[:2]) for e in found] == [
        (REVIEWER, "First.", ("settled", OTHER)),
        (OTHER, "Second.", ("withdrawn", OTHER)),
        (REVIEWER, "Third.", None),
    ]
    settled = found[0].ending
    assert str(settled) == f"Settled by {OTHER} on {settled.time[:10]}: It stands."
