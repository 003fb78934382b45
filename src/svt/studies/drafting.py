"""Drafts tasks about a corpus, whose whole answers two tools agree on."""

import itertools
import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from svt.corpus_files import ModelCorpus
from svt.methods.cycle.facts import GLOBAL, Facts
from svt.progress import Progress
from svt.records.base import sha256
from svt_adapters.model import names
from svt_adapters.model.tokens import scan

ReadFacts = Callable[[Sequence[str]], Sequence[Facts] | None]
"""Each tool's facts of the model in these files, or None unless every tool accepts it."""

_LONGEST_LIST = 30
_NUMBER = re.compile(r"-?\d+(\.\d+)?([eE][-+]?\d+)?")
_QUESTIONS = {
    "members": "Which named members does {} itself declare, not counting inherited ones?",
    "typing": "Which features or usages does the model declare to be typed by {} itself?",
    "specialization": "Which types does the model declare to specialize {} directly?",
    "redefinition": "Which features or usages does the model declare to redefine {} directly?",
    "value": "Which number does the model write as the value of {}?",
}
_LOCAL = ("members", "value")
"""The kinds of question whose answers no other file can change."""
_UNCLEAR = "@"
"""Stands for an item that a reader might or might not list. No such answer is asked for."""


class DraftedTask(NamedTuple):
    kind: str
    subject: str
    answer: tuple[str, ...]
    files: tuple[str, ...]

    def as_data(self, tools: str) -> dict[str, Any]:
        """As sysml-bench writes a task."""
        is_value = self.kind == "value"
        number = {"type": "Float", "expected": self.answer[0], "tolerance": "0"}
        listed = {
            "type": "ListStr",
            "expected_set": [*self.answer],
            "f1_threshold": "1",
            "fold_case": "false",
        }
        # Several elements of one answer may have the same simple name.
        advice = "" if self.kind in _LOCAL else " Give their qualified names."
        return {
            "id": f"{self.kind}-{sha256(self.subject)[:8]}",
            "name": f"drafted by svt from what {tools} agree on",
            "type": self.kind,
            "question": _QUESTIONS[self.kind].format(self.subject) + advice,
            "answer_schema": {"value": number} if is_value else {"names": listed},
            "mcp_files": [*self.files],
        }


class TaskDrafter:
    """A corpus is split into models that share no top-level name, so its size does not matter."""

    def __init__(self, corpus: ModelCorpus, top_names: Mapping[str, Iterable[str]]) -> None:
        """`top_names` are those that each file declares at its top level."""
        self._homes: dict[str, set[str]] = defaultdict(set)
        for path, declared in top_names.items():
            for name in declared:
                self._homes[name].add(path)
        self._uses = {
            path: {path}.union(*(self._homes.get(token.name or "", ()) for token in scan(text)))
            for path, text in corpus.files.items()
        }
        self.agreed: dict[tuple[str, str], DraftedTask] = {}
        self.disagreed: set[tuple[str, str]] = set()
        self.unread = set(corpus.files)

    def read(self, read_facts: ReadFacts, progress: Progress) -> None:
        linked = {path: {*used} for path, used in self._uses.items()}
        for path, used in self._uses.items():
            for other in used:
                linked[other].add(path)
        remaining = set(linked)
        while remaining:
            progress("reading models", len(linked) - len(remaining), len(linked))
            group = _reachable(min(remaining), linked)
            remaining -= group
            if self._read_model(group, read_facts, _QUESTIONS):
                continue
            # Some file is invalid. Others may still be valid with only the files that they use.
            parts = {_reachable(path, self._uses) for path in group} - {group}
            for part in sorted(parts, key=lambda part: (-len(part), sorted(part))):
                if part & self.unread:
                    self._read_model(part, read_facts, _LOCAL)
        progress("reading models", len(linked), len(linked))

    def sample(self, limit: int, seed: int) -> list[DraftedTask]:
        """The kinds take turns, so that none crowds out the others."""
        tasks = [self.agreed[key] for key in sorted(self.agreed.keys() - self.disagreed)]
        random.Random(seed).shuffle(tasks)
        turns = itertools.zip_longest(
            *([e for e in tasks if e.kind == kind] for kind in _QUESTIONS)
        )
        return sorted([task for turn in turns for task in turn if task][:limit])

    def _read_model(
        self, paths: frozenset[str], read_facts: ReadFacts, kinds: Iterable[str]
    ) -> bool:
        if not (readings := read_facts(sorted(paths))):
            return False
        self.unread -= paths
        first, *others = (_answers(facts) for facts in readings)
        for key in {key for answers in (first, *others) for key in answers if key[0] in kinds}:
            answer = tuple(sorted(first.get(key, ())))
            homes = [
                self._homes.get(names.split(name)[0], set())
                for name in (key[1], *(answer if key[0] != "value" else ()))
            ]
            if any(other.get(key) != first.get(key) for other in others):
                self.disagreed.add(key)
            # Where two files declare one name, a question about it could mean either.
            elif len(answer) <= _LONGEST_LIST and all(len(each) == 1 for each in homes):
                self.agreed[key] = DraftedTask(
                    *key, answer, tuple(sorted(set[str]().union(*homes)))
                )
        return True


def _reachable(start: str, edges: Mapping[str, set[str]]) -> frozenset[str]:
    found, todo = {start}, [start]
    while todo:
        todo += (new := edges[todo.pop()] - found)
        found |= new
    return frozenset(found)


def _answers(facts: Facts) -> dict[tuple[str, str], set[str]]:
    """By kind and subject. An answer that a name cannot state in full is left out."""
    answers: dict[tuple[str, str], set[str]] = defaultdict(set)
    relationships = {fact.subject for fact in facts.all if fact.aspect == "source"}
    for subject, aspect, value in facts.all:
        if aspect in ("typing", "specialization", "redefinition"):
            owner, kind = facts.lineage.get(value, ("", ""))
            if kind == "ConjugatedPortDefinition":
                answers[aspect, owner].add(_UNCLEAR)
            elif kind:
                answers[aspect, value].add(_UNCLEAR if subject in relationships else subject)
            else:
                for dot in re.finditer(r"\.", value):  # It may be a chain, such as `:>> a.b`.
                    answers[aspect, value[dot.end() :]].add(_UNCLEAR)
        elif aspect == "value" and _is_plain_number(value):
            answers[aspect, subject].add(value)
        elif aspect == "member" and subject != GLOBAL:
            answers["members", subject].add(_UNCLEAR)
    for member, (owner, kind) in facts.lineage.items():
        if (
            owner in facts.lineage
            and facts.lineage[owner][1].endswith("Definition")
            and kind != "ConjugatedPortDefinition"
        ):
            answers["members", owner].add(member)
    return dict(_stated(answers))


def _is_plain_number(text: str) -> bool:
    """One that keeps all its digits as a JSON number, which most programs read as a double."""
    return bool(_NUMBER.fullmatch(text)) and Decimal(repr(float(text))) == Decimal(text)


def _stated(
    answers: Mapping[tuple[str, str], set[str]],
) -> Iterator[tuple[tuple[str, str], set[str]]]:
    """An unnamed element spoils an answer, since people would call `:>> mass` by that name."""
    for (kind, subject), found in answers.items():
        kept = {name for name in found if not re.search(r"::@(Comment|Documentation)[^:]*$", name)}
        if kept and not any(re.search(r"(^|::)@|#[0-9a-f]{6}", name) for name in (subject, *kept)):
            yield (kind, subject), kept
