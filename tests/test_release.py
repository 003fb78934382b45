"""What is shipped: the starter suite, the wheel, and ledgers stored by earlier releases."""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from collections import Counter
from pathlib import Path

import pytest
import yaml

from desk import REVIEWER, Desk
from slowness import slow
from svt.claims import registering

CHECKOUT = Path(__file__).parents[1]


def test_the_shipped_ledger_verifies_and_holds_nothing_that_only_a_person_may_do(starter):
    assert starter("verify").stdout == "VERDICT: PASS\n"
    assert {each["status"] for each in starter.json("testcase", "list")} == {"unconfirmed"}
    kinds = {each["kind"] for each in starter.json("record", "list")}
    assert not kinds & {"person", "validation", "annotation", "issuelink", "run"}


def test_every_validate_rule_is_accounted_for(starter):
    coverage = starter.json("coverage")
    assert coverage["rules_with_cases"] >= 100
    assert coverage["rules_with_cases"] + coverage["rules_not_expressible"] == 180
    assert coverage["rules_total"] == 180


def test_every_rule_has_a_case_with_todays_repairs(starter, starter_export, oracle):
    def stated(cases):
        fields = ("id", "rule", "repairs", "rests_on", "contested")
        return {str([case.get(field) for field in fields]) for case in cases}

    def loaded(text):
        return json.loads(json.dumps(yaml.load(text, yaml.CBaseLoader), sort_keys=True))["cases"]

    exported = loaded(starter_export.read_bytes())
    in_ledger = stated(case for case in exported if case["category"] == "rules")
    assert len(in_ledger) == 623
    today = stated(loaded(starter("rules", "cases").stdout))
    assert in_ledger == today, "import `svt rules cases` again"


def test_the_starter_cases_are_model_written_and_negative_ones_say_where_and_why(starter):
    cases = starter.json("record", "list", "--kind", "caserevision")
    assert all(each["model_written"] and each["grounds"] for each in cases)
    negative = [each for each in cases if each["expected"] == "violated"]
    assert all(each["twin"] for each in negative)
    in_text = [each for each in negative if not each["files"][0].endswith((".json", ".kpar"))]
    assert all(each["phase"] and each["places"] for each in in_text)
    least = {"resolution": 40, "grammar": 20, "evaluation": 30, "state-machines": 20}
    assert Counter(each["category"] for each in cases) >= Counter(least)
    assert sum(bool(each["checks"]) for each in cases) >= 20


def test_every_starter_quote_is_in_its_pdf(starter, spec_pdfs, tmp_path):
    assert {each["status"] for each in starter.json("citation", "list")} == {"found"}
    desk = starter.copy(tmp_path / "root")
    desk.env["SVT_SPEC_DIR"] = str(spec_pdfs)
    assert {each["status"] for each in desk.json("citation", "check", "--all")} == {"found"}


@pytest.mark.parametrize("suite", ["starter_sample", pytest.param("starter", marks=slow)])
def test_an_update_brings_the_starter_suite_and_keeps_the_users_own_choices(
    desk, suite, request, monkeypatch
):
    starter = request.getfixturevalue(suite)
    if suite == "starter_sample":
        monkeypatch.setattr(registering, "shipped", lambda: starter.root)
    assert "init --update" in desk("init", exits=2).stderr
    desk("version", "set-stable", "--implementation", "opensysml", "--version", "0.10.1")
    desk("init", "--update")
    assert desk.json("testcase", "list") == starter.json("testcase", "list")
    desk("testcase", "set-expected", "--id", "integer-division", "--expected", "3")
    before = desk.files()
    desk("init", "--update")
    assert desk.files() == before
    assert desk.json("implementation", "show", "--id", "opensysml")["stable"] == "0.10.1"


def test_the_whole_suite_exports_to_a_file_that_imports_to_itself(starter_reimported):
    desk, before, _ = starter_reimported
    assert desk.files() == before


# A group starts early. Alone, this long test would start last and keep the run waiting.
@pytest.mark.xdist_group("starter")
def test_the_wheel_does_the_main_job_far_from_the_checkout(tmp_path, real_build):
    real_build("opensysml", "0.11.0")
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path]
    subprocess.run([*build, CHECKOUT], check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert not [name for name in wheel.namelist() if name.endswith(".pdf")]
        wheel.extractall(tmp_path / "site")
    (tmp_path / "work").mkdir()
    manual = (CHECKOUT / "docs" / "cases.md").read_text(encoding="utf-8")
    (tmp_path / "work" / "cases.yaml").write_text(re.search(r"```yaml\n(.*?)```", manual, re.S)[1])
    env = {k: v for k, v in os.environ.items() if k != "SVT_ROOT"}

    def python(*words):
        options = {"env": env | {"PYTHONPATH": str(tmp_path / "site")}, "cwd": tmp_path / "work"}
        done = subprocess.run([sys.executable, *words], capture_output=True, text=True, **options)
        assert done.returncode == 0, done.stderr
        return done.stdout

    where = python("-c", "from svt.resources import shipped; print(shipped())")
    assert where.startswith(str(tmp_path))
    python("-m", "svt", "init")
    python("-m", "svt", "testcase", "import", "cases.yaml")
    python("-m", "svt", "testcase", "confirm", "--id=private-part-def-rejected", "--by", REVIEWER)
    assert python("-m", "svt", "run", "--all", "--implementation=opensysml").startswith("passed\t")
    assert python("-m", "svt", "verify") == "VERDICT: PASS\n"
    page = Path(python("-m", "svt", "view", "--testcase=private-part-def-rejected").strip())
    assert REVIEWER in page.read_text(encoding="utf-8")


@pytest.mark.parametrize("engine", ["native", "pyshacl"])
def test_a_ledger_stored_in_format_1_opens_whole(tmp_path, engine):
    root = shutil.copytree(CHECKOUT / "tests" / "stored" / "format-1", tmp_path / "root")
    desk = Desk(root, tmp_path / "none.toml")
    assert desk("verify", "--engine", engine).stdout == "VERDICT: PASS\n"
    statuses = {each["id"]: each["status"] for each in desk.json("testcase", "list")}
    assert statuses == {
        **dict.fromkeys(("no-door", "twinned", "value", "states", "targets"), "confirmed"),
        "target": "unconfirmed",
        "doubted": "disputed",
        "ended": "retired",
    }
    assert desk.json("report")["passed"] == 6
    desk("view")
    desk("party", "add", "--id", "later", "--label", "A later machine")


def test_a_corpus_imports_once_as_drafts_with_its_credit(desk, tmp_path):
    folder = tmp_path / "release" / "sysml" / "src" / "examples" / "Kilns"
    folder.mkdir(parents=True)
    (folder / "Doors.sysml").write_text("package Doors { part def Door; }")
    (folder / "Kiln.sysml").write_text("package Kiln { private import Doors::*; part d : Door; }")
    added = desk.json("corpus", "import", "examples", tmp_path / "release")["added"]
    case = desk.json("testcase", "show", "--id", max(added))
    assert (case["status"], sorted(case["files"])) == ("draft", ["Doors.sysml", "Kiln.sysml"])
    assert "not the specification's" in case["origin"]
    assert "SysML-v2-Release" in case["authors"][0]
    assert [each["outcome"] for each in desk.run(verb="try")] == ["passed", "passed"]
    desk("run", "--testcase", max(added), exits=2)
    before = desk.files()
    assert desk.json("corpus", "import", "examples", tmp_path / "release")["present"] == added
    assert desk.files() == before
