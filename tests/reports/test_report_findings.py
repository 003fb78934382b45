"""The findings of the Markdown report: their titles, their grouping, and whose fault they are."""

import re
from pathlib import Path
from types import SimpleNamespace

import pytest

from desk import QUOTE, REVIEWER, UNRESOLVED, VALID
from report_support import broken_links, build, contents, findings, links, rows, section, shown
from svt.methods import method_named
from svt.methods.base import bare_claim
from svt.records.results import Cell, Column
from svt.records.tools import PinnedVersion
from svt.reports.titles import title_of
from svt.results.sources import ColumnLabel

PETER = VALID + "// Peter\n"
REJECTS = "a model that should be valid under kiln 1.1: a resolution fault"
UNJUDGED = "Failures not yet judged"


def view(desk, *arguments):
    return Path(desk("view", *arguments).stdout.strip()).read_text(encoding="utf-8")


def titles(page):
    return {name: list(each) for name, each in findings(page).items()}


def judge(desk, tool, finding, by=REVIEWER, version="1"):
    run = ("--testcase", "peter", "--implementation", tool, "--version", version, "--by", by)
    desk("testrun", "annotate", *run, "--finding", finding, "--comment", f"Seen on {tool}.")


@pytest.fixture
def three(desk, tmp_path):
    """`mini` passes the case `peter`, and `north` and `south` fail it."""
    desk.add("peter", PETER, confirmed=True)
    for tool in ("north", "south"):
        desk.tool(tool, program=build(tmp_path, f"{tool}.py", "Peter"))
    desk.run("--implementation", "north", "--implementation", "south")
    return desk


def test_a_finding_has_its_sentence_its_model_and_what_each_tool_did(three):
    (text,) = findings(view(three))[UNJUDGED].values()
    for part in (QUOTE, "kiln 1.1, page 1", PETER, "Expected: accepted."):
        assert part in shown(text)
    assert rows(text)[1:] == [
        ["mini 1", "passed", "it accepted the model"],
        ["north 1", "failed", "it rejected the model: a resolution fault"],
        ["south 1", "failed", "it rejected the model: a resolution fault"],
    ]


def test_cases_that_share_a_sentence_are_one_finding_with_the_smallest_model(desk):
    lid = {"id": "lid", "document": "kiln", "section": "2.2", "page": "2", "quote": "It has a lid."}
    desk.add("a-long", UNRESOLVED + "// And so on.\n")
    desk.add("b-short", UNRESOLVED)
    desk.add("lid", UNRESOLVED, grounds=["door", lid])
    desk.run(verb="try")
    door, lid = map(shown, findings(view(desk, "--trial"))[UNJUDGED].values())
    assert "And so on" not in door
    assert (
        f"Evidence: b-short\nOther cases on this sentence:\na-long: mini 1 rejects {REJECTS}"
        in door
    )
    assert "It has a lid.\n— kiln 2.2, page 2. See also kiln 1.1" in lid


def test_a_long_model_is_cut_around_its_fault(desk):
    model = "// Filler.\n" * 100 + VALID + "// More.\n" * 100
    desk.add("long", model, expected="violated", places=["model.sysml:102"])
    desk.run(verb="try")
    (text,) = map(shown, findings(view(desk, "--trial"))[UNJUDGED].values())
    assert "model.sysml, lines 91 to 114 of 203:\n" + "// Filler.\n" * 10 + VALID in text


def test_a_tool_is_at_fault_only_where_a_person_found_that_tool_at_fault(three):
    assert titles(view(three)) == {UNJUDGED: [f"north 1 and south 1 reject {REJECTS}"]}
    judge(three, "north", "tool")
    page = view(three)
    assert titles(page) == {
        "Tool faults": [f"north 1 rejects {REJECTS}"],
        UNJUDGED: [f"south 1 rejects {REJECTS}"],
    }
    judged, unjudged = (shown(*each.values()) for each in findings(page).values())
    assert re.search(r"on north 1, [\d-]{10}: The tool is at fault. Seen on north.", judged)
    assert "at fault" not in unjudged
    assert "## Other remarks" not in page


