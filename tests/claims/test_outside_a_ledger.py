"""Whatever only reads the starter suite works with no ledger, and never writes to that suite."""

import json
import os
from pathlib import Path

import pytest

from desk import Desk
from svt.api import opening
from svt.api.opening import open_ledger
from svt.errors import Refusal
from svt.ledger import database
from svt.ledger.summaries import summaries
from svt.resources import shipped

CASE = "occurrence-two-individual-defs-rejected"


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture
def nowhere(tmp_path, cache, monkeypatch):
    desk = Desk(tmp_path, tmp_path / "absent.toml")
    desk.env |= {"SVT_ROOT": None, "SVT_CACHE": str(cache)}
    monkeypatch.chdir(tmp_path)
    segments = sorted(shipped("ledger", "records").iterdir())
    yield desk
    assert sorted(shipped("ledger", "records").iterdir()) == segments


@pytest.mark.parametrize(
    "noun", ["testcase", "citation", "intent", "document", "implementation", "version"]
)
def test_the_suite_is_listed_and_shown_and_the_folder_stays_empty(nowhere, noun):
    listed = nowhere(noun, "list", "--format", "json")
    assert "this reads the starter suite" in listed.stderr
    first = json.loads(listed.stdout)[0]["id"]
    assert nowhere.json(noun, "show", "--id", first)["id"] == first
    assert list(Path().iterdir()) == []


def test_working_folders_share_one_index_and_keep_their_own_trials(nowhere, cache, monkeypatch):
    nowhere.declare("mini")
    nowhere("try", "--testcase", CASE, "--implementation", "mini")
    assert nowhere.json("testcase", "show", "--id", CASE, "--trial")["results"]
    Path("other").mkdir()
    monkeypatch.chdir("other")
    assert nowhere.json("testcase", "show", "--id", CASE, "--trial")["results"] == []
    assert len(list(cache.rglob("index*.sqlite"))) == 1
    assert list(nowhere.root.rglob("index*.sqlite")) == []


def test_another_version_at_the_same_path_leaves_an_open_index_alone(desk, tmp_path, monkeypatch):
    """As after an upgrade, or in two containers that mount one cache."""

    def suite():
        return opening.StarterSuite(desk.root, state=tmp_path / "state")

    def ids(ledger):
        return [summary.id for summary in summaries(ledger.store)]

    monkeypatch.setenv("SVT_CACHE", str(cache := tmp_path / "shared"))
    desk.add("first")
    with suite() as running:
        assert ids(running) == ["first"]
        desk.add("second")
        with suite() as with_more_cases:
            assert (ids(with_more_cases), ids(running)) == (["first", "second"], ["first"])
    old, recent = cache.rglob("index*.sqlite")
    os.utime(old, (0, 0))
    monkeypatch.setattr(database, "_edition", lambda: 7)
    with suite() as with_other_code:
        assert ids(with_other_code) == ["first", "second"]
    assert recent.exists() and not old.exists()
    assert len(list(cache.rglob("index*.sqlite"))) == 2


def test_with_no_usable_cache_the_index_is_kept_beside_the_trials(nowhere):
    Path("file").touch()
    nowhere.env["SVT_CACHE"] = str(nowhere.root / "file")
    nowhere("view", "--testcase", CASE)
    assert Path(".svt", "index.sqlite").is_file()


def test_counting_a_review_s_words_leaves_the_folder_empty(nowhere):
    counted = nowhere("testcase", "count-words", "--testcase", CASE)
    assert "this reads the starter suite" in counted.stderr
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize(
    ("words", "printed"),
    [
        (("testcase", "export", "--id", CASE), f"id: {CASE}"),
        (("testcase", "new", "--id", "mine"), "mine.yaml"),
        (("suite", "list", "--format", "json"), "["),
        (("record", "list"), "caserevision"),
        (("record", "show", "--id", f"testcase-{CASE}"), "a svt:TestCase"),
        (("query", "--testcase", CASE, "ASK { ?case a svt:TestCase }"), "true"),
        (("view", "--testcase", CASE), "reports"),
        (("export", "dataset", "--testcase", CASE, "--out", "data"), "data"),
    ],
    ids=lambda words: " ".join(words[:2]) if isinstance(words, tuple) else "",
)
def test_other_commands_that_only_read_it_work_too(nowhere, words, printed):
    done = nowhere(*words)
    assert printed in done.stdout
    assert "this reads the starter suite" in done.stderr


def test_quotes_are_searched_and_checked_but_the_check_is_not_recorded(nowhere, spec_pdfs):
    nowhere.env["SVT_SPEC_DIR"] = str(spec_pdfs)
    (citation, *_) = nowhere.json("testcase", "show", "--id", CASE)["citations"]
    document = nowhere.json("citation", "show", "--id", citation["id"])["document"]
    rows = nowhere.json("citation", "search", "--document", document, citation["quote"])
    assert citation["id"] in rows[0]["cited_by"]
    checked = nowhere("citation", "check", "--id", citation["id"])
    assert checked.stdout.startswith("found\t")
    assert "not recorded" in checked.stderr


@pytest.mark.parametrize(
    "words",
    [
        ("verify",),
        ("report",),
        ("export", "junit", "--out", "ci"),
        ("run", "--all"),
        ("intent", "add", "--id=x", "--question=Why?", "--concerns=admissibility"),
    ],
    ids=" ".join,
)
def test_what_writes_or_vouches_for_a_ledger_still_needs_one(nowhere, words):
    assert "svt init" in nowhere(*words, exits=2).stderr


def test_the_hint_about_trials_names_a_command_that_reads_them(nowhere):
    assert "--trial" not in nowhere("verify", exits=2).stderr
    Path(".svt", "trials").mkdir(parents=True)
    command = nowhere("verify", exits=2).stderr.rpartition(": svt ")[2]
    assert nowhere(*command.split()).stdout.startswith("# trial")


def test_the_starter_suite_refuses_every_write(nowhere, monkeypatch):
    monkeypatch.delenv("SVT_ROOT", raising=False)
    refused = pytest.raises(Refusal, match="there is no ledger here")
    with open_ledger(None, or_starter=True) as ledger, refused, ledger.writing("intent"):
        pass
