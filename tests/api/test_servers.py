"""Reaching a server: its address, its token, its limits, and what is recorded of it."""

import gzip
import json
import signal
import socket
import threading
import time
from pathlib import Path
from urllib.parse import quote

import pytest

from api.stand_in import Handler
from desk import REVIEWER

CASE, LISTING = "ps-003-get-project", "en-001-get-elements"
TOKEN = "s3cr3t/t0ken+value"


def only(results):
    (row,) = results.values()
    return row["outcome"], row["reason"]


@pytest.mark.parametrize("status", [401, 403, 408, 429, 502, 503])
@pytest.mark.parametrize("case", [CASE, "ps-004-get-missing-project"])
def test_a_status_that_is_not_about_the_request_is_no_verdict(annex, server, status, case):
    def refuse(handler):
        project = server.store.records.get(handler.path.rpartition("/")[2])
        handler.send(*((200, project) if project and case != CASE else (status, None)))

    server.overrides["get_project_by_id"] = refuse
    assert only(annex.ask(case)) == (
        "cantTell",
        f"GET /projects/… gave {status}, which is no verdict",
    )


@pytest.mark.parametrize(
    ("reply", "outcome"),
    [
        ((500, None), "failed"),
        ((400, None), "failed"),
        ((405, None), "inapplicable"),
        ((404, None), "cantTell"),
    ],
)
def test_an_error_for_a_valid_request_fails_only_if_the_route_is_there(
    annex, server, reply, outcome
):
    server.overrides["get_project_by_id"] = lambda handler: handler.send(*reply)
    assert only(annex.ask(CASE))[0] == outcome


@pytest.mark.parametrize("status", [400, 500])
def test_an_error_that_every_unknown_route_gets_fails_no_case(annex, server, status):
    for operation in (None, "get_elements"):
        server.overrides[operation] = lambda handler: handler.send(status, {"path": handler.path})
    outcome, reason = only(annex.ask(LISTING))
    assert (outcome, reason.endswith("and so does a made-up route")) == ("cantTell", True)


@pytest.mark.parametrize("body", [b"<html>", b'{"@id": ', b"\xff\xfe", b"[" * 100_000], ids=len)
def test_a_reply_that_is_not_json_is_no_verdict(annex, server, body):
    server.overrides["get_project_by_id"] = lambda handler: handler.send(200, body)
    assert only(annex.ask(CASE)) == ("cantTell", "GET /projects/… gave 200, but not as JSON")


def test_a_reply_that_is_compressed_unasked_is_read(annex, server):
    def packed(handler):
        project = json.dumps(server.store.records.get(handler.path.rpartition("/")[2]))
        handler.send(200, gzip.compress(project.encode()), **{"Content-Encoding": "gzip"})

    server.overrides["get_project_by_id"] = packed
    assert only(annex.ask(CASE))[0] == "passed"


def test_a_body_cannot_forge_the_transcript(annex, server):
    forged = b"{}\n# result\n> GET /projects/x\n< 200\n= own {}\n# end"
    server.overrides["get_project_by_id"] = lambda handler: handler.send(200, forged)
    assert only(annex.ask(CASE))[0] == "cantTell"


def test_a_dropped_connection_is_no_verdict(annex, server):
    server.overrides["get_project_by_id"] = lambda handler: None
    outcome, reason = only(annex.ask(CASE))
    assert (outcome, "no reply" in reason) == ("cantTell", True)


def test_a_server_that_refuses_connections_or_the_token_gives_no_result(annex, server):
    server.overrides["get_projects"] = lambda handler: handler.send(401, None)
    assert "gave 401" in annex("try", "--all", "--implementation=acme", exits=2).stderr
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        annex.declare_url(f"http://127.0.0.1:{closed.getsockname()[1]}")
        assert "gave no reply" in annex("try", "--all", "--implementation=acme", exits=2).stderr
    assert annex.json("trial", "list") == []


def test_neither_a_redirect_nor_a_link_to_another_origin_is_followed(annex, server, serve):
    other = serve()
    target = f"{other.url}/projects"
    server.overrides["get_project_by_id"] = lambda handler: handler.send(307, None, Location=target)
    server.overrides["get_elements"] = lambda handler: handler.send(
        200, [], Link=f'<{target}>; rel="next"'
    )
    results = annex.ask(CASE, LISTING)
    assert {row["outcome"] for row in results.values()} == {"cantTell"}
    assert "another origin" in results[LISTING]["reason"]
    assert other.asked == []


@pytest.mark.parametrize(
    "header",
    [
        "<?{}>; REL=next",
        '<?{}>; title="more; <later>"; rel="next"',
        '<?{}&session=a;b>; rel="next"',
        '<?first>; rel="prev"; title="rel=next", <?{}> ; rel = "last Next"',
    ],
)
def test_the_next_page_is_found_in_any_form_of_link(annex, server, monkeypatch, header):
    def send(handler, status, value, Link=None, usual=Handler.send):
        query = Link and Link.partition("?")[2].partition(">")[0]
        usual(handler, status, value, **({"Link": header.format(query)} if Link else {}))

    monkeypatch.setattr(Handler, "send", send)
    assert only(annex.ask(LISTING))[0] == "passed"


