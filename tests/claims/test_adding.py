"""Adding things one by one: the interface that sysmlv2-testing's users know, and its refusals."""

import hashlib

import pytest

from desk import VALID, Desk

IDS = "https://w3id.org/sysmlv2-testing/id/"


@pytest.fixture
def add(desk, tmp_path):
    (tmp_path / "model.sysml").write_text(VALID)
    (tmp_path / "other").mkdir()
    (tmp_path / "other" / "model.sysml").write_text(VALID + "\n")
    usual = {
        "id": "one",
        "description": "Doors.",
        "intent": "doors",
        "method": "structural-check",
        "input-file": "{tmp}/model.sysml",
        "grounds": "door",
    }

    def call(*more, exits=0, **changes):
        options = usual | {name.replace("_", "-"): value for name, value in changes.items()}
        words = [f"--{name}={value}" for name, value in options.items() if value is not None]
        words = [each.replace("{tmp}", str(tmp_path)) for each in (*words, *more)]
        return desk("testcase", "add", *words, exits=exits)

    return call


def test_a_writer_prints_the_iri_and_copies_the_files(desk, add):
    assert add(id="My_Case", expected="clean").stdout == f"{IDS}testcase-my-case\n"
    assert (desk.root / "ledger/fixtures/my-case/model.sysml").read_text() == VALID


EVAL = {"method": "constraint-eval", "eval_expression": "x"}
STATES = {"method": "state-execution", "eval_subject": "A"}
RESOLVE = {"method": "reference-resolution"}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"id": "../x"}, "must not look like a path"),
        ({"input_file": "{tmp}/absent.sysml"}, "absent.sysml: No such file"),
        ({"expected": "true"}, "not an expected value that structural-check can produce"),
        ({"expected": ""}, "is empty"),
        ({"expected": "clean", **EVAL}, "not an expected value that constraint-eval can produce"),
        ({"expected": "A::b", **STATES}, "not an expected value that state-execution can produce"),
        ({"expected": "clean", **RESOLVE}, "takes no expected"),
        ({"method": "guesswork"}, "is not a method"),
        ({"method": "constraint-eval"}, "needs its expression"),
        (EVAL | {"eval_expression": "1\n%load x"}, "one line"),
        (EVAL | {"tolerance": "-1"}, "negative"),
        (RESOLVE | {"resolves": "A::b"}, "SUBJECT=TARGET"),
        (RESOLVE | {"resolves": "A::@0=B", "relation": "typing"}, "counts redefinitions"),
        ({"intent": "dors"}, "did you mean doors"),
        ({"grounds": "window"}, "unknown citation"),
        ({"expected": "clean", "phase": "syntax"}, "only a case that expects rejected"),
        ({"expected": "violated", "place": "model.sysml:99"}, "past the end"),
        ({"expected": "violated", "place": "b.sysml:1"}, "not in one of the case's files"),
        ({"expected": "violated", "twin_file": "{tmp}/model.sysml"}, "the same as the model"),
        ({"description": "\udcff"}, "not valid Unicode"),
    ],
    ids=ascii,
)
def test_a_bad_case_gets_a_clear_error_and_leaves_no_trace(desk, add, changes, message):
    before = desk.files()
    assert message in add(exits=2, **changes).stderr
    assert desk.files() == before


def test_two_inputs_with_one_base_name_are_refused(add):
    assert "base name model.sysml" in add("--input-file={tmp}/other/model.sysml", exits=2).stderr


def test_a_repeated_id_is_refused_in_any_letter_case(desk, add):
    add()
    before = desk.files()
    assert (
        "'one' already exists"
        in add(id="ONE", input_file="{tmp}/other/model.sysml", exits=2).stderr
    )
    assert desk.files() == before


@pytest.mark.parametrize(
    ("changes", "shape"),
    [
        ({"expected": "clean", "grounds": None}, "TestCaseGroundingRequiredShape"),
        ({"intent": "values"}, "IntentMethodAlignmentShape"),
    ],
)
def test_a_broken_rule_is_a_violation_and_leaves_no_trace(desk, add, changes, shape):
    before = desk.files()
    assert add(exits=1, **changes).stderr.startswith(f"VIOLATION\t{shape}\t{IDS}")
    assert desk.files() == before


