"""Where results come from: the ledger's runs, or the kept trials. Reports treat both alike."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple, Protocol

from svt.ledger import summaries
from svt.ledger.ledger import Ledger
from svt.ledger.summaries import Summary
from svt.methods.steps import Step
from svt.records.base import Key, id_in
from svt.records.claims import Fixture
from svt.records.inherited import Adoption, inherited
from svt.records.results import Cell, Column, Result, cells_of, counted, results_of
from svt.records.review import Confirmation
from svt.records.runs import Execution, Invocation, Remark, Setup
from svt.records.standing import Standing, Status
from svt.records.store import get
from svt.records.tools import PinnedVersion, versions
from svt.results.stored import stored_steps
from svt.results.trials import FileClaim, Trial, Trials
from svt_adapters.protocol import Output


class ColumnLabel(NamedTuple):
    """A column of results, and its name in reports."""

    version: PinnedVersion
    options: str = ""

    @property
    def column(self) -> Column:
        return Column(self.version.key, self.options)

    @property
    def short(self) -> str:
        return f"{self.version.short} {self.options}".strip()

    @property
    def implementations(self) -> set[str]:
        """Its own, and those that its models were carried through."""
        through = re.search(r"\bthrough=(\S+)", self.options)
        builds = through[1].split(",") if through else []
        return {self.version.implementation, *(build.partition("@")[0] for build in builds)}

    def __str__(self) -> str:
        return f"{self.version.implementation} {self.short}"


class Exchange(NamedTuple):
    """One step of a result, as a reader sees it. An inherited one has no setup.

    A step with `witness` files is shared by many results. No report reads `output.saved`.
    """

    role: str
    output: Output
    setup: Setup | None
    witness: Mapping[str, bytes] = {}


class ResultSource(Protocol):
    def headings(self) -> list[ColumnLabel]:
        """The columns that a report may have."""

    def cells(self, claim: Summary) -> list[Cell]:
        """The results that count for a claim as it stands."""

    def results(self, case: Key, version: Key | None = None) -> list[Result]:
        """Every result of a case, under any digest."""

    def counted(self, standing: Standing, results: Sequence[Result]) -> list[Result]:
        """Those of a case's results that count."""

    def all_count(self, standing: Standing) -> bool:
        """True only if it is plain, without reading a case's results, that they all count."""

    def may_have_remarks(self, case: Key) -> bool:
        """False only if no person has added anything to any of its runs."""

    def exchanges(self, result: Result) -> list[Exchange]: ...

    def steps(self, result: Result) -> Sequence[Step]:
        """In full, with their observations, which is slow. An inherited result has none."""

    def file_claims(self, by_id: Collection[str]) -> dict[Key, FileClaim]:
        """The claims that have results and that the ledger lacks."""


