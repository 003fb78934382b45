"""`svt interchange` on miniature tools with planted losses, and on the real ones."""

import json
import signal
import time
from pathlib import Path

import pytest


def edge(entry):
    return entry["writer"].partition("@")[0], entry["form"], entry["reader"].partition("@")[0]


def hops(cycle):
    tools = [each.partition("@")[0] for each in cycle["route"]]
    return list(zip(tools, cycle["formats"], tools[1:], strict=False))


def test_faithful_tools_lose_nothing_on_any_edge(desk, ferries, quay):
    tools = ferries(alpha="", beta="", gamma="json-out,text-in")
    before = desk.files()
    found = desk.json("interchange", quay, *tools)
    assert len(found["edges"]) == 12
    assert [(each["loss"], each["facts"]) for each in found["cycles"]] == [(0, 14)] * (12 - 3 + 1)
    assert (found["mean_loss"], found["repairs"], found["disagreements"]) == (0, [], [])
    assert desk.files() == before


def test_an_echo_is_not_lossless_and_is_in_no_mean(desk, ferries, quay):
    tools = ferries(alpha="refuses,echoes")
    found = desk.json("interchange", quay, *tools)
    assert (found["results"], found["mean_loss"]) == ({"echoed": 1, "refused": 1}, None)
    assert {each["result"] for each in found["imported"]} == {"echoed", "refused"}
    assert {each["loss"] for each in found["edges"]} == {None}
    assert "Mean loss: none measured" in desk("interchange", quay, *tools).stdout


@pytest.mark.parametrize(
    ("flaw", "guilty", "construct", "lost"),
    [
        ("reads-json-from-gamma/multiplicity", ["gamma json beta"], "multiplicity", 2),
        ("reads-json-from-alpha/AttributeUsage", ["alpha json beta"], "AttributeUsage", 4),
        (
            "reads-json/typing",
            ["alpha json beta", "beta json beta", "gamma json beta"],
            "typing",
            1,
        ),
        ("writes-text/value", ["beta text alpha", "beta text beta", "beta text gamma"], "value", 1),
    ],
)
def test_a_planted_loss_is_measured_exactly_and_blamed_on_its_edges_alone(
    desk, ferries, quay, flaw, guilty, construct, lost
):
    found = desk.json("interchange", quay, *ferries(alpha="", beta=flaw, gamma=""))
    planted = {tuple(each.split()) for each in guilty}
    losses = [lost / 14 * bool(planted & set(hops(each))) for each in found["cycles"]]
    assert [each["loss"] for each in found["cycles"]] == losses
    assert found["mean_loss"] == pytest.approx(sum(losses) / len(losses))
    assert {edge(each) for each in found["edges"] if each["loss"]} == planted
    assert edge(found["repairs"][0]) in planted
    assert {each["construct"] for each in found["repairs"]} == {construct}
    assert sum(each["removes"] for each in found["repairs"]) == pytest.approx(found["mean_loss"])


def test_the_repair_that_removes_most_comes_first(desk, ferries, quay):
    tools = ferries(alpha="", beta="reads-json-from-alpha/value,reads-json-from-alpha/multiplicity")
    (repair,) = desk.json("interchange", quay, *tools, "-k", "1")["repairs"]
    assert (*edge(repair), repair["construct"]) == ("alpha", "json", "beta", "multiplicity")


def test_what_a_tool_never_writes_is_blamed_on_its_export_and_shown_as_a_reading(
    desk, ferries, quay
):
    tools = ferries(alpha="", beta="json-out,writes-json/typing")
    found = desk.json("interchange", quay, *tools)
    assert {edge(each) for each in found["edges"] if each["loss"]} == {("beta", "json", "alpha")}
    (dispute,) = found["disagreements"]
    assert (dispute["not_by"], dispute["facts"]) == (
        ["beta@1"],
        ["Quay::cranes typing Quay::Crane"],
    )
    assert found["readings"][0]["mean_distance"] == 1 / 14
    printed = desk("interchange", quay, *tools).stdout
    assert "hop 2 lost Quay::cranes typing Quay::Crane" in printed
    assert "beta@1 -json-> alpha@1: typing" in printed


def test_a_refusal_has_no_loss_and_no_part_in_the_mean(desk, ferries, quay):
    found = desk.json("interchange", quay, *ferries(alpha="refuses,writes-text/value"))
    assert [(each["result"], each["loss"]) for each in found["cycles"]] == [
        ("lossy", 1 / 14),
        ("refused", None),
    ]
    assert found["mean_loss"] == 1 / 14
    assert found["cycles"][1]["passed_on"] == [
        {"hop": 1, "notes": ["removed: ferry:source, notation"]}
    ]


