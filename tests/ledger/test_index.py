"""The index is a cache: whatever becomes of it, the answers stay."""

import os
import shutil
import sqlite3

import pytest

from svt.ledger.faults import Violations
from svt.ledger.index import Index
from svt.ledger.ledger import Ledger
from svt.records.tools import Party, PartyRevision


@pytest.fixture
def recorded(desk):
    desk.add("one", confirmed=True)
    desk.add("two")
    desk.run()
    return desk


def answers(desk):
    return [
        desk(*words).stdout for words in (["report"], ["testcase", "list"], ["testrun", "list"])
    ]


def overwrite(path, start, data):
    with path.open("r+b") as file:
        file.seek(start)
        file.write(data)


def replace_with_folder(path):
    path.unlink()
    path.mkdir()


def execute(path, sql):
    database = sqlite3.connect(path)
    database.executescript(sql)
    database.close()


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.unlink(),
        lambda path: shutil.rmtree(path.parent),
        lambda path: path.write_bytes(b"no database at all" * 99),
        lambda path: path.write_bytes(b""),
        lambda path: os.truncate(path, 9000),
        lambda path: overwrite(path, 8192, b"\xff" * (path.stat().st_size - 8192)),
        lambda path: execute(path, "drop table cells"),
        lambda path: execute(path, "delete from cells; pragma user_version = 7"),
        lambda path: execute(path, "update records set body = replace(body, 'passed', 'failed')"),
        replace_with_folder,
    ],
)
def test_a_damaged_index_changes_no_answer_and_stops_no_write(recorded, damage):
    before = answers(recorded)
    damage(recorded.root / ".svt" / "index.sqlite")
    assert answers(recorded) == before
    recorded.confirm("two")
    recorded("verify")


def test_a_stale_index_catches_up(recorded, tmp_path):
    index = recorded.root / ".svt" / "index.sqlite"
    old = index.read_bytes()
    recorded.confirm("two")
    recorded.run()
    after = answers(recorded)
    index.write_bytes(old)
    assert answers(recorded) == after


def test_an_index_kept_up_write_by_write_equals_one_built_afresh(recorded):
    recorded("citation", "set-page", "--id", "door", "--page", "2")
    recorded.confirm("two")
    recorded.run()
    recorded("testcase", "dispute", "--id", "one", "--by", "Otto Fictional", "--reason", "No.")
    kept_up = answers(recorded)
    shutil.rmtree(recorded.root / ".svt")
    assert answers(recorded) == kept_up


def write(ledger, name):
    with ledger.writing("party") as draft:
        draft.add(party := Party(id=name), PartyRevision(of=party.key, label=name))
    return party


def test_an_open_ledger_follows_segments_that_come_and_go(recorded):
    with Ledger(recorded.root) as ours, Ledger(recorded.root) as theirs:
        first, before = write(ours, "first"), set(recorded.segments())
        second = write(theirs, "second")
        ours.store.catch_up()
        assert ours.store.find(second.key)
        third = write(ours, "third")
        assert ours.store.find(third.key)
        assert len(ours.store.heads()) == 1

        for segment in set(recorded.segments()) - before:
            segment.unlink()
        theirs.store.catch_up()
        ours.store.catch_up()
        assert [ours.store.find(party.key) for party in (first, second, third)] == [
            first, None, None,
        ]  # fmt: skip
        write(ours, "fourth")
    recorded("verify")


def test_an_open_ledger_refuses_to_write_after_a_segment_was_changed_in_place(recorded):
    with Ledger(recorded.root) as ledger:
        write(ledger, "first")
        segment = recorded.segments()[0]
        segment.write_bytes(segment.read_bytes() + b" ")
        before = recorded.files()
        with pytest.raises(Violations, match="damaged"):
            write(ledger, "second")
    assert recorded.files() == before


def test_a_write_that_a_reader_indexes_first_is_indexed_once(recorded, monkeypatch):
    add_written, index = Index.add_written, recorded.root / ".svt" / "index.sqlite"

    def after_a_reader(store, name):
        recorded("report")
        execute(index, "create table not_rebuilt (x)")
        add_written(store, name)

    monkeypatch.setattr(Index, "add_written", after_a_reader)
    with Ledger(recorded.root) as ledger:
        assert ledger.store.find(write(ledger, "first").key)
    execute(index, "drop table not_rebuilt")


def test_verify_does_not_trust_the_index(recorded):
    execute(recorded.root / ".svt" / "index.sqlite", "delete from records")
    recorded("verify")
