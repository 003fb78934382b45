"""From a failure to an issue: finding a run, a person's finding, and the bundle."""

import hashlib
import json
from pathlib import Path

import pytest

from desk import MINIATURE, QUOTE, REVIEWER, UNRESOLVED, VALID, Desk
from old_ledger import write_old_ledger
from report_support import broken_links, contents, shown


def of(case, tool="mini"):
    return ("--testcase", case, "--implementation", tool)


def bundle(desk, *arguments):
    return Path(desk("testrun", "bundle", *arguments).stdout.strip())


def issue_in(folder):
    return shown((folder / "ISSUE.md").read_text(encoding="utf-8"))


def test_a_bundle_holds_the_model_the_quote_both_answers_the_pins_and_the_command(history):
    folder = bundle(history, *of("broken"))
    assert folder.parent == history.root / "reports" / "bundles" / "mini-1"
    run = history.json("testrun", "show", *of("broken"))
    (step,) = run["steps"]
    files = contents(folder)
    assert files["model/model.sysml"] == UNRESOLVED.encode()
    assert files["output/1-model.stdout.txt"] == step["stdout"].encode()
    pin = hashlib.sha256(MINIATURE.read_bytes()).hexdigest()
    for part in (QUOTE, UNRESOLVED, "Expected: accepted", "Actual: it rej", pin, step["command"]):
        assert part in issue_in(folder)
    facts = json.loads(files["run.json"])
    assert (facts["id"], facts["outcome"], facts["pins"]["binary"]) == (run["id"], "failed", [pin])
    assert broken_links(folder) == []
    assert contents(bundle(history, "--id", run["record"])) == files


def test_a_bundle_does_not_pass_a_digest_off_as_a_commit(history):
    issue = issue_in(bundle(history, *of("broken")))
    assert "mini 1, of an unknown commit" in issue


def test_a_bundle_holds_the_whole_twin(desk):
    files = {"a.sysml": UNRESOLVED, "b.sysml": VALID}
    case = {"id": "two", "files": files, "twin": {"a.sysml": VALID}, "expected": "violated"}
    desk("testcase", "import", desk.case_file(case))
    desk.run(verb="try")
    folder = bundle(desk, *of("two"), "--trial")
    assert contents(folder / "twin") == dict.fromkeys(files, VALID.encode())
    assert "trial, unconfirmed" in issue_in(folder)


def test_a_superseded_run_is_bundled_with_the_claim_that_it_ran_under(history):
    history.add("broken", VALID, description="Another claim altogether.")
    folder = bundle(history, *of("broken"))
    assert contents(folder / "model") == {"model.sysml": UNRESOLVED.encode()}
    assert "superseded" in issue_in(folder)
    assert "Another claim" not in issue_in(folder)
    assert (
        "another wording" in history("testrun", "bundle", *of("broken"), "--trial", exits=2).stderr
    )


def test_a_bundle_of_a_disputed_claim_says_so(history):
    assert "It is a misreading." in issue_in(bundle(history, *of("doubted")))


def test_an_inherited_run_can_be_bundled(desk, tmp_path):
    write_old_ledger(tmp_path / "old")
    folder = bundle(Desk(tmp_path / "old", desk.config), "--id", "run-1")
    assert "acme check" in issue_in(folder)
    assert contents(folder / "output") == {"1-model.stderr.txt": b"no door"}


def test_a_bundle_is_never_mixed_into_other_files(history, tmp_path):
    before = contents(bundle(history, *of("broken"), "--out", tmp_path / "out"))
    refused = history("testrun", "bundle", *of("sound"), "--out", tmp_path / "out", exits=2)
    assert "already holds other files" in refused.stderr
    assert contents(tmp_path / "out") == before


