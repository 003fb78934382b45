"""What changed between versions and tools, and the terminal's matrix."""

import shutil
from pathlib import Path

import pytest

from desk import VALID, Desk
from report_support import build, findings, section, table

PETER, PAULA = VALID + "// Peter\n", VALID + "// Paula\n"


@pytest.fixture(scope="module")
def releases(_furnished, tmp_path_factory):
    """Version 9 of `acme` rejects Peter; 10 and 11 reject Paula instead. `mini` takes both."""
    folder = tmp_path_factory.mktemp("releases")
    desk = Desk(_furnished.copy(folder / "root").root, shutil.copy(_furnished.config, folder))
    cases = [
        {"id": "steady"},
        {"id": "peter", "files": {"model.sysml": PETER}},
        {"id": "paula", "files": {"model.sysml": PAULA}},
        {"id": "open", "files": {"model.sysml": PAULA}, "expected": None},
    ]
    desk("testcase", "import", desk.case_file(*cases))
    desk.confirm(*(each["id"] for each in cases))
    desk.declare("acme")
    desk("implementation", "add", "--name", "acme", "--repo", "-", "--language", "Python")
    for label, rejects in (("11", "Paul"), ("9", "Peter"), ("10", "Paula")):
        own = ("--binary", build(folder, f"{label}.py", rejects))
        desk("version", "pin", "--implementation", "acme", "--label", label, *own)
        desk.run("--version", label, *own, tool="acme")
    desk.run()
    return desk


def test_diff_lists_regressions_then_fixes_then_changed_answers(releases):
    assert releases("diff", "--implementation", "acme", "--from", 9, "--to", 10).stdout == (
        "regression\tpaula\tpassed (clean) -> failed (violated)\n"
        "fix\tpeter\tfailed (violated) -> passed (clean)\n"
        "changed\topen\tcantTell (clean) -> cantTell (violated)\n"
    )
    assert releases.json("diff", "--implementation", "acme", "--from", 10, "--to", 11) == []


def test_two_tools_are_compared_the_same_way(releases):
    (found,) = releases.json("diff", "--from", "mini", "--to", "acme@9")
    assert (found["testcase"], found["change"]) == ("peter", "regression")
    assert found["to"] == {"outcome": "failed", "actual": "violated"}


def test_a_version_with_no_results_is_refused_and_not_called_unchanged(releases):
    refused = releases("diff", "--from", "mini", "--to", "opensysml", exits=2)
    assert "has no results to compare" in refused.stderr


def test_a_case_gives_the_version_at_which_its_answer_first_changed(releases):
    (change,) = releases.json("testcase", "show", "--id", "paula")["changes"]
    assert (change["implementation"], change["version"]) == ("acme", "10")
    assert change["change"] == "regression"


def test_the_report_lists_changes_between_versions_with_regressions_first(releases, tmp_path):
    page = Path(releases("view", "--out", tmp_path).stdout.strip()).read_text(encoding="utf-8")
    rows = table(section(page, "Changes between versions"))
    assert [(id_, row["Change"], row["First at"]) for id_, row in rows.items()] == [
        ("paula", "regression", "acme 10"),
        ("peter", "fix", "acme 10"),
        ("open", "changed", "acme 10"),
    ]
    why = "passed (accepted) → failed (rejected): it rejected the model: a resolution fault"
    assert rows["paula"]["From, to and why"] == why
    assert list(findings(page)["Open questions"]) == [
        "acme 9 and mini 1 answer “accepted”; acme 10 and 11 answer “rejected”"
    ]


@pytest.mark.parametrize(
    ("order", "change"), [(["Peter", "Paula"], "regression"), (["Paula", "Peter"], "fix")]
)
def test_unregistered_builds_are_in_the_order_in_which_they_were_tried(
    desk, tmp_path, order, change
):
    desk.add("paula", PAULA)
    for rejects in order:
        desk.run("--binary", build(tmp_path, f"{rejects}.py", rejects), verb="try")
    (found,) = desk.json("testcase", "show", "--id", "paula", "--trial")["changes"]
    assert found["change"] == change


def test_the_matrix_has_a_column_for_each_version_and_ends_with_the_failures(releases):
    lines = [line.split() for line in releases("report", "--matrix").stdout.splitlines()]
    assert lines[:6] == [
        ["testcase", "acme", "acme", "acme", "mini"],
        ["9", "10", "11", "1"],
        ["steady", *["passed"] * 4],
        [
            "open",
            *(w for a in ("clean", "violated", "violated", "clean") for w in ("cantTell:", a)),
        ],
        ["paula", "passed", "failed", "failed", "passed"],
        ["peter", "failed", "passed", "passed", "passed"],
    ]


def test_the_matrix_tells_kinds_of_result_apart(history):
    recorded = history("report", "--matrix").stdout
    assert "cantTell (unstable)" in recorded
    assert "passed (reproduced)" in recorded
    assert "doubted" not in recorded
    assert history("report", "--matrix", "--trial").stdout.startswith("# trial, unconfirmed\n")


def test_opensysml_0_11_newly_rejects_an_omg_example(desk, shared, real_build, tmp_path):
    example = Path("kerml/src/examples/Simple Tests/Imports.kerml")
    (tmp_path / "omg" / example).parent.mkdir(parents=True)
    shutil.copy(shared / "omg-examples" / example, tmp_path / "omg" / example)
    desk("corpus", "import", "examples", tmp_path / "omg")
    for label in ("0.10.1", "0.11.0"):
        real_build("opensysml", label)
    desk.run("--version", "0.10.1", "--version", "0.11.0", tool="opensysml", verb="try")
    versions = ("--implementation", "opensysml", "--from", "0.10.1", "--to", "0.11.0")
    assert desk("diff", "--trial", *versions).stdout == (
        "# trial, unconfirmed\n"
        "regression\texample-kerml-simple-tests-imports\tpassed (clean) -> failed (violated)\n"
    )
