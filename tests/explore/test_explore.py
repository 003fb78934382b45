"""`svt explore` on tools."""

from pathlib import Path

import pytest

from svt.explore.findings import Finding
from svt.explore.probes import parse_probe
from svt_adapters.protocol import Diagnostic

BOTH = ("--implementation", "mini", "--implementation", "picky")


def explore(user, *words, out="out"):
    return user.json("explore", *words, "--out", out)


def test_sentences_of_one_cause_become_one_confirmed_draft(user, grammar_folder):
    data = explore(user, "--grammar", grammar_folder, "--only", "sentences", "--limit", 80, *BOTH)
    (finding,) = data["findings"]
    assert finding["files"] == {"model.sysml": "abstract part;\n"}
    assert (finding["confirmed"], finding["count"] > 1) == (True, True)
    assert [tool.split()[0] for tool in finding["found_on"]] == ["picky"]
    assert data["productions"]["SysML"] == {"reachable": 4, "tried": 4}
    rows = user.lines("try", Path(finding["folder"], "case.yaml"), *BOTH)
    assert {row["outcome"] for row in rows} == {"cantTell"}


def test_a_seed_and_a_limit_give_the_same_findings_and_record_nothing(
    desk, grammar_folder, tmp_path
):
    desk.tool("picky", "picky")
    before = desk.files()
    words = ("--grammar", grammar_folder, "--only", "sentences", "--limit", 60, "--seed", 3, *BOTH)
    runs = [explore(desk, *words, out=tmp_path / name)["findings"] for name in "ab"]
    one, other = ([(f["files"], f["count"], f["origin"]) for f in run] for run in runs)
    assert (one, bool(one), desk.files()) == (other, True, before)


def test_the_budget_ends_a_search_that_has_no_limit(user, grammar_folder):
    words = ("--grammar", grammar_folder, "--only", "sentences", "--implementation", "mini")
    data = explore(user, *words, "--budget", 1)
    assert (data["sentences"] > 0, data["findings"]) == (True, [])


@pytest.mark.xdist_group("pilot")
def test_a_rewrite_that_changes_a_verdict_is_reduced_and_cited(user, real_build):
    real_build("pilot-implementation", "0.57.0")
    Path("m.sysml").write_text("package Oven { part def Lid; part def Cap :> Lid { part pin; } }")
    data = explore(user, "m.sysml", *BOTH)
    # Both also count the braces in notes.
    (finding,) = (finding for finding in data["findings"] if len(finding["found_on"]) == 1)
    assert (finding["origin"], finding["confirmed"], data["rewrites"] > 8) == (
        "use form feeds",
        True,
        True,
    )
    assert "KerML 8.2.2.1" in finding["notes"][0]
    assert len(Path(finding["folder"], "original/model.sysml").read_text()) < 15


@pytest.mark.xdist_group("pilot")
def test_no_rewrite_changes_the_real_export_of_a_plain_model(user, real_build):
    real_build("pilot-implementation", "0.57.0"), real_build("opensysml", "0.11.0")
    Path("m.sysml").write_text(
        "package Kiln { part def Lid; } package Oven { part cap : Kiln::Lid; }"
    )
    data = explore(user, "m.sysml", "--implementation", "opensysml")
    assert data["rewrites"] > 10
    assert {finding["origin"] for finding in data["findings"]} <= {"use form feeds"}


def test_a_real_tool_is_caught_refusing_a_sentence(user, shared, real_build):
    real_build("opensysml", "0.11.0")
    words = ("--grammar", shared / "grammar", "--only", "sentences", "--limit", 40)
    findings = explore(user, *words, "--implementation", "opensysml")["findings"]
    assert findings
    assert all(f["confirmed"] and f["reduced"] and "derives it" in f["notes"][0] for f in findings)


def test_a_tool_that_lies_or_hangs_is_left_out_and_the_others_go_on(user, grammar_folder, tmp_path):
    user.declare("liar", "accepts-all")
    user.declare("slow", f"stalls-on-small-models {tmp_path / 'stalled'}")
    tools = [f"--implementation={name}" for name in ("liar", "slow", "picky")]
    Path("m.sysml").write_text("part a;")
    data = explore(
        user, "m.sysml", "--grammar", grammar_folder, "--limit", 40, "--timeout", 1, *tools
    )
    assert sorted(tool.split()[0] for tool in data["dropped"]) == ["liar", "slow"]
    assert "abstract part;\n" in [
        f["files"]["model.sysml"] for f in data["findings"] if f["confirmed"]
    ]


def test_rewrites_of_a_model_that_no_tool_accepts_are_not_counted_as_tried(user):
    Path("m.sysml").write_text("part a : Missing;")
    data = explore(user, "m.sysml", *BOTH)
    assert (data["rewrites"], data["rewrites_skipped"] > 5) == (0, True)


def test_another_error_in_a_fresh_process_confirms_nothing():
    said, files = Diagnostic(True, "expected a name"), {"m.sysml": b"part;"}
    finding = Finding("Part", False, parse_probe, files, {"tool": said})
    assert finding.shows_in({"tool": said})
    assert not finding.shows_in({"tool": Diagnostic(True, "disk full")})
