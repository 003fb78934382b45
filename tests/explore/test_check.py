"""`svt check`, as an engineer with a folder of models uses it."""

import csv
import json
import os
import shlex
from pathlib import Path

import pytest

from desk import UNRESOLVED, VALID
from slowness import slow
from svt.ledger.ledger import Ledger
from svt.resources import shipped
from svt.results.scope import Scope
from svt.toolchain.cache import cache_folder

MINI, BOTH = ("--implementation", "mini"), ("--implementation", "mini", "--implementation", "picky")
OPENSYSML = ("--implementation", "opensysml@0.11.0")


def write(name, text=VALID):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return name


def test_a_folder_is_one_model_and_nothing_is_left_in_it(user):
    write("kiln/a.sysml"), write("kiln/deep/B.SysML", UNRESOLVED), write("kiln/.git/c.sysml", "}")
    before = sorted(user.root.rglob("*")), user.files()
    (row,) = user.lines("check", "kiln", *MINI, exits=1)
    assert (row["implementation"], row["verdict"]) == ("mini", "rejected")
    assert [(e["file"], e["line"], e["message"]) for e in row["errors"]] == [
        ("kiln/deep/B.SysML", 3, "a resolution fault")
    ]
    assert (sorted(user.root.rglob("*")), user.files()) == before


def test_it_exits_0_only_if_every_tool_accepts(user):
    assert {r["verdict"] for r in user.lines("check", write("a.sysml"), *BOTH)} == {"accepted"}
    rows = user.lines("check", write("b.sysml", "part fussy;"), *BOTH, exits=1)
    assert {r["implementation"]: r["verdict"] for r in rows} == {
        "mini": "accepted",
        "picky": "rejected",
    }


def test_errors_come_first_aligned_by_line_with_a_way_to_the_cause(user):
    write("my model.sysml", "part a : Dubious;\npart fussy; // \x1b[2J\n")
    result = user("check", "my model.sysml", *BOTH, exits=1)
    lines = [" ".join(line.split()) for line in result.stdout.splitlines()]
    at = lines.index("my model.sysml:2")
    assert lines[at + 1] == "| part fussy; // \\x1b[2J"
    assert [line.split(maxsplit=2)[::2] for line in lines[at + 2 : at + 4]] == [
        ["mini", "no error here"],
        ["picky", "error: it dislikes fussy"],
    ]
    assert at < lines.index("my model.sysml:1")
    user(*shlex.split(result.stderr.partition("the cause: svt ")[2]))
    assert Path("reduced/model/model.sysml").read_text() == "part fussy;\n"


def test_a_tool_that_cannot_be_installed_is_inconclusive(user, tmp_path):
    user.env["SVT_CACHE"] = str(tmp_path / "empty")
    rows = user.lines(
        "check", write("a.sysml"), "--offline", "--export", *MINI, *OPENSYSML, exits=1
    )
    verdicts = {row["implementation"]: (row["verdict"], row["export"]) for row in rows}
    assert verdicts == {"opensysml": ("inconclusive", None), "mini": ("accepted", [])}


def test_globs_make_one_model_unless_each_is_asked_for(user):
    write("m/a.sysml"), write("m/sub/b.sysml", UNRESOLVED), write("m/notes.txt")
    assert len(user.lines("check", "m/**/*", "m/a.sysml", *MINI, exits=1)) == 1
    rows = user.lines("check", "--each", "m/**/*.sysml", *MINI, exits=1)
    assert [(r["model"], r["verdict"]) for r in rows] == [
        ("m/a.sysml", "accepted"),
        ("m/sub/b.sysml", "rejected"),
    ]


def test_a_failed_export_control_changes_no_verdict(user):
    user.declare("mute", "cannot-export")
    models = (write("a.sysml"), write("b.sysml"))
    rows = user.lines("check", "--each", "--export", *models, "--implementation", "mute")
    assert [(r["verdict"], r["export"][0]["result"]) for r in rows] == [
        ("accepted", "inconclusive")
    ] * 2


def test_a_crash_is_no_rejection(user):
    (row,) = user.lines("check", write("a.sysml", "// crash\n"), *MINI, exits=1)
    assert (row["verdict"], row["errors"]) == ("crashed", [])


def test_a_tool_that_hangs_or_fails_a_control_costs_its_own_answer_only(user):
    user.declare("liar", "accepts-all")
    write("a.sysml", "part sleepy;")
    tools = (*BOTH, "--implementation", "liar")
    with user.spawn("check", "a.sysml", *tools, "--timeout", 5, "--format", "json") as process:
        early = [json.loads(process.stdout.readline()) for _ in range(2)]
        assert process.poll() is None
        last = json.loads(process.stdout.readline())
    assert {r["implementation"]: r["verdict"] for r in early} == {
        "mini": "accepted",
        "liar": "inconclusive",
    }
    assert (last["implementation"], last["verdict"], process.returncode) == (
        "picky",
        "inconclusive",
        1,
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_byte_order_mark_changes_no_verdict_but_is_mentioned(user, encoding):
    result = user("check", write("a.sysml", VALID.replace("\n", "\r\n").encode(encoding)), *MINI)
    assert "byte-order mark" in result.stderr
    for text in ("\r\n\r\n" + VALID, "", ";\r\n"):
        assert "warning" not in user("check", write("b.sysml", text), *MINI).stderr


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: None, "has 0"),
        (lambda: write("m/a.sysml", b"\x89PNG\0\0\xff"), "not UTF-8"),
        (lambda: Path("m/a.sysml").symlink_to("a.sysml"), "symbolic links"),
        (lambda: Path("m/again").symlink_to("."), "a link to a folder that holds it"),
        (lambda: os.mkfifo("m/a.sysml"), "not a .sysml or .kerml file"),
        (lambda: write("m/a.sysml", " " * 21 * 2**20), "over the limit of 20 MB"),
        (lambda: [write(f"m/{n}.sysml") for n in range(1001)], "has 1,001"),
    ],
)
@pytest.mark.parametrize(
    "command", [["check"], ["reduce", "--out", "out"], ["explore", "--out", "out"]]
)
def test_bad_input_names_its_cause(user, make, cause, command):
    Path("m").mkdir()
    make()
    assert cause in user(*command, "m", *MINI, exits=2).stderr
    assert not Path("out").exists()


