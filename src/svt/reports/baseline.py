"""Read and write a vendor's baseline of known results, and compare a build with it."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from svt import atomic, plainyaml
from svt.errors import Refusal
from svt.plainyaml import Fields, Node
from svt.records.base import Key, id_in
from svt.records.claims import Case
from svt.records.ids import checked_id, one_of
from svt.records.judgement import Outcome
from svt.records.results import Cell, Column, results_of
from svt.records.store import Store
from svt.records.tools import Implementation, versions
from svt.reports.case_report import notes_on
from svt.results.columns import ColumnResults, Difference, differences
from svt.results.runs import Target

_NOTICE = """\
# Known results, by implementation and case. svt writes this file, and keeps each `issue:` link
# and `note:` that you add to a case, but no comment. `claim` is the start of the claim's digest.
"""
_DIGEST_SHOWN = 12
_FIELDS = ("outcome", "actual", "claim", "issue", "note")


class Known(NamedTuple):
    cell: Cell
    claim: str | None
    issue: str | None
    note: str | None = None


Baseline = dict[str, dict[Key, Known]]
"""By implementation, with any options after its name, and then by case."""


def _name(column: ColumnResults) -> str:
    return _normalized(f"{column.heading.version.implementation} {column.heading.options}")


def _normalized(name: str) -> str:
    tool, *options = name.lower().split() or [""]
    return " ".join([tool, *sorted(options)])


def read(path: Path) -> Baseline:
    baseline: Baseline = {}
    for document in plainyaml.load(path, "the baseline"):
        for name, node in document.mapping("a baseline").items():
            fields = node.fields(f"the baseline of {name}", ("rules", "results"), ("results",))
            known = baseline.setdefault(_normalized(name), {})
            for id_, entry in fields["results"].mapping("results").items():
                result = _known(id_, entry, fields.optional("rules") or "")
                if known.setdefault(result.cell.case, result) is not result:
                    raise entry.refusal(f"{id_!r} is given twice")
    return baseline


def _known(case_id: str, node: Node, rules: str) -> Known:
    """Parse one entry. A bare outcome is short for `{outcome: ...}`."""
    if isinstance(node.value, str):
        fields = Fields(outcome=node)
    else:
        fields = node.fields(f"the result of {case_id}", _FIELDS, ("outcome",))
    written, claim = fields.text("outcome"), (fields.optional("claim") or "").lower()
    try:
        outcome = one_of(written, Outcome, "an outcome")
    except Refusal as refusal:
        raise fields["outcome"].locate(refusal) from None
    try:
        case = Case(id=checked_id(case_id, Case.NOUN)).key
    except Refusal as refusal:
        raise node.refusal(refusal.message, refusal.hint) from None
    # A damaged digest would match no claim, and so hide the case's regressions forever.
    if not re.fullmatch("[0-9a-f]*", claim):
        raise fields["claim"].refusal(f"{claim!r} is not the start of a digest", "remove the line")
    cell = Cell(case, Column(""), outcome, fields.optional("actual"), rules=rules)
    return Known(cell, claim, fields.optional("issue"), fields.optional("note"))


def require_for(baseline: Baseline, path: Path, targets: Sequence[Target]) -> None:
    names = (" ".join([t.version.implementation, *t.option_words]) for t in targets)
    _require(baseline, path, names)


def require_columns(baseline: Baseline, path: Path, columns: Sequence[ColumnResults]) -> None:
    _require(baseline, path, map(_name, columns))


def _require(baseline: Baseline, path: Path, names: Iterable[str]) -> None:
    """Refuse a baseline that lacks one of these tools: it could never show a regression."""
    for name in map(_normalized, names):
        if not baseline.get(name):
            raise Refusal(f"{path} has no results of {name}", "write them with --write-baseline")


def compare_all(baseline: Baseline, columns: Sequence[ColumnResults]) -> list[Difference]:
    return [difference for column in columns for difference in _compare(baseline, column)]


def _compare(baseline: Baseline, column: ColumnResults) -> list[Difference]:
    """Compare only the cases that were run. A revised claim counts as new."""
    ran = {case: cell for case, cell in column.cells.items() if cell.outcome != Outcome.UNTESTED}
    known = {
        case: known
        for case, known in baseline.get(_name(column), {}).items()
        if case in ran and column.digests[case].startswith(known.claim or "")
    }
    before = {case: _comparable(entry.cell, ran[case]) for case, entry in known.items()}
    issues = {id_in(case): entry.issue for case, entry in known.items()}
    changes = differences(before, ran, column.heading)
    return [difference._replace(issue=issues.get(difference.testcase)) for difference in changes]


def _comparable(known: Cell, now: Cell) -> Cell:
    """An entry without `actual` matches any value. YAML strips the whitespace around one."""
    if known.outcome == now.outcome and known.actual in (None, (now.actual or "").strip()):
        return now
    known = known._replace(method=now.method)
    # Without the earlier answer, a changed outcome cannot be blamed on a change in svt's rules.
    return known if known.actual else known._replace(rules="")


def write(path: Path, columns: Sequence[ColumnResults], store: Store) -> None:
    """Results for other tools and cases are kept, so that shards can share one file."""
    if len({_name(results) for results in columns}) < len(columns):
        hint = "choose one with --version"
        raise Refusal("a baseline holds one version of each implementation", hint)
    baseline = read(path) if path.exists() and not atomic.is_stream(path) else {}
    for column in columns:
        known = baseline.setdefault(_name(column), {})
        for case, cell in column.cells.items():
            if cell.outcome == Outcome.UNTESTED:
                continue
            issue, note = (known[case].issue, known[case].note) if case in known else (None, None)
            if not issue and cell.outcome != Outcome.PASSED:
                issue = _linked_issue(store, case, column.heading.version.implementation)
            known[case] = Known(cell, column.digests[case][:_DIGEST_SHOWN], issue, note)
    document = {
        name: {
            "rules": max(entry.cell.rules for entry in known.values()),
            "results": {id_in(case): _entry(known[case]) for case in sorted(known)},
        }
        for name, known in sorted(baseline.items())
        if known
    }
    atomic.write_output(path, (_NOTICE + plainyaml.dump(document)).encode())


def _linked_issue(store: Store, case: Key, implementation: str) -> str | None:
    """The last issue that a person linked to a run of this case on any version of the tool."""
    own = {version.key for version in versions(store, Implementation(id=implementation))}
    runs = [result.key for result in results_of(store, case) if result.column.version in own]
    links = [note.url for run in runs for note in notes_on(store, run) if note.url]
    return links[-1] if links else None


def _entry(known: Known) -> dict[str, str]:
    cell = known.cell
    values = (cell.outcome, cell.actual, known.claim, known.issue, known.note)
    return {name: value for name, value in zip(_FIELDS, values, strict=True) if value}
