"""`model-query`: a question with a typed answer. A tool answers the fields that are expressions."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from svt.errors import Refusal
from svt.methods.base import BlankField, Method
from svt.methods.outcomes import WRONG_KIND, optional_declined, without_answer
from svt.methods.steps import MODEL, Asker, Step, Task
from svt.records import answer_schema, scoring
from svt.records.answers import schema_of
from svt.records.claims import CORPUS, MODEL_QUERY, Claim
from svt.records.inputs import CaseInput
from svt.records.judgement import Judgement, Outcome
from svt_adapters.model import values
from svt_adapters.protocol import CONSTRAINT_EVAL, Declined, Evaluated, Request, Value

_FIELD = "field {}:"
_VALUE_TYPES = {answer_schema.BOOL: bool, answer_schema.FLOAT: Fraction}


class ModelQuery(Method):
    name = MODEL_QUERY
    version = "2"
    establishes = "how many fields of a typed answer to this question are right"
    leaves_open = "how the answer was reached, or that it was not guessed"
    takes = ("subject", "answer_schema")
    inputs = (CORPUS,)
    needs = ("answer_schema",)
    takes_any_file = True

    def blank_fields(self, file: str) -> list[BlankField]:
        return [
            BlankField("subject", "The usage or package in which fields are evaluated.", False),
            BlankField("answer_schema", "The answer's typed fields, as in docs/studies.md."),
        ]

    def validate(self, case: CaseInput) -> CaseInput:
        if case.inputs and not re.fullmatch("[0-9a-f]{64}", str(case.own_fields.get(CORPUS))):
            hint = "leave it out, and pin one with: svt testcase import --corpus DIR"
            raise Refusal("the corpus is given by its SHA-256 digest", hint).at(CORPUS)
        return with_normal_schema(case)

    def expectation_in_words(self, claim: Claim) -> str:
        return str(claim.case.answer_schema)

    def expectation_for_review(self, claim: Claim) -> str:
        leaves = list(answer_schema.leaves(schema_of(claim.case)))
        is_even = len({share for _, _, share in leaves}) == 1
        return "\n".join(
            f"{values.show(name)}{'' if is_even else f' (weight {share})'}: {_in_words(field)}"
            for name, field, share in leaves
        )

    def premises(self, claim: Claim) -> list[tuple[str, str]]:
        premises = []
        fields = [field for _, field, _ in _leaves(claim)]
        if any(field.type in (answer_schema.STR, answer_schema.LIST_STR) for field in fields):
            premises.append(("name", "Two names match if one is the other or its `::` suffix."))
        if claim.case.corpus:
            premises.append(
                (CORPUS, "The key must hold for the whole corpus, not only for the files shown.")
            )
        if 0 < sum(bool(field.expression) for field in fields) < len(fields):
            premises.append(("expression", "A tool is scored only on the fields it evaluates."))
        return premises

    def requests(self, claim: Claim) -> Mapping[str, Request]:
        files = tuple(fixture.name for fixture in claim.case.fixtures)
        requests = {
            _FIELD.format(name): Request(CONSTRAINT_EVAL, files, claim.case.subject, f.expression)
            for name, f, _ in _leaves(claim)
            if f.expression
        }
        return requests or {MODEL: Request(CONSTRAINT_EVAL, files)}

    def perform(self, task: Task, tools: Sequence[Asker]) -> list[Step]:
        if request := task.requests.get(MODEL):
            why = "no field of the answer is an expression, so no tool can be asked"
            return [tools[0].not_asked(MODEL, request, task.files, why)]
        return super().perform(task, tools)

    def judge(self, claim: Claim, steps: Sequence[Step]) -> Judgement:
        by_role = {step.role: step.observation for step in steps}
        lacking = {role: without_answer(answer) for role, answer in by_role.items()}
        # One field that could not be asked or read leaves the whole answer without a score.
        for outcome in (Outcome.INAPPLICABLE, Outcome.CANT_TELL):
            for judgement in lacking.values():
                if judgement and judgement.outcome is outcome:
                    return judgement

        declined = [
            lacking[role] for role, answer in by_role.items() if isinstance(answer, Declined)
        ]
        asked = [leaf for leaf in _leaves(claim) if leaf[1].expression]
        earned, actuals, wrong = Fraction(), [], []
        for name, field, share in asked:
            observation = by_role[role := _FIELD.format(name)]
            if failure := lacking[role]:
                actuals.append(f"{name}={failure.actual}")
                wrong.append(f"{name}: {failure.reason}")
            elif not isinstance(observation, Evaluated):
                return WRONG_KIND
            elif values.kinds_in(observation.value):
                reason = f"{name}: no type of field can hold {values.show(observation.value)}"
                return Judgement(Outcome.CANT_TELL, None, reason)
            else:
                actuals.append(f"{name}={(shown := values.show(observation.value))}")
                if scoring.is_right(field, _as_answer(field, observation.value)):
                    earned += share
                else:
                    wrong.append(f"{name}: expected {', '.join(field.expected)}, got {shown}")
        if claim.case.optional and declined and declined[0] and len(declined) == len(wrong):
            return optional_declined(declined[0])
        return Judgement(
            Outcome.FAILED if wrong else Outcome.PASSED,
            "; ".join(actuals),
            "; ".join(wrong) or "every field that is an expression is right",
            tuple(f"field {name}" for name, field, _ in _leaves(claim) if not field.expression),
            scoring.as_decimal(earned / sum(share for _, _, share in asked)),
        )


def with_normal_schema(case: CaseInput, *, fold_case: bool = False) -> CaseInput:
    """The case with its answer schema in normal form, or a refusal."""
    try:
        schema = answer_schema.normal_form(case.answer_schema or "{}", fold_case=fold_case)
    except ValueError as error:
        problem = f"the answer_schema of {case.id!r} is not usable: {error}"
        raise Refusal(problem).at("answer_schema") from None
    return replace(case, answer_schema=schema)


def _leaves(claim: Claim) -> list[tuple[str, answer_schema.SchemaField, Fraction]]:
    return list(answer_schema.leaves(answer_schema.parse(claim.case.answer_schema or "")))


def _in_words(field: answer_schema.SchemaField) -> str:
    texts = ", ".join(map(values.show, field.expected))
    limit = values.show(field.limit)
    key = {
        answer_schema.BOOL: "".join(field.expected),
        answer_schema.FLOAT: f"{''.join(field.expected)} ± {limit}",
        answer_schema.STR: f"the name {texts}",
        answer_schema.STR_CONTAINS: f"contains {texts}",
        answer_schema.LIST_STR: f"the set of names [{texts}], with an F1 of at least {limit}",
        answer_schema.ENUM: f"one of {texts}",
        answer_schema.MODEL: f"a model, of which a tool says {texts}",
    }[field.type]
    notes = [
        "in any letter case" if field.fold_case else None,
        field.source and f"read from the field {values.show(field.source)}",
        field.expression and f"a tool evaluates {values.show(field.expression)}",
    ]
    return "; ".join(filter(None, [key, *notes]))


def _as_answer(field: answer_schema.SchemaField, value: Value) -> object:
    """A tool's values have types, so its 1 is not true and its "7" is no number."""
    items = values.flatten(value)
    if not all(isinstance(item, _VALUE_TYPES.get(field.type, str)) for item in items):
        return None
    texts = [item if isinstance(item, str) else values.show(item) for item in items]
    return texts[0] if len(texts) == 1 else texts
