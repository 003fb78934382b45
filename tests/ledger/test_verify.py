"""One planted fault a test, and the message that names it."""

import shutil

import pytest

from desk import QUOTE, REVIEWER, VALID, Desk
from forgery import forge, stored
from svt.ledger import segments, turtle, verify
from svt.records.base import now
from svt.records.claims import CaseRevision, IntentRevision
from svt.records.review import Confirmation, Person, PersonRevision, Withdrawal
from svt.records.runs import Invocation, Reproduction, Run, Setup, Verdict

SIGNATURE = "-----BEGIN SSH SIGNATURE-----\nAAAA\n-----END SSH SIGNATURE-----\n"


@pytest.fixture(scope="module")
def _recorded(_furnished, tmp_path_factory):
    desk = _furnished.copy(tmp_path_factory.mktemp("recorded") / "root")
    desk.add("one", VALID + "// say ff00\n", confirmed=True)
    desk.run()
    return desk


@pytest.fixture
def desk(_recorded, tmp_path):
    """A ledger with one recorded run, part of whose output is in a blob."""
    return _recorded.copy(tmp_path / "root")


def violations(desk, *options):
    result = desk("verify", *options, exits=1)
    assert result.stderr.strip() == "VERDICT: FAIL"
    assert all(len(line.split("\t")) == 4 for line in result.stdout.splitlines())
    return "\n".join(line for line in result.stdout.splitlines() if line.startswith("VIOLATION"))


@pytest.mark.parametrize("engine", ["native", "pyshacl"])
def test_a_sound_ledger_passes(desk, engine):
    assert desk("verify", "--engine", engine).stdout == "VERDICT: PASS\n"


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: data.replace(b"earl:passed", b"earl:failed"), "edited"),
        (lambda data: data[:-40], "truncated"),
        (lambda data: b"", "truncated"),
        (lambda data: data.replace(b"\n", b"\r\n"), "line ends"),
    ],
)
def test_a_changed_segment_is_named(desk, damage, message):
    (segment,) = [each for each in desk.segments() if "-run-" in each.name]
    desk("report")
    segment.write_bytes(damage(segment.read_bytes()))
    found = violations(desk)
    assert segment.name in found
    assert message in found
    assert segment.name in desk("report", exits=1).stderr


def test_a_removed_segment_is_named(desk):
    (segment,) = [each for each in desk.segments() if "-confirmation-" in each.name]
    segment.unlink()
    assert f"{segment.stem[-64:]}, which is missing" in violations(desk)


def test_a_segment_of_another_ledger_is_foreign(desk, tmp_path):
    other = Desk(tmp_path / "other", desk.config)
    other("init", "--empty")
    (segment,) = other.segments()
    shutil.copy(segment, desk.root / "ledger" / "records")
    assert f"{segment.name}\ta foreign segment" in violations(desk)


@pytest.mark.parametrize("name", ["records/notes.ttl", "records/notes.txt", "extra.ttl"])
def test_a_file_that_is_no_segment_is_foreign(desk, name):
    (desk.root / "ledger" / name).write_text("<urn:a> <urn:b> <urn:c> .")
    assert f"ledger/{name}\ta foreign file" in violations(desk)


@pytest.mark.parametrize("pattern", ["fixtures/one/model.sysml", "blobs/*/*"])
def test_a_changed_or_missing_file_is_named(desk, pattern):
    (path,) = (desk.root / "ledger").glob(pattern)
    path.write_bytes(path.read_bytes() + b" ")
    assert f"{path.name}\tits bytes were changed" in violations(desk)
    path.unlink()
    assert f"{path.name}\tit is missing" in violations(desk)


def test_a_lost_fixture_can_be_restored_but_not_replaced(desk, tmp_path):
    kept = shutil.move(desk.root / "ledger/fixtures/one/model.sysml", tmp_path)
    (tmp_path / "other").write_text(VALID)
    desk("testcase", "restore", "--id", "one", tmp_path / "other", exits=2)
    desk("testcase", "restore", "--id", "one", kept)
    desk("verify")


