"""The page, as a reader uses it."""

import json
import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from desk import MINIATURE, QUOTE, REVIEWER, UNRESOLVED, VALID, Desk
from svt.reports.report import NO_CERTIFICATION
from svt.reports.tables import Table
from svt.specs.rules import catalogue

AWKWARD = "`a` | <script>document.title=1</script> <img src=x> <!-- ]]> \"'&amp; \x1b[31m"
SHOWN = AWKWARD.replace("\x1b", "\\x1b")
RULE = next(each for each in catalogue() if each.kind == "validate")
ISSUE = "https://example.org/issues/1"
REJECTED = {
    "expected": "violated",
    "phase": "resolution",
    "places": ["model.sysml:3"],
    "files": {"model.sysml": UNRESOLVED},
    "twin": {"model.sysml": UNRESOLVED.replace("Missing", "Door")},
}
BY_URGENCY = ["unresolved", "worn", "crash", "accepted", "disputed", "reworded"]


def view(desk, *arguments):
    return Path(desk("view", "--format", "html", *arguments).stdout.strip())


def names(page):
    return page.locator("#matrix .name").all_inner_texts()


def cell(page, case, tool):
    return page.locator(f'[data-case="{case}"]').get_by_role("button", name=f"{tool}:")


@pytest.fixture(scope="module")
def recorded(_furnished, tmp_path_factory):
    """Version 2 of mini rejects `worn`, which version 1 accepted, and accepts `unresolved`."""
    folder = tmp_path_factory.mktemp("recorded")
    desk = Desk(_furnished.copy(folder / "root").root, shutil.copy(_furnished.config, folder))
    desk(
        *("citation", "add", "--id", "rule", "--document", RULE.document, "--rule", RULE.name),
        *("--section", RULE.clause, "--page", RULE.page, "--quote", "A door must be found."),
    )
    switch = folder / "switch"
    cases = [
        {"id": "accepted", "category": "plain"},
        {"id": "crash", "files": {"model.sysml": VALID + "// crash\n"}},
        {"id": "disputed"},
        {"id": "reworded"},
        {"id": "unresolved", "grounds": ["door", "rule"], **REJECTED},
        {"id": "worn", "files": {"model.sysml": f"{VALID}// reject if {switch}\n"}},
    ]
    desk("testcase", "import", desk.case_file(*cases))
    desk.confirm(*BY_URGENCY)
    desk.run()
    switch.touch()
    second = folder / "second.py"
    second.write_text(
        MINIATURE.read_text().replace('"Missing" in', '"front" not in line and "Missing" in')
    )
    desk.config.write_text("")
    desk.declare("mini", program=second)
    desk("version", "pin", "--implementation", "mini", "--label", "2")
    desk.run("--version", "2")
    run = ("--testcase", "worn", "--implementation", "mini", "--version", "2", "--by", REVIEWER)
    desk("testrun", "annotate", *run, "--comment", "Worn.", "--finding", "tool", "--reply", "Yes.")
    desk("testrun", "link-issue", *run, "--url", ISSUE, "--label", "Issue one")
    desk("testcase", "dispute", "--id", "disputed", "--by", REVIEWER, "--reason", "Misread.")
    desk.add("reworded", description="A kiln is put another way.")
    return desk


@pytest.fixture(scope="module")
def report(recorded):
    return view(recorded)


def test_it_opens_with_its_head_its_notice_and_disagreements_first(recorded, report, visit):
    page = visit(report)
    assert names(page) == BY_URGENCY
    expect(page.locator(".masthead")).to_contain_text(NO_CERTIFICATION)
    expect(page.locator(".masthead")).not_to_contain_text("trial")
    expect(page.locator('[data-case="crash"] .tag')).to_have_count(0)
    expect(page.locator('[data-case="disputed"] .tag')).to_have_text("disputed")
    expect(page.locator(".card .counts").first).to_have_accessible_name(
        "3 passed, 1 failed, 1 untested"
    )
    head = re.search("head `(.+?)`", Path(recorded("view").stdout.strip()).read_text("utf-8"))[1]
    page.get_by_role("link", name=head[:12]).click()
    expect(page.get_by_text(head)).to_be_visible()


