"""Opening, stepping through, closing and printing the evidence."""

import re
from urllib.parse import parse_qs

import pypdfium2
from playwright.sync_api import expect

from page_support import cell, names
from slowness import slow


def address(page):
    return {name: value for name, (value,) in parse_qs(page.url.partition("#")[2]).items()}


def press(page, button):
    page.get_by_role("button", name=button, exact=True).click()


def test_with_one_tool_chosen_a_name_and_next_show_that_tool_and_the_address_names_it(
    comparison, visit
):
    page = visit(comparison, "#tool=picky+1&outcome=cantTell&order=name")
    verdict = page.locator(".verdict h3")
    press(page, "other-phase")
    expect(verdict).to_have_text("picky 1: cantTell")
    page.get_by_role("dialog").get_by_role("button", name="lax 1").click()
    press(page, "Next")
    expect(verdict).to_have_text("picky 1: cantTell")
    assert (address(page)["case"], address(page)["on"]) == ("same-doubt", "picky 1")


def test_next_goes_to_a_cell_that_the_filters_ask_for(comparison, visit):
    page = visit(comparison, "#outcome=failed&order=name")
    cell(page, "other-phase", "lax 1").click()
    press(page, "Next")
    expect(page.locator(".verdict h3")).to_have_text("picky 1: failed")


def test_an_address_that_names_what_the_page_lacks_says_so(report, visit):
    page = visit(report, "#tool=gone+1&case=lost&clause=nowhere")
    expect(page.locator("#lacking p")).to_contain_text(
        ["the tool version “gone 1”", "the case “lost”", "the clause “nowhere”"]
    )
    page.select_option("[name=outcome]", "failed")
    expect(page.locator("#lacking p")).to_have_count(0)
    assert address(page) == {"view": "cases", "outcome": "failed"}
    page.goto(report.as_uri() + "#case=worn&on=gone+1")
    expect(page.get_by_role("dialog").locator(".notice")).to_contain_text("“gone 1”")


@slow
def test_cases_that_were_opened_and_closed_leave_no_steps_in_the_history(report, visit):
    page = visit(report, "#view=scope")
    page.get_by_role("link", name="Cases").click()
    closers = [lambda: page.keyboard.press("Escape"), lambda: page.mouse.click(5, 300)]
    for name, close in zip(names(page), [*closers, lambda: press(page, "Close")], strict=False):
        press(page, name)
        press(page, "Next")
        close()
        expect(page.get_by_role("dialog")).to_be_hidden()
    page.go_back()
    expect(page.locator("#scope")).to_be_visible()


@slow
def test_a_double_click_and_a_selection_that_ends_outside_leave_the_panel_open(report, visit):
    page = visit(report, viewport={"width": 1600, "height": 800})
    page.get_by_role("button", name="worn").dblclick()
    page.locator(".question").hover()
    page.mouse.down()
    page.mouse.move(5, 300)
    page.mouse.up()
    press(page, "Next")
    expect(page.get_by_role("dialog", name="crash")).to_be_visible()


@slow
def test_escape_after_next_returns_to_the_current_row(comparison, visit):
    page = visit(comparison, "#order=name", viewport={"width": 1280, "height": 500})
    cell(page, "an-unrun-59", "picky 1").click()
    page.get_by_role("button", name="Next").focus()
    for _ in range(8):
        page.keyboard.press("Enter")
    page.keyboard.press("Escape")
    expect(cell(page, "an-unrun-67", "picky 1")).to_be_focused()
    expect(cell(page, "an-unrun-67", "picky 1")).to_be_in_viewport()


@slow
def test_page_down_scrolls_the_evidence_and_the_matrix(comparison, visit):
    page = visit(comparison, "#case=other-phase&order=name")
    press(page, "Next")
    page.keyboard.press("PageDown")
    expect(page.locator(".question")).not_to_be_in_viewport()
    expect(page.get_by_role("button", name="Close")).to_be_in_viewport()
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_be_hidden()
    page.keyboard.press("Control+Home")
    page.keyboard.press("PageDown")
    expect(page.locator("h1")).not_to_be_in_viewport()


def test_open_evidence_is_printed_whole_once_and_alone(trial, visit):
    page = visit(trial, "#case=picky-fails")
    page.locator(".run summary").click()
    sheets = [sheet.get_textpage().get_text_range() for sheet in pypdfium2.PdfDocument(page.pdf())]
    assert len(sheets) > 2 and all("trial, unconfirmed" in sheet for sheet in sheets)
    printed = re.sub(r"\s", "", "".join(sheets))
    assert re.findall(r"//line(\d+)", printed) == [*map(str, range(150))]
    assert [printed.count(words) for words in ("Whatofdoors?", "Trialid", "an-unrun")] == [1, 1, 0]
