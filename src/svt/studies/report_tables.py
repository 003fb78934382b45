"""Report tables for the attested results of sealed cases and for imported answers."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from svt.records.answers import Answer, ConditionPin, distinct
from svt.records.base import Key, id_in
from svt.records.judgement import Outcome
from svt.records.results import Column, verdicts_on
from svt.records.review import name_of
from svt.records.seals import Opening, Reveal, Seal, SealedRun
from svt.records.standing import Status
from svt.records.store import Store, get
from svt.records.tools import pinned, version_order
from svt.reports.tables import Table
from svt.reports.wording import tally_in_words
from svt.results.scope import Scope
from svt.results.sources import ColumnLabel
from svt.studies.importing import Tally, score_of


def tables(scope: Scope) -> list[Table]:
    if scope.trial:
        return []
    return [table for table in (*_sealed(scope), _imported(scope)) if table.rows]


def heading_of(store: Store, run: SealedRun) -> ColumnLabel:
    return ColumnLabel(pinned(store, run.version), " ".join(run.options))


def scored_again(store: Store, run: SealedRun) -> str | None:
    """The outcome that the run's output got when it was revealed."""
    openings = store.about(run.key, Opening)
    return verdicts_on(store, openings[0].execution)[0].outcome if openings else None


def _sealed(scope: Scope) -> Iterator[Table]:
    store = scope.ledger.store
    # Sealed cases are hidden, so a filter cannot be applied to them.
    if scope.selection or not (seals := store.every(Seal)):
        return
    shown = {label.version.key: label.version for label in scope.headings}

    def is_shown(run: SealedRun) -> bool:
        return run.version in shown and scope.shows(heading_of(store, run))

    hidden: dict[Key, list[Sequence[SealedRun]]] = defaultdict(list)
    contradicted = []
    for seal in seals:
        runs = store.about(seal.key, SealedRun)
        rescored = {run: scored_again(store, run) for run in runs}
        waiting = [run for run in runs if rescored[run] is None]
        if waiting or not store.about(seal.key, Reveal):
            hidden[seal.keeper].append(waiting)
        name = name_of(store, seal.keeper)
        contradicted += [
            (seal.key, name, str(heading_of(store, run)), run.outcome, actual)
            for run, actual in rescored.items()
            if actual and actual != run.outcome and is_shown(run)
        ]
    rows = []
    for keeper, cases in sorted(hidden.items()):
        name = name_of(store, keeper)
        columns = {_column(run) for runs in cases for run in runs if is_shown(run)}
        for column in sorted(columns, key=lambda c: (version_order(shown[c.version]), c.options)):
            heading = ColumnLabel(shown[column.version], column.options)
            attested = tally_in_words(Counter(_outcome(runs, column) for runs in cases))
            public = tally_in_words(scope.outcome_counts([heading]))
            rows.append((str(heading), name, attested, public))
        if not columns:
            rows.append(("not run", name, f"{len(cases)} {Outcome.UNTESTED}", ""))
    yield Table(
        "Sealed cases",
        "These outcomes are attested by their keeper. No one else can check them before the cases"
        " are revealed, so they are in no other count and in no EARL.",
        ("Version", "Attested by", "Sealed cases", "Public cases"),
        rows,
    )
    yield Table(
        "Attestations that a reveal did not bear out",
        "The output scored otherwise when it was revealed, and that later outcome counts.",
        ("Seal", "Keeper", "Version", "Attested", "Scored again"),
        contradicted,
    )


def _column(run: SealedRun) -> Column:
    return Column.of(run.version, run.options)


def _outcome(runs: Sequence[SealedRun], column: Column) -> str:
    outcomes = {run.outcome for run in runs if _column(run) == column} or {Outcome.UNTESTED.value}
    return outcomes.pop() if len(outcomes) == 1 else Outcome.CANT_TELL.value


def _imported(scope: Scope) -> Table:
    store, rows = scope.ledger.store, []
    if scope.implementation is None and (answers := store.every(Answer)):
        confirmed = {(e.key, e.digest): e for e in scope.live if e.status is Status.CONFIRMED}
        by_pin = defaultdict(list)
        for answer in distinct(answers):
            if claim := confirmed.get((answer.case, answer.digest)):
                by_pin[answer.condition, claim.apart].append((answer.case, score_of(store, answer)))
        for (key, apart), scores in by_pin.items():
            pin, tally = get(store, key, ConditionPin), Tally.of(scores)
            name = f"{id_in(pin.of)}, {apart} cases" if apart else id_in(pin.of)
            who = (name, pin.subject, ", ".join(pin.tools) or "none")
            rows.append((*who, tally.mean_in_words, *map(str, tally[:3])))
    return Table(
        "Imported answers",
        "These answers were imported from a file. svt scored them, and cannot prove how they were"
        " made. A failure of a harness is missing data, and is in no mean.",
        ("Condition", "Subject", "Tools", "Mean score", "Cases", "Scored", "Missing"),
        sorted(rows),
    )
