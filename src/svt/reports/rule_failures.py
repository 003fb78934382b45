"""The failures of `rule-check` cases: where each one shows, and which share a cause."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple, Self

from svt.methods import method_named
from svt.methods.rules.judging import FALSE_FOR, NEVER_HOLDS
from svt.methods.rules.method import RULE_CHECK
from svt.records.claims import Claim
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


def is_suspect(headings: Iterable[ColumnLabel], cells: Iterable[Cell]) -> bool:
    """From one rule's cell in each column."""
    pairs = zip(headings, cells, strict=True)
    return rule_labels.is_suspect((label.version.implementation, c.actual) for label, c in pairs)


class FalseFor(NamedTuple):
    """The first element for which a rule is false, and its place if the export gave one."""

    element: str
    file: str | None = None
    line: int | None = None

    @classmethod
    def of(cls, result: Cell | Verdict) -> Self | None:
        actual = result.actual or ""
        if not actual.startswith((FALSE_FOR, NEVER_HOLDS)):
            return None
        element = actual.partition(FALSE_FOR)[2]
        place = re.match(r" \((.+?):(\d{1,9})\): ", result.reason.removeprefix(element))
        return cls(element, place[1], int(place[2])) if place else cls(element)

    def file_among(self, models: Mapping[str, bytes]) -> str | None:
        """Without a place, the only model that declares the package which holds the element."""
        if self.file in models:
            return self.file
        package = re.fullmatch(r"\w+ (?:in )?(\w+)(?:::.*)?", self.element)
        declared = package and re.compile(rf"^package {package[1]}\b".encode(), re.MULTILINE)
        found = [name for name, text in models.items() if declared and declared.search(text)]
        return found[0] if len(found) == 1 else None

    def __str__(self) -> str:
        return f"{self.element} ({self.file}:{self.line})" if self.file else self.element


class Cause(NamedTuple):
    """A labelled cause, or else only an element for which rules are false."""

    title: str
    fault: str = ""
    explanation: str = ""

    @classmethod
    def labelled(cls, label: Label) -> Self:
        fault = f"the {label.whose}'s fault, {rule_labels.PROVENANCE}"
        return cls(label.title, fault, label.explanation)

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
