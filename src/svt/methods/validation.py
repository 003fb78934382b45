"""Refusing a case that no tool could ever pass, or that one could pass by accident."""

import re
from collections.abc import Mapping
from dataclasses import replace

from svt.errors import Refusal
from svt.methods import METHODS
from svt.methods.inputs import check_archives
from svt.methods.name_fields import qualified_name
from svt.methods.steps import TWIN
from svt.records.claims import CONTEST_KINDS
from svt.records.ids import one_of
from svt.records.inputs import MAX_FILES, MAX_FIXTURE_MB, CaseInput, check_total
from svt.text import prose

_UNPORTABLE_NAME = re.compile(
    r'[\x00-\x1f\x7f/\\:*?"<>|]|^[. -]|[. ]$|^(con|prn|aux|nul|(com|lpt)\d)(\.|$)', re.IGNORECASE
)


def validated(case: CaseInput) -> CaseInput:
    """The case in its normal form. Raises `Refusal` if it is invalid."""
    name = one_of(case.method, METHODS, "a method")
    case = replace(case, method=name, description=prose(case.description))
    method = METHODS[case.method]
    if not case.description:
        raise Refusal("the description is empty")
    takes = (*method.takes, *method.inputs, *method.expectation)
    typed = sorted({name for method in METHODS.values() for name in method.takes})
    given = {name: getattr(case, name) for name in typed} | case.own_fields
    for name in dict.fromkeys([*given, *method.needs]):
        if given.get(name) and name not in takes:
            raise Refusal(f"{case.method} takes no {name}", f"it takes: {', '.join(takes)}")
        if not given.get(name) and name in method.needs:
            raise Refusal(f"{case.method} needs its {name}")
    if case.expected is not None and not case.expected.strip():
        raise Refusal("the expected value is empty", "leave it out if the answer is open")
    for name in ("subject", "expression", "events"):
        if not (getattr(case, name) or "").isprintable():
            raise Refusal(f"the {name} must be one line, without control characters")
    if case.subject:
        qualified_name(case.subject)
    if case.contested is not None:
        if not (reference := prose(case.contested_reference or "")):
            raise Refusal("a contested case needs its reference, such as a clause or an OMG issue")
        kind = one_of(case.contested, CONTEST_KINDS, "a kind of contested case")
        case = replace(case, contested=kind, contested_reference=reference)
    if method.has_files:
        _check_files(case.files)
    elif case.files:
        raise Refusal(f"{case.method} takes no files", "to try your own, use: svt rules check")
    check_total(sum(map(len, [*case.files.values(), *case.twin.values()])))
    case = method.validate(case)
    if case.twin:
        _check_files(case.twin)
    check_archives(case.files, case.twin, case.expected)
    return case


def _check_files(files: Mapping[str, bytes]) -> None:
    if not 1 <= len(files) <= MAX_FILES:
        raise Refusal(f"a case has 1 to {MAX_FILES:,} files, and this has {len(files):,}")
    seen: dict[str, str] = {}
    for name, content in files.items():
        too_long = len(name.encode(errors="replace")) > 200
        if not name or too_long or _UNPORTABLE_NAME.search(name) or name.lower() == TWIN:
            raise Refusal(f"{name!r} cannot be the name of an input file on every system")
        if (other := seen.setdefault(name.casefold(), name)) != name:
            raise Refusal(f"the input files {other!r} and {name!r} differ only in letter case")
        if len(content) > MAX_FIXTURE_MB * 2**20:
            raise Refusal(f"the input file {name} is over the limit of {MAX_FIXTURE_MB} MB")
