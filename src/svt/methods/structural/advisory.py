"""Advisory cases: a valid model that should draw no warning at certain places."""

from collections.abc import Iterator

from svt.methods.controls import CONTROL_FILE, EXTRA_LINE, Control, control_model
from svt.methods.outcomes import WRONG_KIND, without_answer
from svt.records.claims import NO_WARNING_AT, CaseRevision
from svt.records.judgement import WARNED, Judgement, Outcome, Place, at_any
from svt_adapters.protocol import (
    STRUCTURAL_CHECK,
    Abilities,
    Checked,
    Diagnostic,
    Observation,
    Request,
)

WARNINGS = f"{STRUCTURAL_CHECK} with warnings"
"""The operation whose controls an advisory case needs. Its request is an ordinary one."""

_CONTROL_PLACE = Place(CONTROL_FILE, EXTRA_LINE, EXTRA_LINE)
_SOUND = "ref part spare : Crate; bind spare = light;"
# The specification demands no warning of any valid model, so a tool may pick either cause.
_DUBIOUS = (
    "part def Lid; ref part spare : Lid; bind spare = light; private import ScalarValues::String;"
)


def cannot_observe(abilities: Abilities) -> str | None:
    if not abilities.warnings:
        return "the tool does not declare that it reports warnings"
    return None if abilities.positions else "the tool does not say where its warnings are"


def judge_warnings(case: CaseRevision, model: Checked, accepted: Judgement) -> Judgement:
    """`accepted` is the pass that the model would get if warnings did not matter."""
    if not (places := case.no_warning_places):
        return Judgement(Outcome.CANT_TELL, None, f"the claim's {NO_WARNING_AT} cannot be read")
    warnings = [diagnostic for diagnostic in model.diagnostics if not diagnostic.is_error]
    if placed := next((w for w in warnings if at_any(places, w)), None):
        reason = f"it warned at {placed.file}:{placed.line}: {placed.message}"
        return Judgement(Outcome.FAILED, WARNED, reason)
    files, named = {fixture.name for fixture in case.fixtures}, {place.file for place in places}

    def could_be_there(warning: Diagnostic) -> bool:
        return warning.file not in files or (warning.file in named and (warning.line or 0) < 1)

    if unplaced := next(filter(could_be_there, warnings), None):
        reason = f"it gave a warning with no position: {unplaced.message}"
        return Judgement(Outcome.CANT_TELL, WARNED, reason)
    reason = f"{accepted.reason}, with no warning at {', '.join(map(str, places))}"
    return Judgement(accepted.outcome, accepted.actual, reason, accepted.unchecked)


def warning_controls(abilities: Abilities) -> Iterator[Control]:
    if cannot_observe(abilities):
        return
    request = Request(STRUCTURAL_CHECK, (CONTROL_FILE,))
    for name, line, fault in (
        ("gives no warning about a sound binding", _SOUND, _unless_quiet),
        ("warns about a mistyped binding or an unused import", _DUBIOUS, _unless_warned),
    ):
        files = {CONTROL_FILE: control_model(line).encode()}
        yield Control(
            name, request, files, fault, is_slow=True, verifies=WARNINGS, is_advisory=True
        )


def _unless_quiet(abilities: Abilities, answer: Observation) -> str | None:
    if not isinstance(answer, Checked):
        return _not_checked(answer)
    found = (d for d in answer.diagnostics if d.is_error or at_any([_CONTROL_PLACE], d))
    return next((f"it objected to a sound model: {d.message}" for d in found), None)


def _unless_warned(abilities: Abilities, answer: Observation) -> str | None:
    if not isinstance(answer, Checked):
        return _not_checked(answer)
    if any(not d.is_error and at_any([_CONTROL_PLACE], d) for d in answer.diagnostics):
        return None
    return f"it gave no warning at {_CONTROL_PLACE}"


def _not_checked(answer: Observation) -> str:
    return (without_answer(answer) or WRONG_KIND).reason
