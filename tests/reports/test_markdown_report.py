"""The Markdown report, read as its readers would."""

import re
import shutil
from pathlib import Path

import pytest

from desk import QUOTE, REVIEWER, UNRESOLVED, VALID, Desk
from old_ledger import write_old_ledger
from report_support import broken_links, contents, links, section, shown, table
from svt.reports.markdown import LARGEST_PAGE

BROKEN = ("--testcase", "broken", "--implementation", "mini", "--by", REVIEWER)


def view(desk, *arguments):
    return Path(desk("view", *arguments).stdout.strip()).read_text(encoding="utf-8")


def test_the_report_opens_with_the_matrix_then_failures_then_coverage_then_cases(history):
    page = view(history)
    titles = re.findall(r"^## (.*)", page, re.MULTILINE)
    assert titles[:3] == [
        "Results by conformance class",
        "Results by clause",
        "Failures and disagreements",
    ]
    assert titles[-3:] == ["Coverage", "Scope", "Cases"]
    assert (
        table(section(page, "Results by clause"))["In all, 7 live cases"]["mini 1"] == "2✓ 1✗ 2? 2·"
    )
    assert list(table(section(page, "Failures and disagreements"))) == ["broken", "shaky"]
    assert broken_links(history.root / "reports") == []


def test_clauses_with_a_failure_come_first(desk):
    cited = {"document": "kiln", "section": "9.9", "page": "9", "quote": "Last."}
    late = {"id": "late", "grounds": [{"id": "last", **cited}], "files": {"a.sysml": UNRESOLVED}}
    desk("testcase", "import", desk.case_file({"id": "early"}, late))
    desk.run(verb="try")
    matrix = table(section(view(desk, "--trial"), "Results by clause"))
    assert list(matrix)[1:] == ["kiln 9.9", "kiln 1.1"]


def test_the_report_states_the_head_that_it_was_compiled_from(history):
    before = set(history.segments())
    history("party", "add", "--id", "east", "--label", "East")
    (newest,) = set(history.segments()) - before
    assert f"at head `{newest.stem[-64:]}`." in view(history)


def test_the_same_ledger_gives_the_same_bytes_in_another_place_and_process(history, tmp_path):
    history("view", "--out", tmp_path / "one")
    clone = history.copy(tmp_path / "clone")
    with clone.spawn("view", "--out", tmp_path / "two") as process:
        process.communicate()
    assert contents(tmp_path / "one") == contents(tmp_path / "two") != {}


def test_each_kind_of_result_is_told_apart(history):
    page = view(history)
    rows = table(section(page, "Cases"))
    assert {id_: (row["Claim"], row["mini 1"]) for id_, row in rows.items()} == {
        "sound": ("confirmed", "✓ passed (reproduced)"),
        "rejected": ("confirmed", "✓ passed"),
        "broken": ("confirmed", "✗ failed"),
        "shaky": ("confirmed", "? cantTell (unstable)"),
        "open": ("confirmed", "? cantTell"),
        "reworded": ("unconfirmed", "· untested"),
        "unread": ("unconfirmed", "· untested"),
        "doubted": ("disputed", "· untested"),
    }
    assert "Superseded: passed on mini 1" in shown(section(page, "Case reworded"))
    assert "Withheld: passed on mini 1" in shown(section(page, "Case doubted"))
    assert "It is a misreading." in section(page, "Disputed and withheld")
    assert "reproduction by The south bench" in section(page, "Case sound")
    kinds = table(section(page, "Scope"))["mini 1"]
    assert list(kinds.items())[2:] == [
        ("confirmed", "5"),
        *((kind, "1") for kind in ("superseded", "withheld", "unstable", "reproduced")),
    ]
    assert "trial" not in page


def test_a_trial_report_says_so_and_shows_no_recorded_run(history):
    page = view(history, "--trial")
    assert page.startswith("# SysML v2 test results (trial, unconfirmed)")
    assert table(section(page, "Cases"))["unread"]["mini 1"] == "✓ passed"
    assert list(table(section(page, "Scope"))["mini 1"].items())[2:3] == [("trial", "7")]
    assert not re.search(r"\brun-[0-9a-f]{16}", page)


def test_a_case_shows_its_quote_model_twin_and_what_the_tool_said(history):
    seen = shown(view(history, "--testcase", "rejected"))
    for part in (QUOTE, UNRESOLVED, "-    part front : Missing;", "a resolution fault", REVIEWER):
        assert part in seen


def test_many_repeats_are_one_piece_of_evidence(history):
    history(
        "run", "--testcase", "broken", "--implementation", "mini", "--as", "north", "--repeat", 9
    )
    page = view(history, "--testcase", "broken")
    assert page.count("<details>") == 1
    assert "The same answer came 9 more times" in page


def test_findings_replies_and_issues_are_shown_even_once_the_run_is_superseded(history):
    said = ("--finding", "claim", "--comment", "The door is optional.", "--reply", "As designed.")
    history("testrun", "annotate", *BROKEN, *said)
    history("testrun", "link-issue", *BROKEN, "--url", "https://example.org/7", "--label", "Doors")
    words = "The claim is at fault. The door is optional. The maintainers replied: As designed."
    for title in ("Findings and issues", "Case broken"):
        assert words in shown(part := section(view(history), title))
        assert "https://example.org/7" in links(part)
    history("testcase", "set-expected", "--id", "broken", "--expected", "violated")
    assert f"(superseded): {words}" in shown(section(view(history), "Findings and issues"))


