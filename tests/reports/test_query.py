"""`svt query`: what it sees, how it prints, and that it neither writes nor connects."""

import csv
import io
import socket
import threading

import pyoxigraph
import pytest

from desk import REVIEWER
from svt.errors import Refusal
from svt.ledger.ledger import Ledger
from svt.reports import sparql
from svt.reports.report import Report
from svt.results.scope import Scope

IDS = "SELECT ?id WHERE { ?case a svt:TestCase ; svtx:id ?id } ORDER BY ?id"
# This word in a comment sends a query to the other engine.
ENGINES = pytest.mark.parametrize("engine", ["", "\n# service"], ids=["pyoxigraph", "rdflib"])


def test_a_query_is_text_a_file_or_standard_input(history, tmp_path):
    (file := tmp_path / "ids.rq").write_bytes(b"\xef\xbb\xbf" + IDS.encode() + b"\r\n")
    expected = "broken\ndoubted\nopen\nrejected\nreworded\nshaky\nsound\nunread\n"
    for arguments in ([IDS], [file], ["--file", file], ["-"], [IDS + " " * 5000]):
        assert history("query", *arguments, input=IDS).stdout == expected
    assert history("query", IDS, "--testcase", "s*").stdout == "shaky\nsound\n"


def test_it_sees_the_current_state_or_every_stored_statement(history):
    ask = 'ASK { [] svt:description "The first wording." }'
    assert history.json("query", ask) is False
    assert history.json("query", ask, "--stored") is True
    runs = "SELECT (COUNT(?run) AS ?n) WHERE { ?run a svt:TestRun }"
    assert history.json("query", runs) == [{"n": 6}]
    assert history.json("query", runs, "--stored") == [{"n": 9}]


def test_each_shipped_query_finds_what_it_says(history):
    history.tool("other")
    history("run", "--testcase", "shaky", "--implementation", "other")
    run = ("--testcase", "broken", "--implementation", "mini", "--by", REVIEWER)
    history("testrun", "annotate", *run, "--comment", "Ours.", "--finding", "harness")
    listed = history.json("query", "--list")
    assert all(each["finds"].endswith(".") for each in listed)
    found = {each["name"]: history.json("query", each["name"]) for each in listed}
    # This ledger has no answers. tests/assistants asks that query of one that does.
    assert [name for name, rows in found.items() if not rows] == ["answers"]

    def columns(name, *names):
        return [tuple(row[each] for each in names) for row in found[name]]

    assert columns("failures", "case", "implementation", "actual") == [
        ("broken", "mini", "violated"),
        ("shaky", "mini", "violated"),
        ("shaky", "other", "violated"),
    ]
    assert columns("disagreements", "case", "says", "but") == [("shaky", "clean", "violated")]
    assert columns("findings", "case", "finding", "reply") == [("broken", "harness", None)]
    assert columns("reproductions", "case", "party") == [("sound", "The south bench")]
    assert columns("reviewers", "reviewer", "claims") == [(REVIEWER, 6)]
    assert columns("sections", "section", "cases", "confirmed") == [("1.1", 8, 5)]


@pytest.mark.parametrize(
    "query",
    [
        "SELECT * WHERE { ?run a svt:TestRun ; prov:startedAtTime ?at } ORDER BY ?run",
        "SELECT ?a ?b WHERE { ?c svtx:id ?b OPTIONAL { ?c svt:expected ?a } } ORDER BY ?b ?a",
        "CONSTRUCT WHERE { ?s earl:outcome ?o }",
        "ASK { [] svt:exitCode 0 }",
    ],
)
def test_both_engines_give_the_same_answer(history, query):
    printed = history("query", query).stdout
    assert printed not in ("", "false\n")
    assert history("query", query + "\n# service").stdout == printed


@ENGINES
def test_a_graph_is_printed_as_n_triples(desk, engine):
    query = r'CONSTRUCT { svtid:a svt:b "c\n\"d"@en, 1 } WHERE {}' + engine
    found = pyoxigraph.parse(desk("query", query).stdout, pyoxigraph.RdfFormat.N_TRIPLES)
    assert {each.object.value for each in found} == {'c\n"d', "1"}


def test_csv_keeps_formulas_as_text_and_numbers_as_numbers(desk):
    query = r'SELECT ?v WHERE { VALUES ?v { "=1+1" " =1" "+A1" "-A1" "@A1" "\t=1" -2 "a,\"b\nc" } }'
    printed = desk("query", query, "--format", "csv").stdout
    assert [value for (value,) in csv.reader(io.StringIO(printed))] == [
        *("v", "'=1+1", "' =1", "'+A1", "'-A1", "'@A1", "'\t=1", "-2", 'a,"b\nc')
    ]