def test_a_register_that_states_what_the_ledger_does_not_fails(desk):
    register = desk.root / "sources" / "sources.ttl"
    register.write_bytes(register.read_bytes().replace(b"must have", b"may have"))
    assert "sources/sources.ttl\tit states what the ledger does not" in violations(desk)


def test_a_register_that_is_only_stale_warns_until_the_next_write(desk):
    register = desk.root / "sources" / "sources.ttl"
    before = register.read_bytes()
    assert QUOTE.encode() in before
    desk("citation", "set-rationale", "--id", "door", "--rationale", "Doors matter.")
    register.write_bytes(before)
    assert "WARNING\tRegisterRule" in desk("verify").stdout
    desk("party", "add", "--id", "bench", "--label", "Bench")
    assert desk("verify").stdout == "VERDICT: PASS\n"


@pytest.mark.parametrize(
    "command", [["verify"], ["report"], ["party", "add", "--id=a", "--label=a"]]
)
def test_a_newer_format_is_refused(desk, command):
    forge(desk, format=2)
    refused = desk(*command, exits=2).stderr
    assert "format 2" in refused
    assert "upgrade svt" in refused


@pytest.mark.parametrize("engine", ["native", "pyshacl"])
def test_a_record_that_breaks_a_shape_is_named_with_its_file(desk, engine):
    before = stored(desk, IntentRevision)[0]
    segment = forge(desk, before.but(question="No question", parents=(before.key,)))
    found = violations(desk, "--engine", engine)
    assert "TestIntentQuestionShape" in found
    assert segment.name in found


@pytest.mark.parametrize("engine", ["native", "pyshacl"])
def test_a_header_that_breaks_a_shape_is_named_with_its_file(desk, engine):
    segment = forge(desk, time="2026-13-45T03:04:05.678Z")
    (found,) = violations(desk, "--engine", engine).splitlines()
    assert "StartedAtTimeShape" in found
    assert segment.name in found


@pytest.mark.parametrize("kept_bytes", [0, 10_000, 2**20])
def test_each_fault_among_many_small_segments_is_named_with_its_own_file(
    desk, monkeypatch, kept_bytes
):
    monkeypatch.setattr(segments, "_MAX_KEPT_BYTES", kept_bytes)
    monkeypatch.setattr(verify, "_BATCH", 10)
    (genuine,) = stored(desk, Confirmation)
    planted = {
        3: ("ClaimDigestRule", {"digest": "f" * 64}),
        9: ("ValidationMannerShape", {"manner": "by post"}),
        17: ("LinkRule", {"basis": (*genuine.basis, "caserevision-0")}),
        23: ("SignatureRule", {"manner": "signed", "signature": SIGNATURE}),
    }
    expected = set()
    for number in range(24):
        rule, changes = planted.get(number, (None, {}))
        segment = forge(desk, genuine.but(note=f"Note {number}.", **changes))
        if rule:
            expected.add((rule, f"{segment.name})"))
    found = [line.split("\t") for line in violations(desk).splitlines()]
    assert {(rule, message.rpartition("/")[2]) for _, rule, _, message in found} == expected


def test_a_misspelt_type_does_not_slip_past_the_shapes(desk):
    forge(desk, turtle.write(stored(desk, Run)[0]).replace("svt:TestRun", "svt:TestRn"))
    assert "known type" in violations(desk)


def test_nothing_can_be_added_to_an_existing_record(desk):
    forge(desk, turtle.write(stored(desk, Verdict)[0]).replace("earl:passed", "earl:failed"))
    assert "not the name that its content gives it" in violations(desk)


def again(desk, kind=Run, **changes):
    """The recorded run once more, with a verdict."""
    (run,), (verdict,) = stored(desk, Run), stored(desk, Verdict)
    fields = {field.name: getattr(run, field.name) for field in Run.FIELDS}
    forged = kind(**fields | {"time": now()} | changes)
    return forged, verdict.but(execution=forged.key)


