import hashlib
import random
import re
import shutil

import pytest

from svt.errors import Refusal
from svt.specs import extraction
from svt.specs.editions import editions, identify
from svt.specs.pdf import Spec
from svt.specs.quotes import check_quote
from tiny_pdf import SCAN, write_pdf

THREE_PAGES = ["The first page runs", "on to the second and", "then to the third."]


def test_a_spec_is_known_by_the_hash_of_its_bytes(kiln, kiln_pdf):
    assert kiln.sha256 == hashlib.sha256(kiln_pdf.read_bytes()).hexdigest()


@pytest.mark.parametrize("footer", ["{}", "Kiln v1.0, Part 1 {}", "{} Kiln", "Page {} of 3"])
@pytest.mark.parametrize("footer_first", [False, True])
def test_footers_are_stripped_and_give_the_printed_pages(tmp_path, footer, footer_first):
    path = tmp_path / "a.pdf"
    write_pdf(path, THREE_PAGES, front=["Cover"], footer=footer, footer_first=footer_first)
    spec = Spec.open(path)
    assert spec.text.splitlines() == ["Cover", *THREE_PAGES]
    assert spec.labels == ("PDF 1", "1", "2", "3")


@pytest.mark.parametrize("footer", [None, "Copyright 2099 Kiln Works"])
def test_without_printed_numbers_pages_are_counted_from_the_cover(tmp_path, footer):
    spec = Spec.open(write_pdf(tmp_path / "a.pdf", THREE_PAGES, front=["Cover"], footer=footer))
    assert spec.text.splitlines() == ["Cover", *THREE_PAGES]
    assert spec.labels == ("1", "2", "3", "4")


def test_a_last_line_that_recurs_in_the_body_is_no_footer(tmp_path):
    pages = [f"Text.\nSee table {number}" for number in (1, 2, 3)]
    assert Spec.open(write_pdf(tmp_path / "a.pdf", pages, footer=None)).text.count("table") == 3


def test_a_document_of_one_page_loses_its_footer_too(tmp_path):
    assert Spec.open(write_pdf(tmp_path / "a.pdf", ["Only this."])).text == "Only this.\n"


def test_a_marking_holds_for_subclauses_until_one_has_its_own(kiln):
    assert [(c.number, c.title, c.normative) for c in kiln.clauses] == [
        ("1", "Scope", True),
        ("7", "Description", False),
        ("7.1", "Doors", False),
        ("8", "Metamodel", True),
        ("8.3", "Abstract Syntax", True),
        ("8.3.1", "Kiln", True),
        ("8.3.10", "Tray", True),
        ("8.4", "Semantics", True),
        ("A", "Annex: Glazes", False),
        ("A.1", "Colours", False),
        ("A.2", "Safety", True),
    ]


def test_a_line_that_merely_starts_with_a_clause_number_is_not_its_heading(tmp_path):
    page = "# 1 Scope\nMore is said in\n2 Trays and elsewhere. Still the scope.\n# 2 Trays\nFlat."
    spec = Spec.open(write_pdf(tmp_path / "a.pdf", [page]))
    assert check_quote(spec, "Still the scope.").section == "1"


def _oversized(path):
    with path.open("wb") as file:
        file.write(b"%PDF-1.4")
        file.truncate(extraction.LIMIT_MB * 2**20 + 1)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda path: None, "does not exist"),
        (lambda path: path.mkdir(), "is not a file"),
        (lambda path: path.write_bytes(b""), "it is empty"),
        (lambda path: path.write_text("<html>Sign in</html>"), "is not a PDF"),
        (lambda path: path.write_bytes(write_pdf(path, ["A"]).read_bytes()[:400]), "damaged"),
        (lambda path: write_pdf(path, ["A"], password="sesame"), "is encrypted"),
        (lambda path: write_pdf(path, [SCAN, SCAN]), "only images"),
        (_oversized, "over the limit of 200 MB"),
    ],
)
def test_each_kind_of_bad_file_has_its_own_refusal(tmp_path, make, words):
    make(tmp_path / "a.pdf")
    with pytest.raises(Refusal, match=words):
        Spec.open(tmp_path / "a.pdf")


def test_a_corrupted_pdf_is_read_or_refused_but_never_crashes(kiln_pdf, tmp_path):
    chance, path, outcomes = random.Random(1), tmp_path / "a.pdf", set()
    for _ in range(150):
        content = bytearray(kiln_pdf.read_bytes())
        for _ in range(chance.choice([1, 10, 200])):
            content[chance.randrange(len(content))] = chance.randrange(256)
        path.write_bytes(content)
        try:
            outcomes.add(check_quote(Spec.open(path), "A firing takes time.", "3", "8.4").status)
        except Refusal:
            outcomes.add("refused")
    assert {"found", "refused"} <= outcomes


def test_a_cached_text_is_found_by_hash_and_needs_no_extraction(kiln, kiln_pdf, tmp_path):
    Spec.open(kiln_pdf, tmp_path / "cache")
    with pytest.MonkeyPatch.context() as patch:
        patch.delattr("pypdfium2.PdfDocument")
        again = Spec.open(shutil.copy(kiln_pdf, tmp_path / "renamed.pdf"), tmp_path / "cache")
    assert (again.text, again.labels, again.clauses) == (kiln.text, kiln.labels, kiln.clauses)


def test_a_spoilt_or_foreign_cache_entry_is_made_again(kiln, kiln_pdf, tmp_path):
    Spec.open(kiln_pdf, tmp_path / "cache")
    Spec.open(write_pdf(tmp_path / "other.pdf", ["Other."]), tmp_path / "other")
    [entry], [foreign] = (tmp_path / "cache").iterdir(), (tmp_path / "other").iterdir()
    good = entry.read_bytes()
    for bad in (b"", good[:50], good[:90] + bytes(4) + good[94:], foreign.read_bytes()):
        entry.write_bytes(bad)
        assert Spec.open(kiln_pdf, tmp_path / "cache").text == kiln.text


def test_a_cache_that_cannot_be_written_is_done_without(kiln, kiln_pdf):
    assert Spec.open(kiln_pdf, cache=kiln_pdf).text == kiln.text


def test_an_unknown_edition_is_named_by_its_cover(kiln_pdf, tmp_path):
    assert identify(kiln_pdf) == "Kiln Language (KL) Version 1.0, formal/2099-01-01, January 2099"
    assert identify(write_pdf(tmp_path / "a.pdf", [SCAN])) == "a PDF with no text on its cover"
    assert len(identify(write_pdf(tmp_path / "b.pdf", ["wordy " * 20 + "\nwordy" * 40]))) < 130


def test_each_known_edition_is_one_file_with_a_place_and_a_source():
    ids = ["formal-2026-03-01", "formal-2026-03-02", "formal-2026-03-04", "kerml-1-1-beta2"]
    assert [edition.id for edition in editions()] == ids
    assert len({e.sha256 for e in editions()}) == len({e.local_path for e in editions()}) == 4
    for edition in editions():
        assert re.fullmatch("[0-9a-f]{64}", edition.sha256)
        assert edition.local_path.startswith("sources/local/")
        assert edition.where
