"""What `run` and `try` share: their options, and what is done with a batch's findings."""

import contextlib
import functools
import re
from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import click

from svt import atomic
from svt.cli.matrix import difference_line
from svt.cli.options import (
    FILE,
    Command,
    combined,
    include_contested_option,
    selection_options,
    tool_options_option,
)
from svt.cli.output import complain, format_option, tell, warn
from svt.errors import Refusal, SvtError
from svt.ledger.ledger import Ledger
from svt.ledger.selection import Selection
from svt.records.base import ID_NAMESPACE, Key, id_in
from svt.records.changes import Change
from svt.records.claims import Claim
from svt.records.results import Cell, Column
from svt.reports import baseline as baselines
from svt.results.runs import Finding, Target
from svt.results.scope import Heading
from svt.results.sheets import Sheet, joined
from svt.running import batch
from svt.running.batch import Pace
from svt.running.station import DEFAULT_TIMEOUT
from svt.running.targets import Wish, targets_for, with_builds
from svt.running.tasks import task_for
from svt.text import plural
from svt.toolchain.config import config_file

_PATH = click.Path(path_type=Path)


def _shard(_context: click.Context, _parameter: click.Parameter, text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{1,6})/(\d{1,6})", text.strip(), re.ASCII)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise click.BadParameter("write I/N, with I from 1 to N")
    return int(match[1]), int(match[2])


_options = combined(
    click.option("--all", "everything", is_flag=True, help="Every case."),
    click.option(
        "--implementation",
        "implementations",
        multiple=True,
        metavar="NAME[@VERSION]",
        help="Repeatable. Default: each that has the version.",
    ),
    click.option(
        "--version",
        "versions",
        multiple=True,
        help="A commit, a prefix, a label, stable (the default) or all. Repeatable.",
    ),
    tool_options_option,
    click.option("--binary", type=_PATH, help="Your own build of the implementation."),
    click.option("--library", type=_PATH, help="Its standard library."),
    click.option(
        "--through",
        multiple=True,
        metavar="NAME[@VERSION]",
        help="A further tool on the route of an interchange cycle. Repeatable.",
    ),
    click.option("--offline", is_flag=True, help="Install nothing."),
    click.option("--jobs", type=click.IntRange(1, 256), help="Tools at work at once."),
    click.option("--shard", default="1/1", metavar="I/N", callback=_shard, help="One of N parts."),
    click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster."),
    click.option("--repeat", type=click.IntRange(1, 10_000), default=1, help="Times each case."),
    click.option("--resume", is_flag=True, help="Leave out what already has a result."),
    click.option(
        "--timeout",
        type=click.FloatRange(0, 86_400, min_open=True),
        default=DEFAULT_TIMEOUT,
        help=f"Seconds a case. Default: {DEFAULT_TIMEOUT:g}.",
    ),
    click.option(
        "--fail-on",
        multiple=True,
        type=click.Choice(["failed", "cantTell", "regression"], case_sensitive=False),
        help="Exit 1 on such a result. Repeatable; regression needs --baseline.",
    ),
    include_contested_option,
    click.option("--baseline", type=FILE, help="Known results to compare with."),
    click.option("--write-baseline", type=FILE, help="Write the results there as the known ones."),
    click.option("--junit", type=FILE, help="Write JUnit XML there."),
    click.option("--summary", type=FILE, help="Add a short Markdown summary to this file."),
    format_option,
)


