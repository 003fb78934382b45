"""The lists of clauses and rules: their totals, filters and orders."""

from playwright.sync_api import expect

from page_support import CASELESS_RULE, RULE, UNRUN_RULE, names
from slowness import slow
from svt.api.coverage import CoverageParts, coverage_tables
from svt.ledger.ledger import Ledger
from svt.results.scope import Scope


def test_coverage_tells_a_rule_with_no_result_from_one_with_no_case(comparison, visit):
    page = visit(comparison, "#view=coverage")
    total = page.locator("#coverage-totals .total")
    expect(total).to_contain_text("180 rules: 1 with results, 1 untested, 178 with no case")
    expect(total.locator(".counts").first).to_have_accessible_name("1 failed, 1 untested")
    page.select_option("[name=coverage-show]", "untested")
    expect(page.locator("#coverage [data-rule]:visible b")).to_have_text([UNRUN_RULE.name])


def test_a_terminal_says_no_case_and_a_pipe_keeps_its_word(two_tools):
    with Ledger(two_tools.root) as ledger:
        tables = coverage_tables(Scope(ledger), CoverageParts(by_rule=True), on_terminal=True)
    assert {row[0]: row[2] for row in tables[0]}[CASELESS_RULE.name] == "no case"
    assert "178 with no case" in tables[-1][0][0]
    assert "178 untested" in two_tools("coverage").stdout


def test_coverage_opens_whole_sorts_and_filters(comparison, visit):
    page = visit(comparison, "#view=coverage")
    shown = page.locator("#coverage [data-rule]:visible")
    page.get_by_role("button", name="Open all").click()
    expect(shown).to_have_count(180)
    page.get_by_role("button", name="Close all").click()
    expect(shown).to_have_count(0)
    first = page.locator("#coverage .number").first
    expect(first).to_have_text("8.3.2")
    page.select_option("[name=coverage-order]", "gaps")
    expect(first).to_have_text("8.3.4")
    page.keyboard.press("Tab")
    page.keyboard.press("/")
    page.keyboard.type("other-phase")
    page.reload()
    expect(shown.locator("b")).to_have_text([RULE.name])
    expect(page.locator("#coverage output")).to_have_text("1 of 180 rules")


def test_clauses_have_totals_orders_and_filters(comparison, visit):
    page = visit(comparison, "#view=clauses")
    total = page.locator("#by-clause .total .counts").last
    expect(total).to_have_accessible_name("1 passed, 2 failed, 4 cantTell, 70 untested")
    clauses = page.locator("#by-clause a:visible")
    expect(clauses).to_contain_text(["KerML", "kiln"])
    page.select_option("[name=clauses-order]", "failures on picky 1")
    expect(clauses).to_contain_text(["kiln", "KerML"])
    page.get_by_label("Find a clause").fill("root abstract")
    expect(clauses).to_have_text(["KerML 8.3.2 Root Abstract Syntax"])


@slow
def test_a_search_for_a_rule_with_no_case_points_to_coverage(comparison, visit):
    page = visit(comparison)
    page.get_by_label("Search").fill(CASELESS_RULE.name)
    assert names(page) == []
    page.locator("#elsewhere").get_by_role("link", name="Coverage").click()
    expect(page.locator("#coverage [data-rule]:visible b")).to_have_text([CASELESS_RULE.name])


@slow
def test_a_case_opened_from_coverage_keeps_the_filters(comparison, visit):
    page = visit(comparison, "#view=coverage&coverage-show=failed&search=picky-fails")
    page.get_by_role("link", name="other-phase").click()
    assert "search=picky-fails" in page.url
    page.get_by_role("button", name="Close", exact=True).click()
    page.get_by_role("link", name="Cases").click()
    assert names(page) == ["picky-fails"]
