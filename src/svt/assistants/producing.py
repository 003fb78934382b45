"""Asks each question under each condition until the file of answers is complete."""

import asyncio
import hashlib
import itertools
import json
from collections import defaultdict, deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from svt.assistants.answer_log import AnswerLog, Json
from svt.assistants.assistant import AskedQuestion, Assistant
from svt.errors import Refusal
from svt.progress import Progress
from svt.text import plural

_FAILURES_IN_A_ROW = 5


@dataclass(frozen=True, kw_only=True)
class ProduceOptions:
    """`budget` is in tokens, for the whole file."""

    repeat: int = 1
    budget: int | None = None
    jobs: int = 1
    retry_missing: bool = False


def _digest_of(data: object) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()


def tokens_in(rows: Sequence[Json]) -> int:
    return sum(row["produced"]["input_tokens"] + row["produced"]["output_tokens"] for row in rows)


class AnswerProducer:
    def __init__(
        self,
        assistants: Mapping[str, Assistant],
        questions: Sequence[AskedQuestion],
        log: AnswerLog,
        options: ProduceOptions,
    ) -> None:
        self._assistants, self._log, self._options = assistants, log, options
        self._questions = {question.id: question for question in questions}
        self._earlier = len(log.rows)
        self._todo = deque(self._remaining())

    def _pins(self, case: str, condition: str) -> dict[str, str]:
        question, pinned = self._questions[case], self._assistants[condition].pinned
        return {
            "settings": _digest_of(pinned),
            "question": _digest_of([question.text, question.form]),
        }

    def _remaining(self) -> list[tuple[str, str, int]]:
        """Round by round and task by task, so that a run that stops early leaves pairs."""
        done = defaultdict(list)
        rounds: list[tuple[int, tuple[str, str, int]]] = []
        for row in self._log.rows:
            done[row["case"], row["condition"]].append(row)
        for cell in itertools.product(self._questions, self._assistants):
            for (part, digest), row in itertools.product(self._pins(*cell).items(), done[cell]):
                if row["produced"].get(part) != digest:
                    message = f"{' under '.join(cell)} was answered before a change of its {part}"
                    raise Refusal(message, "write to another --out")
            counted = sum(
                not (self._options.retry_missing and row.get("error")) for row in done[cell]
            )
            numbers = itertools.count(max((row["repetition"] for row in done[cell]), default=0) + 1)
            rounds += (
                (turn, (*cell, next(numbers))) for turn in range(counted, self._options.repeat)
            )
        return [work for _, work in sorted(rounds, key=lambda pair: pair[0])]

    async def run(self, progress: Progress) -> str | None:
        """Returns why it stopped early, if it did."""
        total = len(self._todo)

        async def work() -> None:
            while self._todo and not self._why_stop():
                await self._produce(*self._todo.popleft())
                progress("asking", len(self._log.rows) - self._earlier, total)

        progress("asking", 0, total)
        await asyncio.gather(*(work() for _ in range(self._options.jobs)))
        left = plural(len(self._todo), "answer")
        return f"{self._why_stop()}, with {left} to go" if self._todo else None

    async def _produce(self, case: str, condition: str, repetition: int) -> None:
        answer, error, measured, transcript = await self._assistants[condition].ask(
            self._questions[case]
        )
        row: Json = {"case": case, "condition": condition, "repetition": repetition}
        row |= {"error": error} if error else {"answer": answer}
        self._log.add(row | {"produced": self._pins(case, condition) | measured}, transcript)

    def _why_stop(self) -> str | None:
        new, budget = self._log.rows[self._earlier :], self._options.budget
        if budget and tokens_in(self._log.rows) >= budget:
            return f"the budget of {budget:,} tokens is spent"
        if budget and new and "answer" in new[-1] and not tokens_in(new[-1:]):
            return "the provider reports no tokens, so a budget cannot be kept"
        for condition in self._assistants:
            last = [row for row in new if row["condition"] == condition][-_FAILURES_IN_A_ROW:]
            if sum("error" in row for row in last) == _FAILURES_IN_A_ROW:
                return f"{_FAILURES_IN_A_ROW} attempts in a row failed under {condition}"
        return None
