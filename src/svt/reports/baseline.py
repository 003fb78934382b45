"""A vendor's file of known results, and how a build differs from it."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from svt import atomic, plainyaml
from svt.claims.soundness import one_of
from svt.errors import Refusal
from svt.plainyaml import Node
from svt.records.base import Key, id_in
from svt.records.claims import Case
from svt.records.results import Cell, Column, results_of
from svt.records.store import Store
from svt.records.tools import Implementation, versions
from svt.reports.sheets import Difference, Sheet, differences
from svt.running.steps import Target
from svt_adapters.judgement import Outcome

_NOTICE = """\
# Known results, by implementation and case. svt writes this file, and keeps each `issue:` link
# that you add to a case. `claim` is the start of the claim's digest.
"""
_DIGEST_SHOWN = 12


class Known(NamedTuple):
    cell: Cell
    claim: str | None
    issue: str | None


Baseline = dict[str, dict[Key, Known]]
"""By implementation, with any options after its name, and then by case."""


def _name(sheet: Sheet) -> str:
    return f"{sheet.heading.version.implementation} {sheet.heading.options}".strip()


def read(path: Path) -> Baseline:
    baseline: Baseline = {}
    for document in plainyaml.load(path, "the baseline"):
        for name, node in document.mapping("a baseline").items():
            fields = node.fields(f"the baseline of {name}", ("rules", "results"), ("results",))
            results = fields["results"].mapping("results")
            known = (
                _known(id_, each, fields.optional("rules") or "") for id_, each in results.items()
            )
            baseline[name.strip().lower()] = {each.cell.case: each for each in known}
    return baseline


def _known(case_id: str, node: Node, rules: str) -> Known:
    fields = node.fields("a known result", ("outcome", "actual", "claim", "issue"), ("outcome",))
    try:
        outcome = one_of(fields.text("outcome"), Outcome, "an outcome")
    except Refusal as refusal:
        raise node.refusal(refusal.message, refusal.hint) from None
    case = Case(id=case_id.strip().lower()).key
    cell = Cell(case, Column(""), outcome, fields.optional("actual"), rules=rules)
    return Known(cell, fields.optional("claim"), fields.optional("issue"))


def require_for(baseline: Baseline, path: Path, targets: Sequence[Target]) -> None:
    """With nothing to compare against, no regression could ever be found."""
    for target in targets:
        name = " ".join([target.version.implementation, *target.option_words])
        if not baseline.get(name):
            raise Refusal(f"{path} has no results of {name}", "write them with --write-baseline")


def compare(baseline: Baseline, sheet: Sheet) -> list[Difference]:
    """Only the cases that were run. A revised claim is a new one."""
    known = {
        case: each
        for case, each in baseline.get(_name(sheet), {}).items()
        if case in sheet.cells and sheet.digests[case].startswith((each.claim or "").lower())
    }
    found = differences(
        {case: each.cell for case, each in known.items()}, sheet.cells, sheet.heading
    )
    issues = {id_in(case): each.issue for case, each in known.items()}
    return [each._replace(issue=issues.get(each.testcase)) for each in found]


def write(path: Path, sheets: Sequence[Sheet], store: Store) -> None:
    """Results that these sheets do not cover stay as they were, so shards can share one file."""
    if len({_name(each) for each in sheets}) < len(sheets):
        raise Refusal("a baseline holds one version of each implementation")
    baseline = read(path) if path.exists() else {}
    for sheet in sheets:
        known = baseline.setdefault(_name(sheet), {})
        for case, cell in sheet.cells.items():
            if cell.outcome != Outcome.UNTESTED:
                issue = known[case].issue if case in known else None
                if not issue and cell.outcome != Outcome.PASSED:
                    issue = _linked_issue(store, case, sheet.heading.version.implementation)
                known[case] = Known(cell, sheet.digests[case][:_DIGEST_SHOWN], issue)
    document = {
        name: {
            "rules": max(each.cell.rules for each in known.values()),
            "results": {id_in(case): _entry(known[case]) for case in sorted(known)},
        }
        for name, known in sorted(baseline.items())
        if known
    }
    atomic.write(path, (_NOTICE + plainyaml.dump(document)).encode())


def _linked_issue(store: Store, case: Key, implementation: str) -> str | None:
    """The last issue that a person linked to a run of this case on any version of the tool."""
    from svt.reports.dossier import notes_on

    own = {each.key for each in versions(store, Implementation(id=implementation))}
    runs = [each.key for each in results_of(store, case) if each.column.version in own]
    links = [note.url for run in runs for note in notes_on(store, run) if note.url]
    return links[-1] if links else None


def _entry(known: Known) -> dict[str, str]:
    cell = known.cell
    entry = {
        "outcome": cell.outcome,
        "actual": cell.actual,
        "claim": known.claim,
        "issue": known.issue,
    }
    return {key: value for key, value in entry.items() if value}
