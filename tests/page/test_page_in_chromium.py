"""The page, as a reader uses it."""

import re
from pathlib import Path

from playwright.sync_api import expect

from desk import QUOTE, REVIEWER, UNRESOLVED, VALID
from page_support import BY_URGENCY, RULE, cell, names, view
from slowness import slow
from svt.reports.report import NO_CERTIFICATION
from svt.reports.tables import Table
from svt.specs.rules import catalogue

AWKWARD = "`a` | <script>document.title=1</script> <img src=x> <!-- ]]> \"'&amp; \x1b[31m"
SHOWN = AWKWARD.replace("\x1b", "\\x1b")


def test_it_opens_with_its_head_its_notice_and_disagreements_first(recorded, report, visit):
    page = visit(report)
    assert names(page) == BY_URGENCY
    expect(page.locator(".masthead")).to_contain_text(NO_CERTIFICATION)
    expect(page.locator("#trial")).to_have_count(0)
    expect(page.locator('[data-case="crash"] .tag')).to_have_count(0)
    expect(page.locator('[data-case="disputed"] .tag')).to_have_text("disputed")
    expect(page.locator(".card .counts").first).to_have_text("3 passed 1 failed 1 untested")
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
    expect(page.locator("#found")).to_have_text("1 of 6 cases")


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
    expect(evidence).to_contain_text("(unsigned, scripted)")
    expect(evidence.locator(".added")).to_have_text("+ part front : Door;")
    evidence.get_by_role("button", name="mini 2").click()
    expect(evidence).to_contain_text("mini 2: failed")
    expect(evidence).not_to_contain_text("a resolution fault")
    page.go_back()
    expect(evidence).to_be_hidden()


def test_clauses_coverage_and_versions_lead_to_their_cases(report, visit):
    page = visit(report, "#view=versions")
    expect(page.locator(".steps .tag")).to_have_text(["regression", "regression"])
    page.get_by_role("link", name="worn").click()
    expect(page.get_by_role("dialog")).to_contain_text("mini 2: failed")
    page.get_by_role("button", name="Close", exact=True).click()
    page.get_by_role("link", name="Coverage").click()
    expect(page.locator(".tiles .tile")).to_have_count(
        sum(each.kind == "validate" for each in catalogue())
    )
    tile = page.locator(".tiles .failed")
    expect(tile).to_have_attribute("title", f"{RULE.name}: with a failure")
    expect(tile).to_have_text("✗")
    tile.click()
    page.get_by_role("link", name="unresolved").click()
    page.get_by_role("button", name="Close", exact=True).click()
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


def test_it_is_legible_in_dark_and_light_and_keeps_the_choice(report, visit):
    page = visit(report, "#case=unresolved", color_scheme="dark")
    ground = "Number(getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0])"
    assert page.evaluate(ground) < 50
    assert page.evaluate(LEAST_CONTRAST) >= 4.5
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Dark").click()
    assert page.evaluate(ground) > 200
    page.reload()
    assert page.evaluate(ground) > 200
    cell(page, "unresolved", "mini 2").click()
    assert page.evaluate(LEAST_CONTRAST) >= 4.5
    expect(page.locator('[data-case="worn"] .cell')).to_have_text(["✓", "✗"])


@slow
def test_a_phone_shows_the_first_case_on_its_first_screen(trial, visit):
    page = visit(trial, viewport={"width": 360, "height": 640})
    expect(page.locator("#matrix tbody tr").first).to_be_in_viewport(ratio=1)
    page.get_by_role("button", name="Filters").click()
    page.select_option("[name=tool]", "picky 1")
    expect(page.locator("#in-force")).to_have_text("picky 1")
    page.get_by_text("Totals by tool version").click()
    expect(page.locator(".card").first).to_be_visible()


@slow
def test_a_scrolled_trial_still_says_so(trial, visit):
    page = visit(trial)
    page.locator("#keys").scroll_into_view_if_needed()
    expect(page.locator("#trial strong")).to_be_in_viewport(ratio=1)
    strip, head = (page.locator(each).bounding_box() for each in ("#trial", "#matrix thead"))
    assert head["y"] >= strip["y"] + strip["height"] - 1


