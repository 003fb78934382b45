"""Use cases that compile results: counts, the matrix and differences."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from svt.api.shapes import Data
from svt.errors import Refusal
from svt.ledger.ledger import Ledger
from svt.messages import note, warn
from svt.records.base import Key, id_in
from svt.records.claims import Apart
from svt.records.standing import Status, obstacle
from svt.records.tools import STABLE, name_and_version
from svt.reports.plain import cell_as_data
from svt.reports.wording import tally_as_data
from svt.results.columns import Difference, columns_of_scope, differences
from svt.results.scope import TRIAL_NOTICE, Scope
from svt.text import plural


def open_scope(ledger: Ledger, **filters: Any) -> Scope:
    """Warns of each claim that is withheld for a cause that no person chose."""
    scope = Scope(ledger, **filters)
    misquoted = (summary for summary in scope.claims if summary.status is Status.MISQUOTED)
    causes = [obstacle(ledger.store, scope.standing(summary.key)) for summary in misquoted]
    for cause in (*causes, *scope.damaged.values()):
        warn(f"{cause}, so its results are not counted")
    return scope


def counts_as_data(scope: Scope) -> Data:
    return tally_as_data(scope.outcome_counts()) | ({"notice": TRIAL_NOTICE} if scope.trial else {})


def builds_summed(scope: Scope) -> str:
    """What `outcome_counts` adds up, since each claim counts once for every build."""
    builds = [label for label in scope.headings if not label.options]
    tested = [str(label) for label in scope.tested if not label.options]
    words = (
        f"the sum over {plural(len(builds), 'build')}, with {plural(len(scope.live), 'claim')} each"
    )
    if tested:
        words += f": {', '.join(tested)}"
    if untested := len(builds) - len(tested):
        words += f"{', and' if tested else ':'} {untested} with no result"
    if len(tested) < len(scope.tested):
        words += "; results with --option or --through are not counted"
    return f"{words}\neach build apart: svt report{' --trial' if scope.trial else ''} --matrix"


def matrix_as_data(scope: Scope) -> list[Data]:
    return [
        {"testcase": id_in(case), **cell_as_data(column.heading, cell), "trial": scope.trial}
        for column in columns_of_scope(scope)
        for case, cell in column.cells.items()
    ]


def open_cases(scope: Scope) -> set[Key]:
    """The live cases that have no expectation."""
    claims = (scope.claim(summary.key) for summary in scope.live if summary.expected is None)
    return {claim.key for claim in claims if not claim.case.has_expectation}


def diff(
    scope: Scope, implementation: str | None, before: str, after: str, options: Mapping[str, str]
) -> list[Difference]:
    """Each side is a version of `implementation`, or `NAME[@VERSION]`."""
    sides = []
    for word in (before, after):
        name, version = name_and_version(word)
        if implementation and version is None:
            name, version = implementation, word
        heading = scope.heading(name, version or STABLE, options)
        if not (cells := scope.cells_in(heading.column)):
            verb, wanted = "try" if scope.trial else "run", f"{name}@{heading.version.short}"
            hint = f"svt {verb} --all --implementation {wanted}"
            raise Refusal(f"{heading} has no results to compare", hint)
        sides.append((heading, cells))
    (old, old_cells), (new, new_cells) = sides
    found = differences(old_cells, new_cells, new)
    one_sided = sum(difference.is_one_sided for difference in found)
    apart = Counter(difference.apart for difference in found)
    summary = f"{old} -> {new}: {len(found) - one_sided} differ, {one_sided} ran on one side only"
    note("; ".join([summary, *(f"{apart[k]} of these are {k}" for k in Apart if apart[k])]))
    return found
