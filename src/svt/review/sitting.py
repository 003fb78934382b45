"""One person's pass over a queue: what they have answered and read. Both screens drive it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from svt.api.person import Reviewer
from svt.errors import Refusal
from svt.records.claims import Claim
from svt.records.policy import in_force
from svt.records.review import Confirmation, Dispute
from svt.records.standing import standing_of
from svt.review import content
from svt.review.blind import BlindAnswers
from svt.review.blocks import Block
from svt.review.brief import Brief, Briefing
from svt.review.queue import Group, not_for
from svt.text import prose

CONFIRMED, DISPUTED, SKIPPED, ELSEWHERE = "confirmed", "disputed", "skipped", "answered elsewhere"
GLANCE = 0.5
"""Seconds. An answer that comes sooner after a claim appears cannot be an answer to that claim."""


@dataclass(frozen=True)
class OpenClaim:
    """A claim as it is put to the reviewer. An answer binds to this digest, and no later one."""

    position: int
    brief: Brief
    read: frozenset[str]
    is_blind: bool

    def blocks(self, *, whole: bool = False) -> list[Block]:
        if self.is_blind:
            return content.blind_blocks(self.brief, whole=whole)
        return content.claim_blocks(self.brief, self.read, whole=whole)

    @property
    def premises(self) -> frozenset[str]:
        return frozenset(premise for block in self.blocks() for premise in block.premises)


class ReviewAnswer(NamedTuple):
    """`read` are the premises that came with the claim. Only confirming shows that they were."""

    position: int
    word: str
    act: Confirmation | Dispute | None = None
    read: frozenset[str] = frozenset()


class Edit(NamedTuple):
    """A case file that is being edited, and the digest of the claim that it started from."""

    digest: str
    text: str


class Sitting:
    def __init__(self, reviewer: Reviewer, claims: Sequence[Claim], *, blind: bool = False) -> None:
        self.reviewer = reviewer
        self.claims = claims
        self.groups = [Group.of_claim(claim) for claim in claims]
        self.briefing = Briefing(reviewer.ledger, claims, reviewer.person)
        self.answers: list[ReviewAnswer] = []
        self._blind_answers = BlindAnswers(reviewer.ledger.state, reviewer.person)
        self._hidden = {
            position
            for position, claim in enumerate(claims)
            if blind and self._blind_answers.to(claim) is None
        }
        self._first_shown: dict[int, Claim] = {}
        self._elsewhere: set[int] = set()

    @property
    def words(self) -> dict[int, str]:
        """Where each claim stands that is no longer waiting."""
        skipped = {answer.position: answer.word for answer in self.answers if not answer.act}
        recorded = {answer.position: answer.word for answer in self.answers if answer.act}
        return skipped | dict.fromkeys(self._elsewhere, ELSEWHERE) | recorded

    @property
    def counts(self) -> Counter[str]:
        return Counter(self.words.values())

    def name_at(self, position: int) -> str:
        """An id often ends in the expectation."""
        return f"claim {position + 1}" if position in self._hidden else self.claims[position].id

    def neighbours(self, position: int) -> list[int]:
        return [n for n, group in enumerate(self.groups) if group == self.groups[position]]

    def row(self, position: int) -> OpenClaim | None:
        """The claim as it stands now, or None if it needs no answer any more."""
        if self.words.get(position) in (CONFIRMED, DISPUTED):
            return None
        store = self.reviewer.ledger.store
        store.catch_up()
        policies = in_force(store)
        standing = standing_of(store, self.claims[position].key, policies)
        if not_for(self.reviewer.person, standing, policies):
            self._elsewhere.add(position)
            return None
        self._elsewhere.discard(position)
        brief = self.briefing.brief(
            standing, self._first_shown.setdefault(position, standing.claim)
        )
        brief = replace(brief, blind_answer=self._blind_answers.to(brief.claim))
        if brief.damage:
            self._hidden.discard(position)
        read = frozenset(premise for answer in self.answers for premise in answer.read)
        return OpenClaim(position, brief, read, position in self._hidden)

    def next_row(self, start: int) -> OpenClaim | None:
        """The first claim from `start` on that is still waiting, going round to the beginning."""
        words, count = self.words, len(self.claims)
        positions = (n % count for n in range(start, start + count))
        return next(filter(None, (self.row(n) for n in positions if n not in words)), None)

    def jump(self, text: str, start: int) -> OpenClaim:
        """To a number in the queue, or else to the next open claim with that text."""
        position = self._find(text, start)
        if row := self.row(position):
            return row
        raise Refusal(f"claim {position + 1} is already {self.words[position]}")

    def _find(self, text: str, start: int) -> int:
        sought, count, words = text.strip().lower(), len(self.claims), self.words
        if sought.isdecimal() and len(sought) < 9 and 1 <= int(sought) <= count:
            return int(sought) - 1
        for position in (n % count for n in range(start + 1, start + 1 + count)):
            names = f"{self.name_at(position)} {self.briefing.heading(self.claims[position])}"
            if words.get(position, SKIPPED) == SKIPPED and sought in names.lower():
                return position
        raise Refusal(f"no open claim has the number, id or clause {text.strip()!r}")

    def answer_blind(self, row: OpenClaim, text: str) -> None:
        """Only the first answer counts: the expectation is known after it."""
        answer, choices = prose(text), row.brief.blind_question.choices
        if not answer or (choices and answer not in choices):
            raise Refusal(f"answer with {' or '.join(choices) or 'some text'}")
        if row.position in self._hidden:
            self._blind_answers.keep(row.brief.claim, answer)
            self._hidden.remove(row.position)

    def case_file(self, row: OpenClaim, draft: Edit | None) -> Edit:
        """The text to edit. A draft from before a revision would undo it, so it is set aside."""
        claim = row.brief.claim
        if draft and draft.digest == claim.digest:
            return draft
        text = self.reviewer.case_file(claim)
        if draft:
            lines = ["The claim was revised. Your earlier edit:", *draft.text.splitlines()]
            text += "".join(f"# {line}\n" for line in lines)
        return Edit(claim.digest, text)

    def confirm(self, row: OpenClaim, note: str = "") -> None:
        self._require_open(row)
        if row.brief.damage:
            raise Refusal("part of it is damaged or missing, so it cannot be confirmed")
        act = self.reviewer.confirm(row.brief.claim, prose(note), row.brief.blind_answer)
        self.answers.append(ReviewAnswer(row.position, CONFIRMED, act, row.premises))

    def dispute(self, row: OpenClaim, reason: str, proposal: str | None = None) -> None:
        self._require_open(row)
        act = self.reviewer.dispute(
            row.brief.claim, prose(reason), proposal, row.brief.blind_answer
        )
        self.answers.append(ReviewAnswer(row.position, DISPUTED, act))

    def skip(self, row: OpenClaim) -> None:
        if row.position not in self.words:
            self.answers.append(ReviewAnswer(row.position, SKIPPED))

    def undo(self) -> ReviewAnswer:
        last = self.answers[-1]
        if last.act:
            self.reviewer.undo(last.act)
        return self.answers.pop()

    def _require_open(self, row: OpenClaim) -> None:
        if row.is_blind:
            raise Refusal("give your own answer first")
        if (word := self.words.get(row.position)) in (CONFIRMED, DISPUTED):
            raise Refusal(f"you have already {word} {row.brief.claim.id}")
