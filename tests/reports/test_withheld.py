"""A false quote, an edited fixture and a bad signature never stand behind a counted result."""

import hashlib
import subprocess

import pytest

from desk import QUOTE, REVIEWER
from forgery import forge, stored
from svt.records.review import Confirmation, Person, PersonRevision
from tiny_pdf import write_pdf

ONLY = ("--implementation", "mini")


@pytest.fixture
def misquoting(desk, tmp_path):
    """A case whose quote is not in its PDF, which the ledger does not have yet."""
    pdf = write_pdf(tmp_path / "oven.pdf", ["# 1.1 Doors\nAn oven may have a door, or a lid."])
    desk(
        *("document", "add", "--id", "oven", "--doc-number", "test/2", "--title", "Ovens"),
        *("--local-path", "sources/local/oven.pdf"),
        *("--sha256", hashlib.sha256(pdf.read_bytes()).hexdigest()),
    )
    citation = {"id": "oven", "document": "oven", "section": "1.1", "page": "1", "quote": QUOTE}
    desk.add("false", grounds=[citation])
    return pdf


def test_a_claim_is_withheld_from_when_its_quote_is_known_to_be_false(desk, misquoting, tmp_path):
    desk.confirm("false")
    desk.run()
    desk("document", "attach", misquoting)
    assert desk.json("report", *ONLY)["passed"] == 1
    desk("citation", "check", "--id", "oven", exits=1)

    assert not any(desk.json("report", *ONLY).values())
    assert "not in the specification" in desk("report").stderr
    shown = desk.json("testcase", "show", "--id", "false")
    assert (shown["status"], len(shown["confirmations"])) == ("misquoted", 1)
    assert "set-quote" in desk("run", "--testcase", "false", *ONLY, exits=2).stderr
    desk("export", "earl", "--out", tmp_path / "earl", *ONLY)
    assert "earl:passed" not in (tmp_path / "earl" / "mini-1.ttl").read_text()
    tried = desk("try", "--testcase", "false", *ONLY)
    assert "withheld" in tried.stdout
    assert "passed" not in tried.stdout
    desk("verify")

    desk("citation", "set-quote", "--id", "oven", "--quote", "An oven may have a door, or a lid.")
    assert desk.json("testcase", "show", "--id", "false")["status"] == "unconfirmed"


def test_a_false_quote_cannot_be_confirmed_where_the_pdf_is(desk, misquoting):
    desk("document", "attach", misquoting)
    refused = desk("testcase", "confirm", "--id", "false", "--by", REVIEWER, exits=2)
    assert "not in the specification" in refused.stderr


@pytest.mark.parametrize("file", ["model.sysml", "twin/model.sysml"])
def test_a_case_whose_fixture_was_edited_is_not_counted(desk, tmp_path, file):
    twin = {"model.sysml": "package Kiln { part a : Door; }"}
    broken = "package Kiln { part a : Missing; }"
    desk.add("edited", broken, expected="violated", twin=twin, confirmed=True)
    desk.add("intact", confirmed=True)
    desk.run()
    (desk.root / "ledger" / "fixtures" / "edited" / file).write_text("package Other;")

    assert desk.json("report", *ONLY)["passed"] == 1
    assert "changed on disk" in desk("report").stderr
    assert [each["testcase"] for each in desk.json("report", "--matrix")] == ["intact"]
    desk("export", "earl", "--out", tmp_path / "earl", *ONLY)
    assert (tmp_path / "earl" / "mini-1.ttl").read_text().count("earl:passed") == 1
    desk("export", "junit", "--out", tmp_path / "ci")
    assert "edited" not in (tmp_path / "ci" / "junit.xml").read_text()
    assert len(desk.json("query", "SELECT ?run { ?run a svt:TestRun }")) == 1


def test_a_report_says_signed_only_of_a_signature_that_it_checked(desk, tmp_path):
    key = tmp_path / "key"
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)
    desk.add("one")
    desk("testcase", "confirm", "--id", "one", "--by", REVIEWER, "--sign", key)
    assert "(signed)" in (desk.root / desk("view").stdout.strip()).read_text()
    (genuine,) = stored(desk, Confirmation)
    person = [*stored(desk, Person), *stored(desk, PersonRevision)]
    next(each for each in desk.segments() if "-confirmation-" in each.name).unlink()
    forge(desk, *person, genuine.but(note="Words that were never signed."))

    viewed = desk("view")
    page = (desk.root / viewed.stdout.strip()).read_text()
    assert "(bad signature)" in page
    assert "signed)" not in page
    assert "bad signature" in viewed.stderr
    assert [each["manner"] for each in desk.json("query", "reviewers")] == ["bad signature"]
