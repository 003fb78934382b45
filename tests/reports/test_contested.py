"""Contested results keep their outcomes, are counted apart, and trip no gate unless asked."""

from xml.etree import ElementTree

import pytest

from desk import UNRESOLVED
from report_support import section, table

CONTESTED = {"kind": "Open-Issue", "reference": "KILN-7"}
RUN = ("run", "--all", "--implementation", "mini")


@pytest.fixture
def ledger(desk):
    desk.add("plain", confirmed=True)
    desk.add("doubtful", UNRESOLVED, contested=CONTESTED, confirmed=True)
    return desk


@pytest.mark.parametrize("trial", [(), ("--trial",)])
def test_every_count_keeps_them_apart(ledger, trial):
    results = ledger.run(verb="try" if trial else "run")
    assert [(e["outcome"], e["contested"]) for e in results] == [
        ("failed", "open-issue"),
        ("passed", None),
    ]
    only = ("--implementation", "mini", *trial)
    for narrowed in ((), ("--testcase", "*")):
        counts = ledger.json("report", *only, *narrowed)
        assert (counts["passed"], counts["failed"], counts["untested"]) == (1, 0, 0)
        assert (counts["contested"]["failed"], counts["contested"]["untested"]) == (1, 0)
    assert "\nfailed\t0\n" in ledger("report", *only).stdout
    assert "contested failed\t1\n" in ledger("report", *only).stdout
    assert "1 passed; contested: 1 failed" in ledger("report", "--matrix", *only).stdout
    assert "1✓ (contested 1✗)" in ledger("coverage", *only).stdout
    assert ledger.json("testrun", "failures", *only) == []
    assert len(ledger.json("testrun", "failures", "--include-contested", *only)) == 1
    for form, words in (
        ("markdown", "any class** | mini 1 | 0 | 1 |"),
        ("html", "contested 1✗"),
    ):
        page = ledger.root / ledger("view", "--format", form, *only).stdout.strip()
        assert words in page.read_text()
        assert "an open OMG issue bears on it (KILN-7)" in page.read_text()


def test_a_ledger_with_no_contested_case_is_counted_in_five_lines(desk):
    desk.add("plain", confirmed=True)
    assert len(desk("report").stdout.splitlines()) == len(desk.json("report")) == 5


def test_they_trip_a_gate_only_when_asked(ledger, tmp_path):
    junit, summary = tmp_path / "junit.xml", tmp_path / "summary.md"
    gate = (*RUN, "--fail-on", "failed", "--junit", junit, "--summary", summary)
    ledger(*gate)
    suites = ElementTree.parse(junit).getroot()
    assert (suites.get("failures"), suites.get("skipped")) == ("0", "1")
    assert [each.get("name") for each in suites] == ["mini 1", "mini 1 (contested)"]
    assert all(each.get("time") for each in (*suites, *suites.iter("testcase")))
    assert "| mini 1, contested cases | | 0 | 1 |" in summary.read_text()
    assert "**failed**" not in summary.read_text()
    ledger(*gate, "--include-contested", exits=1)
    assert ElementTree.parse(junit).getroot().get("failures") == "1"


def test_a_contested_regression_is_listed_but_trips_no_gate(ledger, tmp_path):
    baseline = tmp_path / "known.yaml"
    baseline.write_text("mini:\n  results: {doubtful: passed, plain: passed}\n")
    gate = (*RUN, "--baseline", baseline, "--fail-on", "regression")
    assert "contested regression\tdoubtful" in ledger(*gate).stderr
    ledger(*gate, "--include-contested", exits=1)


def test_the_exports_say_which_results_are_contested(ledger, tmp_path):
    ledger(*RUN)
    ledger("export", "earl", "--out", tmp_path / "earl", "--implementation", "mini")
    assert (tmp_path / "earl" / "mini-1.ttl").read_text().count('"contested: ') == 1
    assert (tmp_path / "earl" / "manifest.ttl").read_text().count("a mf:Manifest") == 2
    ledger("export", "dataset", "--out", tmp_path / "data")
    assert (tmp_path / "data" / "results.jsonl").read_text().count('"contested": true') == 1
    assert "KILN-7" in (tmp_path / "data" / "defects.jsonl").read_text()
    assert [each["contested"] for each in ledger.json("query", "failures")] == ["open-issue"]


def test_calling_a_confirmed_case_contested_needs_a_new_confirmation(ledger):
    ledger.add("plain", contested=CONTESTED)
    assert ledger.json("testcase", "show", "--id", "plain")["status"] == "unconfirmed"


def test_the_new_fields_survive_an_export(desk, tmp_path):
    fields = {"expected": "violated", "phase": ["Validation", "syntax"], "optional": True}
    desk.add("all", UNRESOLVED, contested=CONTESTED, **fields)
    desk("testcase", "export", "--out", tmp_path / "out.yaml")
    assert "1 unchanged" in desk("testcase", "import", tmp_path / "out.yaml").stderr
    shown = desk.json("testcase", "show", "--id", "all")
    assert (shown["phase"], shown["optional"]) == ("syntax or validation", True)
    assert shown["contested"] == {"kind": "open-issue", "reference": "KILN-7"}


@pytest.mark.parametrize(
    ("contested", "words"),
    [
        ({"kind": "dislike", "reference": "x"}, "prose-vs-ocl"),
        ({"kind": "open-issue"}, "reference"),
    ],
)
def test_a_contested_case_needs_its_kind_and_reference(desk, contested, words):
    file = desk.case_file({"id": "one", "contested": contested})
    assert words in desk("testcase", "import", file, exits=2).stderr


def test_the_summary_of_a_report_adds_up_with_a_column_for_them(ledger):
    ledger(*RUN)
    page = (ledger.root / ledger("view").stdout.strip()).read_text()
    row = table(section(page, "Summary"))["mini 1"]
    assert (row["passed"], row["failed"], row["contested"]) == ("1", "0", "1")
