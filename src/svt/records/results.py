"""Turn executions into results, and choose the one result that counts in each cell."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple

from svt.errors import CheckFailed
from svt.records.base import Key
from svt.records.claims import Apart
from svt.records.inherited import Adoption, Inherited, as_instant, inherited
from svt.records.judgement import Outcome
from svt.records.runs import (
    Execution,
    Reconfirmation,
    Repeat,
    Reproduction,
    Run,
    Verdict,
    cell_topic,
)
from svt.records.standing import Standing, Status
from svt.records.store import Store
from svt.records.tools import Version

INHERITED_RULES = "inherited"


class Mark(StrEnum):
    """What a reader should know of a result besides its outcome."""

    UNSTABLE = "unstable"
    REPRODUCED = "reproduced"
    INHERITED = "inherited"
    RESCORED = "rescored"
    PARTLY_CHECKED = "partly checked"
    CONTESTED = "contested"
    ADVISORY = "advisory"


_APART = tuple(Apart)


class Column(NamedTuple):
    """A version with one choice of options. The default choice is the empty one."""

    version: Key
    options: str = ""

    @classmethod
    def of(cls, version: Key, options: Sequence[str]) -> "Column":
        """From the options as a record holds them, each a `name=value`."""
        return cls(version, " ".join(options))


@dataclass(frozen=True)
class Result:
    """An execution, ours, inherited or only tried, with its verdicts; the last is current."""

    key: Key
    kind: str
    case: Key
    digest: str | None
    column: Column
    time: str
    verdicts: tuple[Verdict, ...]
    output_digest: str = ""
    party: Key | None = None
    repeats: Key | None = None

    @property
    def verdict(self) -> Verdict:
        return self.verdicts[-1]

    @property
    def is_inherited(self) -> bool:
        return self.verdict.rules == INHERITED_RULES


class Cell(NamedTuple):
    """The one result that counts for a claim in a column."""

    case: Key
    column: Column
    outcome: str
    actual: str | None = None
    reason: str = ""
    marks: tuple[str, ...] = ()
    rules: str = ""
    score: str | None = None
    method: str = ""
    time: str = ""
    """When the last of its runs was made."""

    @property
    def apart(self) -> Apart | None:
        for kind in _APART:
            if kind in self.marks:
                return kind
        return None

    @property
    def counted_as(self) -> str:
        """Its key in a tally, which has keys of their own for results that are counted apart."""
        apart = self.apart
        return apart.qualify(self.outcome) if apart else self.outcome


def marks_for(apart: Apart | None) -> tuple[Mark, ...]:
    return (Mark(apart),) if apart else ()


def answer(verdict: Verdict) -> tuple[str, str | None]:
    return verdict.outcome, verdict.actual


def verdicts_on(store: Store, execution: Key) -> tuple[Verdict, ...]:
    """Oldest first. A verdict is written after those that it supersedes, so the last is current."""
    verdicts = tuple(store.about(execution, Verdict))
    if not verdicts:
        raise CheckFailed(f"{execution} has no verdict", "run: svt verify")
    return verdicts


def result_of(store: Store, execution: Execution) -> Result:
    return Result(
        execution.key,
        execution.KIND,
        execution.case,
        execution.digest,
        Column.of(execution.version, execution.options),
        execution.time,
        verdicts_on(store, execution.key),
        execution.output_digest,
        execution.party,
        execution.run if isinstance(execution, Repeat) else None,
    )


def results_of(store: Store, case: Key, version: Key | None = None) -> list[Result]:
    """Every result of a case, under any digest, in ledger order."""
    own = store.about(cell_topic(case, version) if version else case, Execution)
    old = [r for r in _inherited_results(store, case) if version in (None, r.column.version)]
    return [*old, *(result_of(store, run) for run in own)]


def _inherited_results(store: Store, case: Key) -> Iterator[Result]:
    adoptions = store.about(case, Adoption)
    digests = {run: adoption.digest for adoption in adoptions for run in adoption.runs}
    for run in store.about(case, Inherited) if adoptions else ():
        old = inherited(store, run["earl:subject"])
        version = Version(implementation=old["svt:ofImplementation"], commit=old["svt:commitHash"])
        first = Result(
            run.subject,
            Run.KIND,
            case,
            digests.get(run.subject),
            Column(version.key),
            run.time,
            (_inherited_verdict(store, run),),
            party=run.one("svt:ranBy"),
        )
        yield first
        for time in sorted(map(as_instant, run.all("svt:reconfirmedAt"))):
            yield replace(first, kind=Reconfirmation.KIND, time=time, repeats=first.key)
        for other in store.about(run.subject, Inherited):
            if other.is_a(Reproduction.TYPE):
                yield replace(
                    first,
                    key=other.subject,
                    kind=Reproduction.KIND,
                    time=other.time,
                    verdicts=(_inherited_verdict(store, other),),
                    party=other.one("svt:ranBy"),
                    repeats=first.key,
                )


def _inherited_verdict(store: Store, run: Inherited) -> Verdict:
    result = inherited(store, run["earl:result"])
    return Verdict(
        execution=run.subject,
        outcome=result["earl:outcome"].removeprefix("earl:"),
        actual=result.one("svt:actual"),
        reason=result["earl:info"],
        rules=INHERITED_RULES,
    )


def earlier_runs(store: Store, execution: Execution) -> list[Run]:
    """The other first runs of the same claim in the same column."""
    return [
        run
        for run in store.about(cell_topic(execution.case, execution.version), Run)
        if (run.digest, run.options) == (execution.digest, execution.options)
        and run.key != execution.key
    ]


def repeated_run(store: Store, execution: Execution, verdict: Verdict) -> Run | None:
    """The run whose answer this execution gives again; of several, the same party's."""
    same = [
        run
        for run in earlier_runs(store, execution)
        if answer(verdicts_on(store, run.key)[-1]) == answer(verdict)
    ]
    return min(same, key=lambda run: run.party != execution.party, default=None)


