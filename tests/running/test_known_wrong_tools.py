"""Testing the test: tools that are known to be wrong go through the real run path."""

import pytest

from desk import UNRESOLVED, VALID


@pytest.fixture
def claims(desk):
    desk.add("valid", confirmed=True)
    desk.add("invalid", UNRESOLVED, expected="violated", confirmed=True)
    return desk


def test_the_faithful_tool_passes(claims):
    assert [each["outcome"] for each in claims.run()] == ["passed", "passed"]


@pytest.mark.parametrize(
    ("flaw", "control"),
    [
        ("accepts-all", "rejects a syntax fault"),
        ("rejects-all", "accepts a valid model"),
        ("crashes", "it crashed"),
        ("hangs", "time limit"),
        ("floods", "cap of 16 MB"),
        ("garbage", "accepts a valid model"),
        ("no-library", "uses the library"),
        ("sibling", "resolves to the right target"),
        ("default", "not the default"),
    ],
)
def test_a_wrong_tool_is_stopped_by_a_named_control(claims, flaw, control, monkeypatch):
    monkeypatch.setattr("svt.running.session._LEAST_CONTROL_TIMEOUT", 3 if flaw == "hangs" else 60)
    claims.tool("wrong", flaw)
    before = claims.files()
    refused = claims("run", "--all", "--implementation", "wrong", "--timeout", 1, exits=2)
    assert "failed the control" in refused.stderr
    assert control in refused.stderr
    assert claims.files() == before


def test_a_tool_that_answers_at_random_is_shown_unstable(claims):
    claims.tool("coin", "random")
    results = claims.run("--testcase", "valid", "--repeat", 20, tool="coin")
    assert {each["outcome"] for each in results} == {"passed", "failed"}
    (cell,) = claims.json("testcase", "show", "--id", "valid")["results"]
    assert (cell["outcome"], cell["marks"]) == ("cantTell", ["unstable"])


def test_only_the_case_that_spoils_a_tool_loses_its_result(claims):
    claims.add("a-turning-point", VALID + "// become rejects-all\n", confirmed=True)
    refused = claims("run", "--all", "--implementation", "mini", exits=2)
    assert "after test case 'a-turning-point'" in refused.stderr
    assert "discarded" in refused.stderr
    runs = claims.json("testrun", "list")
    assert {e["testcase"]: e["outcome"] for e in runs} == {"invalid": "passed", "valid": "passed"}


def test_one_broken_tool_does_not_cost_the_others_their_results(claims):
    claims.tool("wrong", "accepts-all")
    results = claims.run("--implementation", "wrong", exits=2)
    assert [each["implementation"] for each in results] == ["mini", "mini"]


def test_doctor_names_each_failed_control_with_a_remedy(desk):
    desk.tool("wrong", "default")
    good, bad = desk.json(
        "doctor", "--implementation", "mini", "--implementation", "wrong", exits=1
    )
    assert not good["problems"]
    assert "structural-check" in good["facts"]["methods"]
    assert [name for name, held in bad["controls"].items() if not held] == [
        "evaluates a usage's own value, not the default"
    ]
    assert all(each["remedy"] for each in bad["problems"])


def test_doctor_says_how_to_get_a_tool_that_is_not_installed(desk, tmp_path):
    desk.env["SVT_CACHE"] = str(tmp_path / "empty")
    said = desk("doctor", "--implementation", "opensysml", exits=1).stdout
    assert "svt toolchain install opensysml" in said
    assert not list((tmp_path / "empty").rglob("sysml-jupyter-kernel"))