def endless_pages(handler):
    handler.send(200, [], Link=f'<{handler.path}>; rel="next"')


def endless_body(handler):
    handler.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
    while True:
        handler.wfile.write(b"[" * 65536)


def packed_too_well(handler):
    handler.send(200, gzip.compress(b" " * (17 << 20), 1), **{"Content-Encoding": "gzip"})


def dripping_headers(handler):
    handler.wfile.write(b"HTTP/1.1 200 OK\r\nX: ")
    while True:
        handler.wfile.write(b"x")
        time.sleep(0.05)


@pytest.mark.parametrize(
    ("reply", "limit", "words"),
    [
        (endless_pages, 60, "more than 200 pages"),
        (endless_body, 60, "16 MB"),
        (packed_too_well, 60, "16 MB"),
        (dripping_headers, 2, "time limit"),
    ],
)
def test_an_endless_reply_meets_a_limit_and_the_project_is_still_deleted(
    annex, server, reply, limit, words
):
    server.overrides["get_elements"] = reply
    outcome, reason = only(annex.ask(LISTING, options=[f"--timeout={limit}"]))
    assert (outcome, words in reason) == ("cantTell", True)
    assert server.store.records == {}


def test_ctrl_c_ends_a_request_that_hangs_and_the_project_is_still_deleted(annex, server):
    asked = threading.Event()

    def hang(handler):
        asked.set()
        dripping_headers(handler)

    server.overrides["get_elements"] = hang
    words = (f"--testcase=api-{LISTING}", "--implementation=acme", "--option=writes=on")
    with annex.spawn("try", *words, "--timeout=600") as process:
        try:
            assert asked.wait(120)
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=120)[1].strip() == "interrupted"
        finally:
            process.kill()
    assert (process.returncode, server.store.records) == (130, {})


def test_parallel_jobs_never_change_the_projects_under_each_other(annex, server):
    results = annex.ask(CASE, "ps-002-get-projects", options=["--jobs=2", "--repeat=5"])
    assert {row["outcome"] for row in results.values()} == {"passed"}
    cases, left = set(), 0
    for method, _, body, _ in server.asked:
        if method == "POST":
            cases, left = {*(cases if left else ()), body["description"]}, left + 1
            assert len(cases) == 1
        left -= method == "DELETE"


def test_a_project_that_the_server_passes_off_as_new_is_never_written_to(annex, filled):
    theirs = filled.store.every("Project")[0]
    filled.overrides["create_project"] = lambda handler: handler.send(201, theirs)
    said = annex(
        "try", "--testcase=api-pcb-005-delete-branch", "--implementation=acme", "--option=writes=on"
    )
    assert {path for method, path, *_ in filled.asked if method != "GET"} == {"/api/projects"}
    assert "cantTell" in said.stdout


def test_a_case_cannot_write_to_a_project_that_it_only_found(annex, filled):
    del filled.store.records[filled.store.every("Project")[1]["@id"]]
    calls = ["all = get_projects()", "result = delete_branch(all, all.defaultBranch)"]
    fields = {"intent": "pim-ps-001", "grounds": ["api-ps-001"], "expected": None, "files": None}
    case = {
        "id": "api-wipe",
        "method": "api-call",
        "calls": calls,
        "checks": ["result = all"],
        **fields,
    }
    annex("testcase", "import", annex.case_file(case))
    assert "writes only to projects that it has made" in only(annex.ask("wipe"))[1]
    assert {method for method, *_ in filled.asked} == {"GET"}


def test_a_project_that_a_write_to_an_unknown_id_makes_is_deleted(annex, server):
    def upsert(handler):
        id_ = handler.path.rpartition("/")[2]
        handler.send(200, server.store.records.setdefault(id_, {"@id": id_, "@type": "Project"}))

    server.overrides["set_default_branch"] = upsert
    assert only(annex.ask("cc-003-set-default-branch"))[0] == "failed"
    assert server.store.records == {}


def stored_but_timed_out(handler):
    handler.server.store.create_project(handler.server.asked[-1][2])
    handler.send(504, None)


@pytest.mark.parametrize(
    ("operation", "reply"),
    [
        ("delete_project", lambda handler: handler.send(405, None)),
        ("delete_project", lambda handler: handler.send(204, None)),
        ("create_project", stored_but_timed_out),
    ],
)
def test_a_project_that_is_left_on_the_server_is_reported(annex, server, operation, reply):
    server.overrides[operation] = reply
    said = annex(
        "try", f"--testcase=api-{CASE}", "--implementation=acme", "--option=writes=on"
    ).stderr
    (project,) = server.store.every("Project")
    assert f"may be left on the server; look for {project['name'][:45]}" in said


