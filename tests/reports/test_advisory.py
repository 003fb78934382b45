"""A case with `no_warning_at` is advisory: judged on warnings, and counted apart."""

import json
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml

from desk import REVIEWER, UNRESOLVED, VALID
from review_support import page
from svt.methods import METHODS, controls_for
from svt.methods.base import Observations, bare_claim
from svt.toolchain.cache import cache_folder
from svt_adapters import wire
from svt_adapters.protocol import STRUCTURAL_CHECK, Abilities, Checked, Diagnostic, Phase

TOOL = Path(__file__).parents[1] / "advisory_tool.py"
WARNS = "package Kiln {\n    part def Door; // warn {}\n}\n"
AT = ["model.sysml:2"]
ONLY = ("--implementation", "fussy")
RUN = ("run", "--all", *ONLY)
CHECKS = frozenset({STRUCTURAL_CHECK})
ABLE = Abilities(CHECKS, frozenset(Phase), warnings=True)


def judged(*diagnostics, abilities=ABLE, expectation='{"no_warning_at":["a.sysml:2-3"]}'):
    claim = bare_claim(
        STRUCTURAL_CHECK, "a.sysml", "b.sysml", expected="clean", expectation=expectation
    )
    observations = Observations(abilities, Checked(diagnostics))
    return METHODS[STRUCTURAL_CHECK].judge_observations(claim, observations)


@pytest.mark.parametrize(
    ("file", "line", "outcome"),
    [
        ("a.sysml", 1, "passed"),
        ("a.sysml", 2, "failed"),
        ("a.sysml", 3, "failed"),
        ("a.sysml", 4, "passed"),
        ("b.sysml", 2, "passed"),
        ("b.sysml", None, "passed"),
        ("a.sysml", None, "cantTell"),
        ("a.sysml", 0, "cantTell"),
        (None, None, "cantTell"),
        (None, 2, "cantTell"),
        ("/elsewhere/a.sysml", 2, "cantTell"),
    ],
)
def test_only_a_warning_known_to_be_elsewhere_passes(file, line, outcome):
    assert judged(Diagnostic(False, "odd", file=file, line=line)).outcome == outcome


def test_a_warning_at_the_place_decides_before_one_with_no_position():
    found = judged(Diagnostic(False, "vague"), Diagnostic(False, "odd", file="a.sysml", line=2))
    assert (found.outcome, found.actual) == ("failed", "warned")
    assert found.reason == "it warned at a.sysml:2: odd"


def test_a_rejection_fails_wherever_it_is():
    assert judged(Diagnostic(True, "no", file="b.sysml", line=9)).outcome == "failed"


@pytest.mark.parametrize("stored", ['{"no_warning_at":[]}', '{"no_warning_at":[3]}'])
def test_places_that_cannot_be_read_never_pass(stored):
    assert judged(expectation=stored).outcome == "cantTell"


def test_a_tool_that_says_nothing_of_warnings_does_not_have_the_ability():
    silent = Abilities(CHECKS, frozenset(Phase))
    assert "warnings" not in wire.abilities_to_json(silent)
    for abilities in (silent, ABLE):
        assert wire.abilities_from_json(wire.abilities_to_json(abilities)) == abilities
    assert judged(abilities=silent).outcome == "inapplicable"


def test_no_constant_answer_passes_the_controls_on_warnings():
    usual = {control.name for control in controls_for(ABLE, CHECKS)}
    controls = [control for control in controls_for(ABLE) if control.name not in usual]
    assert len(controls) == 2
    warning = Diagnostic(False, "odd", file="control.sysml", line=11)
    for answer in ((), (warning,), (Diagnostic(False, "odd"),)):
        assert any(control.fault(ABLE, Checked(answer)) for control in controls)


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"expected": "rejected"}, "only a case that expects accepted"),
        ({"expected": None}, "only a case that expects accepted"),
        ({"files": {"model.json": "[]"}}, "has no lines"),
        ({"contested": {"kind": "open-issue", "reference": "K-7"}}, "cannot be contested"),
        ({"no_warning_at": []}, "at least one place"),
        ({"no_warning_at": [{"model.sysml": 2}]}, "at least one place"),
        ({"no_warning_at": ["2"]}, "is not a place"),
        ({"no_warning_at": ["other.sysml:2"]}, "not in one of the case's files"),
        ({"no_warning_at": ["model.sysml:2-40"]}, "past the end"),
        ({"no_warning_at": ["model.sysml:3-4"]}, "holds no declaration"),
        ({"files": {"model.sysml": "package A {\n// a note\n}"}}, "holds no declaration"),
        ({"files": {"model.sysml": "part a\n: A;\npart def A;"}}, "write model.sysml:1-2"),
        ({"files": {"model.sysml": "doc /* a */\npart a\n: A;"}}, "write model.sysml:2-3"),
        ({"method": "constraint-eval", "expression": "1", "expected": "1"}, "no_warning_at"),
    ],
)
def test_a_case_that_could_not_be_judged_is_refused(desk, fields, words):
    path = desk.case_file({"id": "quiet", "no_warning_at": AT} | fields)
    assert words in desk("testcase", "import", path, exits=2).stderr