def test_the_commands_in_a_bundle_reproduce_the_answer_without_svt(desk, real_build, tmp_path):
    from jupyter_client import KernelManager
    from jupyter_client.kernelspec import KernelSpec

    binary = real_build("opensysml", "0.11.0").tool.binary
    desk.add("front", UNRESOLVED)
    desk.run("--version", "0.11.0", tool="opensysml", verb="try")
    folder = bundle(desk, *of("front", "opensysml"), "--version", "0.11.0", "--trial")
    readme = (folder / "README.md").read_text(encoding="utf-8")
    assert "Python wheel jupyter-opensysml-kernel 0.11.0" in readme

    manager, said = KernelManager(connection_file=str(tmp_path / "kernel.json")), []
    manager._kernel_spec = KernelSpec(argv=[str(binary), "-connection-file", "{connection_file}"])
    manager.start_kernel(cwd=folder / "model", env={"HOME": str(tmp_path)})
    client = manager.client()
    try:
        client.start_channels()
        client.wait_for_ready(30)
        for command in readme.split("```text\n")[1].split("```")[0].splitlines():
            client.execute_interactive(command, output_hook=said.append, timeout=30)
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
    printed = "".join(each["content"].get("text", "") for each in said)
    assert "unresolved reference: Missing" in printed
    assert printed.splitlines()[0] in issue_in(folder)


def test_each_tools_failures_are_bundled_apart_until_its_makers_have_heard(history, tmp_path):
    history.tool("rival")
    history("run", *of("broken", "rival"))
    out = tmp_path / "outbox"
    rows = history.json("testrun", "failures", "--unreported", "--bundles", out)
    assert [(each["testcase"], each["implementation"]) for each in rows] == [
        ("broken", "mini"),
        ("broken", "rival"),
    ]
    assert sorted(each.name for each in out.iterdir()) == ["mini-1", "rival-1"]
    assert not any(b"rival" in each for each in contents(out / "mini-1").values())
    history(
        "testrun", "annotate", *of("broken"), "--by", REVIEWER, "--comment", "-", "--reply", "Yes."
    )
    assert history("testrun", "failures").stdout == "broken\tmini\t1\tyes\nbroken\trival\t1\tno\n"
    assert len(history.json("testrun", "failures", "--unreported")) == 1


@pytest.mark.parametrize("finding", ["tool", "claim", "harness", "specification"])
def test_a_finding_is_recorded_and_changes_no_outcome(history, finding):
    before = history.json("report")
    said = ("--comment", "Seen.", "--finding", finding, "--reply", "Thanks.")
    history("testrun", "annotate", *of("broken"), "--by", REVIEWER, *said)
    (note,) = history.json("testrun", "show", *of("broken"))["notes"]
    assert (note["by"], note["finding"], note["reply"]) == (REVIEWER, finding, "Thanks.")
    assert history.json("report") == before


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["annotate", *of("broken"), "--by", "Claude Code", "--comment", "x"], "only a person"),
        (["annotate", *of("unread"), "--by", REVIEWER, "--comment", "x"], "has no run on mini 1"),
        (["annotate", *of("shaky"), "--by", REVIEWER, "--comment", "x"], "choose one with --at"),
        (
            ["link-issue", *of("broken"), "--by", REVIEWER, "--url", "javascript:x"],
            "no web address",
        ),
        (["show", "--id", "testcase-broken"], "unknown run"),
        (["show", "--id", "run-0", "--trial"], "unknown trial"),
        (["show", *of("shaky"), "--at", "noon"], "no ISO 8601 time"),
        (["bundle"], "say which run"),
    ],
)
def test_a_refusal_names_its_cause_and_writes_nothing(history, arguments, words):
    before = history.files()
    assert words in history("testrun", *arguments, exits=2).stderr
    assert history.files() == before


@pytest.mark.parametrize("trial", [[], ["--trial"]])
def test_each_listed_run_is_found_by_its_id_and_by_its_time(history, trial):
    runs = history.json("testrun", "list", "--testcase", "shaky", *trial)
    assert len(runs) == (1 if trial else 2)
    for run in runs:
        for how in (["--id", run["id"]], [*of("shaky"), "--at", run["time"]]):
            assert history.json("testrun", "show", *how, *trial)["id"] == run["id"]
