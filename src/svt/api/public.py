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
from svt.methods.mistakes import mistakes_of
from svt.methods.validation import validated
from svt.records.base import id_in
from svt.records.store import Draft
from svt.results.columns import ColumnResults, columns_of_batch, columns_of_scope
from svt.results.runs import RawRun
from svt.running.batch import BatchOptions, judged
from svt.running.reference import reference
from svt.running.runners import Assignment, TargetRunner
from svt.running.session import DEFAULT_TIMEOUT, LONGEST_TIMEOUT, Stopped
from svt.running.targets import ToolSelection, targets_for, with_builds
from svt_adapters.protocol import STRUCTURAL_CHECK

PathLike: TypeAlias = str | os.PathLike[str]


@dataclass(frozen=True, kw_only=True)
class CaseResult:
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
) -> list[CaseResult]:
    """As `svt try`: the cases of `files`, and those that `cases` name; with neither, every case."""
    tools = _tool_selection(implementations, binary, library, options)
    if not all(isinstance(file, str | os.PathLike) for file in files):
        raise Refusal("each case file is an argument of its own", "write try_cases(*paths)")
    selection, batch = Selection(_listed(cases)), BatchOptions(timeout=_checked(timeout))
    request = RunRequest(selection, not (files or cases), tools, batch, CiOptions())
    with open_ledger(os.fspath(root) if root else None, or_starter=True) as ledger:
        finished = try_claims(ledger, request, [Path(file) for file in files])
    if finished.batch.refused:
        raise Refusal("some cases have no result", "the errors went to the 'svt' logger")
    return _results(finished.batch.columns)


def read_results(
    *, trial: bool = False, implementation: str | None = None, root: PathLike | None = None
) -> list[CaseResult]:
    """As `svt report --matrix`: the one result that counts for each live claim and build."""
    with open_ledger(os.fspath(root) if root else None, or_starter=trial) as ledger:
        return _results(
            columns_of_scope(open_scope(ledger, implementation=implementation, trial=trial))
        )


class RunningTool:
    """A started tool, from `start_tool`. Use it from one thread."""

    def __init__(self, runner: TargetRunner) -> None:
        self._runner = runner

    def judge(
        self, files: Mapping[str, str | bytes], method: str = STRUCTURAL_CHECK, **fields: Any
    ) -> CaseResult:
        """Judge one model. `fields` are those of a case file, such as `expected="accepted"`.

        The controls run afterwards, so each call costs about ten small cases.
        """
        case = validated(case_from_data({"method": method, **fields}, files))
        claim = claim_without_citations(case)
        task = method_named(case.method).using(reference()).task(claim, case.files, case.twin)
        runs: list[RawRun] = []
        try:
            reports = self._runner.verified([(task, self._runner.perform(task))])
        except Stopped:
            raise Refusal("the tool has been stopped", "call judge inside the with block") from None
        for report in reports:
            if isinstance(report, SvtError):
                raise report
            runs += report if isinstance(report, list) else ()
        mistakes = mistakes_of(claim, case.files, case.twin)
        (result,) = _results(columns_of_batch([judged(claim, runs[0], mistakes)]))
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
    tools = _tool_selection([implementation], binary, library, options)
    (target, builds), *others = with_builds(targets_for(Draft(), tools), tools)
    if others:
        raise Refusal(f"{implementation!r} names several builds", "give one version")
    with contextlib.closing(
        TargetRunner(Assignment(target, builds, ()), _checked(timeout))
    ) as runner:
        yield RunningTool(runner)


def _checked(timeout: object) -> float:
    if not (isinstance(timeout, int | float) and 0 < timeout <= LONGEST_TIMEOUT):
        raise Refusal(f"timeout must be a number of seconds, above 0 and at most {LONGEST_TIMEOUT}")
    return timeout


def _listed(words: Sequence[str]) -> Sequence[str]:
    return [words] if isinstance(words, str) else words


def _tool_selection(
    implementations: Sequence[str],
    binary: PathLike | None,
    library: PathLike | None,
    options: Mapping[str, str] | None,
) -> ToolSelection:
    return ToolSelection(
        implementations=_listed(implementations),
        options=options or {},
        binary=Path(binary) if binary else None,
        library=Path(library) if library else None,
        trial=True,
    )


def _results(columns: Iterable[ColumnResults]) -> list[CaseResult]:
    return [
        CaseResult(
            testcase=id_in(case),
            implementation=column.heading.version.implementation,
            version=column.heading.version.short,
            options=column.heading.options,
            outcome=str(cell.outcome),
            actual=cell.actual,
            reason=cell.reason,
            marks=tuple(map(str, cell.marks)),
        )
        for column in columns
        for case, cell in column.cells.items()
    ]
