"""What a report is about: some claims, some columns, and either recorded or trial results."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from svt.errors import Refusal
from svt.ledger import summaries
from svt.ledger.ledger import Ledger
from svt.ledger.selection import Selection
from svt.ledger.summaries import Summary
from svt.records.base import Key
from svt.records.claims import Apart, Claim, claim_of
from svt.records.ids import slug
from svt.records.judgement import Outcome
from svt.records.policy import Policy, in_force
from svt.records.results import Cell, Column, Result, marks_for
from svt.records.standing import Standing, standing_for
from svt.records.store import named
from svt.records.tools import STABLE, Implementation, PinnedVersion, select_version, version_order
from svt.results.sources import ColumnLabel, RecordedResults, ResultSource, TrialResults

TRIAL_NOTICE = "trial, unconfirmed"


@dataclass(frozen=True)
class Scope:
    ledger: Ledger
    selection: Selection = field(default_factory=Selection)
    implementation: str | None = None
    stable_only: bool = False
    trial: bool = False
    hides_other_tools: bool = False
    """For a vendor's own copy: also leave out what its `implementation` did with other tools."""
    _claims: dict[Key, Claim] = field(default_factory=dict, init=False, compare=False)
    _standings: dict[Key, Standing] = field(default_factory=dict, init=False, compare=False)

    @cached_property
    def source(self) -> ResultSource:
        return TrialResults(self.ledger) if self.trial else RecordedResults(self.ledger)

    @property
    def _is_all_indexed(self) -> bool:
        """Whether the index's tables hold exactly the results that count, which is much quicker."""
        return not (self.trial or self.selection or self.damaged)

    @cached_property
    def claims(self) -> list[Summary]:
        """All selected claims, including those that are not counted."""
        tried = [Summary.of(self.standing(case)) for case in self._file_claims]
        return self.selection.choose(self.ledger.store, tried)

    @cached_property
    def live(self) -> list[Summary]:
        return [e for e in self.claims if e.status.is_live and e.key not in self.damaged]

    @cached_property
    def damaged(self) -> dict[Key, Refusal]:
        """The claims whose files were edited or lost. Their results are withheld."""
        live = (summary for summary in self.claims if summary.status.is_live)
        return {
            summary.key: damage for summary in live if (damage := self.ledger.damage_to(summary))
        }

    def one_claim(self) -> Summary:
        if len(self.claims) > 1:
            raise Refusal(f"{self.selection.cases[0]!r} names several test cases", "give one id")
        return self.claims[0]

    def claim(self, case: Key) -> Claim:
        if case not in self._claims:
            self._claims[case] = self._file_claims.get(case) or claim_of(self.ledger.store, case)
        return self._claims[case]

    def is_from_file(self, case: Key) -> bool:
        return case in self._file_claims

    def standing(self, case: Key) -> Standing:
        if case not in self._standings:
            claim = self.claim(case)
            self._standings[case] = standing_for(self.ledger.store, claim, self._policies)
        return self._standings[case]

    @cached_property
    def _policies(self) -> list[Policy]:
        return in_force(self.ledger.store)

    @cached_property
    def _file_claims(self) -> dict[Key, Claim]:
        found = self.source.file_claims({slug(case) for case in self.selection.cases})
        for claim in found.values():
            self.ledger.contents.unwritten |= claim.contents
        return {case: file_claim.claim for case, file_claim in found.items()}

    @cached_property
    def _all_headings(self) -> dict[Column, ColumnLabel]:
        return {label.column: label for label in self.source.headings()}

    @cached_property
    def _versions(self) -> dict[Key, PinnedVersion]:
        return {label.version.key: label.version for label in self._all_headings.values()}

    def _label(self, column: Column) -> ColumnLabel:
        return ColumnLabel(self._versions[column.version], column.options)

    def shows(self, label: ColumnLabel) -> bool:
        if self.stable_only and not label.version.stable:
            return False
        if self.implementation is None:
            return True
        name = slug(self.implementation)
        if self.hides_other_tools:
            return label.implementations == {name}
        return label.version.implementation == name

    @cached_property
    def headings(self) -> list[ColumnLabel]:
        """Every version of the ledger, and each other column that has a result."""
        found = [label for label in self._all_headings.values() if self.shows(label)]
        if self.implementation is not None and not found:
            tools = {version.implementation for version in self._versions.values()}
            if slug(self.implementation) not in tools:
                named(self.ledger.store, Implementation, self.implementation)
        return sorted(found, key=lambda label: (version_order(label.version), label.options))

    @cached_property
    def tested(self) -> list[ColumnLabel]:
        """The columns that have a result."""
        return [label for label in self.headings if self._tallies[label.column]]

    def heading_of(self, result: Result) -> ColumnLabel:
        return self._label(result.column)

    def heading(
        self, implementation: str, version: str, given: Mapping[str, str] | None = None
    ) -> ColumnLabel:
        """The column of a version, with the tool's options `given`."""
        options = " ".join(f"{key}={value}" for key, value in (given or {}).items())
        name = slug(implementation)
        among = {
            e.version.key: e.version for e in self.headings if e.version.implementation == name
        }
        if not among and self.trial:
            hint = f"try it: svt try --all --implementation {name}"
            raise Refusal(f"there is no trial of {implementation!r}", hint)
        if not among:
            named(self.ledger.store, Implementation, implementation)
        builds = list(among.values())
        if version == STABLE and len(builds) == 1 and not builds[0].commit:
            return ColumnLabel(builds[0], options)
        return ColumnLabel(select_version(builds, name, version), options)

    @cached_property
    def cells(self) -> dict[tuple[Key, Column], Cell]:
        """The results that count. A claim and column that are absent are untested."""
        live = {summary.key for summary in self.live}
        if self._is_all_indexed:
            found = summaries.cells(self.ledger.store)
        else:
            found = [cell for summary in self.live for cell in self.source.cells(summary)]
        columns = {label.column for label in self.headings}
        return {(c.case, c.column): c for c in found if c.case in live and c.column in columns}

    def cells_in(self, column: Column) -> dict[Key, Cell]:
        """One column's cells, without reading the others."""
        if not self._is_all_indexed:
            return {case: cell for (case, each), cell in self.cells.items() if each == column}
        return {cell.case: cell for cell in summaries.cells(self.ledger.store, column=column)}

    def cells_of_all_tools(self, case: Key) -> list[tuple[str, Cell]]:
        """A claim's results with their implementations, including those that are filtered out."""
        cells = self.source.cells(Summary.of(self.standing(case)))
        return [(self._versions[cell.column.version].implementation, cell) for cell in cells]

    def row(self, case: Key) -> list[Cell]:
        """A claim's cell in each tested column."""
        cells = self.cells
        return [cells.get((case, c)) or self.cell(case, c) for c in self._tested_columns]

    @cached_property
    def _tested_columns(self) -> list[Column]:
        return [label.column for label in self.tested]

    def cell(self, case: Key, column: Column) -> Cell:
        if found := self.cells.get((case, column)):
            return found
        return Cell(case, column, Outcome.UNTESTED.value, marks=marks_for(self._apart.get(case)))

    @cached_property
    def _apart(self) -> dict[Key, Apart]:
        return {summary.key: summary.apart for summary in self.live if summary.apart}

    def outcome_counts(self, headings: Sequence[ColumnLabel] | None = None) -> dict[str, int]:
        """One result for each live claim in each column; by default, each version's own.

        Each kind of claim that is counted apart has keys of its own, if there is such a claim.
        """
        if headings is None:
            headings = [label for label in self.headings if not label.options]
        counts = sum((self._tallies[label.column] for label in headings), Counter[str]())
        groups = [(len(self.live) - len(self._apart), [outcome.value for outcome in Outcome])]
        apart = Counter(self._apart.values())
        groups += ((apart[kind], [*map(kind.qualify, Outcome)]) for kind in Apart if apart[kind])
        totals: dict[str, int] = {}
        for claims, (*tested, untested) in groups:
            totals |= {key: counts[key] for key in tested}
            totals[untested] = claims * len(headings) - sum(counts[key] for key in tested)
        return totals

    @cached_property
    def _tallies(self) -> dict[Column, Counter[str]]:
        tallies: dict[Column, Counter[str]] = defaultdict(Counter)
        if not self._is_all_indexed:
            for cell in self.cells.values():
                tallies[cell.column][cell.counted_as] += 1
        else:
            for column, counts in summaries.tallies(self.ledger.store).items():
                tallies[column].update(counts)
        return tallies

    def results(self, case: Key) -> list[Result]:
        """Under any digest, in the scope's columns."""
        results = self.source.results(case)
        return [r for r in results if self.shows(self._label(r.column))]

    def counted(self, case: Key, results: Sequence[Result]) -> list[Result]:
        """Those of a case's results that count."""
        return [] if case in self.damaged else self.source.counted(self.standing(case), results)

    def counted_in(self, case: Key, column: Column) -> list[Result]:
        """The results behind one cell, without reading the others."""
        results = self.source.results(case, column.version)
        return self.counted(case, [result for result in results if result.column == column])

    def uncounted(self, case: Key) -> list[Result]:
        """The results that do not count, because the claim was revised or is in doubt."""
        if case not in self.damaged and self.source.all_count(self.standing(case)):
            return []
        results = self.results(case)
        keys = {result.key for result in self.counted(case, results)}
        return [result for result in results if result.key not in keys]