def test_a_recorded_run_is_unpinned_and_holds_neither_the_token_nor_the_address(annex, server):
    version = {"version": "2.3"}
    server.overrides[None] = lambda handler: handler.send(
        *((200, version) if handler.path == "/api/" else (404, None))
    )
    server.overrides["get_project_by_id"] = lambda handler: handler.send(
        400, json.dumps(handler.headers["Authorization"]).replace("/", "\\/").encode()
    )
    annex.env["ACME_TOKEN"] = TOKEN
    annex.declare_url(server.url, 'token_variable = "ACME_TOKEN"')
    annex("implementation", "add", "--name=acme", "--repo=-", "--language=Python")
    annex("version", "pin", "--implementation=acme", "--label=2.3")
    annex.confirm(f"api-{CASE}", f"api-{LISTING}", by=REVIEWER)
    words = ("run", "--all", "--implementation=acme@2.3", "--option=writes=on")
    rows = annex.lines(*words)
    assert [(row["version"], row["outcome"]) for row in rows] == [
        ("2.3 (unpinned)", "passed"),
        ("2.3 (unpinned)", "cantTell"),
    ]
    assert {row["kind"] for row in annex.lines(*words)} == {"reconfirmation"}
    assert {token for *_, token in server.asked} == {f"Bearer {TOKEN}"}
    annex("view")
    annex("view", "--format=html")
    annex("verify")
    assert annex.json("rescore") == []
    stored = annex.stored()
    assert b"an unpinned server, which reports 2.3" in stored
    assert b"The API, by conformance point" in stored
    assert b"<server>/api/projects" in stored
    assert b"t0ken" not in stored
    assert b"127.0.0.1" not in stored

    version["version"] = "2.4"
    assert "it now reports 2.4" in annex(*words, exits=2).stderr


def test_a_host_with_no_dot_is_removed_wherever_it_has_its_port(annex, server):
    annex.declare_url(server.url.replace("127.0.0.1", "localhost"))
    server.overrides["get_project_by_id"] = lambda handler: handler.send(
        500, {"host": (host := handler.headers["Host"]), "next": quote(f"//{host}/", safe="")}
    )
    assert only(annex.ask(CASE))[0] == "failed"
    assert b"<server>" in annex.stored()
    assert b"localhost" not in annex.stored()


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ('url = "example.org"', "is not an http or https URL"),
        ('url = "http://127.0.0.1:port"', "is not an http or https URL"),
        ('url = "http://me:hunter2@127.0.0.1"', "may hold no user, password"),
        (
            'url = "http://127.0.0.1"\ntoken_variable = "SVT_TEST_UNSET"',
            "SVT_TEST_UNSET is not set",
        ),
        ('url = "http://127.0.0.1"\ntoken_variable = "hunter2-abc"', "may hold only letters"),
        ('url = "http://127.0.0.1"\ncommand = ["x"]', "has a url, so it takes no command"),
        ('serve = ["x"]', "does not tell the server its {port}"),
        ('serve = ["x", "{port}"]\ntoken_variable = "T"', "has a token_variable, but no url"),
    ],
)
def test_a_faulty_declaration_is_refused_before_any_request(annex, table, words):
    annex.config.write_text(f"[implementations.acme]\n{table}\n")
    said = annex("try", "--all", "--implementation=acme", exits=2).stderr
    assert words in said
    assert "hunter2" not in said


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("https_proxy", "ftp://me:hunter2@127.0.0.1"),
        ("https_proxy", "http://me:hunter2@127.0.0.1:port"),
        ("SSL_CERT_FILE", "no-such-file.pem"),
    ],
)
def test_an_unusable_proxy_or_certificate_is_refused_with_its_cause(annex, variable, value):
    annex.env[variable] = value
    said = annex("try", "--all", "--implementation=acme", exits=2).stderr
    assert "a proxy variable or SSL_CERT_FILE is unusable" in said
    assert "hunter2" not in said


def declare_started(annex, program, *arguments):
    command = json.dumps(["{python}", "{pin}", "{port}", *arguments])
    annex.config.write_text(
        f"[implementations.acme]\nserve = {command}\npin = {json.dumps(str(program))}\n"
    )


def test_a_server_that_svt_starts_is_written_to_without_the_option(annex):
    declare_started(annex, Path(__file__).with_name("stand_in.py"), "commits nothing")
    results = annex.ask("ps-001-create-project", "pcb-010-create-commit", writes=False)
    assert [row["outcome"] for row in results.values()] == ["failed", "passed"]
    assert annex.json("doctor", "--implementation=acme")[0]["problems"] == []


def test_a_server_that_does_not_start_is_refused_with_what_it_said(annex, tmp_path):
    (program := tmp_path / "server.py").write_text("raise SystemExit('no licence')")
    declare_started(annex, program)
    said = annex("try", "--all", "--implementation=acme", exits=2).stderr
    assert "did not listen on its port: no licence" in said


def test_a_started_server_that_dies_on_a_request_fails(annex, tmp_path):
    text = Path(__file__).with_name("stand_in.py").read_text()
    dying = text.replace("        return element\n", "        __import__('os')._exit(3)\n")
    (program := tmp_path / "server.py").write_text(dying)
    declare_started(annex, program)
    results = annex.ask("en-002-get-element", LISTING, writes=False)
    assert (
        results["en-002-get-element"]["reason"] == "it crashed: the server ended with exit code 3"
    )
    assert results[LISTING]["outcome"] == "passed"