def test_a_duplicate_run_is_refused(desk):
    forge(desk, *again(desk))
    assert "TestRunNoRedundantDuplicateShape" in violations(desk)


def test_a_reproduction_by_the_same_party_is_refused(desk):
    forge(desk, *again(desk, Reproduction, run=stored(desk, Run)[0].key))
    assert "ReproductionDistinctPartyShape" in violations(desk)


def test_a_reproduction_with_another_answer_is_refused(desk):
    desk("party", "add", "--id", "bench", "--label", "Bench")
    repeat, verdict = again(desk, Reproduction, run=stored(desk, Run)[0].key, party="party-bench")
    forge(desk, repeat, verdict.but(outcome="failed"))
    assert "ReproductionMatchesRunShape" in violations(desk)


@pytest.mark.parametrize(
    "command",
    [
        ("withdraw", "--by", REVIEWER),
        ("dispute", "--by", REVIEWER, "--reason", "Wrong."),
        ("retire",),
        ("set-description", "--description", "Other words."),
    ],
)
def test_a_run_of_a_claim_that_was_not_then_confirmed_is_refused(desk, command):
    desk("testcase", *command, "--id", "one")
    desk("verify")
    forge(desk, *again(desk, options=("a=b",)))
    assert "ConfirmedClaimRule" in violations(desk)


def test_a_run_without_a_verdict_is_refused(desk):
    forge(desk, again(desk, options=("a=b",))[0])
    assert "has no verdict" in violations(desk)


def test_a_second_verdict_must_supersede_the_first(desk):
    forge(desk, stored(desk, Verdict)[0].but(outcome="failed"))
    assert "RescoreRule" in violations(desk)


def test_a_run_of_an_unpinned_binary_is_refused(desk):
    setup = stored(desk, Setup)[0].but(tool_digest="f" * 64)
    invocation = stored(desk, Invocation)[0].but(setup=setup.key)
    forge(desk, setup, invocation, *again(desk, invocations=(invocation.key,), options=("a=b",)))
    assert "PinRule" in violations(desk)


def test_a_run_cannot_be_credited_to_a_version_that_was_not_started(desk):
    other = desk.json("version", "show", "--id", "opensysml@0.11.0")["iri"].rpartition("/")[2]
    forge(desk, *again(desk, version=other))
    assert "SubjectRule" in violations(desk)


def test_a_confirmation_must_have_the_digest_of_what_it_names(desk):
    forge(desk, stored(desk, Confirmation)[0].but(digest="f" * 64))
    assert "ClaimDigestRule" in violations(desk)


def test_a_confirmation_by_a_model_is_refused(desk):
    model = Person(id="chatgpt")
    confirmation = stored(desk, Confirmation)[0].but(person=model.key)
    forge(desk, model, PersonRevision(of=model.key, name="ChatGPT"), confirmation)
    assert "PersonRule" in violations(desk)


def test_no_one_withdraws_another_persons_confirmation(desk):
    other, (confirmation,) = Person(id="otto-fictional"), stored(desk, Confirmation)
    act = Withdrawal(
        case=confirmation.case, withdrawn=(confirmation.key,), person=other.key, time=now()
    )
    forge(desk, other, PersonRevision(of=other.key, name="Otto Fictional"), act)
    assert "only its own maker" in violations(desk)


def test_a_link_must_lead_into_the_segments_own_past(desk):
    before = stored(desk, CaseRevision)[0]
    forge(desk, before.but(description="Other.", parents=(before.key,)), parents=())
    assert "LinkRule" in violations(desk)


def test_only_a_case_on_a_rule_may_have_no_file(desk):
    before = stored(desk, CaseRevision)[0]
    forge(desk, before.but(files=(), parents=(before.key,)))
    assert "CaseFilesRule" in violations(desk)


def test_a_fixture_name_cannot_leave_its_folder(desk):
    before = stored(desk, CaseRevision)[0]
    forge(desk, before.but(files=(f"{'a' * 64}  ../../x",), parents=(before.key,)))
    assert "CaseFixtureShape" in violations(desk)
