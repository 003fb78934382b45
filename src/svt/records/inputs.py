"""Cases, intents and citations as an author gives them, before they become records."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from svt.errors import Refusal
from svt_adapters import wire

MAX_FIXTURE_MB, MAX_CASE_MB, MAX_FILES = 20, 100, 1000
PLACEHOLDER = "<fill in>"
"""Marks what an author has yet to write. A case file that holds it is refused."""


@dataclass(frozen=True, kw_only=True)
class IntentInput:
    id: str
    question: str
    concerns: str


@dataclass(frozen=True, kw_only=True)
class CitationInput:
    """If the PDF is available, `rule` fills in the rest, and `quote` fills in section and page."""

    id: str | None = None
    document: str | None = None
    section: str | None = None
    page: str | None = None
    quote: str | None = None
    rationale: str | None = None
    rule: str | None = None


@dataclass(frozen=True, kw_only=True)
class CheckInput:
    subject: str
    relation: str | None = None
    targets: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class CaseInput:
    """The fields of a case file, which `docs/cases.md` describes."""

    id: str
    description: str
    category: str | None = None
    intent: str
    grounds: tuple[str, ...] = ()
    method: str
    prior_state: str | None = None
    subject: str | None = None
    expression: str | None = None
    events: str | None = None
    via: str | None = None
    expected: str | None = None
    tolerance: str | None = None
    phase: str | None = None
    places: tuple[str, ...] = ()
    warning_suffices: bool = False
    resolves: tuple[CheckInput, ...] = ()
    facts: tuple[str, ...] = ()
    answer_schema: str | None = None
    inputs: str | None = None
    expectation: str | None = None
    optional: bool = False
    contested: str | None = None
    contested_reference: str | None = None
    authors: tuple[str, ...] = ()
    model_written: bool = False
    origin: str | None = None
    licence: str | None = None
    caution: str | None = None
    files: Mapping[str, bytes]
    twin: Mapping[str, bytes] = field(default_factory=dict)

    @property
    def own_fields(self) -> dict[str, Any]:
        """The fields that its method declares, from `inputs` and `expectation`."""
        return {**json.loads(self.inputs or "{}"), **json.loads(self.expectation or "{}")}


def as_field(values: Mapping[str, object]) -> str | None:
    """Some of a method's own fields, as the canonical JSON that a case keeps."""
    return wire.dumps(dict(values)) if values else None


@dataclass(frozen=True, kw_only=True)
class ExemptionInput:
    rule: str
    reason: str
    model_written: bool = False


def check_total(size: int) -> None:
    if size > MAX_CASE_MB * 2**20:
        raise Refusal(
            f"the case's files are together over the limit of {MAX_CASE_MB} MB",
            "keep only the files that the claim needs",
        )