def test_the_places_are_in_the_digest_but_their_order_is_not(desk, tmp_path):
    def digest(places):
        desk.add("quiet", no_warning_at=places)
        return desk.json("testcase", "show", "--id", "quiet")["digest"]

    assert len({digest(None), digest(AT), digest(["model.sysml:1"])}) == 3
    assert digest("model.sysml:2-2") == digest(AT)
    assert digest([*AT, "model.sysml:1"]) == digest(["model.sysml:1", *AT, *AT])
    exported = yaml.safe_load(desk("testcase", "export").stdout)
    assert exported["cases"][0]["no_warning_at"] == ["model.sysml:1", *AT]


@pytest.mark.parametrize(
    ("tool", "reason"), [("mini", "reports warnings"), ("vague", "where its warnings are")]
)
def test_a_tool_without_warnings_or_positions_is_not_asked(desk, tool, reason):
    desk.tool("vague", "no-positions", TOOL)
    desk.add("quiet", VALID + "// crash\n", no_warning_at=AT)
    (result,) = desk.run(tool=tool, verb="try")
    assert result["outcome"] == "inapplicable" and reason in result["reason"]


@pytest.mark.parametrize("flaw", ["never-warns", "always-warns"])
def test_a_failed_control_on_warnings_costs_only_the_advisory_results(desk, flaw):
    desk.tool("fussy", flaw, TOOL)
    desk.add("plain", confirmed=True)
    desk.add("quiet", no_warning_at=AT, confirmed=True)
    plain, quiet = desk.lines(*RUN, "--fail-on", "failed", "--fail-on", "cantTell")
    assert (plain["outcome"], quiet["outcome"]) == ("passed", "cantTell")
    assert "failed the control" in quiet["reason"]
    before = desk.files()
    desk("rescore")
    assert desk.files() == before


def test_a_process_that_stops_warning_after_its_controls_passes_no_advisory_case(desk):
    desk.tool("fussy", "warns-once", TOOL)
    desk.add("noisy", WARNS, no_warning_at=AT)
    refused = desk("try", "--all", *ONLY, exits=2)
    assert "failed the control" in refused.stderr and "passed" not in refused.stdout


@pytest.fixture
def ledger(desk):
    desk.tool("fussy", program=TOOL)
    desk.add("plain", WARNS, confirmed=True)
    desk.add("noisy", WARNS, no_warning_at=AT, confirmed=True)
    desk.add("quiet", no_warning_at=AT, confirmed=True)
    return desk


@pytest.mark.parametrize("trial", [(), ("--trial",)])
def test_every_count_keeps_them_apart_and_none_calls_them_contested(ledger, trial):
    results = ledger.run(tool="fussy", verb="try" if trial else "run")
    assert {e["testcase"]: (e["outcome"], e["advisory"], e["contested"]) for e in results} == {
        "plain": ("passed", False, None),
        "noisy": ("failed", True, None),
        "quiet": ("passed", True, None),
    }
    only = (*ONLY, *trial)
    for narrowed in ((), ("--testcase", "*")):
        counts = ledger.json("report", *only, *narrowed)
        assert (counts["passed"], counts["failed"], counts["untested"]) == (1, 0, 0)
        assert (counts["advisory"]["passed"], counts["advisory"]["failed"]) == (1, 1)
        assert "contested" not in counts
    for command, words in (
        (("report",), "advisory failed\t1\n"),
        (("report", "--matrix"), "1 passed; advisory: 1 passed, 1 failed"),
        (("coverage",), "1✓ (advisory 1✓ 1✗)"),
    ):
        printed = ledger(*command, *only).stdout
        assert words in printed and "contested" not in printed
    assert ledger.json("testrun", "failures", "--include-contested", *only) == []
    (failure,) = ledger.json("testrun", "failures", "--include-advisory", *only)
    assert (failure["advisory"], failure["contested"]) == (True, False)

    report = ledger.root / ledger("view", *only).stdout.strip()
    assert "fussy 1 warns about a model" in report.read_text().partition("## Advisory results")[2]
    assert "2 advisory cases are counted apart" in report.read_text()
    for path in report.parent.rglob("*.md"):
        assert "contested" not in path.read_text().lower(), path
    html = ledger.root / ledger("view", "--format", "html", *only).stdout.strip()
    assert "advisory 1✓ 1✗" in html.read_text()