def test_filters_narrow_the_matrix_and_survive_a_reload(report, visit):
    page = visit(report)
    for choices, wanted in [
        ({"outcome": "failed"}, ["unresolved", "worn", "crash"]),
        ({"outcome": "failed", "tool": "mini 1"}, ["crash"]),
        ({"category": "plain"}, ["accepted"]),
        ({"clause": "kiln-1-1", "marked": "answers differ"}, ["worn"]),
        ({"method": "structural-check", "marked": "disputed"}, ["disputed"]),
        ({"outcome": "cantTell"}, []),
    ]:
        for name, value in choices.items():
            page.select_option(f"[name={name}]", value)
        assert names(page) == wanted
        page.get_by_text("Clear the filters").press("Enter")
    page.select_option("[name=order]", "name")
    assert names(page) == sorted(BY_URGENCY)
    page.get_by_label("Search").fill(f"front  {RULE.name.upper()}")
    page.reload()
    assert names(page) == ["unresolved"]
    expect(page.get_by_role("status")).to_have_text("1 of 6 cases")


def test_a_cells_evidence_is_one_click_away(report, visit):
    page = visit(report)
    cell(page, "unresolved", "mini 1").click()
    evidence = page.get_by_role("dialog")
    for words in (
        *("What of doors?", QUOTE, "Kiln Language", f"Confirmed by {REVIEWER}", "mini 1: passed"),
        *("rejected, in the resolution phase, at model.sysml:3", "binary sha256"),
        "a resolution fault",
    ):
        expect(evidence).to_contain_text(words)
    expect(evidence.locator("mark")).to_have_text("part front : Missing;")
    assert "▸" in page.evaluate(
        "getComputedStyle(document.querySelector('mark').parentElement, '::before').content"
    )
    expect(evidence.locator(".added")).to_have_text("+ part front : Door;")
    evidence.get_by_role("button", name="mini 2").click()
    expect(evidence).to_contain_text("mini 2: failed")
    expect(evidence).not_to_contain_text("a resolution fault")
    page.go_back()
    expect(evidence).to_be_hidden()


def test_evidence_has_findings_disputes_and_superseded_results(report, visit):
    page = visit(report, "#case=worn")
    evidence = page.get_by_role("dialog")
    expect(evidence).to_contain_text("The tool is at fault. Worn.")
    expect(evidence).to_contain_text("The maintainers replied: Yes.")
    expect(evidence.get_by_role("link", name="Issue one")).to_have_attribute("href", ISSUE)
    page.goto(report.as_uri() + "#case=disputed")
    expect(evidence).to_contain_text(f"disputed by {REVIEWER}: Misread.")
    expect(evidence).to_contain_text("Withheld: passed on mini 1")
    evidence.get_by_role("button", name="Next").click()
    expect(evidence).to_contain_text("Superseded: passed on mini 2")
    expect(evidence).to_contain_text("No run counts here.")


def test_clauses_coverage_and_versions_lead_to_their_cases(report, visit):
    page = visit(report, "#view=versions")
    expect(page.locator(".steps .tag")).to_have_text(["regression", "regression"])
    page.get_by_role("link", name="worn").click()
    expect(page.get_by_role("dialog")).to_contain_text("mini 2: failed")
    page.get_by_role("button", name="Close").click()
    page.get_by_role("link", name="Coverage").click()
    expect(page.locator(".tiles .tile")).to_have_count(
        sum(each.kind == "validate" for each in catalogue())
    )
    tile = page.locator(".tiles .confirmed")
    expect(tile).to_have_attribute("title", f"{RULE.name}: confirmed")
    expect(tile).to_have_text("✗")
    tile.click()
    page.get_by_role("link", name="unresolved").click()
    page.get_by_role("button", name="Close").click()
    page.get_by_role("link", name="Clauses").click()
    page.get_by_role("link", name="KerML").click()
    expect(page.locator("#matrix .name")).to_have_text(["unresolved"])


