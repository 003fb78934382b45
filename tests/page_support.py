"""What the tests of the HTML page share."""

from pathlib import Path

from svt.specs.rules import catalogue

RULE, UNRUN_RULE, CASELESS_RULE = [each for each in catalogue() if each.kind == "validate"][:3]
OTHER = "Otto Fictional"
ISSUE = "https://example.org/issues/1"
BY_URGENCY = ["unresolved", "worn", "crash", "accepted", "disputed", "reworded"]


def view(desk, *arguments):
    return Path(desk("view", "--format", "html", *arguments).stdout.strip())


def names(page):
    return page.locator("#matrix .name").all_inner_texts()


def cell(page, case, tool):
    return page.locator(f'[data-case="{case}"]').get_by_role("button", name=f"{tool}:")
