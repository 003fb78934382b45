"""`svt document`: registering, recognising and fetching PDFs."""

import hashlib
import shutil
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tiny_pdf import SCAN, write_pdf

ABOUT = ("--doc-number", "test/2", "--title", "Another")


@pytest.fixture
def bare(shelved):
    """The document `oven` is registered, and its PDF is not here."""
    (shelved.root / "sources/local/oven.pdf").unlink()
    return shelved


@pytest.fixture
def mirror(oven_pdf, later_pdf, monkeypatch):
    pages = {"/oven": oven_pdf.read_bytes(), "/later": later_pdf.read_bytes()}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200 if self.path in pages else 302 if self.path == "/moved" else 404)
            self.send_header("Location", "/oven")
            self.end_headers()
            self.wfile.write(pages.get(self.path, b""))

        def log_message(self, *_):
            pass

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def shown(desk):
    return desk.json("document", "show", "--id", "oven")


def test_add_works_out_the_hash_and_keeps_a_copy_that_git_ignores(shelved, oven_pdf):
    assert shown(shelved)["sha256"] == hashlib.sha256(oven_pdf.read_bytes()).hexdigest()
    assert (shelved.root / shown(shelved)["local_path"]).read_bytes() == oven_pdf.read_bytes()
    assert "sources/local" in (shelved.root / ".gitignore").read_text()
    inside = shutil.copy(oven_pdf, shelved.root / "kept.pdf")
    added = shelved("document", "add", "--id", "x", *ABOUT, "--local-path", inside)
    assert "git may commit kept.pdf" in added.stderr


def test_add_refuses_a_wrong_hash_a_missing_file_and_a_used_id(shelved, oven_pdf):
    before = shelved.files()
    for options, reason in [
        (("--id", "x", "--local-path", oven_pdf, "--sha256", "b" * 64), "the SHA-256 of"),
        (("--id", "x", "--local-path", "absent.pdf"), "cannot read the PDF"),
        (("--id", "OVEN", "--local-path", oven_pdf), "already exists"),
    ]:
        assert reason in shelved("document", "add", *ABOUT, *options, exits=2).stderr
    assert shelved.files() == before


@pytest.mark.parametrize("fault", ["damaged", "encrypted", "only images", "not a PDF"])
def test_each_kind_of_unusable_pdf_gets_its_own_message(desk, oven_pdf, tmp_path, fault):
    path, before = tmp_path / "bad.pdf", desk.files()
    {
        "damaged": lambda: path.write_bytes(oven_pdf.read_bytes()[:400]),
        "encrypted": lambda: write_pdf(path, ["Secret."], password="x"),
        "only images": lambda: write_pdf(path, [SCAN]),
        "not a PDF": lambda: path.write_text("<html>Sign in</html>"),
    }[fault]()
    for command in (
        ("document", "add", "--id", "x", *ABOUT, "--local-path", path),
        ("document", "attach", path),
        ("citation", "check", "--against", path),
    ):
        assert fault in desk(*command, exits=2).stderr
    assert desk.files() == before


def test_attach_knows_an_edition_by_its_hash_and_names_any_other(bare, oven_pdf, later_pdf):
    refused = bare("document", "attach", oven_pdf, later_pdf, exits=2).stderr
    assert "different edition" in refused and "formal/2100-01-01" in refused
    assert "--against" in refused and not shown(bare)["present"]
    assert bare("document", "attach", oven_pdf).stdout == "oven\tsources/local/oven.pdf\n"
    assert shown(bare)["present"]


def test_another_edition_in_a_documents_place_is_neither_used_nor_lost(bare, oven_pdf, later_pdf):
    place = shutil.copy(later_pdf, bare.root / "sources/local/oven.pdf")
    refused = bare("citation", "check", "--document", "oven", "--quote", "Kilns", exits=2)
    assert "another edition" in refused.stderr
    bare("document", "attach", oven_pdf)
    assert shown(bare)["present"] and place.read_bytes() == later_pdf.read_bytes()


def test_a_ledger_cannot_send_a_pdf_outside_its_shelf(desk, oven_pdf):
    digest = hashlib.sha256(oven_pdf.read_bytes()).hexdigest()
    desk("document", "add", "--id", "x", *ABOUT, "--local-path", "ledger/x.pdf", "--sha256", digest)
    assert desk("document", "attach", oven_pdf).stdout == "x\tsources/local/x.pdf\n"


def test_a_pdf_is_found_in_svt_spec_dir_under_any_name(bare, oven_pdf, tmp_path):
    shutil.copy(oven_pdf, tmp_path / "Any Name.PDF")
    (tmp_path / "folder.pdf").mkdir()
    bare.env["SVT_SPEC_DIR"] = str(tmp_path)
    assert [each["id"] for each in bare.json("document", "list") if each["present"]] == ["oven"]


def test_fetch_follows_a_redirect_and_keeps_only_the_right_bytes(bare, mirror):
    fetch = ("document", "fetch", "--id", "oven", "--url")
    for path, reason in (("/later", "not the expected"), ("/absent", "404")):
        refused = bare(*fetch, mirror + path, exits=2).stderr
        assert reason in refused and "svt document attach" in refused
        assert not list((bare.root / "sources/local").iterdir())
    bare(*fetch, f"{mirror}/moved")
    assert shown(bare)["present"]
    assert "already here" in bare(*fetch, f"{mirror}/absent").stderr


def test_fetch_needs_to_know_one_document_and_its_address(bare, mirror):
    assert "needs one --id" in bare("document", "fetch", "--url", mirror, exits=2).stderr
    assert "no public address" in bare("document", "fetch", "--id", "oven", exits=2).stderr