@pytest.mark.parametrize(
    ("said", "sections"),
    [
        ([("claim", REVIEWER)], ["Contested claims"]),
        ([("specification", REVIEWER)], ["Defects of the specification"]),
        ([("harness", REVIEWER)], [UNJUDGED, "Harness faults"]),
        ([("claim", REVIEWER), ("tool", REVIEWER)], ["Tool faults", UNJUDGED]),
        ([("claim", REVIEWER), ("tool", "Otto Fictional")], ["Contested claims"]),
    ],
)
def test_peoples_findings_decide_the_section(three, said, sections):
    for finding, person in said:
        judge(three, "north", finding, person)
    assert list(findings(view(three))) == sections


def test_a_disputed_failure_is_neither_denied_nor_left_standing_as_the_tools_fault(three):
    judge(three, "north", "tool")
    three.add("whole", confirmed=True)
    three.run()
    three("testcase", "dispute", "--id", "peter", "--by", REVIEWER, "--reason", "Misread.")
    page = view(three)
    assert "No result that counts is a failure" in section(page, "Summary")
    assert "(withheld): The tool is at fault." in shown(section(page, "Other remarks"))


def test_a_finding_holds_for_another_version_only_if_it_gave_the_same_answer(three, tmp_path):
    same, crashing = build(tmp_path, "same.py", "Pete"), tmp_path / "crashing.py"
    crashing.write_text(same.read_text().replace("// crash", "// Peter"))
    for label, program in (("2", same), ("3", crashing)):
        three("version", "pin", "--implementation", "north", "--label", label, "--binary", program)
        three.run("--version", label, "--binary", program, tool="north")
    judge(three, "north", "tool", version="2")
    found = titles(view(three, "--implementation", "north"))
    assert found["Tool faults"] == [f"north 1 and 2 reject {REJECTS}"]
    assert found[UNJUDGED][0].startswith("north 3 crashes on a test under kiln 1.1")


def test_a_contested_or_suspect_claim_is_never_among_the_tools_faults(desk):
    desk.tool("other")
    desk.add("peter", UNRESOLVED, confirmed=True)
    desk.run("--implementation", "other")
    (text,) = findings(view(desk))["Contested claims"].values()
    assert "Suspect: every tool that can answer fails" in shown(text)
    desk.add(
        "peter", UNRESOLVED, confirmed=True, contested={"kind": "open-issue", "reference": "K7"}
    )
    desk.run()
    judge(desk, "mini", "tool")
    found = findings(view(desk))
    assert list(found) == ["Contested claims"]
    assert "an open OMG issue bears on it (K7)" in shown(*found["Contested claims"].values())


@pytest.mark.parametrize("cases_on_one_page", [25, 0])
def test_a_vendors_copy_holds_nothing_of_other_tools(
    three, tmp_path, monkeypatch, cases_on_one_page
):
    monkeypatch.setattr("svt.reports.markdown._CASES_ON_ONE_PAGE", cases_on_one_page)
    three.add("all-fail", UNRESOLVED, confirmed=True)
    three.run("--implementation", "north", "--implementation", "south")
    judge(three, "south", "claim")
    page = view(three, "--implementation", "north", "--out", tmp_path / "north")
    assert page.startswith("# SysML v2 test results for north\n")
    assert list(findings(page)) == [UNJUDGED, "Contested claims"]
    for name, content in contents(tmp_path / "north").items():
        assert not re.search(r"south|mini 1|every tool that|opensysml", name + content.decode())
    assert broken_links(tmp_path / "north") == []


def test_findings_that_do_not_fit_are_on_further_pages_and_no_section_is_crowded_out(
    desk, monkeypatch
):
    monkeypatch.setattr("svt.reports.markdown._ROOM_FOR_FINDINGS", 2500)
    place = {"document": "kiln", "section": "2", "page": "2"}
    cases = [
        {"id": f"kiln-{n}", "grounds": [{"id": f"quote-{n}", "quote": f"Rule {n}.", **place}]}
        for n in range(12)
    ]
    cases[0]["contested"] = {"kind": "open-issue", "reference": "K7"}
    broken = {"files": {"model.sysml": UNRESOLVED}}
    desk("testcase", "import", desk.case_file(*(case | broken for case in cases)))
    desk.run(verb="try")
    page, reports = view(desk, "--trial"), desk.root / "reports"
    assert list(findings(page)) == [UNJUDGED, "Contested claims"]
    further = [(reports / link).read_text("utf-8") for link in links(page) if "findings_" in link]
    numbers = re.findall(r"^### (\d+)\. ", "".join([page, *further]), re.MULTILINE)
    assert (len(further) > 1, sorted(map(int, numbers))) == (True, [*range(1, 13)])
    assert f"[{UNJUDGED}](#failures-not-yet-judged) | 11 |" in section(page, "Summary")
    assert broken_links(reports) == []


