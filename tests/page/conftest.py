"""Real Chromium, and pages in it that may make no request and raise no error.

The ledgers here are made once, and only read.
"""

import shutil
from pathlib import Path

import pytest

from browsers import CHROMIUM_OFFLINE, chromium_program
from desk import MINIATURE, REJECTED, REVIEWER, UNRESOLVED, VALID, Desk
from page_support import BY_URGENCY, ISSUE, OTHER, RULE, UNRUN_RULE, view

_NOT_FOUND = REJECTED | {"phase": "resolution"}
_LAX = MINIATURE.read_text().replace('"Missing" in', '"front" not in line and "Missing" in')


@pytest.fixture(scope="module")
def browser():
    program = chromium_program()
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=program, args=CHROMIUM_OFFLINE)
        yield chromium
        chromium.close()


@pytest.fixture(scope="module")
def window(browser):
    """A new window costs as much as the page in it, so this one stays open on a blank tab."""
    context = browser.new_context(offline=True)
    context.new_page()
    return context


@pytest.fixture
def visit(browser, window):
    """Opens a page from disk. A breach of its policy would be an error on the console.

    A visit with options has a window, and so a stored choice of theme, of its own.
    """
    to_close, opened, requests, errors = [], set(), set(), []

    def open_page(path, fragment="", **options):
        page = browser.new_page(offline=True, **options) if options else window.new_page()
        to_close.append(page)
        page.set_default_timeout(10_000)
        page.on("request", lambda request: requests.add(request.url.partition("#")[0]))
        page.on("pageerror", errors.append)
        page.on("console", lambda message: errors.append(message.text))
        opened.add(Path(path).as_uri())
        page.goto(Path(path).as_uri() + fragment)
        return page

    yield open_page
    for page in to_close:
        page.close()
    assert requests == opened
    assert errors == []


def _desk_in(folder, furnished):
    """With a citation of each of two rules."""
    desk = Desk(furnished.copy(folder / "root").root, shutil.copy(furnished.config, folder))
    for id_, rule in {"rule": RULE, "unrun-rule": UNRUN_RULE}.items():
        desk(
            *("citation", "add", "--id", id_, "--document", rule.document, "--rule", rule.name),
            *("--section", rule.clause, "--page", rule.page, "--quote", "A door must be found."),
        )
    return desk


@pytest.fixture(scope="session")
def recorded(_furnished, tmp_path_factory):
    """Version 2 of mini rejects `worn`, which version 1 accepted, and accepts `unresolved`."""
    folder = tmp_path_factory.mktemp("recorded")
    desk = _desk_in(folder, _furnished)
    switch = folder / "switch"
    cases = [
        {"id": "accepted", "category": "plain"},
        {"id": "crash", "files": {"model.sysml": VALID + "// crash\n"}},
        {"id": "disputed"},
        {"id": "reworded"},
        {"id": "unresolved", "grounds": ["door", "rule"], **_NOT_FOUND},
        {"id": "worn", "files": {"model.sysml": f"{VALID}// reject if {switch}\n"}},
    ]
    desk("testcase", "import", desk.case_file(*cases))
    desk.confirm(*BY_URGENCY)
    desk.run()
    switch.touch()
    second = folder / "second.py"
    second.write_text(_LAX)
    desk.config.write_text("")
    desk.declare("mini", program=second)
    desk("version", "pin", "--implementation", "mini", "--label", "2")
    desk.run("--version", "2")
    run = ("--testcase", "worn", "--implementation", "mini", "--version", "2", "--by", REVIEWER)
    desk("testrun", "annotate", *run, "--comment", "Worn.", "--finding", "tool", "--reply", "Yes.")
    desk("testrun", "link-issue", *run, "--url", ISSUE, "--label", "Issue one")
    for verb, by, *words in [
        ("dispute", OTHER, "--reason", "Too hot."),
        ("settle", REVIEWER, "--note", "It has cooled."),
        ("dispute", REVIEWER, "--reason", "Misread."),
        ("dispute", OTHER, "--reason", "Misplaced."),
    ]:
        desk("testcase", verb, "--id", "disputed", "--by", by, *words)
    desk.add("reworded", description="A kiln is put another way.")
    return desk


@pytest.fixture(scope="session")
def report(recorded):
    return view(recorded)


@pytest.fixture(scope="session")
def two_tools(_furnished, tmp_path_factory):
    """`picky` rejects any abstract part. `lax` accepts a missing type, but only of `front`.

    There are runs and trials of seven cases, and none of the seventy whose names come first.
    """
    folder = tmp_path_factory.mktemp("two-tools")
    desk = _desk_in(folder, _furnished)
    lax = folder / "lax.py"
    lax.write_text(_LAX)
    desk.tool("lax", program=lax)
    desk.tool("picky", "picky")
    back, abstract = UNRESOLVED.replace("front", "back"), VALID.replace("part", "abstract part")
    padding = "".join(f"// line {number}.\n" for number in range(150))
    odd_twin = {**_NOT_FOUND, "files": {"model.sysml": back}, "twin": {"model.sysml": abstract}}
    run = {
        "other-phase": {**_NOT_FOUND, "phase": "syntax", "grounds": ["rule"]},
        "twin": odd_twin,
        "twin-and-other-phase": odd_twin | {"phase": "syntax"},
        "same-doubt": odd_twin | {"phase": "syntax", "twin": {"model.sysml": VALID}},
        "picky-fails": {"files": {"model.sysml": abstract + padding}},
        "whole": {},
        "both-fail": {"files": {"model.sysml": back}},
    }
    unrun = {f"an-unrun-{number:02}": {} for number in range(70)}
    unrun["an-unrun-00"] = {**_NOT_FOUND, "grounds": ["unrun-rule"]}
    desk("testcase", "import", desk.case_file(*({"id": k, **v} for k, v in (run | unrun).items())))
    desk.confirm(*run)
    chosen = [f"--testcase={id_}" for id_ in run]
    for verb in ("run", "try"):
        desk(verb, *chosen, "--implementation=lax", "--implementation=picky")
    return desk


@pytest.fixture(scope="session")
def comparison(two_tools):
    return view(two_tools)


@pytest.fixture(scope="session")
def trial(two_tools):
    return view(two_tools, "--trial")