@ENGINES
@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("DELETE WHERE { ?s ?p ?o }", "read-only"),
        ("INSERT DATA { svtid:a svt:b 1 }", "read-only"),
        ("SELECT ?x WHERE {", "cannot run the query"),
        ("ASK { ?s unknown:p ?o }", "these prefixes need no declaration"),
    ],
)
def test_updates_and_faulty_queries_are_refused(desk, query, words, engine):
    before = desk.files()
    assert words in desk("query", query + engine, exits=2).stderr
    assert desk.files() == before


@pytest.mark.parametrize("arguments", [[], ["failure"], ["absent.rq"], ["failures", "--list"]])
def test_a_query_that_cannot_be_found_points_to_the_list(desk, arguments):
    assert "svt query --list" in desk("query", *arguments, exits=2).stderr


@pytest.fixture
def listener():
    """An address on this machine, and the list of the connections that were made to it."""
    seen = []
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = server.getsockname()

        def serve():
            while True:
                with server.accept()[0] as connection:
                    if (request := connection.recv(65536)) == b"stop":
                        return
                    seen.append(request)

        thread = threading.Thread(target=serve, daemon=True)
        thread.start()
        yield f"<http://127.0.0.1:{address[1]}/data>", seen
        with socket.create_connection(address) as last:
            last.sendall(b"stop")
        thread.join()


def test_the_listener_hears_an_engine_that_is_not_held_back(listener):
    address, seen = listener
    with pytest.raises((OSError, RuntimeError)):
        list(pyoxigraph.Store().query(f"SELECT * WHERE {{ SERVICE {address} {{ ?s ?p ?o }} }}"))
    assert seen


@pytest.mark.parametrize(
    "query",
    [
        "SELECT * WHERE { SERVICE URL { ?s ?p ?o } }",
        "SELECT * WHERE { sErViCe SILENT URL { ?s ?p ?o } }",
        r"SELECT * WHERE { \u0053ERVICE URL { ?s ?p ?o } }",
        r"SELECT * WHERE { SERV\U00000049CE URL { ?s ?p ?o } }",
        "SELECT * WHERE { BIND (URL AS ?u) SERVICE ?u { ?s ?p ?o } }",
        "SELECT * WHERE { { SELECT ?s WHERE { OPTIONAL { SERVICE URL { ?s ?p ?o } } } } }",
        "ASK { FILTER NOT EXISTS { SERVICE URL { ?s ?p ?o } } }",
        "SELECT (EXISTS { SERVICE URL { ?s ?p ?o } } AS ?x) WHERE {}",
        "SELECT * WHERE { VALUES ?x { 1 2 } } ORDER BY (EXISTS { SERVICE URL { ?s ?p ?o } })",
        "CONSTRUCT { ?s ?p ?o } WHERE { SERVICE URL { SERVICE URL { ?s ?p ?o } } }",
        "LOAD URL",
        "LOAD URL # service",
    ],
)
def test_a_query_that_would_use_the_network_is_refused(listener, query):
    address, seen = listener
    with pytest.raises(Refusal):
        sparql.ask(pyoxigraph.Store(), query.replace("URL", address))
    assert seen == []


@ENGINES
@pytest.mark.parametrize(
    "query",
    [
        "SELECT * FROM URL WHERE { ?s ?p ?o }",
        "SELECT * FROM NAMED URL WHERE { GRAPH ?g { ?s ?p ?o } }",
        "SELECT * WHERE { GRAPH URL { ?s ?p ?o } }",
        "DESCRIBE URL",
    ],
)
def test_an_address_in_a_query_is_only_a_name(desk, listener, query, engine):
    address, seen = listener
    assert desk.json("query", query.replace("URL", address) + engine) == []
    assert seen == []


def test_the_word_service_may_be_searched_for(desk):
    desk.add("kiln", description="A Service door must be accepted.")
    query = 'SELECT ?service WHERE { ?service svt:description ?d FILTER CONTAINS(?d, "Service") }'
    assert desk("query", query).stdout == "svtid:testcase-kiln\n"


def test_the_view_queries_give_the_cases_and_runs_that_a_report_shows(history):
    with Ledger(history.root) as ledger:
        report = Report(Scope(ledger))
        cases = [case.id for case in report.case_reports]
        runs = {
            evidence.result.key
            for case in report.case_reports
            for heading in report.headings
            for evidence, _ in case.distinct_evidence(heading)
        }
    assert [row["id"] for row in history.json("query", "view-cases")] == cases
    assert {row["run"].rpartition("/")[2] for row in history.json("query", "view-runs")} == runs
    assert len(runs) == 7
