"""`definition-count`: how many definitions of one kind does the model declare?"""

import json
from collections.abc import Iterator

from svt.errors import Refusal
from svt.methods.base import Method, Observations
from svt.methods.controls import Control, control_model
from svt.methods.outcomes import WRONG_KIND, compared
from svt.records.claims import Claim
from svt.records.inputs import CaseInput
from svt.records.judgement import Judgement
from svt_adapters.protocol import Abilities, Evaluated


class DefinitionCount(Method):
    name = "definition-count"
    establishes = "how many definitions of this kind the tool finds"
    leaves_open = "what they are named, and what they contain"
    inputs = ("keyword",)
    expectation = ("count",)
    needs = ("keyword", "count")

    def validate(self, case: CaseInput) -> CaseInput:
        if not str(case.own_fields["count"]).isdecimal():
            raise Refusal("count must be a whole number", "for example: count: 2")
        return case

    def controls(self, abilities: Abilities) -> Iterator[Control]:
        if self.name not in abilities.methods:
            return
        for keyword, count in (("part", "1"), ("port", "0")):
            yield self.control(
                f"counts {keyword} definitions",
                control_model(),
                inputs=json.dumps({"keyword": keyword}),
                expectation=json.dumps({"count": count}),
            )

    def compare(self, claim: Claim, observations: Observations) -> Judgement:
        if not isinstance(observations.model, Evaluated):
            return WRONG_KIND
        expected = json.loads(claim.case.expectation)["count"]
        return compared(
            observations.model.value == int(expected), expected, str(observations.model.value)
        )
