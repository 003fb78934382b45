"""Refusing a case that no tool could ever pass, or that one could pass by accident."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from svt.errors import Errors, Refusal
from svt.methods import METHODS, intended_method
from svt.methods.base import Method
from svt.methods.inputs import check_archives
from svt.methods.name_fields import qualified_name
from svt.methods.steps import TWIN
from svt.records.claims import CONTEST_KINDS
from svt.records.ids import one_of
from svt.records.inputs import MAX_FILES, MAX_FIXTURE_MB, PLACEHOLDER, CaseInput, check_total
from svt.text import prose

_ONE_LINE_FIELDS = ("subject", "expression", "events")
_UNPORTABLE_NAME = re.compile(
    r'[\x00-\x1f\x7f/\\:*?"<>|]|^[. -]|[. ]$|^(con|prn|aux|nul|(com|lpt)\d)(\.|$)', re.IGNORECASE
)


def validated(case: CaseInput) -> CaseInput:
    """The case in its normal form. Raises `Refusal`, with every fault and the field of each."""
    with Errors() as errors:
        with errors.at("method"):
            case = replace(case, method=one_of(case.method, METHODS, "a method"))
        case = replace(case, description=prose(case.description))
        if not case.description:
            errors.add(Refusal("the description is empty").at("description"))
        _check_texts(case, errors)
        if case.contested is not None:
            case = _with_contest(case, errors)
        if method := intended_method(case.method):
            typed = sorted({name for other in METHODS.values() for name in other.takes})
            given = {name: getattr(case, name) for name in typed} | case.own_fields
            _check_fields(given, method, errors)
            _check_model(case, method, errors)
            # A method may rely on the fields that it needs.
            missing = [name for name in method.needs if not given.get(name)]
            if set(missing) <= set(_ONE_LINE_FIELDS):
                with errors.at():
                    case = method.validate(_with_placeholders(case, missing))
        if case.twin:
            _check_files(case.twin, "twin", errors)
        check_archives(case.files, case.twin, case.expected)
    return case


def _with_placeholders(case: CaseInput, missing: Iterable[str]) -> CaseInput:
    """So that a missing field, which has its own error, hides no fault of the others."""
    placeholders: dict[str, Any] = dict.fromkeys(missing, PLACEHOLDER)
    return replace(case, **placeholders)


def _check_texts(case: CaseInput, errors: Errors) -> None:
    if case.expected is not None and not case.expected.strip():
        hint = "leave it out if the answer is open"
        errors.add(Refusal("the expected value is empty", hint).at("expected"))
    for name in _ONE_LINE_FIELDS:
        with errors.at(name):
            if not (getattr(case, name) or "").isprintable():
                raise Refusal(f"the {name} must be one line, without control characters")
            if name == "subject" and case.subject:
                qualified_name(case.subject)


def _with_contest(case: CaseInput, errors: Errors) -> CaseInput:
    kind, reference = case.contested or "", prose(case.contested_reference or "")
    with errors.at("contested", "kind"):
        kind = one_of(kind, CONTEST_KINDS, "a kind of contested case")
    if not reference:
        problem = "a contested case needs its reference, such as a clause or an OMG issue"
        errors.add(Refusal(problem).at("contested", "reference"))
    return replace(case, contested=kind, contested_reference=reference)


def _check_fields(given: Mapping[str, object], method: Method, errors: Errors) -> None:
    for name in dict.fromkeys([*given, *method.needs]):
        if given.get(name) and name not in method.fields:
            hint = f"it takes: {', '.join(method.fields)}"
            errors.add(Refusal(f"{method.name} takes no {name}", hint).at(name))
        if not given.get(name) and name in method.needs:
            errors.add(Refusal(f"{method.name} needs its {name}").at(name))


def _check_model(case: CaseInput, method: Method, errors: Errors) -> None:
    if method.has_files:
        _check_files(case.files, "files", errors)
    elif case.files:
        errors.add(Refusal(f"{method.name} takes no files", method.instead_of_files).at("files"))
    with errors.at("files"):
        check_total(sum(map(len, [*case.files.values(), *case.twin.values()])))


def _check_files(files: Mapping[str, bytes], field: str, errors: Errors) -> None:
    if not 1 <= len(files) <= MAX_FILES:
        problem = f"a case has 1 to {MAX_FILES:,} files, and this has {len(files):,}"
        errors.add(Refusal(problem).at(field))
    seen: dict[str, str] = {}
    for name, content in files.items():
        with errors.at(field, name):
            too_long = len(name.encode(errors="replace")) > 200
            if not name or too_long or _UNPORTABLE_NAME.search(name) or name.lower() == TWIN:
                raise Refusal(f"{name!r} cannot be the name of an input file on every system")
            if (other := seen.setdefault(name.casefold(), name)) != name:
                raise Refusal(f"the input files {other!r} and {name!r} differ only in letter case")
            if len(content) > MAX_FIXTURE_MB * 2**20:
                raise Refusal(f"the input file {name} is over the limit of {MAX_FIXTURE_MB} MB")
