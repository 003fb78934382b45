"""Score answers produced outside svt, against a task file or into the ledger."""

import functools
import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

from svt.claims.casefile import CaseFiles
from svt.errors import Refusal
from svt.ledger.contents import matching
from svt.records import answer_schema, scoring
from svt.records.answers import (
    MEASURES,
    Answer,
    Condition,
    ConditionPin,
    rival_answers,
    schema_of,
    scores_of,
)
from svt.records.base import now, sha256
from svt.records.claims import MODEL_QUERY, Case, CaseRevision
from svt.records.ids import slug
from svt.records.inputs import CaseInput
from svt.records.standing import Standing, obstacle, standing_of
from svt.records.store import Draft, Store, current, named, rivals
from svt.running.recording import invocations_of
from svt.studies.answer_files import Row
from svt.studies.written_models import Checker, ModelChecks
from svt.text import one_line, prose


class Scored(NamedTuple):
    """A score of None is missing data."""

    row: Row
    score: Fraction | None
    fields: dict[str, bool] | None
    checks: ModelChecks

    @classmethod
    def of(cls, row: Row, schema: answer_schema.Schema, check: Checker) -> "Scored":
        checks = check(schema, row.answer)
        if row.error or checks.why_unknown:
            return cls(row, None, None, checks)
        return cls(row, *scoring.score(schema, row.answer, checks.accepted), checks)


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


def score_of(store: Store, answer: Answer) -> Fraction | None:
    score = scores_of(store, answer)[-1].score
    return None if score is None else scoring.from_decimal(score)


def questions_in(tasks: Sequence[Path]) -> dict[str, CaseInput]:
    """By id. Each file is a task file, or a case file with questions in it."""
    questions = {}
    for case, entry in CaseFiles(tasks, lambda _case, _digest: b"").of_kind(CaseInput):
        try:
            if case.answer_schema and schema_of(case):
                questions[slug(case.id)] = case
        except ValueError as error:
            problem = f"the answer_schema of {case.id!r} is not usable: {error}"
            raise entry.fields["answer_schema"].refusal(problem) from None
    return questions


def against_file(tasks: Path, rows: Sequence[Row], check: Checker) -> list[Scored]:
    questions = questions_in([tasks])
    schemas = {id_: schema_of(case) for id_, case in questions.items()}
    for row in rows:
        if slug(row.case) not in schemas:
            raise row.refusal(f"{tasks} has no task {row.case!r}")
        _require_same_question(row, questions[slug(row.case)])
    return [Scored.of(row, schemas[slug(row.case)], check) for row in rows]


def as_asked(case: CaseInput | CaseRevision) -> tuple[str, dict[str, Any]]:
    """All that an assistant is given of a case: its question, and the form of the answer."""
    return prose(case.description), answer_schema.answer_form(schema_of(case))


def _require_same_question(row: Row, case: CaseInput | CaseRevision) -> None:
    if row.produced and row.produced.question != sha256(json.dumps(as_asked(case), sort_keys=True)):
        raise row.refusal(f"{row.case} has been reworded since it was answered")


def _require_same_condition(row: Row, pin: ConditionPin, case: CaseRevision) -> None:
    if not pin.settings:
        return
    if row.produced and row.produced.settings != sha256(pin.settings):
        hint = "pin these settings under a new id: svt answers condition pin"
        raise row.refusal(f"it was produced with other settings than {row.condition} pins", hint)
    if case.corpus and f'"{case.corpus}"' not in pin.settings:
        raise row.refusal(f"{row.case} is about another corpus than {row.condition} pins")


def _produced_fields(draft: Draft, row: Row, transcripts: Path) -> dict[str, Any]:
    if not (produced := row.produced):
        return {}
    path = transcripts / f"{produced.transcript}.json"
    if (content := matching(path, produced.transcript)) is None:
        hint = f"keep the folder {transcripts.name} beside the file of answers"
        raise row.refusal(f"its transcript {path} is missing or changed", hint)
    draft.contents[produced.transcript] = content
    fields = {name: getattr(produced, name) for name in ("transcript", *MEASURES)}
    return fields | {"snapshot": one_line(produced.snapshot or "").strip() or None}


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


def into_ledger(
    draft: Draft, rows: Sequence[Row], check: Checker, transcripts: Path
) -> list[tuple[Scored, Answer]]:
    """Each row with its record. What the ledger already holds is not added again."""
    time, pin = now(), functools.cache(functools.partial(pin_named, draft))

    @functools.cache
    def question(text: str) -> tuple[Standing, answer_schema.Schema]:
        standing = standing_of(draft, named(draft, Case, text).key)
        if standing.claim.case.method != MODEL_QUERY:
            raise Refusal(f"test case {text!r} is not a {MODEL_QUERY}, so it takes no answers")
        if refusal := obstacle(draft, standing):
            hint = f"{refusal.hint or ''}\noff the record: svt answers score TASKS ANSWERS"
            raise Refusal(refusal.message, hint.strip())
        return standing, schema_of(standing.claim.case)

    imported = []
    for row in rows:
        try:
            (standing, schema), condition = question(row.case), pin(row.condition)
        except Refusal as refusal:
            raise row.refusal(refusal.message, refusal.hint) from None
        _require_same_question(row, standing.claim.case)
        _require_same_condition(row, condition, standing.claim.case)
        scored = Scored.of(row, schema, check)
        answer = Answer(
            case=standing.claim.key,
            digest=standing.claim.digest,
            confirmation=standing.confirmations[-1].key,
            condition=condition.key,
            repetition=row.repetition,
            content=None if row.error else json.dumps(row.answer, sort_keys=True),
            error=row.error,
            score=None if scored.score is None else scoring.as_decimal(scored.score),
            rules=scoring.VERSION,
            time=time,
            accepted=scored.checks.accepted,
        )
        earlier = rival_answers(draft, answer)
        if earlier and all(other.said != answer.said for other in earlier):
            raise row.refusal(
                f"repetition {row.repetition} of {row.case} under {row.condition} was already"
                " given, with another answer or error",
                "answers are never replaced: give the new attempt a new repetition number",
            )
        if not earlier and not draft.find(answer.key):
            invocations = invocations_of(draft, steps := scored.checks.steps)
            keys = tuple(invocation.key for invocation in invocations)
            answer = answer.but(invocations=keys, **_produced_fields(draft, row, transcripts))
            draft.add(*(step.setup for step in steps), *invocations, answer)
        imported.append((scored, next((e for e in earlier if e.said == answer.said), answer)))
    return imported