def test_an_invalid_import_is_counted_apart_from_a_refused_one(desk, ferries, quay):
    tools = ferries(alpha="refuses", beta="objects", gamma="never-validates")
    found = desk.json("interchange", quay, *tools)
    edges = {edge(each): each for each in found["edges"]}
    imports = {edge(each): each for each in found["imports"]}
    for reader, result in (("alpha", "refused"), ("beta", "invalid"), ("gamma", "unvalidated")):
        counts = edges[reader, "json", reader]
        assert [k for k in ("refused", "invalid", "unvalidated") if counts[k]] == [result]
    assert [imports["alpha", "json", each]["results"] for each in ("alpha", "beta", "gamma")] == [
        {"refused": 1},
        {"invalid": 1},
        {"lossless": 1},
    ]
    assert {e["loss"] for e in found["cycles"] if e["result"] == "invalid"} == {None}
    printed = desk("interchange", quay, *tools).stdout
    assert "hop 1 invalid: a crane is no shed (and 1 more)" in printed
    assert "alpha@1 -json-> gamma@1: loss 0 over 1 (1 lossless; 1 not validated)" in printed
    report = Path(desk("view", "--trial").stdout.strip()).read_text("utf-8").replace("`", "")
    assert "json: 1 of 1 invalid" in report
    assert "| alpha@1 | json | beta@1 | loss 0 over 1 (1 invalid) |" in report


def test_an_import_has_a_loss_though_no_cycle_comes_back_from_it(desk, ferries, quay):
    flaws = "json-out,reads-json-from-alpha/multiplicity,writes-json/typing"
    found = desk.json("interchange", quay, *ferries(alpha="json-out,text-in", beta=flaws))
    assert ("alpha", "json", "beta") in map(edge, found["edges_on_no_cycle"])
    # The typing is in neither of beta's exports, so it is no loss of the import.
    assert {edge(each): each["loss"] for each in found["imports"]} == {
        ("alpha", "json", "beta"): 2 / 13,
        ("beta", "json", "beta"): 0,
    }
    (lossy,) = (each for each in found["imported"] if each["result"] == "lossy")
    assert "Quay::cranes multiplicity 4" in lossy["lost"]


@pytest.fixture
def dubious(tmp_path):
    path = tmp_path / "dubious.sysml"
    path.write_text("package Dubious;\n")
    return path


def test_a_model_that_one_tool_reads_is_never_called_unreadable(desk, ferries, dubious):
    tools = ferries(alpha="fussy", beta="json-out,text-in")
    found = desk.json("interchange", dubious, *tools)
    assert found["results"].keys() == {"unread"}
    assert [(e["tool"], e["read_by"]) for e in found["unread"]] == [("alpha@1", ["beta@1"])]
    assert "though beta@1 can" in desk("interchange", dubious, *tools).stdout


def test_a_model_is_carried_again_if_its_answers_are_not_verified(desk, ferries, quay):
    found = desk.json("interchange", quay, *ferries(alpha="tires"))
    assert found["results"] == {"lossless": 2}
    assert [each["loss"] for each in found["imports"]] == [0, 0]


def test_a_tool_that_breaks_leaves_the_verified_models_and_no_other(desk, ferries, quay, dubious):
    arguments = ("interchange", quay, dubious, *ferries(alpha="spoils"))
    found = desk.json(*arguments, exits=2)
    assert (found["models"], found["not_carried"]) == ([str(quay)], [str(dubious)])
    assert found["results"] == {"lossless": 2}
    result = desk(*arguments, exits=2)
    assert "Partial result: stopped with 1 model not carried" in result.stdout
    assert f"after {dubious}, alpha" in result.stderr


def test_ctrl_c_prints_the_models_that_are_done(desk, ferries, quay, dubious, tmp_path):
    second = tmp_path / "second.sysml"
    second.write_text("package Second;\n")
    options = (*ferries(alpha="hangs"), "--out", tmp_path / "out", "--format", "json")
    with desk.spawn("interchange", quay, second, dubious, *options) as process:
        while not (tmp_path / "out" / "2-second").exists() and process.poll() is None:
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        found = json.loads(process.communicate(timeout=30)[0])
    assert process.returncode == 130
    assert (found["models"][0], found["not_carried"][-1]) == (str(quay), str(dubious))


