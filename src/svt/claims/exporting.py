"""Exporting claims as a case file."""

import base64
import dataclasses
import json
from collections.abc import Iterable, Sequence
from typing import Any

from svt import plainyaml
from svt.claims.authoring import case_input_of, citation_input_of
from svt.ledger.ledger import Ledger
from svt.records.base import id_in, sha256
from svt.records.claims import Claim
from svt.records.inputs import CaseInput, ExemptionInput
from svt.records.sources import Exemption

_MAX_INLINE_BYTES = 2**20


def export_cases(
    ledger: Ledger, claims: Sequence[Claim], exemptions: Iterable[Exemption] = ()
) -> str:
    """A case file that imports back to exactly these claims."""
    intents = {claim.intent.of: claim.intent for claim in claims}
    citations = {source.id: source.citation for claim in claims for source in claim.sources}
    document = {
        "intents": [
            {"id": id_in(key), "question": revision.question, "concerns": revision.concerns}
            for key, revision in sorted(intents.items())
        ],
        "citations": [
            _stated_fields(citation_input_of(citations[id_])) for id_ in sorted(citations)
        ],
        "cases": [_case(case_input_of(ledger, claim)) for claim in claims],
        "not_expressible": [
            _stated_fields(
                ExemptionInput(rule=e.rule, reason=e.reason, model_written=e.model_written)
            )
            for e in exemptions
        ],
    }
    return plainyaml.dump({key: value for key, value in document.items() if value})


def _stated_fields(given: Any) -> dict[str, Any]:
    """The fields that have values, under their names in a case file."""
    stated: dict[str, Any] = {}
    for field in dataclasses.fields(given):
        if value := getattr(given, field.name):
            if field.name == "model_written":
                stated["written_by"] = "model"
            else:
                stated[field.name] = list(value) if isinstance(value, tuple) else value
    return stated


def _case(given: CaseInput) -> dict[str, Any]:
    case = (
        _stated_fields(dataclasses.replace(given, inputs=None, expectation=None)) | given.own_fields
    )
    for name in case.keys() & {"files", "twin"}:
        case[name] = {file: _file(content) for file, content in case[name].items()}
    if given.contested:
        case["contested"] = {"kind": given.contested, "reference": given.contested_reference}
        del case["contested_reference"]
    if given.resolves:
        case["resolves"] = [
            _stated_fields(c) | {"targets": list(c.targets)} for c in given.resolves
        ]
    if given.answer_schema:
        case["answer_schema"] = json.loads(given.answer_schema)
    return case


def _file(content: bytes) -> str | dict[str, str]:
    if len(content) > _MAX_INLINE_BYTES:
        return {"sha256": sha256(content)}
    try:
        return content.decode()
    except UnicodeDecodeError:
        return {"base64": base64.b64encode(content).decode()}
