"""The index: every record by key and topic, and where each claim stands, kept up to date.

It is a cache of the segments, and checks that it matches them before it answers a query.
"""

import contextlib
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from svt.ledger import database, segments
from svt.ledger.faults import Fault, Violations
from svt.ledger.summaries import Summaries
from svt.progress import Progress, quietly
from svt.records.base import Key, R, Record
from svt.records.inherited import Inherited
from svt.records.kinds import KINDS

T = TypeVar("T")

_MAX_DECODED = 30_000
_IN_ORDER = "join segments s on s.id = r.segment {} order by s.depth, s.name, r.id"


_KIND_LISTS: dict[type[Record], str] = {}


def _kinds(kind: type[Record]) -> str:
    """The kinds that a class covers, as an SQL list."""
    if kind not in _KIND_LISTS:
        covered = [other.KIND for other in (*KINDS.values(), Inherited) if issubclass(other, kind)]
        _KIND_LISTS[kind] = ", ".join(f"'{other}'" for other in covered)
    return _KIND_LISTS[kind]


class Index:
    """A `Store`. With no path, or none that can be used, it lives in memory."""

    def __init__(
        self, source: segments.Source, path: Path | None, progress: Progress = quietly
    ) -> None:
        self._source = source
        self._path = path
        self._progress = progress
        self._database: sqlite3.Connection | None = None
        self._decoded: dict[Key, Record] = {}
        self._seen: dict[str, str] = {}
        self._in_guard = False
        self._answered: dict[object, list[Any]] | None = None
        self.recheck()

    def close(self) -> None:
        if self._database:
            self._database.close()
        self._database = None

    def catch_up(self) -> None:
        """Follow the segments that came or went. Only their names are compared."""
        indexed = {name for (name,) in self.rows("select name from segments")}
        if not indexed == self._seen.keys() == set(self._source.names()):
            self.recheck()

    def recheck(self) -> None:
        """Catch up, and also notice a file that was changed in place."""
        self._guarded(self._recheck)

    def add_written(self, name: str) -> None:
        """Catch up with the one segment that was just written, without listing all the others."""
        self._guarded(lambda: self._add_written(name))

    @contextlib.contextmanager
    def snapshot(self) -> Iterator[None]:
        """For a long read: others' writes stay unseen, and a repeated query is answered at once."""
        self.rows("begin")
        self._answered = {}
        try:
            yield
        finally:
            self._answered = None
            if self._database:
                self._database.rollback()

    def find(self, key: Key) -> Record | None:
        if key in self._decoded:
            return self._decoded[key]
        records = self._records("select key, kind, body from records where key = ?", key)
        return records[0] if records else None

    def about(self, topic: str, kind: type[R]) -> Sequence[R]:
        return self._records(
            "select r.key, r.kind, r.body from topics t cross join records r on r.id = t.record "
            + _IN_ORDER.format(f"where t.topic = ? and t.kind in ({_kinds(kind)})"),
            topic,
        )

    def every(self, kind: type[R]) -> Sequence[R]:
        return self._records(
            "select r.key, r.kind, r.body from records r "
            + _IN_ORDER.format(f"where r.kind in ({_kinds(kind)})")
        )

    def text_of(self, key: Key) -> str | None:
        """A record's Turtle text."""
        rows = self.rows("select body from records where key = ?", key)
        return rows[0][0] if rows else None

    def segment_of(self, key: Key) -> str:
        """The name of the first segment that holds a record."""
        sql = "select s.name from records r " + _IN_ORDER.format("where r.key = ?")
        return str(self.rows(sql, key)[0][0])

    def heads(self) -> list[str]:
        """The digests of the segments that no other follows."""
        tips = self.rows("select digest from segments where is_tip = 1")
        return sorted({digest for (digest,) in tips})

    def descendants(self, segment: str) -> set[str]:
        """The names of the segments that have this one as an ancestor."""
        digests, names = {segments.digest_in(segment)}, set()
        for name, parents in self.rows("select name, parents from segments order by depth"):
            if digests.intersection(parents.split()):
                digests.add(segments.digest_in(name))
                names.add(name)
        return names

    def ledger_id(self) -> str | None:
        rows = self.rows("select ledger from segments limit 1")
        return rows[0][0] if rows else None

    def rows(self, sql: str, *parameters: object) -> list[Any]:
        return self._guarded(lambda: self._open.execute(sql, parameters).fetchall())

    @property
    def _open(self) -> sqlite3.Connection:
        if self._database is None:
            try:
                self._database = database.connect(self._path)
            except OSError as error:
                raise sqlite3.OperationalError(error) from error
        return self._database

    def _guarded(self, action: Callable[[], T]) -> T:
        """If the database fails, rebuild it. If that fails too, keep it in memory."""
        if self._in_guard:
            return action()
        self._in_guard = True
        try:
            for path in (self._path, None):
                try:
                    if self._database is None:
                        self._recheck()
                    return action()
                except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
                    self.close()
                    self._decoded.clear()
                    if path and not isinstance(error, sqlite3.OperationalError):
                        database.discard(path)
                    else:
                        self._path = None
            self._recheck()
            return action()
        finally:
            self._in_guard = False

    def _records(self, sql: str, *parameters: object) -> list[Any]:
        answered = {} if self._answered is None else self._answered
        if (records := answered.get((sql, parameters))) is None:
            if len(answered) > _MAX_DECODED:
                answered.clear()
            records = answered[sql, parameters] = self._guarded(
                lambda: [self._decode(*row) for row in self.rows(sql, *parameters)]
            )
        return records

    def _decode(self, key: Key, kind: str, body: str) -> Record:
        if key not in self._decoded:
            try:
                self._remember(segments.read_block(body, inherited=kind == Inherited.KIND), key)
            except ValueError as error:
                raise sqlite3.DatabaseError(error) from error
        return self._decoded[key]

    def _remember(self, record: Record, key: Key) -> None:
        if len(self._decoded) > _MAX_DECODED:
            self._decoded.clear()
        self._decoded[key] = record

    def _indexed(self) -> dict[str, str]:
        return dict(self.rows("select name, stamp from segments"))

    def _listing(self) -> dict[str, str]:
        return {name: self._source.stamp(name) for name in self._source.names()}

    def _recheck(self) -> None:
        listing = self._listing()
        if not self._seen.items() <= listing.items():
            self._decoded.clear()
        self._seen = listing
        if self._indexed() == listing:
            return
        with database.transaction(self._open):
            indexed = self._indexed()
            listing = self._listing()
            if not indexed.items() <= listing.items():
                indexed = {}
                self._decoded.clear()
                for table in database.TABLES:
                    self._open.execute(f"delete from {table}")
            self._add_segments({name: listing[name] for name in listing.keys() - indexed.keys()})

    def _add_written(self, name: str) -> None:
        self._seen[name] = stamp = self._source.stamp(name)
        with database.transaction(self._open):
            # A reader takes no lock, and may have indexed it already.
            if not self.rows("select 1 from segments where name = ?", name):
                self._add_segments({name: stamp})

    def _depth_of(self, digest: str) -> int | None:
        rows = self.rows("select depth from segments where digest = ?", digest)
        return rows[0][0] if rows else None

    def _add_segments(self, new: Mapping[str, str]) -> None:
        reader = segments.SegmentReader(self._source)
        order, faults = segments.arrange(reader, new, self._depth_of, self.ledger_id())
        _refuse_if(faults)
        summaries = Summaries(self, self._open)
        for done, (depth, name) in enumerate(order, 1):
            self._progress("indexing", done, len(order))
            segment = reader.segment(name)
            ledger, parents = segment.header.ledger, segment.header.parents
            self._open.executemany(
                "update segments set is_tip = 0 where digest = ?", [(p,) for p in parents]
            )
            added = self._open.execute(
                "insert into segments values (null, ?, ?, ?, ?, ?, ?, 1)",
                (name, segments.digest_in(name), new[name], depth, ledger, " ".join(parents)),
            )
            summaries.note(self._insert(segment, added.lastrowid, depth))
        summaries.renew(self._progress)

    def _insert(
        self, segment: segments.Segment, number: int | None, depth: int
    ) -> Iterable[Record]:
        try:
            read = [segment.read(block) for block in segment.blocks]
        except ValueError as error:
            _refuse_if([Fault("RecordRule", segments.path_of(segment.name), str(error))])
        blocks = {record.key: block for record, block in zip(read, segment.blocks, strict=True)}
        execute = self._open.execute
        topics = []
        for record in segments.in_order(read):
            row = (record.key, record.KIND, number, blocks[record.key])
            added = execute("insert or ignore into records values (null, ?, ?, ?, ?)", row)
            if added.rowcount:
                topics += [(topic, record.KIND, added.lastrowid) for topic in set(record.topics)]
                self._remember(record, record.key)
            else:
                # Both sides of a merge wrote it. Its place must not depend on which came first.
                execute(
                    "update records set segment = ? where key = ? and (?, ?) <"
                    " (select depth, name from segments where id = records.segment)",
                    (number, record.key, depth, segment.name),
                )
        self._open.executemany("insert into topics values (?, ?, ?)", topics)
        return read


def _refuse_if(faults: Sequence[Fault]) -> None:
    if faults:
        raise Violations("the ledger is damaged", faults, "restore it from git; see: svt verify")
