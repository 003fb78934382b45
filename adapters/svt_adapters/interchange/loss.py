"""How far two sets of facts are apart, and where on a route each difference arose."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import NamedTuple

from svt_adapters.interchange.facts import Fact, Facts
from svt_adapters.protocol import Format


class Change(NamedTuple):
    """A fact that was `lost`, or else gained. Hops count from 1."""

    fact: Fact
    lost: bool
    construct: str
    hop: int


class Sight(NamedTuple):
    """What a tool's JSON showed, if it gave any, and the form in which it passed the model on."""

    tool: str
    facts: Facts | None
    passed_as: Format | None


def loss(before: frozenset[Fact], after: frozenset[Fact]) -> Fraction | None:
    """The share of all facts that only one side has. Of no facts, nothing can be said."""
    return Fraction(len(before ^ after), len(before | after)) if before or after else None


def construct(fact: Fact, having: Facts, lacking: Facts) -> str:
    """The kind of the outermost element that is wholly absent, or else the fact's own aspect."""
    found, subject = None, fact.subject
    while subject in having.lineage and subject not in lacking.lineage:
        subject, found = having.lineage[subject]
    if found:
        return found
    return f"flag {fact.value}" if fact.aspect == "flag" else fact.aspect.rstrip("0123456789")


Witness = Callable[[str, Fact, bool], bool]
"""Whether some export of the tool has the fact (True) or lacks it (False)."""


def changes(sights: Sequence[Sight], witness: Witness | None = None) -> list[Change]:
    """What differs between the first sight and the last, both of which show facts."""
    before, after = sights[0].facts, sights[-1].facts
    assert before and after
    found = []
    for fact in sorted(before.all ^ after.all):
        lost = fact in before.all
        kind = construct(fact, before, after) if lost else construct(fact, after, before)
        found.append(Change(fact, lost, kind, _hop(fact, lost, sights, witness)))
    return found


def _hop(fact: Fact, had: bool, sights: Sequence[Sight], witness: Witness | None) -> int:
    """The first hop after which the fact is never again seen as it was."""
    right = max(n for n, e in enumerate(sights) if e.facts and (fact in e.facts.all) == had)
    for hop, sight in enumerate(sights[right + 1 : -1], right + 1):
        if sight.facts and (witness is None or witness(sight.tool, fact, had)):
            return hop
        # This tool's JSON never gets the fact right, so the fault is in its writing, not reading.
        if sight.passed_as is Format.JSON:
            return hop + 1
    return len(sights) - 1


def in_words(found: Sequence[Change]) -> list[tuple[Change, str]]:
    """A line for each change. One fact lost and one gained, of one aspect, are one line."""
    groups: dict[tuple[str, str], list[Change]] = {}
    for each in found:
        groups.setdefault(each.fact[:2], []).append(each)
    lines = []
    for group in groups.values():
        if sorted(each.lost for each in group) == [False, True] and group[0].fact.aspect != "flag":
            new, old = sorted(group, key=lambda each: each.lost)
            lines.append((old, f"changed {old.fact} -> {new.fact.value}"))
        else:
            lines += [(each, f"{'lost' if each.lost else 'gained'} {each.fact}") for each in group]
    return lines