def test_pass_rates_are_set_against_loss(desk, ferries, quay):
    tools = ferries(alpha="json-out", beta="json-out,fussy,reads-json-from-beta/value")
    assert desk.json("interchange", quay, *tools)["prediction"]["rho"] is None
    desk.add("plain")
    desk.add("dubious", "package Dubious;\n")
    desk("try", "--all", *tools)
    found = desk.json("interchange", quay, *tools)
    assert [each["pass_rate"] for each in found["tools"]] == [1, 0.5]
    # The ranks are 3, 2, 1 for pass rates, and 1.5, 1.5, 3 for loss.
    rho = pytest.approx(-(3**0.5) / 2)
    assert found["prediction"] == {"rho": rho, "points": 3, "why_not": None, "pass_rates": "trial"}


def test_the_last_survey_is_in_the_trial_report_only_until_trials_are_cleared(desk, ferries, quay):
    def report(*options):
        return Path(desk("view", *options).stdout.strip()).read_text("utf-8").replace("`", "")

    desk("interchange", quay, *ferries(alpha="refuses,writes-text/value"))
    assert "| alpha@1 | text: loss 0.071 over 1; json: 1 of 1 refused |" in report("--trial")
    assert "Interchange" not in report()
    assert "Interchange" not in report("--trial", "--implementation", "alpha")
    (desk.root / ".svt" / "trials" / "interchange.json").write_text('{"format": 1}')
    assert "svt trial clear" in desk("view", "--trial", exits=2).stderr
    desk("trial", "clear")
    assert "Interchange" not in report("--trial")


def test_models_come_from_cases_folders_and_files_as_people_save_them(
    desk, ferries, quay, tmp_path
):
    tools = ferries(alpha="")
    folder = tmp_path / "my model"
    folder.mkdir()
    (folder / "Quay.SysML").write_bytes(quay.read_text().replace("\n", "\r\n").encode("utf-16"))
    (folder / "yard.sysml").write_text("package Yard;\n")
    desk.add("valid")
    desk.add("invalid", "part a : Missing;\n", expected="violated")
    found = desk.json("interchange", folder, "--testcase", "*", *tools, "--out", tmp_path / "out")
    sizes = {each["model"]: each["facts"] for each in found["cycles"]}
    assert sizes == {str(folder): 16, "valid": 4}
    assert json.loads((tmp_path / "out/1-my-model/cycle-2/1-alpha-1.json").read_text())


def test_what_cannot_be_surveyed_is_refused_with_its_cause(desk, ferries, quay, tmp_path):
    tools = ferries(alpha="")
    (tmp_path / "bad.sysml").write_text("part hull : Missing;\n")
    (tmp_path / "void").mkdir()
    for arguments, words in [
        (tools, "no model to send"),
        ([tmp_path / "absent.sysml", *tools], "cannot read the model"),
        ([tmp_path / "void", *tools], "has 0"),
        ([desk.config, *tools], "not a .sysml or .kerml file"),
        ([tmp_path / "bad.sysml", *tools], "Missing is not defined"),
        ([quay, "--implementation", "mini"], "no cycle between these tools"),
    ]:
        assert words in desk("interchange", *arguments, exits=2).stderr


def test_the_real_opensysml_versions_differ_once_the_source_text_is_gone(
    desk, real_build, tmp_path
):
    tools = []
    for label in ("0.10.1", "0.11.0"):
        real_build("opensysml", label)
        tools += ["--implementation", f"opensysml@{label}"]
    model = tmp_path / "lock.sysml"
    model.write_text(
        "package Lock { action def Fill { in level; } part def Gate { ref part keeper; } }"
    )
    found = desk.json("interchange", model, *tools, "--offline")
    loops = {e["route"][0]: e for e in found["cycles"] if e["formats"] == ["json"]}
    assert loops["opensysml@0.11.0"]["loss"] == 0
    assert loops["opensysml@0.10.1"]["lost"] == ["Lock::Fill::level kind ReferenceUsage"]
    assert "sysx:sourceText" in loops["opensysml@0.10.1"]["passed_on"][0]["notes"][0]
    # 0.10.1 has no word for composite in its JSON, yet it is in reading JSON that it drops `ref`.
    (across,) = (e for e in found["cycles"] if "Lock::Gate::keeper flag composite" in e["gained"])
    assert (across["formats"], [e["hop"] for e in across["changes"]]) == (["json", "text"], [1])
