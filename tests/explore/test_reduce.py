"""`svt reduce` on tools."""

import signal
import time
from pathlib import Path

import pytest

from desk import UNRESOLVED, VALID

BOTH = ("--implementation", "mini", "--implementation", "picky")
FILLER = "".join(f"    part def D{n} {{ attribute a{n} = {n}; }}\n" for n in range(30))


def model(text):
    Path("m.sysml").write_text(text)
    return "m.sysml"


def test_a_disagreement_becomes_a_draft_that_runs_and_expects_nothing(user):
    text = f"package P {{\n{FILLER}    part fussy : D3;\n{FILLER}}}\n"
    data = user.json("reduce", model(text), *BOTH, "--out", "out")
    assert (data["confirmed"], Path("out/model/model.sysml").read_text()) == (True, "part fussy;\n")
    assert Path("m.sysml").read_text() == text
    rows = user.lines("try", "out/case.yaml", *BOTH)
    assert sorted((r["outcome"], r["actual"]) for r in rows) == [
        ("cantTell", "clean"),
        ("cantTell", "violated"),
    ]


def test_one_tool_is_enough_for_a_crash(user):
    text = f"package P {{\n{FILLER}// crash\npart x;\n}}\n"
    data = user.json("reduce", model(text), "--implementation", "mini", "--out", "out")
    assert (data["confirmed"], data["tokens"] <= 2) == (True, True)
    assert "crashed" in Path("out/README.md").read_text()


@pytest.mark.parametrize("text", [VALID, UNRESOLVED])
def test_tools_that_agree_are_refused(user, text):
    assert "no disagreement" in user("reduce", model(text), *BOTH, "--out", "out", exits=2).stderr
    assert not Path("out").exists()


def test_a_folder_with_files_is_never_written_to(user):
    assert (
        "is not empty" in user("reduce", model("part fussy;"), *BOTH, "--out", ".", exits=2).stderr
    )


def test_a_folder_that_cannot_be_made_is_refused_before_the_work(user):
    refused = user("reduce", model("part fussy;"), *BOTH, "--out", "m.sysml/out", exits=2)
    assert ("cannot be written" in refused.stderr, "rejected" in refused.stderr) == (True, False)


def test_what_only_a_warm_process_shows_is_not_confirmed(user, tmp_path):
    once = f"part a; // crash once {tmp_path / 'crashed'}\n"
    data = user.json("reduce", model(once), "--implementation", "mini", "--out", "out", exits=1)
    assert not data["confirmed"]
    assert "not confirmed" in Path("out/README.md").read_text()


def test_ctrl_c_keeps_the_best_model_so_far(user, tmp_path):
    user.declare("slow", f"stalls-on-small-models {(stalled := tmp_path / 'stalled')}")
    text = f"package P {{\n{FILLER}    part fussy : D3;\n}}\n"
    tools = ("--implementation", "slow", "--implementation", "picky")
    with user.spawn("reduce", model(text), *tools, "--out", "out") as process:
        while process.poll() is None and not stalled.exists():
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        assert "NOT confirmed" in process.communicate()[0]
    best = Path("out/model/model.sysml").read_text()
    assert (process.returncode, "part fussy" in best, len(best) < 100) == (130, True, True)


def test_the_vehicle_example_comes_down_to_colliding_imports(user, vehicle, real_build):
    tools = [
        f"--implementation=opensysml@{v}"
        for v in ("0.10.0", "0.11.0")
        if real_build("opensysml", v)
    ]
    data = user.json("reduce", vehicle, *tools, "--out", "out")
    assert (data["confirmed"], data["tokens"] <= 45) == (True, True)
    assert [case["testcase"] for case in data["cases"][:2]] == [
        "colliding-imports-reference-rejected",
        "colliding-imports-yield-to-enclosing",
    ]
    assert "KerML 8.3.2.4.5" in [clause["clause"] for clause in data["clauses"]]


@pytest.mark.xdist_group("pilot")
def test_a_violated_rule_is_reduced_on_a_real_export(user, oracle):
    text = f"package P {{\n{FILLER}    part def Box {{ part lid; }}\n}}\n"
    words = ("reduce", model(text), "--implementation", "opensysml", "--rule")
    assert "is not violated" in user(*words, "deriveElementName", "--out", "out", exits=2).stderr
    data = user.json(*words, "deriveElementOwner", "--out", "out")
    assert (data["confirmed"], data["tokens"] <= 4) == (True, True)
    assert data["clauses"][0] == {"clause": "KerML 8.3.2.1.2", "text": "deriveElementOwner"}
