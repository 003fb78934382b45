"""The fields of a `structural-check` case: the verdict, and what describes it further."""

import re
from collections.abc import Mapping
from dataclasses import replace

from svt.errors import Errors, Refusal
from svt.methods.file_mistakes import mistakes_in
from svt.methods.inputs import input_of
from svt.methods.structural.declarations import require_whole_declarations
from svt.records.claims import EITHER, NO_WARNING_AT
from svt.records.ids import one_of
from svt.records.inputs import CaseInput, as_field
from svt.records.judgement import CLEAN, VIOLATED, Place
from svt_adapters.protocol import STRUCTURAL_CHECK, Phase

SPELLINGS = {CLEAN: "accepted", VIOLATED: "rejected"}
"""The stored word for each verdict, and the one that people are shown."""
_OF_A_REJECTION = ("phase", "places", "twin", "warning_suffices")


def normal_fields(case: CaseInput) -> CaseInput:
    """Raises `Refusal`."""
    with Errors() as errors:
        if case.expected is not None:
            with errors.at("expected"):
                stored = {shown: word for word, shown in SPELLINGS.items()}
                what = f"an expected value that {STRUCTURAL_CHECK} can produce"
                word = one_of(case.expected, [*stored, *SPELLINGS], what)
                case = replace(case, expected=stored.get(word, word))
        if NO_WARNING_AT in case.own_fields:
            case = replace(case, expectation=_no_warning_places(case, errors))
        if case.expected in (None, CLEAN):
            for name in _OF_A_REJECTION:
                if getattr(case, name):
                    problem = f"only a case that expects rejected has the field {name}"
                    errors.add(Refusal(problem, "remove it, or correct expected").at(name))
            return case
        if case.expected == VIOLATED:
            _require_evidence(case, errors)
        return replace(
            case,
            phase=case.phase and _phases(case.phase, errors),
            places=_places(case, errors),
            twin=_changed_files(case, errors),
        )


def _no_warning_places(case: CaseInput, errors: Errors) -> str | None:
    """The expectation of an advisory case. The order of its places makes no difference."""
    given, places = case.own_fields[NO_WARNING_AT], set()
    with errors.at(NO_WARNING_AT):
        if case.expected in (None, VIOLATED):
            problem = f"only a case that expects accepted has the field {NO_WARNING_AT}"
            raise Refusal(problem, "remove it, or correct expected")
        if input_of(case.files):
            problem = f"a case of API JSON or a .kpar has no lines for {NO_WARNING_AT}"
            raise Refusal(problem, "give the model in notation")
        if case.contested is not None:
            problem = f"a case with {NO_WARNING_AT} is advisory, so it cannot be contested too"
            raise Refusal(problem, "it is counted apart already: put the doubt in caution")
        texts = given if isinstance(given, list) else [given]
        if not texts or not all(isinstance(text, str) for text in texts):
            problem = f"{NO_WARNING_AT} must list at least one place"
            raise Refusal(problem, "write [FILE:LINE] or [FILE:FIRST-LAST], with no space")
        for number, text in enumerate(texts):
            with errors.at(NO_WARNING_AT, number):
                places.add(place := _place(text, case.files))
                require_whole_declarations(place, case.files[place.file])
    return as_field({NO_WARNING_AT: [str(place) for place in sorted(places)]})


def _require_evidence(case: CaseInput, errors: Errors) -> None:
    if input_of(case.files):
        if case.places:
            problem = "a case of API JSON or a .kpar has no places"
            errors.add(Refusal(problem, "its twin shows the fault").at("places"))
        if not case.twin:
            problem = "a rejection of API JSON or a .kpar needs a twin"
            hint = "without one, a tool could pass by refusing every such file"
            errors.add(Refusal(problem, hint).at("twin"))
    elif case.warning_suffices and not case.places:
        problem = "warning_suffices needs places, and the case has none"
        errors.add(Refusal(problem).at("warning_suffices"))


def _phases(text: str, errors: Errors) -> str:
    named = set()
    for number, word in enumerate(re.split(r",|\bor\b", text, flags=re.IGNORECASE)):
        with errors.at("phase", number):
            named.add(one_of(word.strip(), Phase, "a phase"))
    return EITHER.join(phase for phase in Phase if phase in named)


def _places(case: CaseInput, errors: Errors) -> tuple[str, ...]:
    places = []
    for number, text in enumerate(() if input_of(case.files) else case.places):
        with errors.at("places", number):
            places.append(str(_place(text, case.files)))
    return tuple(places)


def _place(text: str, files: Mapping[str, bytes]) -> Place:
    try:
        place = Place.parse(text)
    except ValueError:
        raise Refusal(f"{text!r} is not a place", "write FILE:LINE or FILE:FIRST-LAST") from None
    if place.file not in files:
        raise Refusal(f"the place {place} is not in one of the case's files", _choices(files))
    if place.last > files[place.file].count(b"\n") + 1:
        causes = mistakes_in({place.file: files[place.file]}, {})
        hint = (
            str(causes[0]) if causes else "count lines from the model's first, not the case file's"
        )
        raise Refusal(f"the place {place} is past the end of the file", hint)
    return place


def _changed_files(case: CaseInput, errors: Errors) -> dict[str, bytes]:
    for name in sorted(case.twin.keys() - case.files.keys()):
        problem = f"the twin's file {name} is not one of the case's files"
        errors.add(Refusal(problem, _choices(case.files)).at("twin", name))
    twin = {name: content for name, content in case.twin.items() if content != case.files.get(name)}
    if case.twin and not twin:
        problem = "the twin is the same as the model, so no tool could tell them apart"
        errors.add(Refusal(problem, "correct the model's one error in the twin").at("twin"))
    return twin


def _choices(files: Mapping[str, bytes]) -> str:
    return f"use one of: {', '.join(files)}"
