"""What a sitting leaves out, and that it never leaves out what was not read."""

import pytest

from desk import REVIEWER, UNRESOLVED, VALID
from forgery import stored
from review_support import page, screen, sitting_at
from svt.errors import Refusal
from svt.ledger.gate import signature_holds
from svt.records.review import Confirmation, Dispute
from svt.review.count import count_words
from svt.review.quoting import in_context

PREMISE = "This document defines kilns."
QUOTES = {
    "scope": PREMISE,
    "locked": "If a door is locked, then it is not open.",
    "half": "it is not open",
    "one-door": "A kiln must have one door.",
    "window": "It may have a window.",
}


@pytest.fixture
def desk(shelved):
    citations = [{"id": id_, "document": "oven", "quote": quote} for id_, quote in QUOTES.items()]
    own = {"a": "one-door", "b": "locked", "c": "window", "d": "one-door"}
    cases = [{"id": id_, "grounds": [ground, "scope"]} for id_, ground in own.items()]
    shelved("testcase", "import", shelved.case_file(*cases, citations=citations))
    return shelved


def test_claims_come_by_clause_and_then_by_sentence_each_on_a_row_of_its_own(desk):
    with sitting_at(desk) as sitting:
        assert [claim.id for claim in sitting.claims] == ["b", "a", "d", "c"]
        sitting.confirm(sitting.row(1))
        lines = screen(sitting, sitting.row(2)).split("\n")
    assert "oven 8.1 Kiln · 2 of 3" in lines[0]
    assert [*lines[1:3], lines[-1]] == ["✓ a", "● d", "· c"]


def test_a_shared_premise_comes_first_and_is_left_out_only_once_it_was_read(desk):
    with sitting_at(desk) as sitting:
        first = screen(sitting, sitting.row(0), 79)
        assert first.index(PREMISE) < first.index("is locked") < first.index("Expects")
        sitting.skip(sitting.row(0))
        sitting.dispute(sitting.row(3), "No.")
        assert PREMISE in screen(sitting, sitting.row(1))
        sitting.confirm(sitting.row(1))
        later = screen(sitting, sitting.row(2))
        assert PREMISE not in later and "What of doors?" not in later
        assert "Rests on oven 1 (read earlier)" in later and "A kiln must have one door." in later
        assert PREMISE in screen(sitting, sitting.row(2), whole=True)
        sitting.undo()
        assert PREMISE in screen(sitting, sitting.row(2))
    assert PREMISE in page(desk, "d")


def test_a_premise_that_was_revised_since_it_was_read_is_shown_again(desk):
    with sitting_at(desk) as sitting:
        sitting.confirm(sitting.row(0))
        before = sitting.row(1)
        desk("citation", "set-quote", "--id", "scope", "--quote", "defines kilns")
        with pytest.raises(Refusal, match="revised while you read it"):
            sitting.confirm(before)
        assert "«defines kilns»" in screen(sitting, sitting.row(2))


def test_a_quote_keeps_its_own_sentence_and_loses_its_neighbours(desk):
    desk.add("half", grounds=["half"])
    shown = page(desk, "half")
    assert "If a door is locked, then «it is not open»." in shown
    assert "Kilns get hot" not in shown and "Potters" not in shown
    assert "Potters know this." in page(desk, "half", whole=True)


@pytest.mark.parametrize(
    ("question", "is_shown"),
    [("Must a kiln with a door be accepted?", False), ("Must no kiln be accepted?", True)],
)
def test_the_question_is_dropped_only_if_it_repeats_the_claim(desk, question, is_shown):
    desk("intent", "set-question", "--id", "doors", "--question", question)
    assert (question in page(desk, "a")) == is_shown


def test_shards_share_out_every_claim_once_and_keep_a_clause_whole(desk):
    def counts(shard):
        rows = desk.json("testcase", "count-words", "--by", REVIEWER, "--shard", shard)
        return rows[-1]["claims"] if rows else 0

    before = [counts(f"{n}/7") for n in range(1, 8)]
    assert sorted(filter(None, before)) == [1, 3]
    desk.confirm("a")
    assert [counts(f"{n}/7") for n in range(1, 8)] == [2 if n == 3 else n for n in before]
    assert "I from 1 to N" in desk("review", "--by", REVIEWER, "--shard", "3/2", exits=2).stderr


def test_the_count_is_of_the_words_on_the_screen(desk):
    (row, _) = desk.json("testcase", "count-words", "--testcase", "b")
    line_numbers, place_in_group = VALID.count("\n"), len(["1", "of", "1"])
    assert row["words"] == count_words([page(desk, "b")]) - line_numbers - place_in_group
    assert count_words(["«A kiln» { x = 0.3; } ──"]) == 4


def test_nothing_on_a_blind_row_gives_the_expectation_away(desk):
    told = {"description": "Telltale.", "caution": "Telltale.", "places": ["model.sysml:3"]}
    told |= {"contested": {"kind": "open-issue", "reference": "Telltale"}}
    desk("citation", "set-rationale", "--id", "one-door", "--rationale", "Telltale.")
    for id_ in ("telltale-1", "telltale-2"):
        twin = {"model.sysml": VALID + "// Telltale\n"}
        desk.add(id_, UNRESOLVED, expected="violated", grounds=["one-door"], twin=twin, **told)
    with sitting_at(desk, blind=True) as sitting:
        row = sitting.row([claim.id for claim in sitting.claims].index("telltale-1"))
        shown = screen(sitting, row, whole=True)
        assert "telltale" not in shown.lower() and "▶" not in shown and "Missing" in shown
        for refused in (lambda: sitting.confirm(row), lambda: sitting.jump("telltale", 0)):
            with pytest.raises(Refusal):
                refused()
        sitting.answer_blind(row, "accepted")
        sitting.answer_blind(row, "rejected")
        assert PREMISE not in screen(sitting, sitting.row(0), whole=True)
    with sitting_at(desk, blind=True) as sitting:
        sitting.dispute(sitting.row(row.position), "It looks valid.")
    assert stored(desk, Dispute)[0].blind_answer == "accepted"