def test_a_glob_without_a_match_is_refused(user):
    assert "no .sysml or .kerml file matches" in user("check", "*.sysml", exits=2).stderr


def test_try_given_a_model_points_to_check(user):
    write("m/a.sysml")
    for path in ("m", "m/a.sysml"):
        assert f"svt check {path}" in user("try", path, exits=2).stderr


def test_a_real_error_has_its_rule_and_a_partial_checker_says_so(user, real_build):
    real_build("opensysml", "0.11.0"), real_build("sysml-toolkit-sdk")
    write("a.sysml", "requirement def R {\n subject a;\n subject b;\n}\n")
    printed = user(
        "check", "a.sysml", *OPENSYSML, "--implementation", "sysml-toolkit-sdk", exits=1
    ).stdout
    assert "validateRequirementDefinitionOnlyOneSubject (SysML 8.3.21.8)" in printed
    assert "sysml-toolkit-sdk 0.10.0: accepted (it does no validation checks)" in printed


def test_export_names_a_loss_by_its_line_and_counts_no_echo(user, real_build):
    real_build("opensysml", "0.11.0")
    write("a.sysml", "package P {\n action def A {\n  ref occurrence p;\n  terminate p;\n }\n}\n")
    (row,) = user.lines("check", "a.sysml", "--export", *OPENSYSML)
    as_json, as_text = row["export"]
    assert (as_json["result"], as_text["result"]) == ("lossy", "echoed")
    assert {(change["file"], change["line"]) for change in as_json["changes"]} == {("a.sysml", 4)}
    printed = user("check", write("b.sysml"), "--export", *OPENSYSML).stdout
    assert "as JSON: the model survives" in printed
    assert "as text: not known, since the tool only gives back the text that it read" in printed


def test_impact_leads_with_the_change_that_breaks_the_model(user, real_build):
    real_build("opensysml", "0.11.0")
    imports = "package C { private import A::*; private import B::*; part p : X; }"
    write("a.sysml", f"package A {{ part def X; }}\npackage B {{ part def X; }}\n{imports}\n")
    (row,) = user.lines("check", "a.sysml", "--impact", *OPENSYSML, exits=1)
    first = row["may_affect"][0]
    assert first["testcase"].startswith("colliding-imports")
    assert [(e["kind"], e["version"]) for e in first["events"]] == [("fix", "0.11.0")]
    (row,) = user.lines("check", write("b.sysml"), "--impact", *OPENSYSML)
    assert not any("colliding" in entry["testcase"] for entry in row["may_affect"])


def test_impact_uses_the_ledgers_own_results(desk, tmp_path):
    desk.tool("picky", "picky")
    model = tmp_path / "a.sysml"
    model.write_text("package Oven {\n variation part lid;\n}\n")
    desk.add("fussy", "package Kiln { variation part fussy; }")
    desk.add("other", "package Kiln { action def Go { part fussy; } }")
    check = ("check", model, "--impact", "--implementation", "picky")
    assert "no result is known" in desk(*check).stdout
    desk.run(tool="picky", verb="try")
    ((entry,),) = (row["may_affect"] for row in desk.lines(*check))
    assert (entry["testcase"], entry["events"][0]["kind"], entry["constructs"][0]["line"]) == (
        "fussy",
        "failure",
        2,
    )


def test_impact_on_a_large_model_leads_with_the_case_that_gives_its_error(
    user, vehicle, real_build
):
    real_build("opensysml", "0.11.0")
    (row,) = user.lines("check", vehicle, "--impact", *OPENSYSML, exits=1)
    first = row["may_affect"][0]
    assert (first["testcase"], first["same_error"]) == (
        "colliding-imports-reference-rejected",
        True,
    )


def test_the_shipped_results_are_of_todays_claims():
    with Ledger(shipped(), state=cache_folder() / "starter" / ".svt") as ledger:
        digests = {summary.id: summary.digest[:12] for summary in Scope(ledger).live}
    with shipped("sources", "known-results.csv").open(encoding="utf-8", newline="") as file:
        known = {(row["testcase"], row["claim"]) for row in csv.DictReader(file)}
    assert set() < known <= digests.items(), "run: make results PARTS=known"


@slow
@pytest.mark.xdist_group("pilot")
def test_the_readme_shows_what_the_three_real_tools_say(user, real_build):
    for tool in ("opensysml", "pilot-implementation", "sysml-toolkit-sdk"):
        real_build(tool)
    readme = (Path(__file__).parents[2] / "README.md").read_text(encoding="utf-8")
    shown = readme.partition("$ svt check crates.sysml\n")[2].partition("```")[0]
    printed = user("check", write("crates.sysml", "part def Crate :> Crate;\n"), exits=1).stdout
    assert sorted(printed.splitlines()) == sorted(shown.splitlines())
