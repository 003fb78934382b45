"""Whom the review's server answers, and what it lets them confirm."""

import signal
import socket
import sys
import time

import httpx
import psutil
import pytest

from browsers import eventually
from desk import REVIEWER
from forgery import stored
from svt.records.review import Confirmation
from svt.review.sitting import GLANCE


@pytest.fixture
def desk(shelved):
    shelved("testcase", "import", shelved.case_file({"id": "a"}, {"id": "b"}))
    return shelved


def client(address):
    origin = address.rsplit("/", 2)[0]
    return httpx.Client(base_url=address, headers={"Origin": origin}, trust_env=False, timeout=30)


def test_it_listens_on_loopback_for_its_own_token_host_and_origin_alone(desk, serve):
    process, address = serve()
    port, before = httpx.URL(address).port, desk.files()
    sockets = psutil.Process(process.pid).net_connections()
    assert [tuple(s.laddr) for s in sockets if s.status == "LISTEN"] == [("127.0.0.1", port)]
    with client(address) as own:
        ticket = {"ticket": own.post("do/show", json={}).json()["row"]["ticket"]}
        time.sleep(GLANCE)
        for headers in (
            {"Host": f"rebound.invalid:{port}"},
            {"Origin": "http://elsewhere.invalid"},
            {"Origin": f"http://127.0.0.1:{port + 1}"},
            {"Origin": "null"},
        ):
            assert own.get("", headers=headers).status_code == 403
            assert own.post("do/confirm", json=ticket, headers=headers).status_code == 403
        assert httpx.post(f"{address}do/confirm", json=ticket, trust_env=False).status_code == 403
        for token in ("", "é", "x" * 32):
            for path in ("", "static/review.js", "do/confirm"):
                other = f"http://127.0.0.1:{port}/{token}/{path}"
                assert own.get(other).status_code == own.post(other, json=ticket).status_code == 403
        assert desk.files() == before
        assert "default-src 'none'" in own.get("").headers["Content-Security-Policy"]
        assert own.post("do/confirm", json=ticket).status_code == 200
    assert serve()[1].split("/")[3] != address.split("/")[3]


def test_bad_requests_get_an_answer_and_confirm_nothing_unseen(desk, serve):
    process, address = serve()
    with client(address) as own:
        assert "out of date" in own.post("do/confirm", json={"ticket": "a"}).json()["error"]
        for body in (b"", b"[]", b'{"position": "1"}', b'{"text": "\xff"}', b'{"text": "\\ud800"}'):
            assert own.post("do/show", content=body).status_code == 400
        for path in ("static/..%2Fserver.py", "pages/none/0", "do/"):
            assert own.get(path).status_code == 404
        assert own.post("do/show", content=iter([b"{}"])).status_code == 413
        assert own.post("do/undo", json={}).status_code == 409
        assert own.post("do/find", json={"text": "9" * 5000}).status_code == 409
        ticket = own.post("do/show", json={"position": -(10**15)}).json()["row"]["ticket"]
        assert "reason" in own.post("do/dispute", json={"ticket": ticket}).json()["error"]
        own.post("do/finish", json={})
    assert "Traceback" not in process.communicate(timeout=30)[1]
    assert stored(desk, Confirmation) == []


def test_a_blind_tab_is_sent_nothing_of_the_expectation(desk, serve):
    with client(serve("--blind")[1]) as own:
        shown = own.post("do/show", json={})
        assert "must be accepted" not in shown.text and '"a"' not in shown.text
        ticket = {"ticket": shown.json()["row"]["ticket"]}
        time.sleep(GLANCE)
        for action in ("tools", "case-file", "confirm"):
            assert "your own answer first" in own.post(f"do/{action}", json=ticket).text
        assert "must be accepted" in own.post("do/blind", json=ticket | {"text": "accepted"}).text


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a POSIX signal")
def test_the_server_ends_with_the_command_and_says_what_is_left(desk, serve):
    process, address = serve("--shard", "1/1", "--blind")
    with client(address) as own:
        own.get("")
        process.send_signal(signal.SIGTERM)
        printed = process.communicate(timeout=30)[0]
        assert process.returncode == 0 and "2 left" in printed and "--blind --web" in printed
        with pytest.raises(httpx.TransportError):
            own.get("")


def test_the_address_that_starts_the_browser_works_once(desk, tmp_path):
    (browser := tmp_path / "browser.py").write_text(
        "import sys; open(sys.argv[1], 'w').write(sys.argv[2])"
    )
    opened = tmp_path / "opened"
    desk.env |= {"BROWSER": f"{sys.executable} {browser} {opened} %s"}
    with desk.spawn("review", "--by", REVIEWER, "--web") as process:
        try:
            address = process.stdout.readline().strip()
            invitation = eventually(lambda: opened.exists() and opened.read_text())
            assert address.split("/")[3] not in invitation
            assert httpx.get(invitation, trust_env=False, follow_redirects=True).url == address
            assert httpx.get(invitation, trust_env=False).status_code == 403
        finally:
            process.kill()


def test_a_port_that_is_taken_and_options_that_do_not_apply_are_refused(desk):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        refused = desk("review", "--by", REVIEWER, "--web", "--port", port, exits=2)
    assert f"cannot listen on port {port}" in refused.stderr
    assert "belong to --web" in desk("review", "--by", REVIEWER, "--port", 1, exits=2).stderr
    assert "--by" in desk("review", "--web", exits=2).stderr
