"""Imported answers, and the conditions under which they were produced."""

from collections.abc import Iterable
from typing import Annotated

from svt.records.base import Form, Key, Named, Record, Revision, Term, Time, link, record
from svt.records.review import ClaimDigest
from svt.records.runs import cell_topic
from svt.records.standing import Standing, Status
from svt.records.store import Store


@record("condition", "svtx:Condition")
class Condition(Named):
    NOUN = "condition"


@record("conditionpin", "svtx:ConditionPin")
class ConditionPin(Revision):
    """Who answers, and with what. Nothing revises it: another tool set is another condition."""

    subject: Annotated[str, Term("rdfs:label")]
    tools: Annotated[tuple[str, ...], Term("svtx:givenTool")] = ()
    files: Annotated[tuple[str, ...], Term("svtx:pinnedFile")] = ()


@record("answer", "svtx:ImportedAnswer")
class Answer(Record):
    """It has a `content` and its score, or else an `error`. Its time is that of the import."""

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

    @property
    def topics(self) -> tuple[str, ...]:
        return (self.case, cell_topic(self.case, self.condition))

    @property
    def said(self) -> tuple[object, ...]:
        return (self.case, self.digest, self.condition, self.repetition, self.content, self.error)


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
