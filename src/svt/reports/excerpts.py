"""The part of a model that a finding shows."""

import re
from typing import NamedTuple

from svt.methods.inputs import input_of
from svt.reports.case_report import CaseReport
from svt.results.sources import ColumnLabel
from svt.text import plural

_FILES, _LINES, _CHANGED = 3, 24, 8
_BEFORE_A_FAULT, _AROUND_AN_ELEMENT = 12, 2


class Excerpt(NamedTuple):
    """It has no `text` if its label says all."""

    label: str
    text: str = ""
    language: str = "sysml"


def excerpts_of(case: CaseReport, heading: ColumnLabel) -> list[Excerpt]:
    """`heading` is a build that fails the case."""
    if case.rule:
        return _of_witness(case, heading)
    files = case.files
    if input_of(files) and case.claim.case.twin:
        return [_of_difference(min(files), case.twin_difference)]
    faults = {place.file: place.first for place in reversed(case.claim.case.marked_places)}
    names = sorted(files, key=lambda name: name not in faults)
    excerpts = [_of_file(n, files[n], faults.get(n, 0)) for n in names[:_FILES]]
    if left_out := len(names[_FILES:]):
        excerpts.append(Excerpt(f"The model has {plural(left_out, 'more file')}."))
    return excerpts


def _of_difference(name: str, difference: str) -> Excerpt:
    """An export or an archive is too long to read, and has no line of its fault."""
    changed = [line for line in difference.split("\n")[2:] if line.startswith(("+", "-"))]
    lines = "lines" if len(changed) <= _CHANGED else f"first {_CHANGED} of {len(changed):,} lines"
    label = f"The {lines} in which {name} (-) differs from its valid twin (+):"
    return Excerpt(label, "\n".join(changed[:_CHANGED]), "diff")


def _of_file(name: str, text: str, fault: int) -> Excerpt:
    """A long file is cut around its fault."""
    lines = text.removesuffix("\n").split("\n")
    start = max(0, min(fault - _BEFORE_A_FAULT, len(lines) - _LINES))
    shown = lines[start : start + _LINES]
    label = f"{name}:"
    if len(shown) < len(lines):
        label = f"{name}, lines {start + 1} to {start + len(shown)} of {len(lines):,}:"
    return Excerpt(label, "\n".join(shown), "json" if name.endswith(".json") else "sysml")


def _of_witness(case: CaseReport, heading: ColumnLabel) -> list[Excerpt]:
    used = case.distinct_evidence(heading)[-1][0].witnesses
    if not (used and used.false_for and used.failing):
        return []
    lines = used.models[used.failing].decode(errors="replace").split("\n")
    several = ", for one of several causes," if len(case.causes(heading)) > 1 else ""
    label = f"The rule is first false{several} in {used.failing}"
    if line := used.false_for.line:
        label += f", at line {line}"
    else:
        # Some exports give no lines.
        name = re.split(r"::| ", used.false_for.element)[-1]
        word = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)")
        line = next((n for n, text in enumerate(lines, 1) if word.search(text.split("//")[0])), 0)
        if not line:
            return [Excerpt(f"{label}.")]
        label += f", which first names {name} at line {line}"
    first = max(1, line - _AROUND_AN_ELEMENT)
    shown = lines[first - 1 : line + _AROUND_AN_ELEMENT]
    return [Excerpt(f"{label}. From line {first}:", "\n".join(shown))]
