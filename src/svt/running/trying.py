"""Keeping the results of `svt try` as trials."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from svt.ledger import summaries
from svt.ledger.ledger import Ledger
from svt.messages import warn
from svt.records.base import Key, now, sha256
from svt.records.claims import Claim
from svt.records.judgement import Outcome
from svt.records.policy import in_force
from svt.records.results import Cell, Column, cells_of
from svt.records.standing import Status, obstacle, standing_for
from svt.records.store import Store
from svt.results.columns import ColumnResults
from svt.results.runs import JudgedRun
from svt.results.trials import FileClaim, Trial, Trials


class TrialWriter:
    """The destination of `svt try`. `store` holds the claims, which the ledger may not."""

    def __init__(self, ledger: Ledger, store: Store, claims: Sequence[Claim]) -> None:
        self.trials: list[Trial] = []
        """Those of this batch, and the earlier ones that it resumed from."""
        self.withheld: dict[Key, str] = {}
        self._kept, self._started = Trials(ledger.state), now()
        self._claims = {claim.key: claim for claim in claims}
        self._sources: dict[Key, FileClaim] = {}
        policies = in_force(store)
        for claim in claims:
            standing = standing_for(store, claim, policies)
            if standing.status is Status.MISQUOTED:
                self.withheld[claim.key] = f"withheld: {obstacle(store, standing)}"
                warn(f"{obstacle(store, standing)}, so its results are not counted")
            held = summaries.summaries(ledger.store, [claim.key])
            if claim.digest not in [summary.digest for summary in held]:
                parts = (ledger.files_of(claim), ledger.files_of(claim, twin=True))
                contents = {sha256(file): file for files in parts for file in files.values()}
                self._sources[claim.key] = FileClaim(claim, contents)

    def earlier(self, column: Column) -> Iterator[Cell]:
        results = defaultdict(list)
        for trial in self._kept.all():
            claim = self._claims.get(trial.case)
            if claim and (trial.column, trial.digest) == (column, claim.digest):
                self.trials.append(trial)
                results[claim].append(trial.result)
        for claim, found in results.items():
            yield from map(self._counted, cells_of(found, claim.case.method, claim.case.apart))

    def keep(self, runs: Sequence[JudgedRun]) -> Sequence[JudgedRun]:
        new = [Trial.of(run, self._started, self._sources.get(run.claim.key)) for run in runs]
        self._kept.add(new)
        self.trials += new
        return runs

    def counted(self, column: ColumnResults) -> ColumnResults:
        return replace(column, cells={case: self._counted(c) for case, c in column.cells.items()})

    def _counted(self, cell: Cell) -> Cell:
        if reason := self.withheld.get(cell.case):
            return Cell(cell.case, cell.column, Outcome.UNTESTED.value, reason=reason)
        return cell