@dataclass(kw_only=True)
class Batch:
    """One `run` or `try`, from its options to its exit code."""

    selection: Selection
    everything: bool
    wish: Wish
    pace: Pace
    resume: bool
    fail_on: Sequence[str]
    include_contested: bool
    baseline: Path | None
    write_baseline: Path | None
    junit: Path | None
    summary: Path | None
    as_json: bool
    refused: bool = False

    def __post_init__(self) -> None:
        if Change.REGRESSION in self.fail_on and not self.baseline:
            hint = "write one with --write-baseline FILE"
            raise Refusal("--fail-on regression needs a --baseline to compare with", hint)
        self.protect(())
        self._known = baselines.read(self.baseline) if self.baseline else None
        self._resumed: list[Sheet] = []

    def protect(self, case_files: Sequence[Path], save: Path | None = None) -> None:
        """Refuse an output that would overwrite an input or another output."""
        inputs = [("the case file", each) for each in case_files]
        own = [
            ("--binary", self.wish.binary),
            ("--library", self.wish.library),
            ("the configuration", config_file()),
        ]
        reports = {"--junit": self.junit, "--summary": self.summary, "--save": save}
        atomic.require_distinct(reports, [*inputs, *own, ("--baseline", self.baseline)])
        outputs = reports | {"--write-baseline": self.write_baseline}
        atomic.require_distinct(outputs, [*inputs, *own])

    def require_choice(self, ledger: Ledger) -> None:
        if not (self.selection or self.everything):
            raise Refusal("say which cases: --testcase, --intent, --suite, --category or --all")
        if lapsed := self.selection.lapsed(ledger.store):
            warn(
                f"revised since the suite was frozen, so left out: {', '.join(map(id_in, lapsed))}"
            )

    def refuse(self, error: SvtError) -> None:
        """A part of the batch is refused; the rest goes on, and the exit code tells."""
        complain(error)
        self.refused = True

    def findings(
        self, ledger: Ledger, claims: Sequence[Claim], earlier: Callable[[Column], Iterable[Cell]]
    ) -> Generator[list[Finding]]:
        """`earlier` gives the results that a resumed batch need not get again."""
        targets = targets_for(ledger.store, self.wish, tell)
        tasks = [task_for(ledger, claim) for claim in claims if self.pace.takes(claim)]
        if not tasks:
            tell(f"shard {self.pace.shard[0]} holds none of the {plural(len(claims), 'case')}")
            return
        if self.pace.scheduler:
            ready: list[Any] = [(target, {}) for target in targets]
        else:
            ready = with_builds(targets, self.wish, tell, lambda why: complain(why, "skipped"))
        if not ready:
            raise Refusal("none of the tools can be had here", "see why: svt doctor")
        if self.baseline and self._known is not None:
            baselines.require_for(self._known, self.baseline, [target for target, _ in ready])
        digests = {claim.key: claim.digest for claim in claims if self.pace.takes(claim)}

        def finished(target: Target) -> set[Key]:
            heading = Heading(target.version, target.column.options)
            cells = {each.case: each for each in earlier(heading.column) if each.case in digests}
            self._resumed += [Sheet(heading, cells, digests)] * bool(cells)
            return set(cells)

        assignments = batch.assign(ready, tasks, self.pace, finished if self.resume else None)
        if not assignments:
            tell("there is nothing left to do")
        found = batch.findings(claims, assignments, self.pace, ledger.progress)
        with contextlib.closing(found):
            for each in found:
                if isinstance(each, SvtError):
                    self.refuse(each)
                elif isinstance(each, str):
                    warn(each)
                else:
                    yield each

    def finish(self, ledger: Ledger, sheets: Sequence[Sheet]) -> None:
        """Write the files that were asked for, and exit. A resumed batch is judged whole."""
        sheets = joined([*self._resumed, *sheets])
        known = self._known
        changes = (
            None if known is None else [c for s in sheets for c in baselines.compare(known, s)]
        )
        for change in changes or ():
            tell(difference_line(change, with_tool=len(sheets) > 1))
        if self.junit or self.summary:
            from svt.reports import ci

            if self.junit:
                trial, include = self.wish.trial, self.include_contested
                document = ci.junit(sheets, trial=trial, include_contested=include)
                atomic.write_output(self.junit, document)
            if self.summary:
                text = ci.summary(sheets, changes, trial=self.wish.trial)
                atomic.write_output(self.summary, text, append=True)
        if self.write_baseline and sheets:
            baselines.write(self.write_baseline, sheets, ledger.store)
        cells = (cell for sheet in sheets for cell in sheet.cells.values())
        seen = {each.outcome for each in cells if self.include_contested or not each.is_contested}
        seen |= {e.kind for e in changes or () if self.include_contested or not e.is_contested}
        click.get_current_context().exit(2 if self.refused else int(bool(seen & set(self.fail_on))))


def batch_options(*, trial: bool) -> Callable[[Command], Command]:
    """Adds the options, and passes them on as one `Batch`."""

    def decorate(command: Command) -> Command:
        @selection_options
        @_options
        @functools.wraps(command)
        def with_batch(**options: Any) -> Any:
            def taken(kind: Any) -> dict[str, Any]:
                return {f.name: options.pop(f.name) for f in fields(kind) if f.name in options}

            wish = Wish(trial=trial, **taken(Wish))
            pace = Pace(offline=wish.offline, **taken(Pace))
            return command(Batch(wish=wish, pace=pace, **taken(Batch)), **options)

        return with_batch

    return decorate


def finding_as_data(finding: Finding) -> dict[str, Any]:
    target, verdict, result = finding.performance.target, finding.verdict, finding.result
    return {
        "testcase": finding.claim.id,
        "implementation": target.version.implementation,
        "version": target.version.short,
        "outcome": verdict.outcome,
        "actual": verdict.actual,
        "record": ID_NAMESPACE + result.key if result else None,
        "kind": result.kind if result else "trial",
        "reason": verdict.reason,
        "unchecked": verdict.unchecked,
        "contested": finding.claim.case.contested,
        "score": verdict.score and float(verdict.score),
        "commit": target.version.commit,
        "options": target.column.options,
        "tool_digest": finding.performance.steps[0].setup.tool_digest,
    }
