"""Putting a typed question to a tool, which answers the fields that are expressions."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from svt.methods import comparators
from svt.records import scoring as answers
from svt.records.claims import Claim
from svt.records.judgement import Judgement, Outcome
from svt.results.steps import MODEL, Step, Task
from svt.running.procedures import Procedure
from svt_adapters.model import values
from svt_adapters.protocol import CONSTRAINT_EVAL, Declined, Evaluated, Request, Value

if TYPE_CHECKING:
    from svt.running.station import Station

_FIELD = "field {}:"
_VALUE_TYPES = {answers.BOOL: bool, answers.FLOAT: Fraction}


class QueryProcedure(Procedure):
    def requests(self, claim: Claim) -> Mapping[str, Request]:
        files = tuple(each.name for each in claim.case.fixtures)
        found = {
            _FIELD.format(name): Request(CONSTRAINT_EVAL, files, claim.case.subject, f.expression)
            for name, f, _ in _leaves(claim)
            if f.expression
        }
        return found or {MODEL: Request(CONSTRAINT_EVAL, files)}

    def perform(self, task: Task, stations: Sequence["Station"]) -> list[Step]:
        if request := task.requests.get(MODEL):
            why = "no field of the answer is an expression, so no tool can be asked"
            return [stations[0].not_asked(MODEL, request, task.files, why)]
        return super().perform(task, stations)

    def judge(self, claim: Claim, steps: Sequence[Step]) -> Judgement:
        seen = {step.role: step.observation for step in steps}
        lacking = {role: comparators.without_answer(each) for role, each in seen.items()}
        # One field that could not be asked or read leaves the whole answer without a score.
        for outcome in (Outcome.INAPPLICABLE, Outcome.CANT_TELL):
            for judgement in lacking.values():
                if judgement and judgement.outcome is outcome:
                    return judgement

        declined = [lacking[role] for role, each in seen.items() if isinstance(each, Declined)]
        asked = [leaf for leaf in _leaves(claim) if leaf[1].expression]
        earned, said, wrong = Fraction(), [], []
        for name, field, share in asked:
            observation = seen[role := _FIELD.format(name)]
            if failure := lacking[role]:
                said.append(f"{name}={failure.actual}")
                wrong.append(f"{name}: {failure.reason}")
            elif not isinstance(observation, Evaluated):
                return Judgement(Outcome.CANT_TELL, None, "the adapter answered another question")
            else:
                said.append(f"{name}={(shown := values.show(observation.value))}")
                if answers.is_right(field, _as_answer(field, observation.value)):
                    earned += share
                else:
                    wrong.append(f"{name}: expected {', '.join(field.expected)}, got {shown}")
        if claim.case.optional and declined and declined[0] and len(declined) == len(wrong):
            return comparators.optional_declined(declined[0])
        return Judgement(
            Outcome.FAILED if wrong else Outcome.PASSED,
            "; ".join(said),
            "; ".join(wrong) or "every field that is an expression is right",
            tuple(f"field {name}" for name, field, _ in _leaves(claim) if not field.expression),
            answers.as_decimal(earned / sum(share for _, _, share in asked)),
        )


def _leaves(claim: Claim) -> list[tuple[str, answers.Field, Fraction]]:
    return list(answers.leaves(answers.parse(claim.case.answer_schema or "")))


def _as_answer(field: answers.Field, value: Value) -> object:
    """A tool's values have types, so its 1 is not true and its "7" is no number."""
    items = values.flatten(value)
    if not all(isinstance(each, _VALUE_TYPES.get(field.type, str)) for each in items):
        return None
    texts = [each if isinstance(each, str) else values.show(each) for each in items]
    return texts[0] if len(texts) == 1 else texts
