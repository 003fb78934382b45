"""The SQLite file behind the index. It is only a cache, and is rebuilt after any failure."""

import contextlib
import functools
import sqlite3
import time
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

import svt_adapters
from svt.records.base import sha256

_SCHEMA = """
create table segments (id integer primary key, name text unique, digest text, stamp text,
    depth integer, ledger text, parents text, is_tip integer);
create index digests on segments (digest);
create index tips on segments (is_tip);
create table records (id integer primary key, key text unique, kind text, segment integer,
    body text);
create index kinds on records (kind);
create table topics (topic text, kind text, record integer, primary key (topic, kind, record))
    without rowid;
create table claims (key text primary key, digest text, status text, method text, intent text,
    category text, expected text, apart text, fixtures text) without rowid;
create table cells (version text, options text, claim text, outcome text, actual text,
    reason text, marks text, rules text, score text, time text,
    primary key (version, options, claim)) without rowid;
create index cells_of_claim on cells (claim);
create table register (key text primary key, entry text) without rowid
"""
TABLES = ("segments", "records", "topics", "claims", "cells", "register")
_LOCK_TIMEOUT_SECONDS = 3600
# Keys are hashes, so inserts land all over each B-tree, and are slow once those outgrow the cache.
_CACHE_KIB = 128 * 1024
_OTHERS_KEPT_SECONDS = 24 * 3600


def stamped_sources() -> list[Path]:
    """The code that computes the index's contents, and its imports. A change rebuilds the index."""
    ours, adapters = Path(__file__).parents[1], Path(svt_adapters.__file__).parent
    folders = (ours, ours / "records", ours / "ledger", adapters, adapters / "model")
    return sorted(path for folder in folders for path in folder.glob("*.py"))


@functools.cache
def _edition() -> int:
    return zlib.crc32(b"".join(path.read_bytes() for path in stamped_sources())) >> 1 or 1


def shared_path(folder: Path, segment_names: Iterable[str]) -> Path:
    """A file that only the same code, with the same segments, will use.

    Another version would empty an index while this one reads it. Old ones make way for a new one.
    """
    contents = sha256(" ".join([str(_edition()), *sorted(segment_names)]))
    path = folder / f"index-{contents[:16]}.sqlite"
    with contextlib.suppress(OSError):
        for other in () if path.exists() else folder.glob("index*.sqlite"):
            if time.time() - other.stat().st_mtime > _OTHERS_KEPT_SECONDS:
                discard(other)
    return path


def connect(path: Path | None) -> sqlite3.Connection:
    """Open the database, emptying it if other code built it. With no path it is in memory."""
    if path:
        make_private_folder(path.parent)
    database = sqlite3.connect(
        path or ":memory:", timeout=_LOCK_TIMEOUT_SECONDS, isolation_level=None
    )
    try:
        database.execute("pragma synchronous = normal")
        database.execute(f"pragma cache_size = -{_CACHE_KIB}")
        edition = _edition()
        if database.execute("pragma user_version").fetchone()[0] != edition:
            with contextlib.suppress(sqlite3.OperationalError):
                database.execute("pragma journal_mode = wal")
            with transaction(database):
                if database.execute("pragma user_version").fetchone()[0] != edition:
                    _create(database, edition)
    except sqlite3.Error:
        database.close()
        raise
    return database


def _create(database: sqlite3.Connection, edition: int) -> None:
    for table in TABLES:
        database.execute(f"drop table if exists {table}")
    for statement in _SCHEMA.split(";"):
        database.execute(statement)
    database.execute(f"pragma user_version = {edition}")


def discard(path: Path) -> None:
    for suffix in ("", "-wal", "-shm"):
        with contextlib.suppress(OSError):
            path.with_name(path.name + suffix).unlink()


@contextlib.contextmanager
def transaction(database: sqlite3.Connection) -> Iterator[None]:
    database.execute("begin immediate")
    with database:
        yield


def make_private_folder(folder: Path) -> None:
    """A folder that git ignores, whatever the repository's own rules."""
    if not (folder / ".gitignore").exists():
        folder.mkdir(exist_ok=True)
        (folder / ".gitignore").write_bytes(b"*\n")
