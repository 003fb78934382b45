"""The public Python API: try cases, read results, and judge models on a running tool."""

import contextlib
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

from svt.api.opening import open_ledger
from svt.api.reports import open_scope
from svt.api.runs import CiOptions, RunRequest, try_claims
from svt.claims.unrecorded import case_from_data, claim_without_citations
from svt.errors import Refusal, SvtError
from svt.ledger.selection import Selection
from svt.methods import method_named
from svt.methods.slips import slips_of
from svt.methods.validation import validated
from svt.records.base import id_in
from svt.records.store import Draft
from svt.results.runs import Performance
from svt.results.sheets import Sheet, sheets_of_batch, sheets_of_scope
from svt.running.batch import Pace, judged
from svt.running.lanes import Assignment, Lane
from svt.running.station import DEFAULT_TIMEOUT
from svt.running.targets import Wish, targets_for, with_builds
from svt_adapters.protocol import STRUCTURAL_CHECK

PathLike: TypeAlias = str | os.PathLike[str]


@dataclass(frozen=True, kw_only=True)
class Result:
    """One case on one build. The fields have the meanings of the same keys in JSON output."""

    testcase: str
    implementation: str
    version: str
    options: str
    outcome: str
    actual: str | None
    reason: str
    marks: tuple[str, ...]


def try_cases(
    *files: PathLike,
    cases: Sequence[str] = (),
    implementations: Sequence[str] = (),
    binary: PathLike | None = None,
    library: PathLike | None = None,
    options: Mapping[str, str] | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    root: PathLike | None = None,
) -> list[Result]:
    """As `svt try`: the cases of `files`, and those that `cases` name; with neither, every case."""
    wish = _wish(implementations, binary, library, options)
    selection = Selection(_listed(cases))
    request = RunRequest(selection, not (files or cases), wish, Pace(timeout=timeout), CiOptions())
    with open_ledger(os.fspath(root) if root else None, or_starter=True) as ledger:
        finished = try_claims(ledger, request, [Path(each) for each in files])
    if finished.batch.refused:
        raise Refusal("some cases have no result", "the errors went to the 'svt' logger")
    return _results(finished.batch.sheets)


def read_results(
    *, trial: bool = False, implementation: str | None = None, root: PathLike | None = None
) -> list[Result]:
    """As `svt report --matrix`: the one result that counts for each live claim and build."""
    with open_ledger(os.fspath(root) if root else None, or_starter=trial) as ledger:
        return _results(
            sheets_of_scope(open_scope(ledger, implementation=implementation, trial=trial))
        )


class RunningTool:
    """A started tool, from `start_tool`. Use it from one thread."""

    def __init__(self, lane: Lane) -> None:
        self._lane = lane

    def judge(
        self, files: Mapping[str, str | bytes], method: str = STRUCTURAL_CHECK, **fields: Any
    ) -> Result:
        """Judge one model. `fields` are those of a case file, such as `expected="accepted"`.

        The controls run afterwards, so each call costs about ten small cases.
        """
        case = validated(case_from_data({"method": method, **fields}, files))
        claim = claim_without_citations(case)
        task = method_named(case.method).task(claim, case.files, case.twin)
        runs: list[Performance] = []
        for report in self._lane.verified([(task, self._lane.perform(task))]):
            if isinstance(report, SvtError):
                raise report
            runs += report if isinstance(report, list) else ()
        slips = slips_of(claim, case.files, case.twin)
        (result,) = _results(sheets_of_batch([judged(claim, runs[0], slips)]))
        return result


@contextlib.contextmanager
def start_tool(
    implementation: str,
    *,
    binary: PathLike | None = None,
    library: PathLike | None = None,
    options: Mapping[str, str] | None = None,
    timeout: float = DEFAULT_TIMEOUT,
) -> Iterator[RunningTool]:
    """Install `NAME[@VERSION]` if need be, and keep it running. It needs no ledger."""
    wish = _wish([implementation], binary, library, options)
    (target, builds), *others = with_builds(targets_for(Draft(), wish), wish)
    if others:
        raise Refusal(f"{implementation!r} names several builds", "give one version")
    with contextlib.closing(Lane(Assignment(target, builds, ()), timeout)) as lane:
        yield RunningTool(lane)


def _listed(words: Sequence[str]) -> Sequence[str]:
    return [words] if isinstance(words, str) else words


def _wish(
    implementations: Sequence[str],
    binary: PathLike | None,
    library: PathLike | None,
    options: Mapping[str, str] | None,
) -> Wish:
    return Wish(
        implementations=_listed(implementations),
        options=options or {},
        binary=Path(binary) if binary else None,
        library=Path(library) if library else None,
        trial=True,
    )


def _results(sheets: Iterable[Sheet]) -> list[Result]:
    return [
        Result(
            testcase=id_in(case),
            implementation=sheet.heading.version.implementation,
            version=sheet.heading.version.short,
            options=sheet.heading.options,
            outcome=str(cell.outcome),
            actual=cell.actual,
            reason=cell.reason,
            marks=tuple(map(str, cell.marks)),
        )
        for sheet in sheets
        for case, cell in sheet.cells.items()
    ]
