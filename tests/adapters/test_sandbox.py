"""The launcher between svt and a tool must not change how the tool runs or ends."""

import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from svt_adapters.paths import scrub
from svt_adapters.sandbox import Sandbox

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has subreapers")
LEAVES_A_CHILD = ["sh", "-c", "sleep 60 >/dev/null 2>&1 & echo $!; exit 3"]


@pytest.fixture
def sandbox():
    with Sandbox() as sandbox:
        yield sandbox


@on_linux
def test_a_tool_that_leaves_a_child_behind_finishes_at_once_with_its_own_code(sandbox):
    start = time.monotonic()
    output = sandbox.spawn(LEAVES_A_CHILD).finish(30, "tool")
    assert time.monotonic() - start < 4
    assert output.exit_code == 3
    assert not psutil.pid_exists(int(output.stdout))


@on_linux
def test_a_tool_that_has_exited_is_not_running_while_its_child_lives(sandbox):
    sandbox.spawn(LEAVES_A_CHILD).read_line(30, "tool")
    deadline = time.monotonic() + 10
    while sandbox.running():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@on_linux
def test_a_crash_keeps_its_signal_if_the_launcher_is_told_to_stop_just_after_it():
    script = """
import os, signal
from svt_adapters import launcher

def reap_and_be_told_to_stop(tool, lifeline):
    status = os.waitpid(tool, 0)[1]
    signal.raise_signal(signal.SIGTERM)
    return status

launcher._reap_all = reap_and_be_told_to_stop
launcher.fork_under_subreaper(0)
signal.raise_signal(signal.SIGUSR1)
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == -signal.SIGUSR1


@on_linux
def test_a_tool_may_signal_its_own_process_group(sandbox):
    script = "trap '' TERM; kill 0; sleep 0.2; echo alive"
    output = sandbox.spawn(["sh", "-c", script]).finish(30, "tool")
    assert (output.exit_code, output.stdout) == (0, b"alive\n")


@on_linux
def test_the_network_is_off_wherever_the_system_allows_that(sandbox):
    # Other tests skip when the sandbox's own probe fails, so they would not notice a broken one.
    script = "from svt_adapters import launcher; launcher.leave_network()"
    allowed = subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0
    assert sandbox.has_network is not allowed


def test_a_string_that_equals_the_home_folder_is_not_scrubbed():
    assert scrub('"/root" in /root/a.sysml', {Path("/root"): "~/"}) == '"/root" in ~/a.sysml'
