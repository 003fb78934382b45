"""Kills, full disks, read-only folders and rival writers lose nothing that was acknowledged."""

import contextlib
import errno
import os
import random
import shutil
import subprocess
import sys
import time

import pytest

from desk import VALID
from forgery import stored
from slowness import IS_FULL
from svt.records.runs import Execution

posix = pytest.mark.skipif(os.name != "posix", reason="needs fork and file modes")

# Each line of input forks a writer, which saves importing the program 200 times.
WRITER = """
import itertools, os, sys
import pyshacl
from svt.cli import citation, svt, testcase

for line in sys.stdin:
    if pid := os.fork():
        os.waitpid(pid, 0)
        print("ended", flush=True)
        continue
    print(os.getpid(), flush=True)
    for number in itertools.count():
        name = f"k{line.strip()}-{number}"
        cite = ["citation", "add", "--document=kiln", "--section=1", "--page=1", "--quote=Doors."]
        case = ["testcase", "add", "--description=Doors.", "--intent=doors"]
        case += ["--method=structural-check", f"--input-file={sys.argv[1]}"]
        svt.main([*(cite, case)[int(line) % 2], f"--id={name}"], standalone_mode=False)
"""


def ids(desk):
    return {row["id"] for noun in ("citation", "testcase") for row in desk.json(noun, "list")}


@posix
def test_kills_at_random_moments_lose_no_acknowledged_write(_furnished, tmp_path):
    desk = _furnished.copy(tmp_path / "root")
    (tmp_path / "model.sysml").write_text(VALID)
    kills = 200 if IS_FULL else 20
    chance, acknowledged, total = random.Random(5), set(), 0
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    command = [sys.executable, "-c", WRITER, tmp_path / "model.sysml"]
    with subprocess.Popen(command, env=desk.environment(), text=True, **options) as parent:
        for kill in range(kills):
            print(kill, file=parent.stdin, flush=True)
            pid, started = int(parent.stdout.readline()), time.monotonic()
            printed = [parent.stdout.readline()]
            # However quick this machine is, the kill then falls somewhere within the next write.
            time.sleep(chance.random() * (time.monotonic() - started) * 0.6)
            os.kill(pid, 9)
            printed += iter(parent.stdout.readline, "ended\n")
            acknowledged |= {line.strip().split("/")[-1].partition("-")[2] for line in printed}
            desk("verify")
            assert acknowledged <= ids(desk)
            if kill % 10 == 9:
                total += len(acknowledged)
                acknowledged.clear()
                shutil.rmtree(desk.root)
                _furnished.copy(desk.root)
    assert total >= kills


@pytest.mark.parametrize("failing_call", range(1, 5))
def test_a_disk_that_fills_at_any_step_leaves_all_of_a_write_or_none(
    desk, monkeypatch, failing_call
):
    before, calls, real = desk.files(), iter(range(1, 99)), os.fsync

    def fsync(descriptor):
        if next(calls) >= failing_call:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        real(descriptor)

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fsync)
        refused = desk("testcase", "import", desk.case_file({"id": "one"}), exits=2)
    assert "No space left on device" in refused.stderr
    assert desk.files() == before
    desk.add("one")


def test_a_disk_that_is_really_full_refuses_cleanly(desk, tmp_path):
    (tmp_path / "small").mkdir()
    (tmp_path / "model.sysml").write_text(VALID)
    script = """
        mount -t tmpfs -o size=1m none "$1" || exit 77
        cp -r "$SVT_ROOT"/. "$1" && export SVT_ROOT="$1"
        "$0" -m svt party add --id before --label Before || exit 1
        cat /dev/zero > "$1/filler" 2> /dev/null
        "$0" -m svt party add --id during --label During; echo "exit $?"
        "$0" -m svt verify && "$0" -m svt party list
        rm "$1/filler"
        "$0" -m svt party add --id during --label During && "$0" -m svt verify
    """
    if not shutil.which("unshare") or subprocess.run(["unshare", "-rm", "true"]).returncode:
        pytest.skip("this system gives no private mounts, so there is no small disk to fill")
    command = ["unshare", "-rm", "sh", "-c", script, sys.executable, tmp_path / "small"]
    done = subprocess.run(command, env=desk.environment(), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "exit 2\nVERDICT: PASS\nbefore\tBefore\n" in done.stdout
    assert "No space left on device" in done.stderr
    assert "Traceback" not in done.stderr


@contextlib.contextmanager
def read_only(root):
    paths = [root, *root.rglob("*")]
    for path in paths:
        path.chmod(0o555)
    try:
        yield
    finally:
        for path in paths:
            path.chmod(0o755)


@posix
@pytest.mark.parametrize("has_index", [True, False])
def test_a_read_only_ledger_can_be_read_and_refuses_writes_cleanly(desk, has_index):
    desk.add("one")
    if not has_index:
        shutil.rmtree(desk.root / ".svt")
    # File modes do not bind root, unless it gives up its privileges.
    unprivileged = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] * (os.geteuid() == 0)
    before = desk.files()

    def svt(*words):
        command = [*unprivileged, sys.executable, "-m", "svt", *words]
        return subprocess.run(command, env=desk.environment(), capture_output=True, text=True)

    with read_only(desk.root):
        refused = svt("party", "add", "--id", "bench", "--label", "Bench")
        assert (refused.returncode, refused.stderr[:24]) == (2, "error: Permission denied")
        assert svt("testcase", "list").stdout.startswith("one\t")
        assert svt("verify").stdout == "VERDICT: PASS\n"
    assert desk.files() == before


def test_eight_processes_writing_at_once_lose_nothing(desk):
    desk.add("one", confirmed=True)
    shutil.rmtree(desk.root / ".svt")
    writers = [desk.spawn("party", "add", "--id", f"p{n}", "--label", "P") for n in range(4)]
    writers += [desk.spawn("run", "--all", "--implementation", "mini") for _ in range(4)]
    printed = [each.communicate() for each in writers]
    assert [each.returncode for each in writers] == [0] * 8, printed
    assert len(desk.json("party", "list")) == 4
    # Two runs that start in the same millisecond are one record, which both then print.
    lines = {tuple(out.split()) for out, _ in printed[4:]}
    assert sorted(word for word, _ in lines) == ["passed", *["reconfirmed"] * (len(lines) - 1)]
    assert {iri for _, iri in lines} == {each.iri for each in stored(desk, Execution)}
    desk("verify")


def test_of_four_processes_that_race_for_one_id_one_wins(desk):
    writers = [desk.spawn("party", "add", "--id", "same", "--label", f"P{n}") for n in range(4)]
    for each in writers:
        each.communicate()
    assert sorted(each.returncode for each in writers) == [0, 2, 2, 2]
