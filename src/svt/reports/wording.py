"""Cells and tallies in a few words, the same in every report."""

from collections.abc import Mapping

from svt.records.results import Cell, Mark
from svt_adapters.judgement import Outcome

SIGNS = {"passed": "✓", "failed": "✗", "cantTell": "?", "inapplicable": "–", "untested": "·"}
MARK_MEANINGS = {
    Mark.UNSTABLE: "its runs disagree, so it counts as cantTell",
    Mark.REPRODUCED: "another party got the same answer, independently",
    Mark.INHERITED: "sysmlv2-testing recorded it, without controls, phases, places or twins",
    Mark.RESCORED: "our own rules changed the outcome; the tool's output did not",
    Mark.PARTLY_CHECKED: "a pass that leaves something unchecked, which its evidence names",
}
KIND_MEANINGS = {
    "confirmed": "a person confirmed its very claim, and it is on the record",
    "trial": "it is off the record, and no person need have read its claim",
    "unconfirmed": "it is inherited, and counts until a person confirms or doubts its claim",
    "draft": "it is inherited, and its claim cites nothing yet",
    "superseded": "its claim was revised afterwards, so it is kept but not counted",
    "withheld": "its claim is disputed, retired or no longer confirmed, so it is not counted",
}


def cell_in_words(cell: Cell) -> str:
    return cell.outcome + (f" ({', '.join(cell.marks)})" if cell.marks else "")


def answer_in_words(cell: Cell | None) -> str:
    if cell is None:
        return Outcome.UNTESTED.value
    return cell.outcome + (f" ({cell.actual})" if cell.actual else "")


def tally_in_signs(tally: Mapping[str, int]) -> str:
    """Such as `12✓ 1✗`."""
    return " ".join(f"{tally[name]}{sign}" for name, sign in SIGNS.items() if tally.get(name))


def tally_in_words(tally: Mapping[str, int]) -> str:
    return ", ".join(f"{tally[name]} {name}" for name in SIGNS if tally.get(name)) or "no results"


LEGEND = ", ".join(f"{sign} {name}" for name, sign in SIGNS.items())
