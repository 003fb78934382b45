"""The policy, with real SSH keys: what it asks, how it changes, and what gets round it."""

import shutil
import subprocess

import pytest

from desk import REVIEWER as TESS
from forgery import forge, stored
from svt.claims.confirmations import signed
from svt.records.base import now
from svt.records.policy import Approval, Policy
from svt.records.review import (
    Confirmation,
    Dispute,
    PersonRevision,
    Retirement,
    Settlement,
    Withdrawal,
)

OTTO, MALLORY = "Otto Fictional", "Mallory Fictional"
TESS_KEY, OTTO_KEY, ONE = "person-tess-fictional", "person-otto-fictional", "testcase-one"


@pytest.fixture
def desk(desk):
    desk("testcase", "import", desk.case_file({"id": "one"}, {"id": "two", "description": "Two."}))
    return desk


@pytest.fixture
def as_(keys):
    """The options by which a person signs, by default with their own key."""
    return lambda name, key=None: ("--by", name, "--sign", keys / (key or name.split()[0].lower()))


@pytest.fixture
def signer(keys):
    return lambda name, key=None: (
        "--signer",
        f"{name}={keys / (key or name.split()[0].lower())}.pub",
    )


@pytest.fixture
def guarded(desk, signer, as_):
    """Tess or Otto must sign, and Tess has signed `one`."""
    desk("policy", "set", *signer(TESS), *signer(OTTO))
    desk("testcase", "confirm", "--id", "one", *as_(TESS))
    return desk


def status(desk, id_="one"):
    return desk.json("testcase", "show", "--id", id_)["status"]


def needs(desk):
    return [each["needs"] for each in desk.json("policy", "show")["in_force"]]


def broken(desk):
    faults = desk.json("verify", exits=1)["faults"]
    return {each["rule"] for each in faults if each["severity"] == "VIOLATION"}


def refusal_to_run(desk, id_="one"):
    return desk("run", "--testcase", id_, "--implementation", "mini", exits=2).stderr


def merge(clone, desk):
    shutil.copytree(clone.root / "ledger", desk.root / "ledger", dirs_exist_ok=True)


def approval(policy, person):
    digest = policy.content_digest()
    return Approval(policy=policy.key, policy_digest=digest, person=person, time=now())


def test_a_signature_policy_counts_only_what_listed_keys_signed(desk, keys, signer, as_):
    assert "no policy" in desk("policy", "show").stdout
    desk.confirm("one")
    told = desk("policy", "set", *signer(TESS)).stderr
    assert "in force" in told and "1 confirmed claim fell short" in told
    assert "signing with a listed key" in refusal_to_run(desk)

    before = desk.files()
    for who in (("--by", TESS), as_(TESS, "otto"), as_(OTTO, "tess"), as_(OTTO)):
        assert "--sign" in desk("testcase", "confirm", "--id", "one", *who, exits=2).stderr
    assert desk.files() == before

    desk("testcase", "confirm", "--id", "one", *as_(TESS))
    assert [(each["testcase"], each["outcome"]) for each in desk.run()] == [("one", "passed")]
    desk("verify")
    printed = subprocess.check_output(["ssh-keygen", "-lf", keys / "tess.pub"], text=True)
    assert printed.split()[1] in desk("policy", "show").stdout


def test_two_reviewers_are_two_people_however_one_spells_a_name(desk):
    desk("policy", "set", "--reviewers", 2)
    for spelling in (TESS, TESS, "Fictional, Tess", "Téss Fictional"):
        desk.confirm("one", by=spelling)
    assert "needs 2 reviewers" in refusal_to_run(desk)
    desk.confirm("one", by=OTTO)
    assert status(desk) == "confirmed"


def test_two_keys_of_one_person_are_one_reviewer(desk, signer, as_):
    desk("policy", "set", "--reviewers", 2, *signer(TESS), *signer(TESS, "tess-2"), *signer(OTTO))
    for key in ("tess", "tess-2"):
        desk("testcase", "confirm", "--id", "one", *as_(TESS, key))
    assert status(desk) == "unconfirmed"
    desk("testcase", "confirm", "--id", "one", *as_(OTTO))
    assert status(desk) == "confirmed"


def test_an_author_does_not_count_and_cannot_be_dropped(desk):
    desk("policy", "set", "--not-author")
    desk.add("one", authors=["Fictional, Tess"], confirmed=True)
    desk.add("one", authors=[MALLORY])
    assert "other than the author" in refusal_to_run(desk)
    desk.confirm("one", "two", by=OTTO)
    assert status(desk) == "confirmed"
    assert "no author is named" in refusal_to_run(desk, "two")


