"""`svt citation`: quotes are checked against the PDF, and what was found is recorded."""

import functools
import hashlib
import json
import shutil

import pytest

from desk import UNRESOLVED, Desk
from svt.claims.pdf_store import PdfStore
from svt.specs.pdf import Spec
from tiny_pdf import write_pdf

TRUE, FALSE = "A kiln must have one door.", "A kiln may have one door."
LOCKED = "If a door is locked, then it is not open."
KERML, SYSML = "formal-2026-03-01", "formal-2026-03-02"


def cite(desk, id_, quote, *options, exits=0):
    words = ("--id", id_, "--document", "oven", "--quote", quote, *options)
    return desk("citation", "add", *words, exits=exits)


def shown(desk, id_):
    return desk.json("citation", "show", "--id", id_)


def found(rows):
    return {row["id"]: row["status"] for row in rows}


@pytest.fixture
def unchecked(shelved):
    """Three citations, made while the PDF was not here."""
    (shelved.root / "sources/local/oven.pdf").unlink()
    for id_, quote in (("true", TRUE), ("false", FALSE), ("moved", LOCKED)):
        assert "unchecked" in cite(shelved, id_, quote, "--section", "8.1", "--page", 2).stderr
    return shelved


def test_add_fills_in_page_and_clause_and_tells_the_force(shelved):
    assert "normative" in cite(shelved, "a", "A kiln  must\nhave one door.").stderr
    assert "informative" in cite(shelved, "b", LOCKED).stderr
    assert [(shown(shelved, e)["section"], shown(shelved, e)["page"]) for e in "ab"] == [
        ("8.1", "2"),
        ("7.1", "1"),
    ]


def test_a_false_or_misplaced_quote_is_refused_on_every_route(shelved):
    cite(shelved, "a", TRUE)
    before = shelved.files()
    inline = {"id": "x", "document": "oven", "quote": FALSE}
    for refused in (
        cite(shelved, "x", FALSE, exits=1),
        shelved("citation", "set-quote", "--id", "a", "--quote", FALSE, exits=1),
        shelved("testcase", "import", shelved.case_file({"id": "c", "grounds": [inline]}), exits=1),
    ):
        assert all(words in refused.stderr for words in (TRUE, "nearest", '"may"', '"must"'))
    for refused in (
        cite(shelved, "x", TRUE, "--page", 1, exits=1),
        cite(shelved, "x", TRUE, "--section", "7.1", exits=1),
        shelved("citation", "set-page", "--id", "a", "--page", 1, exits=1),
    ):
        assert "on page 2 in 8.1" in refused.stderr
    assert shelved.files() == before


def test_a_new_quote_voids_confirmations_and_a_new_rationale_does_not(shelved):
    cite(shelved, "a", TRUE)
    shelved.add("one", grounds=["a"], confirmed=True)
    assert not shelved("citation", "set-rationale", "--id", "a", "--rationale", "Why.").stderr
    revised = shelved("citation", "set-quote", "--id", "a", "--quote", "It may have a window.")
    assert "voids" in revised.stderr
    assert (shown(shelved, "a")["status"], shown(shelved, "a")["testcases"]) == ("found", ["one"])


def test_without_the_pdf_a_citation_needs_its_place_and_reports_call_it_unchecked(unchecked):
    assert "needs its section and page" in cite(unchecked, "x", TRUE, exits=2).stderr
    unchecked.add("one", grounds=["true"])
    assert "unchecked" in unchecked("testcase", "show", "--id", "one").stdout
    assert "is not here" in unchecked("citation", "check", "--all", exits=2).stderr


def test_an_audit_records_what_it_finds_and_only_once(unchecked, oven_pdf):
    unchecked("document", "attach", oven_pdf)
    expected = {"true": "found", "false": "not-found", "moved": "misplaced", "door": "unchecked"}
    assert found(unchecked.json("citation", "check", "--all", exits=1)) == expected
    assert found(unchecked.json("citation", "list")) == expected
    before = unchecked.files()
    assert "1 found" in unchecked("citation", "check", "--id", "true").stderr
    assert unchecked.files() == before
    unchecked("verify")


def test_a_check_against_another_edition_says_which_and_spares_other_works(unchecked, later_pdf):
    cite(unchecked, "window", "It may have a window.", "--section", "8.1", "--page", 2)
    rows = unchecked.json("citation", "check", "--against", later_pdf, exits=1)
    assert found(rows) == {"true": "found", "window": "found"} | dict.fromkeys(
        ("false", "moved"), "not-found"
    )
    digest = hashlib.sha256(later_pdf.read_bytes()).hexdigest()
    assert f"another edition (sha256 {digest[:12]})" in shown(unchecked, "true")["check"]
    assert shown(unchecked, "door")["status"] == "unchecked"


