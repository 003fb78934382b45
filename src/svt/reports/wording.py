"""Results, tallies and claims in a few words, the same in every report."""

import re
from collections.abc import Mapping
from typing import Any

from svt.methods import method_named
from svt.methods.wording import ADVISORY
from svt.records.claims import Apart, CaseRevision
from svt.records.judgement import CLEAN, VIOLATED, Outcome
from svt.records.results import Cell, Mark

SIGNS = {"passed": "✓", "failed": "✗", "cantTell": "?", "inapplicable": "–", "untested": "·"}
_KEYS_APART = {kind: {name: kind.qualify(name) for name in SIGNS} for kind in Apart}
WITHHELD = "withheld"
"""Said instead of `untested` where there are runs of the claim as it stands, and none counts."""
NO_CASE = "no case"
"""Said of a rule that no case cites. `untested` is only ever an outcome."""
OUTCOME_MEANINGS = {
    "passed": "the tool's answer matches the claim",
    "failed": "the tool gave another answer, or crashed",
    "cantTell": "the evidence does not decide, or the specification leaves the answer open",
    "inapplicable": "the tool does not offer what the case asks for",
    "untested": "there is a case, but no run of it counts for this tool version",
}
MANNER_MEANINGS = {
    "signed": "made with the person's SSH key, and the signature verifies",
    "unsigned": "it carries only a name, which anyone who can write to the ledger could give",
    "terminal": "made at an interactive terminal",
    "browser": "made on the review page, in a browser",
    "scripted": "made by a command with no terminal, as from a script or a pipe",
    "inherited": "recorded by sysmlv2-testing",
}
_UNSIGNED = ("terminal", "browser", "scripted", "inherited")
MARK_MEANINGS = {
    Mark.UNSTABLE: "its runs disagree, so it counts as cantTell",
    Mark.REPRODUCED: "another party got the same answer, independently",
    Mark.INHERITED: "sysmlv2-testing recorded it, without controls, phases, places or twins",
    Mark.RESCORED: "our own rules changed the outcome; the tool's output did not",
    Mark.PARTLY_CHECKED: "a pass that leaves something unchecked, which its evidence names",
    Mark.CONTESTED: "the specification may not mean what its claim says, so it is counted apart",
    Mark.ADVISORY: f"{ADVISORY}, so it is counted apart",
}
WHY_APART = {
    Apart.CONTESTED: (
        "the specification may not mean what its claim says",
        "the specification may not mean what their claims say",
    ),
    Apart.ADVISORY: (ADVISORY, ADVISORY),
}
"""Said of one case, and of several."""
KIND_MEANINGS = {
    "confirmed": "a person confirmed its very claim, and it is on the record",
    "trial": "it is off the record, and no person need have read its claim",
    "unconfirmed": "it is inherited, and counts until a person confirms or doubts its claim",
    "draft": "it is inherited, and its claim cites nothing yet",
    "superseded": "its claim was revised afterwards, so it is kept but not counted",
    WITHHELD: "its claim is disputed, misquoted, retired or unconfirmed, so it is not counted",
}
SUSPECT_CLAIM = "every tool that can answer fails this claim, two at least, so it may be at fault"
SUSPECT_RULE = "two tools or more break this rule and none ever satisfies it, so it may be at fault"
CLASSES = (
    "Clause 2 of KerML and of SysML defines these classes, and demands the mandatory ones of every"
    " tool. Each case counts under one class. Passing a class's cases does not show conformance."
)
CAUSES = (
    "One fault often breaks several rules. A model-labelled cause was read for that build, on the"
    " witness models that svt ships. Other failures are grouped by the first element for which the"
    " rule is false. A rule can have several causes."
)
RULE_KINDS = (
    "A rule-check case runs a rule's OCL on the tool's exports of witness models. A must-reject"
    " case gives the tool a model that breaks the rule."
)


def cell_in_words(cell: Cell) -> str:
    return cell.outcome + (f" ({', '.join(cell.marks)})" if cell.marks else "")


def actual_in_words(cell: Cell) -> str:
    return method_named(cell.method).answer_in_words(cell.actual or "")


def answer_in_words(cell: Cell | None, *, as_stored: bool = False) -> str:
    """JSON and piped output use `as_stored`, because programs rely on that spelling."""
    if cell is None:
        return Outcome.UNTESTED.value
    actual = cell.actual if as_stored else actual_in_words(cell)
    return f"{cell.outcome} ({actual})" if actual else cell.outcome


def reason_in_words(cell: Cell) -> str:
    """An unstable result's reason lists its answers, which are respelt like any other."""
    if Mark.UNSTABLE not in cell.marks:
        return cell.reason
    method = method_named(cell.method)
    return re.sub(rf"\b({CLEAN}|{VIOLATED})\b", lambda m: method.answer_in_words(m[0]), cell.reason)


def change_in_words(before: Cell, after: Cell) -> str:
    """Such as `passed (rejected) → failed (accepted): it accepted a model that must be...`."""
    answers = f"{answer_in_words(before)} → {answer_in_words(after)}"
    return f"{answers}: {reason_in_words(after)}" if after.reason else answers


def manner_in_words(manner: str) -> str:
    """Such as `unsigned, scripted`. `signed` and `bad signature` are said as they are."""
    return f"unsigned, {manner}" if manner in _UNSIGNED else manner


def caution_label(case: CaseRevision) -> str:
    """A caution has no author of its own, so it is credited as its case is."""
    if not case.model_written:
        return "Caution"
    return f"Caution ({'may be ' if case.authors else ''}model-written)"


def parts_apart(tally: Mapping[str, int]) -> dict[Apart, dict[str, int]]:
    """The results of a tally that are counted apart, by kind and outcome. No kind is empty."""
    parts = {
        kind: {name: tally[key] for name, key in keys.items() if key in tally}
        for kind, keys in _KEYS_APART.items()
    }
    return {kind: part for kind, part in parts.items() if part}


def tally_as_data(tally: Mapping[str, int]) -> dict[str, Any]:
    """Results that are counted apart, if any, are nested under their kind."""
    data: dict[str, Any] = {name: count for name, count in tally.items() if name in SIGNS}
    return data | {kind.value: part for kind, part in parts_apart(tally).items()}


def apart_as_data(apart: Apart | None) -> dict[str, bool]:
    return {kind.value: kind is apart for kind in Apart}


def tally_in_signs(tally: Mapping[str, int]) -> str:
    """Such as `12✓ 1✗ (contested 2✗) (advisory 1✓)`."""

    def signs(part: Mapping[str, int]) -> str:
        return " ".join(f"{part[name]}{sign}" for name, sign in SIGNS.items() if part.get(name))

    apart = (f"({kind} {signs(part)})" for kind, part in parts_apart(tally).items() if signs(part))
    return " ".join([signs(tally), *apart]).strip()


def tally_in_words(tally: Mapping[str, int]) -> str:
    def words(part: Mapping[str, int]) -> str:
        return ", ".join(f"{part[name]} {name}" for name in SIGNS if part.get(name))

    apart = (f"{kind}: {words(part)}" for kind, part in parts_apart(tally).items() if words(part))
    return "; ".join(filter(None, [words(tally), *apart])) or "no results"


LEGEND = ", ".join(f"{sign} {name}" for name, sign in SIGNS.items())
