"""Paths that a user names for output."""

import os
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from svt import atomic
from svt.errors import Refusal
from svt.reports.folder import write_files

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs links, FIFOs and /dev")

_BETWEEN_PRINTS = """
import pathlib, sys
from svt import atomic
print("before")
atomic.write_output(pathlib.Path(sys.argv[1]), b"content\\n")
print("after")
"""


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_link_is_written_through_and_its_target_keeps_its_mode():
    target, link = Path("target"), Path("link")
    target.write_bytes(b"old and longer")
    target.chmod(0o640)
    link.symlink_to(target)
    atomic.write_output(link, b"new")
    assert link.is_symlink()
    assert (target.read_bytes(), stat.S_IMODE(target.stat().st_mode)) == (b"new", 0o640)


@pytest.mark.parametrize("append", [False, True])
def test_a_dangling_link_gets_its_target(append):
    Path("link").symlink_to("new/target")
    atomic.write_output(Path("link"), b"one", append=append)
    atomic.write_output(Path("link"), b"two", append=append)
    assert Path("link").is_symlink()
    assert Path("new/target").read_bytes() == (b"onetwo" if append else b"two")


def test_a_loop_of_links_is_an_error_and_stays():
    Path("loop").symlink_to("loop")
    with pytest.raises(OSError, match="loop"):
        atomic.write_output(Path("loop"), b"new")
    assert Path("loop").is_symlink()


def test_a_fifo_is_written_to_and_stays_a_fifo():
    os.mkfifo("fifo")
    with os.fdopen(os.open("fifo", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        atomic.write_output(Path("fifo"), b"content")
        assert reader.read() == b"content"
    assert Path("fifo").is_fifo()


@pytest.mark.parametrize("how", ["pipe", "wb", "ab"])
def test_standard_output_gets_the_content_in_order_with_what_is_printed(how):
    # A link of our own, so that a wrong write cannot replace the machine's /dev/stdout.
    Path("stdout").symlink_to("/dev/fd/1")
    command, log = [sys.executable, "-c", _BETWEEN_PRINTS, "stdout"], Path("log")
    log.write_bytes(b"earlier\n")
    if how == "pipe":
        printed = subprocess.check_output(command)
    else:
        with log.open(how) as file:
            subprocess.run(command, stdout=file, check=True)
        printed = log.read_bytes()
    assert printed == (b"earlier\n" if how == "ab" else b"") + b"before\ncontent\nafter\n"


def test_a_file_that_svt_names_never_follows_a_link():
    Path("target").write_bytes(b"mine")
    Path("link").symlink_to("target")
    atomic.write(Path("link"), b"new")
    assert (Path("target").read_bytes(), Path("link").read_bytes()) == (b"mine", b"new")


@pytest.mark.parametrize(
    "name", ["case.yaml", "soft", "hard", "here/case.yaml", "missing/../case.yaml"]
)
def test_an_output_may_not_be_an_input_by_any_name(name):
    case = Path("case.yaml")
    case.touch()
    Path("soft").symlink_to(case)
    Path("hard").hardlink_to(case)
    Path("here").symlink_to(".")
    with pytest.raises(Refusal, match=r"--junit .* same file as the case file .*case\.yaml"):
        atomic.require_distinct({"--junit": Path(name)}, [("the case file", case.absolute())])


def test_two_outputs_may_not_be_one_file_even_before_it_exists():
    Path("link").symlink_to("out")
    with pytest.raises(Refusal, match="--save link is the same file as --junit out"):
        atomic.require_distinct({"--junit": Path("out"), "--summary": None, "--save": Path("link")})


def test_outputs_may_share_a_stream_but_not_replace_the_file_behind_it():
    os.mkfifo("fifo")
    with Path("log").open("wb") as log:
        descriptor = Path(f"/dev/fd/{log.fileno()}")
        for stream in (Path("fifo"), descriptor):
            atomic.require_distinct({"--junit": stream, "--summary": stream, "--save": Path("new")})
        with pytest.raises(Refusal, match="same file"):
            atomic.require_distinct({"--junit": descriptor, "--save": Path("log")})


@pytest.mark.parametrize(
    "name", ["ledger/ledger/new.xml", "ledger/ledger/a/b.xml", "ledger/sources/sources.ttl", "link"]
)
def test_an_output_may_lie_beside_a_ledgers_own_files_but_not_among_them(name):
    Path("ledger/ledger/records").mkdir(parents=True)
    Path("link").symlink_to("ledger/ledger/records/segment.ttl")
    atomic.require_distinct({"--junit": Path("ledger/a.xml"), "--save": Path("ledger/sources/b")})
    with pytest.raises(Refusal, match="would write into the ledger"):
        atomic.require_distinct({"--junit": Path(name)})


def test_a_linked_subfolder_may_not_lead_out_of_an_output_folder():
    for name in ("out/real", "elsewhere"):
        Path(name).mkdir(parents=True)
    Path("out/near").symlink_to("real")
    Path("out/far").symlink_to("../elsewhere")
    Path("named").symlink_to("out")
    atomic.require_inside(Path("named"), ["page", "near/page", "new/page", "far"])
    with pytest.raises(Refusal, match="leads out of named"):
        atomic.require_inside(Path("named"), ["page", "far/new/page"])


def test_cases_are_exported_through_a_link_and_to_standard_output(desk):
    desk.add("door")
    cases = desk("testcase", "export").stdout
    Path("link").symlink_to("target")
    desk("testcase", "export", "--out", "link")
    assert (Path("link").is_symlink(), Path("target").read_text()) == (True, cases)
    Path("stdout").symlink_to("/dev/fd/1")
    assert desk.spawn("testcase", "export", "--out", "stdout").communicate()[0] == cases


@pytest.mark.parametrize(
    "command",
    [
        "testcase export --out",
        "trial baseline --implementation mini --out",
        "study analyse --id any --plot",
        "export earl --out",
        "view --out",
    ],
)
def test_no_command_writes_its_output_among_the_records(desk, command):
    before = desk.files()
    refused = desk(*command.split(), desk.root / "ledger" / "records" / "output", exits=2)
    assert "the ledger at" in refused.stderr
    assert desk.files() == before


def test_links_planted_among_the_reports_change_no_file_elsewhere():
    reports, mine = Path("reports"), Path("elsewhere/page.md")
    for folder in (reports, mine.parent):
        folder.mkdir()
    mine.write_bytes(b"mine")
    (reports / "all.md").symlink_to(mine.absolute())
    write_files(reports, "all", [("all.md", b"report")])
    (reports / "all").symlink_to(mine.parent.absolute())
    # This list would have the file removed as a page of an earlier report.
    mine.with_name(".files.md.txt").write_text("all/page.md")
    for name in ("all/page.md", "all.md"):
        with pytest.raises(Refusal, match="through a link"):
            write_files(reports, "all", [(name, b"report")])
    assert mine.read_bytes() == b"mine"
