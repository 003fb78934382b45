"""Reads the glue's replies as observations."""

import json
from dataclasses import replace
from typing import Any

from svt_adapters import wire
from svt_adapters.model import names
from svt_adapters.protocol import (
    CONSTRAINT_EVAL,
    CONVERT,
    EXPORT_LIBRARY,
    REFERENCE_RESOLUTION,
    STRUCTURAL_CHECK,
    Checked,
    Crashed,
    Declined,
    Diagnostic,
    Exported,
    Inconclusive,
    Observation,
    Output,
    Phase,
    Request,
    Resolved,
)
from svt_adapters.saved import saved_text
from svt_adapters.tools.pilot import evaluation
from svt_adapters.tools.pilot.rules import rules_of
from svt_adapters.wire import Json

_XTEXT = "org.eclipse.xtext.diagnostics.Diagnostic."
# Xtext turns what a validator throws into an error with this message.
_VALIDATOR_THREW = "Error executing EValidator"
_DANGLING = "the {property} of a {kind} refers to nothing: {id}"
_LIBRARY_FRAMES = ("java.base/", "com.google.gson.")


def read(request: Request, output: Output) -> Observation:
    try:
        return _observation(request, json.loads(output.stdout), output)
    except wire.UNREADABLE:
        return Inconclusive("the Pilot's reply is unreadable")


def threw(output: Output) -> bool:
    """Whether the glue caught an exception, after which it builds a new workspace."""
    # An export is large, and is not parsed twice for nothing.
    if b'"thrown"' not in output.stdout:
        return False
    try:
        return "thrown" in json.loads(output.stdout)
    except (ValueError, TypeError, RecursionError):
        return False


def summary(thrown: list[Json]) -> str:
    """The innermost cause of an exception, on one line."""
    cause = thrown[-1]
    return ": ".join([cause["type"], *cause.get("message", "").splitlines()[:1]])


def _observation(request: Request, reply: Json, output: Output) -> Observation:
    # An exception comes first: the issues listed before it, often none, are incomplete.
    if "thrown" in reply:
        return _throw(reply["thrown"])
    for entry in reply.get("logged", ()):
        if "thrown" in entry:
            return _throw(entry["thrown"])
    if "unaskable" in reply:
        return Inconclusive(_text(reply["unaskable"]))
    round_trip = request.method == CONVERT and request.details is None
    if "refused" in reply:
        # The glue refuses on the Pilot's behalf, which is no verdict on the model.
        return (Declined if round_trip else Inconclusive)(_text(reply["refused"]))
    if request.method == EXPORT_LIBRARY:
        return Exported(saved_text(output, reply["saved"]))
    if reply["checked"] != list(request.files):
        return Inconclusive("the Pilot answered about other files")
    if request.files[0].endswith(".json"):
        if round_trip:
            return _imported(reply)
        if unchecked := _why_not_checked(reply):
            return unchecked
    diagnostics = tuple(
        _diagnostic(issue, request)
        for issue in _list(reply["issues"])
        if issue["severity"] != "INFO"
    )
    if any(diagnostic.message == _VALIDATOR_THREW for diagnostic in diagnostics):
        return Crashed(_VALIDATOR_THREW)
    diagnostics = _clear_follow_on_phases(diagnostics)
    if request.method == STRUCTURAL_CHECK:
        return Checked(diagnostics)
    if error := next((d for d in diagnostics if d.is_error and d.phase), None):
        return Declined(_located(error))
    if request.method == CONSTRAINT_EVAL:
        return evaluation.read(reply["evaluation"])
    if request.method == REFERENCE_RESOLUTION:
        answers = zip(request.lookups, reply["lookups"], strict=True)
        return Resolved(tuple(_targets(answer) for _, answer in answers))
    if request.details is not None:
        places = {key: _text(place) for key, place in reply["places"].items()}
        return Exported(saved_text(output, reply["saved"]), (), places)
    return _export(reply["elements"], ())


def _why_not_checked(reply: Json) -> Inconclusive | None:
    """What the Pilot's JSON reader passes over in silence never reaches its validator."""
    if dangling := _list(reply["dangling"]):
        return Inconclusive(f"the Pilot cannot validate it: {_DANGLING.format_map(dangling[0])}")
    if unread := _list(reply["unread"]):
        return Inconclusive(f"the Pilot did not read element {unread[0]}, which no root owns")
    return None


