"""A vendor's file of known results, and how a build differs from it."""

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
    return _folded(f"{column.heading.version.implementation} {column.heading.options}")


def _folded(name: str) -> str:
    tool, *options = name.lower().split() or [""]
    return " ".join([tool, *sorted(options)])


def read(path: Path) -> Baseline:
    baseline: Baseline = {}
    for document in plainyaml.load(path, "the baseline"):
        for name, node in document.mapping("a baseline").items():
            fields = node.fields(f"the baseline of {name}", ("rules", "results"), ("results",))
            known = baseline.setdefault(_folded(name), {})
            for id_, entry in fields["results"].mapping("results").items():
                each = _known(id_, entry, fields.optional("rules") or "")
                if known.setdefault(each.cell.case, each) is not each:
                    raise entry.refusal(f"{id_!r} is given twice")
    return baseline


def _known(case_id: str, node: Node, rules: str) -> Known:
    """An outcome alone may stand for the whole entry."""
    if isinstance(node.value, str):
        fields = Fields(outcome=node)
    else:
        fields = node.fields(f"the result of {case_id}", _FIELDS, ("outcome",))
    written, claim = fields.text("outcome"), (fields.optional("claim") or "").lower()
    try:
        outcome = one_of(written, Outcome, "an outcome")
        case = Case(id=checked_id(case_id, Case.NOUN)).key
    except Refusal as refusal:
        raise node.refusal(refusal.message, refusal.hint) from None
    # A damaged digest would match no claim, and so hide the case's regressions for good.
    if not re.fullmatch("[0-9a-f]*", claim):
        raise fields["claim"].refusal(f"{claim!r} is not the start of a digest", "remove the line")
    cell = Cell(case, Column(""), outcome, fields.optional("actual"), rules=rules)
    return Known(cell, claim, fields.optional("issue"), fields.optional("note"))


def require_for(baseline: Baseline, path: Path, targets: Sequence[Target]) -> None:
    _require(
        baseline, path, (" ".join([t.version.implementation, *t.option_words]) for t in targets)
    )


def require_columns(baseline: Baseline, path: Path, columns: Sequence[ColumnResults]) -> None:
    _require(baseline, path, map(_name, columns))


def _require(baseline: Baseline, path: Path, names: Iterable[str]) -> None:
    """With nothing to compare against, no regression could ever be found."""
    for name in map(_folded, names):
        if not baseline.get(name):
            raise Refusal(f"{path} has no results of {name}", "write them with --write-baseline")


def compare_all(baseline: Baseline, columns: Sequence[ColumnResults]) -> list[Difference]:
    return [difference for column in columns for difference in _compare(baseline, column)]


def _compare(baseline: Baseline, column: ColumnResults) -> list[Difference]:
    """Only the cases that were run. A revised claim is a new one."""
    ran = {case: cell for case, cell in column.cells.items() if cell.outcome != Outcome.UNTESTED}
    known = {
        case: known
        for case, known in baseline.get(_name(column), {}).items()
        if case in ran and column.digests[case].startswith(known.claim or "")
    }
    before = {case: _as_meant(each.cell, ran[case]) for case, each in known.items()}
    issues = {id_in(case): each.issue for case, each in known.items()}
    found = differences(before, ran, column.heading)
    return [difference._replace(issue=issues.get(difference.testcase)) for difference in found]


def _as_meant(known: Cell, now: Cell) -> Cell:
    """An entry that gives no answer holds for any, and YAML keeps no blanks around one."""
    if known.outcome == now.outcome and known.actual in (None, (now.actual or "").strip()):
        return now
    known = known._replace(method=now.method)
    # Only the same answer, judged otherwise, can be put down to our rules.
    return known if known.actual else known._replace(rules="")


def write(path: Path, columns: Sequence[ColumnResults], store: Store) -> None:
    """Results that these sheets do not cover stay as they were, so shards can share one file."""
    if len({_name(results) for results in columns}) < len(columns):
        hint = "choose one with --version"
        raise Refusal("a baseline holds one version of each implementation", hint)
    baseline = read(path) if path.exists() and not atomic.is_stream(path) else {}
    for column in columns:
        known = baseline.setdefault(_name(column), {})
        for case, cell in column.cells.items():
            if cell.outcome != Outcome.UNTESTED:
                issue, note = (
                    (known[case].issue, known[case].note) if case in known else (None, None)
                )
                if not issue and cell.outcome != Outcome.PASSED:
                    issue = _linked_issue(store, case, column.heading.version.implementation)
                known[case] = Known(cell, column.digests[case][:_DIGEST_SHOWN], issue, note)
    document = {
        name: {
            "rules": max(each.cell.rules for each in known.values()),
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
    entry = {
        "outcome": cell.outcome,
        "actual": cell.actual,
        "claim": known.claim,
        "issue": known.issue,
        "note": known.note,
    }
    return {key: value for key, value in entry.items() if value}
