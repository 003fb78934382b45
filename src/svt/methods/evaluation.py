"""`constraint-eval`: what value does the tool give this expression?"""

from collections.abc import Iterator

from svt.errors import Errors, Refusal
from svt.methods.base import BLANK_TOLERANCE, BlankField, Method, Observations
from svt.methods.controls import Control, control_model
from svt.methods.outcomes import WRONG_KIND
from svt.methods.values import fields
from svt.records.claims import Claim
from svt.records.inputs import CaseInput
from svt.records.judgement import Judgement
from svt_adapters.protocol import CONSTRAINT_EVAL, Abilities, Evaluated, ValueKind

_VALUE_CONTROLS = {
    ValueKind.QUANTITY: (
        "attribute one = 2.5 [SI::m]; attribute other = 4 [SI::s];",
        "(2.5 [m], 4 [s])",
    ),
    ValueKind.ELEMENT: (
        "enum def Side { left; right; } attribute one = Side::right; attribute other = Side::left;",
        "(SvtControl::Side::right, SvtControl::Side::left)",
    ),
    ValueKind.VECTOR: (
        "private import VectorFunctions::VectorOf;"
        " attribute one = VectorOf((1.0, 2.5)); attribute other = VectorOf((3.0, 0.0, 1.0));",
        "(vector(1, 2.5), vector(3, 0, 1))",
    ),
    ValueKind.COMPLEX: (
        "private import ComplexFunctions::rect;"
        " attribute one = rect(1.0, 2.5); attribute other = rect(3.0, -1.0);",
        "(complex(1, 2.5), complex(3, -1))",
    ),
}


class ConstraintEval(Method):
    name = CONSTRAINT_EVAL
    version = "3"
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
            BlankField("expected", """A value: true, 3.5, '"text"', null, (1, 2) or 2.5 [m]."""),
            BLANK_TOLERANCE,
        ]

    def validate(self, case: CaseInput) -> CaseInput:
        with Errors() as errors:
            fields.check_tolerance(case, errors)
            try:
                if case.expected is not None:
                    fields.parse(case.expected)
            except ValueError:
                problem = f"{case.expected!r} is not an expected value that {self.name} can produce"
                errors.add(Refusal(problem, fields.HOW_TO_WRITE).at("expected"))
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
        for kind in sorted(abilities.values) if self.name in abilities.methods else ():
            declarations, expected = _VALUE_CONTROLS[kind]
            asked = {"subject": "SvtControl", "expression": "(one, other)"}
            model = control_model(declarations)
            control = self.control(f"reports {kind} values", model, expected=expected, **asked)
            yield control._replace(is_slow=True)

    def cannot_report(self, claim: Claim, abilities: Abilities) -> str | None:
        return fields.unreported([claim.case.expected or "null"], abilities)

    def compare(self, claim: Claim, observations: Observations) -> Judgement:
        if not isinstance(observations.model, Evaluated):
            return WRONG_KIND
        expected, value = claim.case.expected or "", observations.model.value
        return fields.judge_value(
            claim, expected, value, observations.abilities, self.reference.units
        )

    def expectation_in_words(self, claim: Claim) -> str:
        return fields.within_tolerance(claim, str(claim.case.expected))

    def instructions(self, claim: Claim) -> str:
        scope = f" in the scope of {claim.case.subject}" if claim.case.subject else ""
        return f"Evaluate {claim.case.expression}{scope}."
