"""`constraint-eval`: what value does the tool give this expression?"""

from collections.abc import Iterator

from svt.errors import Errors, Refusal
from svt.methods.base import BlankField, Method, Observations
from svt.methods.controls import Control, control_model
from svt.methods.outcomes import WRONG_KIND, compared
from svt.records.claims import Claim
from svt.records.inputs import CaseInput
from svt.records.judgement import Judgement, Outcome
from svt_adapters.model import values
from svt_adapters.protocol import CONSTRAINT_EVAL, Abilities, Evaluated


class ConstraintEval(Method):
    name = CONSTRAINT_EVAL
    version = "2"
    checks_meaning = True
    establishes = "the value that the tool gives this expression in this context"
    leaves_open = (
        "whether it would report a violated constraint unasked, or agree on other bindings"
    )
    takes = ("expected", "subject", "expression", "tolerance")
    needs = ("expression",)

    def blank_fields(self, file: str) -> list[BlankField]:
        return [
            BlankField("subject", "The usage or package to evaluate in, as Package::name.", False),
            BlankField("expression", "One expression. Quote it if it holds ` #` or `: `."),
            BlankField("expected", """A value: true, 3.5, 1/3, '"text"', null or (1, 2)."""),
            BlankField("tolerance", "The absolute error allowed in a number. Default: 0.", False),
        ]

    def validate(self, case: CaseInput) -> CaseInput:
        with Errors() as errors:
            try:
                if case.tolerance and values.parse_number(case.tolerance) < 0:
                    raise ValueError("it is negative")
            except ValueError as error:
                hint = "write a number that is 0 or more, such as 0.001"
                errors.add(Refusal(f"the tolerance is not usable: {error}", hint).at("tolerance"))
            try:
                if case.expected is not None:
                    values.parse(case.expected)
            except ValueError:
                problem = f"{case.expected!r} is not an expected value that {self.name} can produce"
                hint = (
                    'write true, false, a number, "a string" in double quotes, null, or (1, 2, 3)'
                )
                errors.add(Refusal(problem, hint).at("expected"))
        return case

    def expected_from_yaml(self, value: str | tuple[str, ...]) -> str | None:
        """`null` is a value in KerML."""
        return f"({', '.join(value)})" if isinstance(value, tuple) else value

    def controls(self, abilities: Abilities) -> Iterator[Control]:
        for name, usage, expected in (
            ("evaluates a default value", "light", "true"),
            ("evaluates a usage's own value, not the default", "heavy", "false"),
        ):
            asked = {"subject": f"SvtControl::{usage}", "expression": "mass < limit"}
            if self.name in abilities.methods:
                yield self.control(name, control_model(), expected=expected, **asked)

    def compare(self, claim: Claim, observations: Observations) -> Judgement:
        if not isinstance(observations.model, Evaluated):
            return WRONG_KIND
        case, value = claim.case, observations.model.value
        actual = values.show(value)
        try:
            expected = values.parse(case.expected or "")
            tolerance = values.parse_number(case.tolerance or "0")
        except ValueError as error:
            reason = f"the expected value is unreadable: {error}"
            return Judgement(Outcome.CANT_TELL, actual, reason)
        return compared(values.same(expected, value, tolerance), case.expected, actual)

    def expectation_in_words(self, claim: Claim) -> str:
        case = claim.case
        return f"{case.expected}, within {case.tolerance}" if case.tolerance else str(case.expected)

    def instructions(self, claim: Claim) -> str:
        scope = f" in the scope of {claim.case.subject}" if claim.case.subject else ""
        return f"Evaluate {claim.case.expression}{scope}."
