"""Real clones, merged by plain git."""

import os
import subprocess

import pytest

from desk import REVIEWER, VALID, Desk

IDENTITY = ("-c", "user.name=Tess Fictional", "-c", "user.email=tess@example.org")


def git(desk, *arguments, check=True):
    env = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_SYSTEM": os.devnull}
    command = ["git", "-C", desk.root, *IDENTITY, *arguments]
    return subprocess.run(command, env=env, check=check, capture_output=True, text=True)


def commit(desk):
    git(desk, "add", "-A")
    git(desk, "commit", "-m", "Record")


def clone(desk, name, *options):
    git(desk, "clone", *options, ".", desk.root.with_name(name))
    return Desk(desk.root.with_name(name), desk.config)


def merge(into, other, check=True):
    return git(into, "pull", "--no-rebase", "--no-edit", other.root, "main", check=check)


@pytest.fixture
def origin(desk):
    desk.add("one", confirmed=True)
    git(desk, "init", "--initial-branch=main")
    commit(desk)
    return desk


def both_orders(left, right):
    commit(left)
    commit(right)
    first, second = clone(left, "first"), clone(right, "second")
    merge(first, right)
    merge(second, left)
    for each in (first, second):
        each("verify", "--since", "HEAD^1")
        each("verify", "--since", "HEAD^2")
        each("view")
    assert len({(each.root / "reports" / "all.md").read_bytes() for each in (first, second)}) == 1
    return first


def cite(desk, id):
    where = ("--document", "kiln", "--section", "1", "--page", "1")
    desk("citation", "add", "--id", id, *where, "--quote", f"Of {id}.")


def test_two_clones_that_both_write_merge_in_either_order_to_the_same_report(origin):
    left, right = clone(origin, "left"), clone(origin, "right")
    for desk, name in ((left, "hinge-a"), (right, "hinge-b")):
        cite(desk, name)
        desk("citation", "set-rationale", "--id", "door", "--rationale", "The same words.")
        desk.add(name, grounds=[name], confirmed=True)
        desk.run()
    merged = both_orders(left, right)
    assert merged.json("report", "--implementation", "mini")["passed"] == 3
    assert {each["kind"] for each in merged.run()} == {"reconfirmation"}
    assert merged("verify").stdout == "VERDICT: PASS\n"


def test_a_run_on_one_side_and_a_dispute_on_the_other_merge(origin):
    left, right = clone(origin, "left"), clone(origin, "right")
    left.run()
    right("testcase", "dispute", "--id", "one", "--by", REVIEWER, "--reason", "Doubtful.")
    assert both_orders(left, right).json("report")["passed"] == 0


def test_two_stable_versions_merge_to_the_same_one(origin):
    left, right = clone(origin, "left"), clone(origin, "right")
    for desk, label in ((left, "0.10.0"), (right, "0.10.1")):
        desk("version", "set-stable", "--implementation", "opensysml", "--version", label)
    first = both_orders(left, right)
    second = Desk(first.root.with_name("second"), first.config)
    assert first.json("version", "list") == second.json("version", "list")


@pytest.mark.parametrize(
    "edit",
    [
        ("testcase", "set-description", "--id", "one", "--description"),
        ("citation", "set-quote", "--id", "door", "--quote"),
        ("intent", "set-question", "--id", "doors", "--question"),
    ],
)
def test_rival_revisions_are_reported_and_stop_the_claim_until_one_is_chosen(origin, edit):
    left, right = clone(origin, "left"), clone(origin, "right")
    for desk, words in ((left, "The left words?"), (right, "The right words?")):
        desk(*edit, words)
        desk.confirm("one")
        desk.run()
    merged = both_orders(left, right)
    assert "WARNING\tRivalRevisionRule" in merged("verify").stdout
    assert "rival revisions" in merged("run", "--testcase", "one", exits=2).stderr
    assert "rival revisions" in merged(*edit, "Third words?", exits=2).stderr
    assert merged.json("report")["passed"] == 0

    blocks = merged("testcase", "choose", "--id", "one").stdout.split("\n\n")
    (chosen,) = [each.split()[0] for each in blocks if "The left words" in each]
    merged("testcase", "choose", "--id", "one", "--revision", chosen)
    assert merged.run()[0]["kind"] == "reconfirmation"
    assert merged("verify").stdout == "VERDICT: PASS\n"


def test_one_id_added_on_both_sides_can_be_made_valid_by_appending(origin):
    left, right = clone(origin, "left"), clone(origin, "right")
    for desk in (left, right):
        desk.add("two", f"{VALID}// {desk.root.name}\n")
        commit(desk)
    assert merge(left, right, check=False).returncode
    git(left, "checkout", "--ours", "ledger/fixtures")
    commit(left)
    left("verify", exits=1)
    left("testcase", "restore", "--id", "two", right.root / "ledger/fixtures/two/model.sysml")
    for side in ("HEAD^1", "HEAD^2"):
        assert "RivalRevisionRule" in left("verify", "--since", side).stdout


def test_a_clone_that_converts_line_ends_verifies(origin):
    origin.add("crlf", VALID.replace("\n", "\r\n"))
    commit(origin)
    windows = clone(origin, "windows", "--config", "core.autocrlf=true")
    assert b"\r\n" in (windows.root / ".gitignore").read_bytes()
    assert windows("verify", "--since", "HEAD").stdout == "VERDICT: PASS\n"


def test_a_switch_of_branch_changes_the_answer_to_that_branchs(origin):
    git(origin, "checkout", "-b", "ran")
    origin.run()
    commit(origin)
    for branch, passed in (("main", 0), ("ran", 1), ("main", 0)):
        git(origin, "checkout", branch)
        assert origin.json("report")["passed"] == passed


def test_only_git_history_shows_a_removed_tip(origin):
    origin.run()
    commit(origin)
    (tip,) = [each for each in origin.segments() if "-run-" in each.name]
    tip.unlink()
    origin("verify")
    assert f"{tip.name}\tit was removed" in origin("verify", "--since", "HEAD", exits=1).stdout


@pytest.mark.parametrize("revision", ["no-such-branch", "--output=x"])
def test_an_unknown_revision_is_refused(origin, revision):
    assert "git cannot read" in origin("verify", f"--since={revision}", exits=2).stderr