def test_a_large_report_keeps_the_output_of_each_failure_and_says_where_the_rest_is(
    three, monkeypatch
):
    def builds(page):
        return re.findall(r"<summary>\n\n(.+?):", page)

    assert builds(view(three, "--testcase", "peter")) == ["mini 1", "north 1", "south 1"]
    monkeypatch.setattr("svt.reports.markdown._CASES_ON_ONE_PAGE", 0)
    view(three)
    page = (three.root / "reports" / "all" / "cases" / "peter.md").read_text("utf-8")
    assert builds(page) == ["north 1", "south 1"]
    assert "`svt view --testcase peter`" in page


def test_a_bundles_titles_state_the_fault(three, tmp_path):
    run = ("--testcase", "peter", "--implementation", "north")
    three("testrun", "bundle", *run, "--out", tmp_path / "bundle")
    for name in ("README.md", "ISSUE.md"):
        assert (tmp_path / "bundle" / name).read_text().startswith(f"# north 1 rejects {REJECTS}\n")


def test_a_bundle_says_what_people_found_of_its_run_and_that_its_claim_is_in_doubt(three, tmp_path):
    judge(three, "north", "harness")
    judge(three, "south", "tool")
    three("testcase", "dispute", "--id", "peter", "--by", REVIEWER, "--reason", "Misread.")
    run = ("--testcase", "peter", "--implementation", "north")
    three("testrun", "bundle", *run, "--out", tmp_path / "bundle")
    issue, readme = ((tmp_path / "bundle" / n).read_text() for n in ("ISSUE.md", "README.md"))
    assert "that the harness is at fault: Seen on north." in shown(issue)
    assert "south" not in issue
    assert readme.startswith(f"# north 1 rejects {REJECTS} (in doubt)\n")


@pytest.mark.parametrize(
    ("method", "actual", "reason", "title"),
    [
        ("structural-check", "clean", "", "accepts a model that should be rejected under R"),
        ("structural-check", "crashed", "it crashed: oops", "crashes on a test under R: oops"),
        ("constraint-eval", "3", "", "evaluates 1 + 1 to 3, not E"),
        ("constraint-eval", "declined", "it gave no answer: eh", "gives no answer to 1 + 1: eh"),
        ("state-execution", "a,c", "", "visits the states a,c, not E"),
        (
            "reference-resolution",
            "a->c",
            "a must reach b",
            "resolves a reference to an unexpected target: a must reach b",
        ),
        (
            "export-facts",
            "lacks 1 of 1 facts",
            "the export lacks 1 of 1 facts: A kind Class",
            "exports a model without an expected fact: A kind Class",
        ),
        ("export-facts", "Fruit", "", "exports Fruit, against what is expected under R"),
        ("interchange-cycle", "loss 1/9", "A lost", "fails a round trip through json: A lost"),
        (
            "interchange-cycle",
            "crashed",
            "at hop 1: it crashed: oops",
            "fails a round trip through json: at hop 1: it crashed: oops",
        ),
        ("of-a-later-svt", "7", "", "answers 7, not E"),
    ],
)
def test_each_method_has_a_title_for_its_faults(method, actual, reason, title):
    claim = bare_claim(method, expression="1 + 1", via="json", expected="E")
    case = SimpleNamespace(
        claim=claim, method=method_named(method), rule=None, ground="R", expectation="E"
    )
    heading = ColumnLabel(PinnedVersion("version", "acme", None, "2"))
    cell = Cell("case", Column("version"), "failed", actual, reason)
    assert title_of(case, [(heading, cell)]) == f"acme 2 {title}"
