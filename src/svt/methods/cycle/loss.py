"""Compare two sets of facts, and find the hop at which each difference arose."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from svt.methods.cycle.facts import Fact, Facts
from svt_adapters.protocol import Format


class FactChange(NamedTuple):
    """A fact that was `lost`, or else gained. Hops count from 1."""

    fact: Fact
    lost: bool
    construct: str
    hop: int


class HopExport(NamedTuple):
    """What a tool's JSON showed, if it gave any, and the form in which it passed the model on."""

    tool: str
    facts: Facts | None
    passed_as: Format | None


def loss(before: frozenset[Fact], after: frozenset[Fact]) -> Fraction | None:
    """The fraction of all facts that only one side has. None if there are no facts."""
    return Fraction(len(before ^ after), len(before | after)) if before or after else None


def construct(fact: Fact, having: Facts, lacking: Facts) -> str:
    """The kind of the outermost element that is wholly absent, or else the fact's own aspect."""
    kind, subject = None, fact.subject
    while subject in having.lineage and subject not in lacking.lineage:
        subject, kind = having.lineage[subject]
    if kind:
        return kind
    return f"flag {fact.value}" if fact.aspect == "flag" else fact.aspect.rstrip("0123456789")


class ToolBaseline(NamedTuple):
    """A tool's facts for the original text of this model, and for every export that it gave."""

    reading: Facts | None
    exports: Sequence[Facts]


def changes(
    hop_exports: Sequence[HopExport], tool_baseline: Mapping[str, ToolBaseline] | None = None
) -> list[FactChange]:
    """The differences between the first and the last export. Both must have facts."""
    before, after = hop_exports[0].facts, hop_exports[-1].facts
    assert before and after
    baselines = [(tool_baseline or {}).get(export.tool) for export in hop_exports]
    damage = [_damage(e.facts, b) for e, b in zip(hop_exports, baselines, strict=True)]

    def hop_of(fact: Fact, had: bool, kind: str) -> int:
        """The first hop after which the fact is never again seen as it was."""
        shown = (export.facts for export in hop_exports)
        last_right = max(n for n, facts in enumerate(shown) if facts and (fact in facts.all) == had)
        # A gained fact's absence from a tool's JSON proves nothing if that tool never exports it.
        baseline = baselines[last_right]
        wrote_text = hop_exports[last_right].passed_as is Format.TEXT
        is_blind = baseline and not any(fact in facts.all for facts in baseline.exports)
        if last_right and is_blind and wrote_text and damage[last_right] & {fact.subject, kind}:
            return last_right
        for hop in range(last_right + 1, len(hop_exports) - 1):
            hop_export, baseline = hop_exports[hop], baselines[hop]
            can_show = not baseline or any((fact in facts.all) == had for facts in baseline.exports)
            if hop_export.facts and can_show:
                return hop
            # This tool's JSON never gets the fact right, so passing JSON on is enough to lose it.
            if hop_export.passed_as is Format.JSON:
                return hop + 1
            # The tool may show the same damage as different facts.
            if damage[hop] & {fact.subject, kind}:
                return hop
        return len(hop_exports) - 1

    result = []
    for fact, kind in sorted(differences(before, after)):
        lost = fact in before.all
        result.append(FactChange(fact, lost, kind, hop_of(fact, lost, kind)))
    return result


def differences(one: Facts, other: Facts) -> Iterator[tuple[Fact, str]]:
    """Each fact that only one side has, with its construct."""
    for having, lacking in ((one, other), (other, one)):
        for fact in sorted(having.all - lacking.all):
            yield fact, construct(fact, having, lacking)


def _damage(exported: Facts | None, baseline: ToolBaseline | None) -> set[str]:
    """The subjects and constructs in which a tool's export differs from its own reading."""
    reading = baseline.reading if baseline else None
    different = differences(exported, reading) if exported and reading else ()
    return {word for fact, kind in different for word in (fact.subject, kind)}


def in_words(fact_changes: Sequence[FactChange]) -> list[tuple[FactChange, str]]:
    """A line for each change. One fact lost and one gained, of one aspect, are one line."""
    groups: dict[tuple[str, str], list[FactChange]] = {}
    for change in fact_changes:
        groups.setdefault(change.fact[:2], []).append(change)
    lines = []
    for group in groups.values():
        if sorted(c.lost for c in group) == [False, True] and group[0].fact.aspect != "flag":
            new, old = sorted(group, key=lambda change: change.lost)
            lines.append((old, f"changed {old.fact} -> {new.fact.value}"))
        else:
            lines += [(c, f"{'lost' if c.lost else 'gained'} {c.fact}") for c in group]
    return lines