@pytest.mark.parametrize(
    "words",
    [
        ("intent", "add", "--id=x", "--question=No mark", "--concerns=admissibility"),
        ("intent", "add", "--id=x", "--question=Why?", "--concerns=taste"),
        ("version", "add", "--implementation=mini", "--commit=xyz"),
        ("version", "add-artifact-digest", "--implementation=mini", "--version=1", "--digest=12"),
    ],
)
def test_the_gate_refuses_what_breaks_a_shape(desk, words):
    before = desk.files()
    assert desk(*words, exits=1).stderr.startswith("VIOLATION\t")
    assert desk.files() == before


@pytest.mark.parametrize(
    "words",
    [
        ("report", "--implementation", "nope"),
        ("view", "--testcase", "nope"),
        ("view", "--intent", "nope"),
        ("view", "--implementation", "nope"),
        ("try", "--testcase", "nope*"),
        ("run", "--suite", "nope"),
        ("testcase", "list", "--category", "nope"),
        ("try", "--all", "--implementation", "mini", "--version", "nope"),
        ("run", "--all", "--as", "nope"),
    ],
)
def test_an_unknown_filter_is_an_error_and_not_an_empty_result(desk, words):
    desk.add("one", confirmed=True)
    assert "nope" in desk(*words, exits=2).stderr


def test_a_known_commit_brings_its_pins_and_keeps_the_old_iri(tmp_path):
    (tmp_path / "ledger").mkdir()
    desk, commit = (
        Desk(tmp_path, tmp_path / "none.toml"),
        "1c45b6e1749fc8adc9b82d4af22fbe180b56a0e2",
    )
    desk("implementation", "add", "--name", "opensysml", "--repo", "x", "--language", "Go")
    iri = desk("version", "add", "--implementation", "opensysml", "--commit", commit).stdout.strip()
    assert iri == f"{IDS}version-{hashlib.sha256(f'opensysml|{commit}'.encode()).hexdigest()[:16]}"
    for name in (commit[:6], "v0.10.1", iri):
        assert desk.json("version", "show", "--id", name)["artifact_digests"]


def test_the_newest_designation_is_the_stable_version(desk):
    for label in ("0.10.0", "0.10.1", "0.10.0"):
        desk("version", "set-stable", "--implementation", "opensysml", "--version", label)
        assert desk.json("implementation", "show", "--id", "opensysml")["stable"] == label


@pytest.mark.parametrize(
    "noun",
    [
        "implementation",
        "version",
        "party",
        "document",
        "citation",
        "intent",
        "testcase",
        "suite",
        "testrun",
    ],
)
def test_every_noun_can_be_listed_and_shown(desk, noun):
    desk("party", "add", "--id", "bench", "--label", "Bench")
    desk.add("one", confirmed=True)
    desk("suite", "add", "--id", "first", "--all")
    desk.run()
    first = desk.json(noun, "list")[0]["id"]
    assert desk.json(noun, "show", "--id", first)["id"] == first
    assert first in desk(noun, "show", "--id", first).stdout
    assert desk(noun, "list").stdout
    assert "nope" in desk(noun, "show", "--id", "nope", exits=2).stderr


def test_records_of_any_kind_can_be_listed_and_shown(desk):
    desk.add("one", confirmed=True)
    (confirmation,) = desk.json("record", "list", "--kind", "validation")
    assert "a svt:Validation" in desk("record", "show", "--id", IDS + confirmation["id"]).stdout


def test_the_ledger_is_the_option_else_the_variable_else_the_nearest(desk, tmp_path, monkeypatch):
    desk("party", "add", "--id", "bench", "--label", "Bench")
    other = Desk(tmp_path / "other", desk.config)
    other("init", "--empty")
    monkeypatch.chdir(desk.root / "sources")
    assert other.json("party", "list") == []
    assert other.json("--root", desk.root, "party", "list")
    other.env["SVT_ROOT"] = None
    assert other.json("party", "list")
    monkeypatch.chdir(tmp_path)
    assert "svt init" in other("party", "list", exits=2).stderr
