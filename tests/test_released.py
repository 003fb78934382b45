"""A program written against a release keeps working, and a ledger stored by one opens whole."""

import json
import re
import shutil
from pathlib import Path

import click
import pytest

import released
from desk import Desk
from svt.cli import svt

STORED = Path(__file__).with_name("stored")
SNAPSHOT = [json.loads(line) for line in (STORED / "commands-1.jsonl").read_bytes().splitlines()]
# Sentences for people to read. They must stay text, and may be reworded.
PROSE = {"reason", "obstacle", "expectation", "check", "finds", "why_not", "limits", "setups"}
PROSE |= {"facts", "why_exploratory", "notes"}
# Wrong results of the release that were corrected since.
CORRECTED = {"state", "rules_untested"}
# The release also counted an echo of the text as lossless, with a loss of 0.
ECHO = re.compile(r"interchange .*\.(lossless|result|measured|loss|mean_loss)(: | is gone)")


def losses(was, now, path="") -> list[str]:
    """What a program that read `was` would miss in `now`. Keys may be added."""
    if isinstance(was, dict) and isinstance(now, dict):
        return [
            loss
            for key, value in was.items()
            for loss in (
                [f"{path}.{key} is gone"]
                if key not in now
                else losses(type(value), type(now[key]), f"{path}.{key}")
                if key in PROSE or (key in CORRECTED and path.startswith("coverage"))
                else losses(value, now[key], f"{path}.{key}")
            )
        ]
    # Queries may be added.
    if path.startswith("query --list") and isinstance(was, list) and was and "name" in was[0]:
        now = [query for query in now if query["name"] in {old["name"] for old in was}]
    if isinstance(was, list) and isinstance(now, list) and len(was) == len(now):
        return [loss for pair in zip(was, now, strict=True) for loss in losses(*pair, path)]
    return [] if was == now else [f"{path}: {was!r} is now {now!r}"]


def test_every_released_command_and_option_is_still_there():
    now = dict(released.options_of(click.Context(svt, info_name="svt")))
    was = {each["usage"]: each["parameters"] for each in SNAPSHOT if "usage" in each}
    assert losses(was, now) == []
    added = (now[command][name] for command in was for name in now[command].keys() - was[command])
    assert not any(each["required"] for each in added)


def test_every_released_command_prints_and_exits_as_it_did(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    was = [each for each in SNAPSHOT if "command" in each]
    now = released.replay(tmp_path.resolve())
    lost = [loss for a, b in zip(was, now, strict=True) for loss in losses(a, b, a["command"])]
    assert [loss for loss in lost if not ECHO.match(loss)] == []
    assert any("'lossless' is now 'echoed'" in loss for loss in lost)


def test_the_snapshot_runs_every_released_command():
    usages = {each["usage"].removeprefix("svt ") for each in SNAPSHOT if "usage" in each}
    leaves = {
        each for each in usages - {"svt"} if not any(u.startswith(f"{each} ") for u in usages)
    }
    ran = [each["command"] for each in SNAPSHOT if "command" in each]
    # Packing downloads, so tests/toolchain does it.
    assert {e for e in leaves if not any(c.startswith(e) for c in ran)} == {"toolchain pack"}


@pytest.fixture
def six_methods(tmp_path):
    return Desk(shutil.copytree(STORED / "six-methods", tmp_path / "root"), tmp_path / "none.toml")


@pytest.mark.parametrize("engine", ["native", "pyshacl"])
def test_the_confirmations_of_all_six_methods_still_hold(six_methods, engine):
    assert six_methods("verify", "--engine", engine).stdout == "VERDICT: PASS\n"
    cases = six_methods.json("testcase", "list")
    assert len({each["method"] for each in cases}) == 6
    assert {each["status"] for each in cases} == {"confirmed"}


def test_a_released_case_file_imports_to_the_same_records(six_methods, tmp_path):
    before = six_methods.files()
    six_methods("testcase", "import", STORED / "six-methods.yaml")
    assert six_methods.files() == before


def test_rescoring_corrects_a_pass_for_another_rule_and_keeps_the_right_ones(six_methods):
    changed = [each for each in six_methods.json("rescore") if each["before"] != each["outcome"]]
    assert [(e["testcase"], e["before"], e["outcome"]) for e in changed] == [
        ("another-rule", "passed", "cantTell")
    ] * 2
    assert six_methods.json("rescore") == []
    six_methods("verify")
