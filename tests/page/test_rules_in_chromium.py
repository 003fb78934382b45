"""The page's views of the rules, as a reader uses them."""

from pathlib import Path

from playwright.sync_api import expect

from rule_support import BAD, CANNED, GOOD, MEMBER, MEMBERSHIP, add_cases, model


def test_a_cause_and_a_rule_lead_to_their_evidence(desk, witnesses, visit):
    witnesses(good=model(GOOD), bad=model(BAD))
    desk.tool("canned", "none", CANNED)
    add_cases(desk, MEMBER, MEMBERSHIP)
    desk.run(tool="canned", verb="try")
    report = Path(desk("view", "--format", "html", "--trial").stdout.strip())
    page = visit(report, viewport={"width": 320, "height": 640})
    evidence = page.get_by_role("dialog")

    page.get_by_role("link", name="Failed rules").click()
    page.locator("#causes summary", has_text="Package P").click()
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    page.get_by_role("link", name=MEMBER, exact=True).click()
    for text in ("canned 1: failed", "the tool exported nothing", "good.sysml, bad.sysml"):
        expect(evidence).to_contain_text(text)
    page.get_by_role("button", name="Close", exact=True).click()

    page.get_by_role("link", name="Rules", exact=True).click()
    page.get_by_text("235 derive rules").click()
    expect(page.locator("#rules tbody tr:visible")).to_have_count(235)
    page.get_by_role("link", name=MEMBERSHIP, exact=True).click()
    expect(evidence).to_contain_text("canned 1: passed")