def test_a_loosening_is_refused_without_approval_and_waits_with_too_few(desk, signer, as_):
    desk("policy", "set", "--reviewers", 2, *signer(TESS), *signer(OTTO))
    strict, before = needs(desk), desk.files()
    for loosening in (("--reviewers", 1), ("--no-signers",), signer(MALLORY)):
        for who in ((), ("--by", TESS), as_(MALLORY), as_(TESS, "mallory")):
            assert "--sign" in desk("policy", "set", *loosening, *who, exits=2).stderr
    assert desk.files() == before

    proposed = desk("policy", "set", "--reviewers", 1, *as_(TESS))
    assert "waits for 1 more approval" in proposed.stderr
    assert needs(desk) == strict
    assert "lacks approvals" in desk("verify").stdout
    approve = ("policy", "approve", "--id", proposed.stdout.strip())
    assert "already approved" in desk(*approve, *as_(TESS), exits=2).stderr
    desk(*approve, *as_(MALLORY), exits=2)
    assert "in force: 1 reviewer" in desk(*approve, *as_(OTTO)).stderr
    assert [each["state"] for each in desk.json("policy", "list")] == ["replaced", "in force"]
    assert desk.json("verify")["faults"] == []


def test_a_proposal_lapses_when_the_policy_changes_under_it(desk):
    desk("policy", "set", "--reviewers", 2)
    proposal = desk("policy", "set", "--reviewers", 1, "--by", TESS).stdout.strip()[-16:-8]
    desk("policy", "set", "--not-author")
    assert "lapsed" in desk("policy", "approve", "--id", proposal, "--by", OTTO, exits=2).stderr
    assert needs(desk) == ["2 reviewers other than the author"]


def test_dropping_a_key_is_immediate_but_the_last_one_stays(guarded):
    guarded("policy", "set", "--drop-signer", TESS)
    assert status(guarded) == "unconfirmed"
    (left,) = guarded.json("policy", "show")["in_force"][0]["signers"]
    refused = guarded("policy", "set", "--drop-signer", left["fingerprint"], exits=2)
    assert "--no-signers" in refused.stderr


def test_a_policy_that_is_senseless_is_refused_with_the_reason(desk, keys, signer):
    before = desk.files()
    for options, reason in [
        ((), "change nothing"),
        (("--reviewers", 0), "range"),
        (("--signer", TESS), "NAME=KEY.pub"),
        (("--signer", f"{TESS}={keys / 'tess'}"), "never the private key"),
        (("--signer", f"{TESS}={keys / 'absent.pub'}"), "cannot read"),
        (signer("ChatGPT", "tess"), "model or an agent"),
        ((*signer(TESS), *signer(OTTO, "tess")), "one key for two people"),
        ((*signer(TESS), *signer(TESS, "tess-2"), "--reviewers", 2), "keys of only 1"),
        (("--drop-signer", TESS), "lists no key"),
    ]:
        assert reason in desk("policy", "set", *options, exits=2).stderr
    assert "unknown policy" in desk("policy", "show", "--id", "f00", exits=2).stderr
    assert desk.files() == before


def test_after_a_merge_both_policies_apply_until_they_are_joined(desk, tmp_path):
    clone = desk.copy(tmp_path / "clone")
    desk("policy", "set", "--reviewers", 2)
    clone("policy", "set", "--not-author")
    merge(clone, desk)
    assert sorted(needs(desk)) == ["1 reviewer other than the author", "2 reviewers"]
    desk("policy", "set")
    assert needs(desk) == ["2 reviewers other than the author"]
    desk("verify")


def test_joining_merged_policies_brings_back_no_dropped_key(guarded, tmp_path):
    clone = guarded.copy(tmp_path / "clone")
    guarded("policy", "set", "--drop-signer", OTTO)
    clone("policy", "set", "--not-author")
    merge(clone, guarded)
    guarded("policy", "set")
    assert needs(guarded) == [
        f"1 reviewer other than the author, signing with a listed key ({TESS})"
    ]


def test_a_signature_copied_to_another_claim_fails_verify_and_run(guarded, as_):
    guarded("testcase", "confirm", "--id", "two", *as_(TESS))
    genuine, other = stored(guarded, Confirmation)
    next(path for path in guarded.segments() if other.key in path.read_text()).unlink()
    forge(guarded, genuine.but(case=other.case, digest=other.digest, basis=other.basis))
    assert broken(guarded) == {"SignatureRule"}
    assert "not genuine" in refusal_to_run(guarded, "two")


@pytest.mark.parametrize("claims_listed_key", [False, True])
def test_a_signature_by_an_unlisted_key_fails_verify_and_run(guarded, keys, claims_listed_key):
    (genuine,) = stored(guarded, Confirmation)
    guarded("testcase", "withdraw", "--id", "one", "--by", TESS, "--sign", keys / "tess")
    forged = signed(genuine.but(time=now()), keys / "mallory")
    forge(guarded, forged.but(signing_key=genuine.signing_key) if claims_listed_key else forged)
    assert broken(guarded) == {"SignatureRule" if claims_listed_key else "PolicyRule"}
    assert ("not genuine" if claims_listed_key else "listed key") in refusal_to_run(guarded)


def test_a_withdrawn_signature_cannot_be_played_again(guarded, as_):
    (genuine,) = stored(guarded, Confirmation)
    guarded("testcase", "withdraw", "--id", "one", *as_(TESS))
    forge(guarded, genuine.but(signature=genuine.signature + "\n"))
    assert status(guarded) == "unconfirmed"