def test_it_works_by_keyboard(report, visit):
    page = visit(report, "#view=scope")
    page.keyboard.press("/")
    page.keyboard.type("kiln door")
    expect(page.get_by_label("Search")).to_have_value("kiln door")
    page.get_by_text("Clear the filters").focus()
    for key in ("Tab", "ArrowDown", "ArrowUp", "End", "ArrowRight", "ArrowLeft", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("dialog", name="unresolved")).to_contain_text("mini 1: passed")
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator('.picker [aria-pressed="true"]:focus')).to_contain_text("mini 2")
    page.keyboard.press("Escape")
    expect(cell(page, "unresolved", "mini 1")).to_be_focused()
    expect(page.locator('#matrix [tabindex="0"]')).to_have_count(1)


LEAST_CONTRAST = """() => {
  const light = (colour) => colour.match(/[\\d.]+/g).slice(0, 3).map((v) => v / 255)
    .map((v) => (v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4))
    .reduce((sum, v, n) => sum + v * [0.2126, 0.7152, 0.0722][n], 0.05);
  const ground = (node) => {
    const colour = getComputedStyle(node).backgroundColor;
    return colour === "rgba(0, 0, 0, 0)" ? ground(node.parentElement) : colour;
  };
  return Math.min(...[...document.querySelectorAll("body *")]
    .filter((e) => [...e.childNodes].some((child) => child.nodeType === 3 && child.data.trim()))
    .map((e) => light(getComputedStyle(e).color) / light(ground(e)))
    .map((ratio) => Math.max(ratio, 1 / ratio)));
}"""


def test_it_is_legible_in_dark_and_light_and_without_colour(report, visit):
    page = visit(report, "#case=unresolved", color_scheme="dark")
    ground = "Number(getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0])"
    assert page.evaluate(ground) < 50
    assert page.evaluate(LEAST_CONTRAST) >= 4.5
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Dark").click()
    assert page.evaluate(ground) > 200
    cell(page, "unresolved", "mini 2").click()
    assert page.evaluate(LEAST_CONTRAST) >= 4.5
    expect(page.locator('[data-case="worn"] .cell')).to_have_text(["✓", "✗"])


def test_nothing_spills_over_a_narrow_screen(report, visit):
    page = visit(report, viewport={"width": 320, "height": 640})
    for tab in page.locator("nav a").all():
        tab.click()
        expect(tab).to_have_attribute("aria-current", "page")
        assert page.evaluate("document.documentElement.scrollWidth") <= 320
    page.goto(report.as_uri() + "#case=unresolved")
    expect(page.get_by_role("dialog")).to_be_visible()
    assert page.locator("#evidence-body").evaluate("e => e.scrollWidth <= e.clientWidth")


def test_without_scripts_the_counts_and_the_scope_remain(report, visit):
    page = visit(report, java_script_enabled=False)
    for title in ("Results by clause", "Coverage of the specification", "Scope"):
        expect(page.get_by_role("heading", name=title)).to_be_visible()
    expect(page.locator("#matrix")).to_be_hidden()


def test_a_large_matrix_is_drawn_in_lots_and_searched_whole(report, visit, tmp_path):
    text = report.read_text(encoding="utf-8")
    held = re.search('id="data">(.*?)</script>', text)[1]
    data = json.loads(held)
    data["cases"] = [data["cases"][0] | {"id": f"case-{n:04}"} for n in range(1000)]
    (tmp_path / "large.html").write_text(text.replace(held, json.dumps(data)), encoding="utf-8")
    page = visit(tmp_path / "large.html")
    expect(page.locator("#matrix .name")).to_have_count(60)
    page.locator("#keys").scroll_into_view_if_needed()
    expect(page.locator("#matrix .name").nth(60)).to_have_text("case-0060")
    page.locator("[name=search]").fill("case-09")
    expect(page.locator("#found")).to_have_text("100 of 1,000 cases")
    page.locator("#matrix .name").first.press("Control+End")
    expect(page.locator("tr:has(:focus) .name")).to_have_text("case-0999")