def test_checking_one_quote_records_nothing_and_shows_what_is_elided(shelved):
    check, before = ("citation", "check", "--document", "oven", "--quote"), shelved.files()
    assert shelved(*check, TRUE).stdout.startswith("found\t8.1\tpage 2\tnormative\n")
    elided = shelved(*check, LOCKED.replace("not", "[...]"))
    assert "elided: not" in elided.stdout and "hides a negation" in elided.stderr
    for wrong in ((FALSE,), (TRUE.lower(),), (TRUE, "--page", 1), ("",), ("[...]",)):
        assert shelved.json(*check, *wrong, exits=1)["found"] is False
    for unclear in ((), ("--quote", TRUE), ("--all", "--quote", TRUE), ("--all", "--page", 1)):
        shelved("citation", "check", *unclear, exits=2)
    assert shelved.files() == before


def test_text_outside_any_clause_is_called_neither_normative_nor_informative(desk, tmp_path):
    pdf = write_pdf(tmp_path / "flat.pdf", [TRUE], outline=False)
    desk("document", "add", "--id", "oven", "--doc-number", 1, "--title", "T", "--local-path", pdf)
    cite(desk, "a", TRUE)
    assert shown(desk, "a")["check"] == "found in the PDF"


def test_search_finds_a_passage_that_can_be_cited_as_it_is(shelved):
    best = shelved.json("citation", "search", "locked", "door")[0]
    assert (best["document"], best["section"], best["force"]) == ("oven", "7.1", "informative")
    cite(shelved, "a", best["text"], "--page", best["page"])
    assert "no passage" in shelved("citation", "search", "zeppelin").stderr
    shelved("citation", "search", "door", "--document", "kiln", exits=2)


def test_a_rule_needs_its_pdf_or_its_words_and_a_check_rule_is_weak_ground(desk):
    add = ("citation", "add", "--rule")
    assert "did you mean" in desk(*add, "validateTypeAtMostOne", exits=2).stderr
    assert "svt document fetch" in desk(*add, "checkTypeSpecialization", exits=2).stderr
    desk(*add, "checkTypeSpecialization", "--quote", "Any words.")
    case = {"id": "one", "expected": "violated", "files": {"model.sysml": UNRESOLVED}}
    file = desk.case_file(case | {"grounds": ["check-type-specialization"]})
    assert "may ignore a check rule" in desk("testcase", "import", file).stderr


_read_once = functools.cache(Spec.open)


@pytest.fixture
def published(desk, spec_pdfs, monkeypatch):
    """A desk with the published PDFs. Each is read once, and not once a command."""
    desk.env["SVT_SPEC_DIR"] = str(spec_pdfs)
    if not {KERML, SYSML} <= {e["id"] for e in desk.json("document", "list") if e["present"]}:
        pytest.skip("SVT_SPEC_DIR lacks the KerML or the SysML specification")
    monkeypatch.setattr(PdfStore, "open", lambda _, path: _read_once(path))
    return desk


def test_a_published_rule_is_cited_in_one_step(published):
    published("citation", "add", "--rule", "validatetypeatmostoneconjugator")
    cited = shown(published, "validate-type-at-most-one-conjugator")
    assert cited["quote"] == "A Type must have at most one owned Conjugation Relationship."
    assert (cited["section"], cited["page"], cited["status"]) == ("8.3.3.1.10", "150", "found")


def test_every_labelled_quote_gets_the_right_exit_code(published, shared):
    entries = json.loads((shared / "quotes.json").read_text(encoding="utf-8"))
    assert {each["expected"] for each in entries} == {"found", "not-found"}
    for each in entries:
        document = KERML if each["document"].startswith("1-") else SYSML
        place = ("--page", each["printed_page"], "--section", each["clause"])
        check = ("citation", "check", "--document", document, "--quote", each["quote"], *place)
        exits = int(each["expected"] != "found")
        assert published.json(*check, exits=exits)["status"] == each["expected"]


def test_the_audit_of_the_upstream_ledger_finds_the_two_quotes_that_are_not_verbatim(
    published, shared, spec_pdfs, tmp_path
):
    upstream = Desk(shutil.copytree(shared / "upstream-ledger", tmp_path / "up"), published.config)
    for path in (upstream.root, *upstream.root.rglob("*")):
        path.chmod(0o755)
    upstream.env["SVT_SPEC_DIR"], before = str(spec_pdfs), upstream.files()
    rows = upstream.json("citation", "check", "--all", exits=1)
    assert sorted(found(rows).values()) == [*["found"] * 3, "not-found", *["unchecked"] * 2]
    assert found(rows)["state-initial-via-entry-succession"] == "not-found"
    assert upstream.files() == before

    upstream("migrate")
    wanted = published.json("document", "show", "--id", KERML)["sha256"]
    pdfs = {hashlib.sha256(p.read_bytes()).hexdigest(): p for p in spec_pdfs.glob("*.pdf")}
    rows = upstream.json("citation", "check", "--against", pdfs[wanted], exits=1)
    assert sorted(found(rows).values()) == ["found", "not-found"]
    assert "not found in another edition" in shown(upstream, "remove-redefined-features")["check"]
