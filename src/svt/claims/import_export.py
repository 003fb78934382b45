"""Importing case files into a draft, and exporting claims as one."""

import base64
import dataclasses
import json
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from svt import plainyaml
from svt.claims.authoring import Author, case_input_of, citation_input_of
from svt.claims.casefile import CaseFiles
from svt.claims.task_files import ABSENT_MODELS
from svt.errors import Refusal, SvtError
from svt.ledger.ledger import Ledger
from svt.methods.file_mistakes import Mistake
from svt.plainyaml import Node
from svt.records.base import Key, id_in, sha256
from svt.records.claims import Case, Claim, Fixture
from svt.records.ids import checked_id
from svt.records.inputs import CaseInput, CitationInput, ExemptionInput, IntentInput
from svt.records.sources import Exemption

_MAX_INLINE_BYTES = 2**20
_MAX_ERRORS = 50


class _Errors:
    """Collects errors, so that one import reports everything that the author must fix."""

    def __init__(self, author: Author) -> None:
        self._author = author
        self._errors: list[SvtError] = []

    def add(self, error: SvtError) -> None:
        self._errors.append(error)
        if len(self._errors) == _MAX_ERRORS:
            self.fail()

    def __len__(self) -> int:
        return len(self._errors)

    def fail(self) -> NoReturn:
        error, *others = self._errors
        if others:
            count = len(self)
            how_many = f"at least {count}" if count == _MAX_ERRORS else count
            summary = SvtError(f"the case files have {how_many} errors, so no case was loaded")
            summary.exit_code = error.exit_code
            for cause in self._errors:
                summary.details += [*cause.details, f"error: {cause.message}"]
                summary.details += (f"hint:  {line}" for line in (cause.hint or "").splitlines())
            error = summary
        error.details[:0] = (f"warning: {warning}" for warning in self._author.warnings)
        raise error


def import_cases(ledger: Ledger, author: Author, paths: Iterable[Path]) -> list[Case]:
    """The cases in the files, whether or not the ledger had them."""

    def stored(case_id: str, digest: str) -> bytes:
        case: Key = Case(id=checked_id(case_id, Case.NOUN)).key
        (content,) = ledger.contents.files(ledger.store, case, [Fixture("", digest)]).values()
        return content

    def put_all(kind: type[Any], name: str, put: Callable[[Any, Node], object]) -> bool:
        inputs, before = files.of_kind(kind), len(errors)
        for done, (given, node) in enumerate(inputs, 1):
            try:
                put(given, node)
            except SvtError as error:
                error.message = f"{node.where}: {error.message}"
                errors.add(error)
            if done % 100 == 0 or done == len(inputs):
                ledger.progress(f"reading {name}", done, len(inputs))
        return len(errors) == before

    def put_case(given: CaseInput, node: Node) -> None:
        cases.append(author.case(given, partial(_line_of, node)))

    cases: list[Case] = []
    errors = _Errors(author)
    try:
        files = CaseFiles(paths, stored, refuse=errors.add, warn=author.warn)
    except Refusal as refusal:
        errors.add(refusal)
        errors.fail()
    has_intents = put_all(IntentInput, "intents", lambda given, _: author.intent(given))
    has_citations = put_all(CitationInput, "citations", lambda given, _: author.citation(given))
    put_all(ExemptionInput, "exemptions", lambda given, _: author.exemption(given))
    # Otherwise each case would only repeat that its intent or citation is missing.
    if has_intents and has_citations:
        put_all(CaseInput, "cases", put_case)
    if errors:
        errors.fail()
    for case, _ in files.of_kind(CaseInput):
        if (case.caution or "").startswith(ABSENT_MODELS):
            author.warn(f"test case {case.id}: {case.caution}")
    return cases


def _line_of(case: Node, mistake: Mistake) -> str:
    field = case.child(mistake.field)
    files = field.value if isinstance(field.value, dict) else {}
    return files.get(mistake.file, field).where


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
