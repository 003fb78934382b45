"""The scores that a study rests on, and whether they came as its plan said they would."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from svt.ledger.ledger import Ledger
from svt.ledger.summaries import Summary
from svt.records.answers import Answer, counted_answers
from svt.records.base import Key, id_in
from svt.records.claims import SuiteRevision
from svt.records.judgement import Outcome
from svt.records.results import Cell, Column, Mark, Result, counted, results_of
from svt.records.runs import Execution, Invocation, Setup, Verdict
from svt.records.scoring import from_decimal
from svt.records.seals import Opening
from svt.records.standing import Standing, Status, standing_of
from svt.records.store import get
from svt.records.studies import PINS, REPETITIONS, SCORING, Deviation, Plan
from svt.records.tools import Pin
from svt.studies import paired
from svt.studies.importing import score_of
from svt.studies.plans import Arm, arms_of
from svt.text import plural

# To change one of these is to ask another question, whatever the reason.
_THE_QUESTION = (
    *("hypothesis", "direction", "suite", "alpha"),
    *("treatment", "treatment_options", "control", "control_options"),
)
_SCORES = {Outcome.PASSED.value: Fraction(1), Outcome.FAILED.value: Fraction(0)}


class Attempt(NamedTuple):
    """One repetition. Without a score it is missing data, and `lack` says why.

    `segments` are those in which it first came to the ledger; None stands for before them all.
    """

    score: Fraction | None
    lack: str | None
    segments: tuple[str | None, ...]
    result: Result | None = None


class StudyEvidence:
    """`plans` are a study's registration and its deviations."""

    def __init__(self, ledger: Ledger, plans: Sequence[Plan]) -> None:
        store = self._store = ledger.store
        self._plans = plans
        self.plan = plans[-1]
        self._deviations = [deviation for deviation in plans if isinstance(deviation, Deviation)]
        self._excluded = {case for deviation in self._deviations for case in deviation.excluded}
        self.left_out: dict[Key, str] = {}
        self.categories: dict[Key, str | None] = {}
        self.attempts: dict[str, dict[Key, list[Attempt]]] = {r: {} for r in arms_of(self.plan)}
        for case, digest in sorted(get(store, self.plan.suite, SuiteRevision).digests.items()):
            standing = standing_of(store, case)
            if standing.claim.digest != digest:
                self.left_out[case] = "revised since the suite was frozen"
            elif standing.status is not Status.CONFIRMED:
                self.left_out[case] = standing.status.value
            elif ledger.damage_to(Summary.of(standing)):
                self.left_out[case] = "its files were edited or lost"
            elif standing.claim.case.contested:
                self.left_out[case] = Mark.CONTESTED.value
                self._excluded.add(case)
            elif case in self._excluded:
                self.left_out[case] = "excluded by a deviation"
            else:
                self.categories[case] = standing.claim.case.category
                for role, arm in arms_of(self.plan).items():
                    self.attempts[role][case] = list(self._attempts(standing, arm))
        cells = [cell for arm in self.attempts.values() for cell in arm.values()]
        self._everything = [attempt for cell in cells for attempt in cell]

    def _attempts(self, standing: Standing, arm: Arm) -> Iterator[Attempt]:
        store = self._store
        alike: dict[object, list[Answer]] = defaultdict(list)
        for answer in counted_answers(store, standing):
            if answer.condition == arm.subject:
                alike[answer.said].append(answer)
        for copies in alike.values():
            segments = tuple(store.segment_of(answer.key) for answer in copies)
            yield Attempt(score_of(copies[0]), copies[0].error and "harness error", segments)
        for result in counted(standing, results_of(store, standing.claim.key, arm.subject)):
            if result.column == Column.of(arm.subject, arm.options):
                score = score_in(result.verdict)
                # A revealed run was made when it was attested, long before it was written out.
                keys = [opening.sealed_run for opening in store.about(result.key, Opening)]
                homes = (
                    [None] if result.is_inherited else map(store.segment_of, keys or [result.key])
                )
                lack = result.verdict.outcome if score is None else None
                yield Attempt(score, lack, tuple(homes), result)

    def not_after(self, plan: Plan) -> int:
        """How many results were not written with this plan in sight."""
        later = self._store.descendants(self._store.segment_of(plan.key))
        return sum(not later.issuperset(attempt.segments) for attempt in self._everything)

    def objections(self) -> list[str]:
        """Why the analysis is exploratory. With none, it is confirmatory."""
        found = list(self._order())
        if self.plan.analysis != paired.VERSION:
            found.append(
                f"the plan names analysis {self.plan.analysis}, and this is {paired.VERSION};"
                f" no deviation says so (--analysis {paired.VERSION})"
            )
        if lapsed := [case for case in self.left_out if case not in self._excluded]:
            cases = _some([f"{id_in(case)}: {self.left_out[case]}" for case in lapsed])
            found.append(
                f"claims of the suite do not count ({cases}); no deviation says so (--exclude)"
            )
        accepted = {word for deviation in self._deviations for word in deviation.accepted}
        for word, what, cases_ in (
            (REPETITIONS, f"not repeated {self.plan.repetitions} times", self._miscounted()),
            (PINS, "run on a build that was pinned later", self._repinned()),
            (SCORING, "scored again, to another score", self._rescored()),
        ):
            if cases_ and word not in accepted:
                listed = _some(sorted(map(id_in, cases_)))
                found.append(
                    f"cases were {what} ({listed}); no deviation says so (--accept {word})"
                )
        if not self._everything:
            found.append("there is no score yet")
        return found

    def _order(self) -> Iterator[str]:
        if early := self.not_after(self._plans[0]):
            total = plural(len(self._everything), "result")
            yield f"the registration is not an ancestor of {early:,} of its {total}"
        replaced = {key for plan in self._plans for key in plan.parents}
        if sum(plan.key not in replaced for plan in self._plans) > 1:
            yield "two clones deviated from the plan; one more deviation must say which holds"
        for deviation in self._deviations:
            before = [get(self._store, key, Plan).frozen for key in deviation.parents]
            changed = [n for n in _THE_QUESTION if any(b[n] != deviation.frozen[n] for b in before)]
            if changed and self.not_after(deviation):
                yield f"a deviation changed the {changed[0].replace('_', ' ')} after scores existed"

    def _cells(self) -> Iterator[tuple[Key, list[Attempt]]]:
        return (cell for arm in self.attempts.values() for cell in arm.items())

    def _results(self) -> Iterator[Result]:
        found = (attempt.result for attempt in self._everything)
        return (result for result in found if result and not result.is_inherited)

    def _miscounted(self) -> set[Key]:
        """A missing answer may be made up for, and a tool that cannot be asked is asked once."""
        return {
            case
            for case, attempts in self._cells()
            if not sum(a.score is not None for a in attempts)
            <= self.plan.repetitions
            <= len(attempts)
            and {attempt.lack for attempt in attempts} != {Outcome.INAPPLICABLE}
        }

    def _repinned(self) -> set[Key]:
        store = self._store
        later = store.descendants(store.segment_of(self._plans[0].key))
        # Only the builds that the registration itself names were frozen by it.
        frozen = {arm.subject for arm in arms_of(self._plans[0]).values()}
        pins = [pin for version in frozen for pin in store.about(version, Pin)]
        known = {
            digest
            for pin in pins
            if store.segment_of(pin.key) not in later
            for digest in (*pin.artifacts, *pin.libraries)
        }

        def is_new(invocation: Key) -> bool:
            setup = get(store, get(store, invocation, Invocation).setup, Setup)
            used = {setup.tool_digest, *([setup.library_digest] if setup.library_pinned else [])}
            return setup.version in frozen and not used <= known

        runs = (get(store, result.key, Execution) for result in self._results())
        return {run.case for run in runs if any(map(is_new, run.invocations))}

    def _rescored(self) -> set[Key]:
        return {
            result.case
            for result in self._results()
            if len(set(map(score_in, result.verdicts))) > 1
        }


def score_in(verdict: Verdict | Cell) -> Fraction | None:
    if verdict.outcome in _SCORES and verdict.score is not None:
        return from_decimal(verdict.score)
    return _SCORES.get(verdict.outcome)


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:5]) + (f" and {len(names) - 5:,} more" if names[5:] else "")
