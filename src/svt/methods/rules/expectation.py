"""What a claim on a rule states: the rule, its repairs, and digests of what else it rests on."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from svt.errors import Refusal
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
        if not isinstance(rule, str) or not rule.strip().isalnum():
            raise Refusal("rule must be the name of one rule", hint)
        if not _is_table(rests_on):
            raise Refusal("rests_on must be a mapping of names to digests", hint)
        if not isinstance(repairs, list) or not all(map(_is_table, repairs)):
            raise Refusal("repairs must be a list of mappings of text", hint)
        return cls(rule.strip(), tuple(_repair(rule.strip(), r) for r in repairs), rests_on)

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