def counted(standing: Standing, results: Sequence[Result]) -> list[Result]:
    """The results that count for the current version of the claim."""
    # An inherited run may be older than any confirmation. It counts until a person objects.
    never_confirmed = standing.status in (Status.UNCONFIRMED, Status.DRAFT) and not standing.doubted
    return [
        result
        for result in results
        if result.digest == standing.claim.digest
        and (standing.status is Status.CONFIRMED or (result.is_inherited and never_confirmed))
    ]


def cells_of(results: Sequence[Result], method: str, apart: Apart | None) -> list[Cell]:
    """One cell for each column among the results of one claim."""
    columns: dict[Column, list[Result]] = defaultdict(list)
    for result in results:
        columns[result.column].append(result)
    marks = marks_for(apart)
    cells = (_cell(runs)._replace(time=max(run.time for run in runs)) for runs in columns.values())
    return [cell._replace(marks=(*cell.marks, *marks), method=method) for cell in cells]


def _was_asked_wrongly(result: Result) -> bool:
    return result.verdicts[0].actual is not None and result.verdict.actual is None


def _cell(results: list[Result]) -> Cell:
    own = [result for result in results if not result.is_inherited]
    # Results with the same output can differ only by our rules, so the later rules win.
    candidates = own or results
    rules = {result.output_digest: result.verdict.rules for result in candidates}
    valid = [r for r in candidates if r.verdict.rules == rules[r.output_digest]]
    # Output that our later rules find no answer in cannot contradict a run that has one.
    valid = [result for result in valid if not _was_asked_wrongly(result)] or valid
    last = valid[-1]
    verdict = last.verdict
    if len({answer(result.verdict) for result in valid}) > 1:
        answers = dict.fromkeys(" ".join(filter(None, answer(result.verdict))) for result in valid)
        reason = f"its runs disagree: {'; '.join(answers)}"
        if len({result.verdict.rules for result in valid}) > 1:
            reason += " (they were judged by different rules: svt rescore)"
        return Cell(last.case, last.column, Outcome.CANT_TELL.value, None, reason, (Mark.UNSTABLE,))
    marks = {
        Mark.REPRODUCED: any(result.kind == Reproduction.KIND for result in candidates),
        Mark.INHERITED: not own,
        Mark.RESCORED: any(v.outcome != verdict.outcome for r in results for v in r.verdicts),
        Mark.PARTLY_CHECKED: bool(verdict.unchecked),
    }
    return Cell(
        last.case,
        last.column,
        verdict.outcome,
        verdict.actual,
        verdict.reason,
        tuple(mark for mark, applies in marks.items() if applies),
        verdict.rules,
        verdict.score,
    )
