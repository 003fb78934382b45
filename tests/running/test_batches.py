"""Many cases: in parallel, in shards, on a cluster, interrupted and resumed."""

import os
import signal
import sys
import time

import psutil
import pytest

from desk import REVIEWER, UNRESOLVED, VALID
from slowness import slow
from svt.claims import confirmations
from svt.ledger.ledger import Ledger
from svt.records.claims import Case, claim_of
from svt_adapters.sandbox import Sandbox


def fill(desk, count, comment=""):
    """Confirmed cases, every third of which fails."""
    models = [(UNRESOLVED if n % 3 == 0 else VALID) + comment for n in range(count)]
    cases = [{"id": f"c{n:03}", "files": {"a.sysml": model}} for n, model in enumerate(models)]
    desk("testcase", "import", desk.case_file(*cases))
    with Ledger(desk.root) as ledger, ledger.writing("confirmation") as draft:
        for case in ledger.store.every(Case):
            confirmations.confirm(draft, claim_of(draft, case.key), REVIEWER, manner="scripted")


def outcomes(results):
    return sorted((each["testcase"], each["outcome"]) for each in results)


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_jobs_and_shards_give_each_outcome_once(desk):
    fill(desk, 20)
    serial = outcomes(desk.run(verb="try"))
    assert outcomes(desk.run("--jobs", 3, verb="try")) == serial
    shards = [desk.run("--shard", f"{n}/3") for n in (1, 2, 3)]
    assert all(shards)
    assert outcomes(each for shard in shards for each in shard) == serial


def test_a_segment_holds_a_limited_number_of_runs(desk, monkeypatch):
    monkeypatch.setattr("svt.running.runners.SEGMENT_RUNS", 4)
    fill(desk, 9)
    desk.run()
    sizes = [each.read_text().count("a svt:TestRun") for each in desk.segments()]
    assert (max(sizes), sum(sizes)) == (4, 9)


@pytest.mark.parametrize("shard", ["0/2", "3/2", "1", "a/b"])
def test_a_shard_that_does_not_exist_is_refused(desk, shard):
    assert "I/N" in desk("try", "--all", "--shard", shard, exits=2).stderr


@pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
@pytest.mark.parametrize("how", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_no_child_is_left_and_nothing_false_is_recorded_however_svt_ends(desk, tmp_path, how):
    desk.add("one", f"{VALID}// started {tmp_path / 'started'}\n// hang\n", confirmed=True)
    before = desk.files()
    default_sigint = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    svt = desk.spawn("run", "--all", "--implementation", "mini", preexec_fn=default_sigint)
    wait_for((tmp_path / "started").exists)
    children = psutil.Process(svt.pid).children(recursive=True)
    assert children
    svt.send_signal(getattr(signal, how))
    assert "Traceback" not in svt.communicate()[1]
    wait_for(lambda: all(map(is_gone, children)))
    assert desk.files() == before


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has subreapers")
def test_a_daemon_that_left_its_group_ends_with_the_sandbox():
    daemon = "s.Popen(['sleep', '60'], start_new_session=True, env={})"
    script = f"import subprocess as s; print({daemon}.pid)"
    with Sandbox() as sandbox:
        said = sandbox.spawn([sys.executable, "-u", "-c", script]).read_line(60, "start")
        daemon = psutil.Process(int(said.stdout))
    assert psutil.wait_procs([daemon], timeout=5)[0] or is_gone(daemon)


def test_an_interrupted_batch_keeps_what_it_finished_and_resumes(desk):
    fill(desk, 50, "// sleep 0.1\n")
    svt = desk.spawn("run", "--all", "--implementation", "mini")
    acknowledged = svt.stdout.readline().split()[1]
    svt.kill()
    svt.communicate()
    desk("verify")
    kept = desk.json("testrun", "list")
    assert acknowledged in [each["record"] for each in kept]
    rest = desk.run("--resume")
    assert rest
    assert [case for case, _ in outcomes(kept + rest)] == [f"c{n:03}" for n in range(50)]


@pytest.mark.parametrize("verb", ["run", "try"])
def test_a_resumed_batch_does_not_forget_a_failure_of_its_first_part(desk, verb):
    fill(desk, 2)
    assert outcomes(desk.run("--testcase", "c000", verb=verb)) == [("c000", "failed")]
    rest = desk.run("--resume", "--fail-on", "failed", verb=verb, exits=1)
    assert outcomes(rest) == [("c001", "passed")]


def test_a_claim_that_is_disputed_while_it_runs_is_not_recorded(desk, tmp_path):
    fill(desk, 1)
    desk.add("slow", f"{VALID}// started {tmp_path / 'started'}\n// sleep 1\n", confirmed=True)
    with Ledger(desk.root) as ledger, ledger.writing("dispute") as draft:
        svt = desk.spawn("run", "--all", "--implementation", "mini")
        wait_for((tmp_path / "started").exists)
        confirmations.dispute(
            draft, claim_of(draft, "testcase-slow"), REVIEWER, "On reflection, no."
        )
    printed, said = svt.communicate()
    assert (svt.returncode, len(printed.splitlines())) == (2, 1)
    assert "'slow' is disputed" in said
    desk("verify")


def test_a_tool_that_cannot_be_had_is_skipped_unless_it_is_named(desk, tmp_path):
    fill(desk, 1)
    desk.env["SVT_CACHE"] = str(tmp_path / "empty")
    result = desk("run", "--all", "--offline")
    assert "skipped: opensysml 0.11.0" in result.stderr
    assert len(result.stdout.splitlines()) == 1
    desk("run", "--all", "--offline", "--implementation", "opensysml", exits=2)


@slow
def test_a_cluster_that_loses_a_worker_gives_the_outcomes_of_a_serial_run(desk, real_build):
    from distributed import LocalCluster

    real_build("opensysml", "0.11.0")
    fill(desk, 300)
    serial = outcomes(desk.run(verb="try", tool="opensysml"))
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "env": desk.environment()}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        victim = psutil.Process(cluster.workers[0].pid)
        address = cluster.scheduler_address
        svt = desk.spawn("run", "--all", "--implementation=opensysml", "--scheduler", address)
        wait_for(lambda: victim.children() and cluster.scheduler.total_occupancy)
        first = svt.stdout.readline()
        orphans = victim.children(recursive=True)
        assert svt.poll() is None
        victim.kill()
        printed = first + svt.stdout.read()
        assert svt.wait() == 0, svt.stderr.read()
        svt.communicate()
    wait_for(lambda: all(map(is_gone, orphans)))
    recorded = desk.json("testrun", "list")
    assert outcomes(recorded) == serial
    assert len(printed.splitlines()) == 300
    assert {each["party"].rpartition("-worker-")[2] for each in recorded} <= {"0", "1"}
    desk("verify")
