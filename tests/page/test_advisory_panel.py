"""The evidence of an advisory case."""

from pathlib import Path

from playwright.sync_api import expect

from page_support import cell, view


def test_the_evidence_says_advisory_and_marks_the_line(desk, visit):
    desk.tool("fussy", program=Path(__file__).parents[1] / "advisory_tool.py")
    model = "package Kiln {\n    part def Door; // warn {}\n}\n"
    desk.add("noisy", model, no_warning_at=["model.sysml:2"], confirmed=True)
    desk.run(tool="fussy")
    page = visit(desk.root / view(desk))
    cell(page, "noisy", "fussy 1").click()
    panel = page.get_by_role("dialog")
    expect(panel).to_contain_text("rarely forbids a warning, so its results are counted apart")
    expect(panel).to_contain_text("marks where there should be no warning")
    expect(panel).not_to_contain_text("contested", ignore_case=True)
