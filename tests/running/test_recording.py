"""What a run leaves in the ledger, and what a repeat becomes."""

import re
import shutil

import pytest
import rdflib

from desk import MINIATURE, UNRESOLVED, VALID
from forgery import stored
from svt.methods.structural.method import StructuralCheck
from svt.records.judgement import Judgement, Outcome
from svt.records.runs import Invocation, Setup, Verdict

RUN = ("run", "--testcase", "one", "--implementation", "mini")


def word(desk, *options):
    printed = desk(*RUN, *options).stdout
    assert re.fullmatch(r"\w+\thttps://w3id.org/sysmlv2-testing/id/[a-z]+-[0-9a-f]{16}\n", printed)
    return printed.split()[0]


def cell(desk):
    (result,) = desk.json("testcase", "show", "--id", "one")["results"]
    return result["outcome"], result["marks"]


def test_a_repeat_is_a_reconfirmation_or_a_reproduction_by_its_party(desk):
    desk.add("one", confirmed=True)
    for party in ("here", "there"):
        desk("party", "add", "--id", party, "--label", party)
    words = [word(desk, "--as", party) for party in ("here", "here", "there")]
    assert words == ["passed", "reconfirmed", "reproduced"]
    assert cell(desk) == ("passed", ["reproduced"])
    before = desk.files()
    assert "--as PARTY" in desk(*RUN, exits=2).stderr
    assert desk.files() == before
    desk("verify")


def test_an_answer_that_goes_a_b_a_is_unstable(desk, tmp_path):
    desk.add("one", f"{VALID}// reject if {tmp_path / 'switch'}\n", confirmed=True)
    assert word(desk) == "passed"
    (tmp_path / "switch").touch()
    contradiction = desk(*RUN)
    assert contradiction.stdout.startswith("failed")
    assert "contradicts an earlier run" in contradiction.stderr
    (tmp_path / "switch").unlink()
    assert word(desk) == "reconfirmed"
    assert cell(desk) == ("cantTell", ["unstable"])
    assert desk.json("report", "--implementation", "mini") | {"untested": 0} == {
        **dict.fromkeys(("passed", "failed", "inapplicable", "untested"), 0),
        "cantTell": 1,
    }
    desk(*RUN, "--fail-on", "cantTell", exits=1)


def test_a_repeats_output_is_kept_unless_it_is_identical(desk, tmp_path):
    desk.add("one", f"{VALID}// recite {tmp_path / 'words'}\n", confirmed=True)
    for words in ("first", "first", "second"):
        (tmp_path / "words").write_text(words)
        word(desk)
    assert [each.stderr for each in stored(desk, Invocation)] == ["first", "second"]


@pytest.mark.parametrize(
    "output", [b"\xff\xfe\x00 not UTF-8", b"long " * 9000], ids=["bytes", "long"]
)
def test_output_that_is_large_or_not_text_is_kept_byte_for_byte_in_a_blob(desk, tmp_path, output):
    (tmp_path / "words").write_bytes(output)
    desk.add("one", f"{VALID}// recite {tmp_path / 'words'}\n", confirmed=True)
    word(desk)
    assert [path.read_bytes() for path in desk.root.glob("ledger/blobs/*/*")] == [output]
    desk("verify")


def test_a_runs_provenance_chain_is_complete(desk):
    desk.add("one", confirmed=True)
    desk("party", "add", "--id", "bench", "--label", "Bench")
    word(desk, "--as", "bench")
    graph = rdflib.Graph()
    for segment in desk.segments():
        graph.parse(segment)
    chain = """SELECT ?outcome WHERE {
        ?verdict prov:wasGeneratedBy ?run ; earl:outcome ?outcome ; svtx:rules ?rules .
        ?run a svt:TestRun ; earl:test ?case ; earl:subject ?version ;
            earl:assertedBy [ a earl:Software ] ;
            svt:ranBy [ a svt:Party ] ; prov:startedAtTime ?time ; svtx:claimDigest ?digest ;
            svtx:confirmedBy ?confirmation ; svt:hasInvocation ?invocation .
        ?confirmation svt:validates ?case ; svtx:claimDigest ?digest ;
            prov:wasAssociatedWith [ a prov:Person ] ;
            prov:used [ svtx:fixture ?file ], [ svt:quote ?quote ], [ svt:sha256 ?pdf ] .
        ?invocation svt:stdout ?output ; svtx:observation ?seen ; svtx:usedSetup ?setup .
        ?setup svtx:startedVersion ?version ; svt:toolDigest ?binary ; svtx:adapterVersion ?a .
        [] svtx:pins ?version ; svt:artifactDigest ?binary .
        ?version svt:commitHash ?commit ; svt:ofImplementation [ a svt:Implementation ] .
    }"""
    assert [row.outcome.fragment for row in graph.query(chain)] == ["passed"]