def test_the_same_ledger_gives_the_same_bytes_anywhere(recorded, report, tmp_path):
    elsewhere = recorded.copy(tmp_path / "elsewhere")
    elsewhere.env["PYTHONHASHSEED"] = "7"
    path, _ = elsewhere.spawn("view", "--format", "html").communicate()
    assert Path(path.strip()).read_bytes() == report.read_bytes()


def test_the_policy_stops_a_script_that_is_not_ours(report, browser, tmp_path):
    planted = b"<body><script>document.title = 'ran'</script>"
    (tmp_path / "altered.html").write_bytes(report.read_bytes().replace(b"<body>", planted))
    with browser.new_context(offline=True) as context:
        page = context.new_page()
        page.goto((tmp_path / "altered.html").as_uri())
        assert page.title() == "SysML v2 test results"
        assert names(page) == BY_URGENCY


def test_awkward_text_stays_text(desk, visit, monkeypatch):
    table = Table(AWKWARD, AWKWARD, [AWKWARD] * 2, [[AWKWARD] * 2])
    monkeypatch.setattr("svt.studies.report_tables.tables", lambda scope: [table])
    desk(
        *("citation", "add", "--id", "odd", "--document", "kiln"),
        *("--section", "1.2", "--page", "1", "--quote", SHOWN),
    )
    model = f"{VALID}// {AWKWARD}\n// say {AWKWARD.encode().hex()}ff\n"
    desk.add("odd", model, description=SHOWN, grounds=["odd"], confirmed=True)
    desk.run()
    run = ("--testcase", "odd", "--implementation", "mini", "--by", REVIEWER)
    desk("testrun", "annotate", *run, "--comment", SHOWN, "--reply", "javascript:alert(1)")
    path = view(desk)
    assert b"\x1b" not in path.read_bytes()
    page = visit(path, "#case=odd")
    for place in ("#matrix small", "blockquote", ".numbered", ".note", "#more td", "#more h2"):
        expect(page.locator(place)).to_contain_text(SHOWN)
    expect(page.locator("pre[data-stream=stderr]")).to_contain_text(SHOWN + "\\xff")
    expect(page.locator("script")).to_have_count(2)
    expect(page.locator("img:not(.badges img), a:not([href^='#'])")).to_have_count(0)
    assert page.title() == "SysML v2 test results"


def test_a_trial_says_so_and_a_long_model_keeps_its_fault_in_view(desk, visit):
    model = "// padding\n" * 500 + UNRESOLVED
    desk.add("long", model, expected="violated", places=["model.sysml:503"])
    desk.run(verb="try")
    page = visit(view(desk, "--trial"), "#case=long")
    assert page.title().endswith("(trial, unconfirmed)")
    for place in (".masthead", "dialog > header"):
        expect(page.locator(place)).to_contain_text("trial, unconfirmed")
    expect(page.locator("mark")).to_have_text("part front : Missing;")
    expect(page.get_by_role("dialog")).to_contain_text("[297 lines left out]")
    expect(page.locator(".verdict")).to_contain_text("partly checked")
    expect(page.locator("#matrix .mark")).to_have_text("P")


def test_a_ledger_with_no_results_and_a_stale_address_still_give_a_page(desk, visit):
    assert names(visit(view(desk), "#view=gone&case=gone&order=constructor")) == []
    desk.add("fresh")
    page = visit(view(desk))
    expect(page.locator(".masthead")).to_contain_text("No result counts here yet.")
    page.get_by_role("button", name="fresh").click()
    expect(page.get_by_role("dialog")).to_contain_text("no person has read this claim yet")
