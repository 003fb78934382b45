"""A sealed case tells nothing before its reveal, and cannot change."""

import json

import pytest

from desk import REVIEWER, UNRESOLVED
from forgery import forge, stored
from svt.records.base import now
from svt.records.policy import Policy
from svt.records.runs import Run, Setup
from svt.records.seals import Opening, Reveal, SealedRun

SECRET = {
    "id": "zebra-door",
    "description": "A zebra must be accepted.",
    "category": "zebras",
    "intent": {"id": "zebras", "question": "What of zebras?", "concerns": "admissibility"},
    "files": {"zebra.sysml": f"// zebra\n// say {b'zebra'.hex()}\n{UNRESOLVED}"},
}


@pytest.fixture
def keeper(desk, tmp_path):
    """Calls a `sealed` command on the private folder, which holds one case."""

    def call(verb, *arguments, exits=0):
        return desk("sealed", verb, "--folder", tmp_path / "private", *arguments, exits=exits)

    def attest(*more):
        call("confirm", "--id", "zebra-door", "--by", REVIEWER)
        return call("run", "--all", "--implementation", "mini", *more)

    call("add", desk.case_file(SECRET), "--by", REVIEWER)
    call.attest, call.folder = attest, tmp_path / "private" / "zebra-door"
    return call


def page(desk):
    desk("view")
    return (desk.root / "reports" / "all.md").read_text(encoding="utf-8")


def test_a_sealed_case_is_attested_unseen_and_counts_only_after_its_reveal(desk, keeper, tmp_path):
    outcome_counts = desk.json("report")
    keeper.attest("--repeat", "2")
    assert f"| mini 1 | {REVIEWER} | 1 failed | no results |" in page(desk)
    salt = json.loads((keeper.folder / "seal.json").read_text())["salt"]
    everything = b"".join(p.read_bytes() for p in desk.root.rglob("*") if p.is_file()).lower()
    assert b"zebra" not in everything and salt.encode() not in everything
    assert desk.json("report") == outcome_counts
    desk("verify")

    keeper("reveal", "--all")
    (case,) = desk.json("testcase", "list")
    assert case["status"] == "confirmed" and case["digest"].encode() not in everything
    assert desk.json("report") != outcome_counts and "Sealed cases" not in page(desk)
    (seal,) = desk.json("sealed", "list")
    runs = desk.json("sealed", "show", "--id", seal["id"])["runs"]
    assert [(each["attested"], each["scored_again"]) for each in runs] == [("failed", "failed")] * 2
    before = desk.segments()
    keeper("reveal", "--all")
    assert desk.segments() == before
    assert "is revealed" in keeper("run", "--testcase", "zebra-door", exits=2).stderr
    desk("verify")


def test_a_case_or_an_output_that_was_altered_is_refused(desk, keeper):
    keeper.attest()
    before, (output,) = desk.files(), (keeper.folder / "outputs").iterdir()
    for path, old, new in (
        (keeper.folder / "case.yaml", "expected: clean", "expected: violated"),
        (keeper.folder / "case.yaml", "Missing", "Door"),
        (output, "a resolution fault", "no fault"),
    ):
        text = path.read_text()
        path.write_text(text.replace(old, new))
        assert "was altered" in keeper("reveal", "--all", exits=2).stderr
        if path != output:
            assert "was altered" in keeper("run", "--all", exits=2).stderr
        path.write_text(text)
    output.unlink()
    assert output.name in keeper("reveal", "--all", exits=2).stderr
    assert desk.files() == before


def test_only_its_keeper_confirms_it_and_only_then_does_it_run(desk, keeper):
    assert "nothing was run" in keeper("run", "--all", exits=2).stderr
    other = keeper("confirm", "--id", "zebra-door", "--by", "Otto Fictional", exits=2)
    assert "only its keeper" in other.stderr
    keeper("reveal", "--all")
    assert desk.json("testcase", "list")[0]["status"] == "unconfirmed"


def test_what_could_not_stay_hidden_or_be_revealed_is_not_sealed(desk, tmp_path):
    desk.add("public")
    before, private = desk.files(), tmp_path / "private"
    for case, folder, code, cause in (
        ({"id": "new"}, desk.root / "private", 2, "inside the ledger's folder"),
        ({"id": "renamed"}, private, 2, "already public"),
        (SECRET | {"grounds": None}, private, 2, "needs a citation"),
        (SECRET | {"intent": "values"}, private, 1, "could never be revealed"),
    ):
        add = ("sealed", "add", desk.case_file(case), "--folder", folder, "--by", REVIEWER)
        assert cause in desk(*add, exits=code).stderr
    assert desk.files() == before and not private.exists()


def test_a_reveal_survives_a_revised_citation_and_waits_for_the_policy(desk, keeper):
    keeper.attest()
    door = {"id": "door", "document": "kiln", "section": "2", "page": "2", "quote": "Two doors."}
    desk("testcase", "import", "--update", desk.case_file(citations=[door]))
    forge(desk, Policy(reviewers=2, time=now()))
    assert "change the clashing id" in keeper("reveal", "--all", exits=2).stderr
    path = keeper.folder / "case.yaml"
    path.write_text(path.read_text().replace(" door\n", " old-door\n"))
    assert "reveal it again" in keeper("reveal", "--all").stderr
    assert not stored(desk, Run)
    desk.confirm("zebra-door", by="Otto Fictional")
    keeper("reveal", "--all")
    assert len(stored(desk, Run)) == 1
    desk("verify")


def test_a_reveal_shows_a_false_attestation_up(desk, keeper):
    keeper.attest()
    (honest,), (output,) = stored(desk, SealedRun), (keeper.folder / "outputs").iterdir()
    next(path for path in desk.segments() if honest.key in path.read_text()).unlink()
    setup = json.loads(output.read_text())["steps"][0]["setup"]
    forge(desk, Setup(**setup), lie := honest.but(outcome="passed"))
    output.rename(output.with_stem(lie.key))
    assert "attested as passed" in keeper("reveal", "--all").stderr
    assert "| mini 1 | passed | failed |" in page(desk)


def test_verify_holds_a_reveal_to_its_commitment_and_a_run_to_its_hash(desk, keeper):
    keeper.attest()
    keeper("reveal", "--all")
    late = stored(desk, SealedRun)[0].but(output_hash="b" * 64)
    forge(
        desk,
        stored(desk, Reveal)[0].but(salt="c" * 64),
        late,
        Opening(sealed_run=late.key, execution=stored(desk, Run)[0].key),
    )
    faults = desk("verify", exits=1).stdout
    for cause in ("do not make the commitment", "already revealed", "made under the seal"):
        assert cause in faults


def test_a_run_made_under_seal_before_a_registration_is_still_before_it(desk, keeper):
    keeper.attest()
    desk("testcase", "import", keeper.folder / "case.yaml")
    desk("suite", "add", "--id", "one", "--all")
    desk(
        *("study", "register", "--id", "late", "--hypothesis", "None.", "--direction", "less"),
        *("--treatment", "mini", "--control", "mini", "--suite", "one"),
    )
    keeper("reveal", "--all")
    (why,) = desk.json("study", "analyse", "--id", "late")["why_exploratory"]
    assert "not an ancestor" in why
