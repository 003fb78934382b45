"""The case file that has one `rule-check` case for each rule."""

import re
from collections.abc import Sequence
from typing import Any

from svt import plainyaml
from svt.methods.rules.expectation import RuleClaim
from svt.ocl.oracle import Oracle
from svt.records.claims import POSTERIOR_STATE, RULE_CHECK
from svt.resources import shipped
from svt.specs.rules import Rule

_CAUTION = "A model found this conflict. Read both passages before you confirm."
_QUESTIONS = {
    "derive": "Does each derived property of an export have the value that its rule gives?",
    "check": "Does an export with implied relationships satisfy each semantic constraint?",
    "validate": "Does the export of an accepted model satisfy each validation constraint?",
}


def case_id(rule: str) -> str:
    return "rule-" + re.sub(r"(?<=[a-z])(?=[A-Z])", "-", rule).lower()


def contested() -> dict[str, dict[str, str]]:
    """By rule, the kind and reference of a conflict that no repair can settle."""
    entries = plainyaml.load_shipped(shipped("sources", "contested-rules.yaml"))["contested"]
    return {
        rule: {"kind": entry["kind"], "reference": entry["reference"]}
        for entry in entries
        for rule in entry["rules"]
    }


def case_file(oracle: Oracle, rules: Sequence[Rule]) -> str:
    conflicts = contested()

    def case(rule: Rule) -> dict[str, Any]:
        compiled = oracle.rulebook.rule(rule.name)
        repairs = tuple(oracle.rulebook.repairs.get(rule.name, ()))
        return {
            "id": case_id(rule.name),
            "description": f"Every {compiled.body.context} of an export satisfies {rule.name}.",
            "category": "rules",
            "intent": f"{rule.kind}-rules-hold",
            "grounds": [{"id": case_id(rule.name), "rule": rule.name}],
            "method": RULE_CHECK,
            **(
                {"contested": conflicts[rule.name], "caution": _CAUTION}
                if rule.name in conflicts
                else {}
            ),
            **RuleClaim(rule.name, repairs, oracle.rests_on(compiled)).as_data,
        }

    intents = [
        {"id": f"{kind}-rules-hold", "question": _QUESTIONS[kind], "concerns": POSTERIOR_STATE}
        for kind in dict.fromkeys(rule.kind for rule in rules)
    ]
    document = {"written_by": "model", "intents": intents, "cases": list(map(case, rules))}
    return plainyaml.dump(document)
