"""The Markdown report, read as its readers would."""

import re
import shutil
from pathlib import Path

import pytest

from desk import MINIATURE, QUOTE, REVIEWER, UNRESOLVED, VALID, Desk
from old_ledger import write_old_ledger
from report_support import broken_links, contents, links, rows, section, shown, table
from svt.ledger.ledger import Ledger
from svt.records.base import sha256
from svt.records.tools import Party
from svt.reports.rendering import LARGEST_PAGE
from svt.specs.rules import catalogue

BROKEN = ("--testcase", "broken", "--implementation", "mini", "--by", REVIEWER)


def view(desk, *arguments):
    return Path(desk("view", *arguments).stdout.strip()).read_text(encoding="utf-8")


def test_the_report_opens_with_a_summary_and_what_was_tested_and_ends_with_the_cases(history):
    page = view(history)
    titles = re.findall(r"^## (.*)", page, re.MULTILINE)
    assert titles[:4] == [
        "Summary",
        "What was tested",
        "Results by conformance class",
        "Failures not yet judged",
    ]
    assert titles[-2:] == ["About this report", "Cases"]
    assert rows(section(page, "Summary")) == [
        ["Build", "passed", "failed", "cantTell", "inapplicable"],
        ["mini 1", "2", "1", "2", "0"],
    ]
    build = table(section(page, "What was tested"))["mini 1"]
    assert (build["Binary (sha256)"], build["Cases"]) == (sha256(MINIATURE.read_bytes())[:12], "5")
    assert list(table(section(page, "Undecided results"))) == ["shaky"]
    assert not set("✓✗") & set(page)
    assert broken_links(history.root / "reports") == []


@pytest.mark.parametrize("verb", ["run", "try"])
def test_its_dates_are_those_of_the_runs(desk, monkeypatch, verb):
    for id_, day in (("early", "2031-03-04"), ("late", "2031-05-06")):
        desk.add(id_, confirmed=True)
        with monkeypatch.context() as patch:
            patch.setattr("svt.running.runners.now", lambda day=day: f"{day}T05:06:07.000Z")
            desk(verb, "--testcase", id_, "--implementation", "mini")
    source = ["--trial"] if verb == "try" else []
    assert "ran 2 test cases from 2031-03-04 to 2031-05-06." in view(desk, *source)
    page = view(desk, *source, "--testcase", "late")
    assert "ran 1 test case on 2031-05-06." in page
    assert table(section(page, "What was tested"))["mini 1"]["Run on"] == "2031-05-06"


def test_a_few_results_in_a_large_ledger_make_one_page_with_no_empty_row(desk):
    desk.tool("other")
    rule = catalogue()[0]
    cited = {"id": "rule", "document": rule.document, "section": rule.clause, "page": "1"}
    cases = [{"id": f"kiln-{n}", "grounds": [cited | {"quote": "A rule."}]} for n in range(40)]
    desk("testcase", "import", desk.case_file(*cases))
    desk("try", "--testcase", "kiln-1*", "--implementation", "mini")
    desk("try", "--testcase", "kiln-1", "--implementation", "other")
    page = view(desk, "--trial")
    assert [name for name in contents(desk.root / "reports") if name.endswith(".md")] == [
        "trial-all.md"
    ]
    assert rows(section(page, "Results by conformance class"))[1:] == [
        ["Abstract syntax (mandatory)", "mini 1", "11", "0", "0", "0"],
        ["", "other 1", "1", "0", "0", "0"],
    ]
    (line,) = (line for line in shown(page).split("\n") if line.startswith("Not run: "))
    assert "29 of the 40 cases, on any build; 10 of the tested cases on other 1;" in line
    assert "“Model interchange (mandatory)”" in line
    assert len(table(section(page, "Cases"))) == 11
    assert "kiln-2" not in page
    assert "### Case kiln-2" in view(desk, "--trial", "--testcase", "kiln-2")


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
    cases = table(section(page, "Cases"))
    assert {id_: (row["Claim"], row["mini 1"]) for id_, row in cases.items()} == {
        "sound": ("confirmed", "passed (reproduced)"),
        "rejected": ("confirmed", "passed"),
        "broken": ("confirmed", "failed"),
        "shaky": ("confirmed", "cantTell (unstable)"),
        "open": ("confirmed", "cantTell"),
        "reworded": ("unconfirmed", "untested"),
        "unread": ("unconfirmed", "untested"),
        "doubted": ("disputed", "withheld"),
    }
    assert "Superseded: passed on mini 1" in shown(section(page, "Case reworded"))
    assert "reproduction by The south bench" in section(page, "Case sound")
    explained = re.findall(r"^- \*\*(.+?)\*\*", section(page, "About this report"), re.MULTILINE)
    assert explained == [
        *("untested", "unsigned", "scripted"),
        *("superseded", "withheld", "unstable", "reproduced"),
    ]
    assert "trial" not in page


