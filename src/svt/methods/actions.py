"""`action-execution`: what does the action leave in its outputs, on these inputs and events?"""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from svt.errors import Errors, Refusal
from svt.methods import events
from svt.methods.base import BLANK_TOLERANCE, BlankField, BlindQuestion, Method, Observations
from svt.methods.controls import Control, control_model
from svt.methods.outcomes import WRONG_KIND, combined
from svt.methods.steps import MODEL, Task
from svt.methods.values import fields
from svt.methods.values.fields import VALUES
from svt.records.claims import Claim
from svt.records.inputs import CaseInput, as_field
from svt.records.judgement import Judgement, Outcome
from svt_adapters.model import names, values
from svt_adapters.protocol import ACTION_EXECUTION, Abilities, Completed, Phase, Request, ValueKind

_INPUTS = "inputs"
_ACTIONS = (
    "item def Add { attribute extra : Real; }"
    " action def Weigh { in tare : Real default 1.0; out total : Real; first start;"
    " then assign total := tare * 2.0; then done; }"
    " action def Fill { out total : Real; first start; then action take accept sack : Add;"
    " then accept after 5 [SI::s]; then assign total := take.sack.extra; then done; }"
)


class ActionExecution(Method):
    name = ACTION_EXECUTION
    establishes = "the values that the action leaves, on these inputs and events"
    leaves_open = "the order of its steps where no value shows it, and every other input"
    checks_meaning = True
    takes = ("subject", "events", "tolerance")
    inputs = (_INPUTS,)
    expectation = (VALUES,)
    needs = ("subject",)

    def blank_fields(self, file: str) -> list[BlankField]:
        return [
            BlankField("subject", "The action, or the part that performs it, as Package::name."),
            BlankField(_INPUTS, "Values for its `in` parameters: {count: 3}.", False),
            BlankField("events", "What to send it, in order: [Start, 'after 5 [s]'].", False),
            BlankField(VALUES, "Its outputs and attributes once it has completed: {total: 12}."),
            BLANK_TOLERANCE,
        ]

    def validate(self, case: CaseInput) -> CaseInput:
        with Errors() as errors:
            events.check_events(case.events, errors)
            fields.check_tolerance(case, errors)
            given = fields.named_values(case, _INPUTS, errors)
            wanted = fields.named_values(case, VALUES, errors)
            for name, text in given.items():
                if values.kinds_in(values.parse(text)) & {ValueKind.VECTOR, ValueKind.COMPLEX}:
                    problem = f"the input {name} cannot be a vector or a complex number"
                    errors.add(Refusal(problem, "bind it in the model").at(_INPUTS, name))
        return replace(
            case,
            inputs=as_field({_INPUTS: given} if given else {}),
            expectation=as_field({VALUES: wanted} if wanted else {}),
        )

    def expected_names(self, claim: Claim) -> Iterable[tuple[str, str]]:
        yield from ((_INPUTS, name) for name in _inputs(claim))
        yield from ((VALUES, name) for name in fields.expected_values(claim))

    def requests(self, claim: Claim) -> Mapping[str, Request]:
        inputs = {
            names.split(name)[0]: values.as_expression(values.parse(text))
            for name, text in _inputs(claim).items()
        }
        arguments = {_INPUTS: inputs, VALUES: fields.names_to_read(claim)}
        request = super().requests(claim)[MODEL]
        sent = events.as_sent(claim.case.events)
        return {MODEL: replace(request, events=sent, arguments=as_field(arguments))}

    def task(self, claim: Claim, files: Mapping[str, bytes], twin: Mapping[str, bytes]) -> Task:
        return replace(super().task(claim, files, twin), also_needs=fields.controls_needed(claim))

    def _cannot_ask(
        self, request: Request, phases: Sequence[Phase], abilities: Abilities
    ) -> str | None:
        if request.events and abilities.actions_without_events:
            return "the tool cannot give an action events"
        return super()._cannot_ask(request, phases, abilities)

    def controls(self, abilities: Abilities) -> Iterator[Control]:
        for name, action, inputs, sent, total in (
            ("runs an action with its default", "Weigh", {}, None, "2"),
            ("runs an action with the given input", "Weigh", {"tare": "4.0"}, None, "8"),
            ("gives an action its events", "Fill", {}, "Add(extra=3.0),after 5 [s]", "3"),
        ):
            if self.name in abilities.methods and not (sent and abilities.actions_without_events):
                yield self.control(
                    name,
                    control_model(_ACTIONS),
                    subject=f"SvtControl::{action}",
                    inputs=as_field({_INPUTS: inputs}),
                    events=sent,
                    expectation=as_field({VALUES: {"total": total}}),
                )._replace(is_slow=True)

    def cannot_report(self, claim: Claim, abilities: Abilities) -> str | None:
        return fields.unreported(fields.expected_values(claim).values(), abilities)

    def compare(self, claim: Claim, observations: Observations) -> Judgement:
        if not isinstance(run := observations.model, Completed):
            return WRONG_KIND
        parts = fields.judge_values(claim, run.values, observations.abilities, self.reference.units)
        return combined(parts) if parts else Judgement(Outcome.CANT_TELL, "completed", "")

    def inputs_in_words(self, claim: Claim) -> dict[str, str]:
        given = super().inputs_in_words(claim) | {_INPUTS: fields.in_words(_inputs(claim))}
        return {name: text for name, text in given.items() if text}

    def expectation_in_words(self, claim: Claim) -> str:
        return fields.within_tolerance(claim, fields.in_words(fields.expected_values(claim)))

    def blind_question(self, claim: Claim) -> BlindQuestion:
        asked = ", ".join(fields.expected_values(claim)) or "its outputs"
        return BlindQuestion(f"What must {asked} be afterwards?")

    def instructions(self, claim: Claim) -> str:
        case, given = claim.case, fields.in_words(_inputs(claim))
        inputs = f" with {given}" if given else ""
        sent = f", give it {case.events}, one by one" if case.events else ""
        asked = ", ".join(fields.expected_values(claim)) or "its outputs"
        return f"Run {case.subject}{inputs}{sent}, and read {asked} once it has completed."


def _inputs(claim: Claim) -> dict[str, str]:
    return dict(json.loads(claim.case.inputs or "{}").get(_INPUTS, {}))
