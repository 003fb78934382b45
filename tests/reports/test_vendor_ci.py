"""A vendor's nightly job: baselines, shards, JUnit and the job summary."""

import hashlib
import shutil
from xml.etree import ElementTree

import pytest
import yaml

from desk import REVIEWER, VALID
from report_support import build, contents, links, shown, table
from svt.errors import Refusal
from svt.records.results import Cell, Column
from svt.records.tools import PinnedVersion
from svt.reports import baseline
from svt.results.columns import ColumnResults
from svt.results.sources import ColumnLabel

ISSUE = "https://example.org/issues/7"


def junit_cases(path):
    cases = ElementTree.parse(path).iter("testcase")
    return {each.get("name"): "".join(child.tag for child in each) for each in cases}


def test_nightly_jobs_on_fresh_runners_find_a_fix_and_a_regression(
    desk, real_build, tmp_path, monkeypatch
):
    """The releases 0.10.0 and 0.10.1 play the nightly builds, made strange by a further byte."""
    known = tmp_path / "baseline.yaml"
    case = "sequence-trailing-comma-accepted"
    cases = ("--testcase", case, "--testcase", "addition-before-range")
    desk.env["SVT_ROOT"] = None

    def night(label, *arguments, exits):
        runner = tmp_path / f"runner-{len(list(tmp_path.glob('runner-*')))}"
        runner.mkdir()
        monkeypatch.chdir(runner)
        binary = shutil.copy(real_build("opensysml", label).tool.binary, runner / "nightly-kernel")
        with binary.open("ab") as file:
            file.write(b"\0")
        tool = ("--implementation", "opensysml", "--binary", binary)
        said = desk("try", *cases, *tool, "--summary", "summary.md", *arguments, exits=exits)
        digest = hashlib.sha256(binary.read_bytes()).hexdigest()
        summary = (runner / "summary.md").read_text(encoding="utf-8")
        assert digest in said.stderr
        assert digest in summary
        assert {each.name for each in runner.iterdir()} == {".svt", binary.name, "summary.md"}
        return said.stderr, summary

    gate = ("--baseline", known, "--fail-on", "regression")
    night("0.10.0", "--write-baseline", known, exits=0)
    text = known.read_text(encoding="utf-8")
    known.write_text(text.replace("outcome: failed", f"outcome: failed\n      issue: {ISSUE}"))
    said, summary = night("0.10.1", *gate, exits=0)
    assert f"fix\t{case}\tfailed (violated) -> passed (clean)\t{ISSUE}" in said
    assert links(summary) == [ISSUE]

    night("0.10.1", "--write-baseline", known, exits=0)
    said, summary = night("0.10.0", *gate, exits=1)
    assert f"regression\t{case}\tpassed (clean) -> failed" in said
    assert f"regression {case}" in shown(summary)
    results = desk.json("testcase", "show", "--id", case, "--trial")["results"]
    assert [each["outcome"] for each in results] == ["failed"]


@pytest.fixture
def nightly(desk, tmp_path):
    """`nightly(word, ...)` tries `peter` and `paula` on a build that rejects the word."""
    cases = [
        {"id": n.lower(), "files": {"m.sysml": f"{VALID}// {n}\n"}} for n in ("Peter", "Paula")
    ]
    desk("testcase", "import", desk.case_file(*cases))

    def run(rejects, *arguments, exits=0):
        tool = ("--implementation", "mini", "--binary", build(tmp_path, f"{rejects}.py", rejects))
        return desk("try", "--all", *tool, *arguments, exits=exits)

    return run


def test_known_failures_and_fixes_pass_the_job_and_nothing_is_registered(desk, nightly, tmp_path):
    known, before = tmp_path / "known.yaml", desk.files()
    nightly("Peter", "--write-baseline", known)
    gate = ("--baseline", known, "--fail-on", "regression", "--summary", tmp_path / "summary.md")
    nightly("Peter", *gate)
    assert "fix\tpeter" in nightly("Nobody", *gate).stderr
    summary = (tmp_path / "summary.md").read_text(encoding="utf-8")
    assert summary.index("Nothing differs from the baseline.") < summary.index("**fix** peter")
    assert desk.files() == before