@pytest.mark.parametrize("source", [(), ("--trial",)])
def test_a_disputed_case_is_withheld_with_every_dispute_and_the_tools_output(desk, source):
    desk.add("plain", confirmed=True)
    desk.add("doubted", f"{VALID}// say {b'creak'.hex()}\n", confirmed=True)
    desk.run(verb="try" if source else "run")
    dispute = ("testcase", "dispute", "--id", "doubted", "--reason")
    desk(*dispute, "First.", "--by", REVIEWER)
    desk("testcase", "settle", "--id", "doubted", "--by", REVIEWER, "--note", "Read again.")
    desk(*dispute, "Second.", "--by", REVIEWER)
    desk(*dispute, "Third.", "--by", "Otto Fictional")
    page = view(desk, *source)
    for title in ("Disputed and withheld", "Case doubted"):
        text = re.sub(r"\d{4}-\d\d-\d\d", "DAY", shown(section(page, title)))
        assert [line for line in text.split("\n") if line.startswith("Disputed by")] == [
            f"Disputed by {REVIEWER} on DAY: First. Settled by {REVIEWER} on DAY: Read again.",
            f"Disputed by {REVIEWER} on DAY: Second. It is still open.",
            "Disputed by Otto Fictional on DAY: Third. It is still open.",
        ]
    assert table(section(page, "Cases"))["doubted"]["mini 1"] == "withheld"
    assert "creak" in section(page, "Case doubted")
    assert table(section(page, "Summary"))["mini 1"]["passed"] == "1"
    assert "of the 1 case" not in page


def test_a_models_caution_is_labelled_as_a_models(desk):
    desk.add("wary", UNRESOLVED, written_by="model", caution="It may be wrong.")
    desk.run(verb="try")
    assert view(desk, "--trial").count("- Caution (model-written): It may be wrong.") == 2


def test_a_trial_report_says_so_and_shows_no_recorded_run(history):
    page = view(history, "--trial")
    assert page.startswith("# SysML v2 test results (trial, unconfirmed)")
    assert table(section(page, "Cases"))["unread"]["mini 1"] == "passed"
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
    for title in ("Contested claims", "Case broken"):
        assert words in shown(part := view(history).partition(f"# {title}\n")[2].split("\n## ")[0])
        assert "https://example.org/7" in links(part)
    history("testcase", "set-expected", "--id", "broken", "--expected", "violated")
    assert f"(superseded): {words}" in shown(section(view(history), "Other remarks"))


def test_a_suite_report_is_ready_to_publish(history, tmp_path):
    out = tmp_path / "site"
    printed = history("view", "--suite", "first", "--out", out)
    assert printed.stdout == f"{out / 'suite-first.md'}\n"
    page = (out / "README.md").read_text(encoding="utf-8")
    assert page == (out / "suite-first.md").read_text(encoding="utf-8")
    for words in (
        "It is no certification",
        "Suite: 9 frozen claims. The first suite.",
        "revised after the suite was frozen: reworded",
        f"Reviewers: {REVIEWER} (7 claims; unsigned, scripted)",
        "by an issue link or a reply: 0 of 1 failed case",
        "Not run: 1 of the 6 cases",
    ):
        assert words in shown(page)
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
    monkeypatch.setattr("svt.reports.markdown.ROWS_A_TABLE", 10)
    desk("testcase", "import", desk.case_file(*({"id": f"kiln-{n}"} for n in range(27))))
    desk.run(verb="try")
    reports = desk.root / "reports"
    view(desk, "--trial")
    pages = {name: text.decode() for name, text in contents(reports).items() if name[-3:] == ".md"}
    assert len(pages) == 1 + 3 + 27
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
    desk(
        "testcase",
        "import",
        desk.case_file(*({"id": id_, "files": files} for id_ in ("big", "huge"))),
    )
    desk.run(verb="try")
    view(desk, "--trial")
    pages = contents(desk.root / "reports")
    assert max(map(len, pages.values())) <= LARGEST_PAGE < 500 * 1024
    assert b"20 more files are left out" in pages["trial-all/cases/huge.md"]
    assert b"more characters are left out" in pages["trial-all/cases/huge.md"]


def test_a_report_shows_one_state_of_a_ledger_that_is_being_written(history):
    with Ledger(history.root) as ledger:
        with ledger.store.snapshot():
            before = ledger.store.heads()
            history("party", "add", "--id", "east", "--label", "East")
            assert (ledger.store.heads(), len(ledger.store.every(Party))) == (before, 2)
        assert len(ledger.store.every(Party)) == 3


def test_a_case_named_like_a_section_has_a_link_of_its_own(desk):
    desk.add("scope")
    assert "[scope](#case-scope)" in view(desk)
    assert broken_links(desk.root / "reports") == []


def test_a_ledger_without_cases_has_a_report(desk):
    assert "No result counts here yet." in view(desk)


def test_inherited_results_are_marked(desk, tmp_path):
    write_old_ledger(tmp_path / "old")
    page = view(Desk(tmp_path / "old", desk.config))
    assert table(section(page, "Cases"))["no-door"]["acme v1"] == "passed (reproduced, inherited)"
    assert "As hoped." in section(page, "Other remarks")


@pytest.mark.parametrize("form", ["view", "earl"])
def test_the_upstream_ledger_can_be_reported_as_it_is(desk, shared, tmp_path, form):
    upstream = Desk(shutil.copytree(shared / "upstream-ledger", tmp_path / "old"), desk.config)
    failed = upstream.json("report")["failed"]
    if form == "view":
        builds = table(section(view(upstream), "Summary")).values()
        assert sum(int(row["failed"]) for row in builds) == failed > 0
        assert broken_links(upstream.root / "reports") == []
    else:
        upstream("export", "earl", "--out", tmp_path / "earl")
        texts = (each.read_text("utf-8") for each in (tmp_path / "earl").glob("*.ttl"))
        assert sum(each.count("earl:outcome earl:failed") for each in texts) == failed
