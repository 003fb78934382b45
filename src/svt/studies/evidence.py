"""Collect a study's scores, and check that they were obtained as its plan says."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from svt.ledger.ledger import Ledger
from svt.ledger.summaries import Summary
from svt.records.answers import Answer, ConditionPin, counted_answers, scores_of
from svt.records.base import Key, id_in
from svt.records.claims import SuiteRevision
from svt.records.judgement import Outcome
from svt.records.results import Cell, Column, Result, counted, results_of
from svt.records.runs import Execution, Invocation, Setup, Verdict
from svt.records.scoring import from_decimal
from svt.records.seals import Opening
from svt.records.standing import Standing, Status, standing_of
from svt.records.store import get
from svt.records.studies import PINS, REPETITIONS, SCORING, SNAPSHOT, Deviation, Plan
from svt.records.tools import Pin
from svt.studies import paired
from svt.studies.importing import score_of
from svt.studies.plans import Arm, arms_of
from svt.text import plural

# Changing any of these changes the study's question, whatever the reason given.
_QUESTION = (
    *("hypothesis", "direction", "suite", "alpha"),
    *("treatment", "treatment_options", "control", "control_options"),
)
_SCORES = {Outcome.PASSED.value: Fraction(1), Outcome.FAILED.value: Fraction(0)}


class Attempt(NamedTuple):
    """One repetition. Without a score it is missing data, and `why_missing` says why.

    `segments` are where it was first recorded. None means inherited, so before every segment.
    """

    score: Fraction | None
    why_missing: str | None
    segments: tuple[str | None, ...]
    result: Result | None = None
    answer: Answer | None = None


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
            elif apart := standing.claim.case.apart:
                self.left_out[case] = apart.value
                self._excluded.add(case)
            elif case in self._excluded:
                self.left_out[case] = "excluded by a deviation"
            else:
                self.categories[case] = standing.claim.case.category
                for role, arm in arms_of(self.plan).items():
                    self.attempts[role][case] = list(self._attempts(standing, arm))
        self._cells = [cell for arm in self.attempts.values() for cell in arm.items()]
        self._all_attempts = [attempt for _, attempts in self._cells for attempt in attempts]

    def _attempts(self, standing: Standing, arm: Arm) -> Iterator[Attempt]:
        store = self._store
        by_content: dict[object, list[Answer]] = defaultdict(list)
        for answer in counted_answers(store, standing):
            if answer.condition == arm.subject:
                by_content[answer.said].append(answer)
        for copies in by_content.values():
            segments: tuple[str | None, ...] = tuple(store.segment_of(a.key) for a in copies)
            answer = copies[0]
            why = "harness error" if answer.error else "its model was not checked"
            score = score_of(store, answer)
            yield Attempt(score, why if score is None else None, segments, answer=answer)
        for result in counted(standing, results_of(store, standing.claim.key, arm.subject)):
            if result.column == Column.of(arm.subject, arm.options):
                score = score_in(result.verdict)
                # A revealed run dates from its attestation, not from its reveal.
                keys = [opening.sealed_run for opening in store.about(result.key, Opening)]
                recorded_in = map(store.segment_of, keys or [result.key])
                segments = (None,) if result.is_inherited else tuple(recorded_in)
                why_missing = result.verdict.outcome if score is None else None
                yield Attempt(score, why_missing, segments, result)

    def not_after(self, plan: Plan) -> int:
        """How many results were not recorded after this plan, by the ancestry of segments."""
        later = self._store.descendants(self._store.segment_of(plan.key))
        return sum(not later.issuperset(attempt.segments) for attempt in self._all_attempts)

    def objections(self) -> list[str]:
        """Why the analysis is exploratory. With none, it is confirmatory."""
        reasons = list(self._order_objections())
        if self.plan.analysis != paired.VERSION:
            reasons.append(
                f"the plan names analysis {self.plan.analysis}, and this is {paired.VERSION};"
                f" no deviation says so (--analysis {paired.VERSION})"
            )
        if lapsed := [case for case in self.left_out if case not in self._excluded]:
            cases = _first_few([f"{id_in(case)}: {self.left_out[case]}" for case in lapsed])
            reasons.append(
                f"claims of the suite do not count ({cases}); no deviation says so (--exclude)"
            )
        accepted = {word for deviation in self._deviations for word in deviation.accepted}
        for word, what, affected in (
            (REPETITIONS, f"not repeated {self.plan.repetitions} times", self._miscounted()),
            (PINS, "run on a build that was pinned later", self._repinned()),
            (PINS, "checked by different builds", self._checked_unequally()),
            (SCORING, "scored again, to another score", self._rescored()),
            (SNAPSHOT, "not answered by the pinned snapshot", self._of_another_snapshot()),
        ):
            if affected and word not in accepted:
                listed = _first_few(sorted(map(id_in, affected)))
                reasons.append(
                    f"cases were {what} ({listed}); no deviation says so (--accept {word})"
                )
        if not self._all_attempts:
            reasons.append("there is no score yet")
        return reasons

    def _order_objections(self) -> Iterator[str]:
        if early := self.not_after(self._plans[0]):
            total = plural(len(self._all_attempts), "result")
            yield f"the registration is not an ancestor of {early:,} of its {total}"
        replaced = {key for plan in self._plans for key in plan.parents}
        if sum(plan.key not in replaced for plan in self._plans) > 1:
            yield "two clones deviated from the plan; one more deviation must say which holds"
        for deviation in self._deviations:
            before = [get(self._store, key, Plan).frozen for key in deviation.parents]
            changed = [n for n in _QUESTION if any(b[n] != deviation.frozen[n] for b in before)]
            if changed and self.not_after(deviation):
                yield f"a deviation changed the {changed[0].replace('_', ' ')} after scores existed"

    def _results(self) -> Iterator[Result]:
        results = (attempt.result for attempt in self._all_attempts)
        return (result for result in results if result and not result.is_inherited)

    def _miscounted(self) -> set[Key]:
        """Cases with the wrong number of repetitions.

        An extra attempt may replace a missing answer, and an inapplicable case runs only once.
        """
        cases = set()
        for case, attempts in self._cells:
            scored = sum(attempt.score is not None for attempt in attempts)
            inapplicable = {attempt.why_missing for attempt in attempts} == {Outcome.INAPPLICABLE}
            if not (inapplicable or scored <= self.plan.repetitions <= len(attempts)):
                cases.add(case)
        return cases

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
        runs = {run.case for run in self._results() if len(set(map(score_in, run.verdicts))) > 1}
        scores = (
            (e.case, {each.score for each in scores_of(self._store, e)}) for e in self._answers()
        )
        return runs | {case for case, had in scores if len(had) > 1}

    def _answers(self) -> list[Answer]:
        return [e.answer for e in self._all_attempts if e.answer and e.answer.content]

    def _of_another_snapshot(self) -> set[Key]:
        pins = ((e, get(self._store, e.condition, ConditionPin)) for e in self._answers())
        return {answer.case for answer, pin in pins if pin.snapshot not in (None, answer.snapshot)}

    def _checked_unequally(self) -> set[Key]:
        """Cases whose written models did not all go to one version of one tool."""
        store, versions = self._store, defaultdict[Key, set[Key]](set)
        for answer in self._answers():
            setups = (get(store, key, Invocation).setup for key in answer.invocations)
            versions[answer.case].update(get(store, key, Setup).version for key in setups)
        return {case for case, used in versions.items() if len(used) > 1}


def score_in(verdict: Verdict | Cell) -> Fraction | None:
    if verdict.outcome in _SCORES and verdict.score is not None:
        return from_decimal(verdict.score)
    return _SCORES.get(verdict.outcome)


def _first_few(names: Sequence[str]) -> str:
    return ", ".join(names[:5]) + (f" and {len(names) - 5:,} more" if names[5:] else "")