def test_a_blind_answer_to_an_earlier_wording_is_not_recorded(desk):
    with sitting_at(desk, blind=True) as sitting:
        sitting.answer_blind(sitting.row(0), "accepted")
        desk.add("b", UNRESOLVED, grounds=["locked"])
        sitting.confirm(sitting.row(0))
    assert stored(desk, Confirmation)[0].blind_answer is None


def test_a_signature_covers_the_blind_answer_and_the_browser(desk, keys):
    with sitting_at(desk) as sitting:
        reviewer = sitting.reviewer.admitted(sitting.reviewer.ledger, REVIEWER, keys / "tess", True)
        act = reviewer.confirm(sitting.claims[0], blind_answer="rejected")
    assert signature_holds(act) and act.from_browser
    for change in ({"blind_answer": "accepted"}, {"blind_answer": None}, {"from_browser": False}):
        assert not signature_holds(act.but(**change))
    desk("verify")


def test_a_proposed_edit_changes_nothing_until_someone_imports_it(desk, tmp_path):
    with sitting_at(desk) as sitting:
        row = sitting.row(0)
        text = sitting.reviewer.case_file(row.brief.claim)
        for faulty, problem in (
            (text, "changes nothing"),
            (text.replace("id: b", "id: other"), "and no other"),
            ("cases: [", "case.yaml"),
            (text + "# T\udcfcr", "not UTF-8"),
        ):
            with pytest.raises(Refusal, match=problem):
                sitting.dispute(row, "Why not.", faulty)
        sitting.dispute(row, "A better name.", text.replace("Door", "Hatch"))
    shown = desk.json("testcase", "show", "--id", "b")
    assert shown["status"] == "disputed" and "Hatch" not in desk("testcase", "export").stdout
    assert "svt testcase proposal --id b" in desk("run", "--testcase", "b", exits=2).stderr
    assert "no open dispute" in desk("testcase", "proposal", "--id", "a", exits=2).stderr
    (tmp_path / "b.yaml").write_text(desk("testcase", "proposal", "--id", "b").stdout)
    desk("testcase", "import", "--update", tmp_path / "b.yaml")
    desk("testcase", "settle", "--id", "b", "--by", "Otto Fictional")
    assert "+2     part def Hatch;" in page(desk, "b")
    assert REVIEWER in desk("testcase", "export", "--id", "b").stdout
    desk("verify")


def test_a_draft_from_before_a_revision_is_set_aside_and_cannot_undo_it(desk):
    with sitting_at(desk) as sitting:
        edit = sitting.case_file(sitting.row(0), None)
        edit = edit._replace(text=edit.text.replace("Door", "Hatch"))
        assert sitting.case_file(sitting.row(0), edit) == edit
        desk.add("b", grounds=["locked"], description="Revised.")
        fresh, _, aside = sitting.case_file(sitting.row(0), edit).text.partition("\n# ")
    assert "Revised." in fresh and "Hatch" not in fresh and "Hatch" in aside


def test_a_claim_that_someone_else_answered_meanwhile_is_not_confirmed_twice(desk):
    with sitting_at(desk) as sitting:
        row = sitting.row(0)
        desk.confirm("b", by="Otto Fictional")
        assert sitting.row(0) is None
        sitting.confirm(row)
        with pytest.raises(Refusal, match="already confirmed"):
            sitting.confirm(row)


@pytest.mark.parametrize(
    ("caution", "is_shown"),
    [
        ("A tool that only warns cannot pass.", True),
        ("The Pilot accepts this. It reports nothing.", False),
        ("Every tool rejects this.", False),
        ("Two of three implementations fail here.", False),
    ],
)
def test_a_caution_about_what_tools_did_is_held_back_whole(desk, caution, is_shown):
    desk.add("a", grounds=["one-door"], caution=caution)
    assert ("Caution" in page(desk, "a")) == is_shown


@pytest.mark.parametrize(
    ("before", "quote", "after", "shown"),
    [
        ("Far. If hot, wait. ", "Otherwise, go.", " Next.", "If hot, wait. «Otherwise, go.»"),
        ("Far.\nprotected\n", "A level.", "\nNext.", "protected\n«A level.»"),
        ("Far. It must not:\n• ", "open", ".\nNext.", "It must not:\n• «open»."),
        ("Far.\ncheckKiln\n", "As follows:", "\nFirst.\nSecond.", "«As follows:» First. …"),
        ("Loop : Node =\n'loop'\n", "Body", "\n'until'", "Loop : Node = … «Body» …"),
        ("Old = X\n", "New = Y", "\nNext : Z =", "«New = Y»"),
    ],
)
def test_a_quote_keeps_the_context_that_it_depends_on(before, quote, after, shown):
    pieces = [("around", before), ("quoted", quote), ("around", after)]
    assert in_context(pieces, whole=False).plain == shown
