"""The page says what the ledger holds, and blames no tool or claim that it should not."""

import re

import pytest
from playwright.sync_api import expect

from desk import REVIEWER, VALID
from page_support import ISSUE, OTHER, cell, names, view
from svt.records.review import Manner

DATE = r"on \d{4}-\d\d-\d\d"


def fact(page, name):
    return page.get_by_role("dialog").locator(f'dt:text-is("{name}") + dd')


@pytest.mark.parametrize("results", ["comparison", "trial"])
def test_answers_differ_whatever_the_outcomes_and_also_on_the_twin_alone(results, request, visit):
    page = visit(request.getfixturevalue(results), "#marked=answers+differ&order=name")
    assert names(page) == ["other-phase", "picky-fails", "twin", "twin-and-other-phase"]
    expect(page.locator('[data-case="twin-and-other-phase"] .sign')).to_have_text(["?", "?"])
    cell(page, "twin-and-other-phase", "picky 1").click()
    expect(fact(page, "Actual")).to_have_text("rejected, and its twin rejected")
    expect(fact(page, "Trial id" if results == "trial" else "Record")).to_be_visible()


def test_a_page_for_one_tool_suspects_only_claims_that_every_tool_fails(two_tools, visit):
    page = visit(view(two_tools, "--implementation", "picky"), "#outcome=failed&order=name")
    assert names(page) == ["both-fail", "picky-fails"]
    page.select_option("[name=marked]", "suspect")
    assert names(page) == ["both-fail"]


def test_cases_with_results_come_before_those_with_none(comparison, visit):
    assert names(visit(comparison))[6:8] == ["whole", "an-unrun-00"]


def test_a_disputed_case_is_withheld_and_shows_why_and_its_output(report, visit):
    page = visit(report, "#outcome=withheld")
    assert names(page) == ["disputed"]
    cell(page, "disputed", "mini 1").click()
    expect(page.locator(".verdict h3")).to_have_text("mini 1: withheld")
    why = page.locator(".verdict dd p")
    open_disputes = [f"{REVIEWER} {DATE}: Misread.", f"{OTHER} {DATE}: Misplaced."]
    expect(why).to_have_text([*map(re.compile, open_disputes)])
    expect(why.last).to_be_in_viewport()
    expect(page.locator(".run pre").first).to_be_visible()
    expect(page.get_by_role("dialog")).not_to_contain_text("untested")


@pytest.mark.parametrize("options", [[], ["--trial"]])
def test_results_are_shown_as_withheld_even_if_no_result_counts(options, desk, visit):
    desk.add("only", confirmed=True)
    desk.run(verb="try" if options else "run")
    desk("testcase", "dispute", "--id", "only", "--by", REVIEWER, "--reason", "Misread.")
    page = visit(view(desk, *options), "#case=only")
    expect(page.locator(".verdict h3")).to_have_text("mini 1: withheld")
    expect(page.locator(".run pre").first).to_be_visible()


def test_every_dispute_is_listed_with_its_date_and_its_end(report, visit):
    page = visit(report, "#view=scope&case=disputed")
    told = [
        f"{OTHER} {DATE}: Too hot. ?Settled by {REVIEWER} {DATE}: It has cooled.",
        f"{REVIEWER} {DATE}: Misread. ?Open.",
        f"{OTHER} {DATE}: Misplaced. ?Open.",
    ]
    for place in (fact(page, "Disputes"), page.locator("#disputes")):
        expect(place.locator("p")).to_have_text([*map(re.compile, told)])


def test_a_superseded_run_is_kept_apart_from_the_claim_as_it_stands(report, visit):
    page = visit(report, "#case=reworded&on=mini+2")
    expect(page.locator(".verdict h3")).to_have_text("mini 2: untested")
    expect(page.get_by_text("No run counts here.")).to_be_visible()
    expect(page.locator(".run:not([open]) .tag")).to_have_text("superseded")


def test_a_finding_and_an_issue_show_only_under_their_own_run(report, visit):
    page = visit(report, "#marked=has+remarks")
    page.get_by_role("button", name="worn").click()
    expect(page.locator(".verdict h3")).to_have_text("mini 2: failed")
    expect(page.locator(".run .note")).to_contain_text(
        ["The tool is at fault. Worn.The maintainers replied: Yes.", "Issue: Issue one"]
    )
    expect(page.get_by_role("link", name="Issue one")).to_have_attribute("href", ISSUE)
    page.get_by_role("dialog").get_by_role("button", name="mini 1").click()
    expect(page.locator(".note")).to_have_count(0)
    page.goto(report.as_uri() + "#marked=has+remarks&tool=mini+1")
    expect(page.locator("#found")).to_have_text("0 of 6 cases")


def test_a_regression_says_accepted_and_rejected_with_the_reason(report, visit):
    page = visit(report, "#view=versions&case=unresolved")
    said = "passed (rejected) → failed (accepted): it accepted a model that must be rejected"
    for place in ("#versions", "dialog"):
        expect(page.locator(place)).to_contain_text(said)


def test_the_scope_says_unsigned_and_the_glossary_explains_every_manner(report, visit):
    page = visit(report, "#view=scope")
    expect(page.get_by_text(f"{REVIEWER} (5 unsigned, scripted)")).to_be_visible()
    terms = page.locator("#glossary dt").all_inner_texts()
    assert {*Manner, "unsigned", "withheld", "untested", "no case"} <= set(terms)


def test_a_models_caution_says_so_and_backticks_become_code(desk, visit):
    intent = {"id": "odd", "question": "Is `part` a word?", "concerns": "admissibility"}
    case = {"id": "odd", "intent": intent, "caution": "Mind `def`.", "files": {"a.sysml": VALID}}
    desk("testcase", "import", desk.case_file(case, written_by="model"))
    page = visit(view(desk), "#case=odd")
    expect(page.locator(".question code")).to_have_text("part")
    expect(fact(page, "Caution (model-written)")).to_have_text("Mind def.")
    assert "`" not in page.get_by_role("dialog").inner_text()
