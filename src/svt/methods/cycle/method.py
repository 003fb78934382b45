"""The fields, requests and controls of `interchange-cycle`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from svt.errors import Errors, Refusal
from svt.methods.base import BlankField, BlindQuestion, Method
from svt.methods.controls import CONTROL_FILE, Control, control_model
from svt.methods.cycle.carrying import ECHOED, RENAMED, can_start, carry, notes_of, stops_of
from svt.methods.cycle.comparator import LOSSLESS, judge_trip
from svt.methods.cycle.facts import normal_facts
from svt.methods.exports import export_fault
from svt.methods.outcomes import optional_declined
from svt.methods.steps import MODEL, Asker, Step, Task
from svt.records.claims import Claim
from svt.records.ids import one_of
from svt.records.inputs import CaseInput
from svt.records.judgement import Judgement, Outcome
from svt_adapters.protocol import CONVERT, Abilities, Declined, Format, Request, Unsupported

INTERCHANGE_CYCLE = "interchange-cycle"
_UNCHECKED = {RENAMED: "ids as written", ECHOED: "writing text from the model"}


class InterchangeCycle(Method):
    """With no further tools, the tool reads back its own export."""

    name = INTERCHANGE_CYCLE
    version = "3"
    establishes = (
        "whether the facts of this model survive being written and read back on this route"
    )
    leaves_open = "what the fact extractor does not see, or how other models and routes fare"
    takes = ("expected", "via", "facts")
    goes_through_tools = True

    def blank_fields(self, file: str) -> list[BlankField]:
        return [
            BlankField("via", f"The form exchanged: {' or '.join(Format)}. Default: json.", False),
            BlankField("expected", f"{LOSSLESS}, if every fact must survive."),
            BlankField("facts", "Facts that must be there: [Fleet::tug typing Fleet::Tug].", False),
        ]

    def validate(self, case: CaseInput) -> CaseInput:
        with Errors() as errors:
            for name in case.files:
                if not name.endswith((".sysml", ".kerml")):
                    problem = f"a cycle starts from .sysml or .kerml files, and {name} is neither"
                    errors.add(Refusal(problem).at("files", name))
            with errors.at("via"):
                via = one_of(
                    case.via or Format.JSON, Format, "a form in which tools exchange a model"
                )
            with errors.at("expected"):
                what = f"an expected value that {self.name} can produce"
                expected = case.expected and one_of(case.expected, [LOSSLESS], what)
            facts = normal_facts(case.facts)
        return replace(case, via=via, expected=expected, facts=facts)

    def controls(self, abilities: Abilities) -> Iterator[Control]:
        files = {CONTROL_FILE: control_model().encode()}
        for form in sorted(abilities.exports):
            request = Request(CONVERT, (CONTROL_FILE,), export=form)
            yield Control(f"exports {form}", request, files, export_fault, is_slow=True)

    def expectation_in_words(self, claim: Claim) -> str:
        return ", ".join(filter(None, [claim.case.expected, *claim.case.facts]))

    def blind_question(self, claim: Claim) -> BlindQuestion:
        return BlindQuestion("What must survive when this model is exported and read back?")

    def requests(self, claim: Claim) -> Mapping[str, Request]:
        files = tuple(fixture.name for fixture in claim.case.fixtures)
        return {MODEL: Request(CONVERT, files, export=Format(claim.case.via or Format.JSON))}

    def perform(self, task: Task, tools: Sequence[Asker]) -> list[Step]:
        request = task.requests[MODEL]
        assert request.export
        forms = _forms(tools, request.export)
        if isinstance(forms, str):
            return [tools[0].not_asked(MODEL, request, task.files, forms)]
        files = {name: task.files[name] for name in request.files}
        return carry(files, [*tools, tools[0]], forms)

    def judge(self, claim: Claim, steps: Sequence[Step]) -> Judgement:
        if steps[0].role == MODEL and isinstance(steps[0].observation, Unsupported):
            return Judgement(Outcome.INAPPLICABLE, None, steps[0].observation.reason)
        notes = {note for step in steps for note in notes_of(step)}
        unchecked = [words for note, words in _UNCHECKED.items() if note in notes]
        judgement = judge_trip(stops_of(steps), claim.case.expected, claim.case.facts, unchecked)
        is_declined = isinstance(steps[-1].observation, Declined)
        if claim.case.optional and is_declined and judgement.outcome is Outcome.FAILED:
            return optional_declined(judgement)
        return judgement


def _forms(tools: Sequence[Asker], via: Format) -> list[Format] | str:
    """The form of each hop, or why there is no such cycle. The first hop is always `via`; a later
    one takes the other form if it must."""
    if not can_start(tools[0].abilities):
        return "the tool does not both read text and write JSON, from which facts are taken"
    forms: list[Format] = []
    for writer, reader in zip(tools, [*tools[1:], tools[0]], strict=True):
        shared = writer.abilities.exports & reader.abilities.imports
        if via not in shared and not (forms and shared):
            return f"no {'model' if forms else via} goes from {writer.name} to {reader.name}"
        forms.append(via if via in shared else min(shared))
    return forms
