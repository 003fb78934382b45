"""Refusing a case that no tool could ever pass, or that one could pass by accident."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import replace

from svt.claims.sizes import check_total
from svt.errors import Refusal
from svt.ledger.contents import TWIN
from svt.records.claims import CONTEST_KINDS, EITHER
from svt.records.ids import one_of
from svt.records.judgement import CLEAN, VIOLATED, Place
from svt.records.methods import INTERCHANGE_CYCLE, METHODS, MODEL_QUERY
from svt.records.slips import slips_in
from svt.records.wording import MAX_FILES, MAX_FIXTURE_MB, CaseWording, CheckWording
from svt.text import prose
from svt_adapters.model import names, values
from svt_adapters.protocol import (
    CONSTRAINT_EVAL,
    REFERENCE_RESOLUTION,
    STATE_EXECUTION,
    STRUCTURAL_CHECK,
    Phase,
    Relation,
)

_UNPORTABLE_NAME = re.compile(
    r'[\x00-\x1f\x7f/\\:*?"<>|]|^[. -]|[. ]$|^(con|prn|aux|nul|(com|lpt)\d)(\.|$)', re.IGNORECASE
)
_METHOD_FIELDS = sorted({name for method in METHODS.values() for name in method.takes})


def sound(case: CaseWording) -> CaseWording:
    """The case in its one normal spelling, or a refusal."""
    name = one_of(case.method, METHODS, "a method")
    case = replace(case, method=name, description=prose(case.description))
    method = METHODS[case.method]
    if not case.description:
        raise Refusal("the description is empty")
    for name in _METHOD_FIELDS:
        value = getattr(case, name)
        if value and name not in method.takes:
            raise Refusal(f"{case.method} takes no {name}", f"it takes: {', '.join(method.takes)}")
        if not value and name in method.needs:
            raise Refusal(f"{case.method} needs its {name}")
    if case.expected is not None and not case.expected.strip():
        raise Refusal("the expected value is empty", "leave it out if the answer is open")
    for name in ("subject", "expression", "events"):
        if not (getattr(case, name) or "").isprintable():
            raise Refusal(f"the {name} must be one line, without control characters")
    if case.subject:
        _qualified(case.subject)
    if case.contested is not None:
        if not (reference := prose(case.contested_reference or "")):
            raise Refusal("a contested case needs its reference, such as a clause or an OMG issue")
        kind = one_of(case.contested, CONTEST_KINDS, "a kind of contested case")
        case = replace(case, contested=kind, contested_reference=reference)
    _files(case.files)
    check_total(sum(map(len, [*case.files.values(), *case.twin.values()])))
    return _BY_METHOD[case.method](case)


def _files(files: Mapping[str, bytes]) -> None:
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


def _qualified(name: str) -> str:
    try:
        if name.isprintable():
            return names.join(names.split(name))
    except ValueError:
        pass
    raise Refusal(f"{name!r} is not a qualified name", "one looks like Fleet::'tug boat'::hull")


def _structure(case: CaseWording) -> CaseWording:
    if case.expected is not None:
        what = f"an expected value that {STRUCTURAL_CHECK} can produce"
        case = replace(case, expected=one_of(case.expected, (CLEAN, VIOLATED), what))
    if case.expected != VIOLATED:
        if case.phase or case.places or case.twin or case.warning_suffices:
            raise Refusal(f"only a case that expects {VIOLATED} has a phase, places or a twin")
        return case
    if case.warning_suffices and not case.places:
        raise Refusal("a warning can only suffice at a place, and the case names none")
    if strangers := case.twin.keys() - case.files.keys():
        raise Refusal(f"the twin's file {min(strangers)} is not one of the case's files")
    twin = {name: content for name, content in case.twin.items() if content != case.files[name]}
    if case.twin and not twin:
        raise Refusal("the twin is the same as the model, so no tool could tell them apart")
    if twin:
        _files(twin)
    return replace(
        case,
        twin=twin,
        phase=case.phase and _phases(case.phase),
        places=tuple(str(_place(text, case.files)) for text in case.places),
    )


def _phases(text: str) -> str:
    words = re.split(r",|\bor\b", text, flags=re.IGNORECASE)
    named = {one_of(word, Phase, "a phase") for word in words}
    return EITHER.join(phase for phase in Phase if phase in named)


def _place(text: str, files: Mapping[str, bytes]) -> Place:
    try:
        place = Place.parse(text)
    except ValueError:
        raise Refusal(f"{text!r} is not a place", "write FILE:LINE or FILE:FIRST-LAST") from None
    if place.file not in files:
        raise Refusal(f"the place {place} is not in one of the case's files")
    if place.last > files[place.file].count(b"\n") + 1:
        causes = slips_in({place.file: files[place.file]}, {})
        hint = str(causes[0]) if causes else None
        raise Refusal(f"the place {place} is past the end of the file", hint)
    return place


def _evaluation(case: CaseWording) -> CaseWording:
    try:
        if case.tolerance and values.parse_number(case.tolerance) < 0:
            raise ValueError("it is negative")
    except ValueError as error:
        raise Refusal(f"the tolerance is not usable: {error}") from None
    try:
        if case.expected is not None:
            values.parse(case.expected)
    except ValueError:
        raise Refusal(
            f"{case.expected!r} is not an expected value that {CONSTRAINT_EVAL} can produce",
            'write true, false, a number, "a string" in double quotes, null, or (1, 2, 3)',
        ) from None
    return case


def _states(case: CaseWording) -> CaseWording:
    if case.expected is None:
        return case
    states = names.split_list(case.expected)
    if not states or any(len(names.split(_qualified(each))) > 1 for each in states):
        raise Refusal(
            f"{case.expected!r} is not an expected value that {STATE_EXECUTION} can produce",
            "list the states that are entered by their simple names: idle,running",
        )
    return replace(case, expected=",".join(states))


def _resolution(case: CaseWording) -> CaseWording:
    targets: dict[tuple[str, str], set[str]] = defaultdict(set)
    for check in case.resolves:
        relation = one_of(check.relation or Relation.REDEFINITION, Relation, "a relation")
        subject = check.subject.strip()
        position = names.positional(subject)
        _qualified(position[0] if position else subject)
        if position and relation != Relation.REDEFINITION:
            raise Refusal(f"{subject} counts redefinitions, so its relation cannot be {relation}")
        targets[subject, relation].update(_qualified(each.strip()) for each in check.targets)
    checks = (
        CheckWording(subject=subject, relation=relation, targets=tuple(sorted(found)))
        for (subject, relation), found in targets.items()
    )
    return replace(case, resolves=tuple(checks))


def _cycle(case: CaseWording) -> CaseWording:
    from svt.claims.cycle_cases import sound_cycle

    return sound_cycle(case)


def _query(case: CaseWording) -> CaseWording:
    from svt.claims.query_cases import sound_query

    return sound_query(case)


_BY_METHOD: dict[str, Callable[[CaseWording], CaseWording]] = {
    STRUCTURAL_CHECK: _structure,
    CONSTRAINT_EVAL: _evaluation,
    STATE_EXECUTION: _states,
    REFERENCE_RESOLUTION: _resolution,
    INTERCHANGE_CYCLE: _cycle,
    MODEL_QUERY: _query,
}