def test_nothing_spills_over_a_narrow_screen(report, visit):
    page = visit(report, viewport={"width": 320, "height": 640})
    for tab in page.locator("nav a").all():
        tab.click()
        expect(tab).to_have_attribute("aria-current", "page")
        assert page.evaluate("document.documentElement.scrollWidth") <= 320
    page.goto(report.as_uri() + "#case=unresolved")
    expect(page.get_by_role("dialog")).to_be_visible()
    assert page.get_by_role("dialog").evaluate("e => e.scrollWidth <= e.clientWidth")


def test_without_scripts_the_counts_and_the_scope_remain(report, visit):
    page = visit(report, java_script_enabled=False)
    for title in ("Results by clause", "Coverage of the specification", "Scope"):
        expect(page.get_by_role("heading", name=title)).to_be_visible()
    expect(page.locator("#matrix")).to_be_hidden()


def test_a_large_matrix_is_drawn_in_lots_and_searched_whole(comparison, visit):
    page = visit(comparison, "#order=name")
    expect(page.locator("#matrix .name")).to_have_count(60)
    page.locator("#keys").scroll_into_view_if_needed()
    expect(page.locator("#matrix .name").nth(60)).to_have_text("an-unrun-60")
    page.get_by_label("Search").fill("unrun")
    expect(page.locator("#found")).to_have_text("70 of 77 cases")
    page.locator("#matrix .name").first.press("Control+End")
    expect(page.locator("tr:has(:focus) .name")).to_have_text("an-unrun-69")


RECORD_READS = """
  window.read = [];
  const { get } = Object.getOwnPropertyDescriptor(Node.prototype, "textContent");
  Object.defineProperty(HTMLScriptElement.prototype, "textContent", {
    get() { read.push(this.id); return get.call(this); },
  });
"""


def test_evidence_is_not_read_until_it_is_opened(report, visit):
    page = visit(report)
    page.add_init_script(RECORD_READS)
    page.reload()
    page.select_option("[name=outcome]", "failed")
    assert page.evaluate("read") == ["index"]
    for quote_model_or_reason in ("must be FOUND", "front", "accepted rejected"):
        page.get_by_label("Search").fill(quote_model_or_reason)
        assert "unresolved" in names(page) and "crash" not in names(page)
    assert page.evaluate("read") == ["index", "words"]
    assert "binary sha256" not in page.evaluate("read.map((id) => window[id].text).join()")
    assert not page.locator("#evidence-body *").count()
    cell(page, "unresolved", "mini 2").click()
    expect(page.get_by_role("dialog")).to_contain_text("binary sha256")
    opened, shared = page.evaluate("read")[2:]
    assert (opened.partition("-")[0], shared) == ("evidence", "shared")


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
    for place in ("blockquote", ".numbered", ".note", "#more td"):
        expect(page.locator(place)).to_contain_text(SHOWN)
    for place in ("#matrix small", "#more h2"):
        expect(page.locator(place)).to_contain_text(SHOWN.replace("`", ""))
        expect(page.locator(f"{place} *")).to_have_text(["a"])
    expect(page.locator("pre[data-stream=stderr]")).to_contain_text(SHOWN + "\\xff")
    expect(page.locator("script:not([type='application/json'])")).to_have_count(1)
    expect(page.locator("img:not(.badges img), a:not([href^='#'])")).to_have_count(0)
    assert page.title() == "SysML v2 test results"


def test_a_trial_says_so_and_a_long_model_keeps_its_fault_in_view(desk, visit):
    model = "// padding\n" * 500 + UNRESOLVED
    desk.add("long", model, expected="violated", places=["model.sysml:503"])
    desk.run(verb="try")
    page = visit(view(desk, "--trial"), "#case=long")
    assert page.title().endswith("(trial, unconfirmed)")
    for place in ("#trial", "dialog > header"):
        expect(page.locator(place)).to_contain_text("trial, unconfirmed")
    expect(page.locator("mark")).to_have_text("part front : Missing;")
    expect(page.get_by_role("dialog")).to_contain_text("[297 lines left out]")
    expect(page.locator(".verdict")).to_contain_text("partly checked")
    expect(page.locator("#matrix .mark")).to_have_text("P")


@slow
def test_a_ledger_with_no_results_and_a_stale_address_still_give_a_page(desk, visit):
    assert names(visit(view(desk), "#view=gone&case=gone&order=constructor")) == []
    desk.add("fresh")
    page = visit(view(desk))
    expect(page.locator(".masthead")).to_contain_text("No result counts here yet.")
    page.get_by_role("button", name="fresh").click()
    expect(page.get_by_role("dialog")).to_contain_text("no person has read this claim yet")
