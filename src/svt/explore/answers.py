"""What a tool made of a model, and when two diagnostics are of the same kind."""

import re
from collections.abc import Collection, Iterable
from enum import StrEnum
from typing import NamedTuple

from svt.explore.source import Files, ModelText
from svt_adapters.protocol import Checked, Crashed, Diagnostic, Observation, Phase

CRASH = "crash"
"""The code of a crash, where it stands in for a diagnostic."""
# Suggestions, and lists of what was expected, depend on the rest of the model.
_ADVICE = re.compile(r"\n|\bdid you mean\b|\bexpecting\b", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d]\w*")


class Acceptance(StrEnum):
    ACCEPTED = "accepted"
    REJECTED = "rejected"
    CRASHED = "crashed"
    INCONCLUSIVE = "inconclusive"


class ToolAnswer(NamedTuple):
    """`reason` says why a tool crashed or gave no answer."""

    verdict: Acceptance
    diagnostics: tuple[Diagnostic, ...] = ()
    reason: str | None = None

    @classmethod
    def of(cls, observation: Observation) -> "ToolAnswer":
        if isinstance(observation, Checked):
            is_rejected = any(diagnostic.is_error for diagnostic in observation.diagnostics)
            verdict = Acceptance.REJECTED if is_rejected else Acceptance.ACCEPTED
            return cls(verdict, observation.diagnostics)
        verdict = (
            Acceptance.CRASHED if isinstance(observation, Crashed) else Acceptance.INCONCLUSIVE
        )
        return cls(
            verdict, (), getattr(observation, "reason", "the adapter answered another question")
        )

    @property
    def errors(self) -> list[Diagnostic]:
        """Those with a phase first: the others may only follow from them."""
        return sorted((d for d in self.diagnostics if d.is_error), key=lambda d: not d.phase)

    @property
    def complaints(self) -> list[Diagnostic]:
        """Its errors, or its crash as one."""
        crashed = self.verdict is Acceptance.CRASHED
        return [Diagnostic(True, self.reason or "", code=CRASH)] if crashed else self.errors

    def at_syntax(self) -> "ToolAnswer":
        """As if it had stopped after parsing. An error with no phase could be of the syntax."""
        if syntax := tuple(error for error in self.errors if error.phase is Phase.SYNTAX):
            return ToolAnswer(Acceptance.REJECTED, syntax)
        phases = {error.phase for error in self.errors}
        if None in phases and Phase.RESOLUTION not in phases:
            return ToolAnswer(Acceptance.INCONCLUSIVE, (), self.errors[-1].message)
        return ToolAnswer(Acceptance.ACCEPTED) if self.diagnostics else self

    def __str__(self) -> str:
        detail = self.errors[0].message if self.errors else self.reason
        return f"{self.verdict}: {detail}" if detail else str(self.verdict)


def wording(message: str, names: Collection[str]) -> list[str]:
    """Its words, without its advice, its numbers and the words of the model's `names`."""
    own = {word for name in names for word in _WORD.findall(name)}
    return [word for word in _WORD.findall(_ADVICE.split(message)[0]) if word not in own]


def kind_of(diagnostic: Diagnostic, names: Collection[str]) -> tuple[object, ...]:
    message = diagnostic.message.replace(diagnostic.file or "\0", "")
    return diagnostic.phase, diagnostic.code, *wording(message, names)


class Complaint:
    """One error or crash, to recognise again on a changed model."""

    def __init__(self, diagnostic: Diagnostic, files: Files) -> None:
        self._diagnostic, self._names = diagnostic, ModelText.of(files).names

    def is_among(self, diagnostics: Iterable[Diagnostic], files: Files) -> bool:
        names = self._names | ModelText.of(files).names
        kind = kind_of(self._diagnostic, names)
        return any(each.is_error and kind_of(each, names) == kind for each in diagnostics)
