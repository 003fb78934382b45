"""The results in one column: what a matrix, a baseline and a CI report are made from."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from svt.methods.steps import Step
from svt.records.base import Key, id_in, sha256
from svt.records.changes import Change, change
from svt.records.claims import RULE_CHECK, Apart, Fixture
from svt.records.results import Cell, Result, cells_of
from svt.records.runs import Setup, Verdict
from svt.records.tools import version_order
from svt.results.runs import JudgedRun
from svt.results.scope import Scope
from svt.results.sources import ColumnLabel, Exchange


@dataclass(frozen=True)
class ColumnResults:
    """`digests` holds each case's claim digest.

    `witnesses` and `libraries` are the models and the library exports that its rule checks rest on.
    """

    heading: ColumnLabel
    cells: Mapping[Key, Cell]
    digests: Mapping[Key, str]
    tool_digest: str | None = None
    witnesses: frozenset[str] = frozenset()
    libraries: frozenset[str] = frozenset()

    @property
    def tally(self) -> Counter[str]:
        return Counter(cell.counted_as for cell in self.cells.values())


def columns_of_scope(scope: Scope) -> list[ColumnResults]:
    """Every live claim is in every column, if only as untested."""
    digests = {summary.key: summary.digest for summary in scope.live}
    return [
        ColumnResults(
            heading, {case: scope.cell(case, heading.column) for case in digests}, digests
        )
        for heading in scope.tested
    ]


def with_binaries(scope: Scope, columns: Iterable[ColumnResults]) -> list[ColumnResults]:
    seen = binaries_by_version(scope)
    return [replace(s, tool_digest=" ".join(sorted(seen[s.heading.version.key]))) for s in columns]


def binaries_by_version(scope: Scope) -> dict[Key, set[str]]:
    """The digests of the binaries that ran: one for each platform and route."""
    seen: dict[Key, set[str]] = defaultdict(set)
    if scope.trial:
        results = (r for e in scope.live for r in scope.results(e.key) if r.digest == e.digest)
        setups = [
            exchange.setup for result in results for exchange in scope.source.exchanges(result)
        ]
    else:
        setups = [*scope.ledger.store.every(Setup)]
    for setup in filter(None, setups):
        seen[setup.version].update([setup.tool_digest] if setup.is_pinned else [])
    return seen


def with_witnesses(scope: Scope, column: ColumnResults) -> ColumnResults:
    results = [
        result
        for case, cell in column.cells.items()
        if cell.method == RULE_CHECK
        for result in scope.results(case)
        if (result.column, result.digest) == (cell.column, column.digests[case])
    ]
    return _resting_on(column, [(r.verdict, scope.source.exchanges(r)) for r in results])


def _resting_on(
    column: ColumnResults, runs: Sequence[tuple[Verdict, Sequence[Step | Exchange]]]
) -> ColumnResults:
    models = {model for _, steps in runs for step in steps for model in step.witness.items()}
    return replace(
        column,
        witnesses=frozenset(str(Fixture(name, sha256(text))) for name, text in models),
        libraries=frozenset(verdict.library for verdict, _ in runs if verdict.library),
    )


def columns_of_batch(runs: Iterable[JudgedRun]) -> list[ColumnResults]:
    """What one batch found. Repeats of a claim make one cell, as they do in the ledger."""
    results: dict[ColumnLabel, dict[Key, list[Result]]] = defaultdict(lambda: defaultdict(list))
    claims, binaries, evidence = {}, {}, defaultdict(list)
    for run in runs:
        claim, raw = run.claim, run.raw
        heading = ColumnLabel(raw.target.version, raw.target.column.options)
        results[heading][claim.key].append(run.as_result("", ""))
        claims[claim.key] = claim
        binaries[heading] = raw.steps[0].setup.tool_digest
        evidence[heading].append((run.verdict, raw.steps))

    def cell(heading: ColumnLabel, case: Key) -> Cell:
        stated = claims[case].case
        return cells_of(results[heading][case], stated.method, stated.apart)[0]

    digests = {case: claim.digest for case, claim in claims.items()}
    columns = [
        ColumnResults(h, {k: cell(h, k) for k in sorted(results[h])}, digests, binaries[h])
        for h in sorted(results, key=lambda label: (version_order(label.version), label.options))
    ]
    return [_resting_on(column, evidence[column.heading]) for column in columns]


def joined(columns: Iterable[ColumnResults]) -> list[ColumnResults]:
    """Merges the results that belong to the same column."""
    whole: dict[ColumnLabel, ColumnResults] = {}
    for column in columns:
        before = whole.get(column.heading, column)
        cells = dict(sorted({**before.cells, **column.cells}.items()))
        digests = {**before.digests, **column.digests}
        whole[column.heading] = replace(
            column,
            cells=cells,
            digests=digests,
            witnesses=before.witnesses | column.witnesses,
            libraries=before.libraries | column.libraries,
        )
    return list(whole.values())


class Difference(NamedTuple):
    kind: Change
    testcase: str
    heading: ColumnLabel
    before: Cell | None
    after: Cell | None
    issue: str | None = None

    @property
    def is_one_sided(self) -> bool:
        return self.kind in (Change.NEW, Change.UNTESTED)

    @property
    def apart(self) -> Apart | None:
        return next((cell.apart for cell in (self.after, self.before) if cell and cell.apart), None)


def differences(
    before: Mapping[Key, Cell], after: Mapping[Key, Cell], heading: ColumnLabel
) -> list[Difference]:
    """Regressions first."""
    found = [
        Difference(kind, id_in(case), heading, before.get(case), after.get(case))
        for case in sorted({*before, *after})
        if (kind := change(before.get(case), after.get(case)))
    ]
    return sorted(found, key=lambda difference: list(Change).index(difference.kind))
