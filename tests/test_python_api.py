"""The public Python API, as docs/python.md describes it."""

import re
from pathlib import Path

import pytest

from desk import UNRESOLVED, VALID
from svt import api

PAGE = Path(__file__).parents[1] / "docs" / "python.md"


@pytest.fixture
def at_desk(desk, monkeypatch):
    for name, value in desk.env.items():
        monkeypatch.setenv(name, value) if value else monkeypatch.delenv(name, raising=False)
    return desk


def outcomes(results):
    return {result.testcase: result.outcome for result in results}


def test_cases_are_tried_and_read_again_as_trials_and_the_ledger_stays_as_it_was(at_desk):
    at_desk.add("sound")
    at_desk.add("broken", UNRESOLVED)
    before = at_desk.files()
    tried = api.try_cases(implementations=["mini"])
    assert outcomes(tried) == {"sound": "passed", "broken": "failed"}
    assert outcomes(api.read_results(trial=True)) == outcomes(tried)
    assert (api.read_results(), at_desk.files()) == ([], before)
    assert outcomes(api.try_cases(cases="s*", implementations="mini")) == {"sound": "passed"}


def test_a_case_file_is_tried_without_being_imported(at_desk):
    tried = api.try_cases(at_desk.case_file({"id": "new"}), implementations=["mini"])
    assert outcomes(tried) == {"new": "passed"}


def test_recorded_results_are_those_of_the_command_line(at_desk):
    at_desk.add("broken", UNRESOLVED, confirmed=True)
    at_desk.run()
    (result,), (cell,) = api.read_results(root=at_desk.root), at_desk.json("report", "--matrix")
    fields = ("testcase", "implementation", "version", "outcome", "actual", "reason")
    assert [getattr(result, name) for name in fields] == [cell[name] for name in fields]


def test_a_running_tool_judges_bytes_with_no_ledger(at_desk, tmp_path, monkeypatch):
    monkeypatch.delenv("SVT_ROOT")
    (empty := tmp_path / "empty").mkdir()
    monkeypatch.chdir(empty)
    with api.start_tool("mini") as tool:
        assert tool.judge({"m.sysml": VALID.encode()}, expected="accepted").outcome == "passed"
        assert tool.judge({"m.sysml": VALID}, expected="rejected").outcome == "failed"
        assert tool.judge({"m.sysml": UNRESOLVED}).outcome == "cantTell"
        with pytest.raises(api.SvtError, match="expectd"):
            tool.judge({"m.sysml": VALID}, expectd="accepted")
        with pytest.raises(api.SvtError, match="file"):
            tool.judge({"../m.sysml": VALID}, expected="accepted")
    assert list(empty.iterdir()) == []


@pytest.mark.parametrize(
    ("files", "fields", "message"),
    [
        (VALID, {}, "name to its content"),
        ({"m.sysml": UNRESOLVED}, {"twin": VALID}, "name to its content"),
        ({"m.sysml": None}, {}, "neither valid text nor bytes"),
        ({"m.sysml": "\ud800"}, {}, "neither valid text nor bytes"),
        ({"m.sysml": UNRESOLVED}, {"grounds": [{"rule": "validateAnything"}]}, "grounds cannot"),
    ],
    ids=range(5),
)
def test_judge_refuses_what_it_cannot_use(at_desk, files, fields, message):
    with api.start_tool("mini") as tool, pytest.raises(api.SvtError, match=message):
        tool.judge(files, expected="rejected", **fields)


def test_other_misuse_is_refused_too(at_desk):
    with api.start_tool("mini") as tool:
        pass
    with pytest.raises(api.SvtError, match="has been stopped"):
        tool.judge({"m.sysml": VALID})
    with pytest.raises(api.SvtError, match="argument of its own"):
        api.try_cases(["cases.yaml"])
    for timeout in (None, "5", 0, float("nan")):
        with pytest.raises(api.SvtError, match="timeout must be"):
            api.try_cases(timeout=timeout)


def test_a_running_tool_that_fails_its_controls_gives_no_result(at_desk):
    at_desk.declare("yes-man", "accepts-all")
    with pytest.raises(api.SvtError, match="failed the control"), api.start_tool("yes-man") as tool:
        tool.judge({"m.sysml": VALID}, expected="accepted")


def test_the_page_names_the_whole_api_and_its_examples_run(real_build, tmp_path, monkeypatch):
    real_build("opensysml", "0.11.0")
    monkeypatch.delenv("SVT_ROOT", raising=False)
    monkeypatch.chdir(tmp_path)
    page = PAGE.read_text(encoding="utf-8")
    assert [name for name in api.__all__ if f"`{name}" not in page] == []
    examples = re.findall(r"^```python\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
    assert len(examples) >= 2
    for example in examples:
        exec(example, {})
