"""How far two sets of facts are apart, and where on a route each difference arose."""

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


class ToolBaseline(NamedTuple):
    """What else is known of a tool and this model: its reading of the original text, and every
    export that it gave."""

    reading: Facts | None
    exports: Sequence[Facts]


def changes(
    hop_exports: Sequence[HopExport], tool_baseline: Mapping[str, ToolBaseline] | None = None
) -> list[FactChange]:
    """What differs between the first sight and the last, both of which show facts."""
    before, after = hop_exports[0].facts, hop_exports[-1].facts
    assert before and after
    known = [(tool_baseline or {}).get(export.tool) for export in hop_exports]
    harm = [
        _harm(e.facts, k.reading if k else None) for e, k in zip(hop_exports, known, strict=True)
    ]

    def hop_of(fact: Fact, had: bool, kind: str) -> int:
        """The first hop after which the fact is never again seen as it was."""
        right = max(
            n for n, e in enumerate(hop_exports) if e.facts and (fact in e.facts.all) == had
        )
        # That a tool does not show a gained fact says nothing if it never would.
        usual, wrote_text = known[right], hop_exports[right].passed_as is Format.TEXT
        is_blind = usual and not any(fact in facts.all for facts in usual.exports)
        if right and is_blind and wrote_text and harm[right] & {fact.subject, kind}:
            return right
        for hop in range(right + 1, len(hop_exports) - 1):
            hop_export, usual = hop_exports[hop], known[hop]
            if hop_export.facts and (
                not usual or any((fact in e.all) == had for e in usual.exports)
            ):
                return hop
            # This tool's JSON never gets the fact right. If JSON goes on, that alone loses it.
            if hop_export.passed_as is Format.JSON:
                return hop + 1
            # The tool may show the same harm in terms of its own.
            if harm[hop] & {fact.subject, kind}:
                return hop
        return len(hop_exports) - 1

    found = []
    for fact, kind in sorted(differences(before, after)):
        lost = fact in before.all
        found.append(FactChange(fact, lost, kind, hop_of(fact, lost, kind)))
    return found


def differences(one: Facts, other: Facts) -> Iterator[tuple[Fact, str]]:
    """Each fact that only one side has, with its construct."""
    for having, lacking in ((one, other), (other, one)):
        for fact in sorted(having.all - lacking.all):
            yield fact, construct(fact, having, lacking)


def _harm(seen: Facts | None, reading: Facts | None) -> set[str]:
    """The subjects and constructs in which a tool's export departs from its own reading."""
    found = differences(seen, reading) if seen and reading else ()
    return {word for fact, kind in found for word in (fact.subject, kind)}


def in_words(found: Sequence[FactChange]) -> list[tuple[FactChange, str]]:
    """A line for each change. One fact lost and one gained, of one aspect, are one line."""
    groups: dict[tuple[str, str], list[FactChange]] = {}
    for change in found:
        groups.setdefault(change.fact[:2], []).append(change)
    lines = []
    for group in groups.values():
        if (
            sorted(fact_change.lost for fact_change in group) == [False, True]
            and group[0].fact.aspect != "flag"
        ):
            new, old = sorted(group, key=lambda fact_change: fact_change.lost)
            lines.append((old, f"changed {old.fact} -> {new.fact.value}"))
        else:
            lines += [
                (fact_change, f"{'lost' if fact_change.lost else 'gained'} {fact_change.fact}")
                for fact_change in group
            ]
    return lines