@pytest.mark.parametrize(
    ("comment", "outcome", "actual", "reason"),
    [
        ("crash", "failed", "crashed", "exit code 3"),
        ("throw", "failed", "crashed", "it threw"),
        ("throw // become rejects-all", "failed", "crashed", "it threw"),
        ("hang", "cantTell", None, "time limit"),
        ("flood", "cantTell", None, "cap of 16 MB"),
        ("garbage", "cantTell", None, ""),
    ],
)
def test_a_tool_that_breaks_on_a_negative_case_never_passes_it_and_the_batch_goes_on(
    desk, comment, outcome, actual, reason
):
    desk.add("a-trap", f"{UNRESOLVED}// {comment}\n", expected="violated", confirmed=True)
    desk.add("later", confirmed=True)
    trap, later = desk.run("--timeout", 2 if comment == "hang" else 120)
    assert (trap["outcome"], trap["actual"], later["outcome"]) == (outcome, actual, "passed")
    assert reason in trap["reason"]
    desk("verify")


def test_a_crash_that_a_fresh_process_does_not_repeat_is_kept_but_not_held_against_the_tool(
    desk, tmp_path
):
    desk.add("one", f"{VALID}// crash once {tmp_path / 'done'}\n", confirmed=True)
    assert word(desk) == "passed"
    assert {each.role for each in stored(desk, Invocation)} == {"model", "model (first attempt)"}


def test_one_changed_byte_in_the_binary_refuses_the_run_and_writes_nothing(desk, tmp_path):
    program = shutil.copy(MINIATURE, tmp_path / "own.py")
    desk.tool("own", program=program)
    desk.add("one", f"{VALID}// started {tmp_path / 'started'}\n", confirmed=True)
    with program.open("a") as file:
        file.write("#")
    before = desk.files()
    refused = desk("run", "--all", "--implementation=mini", "--implementation=own", exits=2)
    assert "matches no pin of own 1" in refused.stderr
    assert desk.files() == before
    assert not (tmp_path / "started").exists()


def test_a_library_is_part_of_the_pin(desk, tmp_path):
    (tmp_path / "library").mkdir()
    (tmp_path / "library" / "Base.kerml").write_text("package Base;")
    desk.add("one", confirmed=True)
    word(desk, "--library", tmp_path / "library")
    assert "library unpinned" in desk("testrun", "show", *RUN[1:]).stdout
    (setup,) = stored(desk, Setup)
    desk("version", "add-library-digest", *RUN[3:], "--version=1", "--digest", setup.library_digest)
    word(desk, "--library", tmp_path / "library")
    (tmp_path / "library" / "Base.kerml").write_text("package Base ;")
    for options in (["--library", tmp_path / "library"], []):
        assert "library's digest" in desk(*RUN, *options, exits=2).stderr


def test_a_version_without_a_pin_cannot_run(desk):
    desk.add("one", confirmed=True)
    desk("version", "add", "--implementation", "mini", "--commit", "abcdef0")
    assert "nothing is pinned" in desk(*RUN, "--version", "abcdef0", exits=2).stderr


def test_a_ledger_alone_starts_no_program(desk, tmp_path):
    desk.add("one", f"{VALID}// started {tmp_path / 'started'}\n", confirmed=True)
    shutil.copy(desk.config, desk.root)
    desk.config.write_text("")
    assert "not configured on this machine" in desk(*RUN, exits=2).stderr
    assert not (tmp_path / "started").exists()


def test_a_trial_leaves_the_ledger_alone_and_shows_only_when_asked_for(desk):
    desk.add("one")
    before = desk.files()
    assert desk.run(verb="try")[0]["record"] is None
    file = desk.case_file({"id": "elsewhere", "files": {"a.sysml": UNRESOLVED}})
    assert desk.lines("try", file, "--implementation", "mini")[0]["outcome"] == "failed"
    assert desk.files() == before
    assert desk.json("report")["passed"] == 0
    assert desk("report", "--trial").stdout.startswith("# trial, unconfirmed\npassed\t1\n")


def test_rescoring_appends_a_verdict_and_is_shown_as_our_own_change(desk, monkeypatch):
    desk.add("one", confirmed=True)
    with monkeypatch.context() as patch:
        mistaken = Judgement(Outcome.FAILED, "clean", "an old mistake")
        patch.setattr(StructuralCheck, "judge", lambda *_: mistaken)
        patch.setattr(StructuralCheck, "version", "0")
        assert word(desk) == "failed"
    assert [each["outcome"] for each in desk.json("rescore", "--dry-run")] == ["passed"]
    assert cell(desk) == ("failed", [])
    desk("rescore")
    assert cell(desk) == ("passed", ["rescored"])
    assert [each.outcome for each in stored(desk, Verdict)] == ["failed", "passed"]
    assert desk.json("rescore") == []
    assert word(desk) == "reconfirmed"
    desk("verify")


def test_the_same_output_under_newer_rules_is_not_unstable(desk, monkeypatch):
    desk.add("one", confirmed=True)
    word(desk)
    stricter = Judgement(Outcome.CANT_TELL, "clean", "a stricter rule")
    monkeypatch.setattr(StructuralCheck, "judge", lambda *_: stricter)
    monkeypatch.setattr(StructuralCheck, "version", "later")
    assert "unstable" not in desk(*RUN).stderr
    assert cell(desk) == ("cantTell", ["rescored"])
