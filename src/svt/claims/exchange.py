"""Importing case files into a draft, and exporting claims as one."""

import base64
import dataclasses
import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from svt import plainyaml
from svt.claims.authoring import Author, citation_wording, wording_of
from svt.claims.casefile import CaseFiles
from svt.claims.query_cases import ABSENT_MODELS
from svt.claims.wording import CaseWording, CitationWording, ExemptionWording, IntentWording
from svt.errors import SvtError
from svt.ledger.ledger import Ledger
from svt.records.base import Key, id_in, sha256
from svt.records.claims import Case, Claim, Fixture
from svt.records.ids import checked_id
from svt.records.sources import Exemption

_LARGEST_INLINE = 2**20


def import_cases(ledger: Ledger, author: Author, paths: Iterable[Path]) -> list[Case]:
    """The cases in the files, whether or not the ledger had them."""

    def stored(case_id: str, digest: str) -> bytes:
        case: Key = Case(id=checked_id(case_id, Case.NOUN)).key
        (content,) = ledger.contents.files(ledger.store, case, [Fixture("", digest)]).values()
        return content

    files = CaseFiles(paths, stored)
    steps = (
        (IntentWording, author.intent, "intents"),
        (CitationWording, author.citation, "citations"),
        (ExemptionWording, author.exemption, "exemptions"),
        (CaseWording, author.case, "cases"),
    )
    made = []
    for kind, put, name in steps:
        found = files.of_kind(kind)
        for done, (wording, node) in enumerate(found, 1):
            try:
                made.append(put(wording))
            except SvtError as error:
                error.message = f"{node.where}: {error.message}"
                raise
            if done % 100 == 0 or done == len(found):
                ledger.progress(f"reading {name}", done, len(found))
    for case, _ in files.of_kind(CaseWording):
        if (case.caution or "").startswith(ABSENT_MODELS):
            author.warn(f"test case {case.id}: {case.caution}")
    return [each for each in made if isinstance(each, Case)]


def export_cases(
    ledger: Ledger, claims: Sequence[Claim], exemptions: Iterable[Exemption] = ()
) -> str:
    """A case file that imports to these very claims."""
    intents = {claim.intent.of: claim.intent for claim in claims}
    citations = {each.id: each.citation for claim in claims for each in claim.sources}
    document = {
        "intents": [
            {"id": id_in(key), "question": each.question, "concerns": each.concerns}
            for key, each in sorted(intents.items())
        ],
        "citations": [_given(citation_wording(citations[id_])) for id_ in sorted(citations)],
        "cases": [_case(wording_of(ledger, claim)) for claim in claims],
        "not_expressible": [
            _given(ExemptionWording(rule=e.rule, reason=e.reason, model_written=e.model_written))
            for e in exemptions
        ],
    }
    return plainyaml.dump({key: value for key, value in document.items() if value})


def _given(wording: Any) -> dict[str, Any]:
    """The fields that have values, under their names in a case file."""
    given: dict[str, Any] = {}
    for field in dataclasses.fields(wording):
        if value := getattr(wording, field.name):
            if field.name == "model_written":
                given["written_by"] = "model"
            else:
                given[field.name] = list(value) if isinstance(value, tuple) else value
    return given


def _case(wording: CaseWording) -> dict[str, Any]:
    case = _given(wording)
    for name in case.keys() & {"files", "twin"}:
        case[name] = {file: _file(content) for file, content in case[name].items()}
    if wording.contested:
        case["contested"] = {"kind": wording.contested, "reference": wording.contested_reference}
        del case["contested_reference"]
    if wording.resolves:
        case["resolves"] = [_given(c) | {"targets": list(c.targets)} for c in wording.resolves]
    if wording.answer_schema:
        case["answer_schema"] = json.loads(wording.answer_schema)
    return case


def _file(content: bytes) -> str | dict[str, str]:
    if len(content) > _LARGEST_INLINE:
        return {"sha256": sha256(content)}
    try:
        return content.decode()
    except UnicodeDecodeError:
        return {"base64": base64.b64encode(content).decode()}
