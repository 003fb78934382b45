"""Reading and adopting a sysmlv2-testing ledger."""

import shutil

import pytest

from desk import REVIEWER, Desk
from forgery import forge
from old_ledger import write_old_ledger
from svt.ledger.terms import parsed

CENSUS = "passed\t21\nfailed\t9\ncantTell\t0\ninapplicable\t7\nuntested\t13\n"


@pytest.fixture
def old(tmp_path):
    write_old_ledger(tmp_path / "old")
    (tmp_path / "config.toml").touch()
    return Desk(tmp_path / "old", tmp_path / "config.toml")


def statements(desk, pattern):
    return {each for path in desk.root.glob(pattern) for each in parsed(path.read_bytes())}


def edit(desk, name, before, after):
    path = desk.root / name
    assert before in path.read_text()
    path.write_text(path.read_text().replace(before, after))


def test_reading_changes_nothing_and_gives_what_migrating_will(old):
    commands = [
        ["report"],
        ["verify"],
        ["testrun", "list"],
        ["testcase", "show", "--id", "No_Door"],
    ]
    files = old.files()
    before = [old(*each).stdout for each in commands]
    assert old.files() == files
    assert before[0].startswith("passed\t1\n")
    old("migrate")
    assert [old(*each).stdout for each in commands] == before


def test_every_statement_is_kept_to_the_letter(old):
    before = statements(old, "**/*.ttl")
    old("migrate")
    assert before <= statements(old, "ledger/records/*-inherited-*.ttl")
    assert not list(old.root.glob("ledger/*.ttl"))


def test_migrating_registers_nothing_new(old):
    old("migrate")
    assert [each["id"] for each in old.json("version", "list")] == ["acme@v1"]
    assert [each["id"] for each in old.json("document", "list")] == ["kiln"]


def test_a_dry_run_lists_the_changes_and_makes_none(old):
    before = old.files()
    said = old("migrate", "--dry-run").stdout
    assert "remove\tledger/testcases.ttl" in said
    assert "version\tacme v1: can run once its adapter is configured" in said
    assert old.files() == before


@pytest.mark.parametrize(
    "command",
    [("party", "add", "--id=a", "--label=a"), ("run", "--all"), ("init", "--update")],
)
def test_a_write_before_migrating_says_what_to_run(old, command):
    before = old.files()
    assert "svt migrate" in old(*command, exits=2).stderr
    assert old.files() == before


def test_two_clones_that_both_migrate_write_the_same_files(old, tmp_path):
    twin = old.copy(tmp_path / "twin")
    for each in (old, twin):
        each("migrate")
    assert [each.name for each in old.segments()] == [each.name for each in twin.segments()]


def test_a_migration_that_was_cut_short_is_finished_by_the_next(old):
    kept = (old.root / "ledger" / "testcases.ttl").read_bytes()
    old("migrate")
    (old.root / "ledger" / "testcases.ttl").write_bytes(kept)
    assert "svt migrate removes it" in old("verify").stdout
    old("migrate")
    assert old("verify").stdout == "VERDICT: PASS\n"


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("ledger/fixtures/No_Door/model.sysml", "Missing", "Absent"),
        ("ledger/testcases.ttl", 'expected "violated"', 'expected "clean"'),
    ],
)
def test_a_run_of_other_inputs_or_another_expectation_is_kept_but_not_counted(
    old, name, before, after
):
    edit(old, name, before, after)
    assert "uncounted\trun-1" in old("migrate").stdout
    assert old.json("report")["passed"] == 0
    assert old.json("testrun", "show", "--id", "run-1")["outcome"] == "passed"


@pytest.mark.parametrize(
    ("name", "before", "after", "message"),
    [
        ("ledger/testcases.ttl", '"Doors?"', '"Doors"', "TestIntentQuestionShape"),
        ("ledger/testcases.ttl", 'svt:method "structural-check" ;', "", "TestCaseMethodShape"),
        ("ledger/testcases.ttl", '"model.sysml"', '"../../x"', "FixtureRule"),
        ("ledger/runs/acme.ttl", "earl:result svtid:result-1 ;", "", "TestRunResultShape"),
        ("ledger/runs/acme.ttl", "svtid:run-1 a", "svtid:run-1 a a", "not Turtle"),
    ],
)
def test_a_damaged_ledger_fails_verify_and_is_not_migrated(old, name, before, after, message):
    edit(old, name, before, after)
    files = old.files()
    assert message in old("verify", exits=1).stdout
    assert message in old("migrate", exits=1).stderr
    assert old.files() == files


def test_a_link_between_inherited_segments_is_followed_and_checked(old, monkeypatch):
    monkeypatch.setattr("svt.ledger.adoption._SUBJECTS_PER_SEGMENT", 1)
    assert old("verify").stdout == "VERDICT: PASS\n"
    edit(old, "ledger/runs/acme.ttl", "svtid:result-1 a earl:TestResult", "svtid:result-1 a earl:X")
    assert "TestRunResultShape" in old("verify", exits=1).stdout


def test_an_inherited_segment_that_is_not_turtle_is_named_beside_a_changed_register(old):
    old("migrate")
    segment = forge(old, 'svtid:x\n    svt:note "unclosed .', format=0, parents=())
    with (old.root / "sources" / "sources.ttl").open("a") as register:
        register.write("<urn:a> <urn:b> <urn:c> .\n")
    found = old("verify", exits=1).stdout
    assert f"{segment.name}\tit is not Turtle" in found
    assert "it states what the ledger does not" in found


def test_an_edit_voids_an_inherited_confirmation_and_its_runs(old):
    old("migrate")
    assert "voids" in old("citation", "set-page", "--id", "door", "--page", "2").stderr
    assert old.json("report")["passed"] == 0


def test_an_inherited_run_can_be_annotated_but_is_never_rescored(old):
    old("migrate")
    which = (
        "--testcase",
        "no-door",
        "--implementation",
        "acme",
        "--at",
        "2026-01-02T04:04:05+01:00",
    )
    old("testrun", "annotate", *which, "--by", REVIEWER, "--comment", "Still so.")
    notes = old.json("testrun", "show", *which)["notes"]
    assert {each["text"] for each in notes} == {"As hoped.", "Doors", "Still so."}
    assert old.json("rescore") == []
    old("verify")


def test_the_public_ledger_keeps_its_census_and_runs_on_a_new_version(shared, tmp_path, real_build):
    real_build("opensysml", "0.11.0")
    root = shutil.copytree(
        shared / "upstream-ledger", tmp_path / "up", copy_function=shutil.copyfile
    )
    for folder in [root, *root.rglob("*")]:
        folder.chmod(0o755)
    (tmp_path / "config.toml").touch()
    desk = Desk(root, tmp_path / "config.toml")
    for step in ("migrate", "view"):
        assert desk("report").stdout == CENSUS
        assert desk("verify").stdout == "VERDICT: PASS\n"
        desk(step)
    stable = desk.json("report", "--stable-only", "--implementation", "sysml-toolkit")
    assert list(stable.values()) == [3, 4, 0, 2, 1]
    commit = "ddf4df00037d6ddbfb1fa9d743a4389f75c9e2dc"
    desk("version", "add", "--implementation", "opensysml", "--commit", commit)
    results = desk.run("--version", commit, tool="opensysml")
    assert len(results) == 10
    undecided = [each for each in results if each["outcome"] not in ("passed", "failed")]
    assert [each["testcase"] for each in undecided] == ["end-feature-redefinition-bare"]
    assert "another rule" in undecided[0]["reason"]
    desk("verify")
