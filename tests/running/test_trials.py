"""`svt try` loses no work: not its inputs, and not its results."""

import os

import pytest

from desk import UNRESOLVED, VALID

MINI = ("--implementation", "mini")


@pytest.mark.parametrize("option", ["--junit", "--save", "--summary", "--write-baseline"])
def test_no_output_overwrites_a_case_file_or_its_model(desk, tmp_path, option):
    (model := tmp_path / "model.sysml").write_text(VALID)
    file = desk.case_file({"id": "one", "files": ["model.sysml"]})
    (link := tmp_path / "link").symlink_to(file)
    before = file.read_bytes()
    for path in (file, link, model, desk.config):
        desk("try", file, *MINI, option, path, exits=2)
    assert (file.read_bytes(), model.read_text()) == (before, VALID)


def test_two_outputs_cannot_share_a_file(desk, tmp_path):
    file, out = desk.case_file({"id": "one"}), tmp_path / "out"
    assert "same file" in desk("try", file, *MINI, "--junit", out, "--save", out, exits=2).stderr


@pytest.mark.parametrize("option", ["--junit", "--save", "--summary", "--write-baseline"])
def test_an_output_is_written_through_a_link_or_a_fifo(desk, tmp_path, option):
    file, link, fifo = desk.case_file({"id": "one"}), tmp_path / "link", tmp_path / "fifo"
    link.symlink_to(tmp_path / "target")
    desk("try", file, *MINI, option, link)
    assert link.is_symlink()
    assert b"mini" in link.read_bytes()
    os.mkfifo(fifo)
    with os.fdopen(os.open(fifo, os.O_RDWR | os.O_NONBLOCK), "rb", buffering=0) as reader:
        desk("try", file, *MINI, option, fifo)
        assert b"mini" in reader.read()
    assert fifo.is_fifo()


def test_the_results_of_a_case_file_can_be_seen_again_without_it(desk, tmp_path):
    intent = {"id": "new", "question": "Is it new?", "concerns": "admissibility"}
    file = desk.case_file({"id": "loose", "intent": intent, "files": {"a.sysml": UNRESOLVED}})
    before = desk.files()
    desk("try", file, *MINI, "--save", tmp_path / "saved.jsonl")
    assert desk.files() == before
    file.unlink()

    for other in (desk, desk.copy(tmp_path / "elsewhere")):
        other("trial", "add", tmp_path / "saved.jsonl")
        assert other.json("report", "--trial")["failed"] == 1
        assert other.json("report", "--trial", "--intent", "new")["failed"] == 1
        shown = other.json("testcase", "show", "--trial", "--id", "loose")
        assert shown["files"] == {"a.sysml": UNRESOLVED}
        run = ("--trial", "--testcase", "loose", *MINI)
        assert other.json("testrun", "show", *run)["outcome"] == "failed"
        other("testrun", "bundle", *run)
        for form in ("markdown", "html"):
            page = other("view", "--trial", "--format", form).stdout.strip()
            assert "Is it new?" in (other.root / page).read_text()
        assert not any(other.json("report", *MINI).values())


def test_a_draft_does_not_hide_the_trials_of_the_ledgers_wording(desk):
    def shown(*options):
        return [each["outcome"] for each in desk.json("report", "--trial", "--matrix", *options)]

    desk.add("one")
    edited = desk.case_file({"id": "one", "files": {"model.sysml": UNRESOLVED}})
    desk("try", edited, *MINI)
    assert shown() == ["failed"]
    desk("try", "--all", *MINI)
    desk("try", edited, *MINI)
    assert (shown(), shown("--testcase", "one")) == (["passed"], ["failed"])
    assert "case file" in desk.json("testcase", "show", "--trial", "--id", "one")["obstacle"]


def test_the_one_unpinned_build_of_a_tool_needs_no_version(desk):
    desk.declare("loose")
    desk.add("one")
    desk("try", "--all", "--implementation", "loose")
    run = ("--trial", "--testcase", "one", "--implementation", "loose")
    assert desk.json("testrun", "show", *run)["version"].startswith("build-")
    desk("testrun", "bundle", *run)


def test_an_open_case_shows_what_each_tool_answered(desk):
    desk.tool("second")
    desk.add("open", UNRESOLVED, expected=None)
    tried = desk("try", "--all", *MINI, "--implementation", "second")
    assert tried.stdout.count("cantTell: violated") == 2


@pytest.mark.parametrize("verb", ["try", "run"])
def test_a_case_with_a_slip_earns_a_marked_pass_and_fails_no_tool(desk, verb):
    empty = {"files": {"a.sysml": "// nothing\n"}}
    file = desk.case_file(
        {"id": "passes", **empty}, {"id": "fails", "expected": "violated", **empty}
    )
    assert "warning: " in desk("try", file, *MINI).stderr
    desk("testcase", "import", file)
    desk.confirm("passes", "fails")
    fails, passes = desk.run(verb=verb)
    assert (passes["outcome"], passes["unchecked"]) == ("passed", ["the case itself"])
    assert fails["outcome"] == "cantTell"
    assert "nothing but comments" in fails["reason"]
    assert desk.json("rescore") == []