def test_a_suite_report_is_ready_to_publish(history, tmp_path):
    out = tmp_path / "site"
    printed = history("view", "--suite", "first", "--out", out)
    assert printed.stdout == f"{out / 'suite-first.md'}\n"
    page = (out / "README.md").read_text(encoding="utf-8")
    assert page == (out / "suite-first.md").read_text(encoding="utf-8")
    for words in (
        "It is no certification",
        "Suite: 9 frozen claims. The first suite.",
        "Denominator: 6 live cases",
        "revised after the suite was frozen: reworded",
        f"Reviewers: {REVIEWER} (7 scripted)",
        "reply from its makers: 0 of 1",
    ):
        assert words in page
    assert broken_links(out) == []


def test_publishing_warns_until_the_makers_have_heard_of_their_failures(history):
    assert "send the makers of mini 1 failure first" in history("view", "--suite", "first").stderr
    history("testrun", "link-issue", *BROKEN, "--url", "https://example.org/7")
    assert history("view", "--suite", "first").stderr == ""


def test_a_front_page_of_ones_own_is_kept(history, tmp_path):
    (tmp_path / "README.md").write_text("# Our project\n")
    history("view", "--suite", "first", "--out", tmp_path)
    assert (tmp_path / "README.md").read_text() == "# Our project\n"


def test_many_cases_become_linked_pages_and_stale_ones_go(desk, monkeypatch):
    monkeypatch.setattr("svt.reports.markdown._ROWS_A_TABLE", 10)
    desk("testcase", "import", desk.case_file(*({"id": f"kiln-{n}"} for n in range(27))))
    desk.run(verb="try")
    reports = desk.root / "reports"
    view(desk, "--trial")
    pages = {name: text.decode() for name, text in contents(reports).items() if name[-3:] == ".md"}
    assert len([name for name in pages if not name.endswith("_rules.md")]) == 1 + 3 + 27
    assert all("trial, unconfirmed" in text for text in pages.values())
    assert broken_links(reports) == []
    reached, waiting = set(), [reports / "trial-all.md"]
    while waiting:
        if (page := waiting.pop().resolve()) not in reached:
            reached.add(page)
            waiting += [page.parent / e for e in links(page.read_text("utf-8")) if e[0] != "#"]
    assert len(reached) == len(pages)

    (reports / "trial-all" / "mine.md").write_text("Mine.")
    desk("testcase", "retire", "--id", "kiln-3")
    view(desk, "--trial")
    assert not (reports / "trial-all" / "cases" / "kiln-3.md").exists()
    assert (reports / "trial-all" / "mine.md").exists()


def test_no_page_outgrows_what_github_renders(desk):
    noise = desk.config.with_name("noise.txt")
    noise.write_text("noise " * 20_000)
    files = {f"m{n}.sysml": f"{VALID}// {'𝄞' * 7000}\n" for n in range(40)}
    files["m0.sysml"] += f"// recite {noise}\n"
    desk("testcase", "import", desk.case_file({"id": "huge", "files": files}))
    desk.run(verb="try")
    view(desk, "--trial")
    pages = contents(desk.root / "reports")
    assert max(map(len, pages.values())) <= LARGEST_PAGE < 500 * 1024
    assert b"20 more files are left out" in pages["trial-all/cases/huge.md"]
    assert b"more characters are left out" in pages["trial-all/cases/huge.md"]


def test_a_case_named_like_a_section_has_a_link_of_its_own(desk):
    desk.add("scope")
    assert "[scope](#case-scope)" in view(desk)
    assert broken_links(desk.root / "reports") == []


def test_a_ledger_without_cases_has_a_report(desk):
    assert "No result counts here yet." in view(desk)


def test_inherited_results_are_marked(desk, tmp_path):
    write_old_ledger(tmp_path / "old")
    page = view(Desk(tmp_path / "old", desk.config))
    assert table(section(page, "Cases"))["no-door"]["acme v1"] == "✓ passed (reproduced, inherited)"
    assert "As hoped." in section(page, "Findings and issues")


@pytest.mark.parametrize("form", ["view", "earl"])
def test_the_upstream_ledger_can_be_reported_as_it_is(desk, shared, tmp_path, form):
    upstream = Desk(shutil.copytree(shared / "upstream-ledger", tmp_path / "old"), desk.config)
    failed = upstream.json("report")["failed"]
    if form == "view":
        totals = next(iter(table(section(view(upstream), "Results by clause")).values()))
        assert sum(map(int, re.findall(r"(\d+)✗", " ".join(totals.values())))) == failed > 0
        assert broken_links(upstream.root / "reports") == []
    else:
        upstream("export", "earl", "--out", tmp_path / "earl")
        texts = (each.read_text("utf-8") for each in (tmp_path / "earl").glob("*.ttl"))
        assert sum(each.count("earl:outcome earl:failed") for each in texts) == failed
