"""The fields, requests, controls and wording of `rule-check`."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from svt.errors import Refusal
from svt.methods.base import BlindQuestion, Method
from svt.methods.controls import CONTROL_FILE, Control, control_model
from svt.methods.exports import cannot_export, export_of, export_request
from svt.methods.rules.expectation import FIELDS, RuleClaim
from svt.methods.rules.judging import judgement_of, obstacle
from svt.methods.steps import FIRST_ATTEMPT, MODEL, Asker, Step, Task
from svt.ocl.errata import Repair, normal
from svt.records.claims import RULE_CHECK, Claim
from svt.records.inputs import CaseInput, as_field
from svt.records.judgement import Judgement, Outcome
from svt.text import plural
from svt_adapters.protocol import Abilities, Detail, Exported, Observation, Request

if TYPE_CHECKING:
    from svt.ocl.rulebook import Compiled

_SIGNS = {
    Detail.IMPLIED: ("implied relationship", re.compile(r'"isImplied"\s*:\s*true')),
    Detail.INHERITED: ("inherited member", re.compile(r'"inheritedMembership"\s*:\s*\[\s*{')),
}


class RuleCheck(Method):
    """A case has no files. Its evidence is the witness models, each exported once for all rules."""

    name = RULE_CHECK
    version = "2"
    establishes = "whether the rule holds for every element of the models that the tool exported"
    leaves_open = "other models, and whether the tool reports a model that breaks the rule"
    expectation = FIELDS
    needs = ("rule", "rests_on")
    has_files = False
    instead_of_files = "to try your own, use: svt rules check"
    generated_by = "svt rules cases NAME"

    def validate(self, case: CaseInput) -> CaseInput:
        return replace(case, expectation=as_field(RuleClaim.parse(case.expectation).as_data))

    def requests(self, claim: Claim) -> Mapping[str, Request]:
        return {MODEL: export_request(())}

    def task(self, claim: Claim, files: Mapping[str, bytes], twin: Mapping[str, bytes]) -> Task:
        return replace(super().task(claim, files, twin), witnesses=self.reference.witnesses)

    def perform(self, task: Task, tools: Sequence[Asker]) -> list[Step]:
        tool = tools[0]
        if why := cannot_export(tool.abilities):
            return [tool.not_asked(MODEL, task.requests[MODEL], {}, why)]
        if task.files:
            return tool.ask(MODEL, export_request(task.files, tool.abilities), task.files)
        return [
            step
            for name, files in task.witnesses.items()
            for step in tool.ask_once(task.case, name, export_request(files, tool.abilities), files)
        ]

    def controls(self, abilities: Abilities) -> Iterator[Control]:
        if not cannot_export(abilities):
            files = {CONTROL_FILE: control_model().encode()}
            request = export_request(files, abilities)
            yield Control("exports the details it claims", request, files, _fault, is_slow=True)

    def judge(self, claim: Claim, steps: Sequence[Step]) -> Judgement:
        if why := cannot_export(steps[-1].abilities):
            return Judgement(Outcome.INAPPLICABLE, None, why)
        try:
            stated = RuleClaim.parse(claim.case.expectation)
        except Refusal as error:
            return Judgement(Outcome.CANT_TELL, None, str(error))
        return self._judge(stated, steps)

    def _judge(self, stated: RuleClaim, steps: Sequence[Step]) -> Judgement:
        oracle, details = self.reference.oracle(), steps[-1].abilities.details
        if stated.rule not in oracle.rulebook.metamodel.rules:
            return Judgement(Outcome.CANT_TELL, None, f"the metamodel has no rule {stated.rule}")
        rule = oracle.rulebook.with_repairs(stated.rule, stated.repairs)
        if changed := sorted(dict(oracle.rests_on(rule).items() ^ stated.rests_on.items())):
            reason = f"the claim does not state what this svt has for {', '.join(changed)}"
            return Judgement(Outcome.CANT_TELL, None, f"{reason}; revise it with svt rules cases")
        answers = {s.role: export_of(s) for s in steps if not s.role.endswith(FIRST_ATTEMPT)}
        judgement = obstacle(oracle, rule, details) or judgement_of(
            {
                model: answer if isinstance(answer, str) else oracle.find(rule, answer, details)
                for model, answer in answers.items()
            }
        )
        return replace(judgement, library=oracle.library_digest)

    def rules_checked(self, claim: Claim) -> Collection[str]:
        return (RuleClaim.parse(claim.case.expectation).rule,)

    def expectation_in_words(self, claim: Claim) -> str:
        stated = RuleClaim.parse(claim.case.expectation)
        repairs = f", with {plural(len(stated.repairs), 'repair')}" if stated.repairs else ""
        return f"{stated.rule} holds{repairs}"

    def expectation_in_full(self, claim: Claim) -> str:
        stated = RuleClaim.parse(claim.case.expectation)
        repairs = (f"{_in_words(r)} ({r.kind}: {r.support} {r.note})" for r in stated.repairs)
        digests = (f"rests on {name} {digest}" for name, digest in stated.rests_on.items())
        return "\n".join([f"{stated.rule} holds", *repairs, *digests])

    def expectation_for_review(self, claim: Claim) -> str:
        """Raises `Refusal` if the metamodel cannot be loaded."""
        stated = RuleClaim.parse(claim.case.expectation)
        if not (rule := self._compiled(stated)):
            return f"{stated.rule} holds, but the metamodel has no such rule"
        is_named = stated.rule in re.findall(r"\w+", claim.case.description)
        holds = "holds" if is_named else f"{stated.rule} holds"
        lines = [f"{holds} for every {rule.body.context}: {rule.text or '(no OCL)'}"]
        lines += (f"Repaired: {_in_words(r)} ({r.note or r.support})" for r in stated.repairs)
        if self.reference.oracle().rests_on(rule) != stated.rests_on:
            lines.append("It rests on other repairs or readings than this svt has.")
        return "\n".join(lines)

    def premises(self, claim: Claim) -> list[tuple[str, str]]:
        stated, oracle = RuleClaim.parse(claim.case.expectation), self.reference.oracle()
        if not (rule := self._compiled(stated)) or oracle.rests_on(rule) != stated.rests_on:
            return []
        return [
            *(("Reading", text) for text in oracle.readings),
            *(("Repair", f"{r.of}: {_in_words(r)}") for r in oracle.shared_repairs(rule)),
        ]

    def _compiled(self, stated: RuleClaim) -> "Compiled | None":
        rulebook = self.reference.oracle().rulebook
        is_known = stated.rule in rulebook.metamodel.rules
        return rulebook.with_repairs(stated.rule, stated.repairs) if is_known else None

    def blind_question(self, claim: Claim) -> BlindQuestion:
        stated = RuleClaim.parse(claim.case.expectation)
        printed = self.reference.oracle().rulebook.metamodel.rules.get(stated.rule)
        if not (ocl := normal(printed.ocl if printed else "")):
            return BlindQuestion("The rule has no OCL. What must hold?")
        text = f"Is this OCL right as printed, and does it say what the sentence says?\n{ocl}"
        ours = "no" if stated.repairs else None if claim.case.contested else "yes"
        return BlindQuestion(text, ("yes", "no"), ours)

    def instructions(self, claim: Claim) -> str:
        rule = RuleClaim.parse(claim.case.expectation).rule
        return (
            "Export the model as JSON, with derived properties, implied relationships and inherited"
            f" members, and look up the element. For the rule, see: svt rules show {rule}"
        )


def _in_words(repair: Repair) -> str:
    return f"{repair.fragment} => {repair.replacement or '(nothing)'}"


def _fault(abilities: Abilities, answer: Observation) -> str | None:
    if not isinstance(answer, Exported) or "Crate" not in answer.content:
        return str(getattr(answer, "reason", "the export does not hold the model"))
    for detail, (what, sign) in _SIGNS.items():
        if detail in abilities.details and not sign.search(answer.content):
            return f"the export holds no {what}"
    return None
