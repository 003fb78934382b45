"""The failures of `rule-check` cases: where each one shows, and which share a cause."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple, Self

from svt.methods import method_named
from svt.methods.rules.judging import FALSE_FOR, NEVER_HOLDS
from svt.records.claims import RULE_CHECK, Claim
from svt.records.results import Cell
from svt.records.runs import Verdict
from svt.reports import rule_labels
from svt.reports.rule_labels import Label
from svt.results.sources import ColumnLabel


def rule_of(claim: Claim) -> str | None:
    """The rule of a `rule-check` case."""
    if claim.case.method != RULE_CHECK:
        return None
    return next(iter(method_named(RULE_CHECK).rules_checked(claim)))


class FalseFor(NamedTuple):
    """The first element for which a rule is false, its model, and its line if that is known."""

    element: str
    file: str | None = None
    line: int | None = None

    @classmethod
    def of(cls, result: Cell | Verdict) -> Self | None:
        actual = result.actual or ""
        if not actual.startswith((FALSE_FOR, NEVER_HOLDS)):
            return None
        element = actual.partition(FALSE_FOR)[2]
        place = re.match(r" \((.+?)(?::(\d{1,9}))?\): ", result.reason.removeprefix(element))
        return (
            cls(element, place[1], int(place[2]) if place[2] else None) if place else cls(element)
        )

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line) if part)
        return f"{self.element} ({place})" if place else self.element


class Cause(NamedTuple):
    """A labelled cause, or else only an element for which rules are false."""

    title: str
    whose: str = ""
    explanation: str = ""

    @classmethod
    def labelled(cls, label: Label) -> Self:
        return cls(label.title, label.whose, label.explanation)

    @property
    def fault(self) -> str:
        return self.whose and f"the {self.whose}'s fault, {rule_labels.PROVENANCE}"

    def __str__(self) -> str:
        return f"{self.title} ({self.fault or 'not labelled'})"


def causes_of(rule: str, heading: ColumnLabel, cell: Cell) -> list[Cause]:
    """Empty unless the rule is false. A label holds only for its build, with no options."""
    if not (false_for := FalseFor.of(cell)):
        return []
    labels = [] if heading.options else rule_labels.labels_for(rule, heading.version.as_word)
    return [*map(Cause.labelled, labels)] or [Cause(f"False for {false_for}")]


def grouped(failures: Iterable[tuple[str, Iterable[Cause]]]) -> dict[Cause, list[str]]:
    """The cases of each cause: labelled causes first, and then those with most cases."""
    groups: dict[Cause, list[str]] = defaultdict(list)
    for case, causes in failures:
        for cause in causes:
            groups[cause].append(case)
    return dict(sorted(groups.items(), key=lambda g: (not g[0].fault, -len(g[1]), g[0])))