def test_a_revised_claim_is_new_and_no_regression(desk, nightly, tmp_path):
    nightly("Nobody", "--write-baseline", known := tmp_path / "known.yaml")
    desk("testcase", "set-expected", "--id", "peter", "--expected", "violated")
    assert "new\tpeter" in nightly("Nobody", "--baseline", known, "--fail-on", "regression").stderr


def test_writing_again_keeps_links_notes_and_the_results_of_other_cases(nightly, tmp_path):
    known = tmp_path / "known.yaml"
    entry = {"outcome": "failed", "issue": ISSUE, "note": "Due in May."}
    known.write_text(yaml.safe_dump({"mini": {"results": {"peter": entry, "other": "passed"}}}))
    nightly("Peter", "--write-baseline", known)
    results = yaml.safe_load(known.read_text())["mini"]["results"]
    assert list(results) == ["other", "paula", "peter"]
    assert entry.items() <= results["peter"].items()


def test_a_baseline_takes_the_issue_links_of_the_ledger(history, tmp_path):
    run = ("--testcase", "broken", "--implementation", "mini", "--by", REVIEWER)
    history("testrun", "link-issue", *run, "--url", ISSUE)
    history("trial", "baseline", "--implementation", "mini", "--out", known := tmp_path / "b.yaml")
    assert yaml.safe_load(known.read_text())["mini"]["results"]["broken"]["issue"] == ISSUE


@pytest.mark.parametrize("text", [None, "", "acme:\n  results:\n    peter: passed\n"])
def test_a_gate_with_nothing_to_compare_with_is_refused(nightly, tmp_path, text):
    known = ()
    if text is not None:
        (tmp_path / "known.yaml").write_text(text)
        known = ("--baseline", tmp_path / "known.yaml")
    assert "--write-baseline" in nightly("Peter", *known, "--fail-on", "regression", exits=2).stderr


@pytest.mark.parametrize("verb", ["run", "try"])
@pytest.mark.parametrize(
    ("case", "fail_on", "exits"),
    [("broken", "failed", 1), ("broken", "cantTell", 0), ("open", "canttell", 1)],
)
def test_fail_on_sets_the_exit_code(history, verb, case, fail_on, exits):
    party = ("--as", "north") * (verb == "run")
    chosen = ("--testcase", case, "--implementation", "mini", *party)
    assert history(verb, *chosen, "--fail-on", fail_on, exits=None).exit_code == exits


CLEAN = (
    "mini:\n  results:\n    peter:\n      outcome: passed\n      actual: clean\n      claim: abc1\n"
)


def compared(tmp_path, content, outcome="failed", actual="violated", rules="1/1"):
    path = tmp_path / "known.yaml"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    cell = Cell("testcase-peter", Column("v"), outcome, actual, rules=rules)
    heading = ColumnLabel(PinnedVersion("v", "mini", None, "1"))
    column = ColumnResults(heading, {cell.case: cell}, {cell.case: "abc123"})
    return [each.kind for each in baseline.compare_all(baseline.read(path), [column])]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.encode("utf-16"),
        CLEAN.upper().replace("CLEAN", "clean"),
        "---\n# Ours\n" + CLEAN.replace("\n", "  \n\n"),
        CLEAN + "      issue:\n",
        "mini:\n  results:\n    peter: {outcome: passed}\n",
        "mini:\n  results:\n    peter: passed\n",
        CLEAN + "---\nmini:\n  results:\n    paula: failed\n",
    ],
)
def test_a_baseline_as_people_edit_it_means_the_same(tmp_path, content):
    assert compared(tmp_path, content) == ["regression"]
    assert compared(tmp_path, content, "passed", "clean") == []


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("passed", "pased", "known.yaml:4: .*pased"),
        ("outcome", "outcom", "known.yaml:4: .* has no field 'outcom'"),
        ("abc1", "1.2E+11", "known.yaml:6: '1.2e.11' is not the start of a digest"),
        ("abc1\n", "abc1\n    Peter: failed\n", "known.yaml:7: 'Peter' is given twice"),
        ("    peter", "<<<<<<< ours\n    peter", "known.yaml:.*this is not YAML"),
    ],
)
def test_a_fault_in_a_baseline_is_named_with_its_line(tmp_path, old, new, message):
    with pytest.raises(Refusal, match=message):
        compared(tmp_path, CLEAN.replace(old, new))


