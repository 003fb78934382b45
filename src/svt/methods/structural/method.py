"""The fields, controls and wording of `structural-check`. `rejections.py` judges a rejection."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

from svt.errors import Refusal
from svt.methods.base import BlindQuestion, Method, Observations
from svt.methods.controls import CONTROL_FILE, EXTRA_LINE, Control, control_model
from svt.methods.file_mistakes import mistakes_in
from svt.methods.input_controls import control_archive, control_json, valid_input
from svt.methods.inputs import input_of
from svt.methods.outcomes import WRONG_KIND, compared, optional_declined
from svt.methods.steps import MODEL, TWIN
from svt.methods.structural.rejections import judge_rejection
from svt.records.claims import EITHER, Claim
from svt.records.ids import one_of
from svt.records.inputs import CaseInput
from svt.records.judgement import CLEAN, VIOLATED, Judgement, Outcome, Place
from svt_adapters.protocol import STRUCTURAL_CHECK, Abilities, Checked, Input, Phase, Request

WRONGLY_REJECTED = "it rejected the model: "
_SPELLINGS = {CLEAN: "accepted", VIOLATED: "rejected"}
"""The stored word for each verdict, and the one that people are shown."""
_FAULTS = {
    Phase.SYNTAX: "part def Lid } {;",
    Phase.RESOLUTION: "attribute width : ScalarValues::Missing;",
    Phase.VALIDATION: "requirement def Fits { subject first1 : Crate; subject second1 : Crate; }",
}


class StructuralCheck(Method):
    name = STRUCTURAL_CHECK
    version = "3"
    establishes = "whether the tool accepts or rejects this text"
    leaves_open = "what an accepted model means to the tool: what its names refer to, or its values"
    takes = ("expected", "phase", "places", "twin", "warning_suffices")
    takes_inputs = True

    def validate(self, case: CaseInput) -> CaseInput:
        if case.expected is not None:
            stored = {shown: word for word, shown in _SPELLINGS.items()}
            what = f"an expected value that {self.name} can produce"
            word = one_of(case.expected, [*stored, *_SPELLINGS], what)
            case = replace(case, expected=stored.get(word, word))
        if case.expected != VIOLATED:
            if case.phase or case.places or case.twin or case.warning_suffices:
                raise Refusal("only a case that expects rejected has a phase, places or a twin")
            return case
        if input_of(case.files):
            if case.places:
                raise Refusal(
                    "a case of API JSON or a .kpar has no places", "its twin shows the fault"
                )
            if not case.twin:
                problem = "a rejection of API JSON or a .kpar needs a twin"
                raise Refusal(problem, "without one, a tool could pass by refusing every such file")
        elif case.warning_suffices and not case.places:
            raise Refusal("warning_suffices needs places, and the case has none")
        if unknown := case.twin.keys() - case.files.keys():
            raise Refusal(f"the twin's file {min(unknown)} is not one of the case's files")
        twin = {name: content for name, content in case.twin.items() if content != case.files[name]}
        if case.twin and not twin:
            raise Refusal("the twin is the same as the model, so no tool could tell them apart")
        return replace(
            case,
            twin=twin,
            phase=case.phase and _phases(case.phase),
            places=tuple(str(_place(text, case.files)) for text in case.places),
        )

    def caveat(self, claim: Claim) -> str | None:
        if claim.case.expected != VIOLATED or not claim.sources:
            return None
        rules = [replace(claim, sources=(source,)).rules for source in claim.sources]
        if all(names and all(name.startswith("check") for name in names) for names in rules):
            return f"it rests only on {min(rules[0])}, and a tool may ignore a check rule"
        return None

    def requests(self, claim: Claim) -> Mapping[str, Request]:
        request = super().requests(claim)[MODEL]
        return {MODEL: request, TWIN: request} if claim.case.twin else {MODEL: request}

    def controls(self, abilities: Abilities) -> Iterator[Control]:
        if self.name not in abilities.methods:
            return
        if not abilities.phases:
            raise ValueError(f"{self.name} is declared with no phase, so it has no control")
        name = "accepts a valid model that uses the library"
        yield self.control(name, control_model(), expected=CLEAN)
        places = (f"{CONTROL_FILE}:{EXTRA_LINE}",)
        for phase in (phase for phase in Phase if phase in abilities.phases):
            name, model = f"rejects a {phase} fault", control_model(_FAULTS[phase])
            yield self.control(name, model, expected=VIOLATED, phase=phase, places=places)
        for kind in sorted(abilities.inputs) if abilities.phases else ():
            file = f"control.{kind}"
            yield self.control(f"accepts valid {kind}", valid_input(kind), file, expected=CLEAN)
            faulty, phase_ = _faulty_input(kind, abilities)
            yield self.control(
                f"rejects faulty {kind}", faulty, file, expected=VIOLATED, phase=phase_
            )

    def compare(self, claim: Claim, observations: Observations) -> Judgement:
        case, model = claim.case, observations.model
        if not isinstance(model, Checked):
            return WRONG_KIND
        if case.expected == VIOLATED:
            return judge_rejection(claim, observations.abilities, model, observations.twin)
        if error := next((d for d in model.diagnostics if d.is_error), None):
            failure = Judgement(Outcome.FAILED, VIOLATED, WRONGLY_REJECTED + error.message)
            return optional_declined(failure) if case.optional else failure
        if case.expected != CLEAN:
            return compared(False, case.expected, CLEAN)
        unseen = tuple(str(phase) for phase in Phase if phase not in observations.abilities.phases)
        return Judgement(Outcome.PASSED, CLEAN, "it accepted the model", unseen)

    def rules_tested(self, claim: Claim) -> Collection[str]:
        cited = {source.citation.rule for source in claim.sources if source.citation.rule}
        return cited if claim.case.expected == VIOLATED else ()

    def expectation_in_words(self, claim: Claim) -> str:
        words = self.expectation_for_review(claim)
        return f"{words}, while its twin is accepted" if claim.case.twin else words

    def expectation_for_review(self, claim: Claim) -> str:
        """The review shows the twin under a heading of its own."""
        case = claim.case
        words = [
            self.answer_in_words(case.expected or ""),
            case.phase and f"in the {case.phase} phase",
            f"at {' or '.join(case.places)}" if case.places else None,
            "where a warning is enough" if case.warning_suffices else None,
        ]
        return ", ".join(filter(None, words))

    def answer_in_words(self, actual: str) -> str:
        return _SPELLINGS.get(actual, actual)

    def blind_question(self, claim: Claim) -> BlindQuestion:
        ours = _SPELLINGS.get(claim.case.expected or "")
        return BlindQuestion(
            "Should this model be accepted or rejected?", (*_SPELLINGS.values(),), ours
        )

    def instructions(self, claim: Claim) -> str:
        twin = " Then do the same with the twin, which should have none." if claim.case.twin else ""
        return f"See which errors the tool reports.{twin}"


def _faulty_input(kind: Input, abilities: Abilities) -> tuple[bytes, Phase | None]:
    """A fault in the last phase that the tool has, so that it must read the model to find it."""
    phase = [phase for phase in Phase if phase in abilities.phases][-1]
    if kind is Input.KPAR:
        return control_archive(_FAULTS[phase]), phase
    if phase is Phase.VALIDATION:
        return control_json(subjects=2), phase
    return control_json()[:-1], None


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
        causes = mistakes_in({place.file: files[place.file]}, {})
        hint = str(causes[0]) if causes else None
        raise Refusal(f"the place {place} is past the end of the file", hint)
    return place
