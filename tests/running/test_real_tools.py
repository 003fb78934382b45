"""The run path on the real tools."""

import shutil
from pathlib import Path

import pytest

from desk import UNRESOLVED, VALID
from slowness import slow
from starter_support import ONE_OF_EACH_METHOD
from svt.toolchain.cache import cache_folder

pytestmark = pytest.mark.xdist_group("real")

TOOLS = {"opensysml": "0.11.0", "pilot-implementation": "0.57.0", "sysml-toolkit-sdk": "0.10.0"}
USES_LIBRARY = "package Oven { attribute heat : ScalarValues::Real; }\n"
MODELS = {
    "own-library": "package ScalarValues { part def Tray; }\n",
    "library": USES_LIBRARY,
    "no-tray": "package Oven { part tray : ScalarValues::Tray; }\n",
    "defines": VALID,
    "borrows": "package Oven { part door : Kiln::Door; }\n",
}


@pytest.fixture
def three_tools(real_build):
    for tool in TOOLS.items():
        real_build(*tool)


def by_tool(results):
    return {(each["testcase"], each["implementation"]): each["outcome"] for each in results}


def test_the_public_bug_reports_come_out_as_they_were_observed(starter_sample, three_tools):
    validation = "case-def-two-subjects-rejected"
    cases = ("root-short-name", "import-without-visibility", "integer-division", validation)
    found = by_tool(starter_sample.lines("try", *(f"--testcase={each}" for each in cases)))
    assert [found["root-short-name", tool] for tool in TOOLS] == ["passed", "failed", "passed"]
    assert [found["import-without-visibility", t] for t in TOOLS] == ["passed", "passed", "failed"]
    assert found["integer-division", "opensysml"] == "passed"
    assert found[validation, "sysml-toolkit-sdk"] == "inapplicable"


@pytest.mark.parametrize(
    "version", [*(pytest.param(old, marks=slow) for old in ("0.10.0", "0.10.1")), "0.11.0"]
)
def test_all_four_methods_are_recorded_on_each_opensysml(
    starter_sample, real_build, tmp_path, version
):
    real_build("opensysml", version)
    desk = starter_sample.copy(tmp_path / "root")
    desk.confirm(*ONE_OF_EACH_METHOD)
    assert [each["outcome"] for each in desk.run("--version", version, tool="opensysml")] == [
        "passed"
    ] * 4
    assert {each["kind"] for each in desk.run("--version", version, tool="opensysml")} == {
        "reconfirmation"
    }
    assert desk.json("rescore") == []
    desk("verify")
    written = b"".join(each.read_bytes() for each in desk.segments())
    for private in (Path.home(), tmp_path, cache_folder(), "/tmp/svt-"):
        assert f"{private}/".encode() not in written


def test_another_option_is_a_column_of_its_own_and_no_repeat(desk, real_build):
    real_build("opensysml", "0.11.0")
    desk.add("one", UNRESOLVED, expected="violated", confirmed=True)
    options = ([], ["--option", "strict=on"], ["--option", "strict=off"])
    kinds = [desk.run(*each, tool="opensysml")[0]["kind"] for each in options]
    assert kinds == ["run", "run", "reconfirmation"]
    assert desk.json("report")["passed"] == 1
    assert [each["options"] for each in desk.json("report", "--matrix")] == ["", "strict=on"]


@slow
def test_outcomes_do_not_depend_on_order_or_on_what_ran_before(desk, three_tools):
    names = list(MODELS)
    cases = [
        {"id": f"{order}{number}-{name}", "files": {"model.sysml": MODELS[name]}}
        for order, turn in (("a", names), ("b", names[::-1]))
        for number, name in enumerate(turn)
    ]
    desk("testcase", "import", desk.case_file(*cases))
    tools = [f"--implementation={each}" for each in TOOLS]
    for (case, _), outcome in by_tool(desk.lines("try", "--all", *tools)).items():
        assert outcome == ("failed" if case[3:] in ("no-tray", "borrows") else "passed"), case


@slow
def test_a_real_crash_is_a_failure_and_the_batch_goes_on(desk, shared, real_build):
    real_build("pilot-implementation", "0.56.0")
    (model,) = shared.glob("omg-examples/**/Simple Tests/ConnectionTest.sysml")
    cases = [{"id": "a-crash", "files": [str(model)]}, {"id": "later"}]
    desk("testcase", "import", desk.case_file(*cases))
    crash, later = desk.run("--version", "0.56.0", verb="try", tool="pilot-implementation")
    assert (crash["outcome"], crash["actual"], later["outcome"]) == ("failed", "crashed", "passed")


@pytest.mark.parametrize(
    ("tool", "part"), [("opensysml", "binary"), ("pilot-implementation", "library")]
)
def test_one_changed_byte_in_a_real_tool_refuses_the_run(desk, real_build, tmp_path, tool, part):
    installed = real_build(tool, TOOLS[tool]).tool
    if part == "binary":
        copy = changed = Path(shutil.copy(installed.binary, tmp_path))
    else:
        copy = shutil.copytree(installed.library, tmp_path / "library")
        changed = next(copy.rglob("ScalarValues.kerml"))
    content = changed.read_bytes()
    changed.write_bytes(content[:-1] + bytes([content[-1] ^ 1]))
    desk.add("one", confirmed=True)
    before = desk.files()
    refused = desk("run", "--all", "--implementation", tool, f"--{part}", copy, exits=2)
    assert f"the {part}'s digest" in refused.stderr
    assert desk.files() == before
