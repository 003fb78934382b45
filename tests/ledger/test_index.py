"""The index is a cache: whatever becomes of it, the answers stay."""

import os
import shutil
import sqlite3

import pytest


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


def test_verify_does_not_trust_the_index(recorded):
    execute(recorded.root / ".svt" / "index.sqlite", "delete from records")
    recorded("verify")
