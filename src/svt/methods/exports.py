"""Asking for a model's abstract syntax: a JSON export with every detail that the tool offers."""

from collections.abc import Iterable

from svt.methods.steps import Step
from svt_adapters.protocol import CONVERT, Abilities, Exported, Format, Observation, Request


def export_request(files: Iterable[str], abilities: Abilities | None = None) -> Request:
    details = tuple(sorted(abilities.details)) if abilities else ()
    return Request(CONVERT, tuple(files), export=Format.JSON, details=details)


def cannot_export(abilities: Abilities) -> str | None:
    offered = CONVERT in abilities.methods and Format.JSON in abilities.exports
    return None if offered else "the tool does not export JSON"


def export_of(step: Step) -> Exported | str:
    """The export of a model that the tool accepted, or why there is none."""
    answer = step.observation
    if isinstance(answer, Exported):
        return f"the tool rejected it: {answer.errors[0]}" if answer.errors else answer
    return str(getattr(answer, "reason", "the adapter answered another question"))


def export_fault(_abilities: Abilities, answer: Observation) -> str | None:
    """What is wrong with an export of a control model, if anything."""
    if isinstance(answer, Exported) and "Crate" in answer.content:
        return None
    return str(getattr(answer, "reason", "the export does not hold the model"))