def test_only_the_same_answer_judged_otherwise_is_put_down_to_our_rules(tmp_path):
    ruled = CLEAN + "  rules: 1/1\n"
    assert compared(tmp_path, ruled, "cantTell", "clean", rules="2/1") == ["rules"]
    silent = ruled.replace("      actual: clean\n", "")
    assert compared(tmp_path, silent, "cantTell", None, rules="2/1") == ["regression"]


def test_saved_shards_combine_to_the_whole(history, tmp_path):
    whole = history.json("report", "--matrix", "--trial")
    for number in (1, 2, 3):
        runner = history.copy(tmp_path / f"runner-{number}")
        runner.run("--shard", f"{number}/3", "--save", tmp_path / f"{number}.jsonl", verb="try")
    history("trial", "clear")
    assert history.json("trial", "list") == []
    before = history.files()
    history("trial", "add", tmp_path / "1.jsonl")
    assert history.json("trial", "list")[0]["untested"] > 0
    history("trial", "add", *tmp_path.glob("*.jsonl"))
    assert history.json("report", "--matrix", "--trial") == whole
    assert history.files() == before


def test_a_damaged_shard_is_refused_and_no_other_is_taken_in(history, tmp_path):
    history.run("--save", good := tmp_path / "good.jsonl", verb="try")
    (tmp_path / "cut.jsonl").write_bytes(good.read_bytes()[:-40])
    history("trial", "clear")
    refused = history("trial", "add", good, tmp_path / "cut.jsonl", exits=2)
    assert "cut.jsonl:8: this is not a saved trial result" in refused.stderr
    assert history.json("trial", "list") == []


def test_exported_junit_has_one_result_for_each_live_claim(history, tmp_path):
    history("export", "junit", "--out", out := tmp_path / "out")
    assert junit_cases(out / "junit.xml") == {
        **dict.fromkeys(("sound", "rejected"), ""),
        "broken": "failure",
        **dict.fromkeys(("shaky", "open"), "error"),
        **dict.fromkeys(("reworded", "unread"), "skipped"),
    }
    root = ElementTree.parse(out / "junit.xml").getroot()
    assert [root.get(each) for each in ("tests", "failures", "errors", "skipped")] == [*"7122"]
    row = table((out / "summary.md").read_text(encoding="utf-8"))["mini 1"]
    assert (row["passed"], row["failed"], len(row["Binary sha256"])) == ("2", "1", 64)
    history("export", "junit", "--out", tmp_path / "again")
    assert contents(tmp_path / "again") == contents(out)


def test_exported_trials_say_so_and_can_be_compared_with_a_baseline(history, tmp_path):
    (known := tmp_path / "known.yaml").write_text("mini:\n  results:\n    broken: passed\n")
    history("export", "junit", "--trial", "--baseline", known, "--out", out := tmp_path / "out")
    assert junit_cases(out / "junit.xml")["unread"] == ""
    assert all(b"trial, unconfirmed" in each for each in contents(out).values())
    assert b"**regression** broken" in contents(out)["summary.md"]


@pytest.mark.parametrize("verb", ["run", "try"])
def test_a_batch_writes_junit_and_a_summary(history, tmp_path, verb):
    files = ("--junit", tmp_path / "new" / "junit.xml", "--summary", tmp_path / "new" / "s.md")
    history.run(*files, *("--as", "north") * (verb == "run"), verb=verb)
    found = junit_cases(tmp_path / "new" / "junit.xml")
    assert (found["sound"], found["broken"], found["open"]) == ("", "failure", "error")
    summary = (tmp_path / "new" / "s.md").read_text(encoding="utf-8")
    assert "failed broken on mini 1" in shown(summary)
    assert ("trial, unconfirmed" in summary) == (verb == "try")


def test_an_empty_junit_file_is_never_written(desk, tmp_path):
    assert "no results" in desk("export", "junit", "--out", tmp_path / "out", exits=2).stderr
    assert not (tmp_path / "out").exists()