def _located(error: Diagnostic) -> str:
    in_json = error.file and error.file.endswith(".json")
    return f"{error.file if in_json else f'{error.file}:{error.line}'}: {error.message}"


def _imported(reply: Json) -> Observation:
    """A reply with no `dangling` is from a glue that did not validate imports."""
    if "dangling" not in reply:
        return _export(reply["elements"], None)
    problems = [
        (item["element"], _DANGLING.format_map(item)) for item in _list(reply["dangling"])
    ] or [
        (item.get("element", ""), _text(item["message"]))
        for item in _list(reply["issues"])
        if item["severity"] not in ("INFO", "WARNING")
    ]
    if any(message == _VALIDATOR_THREW for _, message in problems):
        return Crashed(_VALIDATOR_THREW)
    errors = tuple(f"{element}: {message}" if element else message for element, message in problems)
    return _export(reply["elements"], errors)


def _throw(thrown: list[Json]) -> Observation:
    if thrown[-1]["type"] == "java.lang.OutOfMemoryError":
        return Inconclusive("the Pilot reached its memory limit")
    frames = [frame for frame in thrown[-1]["frames"] if not frame.startswith(_LIBRARY_FRAMES)]
    if frames and frames[0].startswith("svt.glue."):
        return Inconclusive(f"svt's glue for the Pilot failed: {summary(thrown)}")
    return Crashed(summary(thrown))


def _diagnostic(issue: Json, request: Request) -> Diagnostic:
    code, line = issue.get("code"), issue.get("line")
    if issue["file"] not in request.files or not isinstance(line, int | None):
        raise ValueError("the issue is not in the request's files")
    if issue["syntax"] or code == f"{_XTEXT}Syntax":
        phase = Phase.SYNTAX
    else:
        phase = Phase.RESOLUTION if code == f"{_XTEXT}Linking" else Phase.VALIDATION
    return Diagnostic(
        is_error={"ERROR": True, "WARNING": False}[issue["severity"]],
        message=_text(issue.get("message", "")),
        phase=phase,
        file=issue["file"],
        line=line if line and line > 0 and not issue["file"].endswith(".json") else None,
        code=None if code is None else _text(code),
        rules=rules_of(code, _text(issue.get("message", ""))),
    )


def _clear_follow_on_phases(diagnostics: tuple[Diagnostic, ...]) -> tuple[Diagnostic, ...]:
    """The Pilot also validates what it could not parse or link, and reports spurious errors.

    Those get no phase, so that they cannot pass for the error that a case is about.
    """
    errors = [diagnostic for diagnostic in diagnostics if diagnostic.is_error]
    unparsed = {error.file for error in errors if error.phase is Phase.SYNTAX}
    unlinked = {(error.file, error.line) for error in errors if error.phase is Phase.RESOLUTION}

    def is_follow_on(d: Diagnostic) -> bool:
        if d.file in unparsed:
            return d.phase is not Phase.SYNTAX
        return d.phase is Phase.VALIDATION and (d.file, d.line) in unlinked

    return tuple(replace(d, phase=None) if is_follow_on(d) else d for d in diagnostics)


def _targets(answer: Json) -> tuple[str, ...] | None:
    if answer["found"] is False:
        return None
    # The lone colon keeps this from ever being a qualified name.
    return tuple(
        names.join(_list(target["name"])) if "name" in target else f"unnamed: {target['kind']}"
        for target in _list(answer["targets"])
    )


def _export(elements: object, errors: tuple[str, ...] | None) -> Observation:
    if not all(isinstance(element, dict) for element in _list(elements)):
        raise ValueError("an element is not an object")
    return Exported(json.dumps(elements, ensure_ascii=False, separators=(",", ":")), errors)


def _text(item: object) -> str:
    if not isinstance(item, str):
        raise TypeError("expected text")
    return item


def _list(item: object) -> list[Any]:
    if not isinstance(item, list):
        raise TypeError("expected a list")
    return item
