"""Badges, and the links that the page may hold."""

import shutil
from xml.etree import ElementTree

import pytest

from desk import MINIATURE, UNRESOLVED
from svt.reports.case_report import Note
from svt.reports.html_evidence import note_as_data


def badges_in(folder):
    """The words that each badge shows, by its path."""
    return {
        path.relative_to(folder).as_posix(): [
            each.text for each in ElementTree.parse(path).iterfind(".//{*}text")
        ]
        for path in folder.rglob("*.svg")
    }


@pytest.mark.parametrize("form", ["html", "markdown"])
def test_a_badge_gives_the_count_of_cases_passed_and_no_more(desk, form):
    desk.add("good", confirmed=True)
    desk.add("bad", UNRESOLVED, confirmed=True)
    desk.add("unread")
    desk("suite", "add", "--id", "hard", "--testcase", "bad")
    desk.run()
    desk.run(verb="try")
    for arguments in ([], ["--trial"], ["--suite", "hard"]):
        desk("view", "--format", form, *arguments)
    desk("view", "--testcase", "good")
    assert badges_in(desk.root / "reports") == {
        "all/badges/mini-1.svg": ["mini 1", "1 case passed"],
        "trial-all/badges/mini-1.svg": ["mini 1", "2 cases passed (trial, unconfirmed)"],
        "suite-hard/badges/mini-1.svg": ["mini 1", "0 cases passed"],
    }


def test_awkward_labels_stay_text_and_each_keeps_its_own_badge(desk, tmp_path):
    desk.add("good", confirmed=True)
    labels = ["2<script>]]>", "2&script"]
    for number, label in enumerate(labels):
        program = shutil.copy(MINIATURE, tmp_path / f"build{number}.py")
        program.write_text(f"{program.read_text()}# {number}\n")
        desk.config.write_text("")
        desk.declare("mini", program=program)
        desk("version", "pin", "--implementation", "mini", "--label", label)
        desk.run("--version", label)
    desk("view", "--format", "html")
    shown = {tool for tool, _ in badges_in(desk.root / "reports").values()}
    assert shown == {f"mini {label}" for label in labels}


@pytest.mark.parametrize("url", ["javascript:alert(1)", " JavaScript:x//https://a", "data:,x"])
def test_an_address_that_is_not_on_the_web_is_shown_but_is_no_link(url):
    note = note_as_data(Note("Tess Fictional", "2026-01-01T00:00:00Z", "An issue", url=url))
    assert (note["text"], note["link"]) == (f"An issue ({url})", None)
