"""Imported answers, and the conditions under which they were produced."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Annotated, Any

from svt.records import answer_schema, scoring
from svt.records.base import Form, Key, Named, Record, Revision, Term, Time, link, record
from svt.records.claims import CaseRevision
from svt.records.inputs import CaseInput
from svt.records.review import ClaimDigest
from svt.records.runs import cell_topic
from svt.records.standing import Standing, Status
from svt.records.store import Store, tips

Accepted = Annotated[tuple[str, ...], Term("svtx:acceptedField")]
MEASURES = ("turns", "tool_calls", "input_tokens", "output_tokens", "milliseconds")


@record("condition", "svtx:Condition")
class Condition(Named):
    NOUN = "condition"


@record("conditionpin", "svtx:ConditionPin")
class ConditionPin(Revision):
    """Who answers, and with what. Nothing revises it: another tool set is another condition."""

    subject: Annotated[str, Term("rdfs:label")]
    tools: Annotated[tuple[str, ...], Term("svtx:givenTool")] = ()
    files: Annotated[tuple[str, ...], Term("svtx:pinnedFile")] = ()
    settings: Annotated[str | None, Term("svtx:settings")] = None
    """Canonical JSON, if `svt answers produce` can ask under it."""
    snapshot: Annotated[str | None, Term("svtx:snapshot")] = None


@record("answer", "svtx:ImportedAnswer")
class Answer(Record):
    """It has a `content` and its score, or else an `error`. Its time is that of the import.

    `invocations` gave its written models to a tool, which `accepted` some. If the tool could not
    tell, there is no score. The fields from `snapshot` on are set if svt produced it.
    """

    case: Annotated[Key, link("earl:test")]
    digest: ClaimDigest
    confirmation: Annotated[Key, link("svtx:confirmedBy")]
    condition: Annotated[Key, link("earl:subject")]
    """The pin, so that two clones' conditions of one name are never taken for each other."""
    repetition: Annotated[int, Term("svtx:repetition", Form.INTEGER)]
    content: Annotated[str | None, Term("svtx:answered")] = None
    error: Annotated[str | None, Term("svtx:harnessError")] = None
    score: Annotated[str | None, Term("svtx:score")] = None
    rules: Annotated[str, Term("svtx:rules")]
    time: Time
    invocations: Annotated[tuple[Key, ...], link("svt:hasInvocation")] = ()
    accepted: Accepted = ()
    snapshot: Annotated[str | None, Term("svtx:snapshot")] = None
    turns: Annotated[int | None, Term("svtx:turns", Form.INTEGER)] = None
    tool_calls: Annotated[int | None, Term("svtx:toolCalls", Form.INTEGER)] = None
    input_tokens: Annotated[int | None, Term("svtx:inputTokens", Form.INTEGER)] = None
    output_tokens: Annotated[int | None, Term("svtx:outputTokens", Form.INTEGER)] = None
    milliseconds: Annotated[int | None, Term("svtx:milliseconds", Form.INTEGER)] = None
    transcript: Annotated[str | None, Term("svtx:transcriptBlob")] = None

    @property
    def given(self) -> Any:
        """The content as data. Raises ValueError."""
        return self.content and scoring.decoder().decode(self.content)

    @property
    def blobs(self) -> list[str]:
        return [self.transcript] if self.transcript else []

    @property
    def topics(self) -> tuple[str, ...]:
        return (self.case, cell_topic(self.case, self.condition))

    @property
    def said(self) -> tuple[object, ...]:
        return (self.case, self.digest, self.condition, self.repetition, self.content, self.error)


@record("rescore", "svtx:Rescore")
class Rescore(Record):
    """An answer's score under later rules."""

    answer: Annotated[Key, link("svtx:rescores")]
    score: Annotated[str | None, Term("svtx:score")] = None
    accepted: Accepted = ()
    rules: Annotated[str, Term("svtx:rules")]
    supersedes: Annotated[tuple[Key, ...], link("svtx:supersedes")] = ()

    @property
    def topics(self) -> tuple[str, ...]:
        return (self.answer,)


def scores_of(store: Store, answer: Answer) -> list[Answer | Rescore]:
    """Each score that it has had. The last one counts."""
    later = sorted(store.about(answer.key, Rescore), key=lambda e: (len(e.supersedes), e.key))
    return [answer, *later]


def schema_of(case: CaseRevision | CaseInput) -> answer_schema.Schema:
    """Raises ValueError.

    A generative task of sysml-bench asks for a model. Its `parses` and its searches are about that
    model, and are not for the one who answers to fill in.
    """
    schema = answer_schema.parse(case.answer_schema or "")
    parses = schema.get("parses")
    if case.category != "generative" or not parses or parses.expected != ("true",):
        return schema
    searches = {name: e for name, e in schema.items() if e.type == answer_schema.STR_CONTAINS}
    about_model = searches | {
        "parses": answer_schema.SchemaField(
            answer_schema.MODEL, (answer_schema.PARSES,), expression=parses.expression
        )
    }
    return {**schema, **{name: replace(e, source="model") for name, e in about_model.items()}}


def changes_key_by_category(store: Store, revision: CaseRevision) -> bool:
    """Whether it gives another key to an answer schema that its case has, or once had.

    The category is in no digest, so confirmations and answers would carry over to that key.
    """

    def keys(revisions: Iterable[CaseRevision]) -> list[answer_schema.Schema]:
        return [schema_of(e) for e in revisions if e.answer_schema == revision.answer_schema]

    if not revision.answer_schema:
        return False
    key = schema_of(revision)
    # An earlier svt allowed the change, so the current key may always stay.
    is_current = key in keys(tips(store, revision.of, CaseRevision))
    return not is_current and any(e != key for e in keys(store.about(revision.of, CaseRevision)))


def rival_answers(store: Store, answer: Answer) -> list[Answer]:
    """The other answers to the same repetition of the same claim under the same condition."""
    return [
        other
        for other in store.about(cell_topic(answer.case, answer.condition), Answer)
        if (other.digest, other.repetition) == (answer.digest, answer.repetition)
        and other.key != answer.key
    ]


def counted_answers(store: Store, standing: Standing) -> list[Answer]:
    """The answers that count: those to the current version of a confirmed claim."""
    if standing.status is not Status.CONFIRMED:
        return []
    answers = store.about(standing.claim.key, Answer)
    return [answer for answer in answers if answer.digest == standing.claim.digest]


def distinct(answers: Iterable[Answer]) -> list[Answer]:
    """An answer that two clones both imported is one answer."""
    return list({answer.said: answer for answer in answers}.values())
