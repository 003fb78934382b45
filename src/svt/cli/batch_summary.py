"""How a batch ends on a terminal: its failures with their reasons, and then its counts."""

import re
import shlex
from collections import Counter
from collections.abc import Sequence

from svt.api.runs import FinishedBatch
from svt.api.shapes import Data
from svt.cli.output import print_aligned, print_result, print_wrapped, terminal_width
from svt.messages import note
from svt.reports.batch_summary import OutcomeSummary, summarise
from svt.reports.wording import tally_in_words
from svt.results.sources import ColumnLabel
from svt.text import one_line, plural

_FEW_RESULTS, _ALL_NAMED = 10, 3
_REASONS, _LEAST_FOR_A_BUILD = 18, 6
_INDENT = 7


def build_of(result: Data) -> str:
    return " ".join(filter(None, (result[key] for key in ("implementation", "version", "options"))))


def print_recorded(results: Sequence[Data]) -> None:
    """A line for each result if they are few, and then how many of each kind were recorded."""
    if len(results) <= _FEW_RESULTS:
        print_aligned([[r["outcome"], r["testcase"], one_line(build_of(r))] for r in results])
    if results:
        kinds = Counter(result["kind"] for result in results)
        print_result(f"recorded {', '.join(plural(n, kind) for kind, n in kinds.items())}", "")


def print_summary(finished: FinishedBatch, *, trial: bool) -> None:
    columns = finished.batch.columns
    room = max(_LEAST_FOR_A_BUILD, _REASONS // max(len(columns), 1))
    found = [
        (c.heading, summary) for c in columns for summary in summarise(c, finished.claims, room)
    ]
    for heading, summary in found:
        _print_outcome(heading, summary)
    labels = [one_line(str(column.heading)) for column in columns]
    for label, column in zip(labels, columns, strict=True):
        print_wrapped(tally_in_words(column.tally), max(map(len, labels)) + 2, label=label)
    if found:
        heading, summary = found[0]
        flag, run = " --trial" if trial else "", _naming(summary.shown[0].cases[0], heading)
        note(f"\none run:      svt testrun show{flag} {run}")
        note(f"every result: svt report{flag} --matrix")


def _naming(case: str, heading: ColumnLabel) -> str:
    """The options of `svt testrun show` that find a case's run."""
    words = ["--testcase", case, "--implementation", heading.version.implementation]
    words += [] if heading.version.stable else ["--version", heading.version.short]
    for option in filter(None, re.split(r" (?=[^ =]+=)", heading.options)):
        words += ["--option", option]
    return shlex.join(words)


def _print_outcome(heading: ColumnLabel, summary: OutcomeSummary) -> None:
    total = sum(len(group.cases) for group in (*summary.shown, *summary.left_out))
    print_wrapped(f"{heading}: {total:,} {summary.outcome}", bold=True)
    for reason, cases in summary.shown:
        print_wrapped(reason, _INDENT, lines=3, label=f"{len(cases):5,}")
        print_wrapped(_some_of(cases, terminal_width() - _INDENT), _INDENT, dim=True)
    if rest := sum(len(group.cases) for group in summary.left_out):
        reasons = plural(len(summary.left_out), "other reason")
        print_wrapped(f"more, for {reasons}", _INDENT, label=f"{rest:5,}")
    print_result("")


def _some_of(cases: Sequence[str], width: int) -> str:
    """All of a few, and otherwise as many as fit on one line."""
    if len(cases) <= _ALL_NAMED:
        return ", ".join(cases)
    shown = 1
    while shown < len(cases) - 1 and len(", ".join(cases[: shown + 1])) <= width - len(
        " and 999 more"
    ):
        shown += 1
    return f"{', '.join(cases[:shown])} and {len(cases) - shown:,} more"
