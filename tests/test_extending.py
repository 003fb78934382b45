"""A new method and a new tool each take one folder and one registry line."""

import json
import re
from pathlib import Path

import pytest
import yaml

from report_support import contents
from review_support import screen, sitting_at
from svt.methods import METHODS
from svt_adapters.tools import BUILT_IN

EXAMPLES = Path(__file__).parents[1] / "docs" / "examples"
PROGRAM = EXAMPLES / "counter" / "program.py"
RIGHT, WRONG = "two-part-definitions", "commented-out"


@pytest.fixture
def toy_method(monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLES)
    from definition_count.method import DefinitionCount

    monkeypatch.setitem(METHODS, DefinitionCount.name, DefinitionCount())


@pytest.fixture
def toys(toy_method, monkeypatch):
    monkeypatch.setitem(BUILT_IN, "counter", "counter.plugin:CounterPlugin")


def case_file(folder, **changes):
    """The example's case, and one that the toy tool gets wrong."""
    document = yaml.safe_load((EXAMPLES / "definition_count" / "cases.yaml").read_text())
    (right,) = document["cases"]
    right |= {"grounds": ["door"], **changes}
    model = "package Kiln {\n    part def Door;\n    // part def Shelf;\n}\n"
    document["cases"].append(right | {"id": WRONG, "count": 1, "files": {"model.sysml": model}})
    (folder / "toy.yaml").write_text(yaml.safe_dump(document))
    return folder / "toy.yaml"


def review_all(desk):
    with sitting_at(desk) as sitting:
        while row := sitting.next_row(0):
            yield screen(sitting, row, 120)
            sitting.confirm(row)


def test_a_toy_method_and_tool_go_from_case_file_to_every_report(desk, toys, tmp_path):
    desk("testcase", "import", case_file(tmp_path))
    desk("implementation", "add", "--name", "counter", "--repo", "-", "--language", "Python")
    desk("version", "pin", "--implementation", "counter", "--label", "1", "--binary", PROGRAM)
    screens = list(review_all(desk))
    assert len(screens) == 2
    assert all(re.search(r"Keyword +part\nExpects +count: \d", screen) for screen in screens)

    results = {run["testcase"]: run for run in desk.run(tool="counter")}
    assert {id_: (run["outcome"], run["actual"]) for id_, run in results.items()} == {
        RIGHT: ("passed", "2"),
        WRONG: ("failed", "2"),
    }
    desk("verify")
    assert desk.json("rescore") == []
    assert desk("doctor", "--implementation", "counter").stdout.count("2 of 2 pass") == 1

    only = ("--implementation", "counter")
    counts = desk.json("report", *only)
    assert (counts["passed"], counts["failed"]) == (1, 1)
    assert desk("report", "--matrix", *only).stdout.count("expected 1, got 2") == 1
    assert "keyword: part" in desk("testcase", "show", "--id", WRONG).stdout
    assert [run["testcase"] for run in desk.json("testrun", "failures")] == [WRONG]
    assert WRONG in desk("query", "select ?case where { ?run earl:test ?case }").stdout
    desk("coverage")
    for number, (*command, shown) in enumerate(
        [
            ("view", "count: 1"),
            ("view", "--format", "html", "count: 1"),
            ("export", "earl", "earl:failed"),
            ("export", "junit", "expected 1, got 2"),
            ("export", "dataset", "keyword"),
            ("testrun", "bundle", "--testcase", WRONG, *only, "keyword: part"),
        ]
    ):
        desk(*command, "--out", out := tmp_path / f"report-{number}")
        assert any(shown.encode() in content for content in contents(out).values()), command

    (exported := tmp_path / "exported.yaml").write_text(desk("testcase", "export").stdout)
    assert "2 unchanged" in desk("testcase", "import", "--update", exported).stderr


def test_a_tool_is_never_given_the_methods_own_expectation(desk, toys, tmp_path):
    arguments = ("--implementation", "counter", "--binary", PROGRAM)
    desk("try", case_file(tmp_path, count=31415), *arguments, "--save", tmp_path / "saved")
    trials = [json.loads(line) for line in (tmp_path / "saved").read_text().splitlines()]
    asked = json.dumps([trial["steps"] for trial in trials])
    assert "keyword" in asked and "31415" not in asked


def test_the_methods_own_validation_refuses_a_case(desk, toys, tmp_path):
    refused = desk("testcase", "import", case_file(tmp_path, count="many"), exits=2)
    assert "count must be a whole number" in refused.stderr


def test_a_tool_without_the_new_operation_is_inapplicable(desk, toys, tmp_path):
    tried = desk.lines("try", case_file(tmp_path), "--implementation", "mini")
    assert {run["outcome"] for run in tried} == {"inapplicable"}


@pytest.mark.parametrize("target", ["CounterPlugin", "CounterAdapter"])
def test_an_entry_point_with_a_binary_needs_no_ledger(
    desk, toy_method, tmp_path, monkeypatch, target
):
    info = tmp_path / "site" / "counter-1.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text("Name: counter\nVersion: 1\n")
    (info / "entry_points.txt").write_text(f"[svt.adapters]\ncounter = counter.plugin:{target}\n")
    monkeypatch.syspath_prepend(info.parent)
    monkeypatch.chdir(info.parent)
    desk.env["SVT_ROOT"] = None
    cases = EXAMPLES / "definition_count" / "cases.yaml"
    (tried,) = desk.lines("try", cases, "--implementation", "counter", "--binary", PROGRAM)
    assert tried["outcome"] == "passed"