class RecordedResults:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger, self._store = ledger, ledger.store
        self._shared: dict[Key, tuple[int, Exchange]] = {}

    def headings(self) -> list[ColumnLabel]:
        known = {version.key: version for version in versions(self._store)}
        others = [column for column in summaries.columns(self._store) if column.options]
        return [*map(ColumnLabel, known.values()), *(ColumnLabel(known[v], o) for v, o in others)]

    def cells(self, claim: Summary) -> list[Cell]:
        return summaries.cells(self._store, case=claim.key)

    def results(self, case: Key, version: Key | None = None) -> list[Result]:
        return results_of(self._store, case, version)

    def counted(self, standing: Standing, results: Sequence[Result]) -> list[Result]:
        return counted(standing, results)

    def all_count(self, standing: Standing) -> bool:
        # Each of our runs has the digest of some confirmation.
        claim = standing.claim
        digests = {act.digest for act in self._store.about(claim.key, Confirmation)}
        is_confirmed = standing.status is Status.CONFIRMED
        return is_confirmed and digests == {claim.digest} and not self._is_inherited(claim.key)

    def may_have_remarks(self, case: Key) -> bool:
        return case in self._remarked or self._is_inherited(case)

    def _is_inherited(self, case: Key) -> bool:
        return bool(self._store.about(case, Adoption))

    @cached_property
    def _remarked(self) -> set[Key]:
        runs = (self._store.find(remark.run) for remark in self._store.every(Remark))
        return {run.case for run in runs if isinstance(run, Execution)}

    def exchanges(self, result: Result) -> list[Exchange]:
        store = self._store
        if not result.is_inherited:
            steps = map(self._exchange, get(store, result.key, Execution).invocations)
            return [exchange for _, exchange in sorted(steps, key=lambda step: step[0])]
        old = inherited(store, inherited(store, result.key)["svt:hasInvocation"])
        said = (old["svt:stdout"].encode(), old["svt:stderr"].encode())
        output = Output(old["svt:command"], int(old.one("svt:exitCode") or 0), *said)
        return [Exchange("model", output, None)]

    def steps(self, result: Result) -> Sequence[Step]:
        if result.is_inherited:
            return []
        return stored_steps(self._ledger, get(self._store, result.key, Execution))

    def _exchange(self, key: Key) -> tuple[int, Exchange]:
        """With its order. The saved file and the observation, which may be huge, are not read."""
        if key in self._shared:
            return self._shared[key]
        step, blob = get(self._store, key, Invocation), self._ledger.contents.blob
        streams = ((step.stdout, step.stdout_blob), (step.stderr, step.stderr_blob))
        said = (blob(digest) if digest else (text or "").encode() for text, digest in streams)
        witness = {name: blob(digest) for name, digest in map(Fixture.parse, step.witness)}
        output = Output(step.command, step.exit_code, *said)
        exchange = Exchange(step.role, output, get(self._store, step.setup, Setup), witness)
        if witness:
            self._shared[key] = step.order, exchange
        return step.order, exchange

    def file_claims(self, by_id: Collection[str]) -> dict[Key, FileClaim]:
        return {}


class TrialResults:
    def __init__(self, ledger: Ledger) -> None:
        self._store = ledger.store
        self._trials: dict[Key, list[Trial]] = defaultdict(list)
        self._results: dict[Key, list[Result]] = defaultdict(list)
        for trial in Trials(ledger.state).all():
            self._trials[trial.case].append(trial)
            self._results[trial.case].append(trial.result)

    def headings(self) -> list[ColumnLabel]:
        known = {version.key: version for version in versions(self._store)}
        tried = {t.column: t.version for trials in self._trials.values() for t in trials}
        return [ColumnLabel(known.get(v.key, v), column.options) for column, v in tried.items()]

    def cells(self, claim: Summary) -> list[Cell]:
        current = [result for result in self.results(claim.key) if result.digest == claim.digest]
        return cells_of(current, claim.method, claim.apart)

    def results(self, case: Key, version: Key | None = None) -> list[Result]:
        return [r for r in self._results.get(case, ()) if version in (None, r.column.version)]

    def counted(self, standing: Standing, results: Sequence[Result]) -> list[Result]:
        is_live, digest = standing.status.is_live, standing.claim.digest
        return [result for result in results if is_live and result.digest == digest]

    def all_count(self, standing: Standing) -> bool:
        return False

    def may_have_remarks(self, case: Key) -> bool:
        return False

    def exchanges(self, result: Result) -> list[Exchange]:
        return _exchanges(self.steps(result))

    def steps(self, result: Result) -> Sequence[Step]:
        pairs = zip(self._trials[result.case], self._results[result.case], strict=True)
        return next(trial.steps for trial, each in pairs if each.key == result.key)

    def file_claims(self, by_id: Collection[str]) -> dict[Key, FileClaim]:
        """A draft hides trials of the ledger's own claim only if it is asked for `by_id`."""
        found = {}
        for case, trials in self._trials.items():
            last = max(trials, key=lambda trial: trial.batch)
            held = [summary.digest for summary in summaries.summaries(self._store, [case])]
            hides = any(trial.digest in held for trial in trials) and id_in(case) not in by_id
            if last.source and last.digest not in held and not hides:
                found[case] = last.source
        return found


def _exchanges(steps: Iterable[Step]) -> list[Exchange]:
    return [Exchange(step.role, step.output, step.setup, step.witness) for step in steps]
