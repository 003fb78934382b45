"""Whose fault each known failure of a rule is, and which rules are suspect."""

import functools
from collections.abc import Iterable
from typing import NamedTuple

from svt import plainyaml
from svt.methods.rules.judging import FALSE_FOR, HOLDS, NEVER_HOLDS
from svt.resources import shipped

PROVENANCE = "model-labelled"


class Label(NamedTuple):
    """A cause of failures on the witness models. `whose` is `tool` or `specification`."""

    title: str
    whose: str
    build: str
    rules: list[str]
    explanation: str

    def __str__(self) -> str:
        return f"{self.title} (the {self.whose}'s fault, {PROVENANCE})"


@functools.cache
def labels() -> list[Label]:
    files = sorted(shipped("sources", "causes").glob("*.yaml"))
    return [Label(**each) for file in files for each in plainyaml.load_shipped(file)["causes"]]


def labels_for(rule: str, build: str) -> list[Label]:
    """`build` is `NAME@VERSION`."""
    return [label for label in labels() if label.build == build and rule in label.rules]


def is_suspect(answers: Iterable[tuple[str, str | None]]) -> bool:
    """Whether two implementations or more break a rule, and none ever satisfies it.

    `answers` pairs an implementation with the actual value of one of its results.
    """
    answered = [(implementation, actual or "") for implementation, actual in answers]
    breaking = {name for name, actual in answered if actual.startswith(NEVER_HOLDS)}
    return len(breaking) > 1 and not any(a.startswith((HOLDS, FALSE_FOR)) for _, a in answered)