def test_each_kind_is_counted_and_included_by_itself(ledger, tmp_path):
    ledger.add("quiet", "} {\n" + UNRESOLVED, contested={"kind": "open-issue", "reference": "K-7"})
    ledger.confirm("quiet")
    junit, summary = tmp_path / "junit.xml", tmp_path / "summary.md"
    gate = (*RUN, "--fail-on", "failed", "--junit", junit, "--summary", summary)
    for flags, failures in (
        ((), ["0", "0", "0"]),
        (("--include-advisory",), ["0", "0", "1"]),
        (("--include-contested",), ["0", "1", "0"]),
        (("--include-contested", "--include-advisory"), ["0", "1", "1"]),
    ):
        ledger(*gate, *flags, exits=int(bool(flags)))
        suites = ElementTree.parse(junit).getroot()
        assert [suite.get("failures") for suite in suites] == failures
    assert [s.get("name") for s in suites][1:] == ["fussy 1 (contested)", "fussy 1 (advisory)"]
    assert "| fussy 1, advisory cases | | 0 | 1 |" in summary.read_text()
    assert "**failed**" not in summary.read_text()
    assert "1✓ (contested 1✗) (advisory 1✗)" in ledger("coverage", *ONLY).stdout


def test_an_advisory_regression_is_listed_but_trips_no_gate(ledger, tmp_path):
    baseline = tmp_path / "known.yaml"
    baseline.write_text("fussy:\n  results: {noisy: passed, plain: passed, quiet: passed}\n")
    gate = (*RUN, "--baseline", baseline, "--fail-on", "regression")
    assert "advisory regression\tnoisy" in ledger(*gate, "--include-contested").stderr
    ledger(*gate, "--include-advisory", exits=1)


def test_the_exports_say_which_results_are_advisory(ledger, tmp_path):
    ledger(*RUN)
    ledger("export", "earl", "--out", tmp_path / "earl", *ONLY)
    assert (tmp_path / "earl" / "fussy-1.ttl").read_text().count('"advisory: ') == 2
    manifest = (tmp_path / "earl" / "manifest.ttl").read_text()
    assert manifest.count("a mf:Manifest") == 2 and "contested" not in manifest.lower()
    ledger("export", "dataset", "--out", tmp_path / "data")
    rows = map(json.loads, (tmp_path / "data" / "results.jsonl").read_text().splitlines())
    assert {(row["case"], row["contested"]) for row in rows if row["advisory"]} == {
        ("noisy", False),
        ("quiet", False),
    }
    (failure,) = ledger.json("query", "failures")
    assert failure["advisory"] and not failure["contested"]
    ledger("view")
    (badge,) = ledger.root.rglob("badges/fussy-1.svg")
    assert "1 case passed, and 1 advisory" in badge.read_text()
    listed = {case["id"]: case["advisory"] for case in ledger.json("testcase", "list")}
    assert listed == {"plain": False, "noisy": True, "quiet": True}
    assert ledger.json("testcase", "show", "--id", "noisy")["no_warning_at"] == AT


def test_a_person_who_doubts_the_claim_does_not_make_it_contested(ledger):
    (run,) = (e["record"] for e in ledger.run(tool="fussy") if e["testcase"] == "noisy")
    doubt = ("--by", REVIEWER, "--finding", "claim", "--comment", "The warning is fair.")
    ledger("testrun", "annotate", "--id", run, *doubt)
    report = (ledger.root / ledger("view").stdout.strip()).read_text()
    assert "## Advisory results" in report and "contested" not in report.lower()


def test_the_review_says_that_it_is_advisory_and_where(desk):
    desk.add("quiet", no_warning_at=AT)
    shown = page(desk, "quiet")
    assert "Advisory" in shown and "accepted, with no warning at model.sysml:2" in shown
    assert "Contested" not in shown


@pytest.mark.xdist_group("real")
@pytest.mark.parametrize(
    ("tool", "version", "outcomes"),
    [
        ("opensysml", "0.10.0", ["passed", "failed"]),
        ("opensysml", "0.11.0", ["passed", "failed"]),
        ("pilot-implementation", "0.57.0", ["passed", "failed"]),
        ("sysml-toolkit-sdk", "0.10.0", ["inapplicable", "inapplicable"]),
    ],
)
def test_the_reported_false_warning_is_a_plain_case(
    desk, shared, real_build, tool, version, outcomes
):
    real_build(tool, version)
    desk.env["SVT_CACHE"] = str(cache_folder())
    folder = shared / "reports" / "false-warning-on-library-enum"
    cases = [
        {
            "id": name,
            "files": {"model.sysml": (folder / file).read_text()},
            "no_warning_at": [place],
        }
        for name, file, place in (
            ("reported", "model.sysml", "model.sysml:4-5"),
            ("control", "control/model.sysml", "model.sysml:6"),
        )
    ]
    results = desk.lines("try", desk.case_file(*cases), "--implementation", f"{tool}@{version}")
    found = {result["testcase"]: result["outcome"] for result in results}
    assert [found["reported"], found["control"]] == outcomes


@pytest.mark.xdist_group("real")
@pytest.mark.parametrize("version", ["0.10.1", "0.11.0"])
def test_the_controls_on_warnings_hold_in_strict_mode(desk, real_build, version):
    real_build("opensysml", version)
    desk.env["SVT_CACHE"] = str(cache_folder())
    desk.add("quiet", no_warning_at=AT)
    (result,) = desk.run("--option", "strict=on", tool=f"opensysml@{version}", verb="try")
    assert result["outcome"] == "passed"
