"""The EARL export, held to the rules of the W3C's roll-up by queries of our own."""

import json
from collections import Counter

import pyoxigraph
import pytest
import rdflib
from rdflib.compare import isomorphic

from report_support import build, contents
from svt.reports.earl import NAMESPACES
from svt.reports.report import NO_CERTIFICATION

TESTS = """
SELECT ?test WHERE { [] a mf:Manifest ; mf:entries/rdf:rest*/rdf:first ?test . ?test mf:action [] }
"""
ACCEPTED = """
SELECT ?subject ?name ?revision ?test ?outcome WHERE {
    ?assertion a earl:Assertion ; earl:assertedBy [] ; earl:subject ?subject ; earl:test ?test ;
        earl:result/earl:outcome ?outcome .
    ?subject a doap:Project ; doap:name ?name ; doap:developer/foaf:name [] ;
        doap:release/doap:revision ?revision .
    FILTER NOT EXISTS { [] earl:testSubjects [] }
}
"""


def rows(query, *files):
    graph = pyoxigraph.Store()
    for file in files:
        graph.load(path=file)
    found = graph.query(query, prefixes=NAMESPACES | {"rdf": str(rdflib.RDF)})
    return [tuple(term.value for term in row) for row in found]


@pytest.fixture
def exported(history, tmp_path):
    history("export", "earl", "--out", tmp_path / "earl")
    return tmp_path / "earl"


@pytest.mark.parametrize("suffix", ["ttl", "jsonld"])
def test_the_roll_up_finds_exactly_one_assertion_for_each_test(history, exported, suffix):
    tests = [test for (test,) in rows(TESTS, exported / f"manifest.{suffix}")]
    assert len(tests) == len(set(tests)) == 7
    reports = [each for each in exported.glob(f"*.{suffix}") if each.stem != "manifest"]
    assert len(reports) == len(history.json("version", "list"))
    for report in reports:
        accepted = rows(ACCEPTED, report)
        assert sorted(row[3] for row in accepted) == sorted(tests)
        assert len({row[:3] for row in accepted}) == 1
    together = rows(ACCEPTED, *reports)
    assert Counter(Counter((row[0], row[3]) for row in together).values()) == {1: 7 * len(reports)}
    outcomes = Counter(row[4].partition("#")[2] for row in together)
    assert outcomes == +Counter(history.json("report"))


def test_each_assertion_is_the_result_that_counts_and_never_a_trial(exported):
    found = rows(ACCEPTED, exported / "mini-1.ttl")
    assert {row[1:3] for row in found} == {("mini 1", "1")}
    assert {row[3].rpartition("-")[2]: row[4].partition("#")[2] for row in found} == {
        **dict.fromkeys(("sound", "rejected"), "passed"),
        "broken": "failed",
        **dict.fromkeys(("shaky", "open"), "cantTell"),
        **dict.fromkeys(("reworded", "unread"), "untested"),
    }


def test_an_assertion_names_its_runs_and_its_marks(history, exported):
    query = """SELECT ?run ?mark WHERE {
        [] earl:test svtid:testcase-shaky ; prov:wasDerivedFrom ?run ;
            earl:result/rdfs:comment ?mark
    }"""
    found = dict(rows(query, exported / "mini-1.ttl"))
    runs = history.json("testrun", "list", "--testcase", "shaky")
    assert set(found) == {each["record"] for each in runs}
    assert all(mark.startswith("unstable") for mark in found.values())


def test_trials_change_no_byte_of_it_and_cannot_be_asked_for(history, exported, tmp_path):
    history.copy(tmp_path / "clone")("export", "earl", "--out", tmp_path / "again")
    assert contents(tmp_path / "again") == contents(exported)
    history("export", "earl", "--trial", "--out", tmp_path / "trial", exits=2)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("stem", ["manifest", "mini-1", "opensysml-0.11.0"])
def test_both_forms_hold_the_same_graph_and_need_no_remote_context(exported, stem):
    context = json.loads((exported / f"{stem}.jsonld").read_bytes())["@context"]
    assert context == NAMESPACES
    turtle, json_ld = (rdflib.Graph().parse(exported / f"{stem}.{e}") for e in ("ttl", "jsonld"))
    assert len(turtle) > 50
    assert isomorphic(turtle, json_ld)


def test_versions_whose_labels_make_one_file_name_get_a_file_each(desk, tmp_path):
    for label in ("2 rc", "2/rc"):
        binary = build(tmp_path, "build.py", label)
        desk("version", "pin", "--implementation", "mini", "--label", label, "--binary", binary)
    desk("export", "earl", "--implementation", "mini", "--out", tmp_path / "earl")
    files = (tmp_path / "earl").glob("mini-*.ttl")
    found = [rows("SELECT ?r WHERE { [] doap:revision ?r }", each)[0][0] for each in files]
    assert sorted(found) == ["1", "2 rc", "2/rc"]


def test_no_two_columns_of_the_roll_up_have_one_name(desk, tmp_path):
    for commit in ("a" * 12 + "1", "a" * 12 + "2", "b" * 12):
        desk("version", "add", "--implementation", "mini", "--commit", commit)
    desk("export", "earl", "--implementation", "mini", "--out", tmp_path / "earl")
    files = (tmp_path / "earl").glob("mini-*.ttl")
    names = [name for (name,) in rows("SELECT ?name { [] doap:name ?name }", *files)]
    assert len(set(names)) == len(names) == 4
    assert {"mini 1", f"mini {'b' * 12}"} < set(names)


def test_every_file_has_the_notice_and_the_manifests_comment_is_a_title(exported):
    query = "SELECT ?comment { [] a mf:Manifest ; rdfs:comment ?comment }"
    assert rows(query, exported / "manifest.ttl") == [("SysML v2 test cases",)]
    for file in exported.iterdir():
        assert any(NO_CERTIFICATION in text for (text,) in rows("SELECT ?o { ?s ?p ?o }", file))
