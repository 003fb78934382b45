"""The index's derived tables: each claim's status, and the result that counts in each cell.

They are computed by the pure rules when records arrive, so that a report over a large ledger only
has to read a table.
"""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple, Protocol

from svt.ledger import register
from svt.ledger.contents import TWIN
from svt.progress import Progress
from svt.records.base import Key, Record, Revision, id_in
from svt.records.claims import Apart, Case, CaseRevision, IntentRevision, cases_using
from svt.records.inherited import Adoption
from svt.records.policy import Approval, Policy, in_force
from svt.records.results import Cell, Column, cells_of, counted, results_of
from svt.records.review import AboutCase
from svt.records.runs import Execution, Verdict
from svt.records.sources import CitationRevision, DocumentRevision, QuoteCheck
from svt.records.standing import Standing, Status, standing_of
from svt.records.store import Store, current, get


class Tables(Protocol):
    """The part of the index that is needed to read the derived tables."""

    def rows(self, sql: str, *parameters: object) -> list[Any]: ...


class Summary(NamedTuple):
    """A claim in one row."""

    key: Key
    digest: str
    status: Status
    method: str
    intent: Key
    category: str | None
    expected: str | None
    apart: Apart | None
    fixtures: str
    """A line for each file: its digest, and its path in the case's folder."""

    @classmethod
    def of(cls, standing: Standing) -> "Summary":
        claim, case = standing.claim, standing.claim.case
        twin = (f"{fixture.sha256}  {TWIN}/{fixture.name}" for fixture in case.twin_fixtures)
        return cls(
            claim.key,
            claim.digest,
            standing.status,
            case.method,
            case.intent,
            case.category,
            case.expected,
            case.apart,
            "\n".join([*case.files, *twin]),
        )

    @property
    def id(self) -> str:
        return id_in(self.key)


def summaries(index: Tables, keys: Iterable[Key] | None = None) -> list[Summary]:
    """The summaries of these cases, or of all cases, sorted by id."""
    if keys is None:
        rows = index.rows("select * from claims order by key")
    else:
        sql = "select * from claims where key = ?"
        rows = [row for key in sorted(keys) for row in index.rows(sql, key)]
    return [
        Summary(
            key,
            digest,
            Status(status),
            method,
            intent,
            category,
            expected,
            apart and Apart(apart),
            files,
        )
        for key, digest, status, method, intent, category, expected, apart, files in rows
    ]


def cells(index: Tables, *, column: Column | None = None, case: Key | None = None) -> list[Cell]:
    """The results that count, in one column, of one case, or all."""
    sql = (
        "select version, options, claim, outcome, actual, reason, marks, rules, score, method, time"
        " from cells join claims on claims.key = claim"
    )
    if column:
        rows = index.rows(f"{sql} where version = ? and options = ?", *column)
    else:
        rows = index.rows(f"{sql} where claim = ?", case) if case else index.rows(sql)
    return [
        Cell(key, Column(version, options), outcome, actual, reason, _split(marks), *rest)
        for version, options, key, outcome, actual, reason, marks, *rest in rows
    ]


def _split(marks: str) -> tuple[str, ...]:
    return tuple(marks.split(",")) if marks else ()


def columns(index: Tables) -> list[Column]:
    """The columns in which some result counts."""
    return [Column(*row) for row in index.rows("select distinct version, options from cells")]


def tallies(index: Tables) -> dict[Column, Counter[str]]:
    """The number of cells with each outcome, by column."""
    counts: dict[Column, Counter[str]] = defaultdict(Counter)
    sql = "select version, options, outcome, marks, count(*) from cells group by 1, 2, 3, 4"
    for version, options, outcome, marks, count in index.rows(sql):
        cell = Cell("", Column(version, options), outcome, marks=_split(marks))
        counts[cell.column][cell.counted_as] += count
    return dict(counts)


class Summaries:
    """Tracks the claims and cells that new records affect, and recomputes only those."""

    def __init__(self, store: Store, database: sqlite3.Connection) -> None:
        self._store = store
        self._database = database
        self._cases: set[Key] = set()
        self._cells: dict[Key, set[Key]] = defaultdict(set)
        self._shared: set[Key] = set()
        self._sources: dict[Key, type[Revision]] = {}
        self._policy_changed = False

    def note(self, records: Iterable[Record]) -> None:
        for record in records:
            if isinstance(record, Verdict) and record.supersedes:
                record = get(self._store, record.execution, Execution)
            match record:
                case Execution():
                    self._cells[record.case].add(record.version)
                case AboutCase() | Adoption():
                    self._cases.add(record.case)
                case CaseRevision():
                    self._cases.add(record.of)
                case IntentRevision():
                    self._shared.add(record.of)
                case QuoteCheck():
                    self._shared.add(record.citation)
                case CitationRevision() | DocumentRevision():
                    self._shared.add(record.of)
                    self._sources[record.of] = type(record)
                case Policy() | Approval():
                    self._policy_changed = True

    def renew(self, progress: Progress) -> None:
        store = self._store
        for key, kind in self._sources.items():
            entry = register.entry(current(store, key, kind))
            self._database.execute("replace into register values (?, ?)", (key, entry))
        whole = self._cases.union(*(cases_using(store, key) for key in self._shared))
        if self._policy_changed:
            whole |= {case.key for case in store.every(Case)}
        policies = in_force(store)
        touched = sorted(whole | self._cells.keys())
        for done, case in enumerate(touched, 1):
            standing = standing_of(store, case, policies)
            if case in whole:
                self._renew_claim(standing)
            for version in [None] if case in whole else self._cells[case]:
                results = counted(standing, results_of(store, case, version))
                stated = standing.claim.case
                self._store_cells(cells_of(results, stated.method, stated.apart))
            if done % 200 == 0 or done == len(touched):
                progress("indexing claims", done, len(touched))

    def _renew_claim(self, standing: Standing) -> None:
        row = Summary.of(standing)
        self._database.execute("replace into claims values (?, ?, ?, ?, ?, ?, ?, ?, ?)", row)
        self._database.execute("delete from cells where claim = ?", (row.key,))

    def _store_cells(self, new_cells: Iterable[Cell]) -> None:
        rows = [
            (*column, case, outcome, actual, reason, ",".join(marks), rules, score, time)
            for case, column, outcome, actual, reason, marks, rules, score, _, time in new_cells
        ]
        self._database.executemany("replace into cells values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)


def confirmed_cases(index: Tables) -> set[Key]:
    return {summary.key for summary in summaries(index) if summary.status is Status.CONFIRMED}
