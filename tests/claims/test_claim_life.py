"""A confirmation holds for one exact claim, and only a confirmed claim is recorded."""

import pytest

from desk import REVIEWER, UNRESOLVED, VALID

RUN = ("run", "--testcase", "one", "--implementation", "mini")
NEGATIVE = {
    "expected": "violated",
    "phase": "resolution",
    "places": ["model.sysml:3"],
    "twin": {"model.sysml": VALID},
}


def status(desk):
    return desk.json("testcase", "show", "--id", "one")["status"]


def test_an_unconfirmed_claim_is_refused_by_name_and_skipped_in_a_batch(desk):
    desk.add("one")
    assert "is not confirmed" in desk(*RUN, exits=2).stderr
    assert "svt review" in desk("run", "--all", exits=2).stderr
    desk.add("other", confirmed=True)
    for choice in (["--all"], ["--testcase", "o*"]):
        result = desk("run", *choice, "--implementation", "mini")
        assert "skipped 1 unconfirmed claim" in result.stderr
        assert len(result.stdout.splitlines()) == 1


@pytest.mark.parametrize(
    ("edit", "change"),
    [
        (
            ("testcase", "set-expected", "--id=one", "--expected=violated"),
            "expected: clean -> violated",
        ),
        (("testcase", "set-description", "--id=one", "--description=Other."), "description"),
        (("citation", "set-quote", "--id=door", "--quote=Other words."), "citation: quote"),
        (("citation", "set-page", "--id=door", "--page=2"), "citation: page"),
        (("intent", "set-question", "--id=doors", "--question=Why?"), "question"),
    ],
)
def test_an_edit_voids_the_confirmation_and_takes_its_runs_out_of_the_counts(desk, edit, change):
    desk.add("one", confirmed=True)
    desk(*RUN)
    assert f"voids {REVIEWER}'s confirmation of one ({change}" in desk(*edit).stderr
    assert f"changed after {REVIEWER} confirmed it ({change}" in desk(*RUN, exits=2).stderr
    assert desk.json("report")["passed"] == 0
    assert [each["superseded"] for each in desk.json("testrun", "list")] == [True]
    desk("verify")


@pytest.mark.parametrize(
    "change",
    [
        {"files": {"model.sysml": UNRESOLVED + "\n"}},
        {"files": {"model.sysml": UNRESOLVED, "more.sysml": ""}},
        {"twin": {"model.sysml": VALID + "\n"}},
        {"phase": "validation"},
        {"places": ["model.sysml:2-3"]},
        {"warning_suffices": True},
        {"prior_state": "cold"},
    ],
    ids=str,
)
def test_every_part_of_a_claim_is_in_its_digest(desk, change):
    desk.add("one", UNRESOLVED, confirmed=True, **NEGATIVE)
    desk.add("one", UNRESOLVED, **NEGATIVE | change)
    assert status(desk) == "unconfirmed"


def test_what_no_reviewer_judges_voids_nothing(desk):
    desk.add("one", confirmed=True)
    desk("citation", "set-rationale", "--id", "door", "--rationale", "Doors matter.")
    desk.add("one", category="kilns")
    assert status(desk) == "confirmed"


def test_a_confirmation_holds_again_once_the_claim_is_the_same_again(desk):
    desk.add("one", confirmed=True)
    desk(*RUN)
    desk.add("one", UNRESOLVED)
    desk.add("one", VALID)
    assert desk.json("report")["passed"] == 1
    assert desk("verify").stdout == "VERDICT: PASS\n"


def test_a_fixture_edited_on_disk_is_neither_run_nor_confirmed(desk):
    desk.add("one", confirmed=True)
    (desk.root / "ledger/fixtures/one/model.sysml").write_text(UNRESOLVED)
    before = desk.files()
    for command in (RUN, ("testcase", "validate", "--id", "one", "--by", REVIEWER)):
        assert "ledger/fixtures/one/model.sysml" in desk(*command, exits=2).stderr
    assert desk.files() == before


def test_a_draft_can_be_tried_but_not_confirmed_until_it_is_cited(desk):
    desk.add("one", grounds=None)
    assert desk.run(verb="try")[0]["outcome"] == "passed"
    assert (
        "no citation" in desk("testcase", "confirm", "--id=one", "--by", REVIEWER, exits=2).stderr
    )
    desk("testcase", "ground", "--id", "one", "--grounds", "door")
    desk.confirm("one")
    assert status(desk) == "confirmed"


def test_a_dispute_outlasts_revisions_and_ends_when_a_person_settles_it(desk):
    desk.add("one", confirmed=True)
    desk(*RUN)
    desk("testcase", "dispute", "--id", "one", "--by", "Otto Fictional", "--reason", "Misread.")
    assert "disputed by Otto Fictional: Misread." in desk(*RUN, exits=2).stderr
    assert sum(desk.json("report").values()) == 0
    desk.add("one", category="kilns")
    assert status(desk) == "disputed"
    desk("testcase", "settle", "--id", "one", "--by", "ChatGPT", exits=2)
    desk("testcase", "settle", "--id", "one", "--by", REVIEWER)
    assert desk.json("report")["passed"] == 1


def test_a_withdrawn_confirmation_takes_the_runs_out_of_the_counts(desk):
    desk.add("one", confirmed=True)
    desk(*RUN)
    desk("testcase", "withdraw", "--id", "one", "--by", "Otto Fictional", exits=2)
    desk("testcase", "withdraw", "--id", "one", "--by", REVIEWER)
    assert (status(desk), desk.json("report")["passed"]) == ("unconfirmed", 0)


def test_a_retired_case_leaves_runs_and_counts_but_not_the_ledger(desk):
    desk.add("one", confirmed=True)
    desk(*RUN)
    desk("testcase", "retire", "--id", "one", "--reason", "Replaced.")
    assert "is retired" in desk(*RUN, exits=2).stderr
    assert sum(desk.json("report").values()) == 0
    assert len(desk.json("testrun", "list", "--testcase", "one")) == 1


@pytest.mark.parametrize("name", ["Claude Code", ""])
def test_only_a_person_confirms(desk, name):
    desk.add("one")
    before = desk.files()
    desk("testcase", "validate", "--id", "one", "--by", name, exits=2)
    assert desk.files() == before


def test_a_confirmation_says_who_and_how(desk):
    desk.add("one")
    desk.confirm("one", by="测试者")
    (said,) = desk.json("testcase", "show", "--id", "one")["confirmations"]
    assert (said["by"], said["manner"]) == ("测试者", "scripted")
    desk("verify")


def test_a_second_spelling_of_a_known_person_is_refused(desk):
    desk.add("one", confirmed=True)
    refused = desk("testcase", "confirm", "--id", "one", "--by", REVIEWER.lower(), exits=2)
    assert "second spelling" in refused.stderr


def test_a_suite_is_frozen_and_a_revised_claim_drops_out(desk):
    for each in ("one", "two"):
        desk.add(each, confirmed=True)
    desk("suite", "add", "--id", "first", "--all")
    desk("suite", "add", "--id", "First", "--all", exits=2)
    desk.add("two", description="Other.", confirmed=True)
    desk.add("three", confirmed=True)
    result = desk("run", "--suite", "first", "--implementation", "mini")
    assert len(result.stdout.splitlines()) == 1
    assert "left out: two" in result.stderr
    assert "the suite leaves out 1 case (no category 1); --all runs" in result.stderr
