"""What a claim on a rule states: the rule, its repairs, and digests of what else it rests on."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from svt.errors import Errors, Refusal
from svt.ocl.errata import KINDS, Repair
from svt.records.ids import one_of

FIELDS = ("rule", "repairs", "rests_on")


@dataclass(frozen=True)
class RuleClaim:
    rule: str
    repairs: tuple[Repair, ...] = ()
    rests_on: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def parse(cls, expectation: str | None) -> "RuleClaim":
        """Raises `Refusal`."""
        data = json.loads(expectation or "{}")
        rule, repairs, rests_on = data.get("rule"), data.get("repairs") or [], data.get("rests_on")
        hint = "write the case with: svt rules cases NAME"
        name, parsed = rule.strip() if isinstance(rule, str) else "", []
        with Errors() as errors:
            if not name.isalnum():
                errors.add(Refusal("rule must be the name of one rule", hint).at("rule"))
            if not _is_table(rests_on):
                problem = "rests_on must be a mapping of names to digests"
                errors.add(Refusal(problem, hint).at("rests_on"))
            if not isinstance(repairs, list) or not all(map(_is_table, repairs)):
                raise Refusal("repairs must be a list of mappings of text", hint).at("repairs")
            for number, repair in enumerate(repairs):
                with errors.at("repairs", number):
                    parsed.append(_repair(name, repair))
        return cls(name, tuple(parsed), rests_on)

    @property
    def as_data(self) -> dict[str, Any]:
        repairs = [
            {key: value for key, value in repair._asdict().items() if key != "of" and value}
            for repair in self.repairs
        ]
        data = {"rule": self.rule, "repairs": repairs, "rests_on": dict(self.rests_on)}
        return {key: value for key, value in data.items() if value}


def _is_table(value: Any) -> bool:
    return isinstance(value, dict) and all(isinstance(text, str) for text in value.values())


def _repair(rule: str, given: Mapping[str, str]) -> Repair:
    try:
        repair = Repair(**{"replacement": "", **given}, of=rule)
    except TypeError:
        problem = "a repair has a fragment, a replacement, a kind, its support and perhaps a note"
        raise Refusal(problem) from None
    return repair._replace(kind=one_of(repair.kind, KINDS, "a kind of repair"))