@pytest.mark.parametrize("trick", ["none", "unsigned", "unlisted", "no parent"])
def test_a_forged_loosening_fails_verify_and_changes_nothing(guarded, keys, trick):
    (ruling,) = stored(guarded, Policy)
    loose = Policy(parents=() if trick == "no parent" else (ruling.key,), time=now())
    consent = approval(loose, TESS_KEY)
    approvals = {"unsigned": [consent], "unlisted": [signed(consent, keys / "mallory")]}
    forge(guarded, loose, *approvals.get(trick, []))
    assert broken(guarded) == {"PolicyRule"}
    guarded("testcase", "confirm", "--id", "two", "--by", MALLORY, exits=2)


def test_a_forged_approval_fails_verify_and_run(guarded, keys):
    (ruling,), (genuine,) = stored(guarded, Policy), stored(guarded, Confirmation)
    loose = Policy(parents=(ruling.key,), time=now())
    lifted = {"signature": genuine.signature, "signing_key": genuine.signing_key}
    forge(guarded, loose, approval(loose, TESS_KEY).but(**lifted))
    assert broken(guarded) == {"SignatureRule"}
    assert "change of policy is not genuine" in refusal_to_run(guarded)


def test_an_approval_cannot_be_moved_to_another_policy(guarded, signer, as_):
    guarded("policy", "set", *signer(TESS, "tess-2"), *as_(TESS))
    (genuine,) = stored(guarded, Approval)
    loose = Policy(parents=(genuine.policy,), time=now())
    forge(guarded, loose, genuine.but(policy=loose.key))
    assert "ApprovalRule" in broken(guarded)
    assert "listed key" in needs(guarded)[0]


def test_a_forged_tightening_cannot_lock_everyone_out(guarded):
    (ruling,) = stored(guarded, Policy)
    forge(guarded, ruling.but(parents=(ruling.key,), reviewers=3))
    assert broken(guarded) == {"PolicyRule"}
    assert status(guarded) == "confirmed"


def test_a_signer_cannot_be_given_the_name_of_another(guarded):
    otto = next(each for each in stored(guarded, PersonRevision) if each.of == OTTO_KEY)
    forge(guarded, otto.but(name=TESS, parents=(otto.key,)))
    assert broken(guarded) == {"PersonRule"}


def test_anyone_may_dispute_but_ending_anything_takes_a_signature(guarded, as_):
    guarded("testcase", "dispute", "--id", "one", "--by", MALLORY, "--reason", "Too strict.")
    for verb, after in (
        ("settle", "confirmed"),
        ("withdraw", "unconfirmed"),
        ("retire", "retired"),
    ):
        for who in (("--by", TESS), as_(TESS, "mallory")):
            assert "--sign" in guarded("testcase", verb, "--id", "one", *who, exits=2).stderr
        guarded("testcase", verb, "--id", "one", *as_(TESS))
        assert status(guarded) == after
    guarded("testcase", "retire", "--id", "two", exits=2)
    guarded("verify")


def test_forged_unsigned_endings_fail_verify_and_end_no_dispute(guarded):
    guarded("testcase", "dispute", "--id", "one", "--by", OTTO, "--reason", "Too strict.")
    (dispute,), act = stored(guarded, Dispute), {"case": ONE, "person": OTTO_KEY, "time": now()}
    forged = [
        Settlement(**act, disputes=(dispute.key,)),
        Withdrawal(**act, withdrawn=(dispute.key,)),
        Retirement(**act | {"case": "testcase-two"}),
    ]
    forge(guarded, *forged)
    faults = guarded.json("verify", exits=1)["faults"]
    assert {(f["rule"], f["focus"]) for f in faults} == {("PolicyRule", e.iri) for e in forged}
    assert "is disputed" in refusal_to_run(guarded)


def test_a_settlements_signature_fits_no_later_dispute(guarded, as_):
    guarded("testcase", "dispute", "--id", "one", "--by", OTTO, "--reason", "First.")
    guarded("testcase", "settle", "--id", "one", *as_(TESS))
    guarded("testcase", "dispute", "--id", "one", "--by", OTTO, "--reason", "Second.")
    (genuine,) = stored(guarded, Settlement)
    forge(guarded, genuine.but(disputes=(stored(guarded, Dispute)[-1].key,)))
    assert broken(guarded) == {"SignatureRule"}
    assert "not genuine" in refusal_to_run(guarded)


def test_a_branch_from_before_the_policy_confirms_and_settles_nothing(desk, signer, tmp_path):
    desk("testcase", "dispute", "--id", "one", "--by", OTTO, "--reason", "Too strict.")
    clone = desk.copy(tmp_path / "clone")
    desk("policy", "set", *signer(OTTO))
    clone("testcase", "settle", "--id", "one", "--by", MALLORY)
    clone.confirm("one", "two", by=MALLORY)
    merge(clone, desk)
    assert (status(desk), status(desk, "two")) == ("disputed", "unconfirmed")
    desk("verify")
