"""The fields, request, controls and wording of `export-facts`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from svt.errors import Errors, Refusal
from svt.methods.base import BlankField, BlindQuestion, Method, Observations
from svt.methods.controls import Control
from svt.methods.cycle.facts import Facts, normal_facts
from svt.methods.cycle.trips import Reader
from svt.methods.export_facts.expectation import FIELDS, Assertion
from svt.methods.exports import cannot_export, export_fault, export_request
from svt.methods.input_controls import valid_input
from svt.methods.inputs import cannot_read, input_of
from svt.methods.outcomes import WORST_FIRST, WRONG_KIND, without_answer
from svt.methods.steps import MODEL, Asker, Step, Task
from svt.records.claims import Claim
from svt.records.inputs import CaseInput, as_field
from svt.records.judgement import Judgement, Outcome
from svt_adapters.protocol import Abilities, Declined, Exported, Request


class ExportFacts(Method):
    name = "export-facts"
    checks_meaning = True
    establishes = "whether the tool's JSON export of this model says what the case states"
    leaves_open = "the rest of the export, the order of values, and whether it can be read back"
    expectation = FIELDS
    takes = ("subject", "facts")
    takes_inputs = True

    def blank_fields(self, file: str) -> list[BlankField]:
        return [
            BlankField("subject", "An element, named by its owners: Package::Owner::name."),
            BlankField("property", "Its property, such as type. Or write `implied: Subsetting`."),
            BlankField("exactly", "All the values, as a list. Or write `includes:`, for some."),
        ]

    def validate(self, case: CaseInput) -> CaseInput:
        with Errors() as errors:
            with errors.at():
                stated = Assertion.parse(case.expectation)
                if bool(stated) != bool(case.subject) or not (stated or case.facts):
                    raise Refusal(
                        f"{self.name} needs facts, or a subject and what is stated of it",
                        "a subject goes with property or implied, and with exactly or includes",
                    ).at("subject")
            facts = normal_facts(case.facts)
        return replace(case, expectation=as_field(stated.as_data) if stated else None, facts=facts)

    def requests(self, claim: Claim) -> Mapping[str, Request]:
        """Facts are those of the usual export, which a tool writes faster."""
        request = export_request(fixture.name for fixture in claim.case.fixtures)
        is_usual = not claim.case.subject and not input_of(request.files)
        return {MODEL: replace(request, details=None) if is_usual else request}

    def perform(self, task: Task, tools: Sequence[Asker]) -> list[Step]:
        tool, request = tools[0], task.requests[MODEL]
        if why := cannot_export(tool.abilities) or cannot_read(request.files, tool.abilities):
            return [tool.not_asked(MODEL, request, task.files, why)]
        if request.details is not None:
            request = export_request(request.files, tool.abilities)
        return tool.ask(MODEL, request, task.files)

    def controls(self, abilities: Abilities) -> Iterator[Control]:
        """Those for exports of notation belong to `interchange-cycle` and `rule-check`."""
        for kind in () if cannot_export(abilities) else sorted(abilities.inputs):
            files = {f"control.{kind}": valid_input(kind)}
            request = export_request(files, abilities)
            yield Control(f"exports {kind} input", request, files, export_fault, is_slow=True)

    def judge_observations(self, claim: Claim, observations: Observations) -> Judgement:
        if isinstance(answer := observations.model, Exported) and answer.errors:
            observations = replace(observations, model=Declined(answer.errors[0]))
        return super().judge_observations(claim, observations)

    def has_expectation(self, claim: Claim) -> bool:
        return claim.case.has_expectation

    def compare(self, claim: Claim, observations: Observations) -> Judgement:
        case, answer = claim.case, observations.model
        if not isinstance(answer, Exported):
            return WRONG_KIND
        parts = [_judge_facts(case.facts, answer)] if case.facts else []
        if case.subject:
            parts.append(self._judge_subject(claim, answer, observations.abilities))
        nothing = Judgement(Outcome.CANT_TELL, None, "the claim has no expected value")
        return min(reversed(parts), key=lambda p: WORST_FIRST.index(p.outcome), default=nothing)

    def _judge_subject(self, claim: Claim, answer: Exported, abilities: Abilities) -> Judgement:
        from svt.methods.export_facts.judging import judge_assertion

        try:
            stated, subject = Assertion.parse(claim.case.expectation), claim.case.subject
            if not stated or not subject:
                raise Refusal("the claim states nothing of its subject")
        except Refusal as error:
            return Judgement(Outcome.CANT_TELL, None, str(error))
        oracle = self.reference.oracle()
        judgement = judge_assertion(oracle, answer, abilities.details, subject, stated)
        return replace(judgement, library=oracle.library_digest)

    def expectation_in_words(self, claim: Claim) -> str:
        return "; ".join(_statements(claim))

    def expectation_for_review(self, claim: Claim) -> str:
        return "\n".join(_statements(claim))

    def blind_question(self, claim: Claim) -> BlindQuestion:
        stated = Assertion.parse(claim.case.expectation)
        topic = f" for {stated.topic(str(claim.case.subject))}" if stated else ""
        return BlindQuestion(f"What must an export of this model hold{topic}?")

    def instructions(self, claim: Claim) -> str:
        case = claim.case
        if stated := Assertion.parse(case.expectation):
            return (
                "Export the model as JSON, with derived properties, implied relationships and"
                f" inherited members, and look up {stated.topic(str(case.subject))}."
            )
        return "Export the model as JSON, and look up the elements that the facts name."


def _statements(claim: Claim) -> list[str]:
    case, stated = claim.case, Assertion.parse(claim.case.expectation)
    return [stated.in_words(str(case.subject)), *case.facts] if stated else [*case.facts]


def _judge_facts(required: Sequence[str], answer: Exported) -> Judgement:
    facts = Reader([answer], required).read(answer)
    if not isinstance(facts, Facts):
        return without_answer(facts) or WRONG_KIND
    missing = facts.lacking(required)
    if not missing:
        return Judgement(Outcome.PASSED, "has every fact", f"the export has {'; '.join(required)}")
    actual = f"lacks {len(missing)} of {len(required)} facts"
    subjects = {fact.subject for fact in facts.all}
    if subjects.isdisjoint(fact.subject for fact in missing):
        reason = f"the export has no element named {min(missing).subject}; check the case"
        return Judgement(Outcome.CANT_TELL, actual, reason)
    return Judgement(Outcome.FAILED, actual, f"the export {actual}: {'; '.join(missing.values())}")
