"""What a report is about: some claims, some columns, and either recorded or trial results."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from svt.errors import Refusal
from svt.ledger import summaries
from svt.ledger.ledger import Ledger
from svt.ledger.selection import Selection
from svt.ledger.summaries import Summary
from svt.records.base import Key, id_in
from svt.records.claims import Claim, claim_of
from svt.records.ids import slug
from svt.records.inherited import inherited
from svt.records.judgement import Outcome
from svt.records.results import Cell, Column, Mark, Result, cells_of, contested, results_of
from svt.records.runs import Execution, Setup
from svt.records.standing import Standing, standing_for
from svt.records.store import get, named
from svt.records.tools import (
    STABLE,
    Implementation,
    PinnedVersion,
    select_version,
    version_order,
    versions,
)
from svt.results.stored import stored_steps
from svt.results.trials import Trial, Trials
from svt_adapters.protocol import Output

TRIAL_NOTICE = "trial, unconfirmed"


class Heading(NamedTuple):
    """A column, with what it is called."""

    version: PinnedVersion
    options: str = ""

    @property
    def column(self) -> Column:
        return Column(self.version.key, self.options)

    @property
    def short(self) -> str:
        return f"{self.version.short} {self.options}".strip()

    def __str__(self) -> str:
        return f"{self.version.implementation} {self.short}"


class Exchange(NamedTuple):
    """One step of a result, as a reader sees it. An inherited one has no setup."""

    role: str
    output: Output
    setup: Setup | None


@dataclass(frozen=True)
class Scope:
    ledger: Ledger
    selection: Selection = field(default_factory=Selection)
    implementation: str | None = None
    stable_only: bool = False
    trial: bool = False

    @cached_property
    def claims(self) -> list[Summary]:
        """All that are chosen, those that are out of the counts included."""
        tried = [Summary.of(self.standing(case)) for case in self._file_claims]
        return self.selection.choose(self.ledger.store, tried)

    @cached_property
    def live(self) -> list[Summary]:
        return [e for e in self.claims if e.status.is_live and e.key not in self.damaged]

    @cached_property
    def damaged(self) -> dict[Key, Refusal]:
        """The claims whose files were edited or lost. Their results are withheld."""
        live = (each for each in self.claims if each.status.is_live)
        return {each.key: damage for each in live if (damage := self.ledger.damage_to(each))}

    def one_claim(self) -> Summary:
        if len(self.claims) > 1:
            raise Refusal(f"{self.selection.cases[0]!r} names several test cases", "give one id")
        return self.claims[0]

    def claim(self, case: Key) -> Claim:
        return self._file_claims.get(case) or claim_of(self.ledger.store, case)

    def is_from_file(self, case: Key) -> bool:
        return case in self._file_claims

    def standing(self, case: Key) -> Standing:
        return standing_for(self.ledger.store, self.claim(case))

    @cached_property
    def _file_claims(self) -> dict[Key, Claim]:
        """The claims that were last tried from a case file, and that the ledger lacks.

        A draft never hides trials of the ledger's own wording, unless it is asked for by its id.
        """
        found, by_id = {}, {slug(each) for each in self.selection.cases}
        for case, trials in self._trials.items() if self.trial else ():
            last = max(trials, key=lambda each: each.batch)
            held = [each.digest for each in summaries.summaries(self.ledger.store, [case])]
            hides = any(each.digest in held for each in trials) and id_in(case) not in by_id
            if last.source and last.digest not in held and not hides:
                found[case] = last.source.claim
                self.ledger.contents.unwritten |= last.source.contents
        return found

    @cached_property
    def headings(self) -> list[Heading]:
        """Every version of the ledger, and each other column that has a result."""
        store = self.ledger.store
        known = {each.key: each for each in versions(store)}
        if self.trial:
            tried = {t.column: t.version for trials in self._trials.values() for t in trials}
            found = [Heading(known.get(v.key, v), column.options) for column, v in tried.items()]
        else:
            others = [column for column in summaries.columns(store) if column.options]
            found = [*map(Heading, known.values()), *(Heading(known[v], o) for v, o in others)]
        if self.implementation is not None:
            name = slug(self.implementation)
            found = [each for each in found if each.version.implementation == name]
            if not found:
                named(store, Implementation, self.implementation)
        if self.stable_only:
            found = [each for each in found if each.version.stable]
        return sorted(found, key=lambda each: (version_order(each.version), each.options))

    @cached_property
    def tested(self) -> list[Heading]:
        """The columns that have a result."""
        columns = {column for _, column in self.cells}
        return [each for each in self.headings if each.column in columns]

    def heading_of(self, result: Result) -> Heading:
        version = next(e.version for e in self.headings if e.version.key == result.column.version)
        return Heading(version, result.column.options)

    def heading(self, implementation: str, version: str, options: str = "") -> Heading:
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
            return Heading(builds[0], options)
        return Heading(select_version(builds, name, version), options)

    @cached_property
    def cells(self) -> dict[tuple[Key, Column], Cell]:
        """The results that count. A claim and column that are absent are untested."""
        store, live = self.ledger.store, {each.key for each in self.live}
        if self.trial:
            found = [
                cell
                for each in self.live
                for cell in cells_of(self.current_trials(each), each.method, each.is_contested)
            ]
        elif self.selection:
            found = [cell for key in live for cell in summaries.cells(store, case=key)]
        else:
            found = summaries.cells(store)
        columns = {each.column for each in self.headings}
        return {(c.case, c.column): c for c in found if c.case in live and c.column in columns}

    def cells_in(self, column: Column) -> dict[Key, Cell]:
        """One column's cells, without reading the others."""
        if self.trial or self.selection or self.damaged:
            return {case: cell for (case, each), cell in self.cells.items() if each == column}
        return {cell.case: cell for cell in summaries.cells(self.ledger.store, column=column)}

    def row(self, case: Key) -> list[Cell]:
        """A claim's cell in each tested column."""
        return [self.cell(case, each.column) for each in self.tested]

    def cell(self, case: Key, column: Column) -> Cell:
        marks = (Mark.CONTESTED,) if case in self._contested else ()
        untested = Cell(case, column, Outcome.UNTESTED.value, marks=marks)
        return self.cells.get((case, column), untested)

    @cached_property
    def _contested(self) -> set[Key]:
        return {each.key for each in self.live if each.is_contested}

    def census(self, headings: Sequence[Heading] | None = None) -> dict[str, int]:
        """One result for each live claim in each column; by default, each version's own.

        Contested claims, if there are any, are counted under keys of their own.
        """
        if headings is None:
            headings = [each for each in self.headings if not each.options]
        counts = sum((self._tallies[each.column] for each in headings), Counter[str]())
        groups = [(len(self.live) - len(self._contested), [each.value for each in Outcome])]
        if self._contested:
            groups.append((len(self._contested), [contested(each) for each in Outcome]))
        census: dict[str, int] = {}
        for claims, (*tested, untested) in groups:
            census |= {key: counts[key] for key in tested}
            census[untested] = claims * len(headings) - sum(counts[key] for key in tested)
        return census

    @cached_property
    def _tallies(self) -> dict[Column, Counter[str]]:
        tallies: dict[Column, Counter[str]] = defaultdict(Counter)
        if self.trial or self.selection or self.damaged:
            for cell in self.cells.values():
                tallies[cell.column][cell.counted_as] += 1
        else:
            for column, counts in summaries.tallies(self.ledger.store).items():
                tallies[column].update(counts)
        return tallies

    def results(self, case: Key) -> list[Result]:
        """Under any digest, on the scope's versions."""
        if self.trial:
            found = [each.result for each in self._trials.get(case, ())]
        else:
            found = results_of(self.ledger.store, case)
        shown = {each.version.key for each in self.headings}
        return [each for each in found if each.column.version in shown]

    def current_trials(self, claim: Summary) -> list[Result]:
        return [t.result for t in self._trials.get(claim.key, ()) if t.digest == claim.digest]

    def exchanges(self, result: Result) -> list[Exchange]:
        store = self.ledger.store
        if result.is_inherited:
            old = inherited(store, inherited(store, result.key)["svt:hasInvocation"])
            said = (old["svt:stdout"].encode(), old["svt:stderr"].encode())
            output = Output(old["svt:command"], int(old.one("svt:exitCode") or 0), *said)
            return [Exchange("model", output, None)]
        if self.trial:
            steps = next(t.steps for t in self._trials[result.case] if t.result.key == result.key)
        else:
            steps = tuple(stored_steps(self.ledger, get(store, result.key, Execution)))
        return [Exchange(step.role, step.output, step.setup) for step in steps]

    @cached_property
    def _trials(self) -> dict[Key, list[Trial]]:
        by_case = defaultdict(list)
        for trial in Trials(self.ledger.state).all():
            by_case[trial.case].append(trial)
        return by_case
