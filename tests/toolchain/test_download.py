import gzip
import hashlib
import time

import httpx
import pytest

from svt.download import download
from svt.errors import Refusal

BODY = b"the whole file"
DIGEST = hashlib.sha256(BODY).hexdigest()


@pytest.fixture
def target(tmp_path):
    return tmp_path / "out" / "file.bin"


def test_redirects_are_followed_and_progress_is_told(server, target):
    server.pages = {"/a": lambda h: h.answer(302, Location="/b"), "/b": BODY * 1024}
    told = []
    download(f"{server.url}/a", target, None, limit_mb=1, progress=lambda *step: told.append(step))
    assert target.read_bytes() == BODY * 1024
    assert told[-1][1:] == (len(BODY), len(BODY))


def test_a_wrong_hash_leaves_the_old_file_and_nothing_else(server, target):
    server.pages["/a"] = b"another file"
    target.parent.mkdir()
    target.write_bytes(b"old")
    with pytest.raises(Refusal, match=f"not the expected {DIGEST}"):
        download(f"{server.url}/a", target, DIGEST, limit_mb=1)
    assert [file.read_bytes() for file in target.parent.iterdir()] == [b"old"]


def test_a_busy_server_and_a_cut_connection_are_tried_again(server, target):
    answers = iter(
        [
            lambda h: h.answer(503),
            lambda h: h.answer(200, BODY[:3], Content_Length=len(BODY)),
            lambda h: h.answer(200, BODY),
        ]
    )
    server.pages["/a"] = lambda h: next(answers)(h)
    download(f"{server.url}/a", target, DIGEST.upper(), limit_mb=1)
    assert target.read_bytes() == BODY


def test_a_missing_file_is_asked_for_once_and_no_password_is_shown(server, target):
    url = server.url.replace("//", "//me:hunter2@") + "/a?token=hunter3"
    with pytest.raises(Refusal, match="404") as refusal:
        download(url, target, None, limit_mb=1)
    assert "hunter" not in str(refusal.value)
    assert len(server.asked) == 1


@pytest.mark.parametrize(
    "page",
    [
        lambda h: h.answer(200, bytes(2**20 + 1)),
        lambda h: h.answer(200, bytes(2**20 + 1), Content_Length=None),
        lambda h: h.answer(200, gzip.compress(bytes(2**21)), Content_Encoding="gzip"),
    ],
    ids=["announced", "unannounced", "compressed"],
)
def test_a_file_over_the_limit_is_refused(server, target, page):
    server.pages["/a"] = page
    with pytest.raises(Refusal, match="over the limit of 1 MB"):
        download(f"{server.url}/a", target, None, limit_mb=1)
    assert not list(target.parent.iterdir())


ARCHIVE = gzip.compress(BODY, mtime=0)


@pytest.mark.parametrize("hash_known", [True, False])
@pytest.mark.parametrize(
    ("name", "sent", "meant"),
    [
        ("tool.tar.gz", ARCHIVE, ARCHIVE),
        ("tool.tar.gz", gzip.compress(ARCHIVE), ARCHIVE),
        ("spec.pdf", ARCHIVE, BODY),
    ],
    ids=["archive labelled as gzip", "archive compressed again", "compressed in transit"],
)
def test_content_encoding_never_changes_the_file(server, target, name, sent, meant, hash_known):
    server.pages["/a"] = lambda h: h.answer(200, sent, Content_Encoding="gzip")
    digest = hashlib.sha256(meant).hexdigest() if hash_known else None
    download(f"{server.url}/a", target.with_name(name), digest, limit_mb=1)
    assert {file.name: file.read_bytes() for file in target.parent.iterdir()} == {name: meant}


@pytest.mark.parametrize(
    "sent",
    [gzip.compress(b"another file"), ARCHIVE[:15], b"not gzip"],
    ids=["other", "cut", "plain"],
)
def test_an_encoded_file_that_has_the_hash_in_neither_form_is_refused(server, target, sent):
    server.pages["/a"] = lambda h: h.answer(200, sent, Content_Encoding="gzip")
    with pytest.raises(Refusal):
        download(f"{server.url}/a", target, DIGEST, limit_mb=1)
    assert not list(target.parent.iterdir())


def test_a_silent_server_is_given_up_on(server, target, monkeypatch):
    monkeypatch.setattr("svt.download._TIMEOUT", httpx.Timeout(0.05))
    server.pages["/a"] = lambda h: time.sleep(1)
    with pytest.raises(Refusal, match="timed out"):
        download(f"{server.url}/a", target, None, limit_mb=1)


@pytest.mark.parametrize("url", ["", "not an address", "file:///a", "http://[", "{server}/loop"])
def test_a_useless_address_is_a_refusal(server, target, url):
    server.pages["/loop"] = lambda h: h.answer(302, Location="/loop")
    with pytest.raises(Refusal, match="cannot download"):
        download(url.format(server=server.url), target, None, limit_mb=1)


def test_the_configured_proxy_is_used(server, serve, target, monkeypatch):
    proxy = serve()
    proxy.pages[f"{server.url}/a"] = BODY
    monkeypatch.setenv("HTTP_PROXY", proxy.url)
    download(f"{server.url}/a", target, DIGEST, limit_mb=1)
    assert (proxy.asked, server.asked) == ([f"{server.url}/a"], [])


@pytest.mark.parametrize("variable", ["SSL_CERT_FILE", "REQUESTS_CA_BUNDLE"])
def test_a_private_authority_is_trusted_only_once_it_is_named(
    secure, target, tmp_path, monkeypatch, variable
):
    secure.pages["/a"] = BODY
    with pytest.raises(Refusal, match="CERTIFICATE_VERIFY_FAILED"):
        download(f"{secure.url}/a", target, DIGEST, limit_mb=1)
    monkeypatch.setenv(variable, str(tmp_path / "absent.pem"))
    with pytest.raises(Refusal, match=variable):
        download(f"{secure.url}/a", target, DIGEST, limit_mb=1)
    monkeypatch.setenv(variable, str(secure.bundle))
    download(f"{secure.url}/a", target, DIGEST, limit_mb=1)
    assert target.read_bytes() == BODY
