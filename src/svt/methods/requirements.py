"""`requirement-verdict`: what verdict does the tool give a requirement, a satisfy or a case?"""

from collections.abc import Iterator
from dataclasses import replace

from svt.errors import Errors
from svt.methods.base import BlankField, BlindQuestion, Method, Observations
from svt.methods.controls import Control, control_model
from svt.methods.outcomes import WRONG_KIND, compared
from svt.records.claims import Claim
from svt.records.ids import one_of
from svt.records.inputs import CaseInput
from svt.records.judgement import Judgement
from svt_adapters.protocol import REQUIREMENT_VERDICT, Abilities, Decided, VerdictKind

_VERDICTS = tuple(verdict.value for verdict in VerdictKind)
_REQUIREMENTS = (
    "requirement def Fits { subject crate : Crate;"
    " require constraint { crate.mass < crate.limit } }"
    " requirement lightFits : Fits { subject :>> crate = light; }"
    " requirement heavyFits : Fits { subject :>> crate = heavy; }"
)


class RequirementVerdict(Method):
    name = REQUIREMENT_VERDICT
    establishes = "the verdict that the tool gives this requirement, satisfy or case when asked"
    leaves_open = "whether it would report a violation unasked, or agree on other subjects"
    checks_meaning = True
    takes = ("expected", "subject")
    needs = ("subject",)

    def blank_fields(self, file: str) -> list[BlankField]:
        return [
            BlankField("subject", "A requirement, satisfy, analysis or verification usage."),
            BlankField("expected", f"One of: {', '.join(_VERDICTS)}."),
        ]

    def validate(self, case: CaseInput) -> CaseInput:
        with Errors() as errors, errors.at("expected"):
            verdict = case.expected and one_of(case.expected, _VERDICTS, "a verdict")
        return replace(case, expected=verdict)

    def controls(self, abilities: Abilities) -> Iterator[Control]:
        for name, usage, expected in (
            ("passes a requirement that its subject meets", "lightFits", VerdictKind.PASS),
            ("fails a requirement that its subject does not meet", "heavyFits", VerdictKind.FAIL),
        ):
            asked = {"subject": f"SvtControl::{usage}", "expected": expected.value}
            if self.name in abilities.methods:
                control = self.control(name, control_model(_REQUIREMENTS), **asked)
                yield control._replace(is_slow=True)

    def compare(self, claim: Claim, observations: Observations) -> Judgement:
        if not isinstance(observations.model, Decided):
            return WRONG_KIND
        verdict = observations.model.verdict.value
        return compared(verdict == claim.case.expected, claim.case.expected, verdict)

    def blind_question(self, claim: Claim) -> BlindQuestion:
        return BlindQuestion("What must its verdict be?", _VERDICTS, claim.case.expected)

    def instructions(self, claim: Claim) -> str:
        return f"Ask for the verdict of {claim.case.subject}."
