"""Score answers produced outside svt, against a task file or into the ledger."""

import functools
import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from svt.claims.casefile import CaseFiles
from svt.errors import Refusal
from svt.records import scoring as answers
from svt.records.answers import Answer, Condition, ConditionPin, rival_answers
from svt.records.base import now
from svt.records.claims import MODEL_QUERY, Case
from svt.records.ids import slug
from svt.records.inputs import CaseInput
from svt.records.standing import Standing, obstacle, standing_of
from svt.records.store import Draft, Store, current, named, rivals
from svt.studies.answer_files import Row


class Scored(NamedTuple):
    """A score of None is missing data."""

    row: Row
    score: Fraction | None
    fields: dict[str, bool] | None

    @classmethod
    def of(cls, row: Row, schema: answers.Schema) -> "Scored":
        return cls(row, None, None) if row.error else cls(row, *answers.score(schema, row.answer))


class Tally(NamedTuple):
    """`mean` is the mean over cases of each case's mean score."""

    cases: int
    scored: int
    missing: int
    mean: float | None

    @classmethod
    def of(cls, scores: Iterable[tuple[str, Fraction | None]]) -> "Tally":
        by_case, missing = defaultdict(list), 0
        for case, score in scores:
            if score is None:
                missing += 1
            else:
                by_case[case].append(score)
        overall = float(mean(map(mean, by_case.values()))) if by_case else None
        return cls(len(by_case), sum(map(len, by_case.values())), missing, overall)

    @property
    def mean_in_words(self) -> str:
        return "none" if self.mean is None else f"{self.mean:.3f}"


def score_of(answer: Answer) -> Fraction | None:
    return None if answer.score is None else answers.from_decimal(answer.score)


def against_file(tasks: Path, rows: Sequence[Row]) -> list[Scored]:
    """`tasks` is a task file, or a case file with questions in it."""
    schemas = {}
    for case, entry in CaseFiles([tasks], lambda _case, _digest: b"").of_kind(CaseInput):
        try:
            if case.answer_schema:
                schemas[slug(case.id)] = answers.parse(case.answer_schema)
        except ValueError as error:
            problem = f"the answer_schema of {case.id!r} is not usable: {error}"
            raise entry.fields["answer_schema"].refusal(problem) from None
    for row in rows:
        if slug(row.case) not in schemas:
            raise row.refusal(f"{tasks} has no task {row.case!r}")
    return [Scored.of(row, schemas[slug(row.case)]) for row in rows]


def pin_named(store: Store, text: str) -> ConditionPin:
    try:
        key = named(store, Condition, text).key
    except Refusal as refusal:
        pin_it = "pin it first: svt answers condition add --id ID --subject TEXT"
        raise Refusal(refusal.message, refusal.hint or pin_it) from None
    if rivals(store, key, ConditionPin):
        message = f"two clones pinned different subjects as the condition {text!r}"
        raise Refusal(message, "pin it again under a new id: svt answers condition add")
    return current(store, key, ConditionPin)


def into_ledger(draft: Draft, rows: Sequence[Row]) -> list[tuple[Scored, Answer]]:
    """Each row with its record. What the ledger already holds is not added again."""
    time, pin = now(), functools.cache(functools.partial(pin_named, draft))

    @functools.cache
    def question(text: str) -> tuple[Standing, answers.Schema]:
        standing = standing_of(draft, named(draft, Case, text).key)
        if standing.claim.case.method != MODEL_QUERY:
            raise Refusal(f"test case {text!r} is not a {MODEL_QUERY}, so it takes no answers")
        if refusal := obstacle(draft, standing):
            hint = f"{refusal.hint or ''}\noff the record: svt answers score TASKS ANSWERS"
            raise Refusal(refusal.message, hint.strip())
        return standing, answers.parse(standing.claim.case.answer_schema or "")

    imported = []
    for row in rows:
        try:
            (standing, schema), condition = question(row.case), pin(row.condition)
        except Refusal as refusal:
            raise row.refusal(refusal.message, refusal.hint) from None
        scored = Scored.of(row, schema)
        answer = Answer(
            case=standing.claim.key,
            digest=standing.claim.digest,
            confirmation=standing.confirmations[-1].key,
            condition=condition.key,
            repetition=row.repetition,
            content=None if row.error else json.dumps(row.answer, sort_keys=True),
            error=row.error,
            score=None if scored.score is None else answers.as_decimal(scored.score),
            rules=answers.VERSION,
            time=time,
        )
        earlier = rival_answers(draft, answer)
        if earlier and all(other.said != answer.said for other in earlier):
            raise row.refusal(
                f"repetition {row.repetition} of {row.case} under {row.condition} was already"
                " given, with another answer or error",
                "answers are never replaced: give the new attempt a new repetition number",
            )
        answer = next((other for other in earlier if other.said == answer.said), answer)
        draft.add(answer)
        imported.append((scored, answer))
    return imported
