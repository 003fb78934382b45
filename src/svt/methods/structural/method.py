"""The controls and wording of `structural-check`. `rejections.py` judges a rejection."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from svt.methods.base import BlankField, BlindQuestion, Method, Observations
from svt.methods.controls import CONTROL_FILE, EXTRA_LINE, Control, control_model
from svt.methods.input_controls import control_archive, control_json, valid_input
from svt.methods.outcomes import WRONG_KIND, compared, optional_declined
from svt.methods.steps import MODEL, TWIN, Asker, Step, Task
from svt.methods.structural import advisory
from svt.methods.structural.fields import SPELLINGS, normal_fields
from svt.methods.structural.rejections import judge_rejection
from svt.records.claims import NO_WARNING_AT, Apart, Claim
from svt.records.inputs import CaseInput
from svt.records.judgement import CLEAN, VIOLATED, Judgement, Outcome
from svt_adapters.protocol import (
    STRUCTURAL_CHECK,
    Abilities,
    Checked,
    Inconclusive,
    Input,
    Phase,
    Request,
)

WRONGLY_REJECTED = "it rejected the model: "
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
    expectation = (NO_WARNING_AT,)
    takes_inputs = True

    def blank_fields(self, file: str) -> list[BlankField]:
        twin = f"Only if rejected. The corrected model: `{file}: |`, and below that its text."
        return [
            BlankField(
                "expected", "What a conforming tool does with the model: accepted or rejected."
            ),
            BlankField("phase", "Only if rejected: syntax, resolution or validation.", False),
            BlankField("places", f"Only if rejected. Where the error is: {file}:LINE.", False),
            BlankField("warning_suffices", "true if a warning at that place is enough.", False),
            BlankField("twin", twin, False),
            BlankField(NO_WARNING_AT, f"Only if accepted, and advisory: {file}:LINE.", False),
        ]

    def validate(self, case: CaseInput) -> CaseInput:
        return normal_fields(case)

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

    def task(self, claim: Claim, files: Mapping[str, bytes], twin: Mapping[str, bytes]) -> Task:
        task = super().task(claim, files, twin)
        is_advisory = claim.case.apart is Apart.ADVISORY
        return replace(task, also_needs=frozenset({advisory.WARNINGS})) if is_advisory else task

    def perform(self, task: Task, tools: Sequence[Asker]) -> list[Step]:
        if advisory.WARNINGS not in task.also_needs:
            return super().perform(task, tools)
        tool, request = tools[0], task.requests[MODEL]
        if why := advisory.cannot_observe(tool.abilities):
            return [tool.not_asked(MODEL, request, task.files, why)]
        steps = super().perform(task, tools)
        # Only now, since asking may start a new process, and with it the controls.
        if why := tool.why_unverifiable(advisory.WARNINGS):
            step = tool.not_asked(MODEL, request, task.files, why)
            return [replace(step, observation=Inconclusive(why))]
        return steps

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
        yield from advisory.warning_controls(abilities)

    def judge_observations(self, claim: Claim, observations: Observations) -> Judgement:
        is_advisory = claim.case.apart is Apart.ADVISORY
        if is_advisory and (why := advisory.cannot_observe(observations.abilities)):
            return Judgement(Outcome.INAPPLICABLE, None, why)
        return super().judge_observations(claim, observations)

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
        accepted = Judgement(Outcome.PASSED, CLEAN, "it accepted the model", unseen)
        is_advisory = case.apart is Apart.ADVISORY
        return advisory.judge_warnings(case, model, accepted) if is_advisory else accepted

    def rules_tested(self, claim: Claim) -> Collection[str]:
        cited = {source.citation.rule for source in claim.sources if source.citation.rule}
        return cited if claim.case.expected == VIOLATED else ()

    def expectation_in_words(self, claim: Claim) -> str:
        words = self.expectation_for_review(claim)
        return f"{words}, while its twin is accepted" if claim.case.twin else words

    def expectation_for_review(self, claim: Claim) -> str:
        """The review shows the twin under a heading of its own."""
        case = claim.case
        quiet = " or ".join(map(str, case.no_warning_places))
        words = [
            self.answer_in_words(case.expected or ""),
            case.phase and f"in the {case.phase} phase",
            f"at {' or '.join(case.places)}" if case.places else None,
            "where a warning is enough" if case.warning_suffices else None,
            quiet and f"with no warning at {quiet}",
        ]
        return ", ".join(filter(None, words))

    def answer_in_words(self, actual: str) -> str:
        return SPELLINGS.get(actual, actual)

    def blind_question(self, claim: Claim) -> BlindQuestion:
        ours = SPELLINGS.get(claim.case.expected or "")
        return BlindQuestion(
            "Should this model be accepted or rejected?", (*SPELLINGS.values(),), ours
        )

    def instructions(self, claim: Claim) -> str:
        if claim.case.apart is Apart.ADVISORY:
            return "See which errors and warnings the tool reports, and at which lines."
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
