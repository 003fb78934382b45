"""The options of `run`, `try` and `sealed run`, and how a batch ends."""

import functools
from collections.abc import Callable
from dataclasses import fields
from typing import Any

import click

from svt.api.runs import CiOptions, FinishedBatch, RunRequest
from svt.cli.matrix import difference_line
from svt.cli.options import (
    FILE,
    PATH,
    Command,
    all_tools_option,
    combined,
    include_options,
    selection_options,
    shard_option,
    tool_options_option,
)
from svt.cli.output import exit_with, format_option
from svt.ledger.selection import Selection
from svt.messages import note
from svt.running.batch import BatchOptions
from svt.running.session import DEFAULT_TIMEOUT, LONGEST_TIMEOUT
from svt.running.targets import ToolSelection

offline_option = click.option("--offline", is_flag=True, help="Do not install missing tools.")
jobs_option = click.option("--jobs", type=click.IntRange(1, 256), help="Number of parallel jobs.")
timeout_option = click.option(
    "--timeout",
    type=click.FloatRange(0, LONGEST_TIMEOUT, min_open=True),
    default=DEFAULT_TIMEOUT,
    help=f"Time limit for each request to a tool, in seconds. Default: {DEFAULT_TIMEOUT:g}.",
)
tool_options = combined(
    click.option(
        "--implementation",
        "implementations",
        multiple=True,
        metavar="NAME[@VERSION]",
        help="The tool to run. Repeatable. Default: every one that has the version.",
    ),
    all_tools_option,
    click.option(
        "--version",
        "versions",
        multiple=True,
        help="A commit, a commit prefix, a label, stable (the default) or all. Repeatable.",
    ),
    tool_options_option,
    click.option("--binary", type=PATH, help="Use your own build of the implementation."),
    click.option("--library", type=PATH, help="The standard library for that build."),
)
_options = combined(
    click.option("--all", "everything", is_flag=True, help="Run every case."),
    tool_options,
    click.option(
        "--through",
        multiple=True,
        metavar="NAME[@VERSION]",
        help="Add a tool to the route of an interchange cycle. Repeatable.",
    ),
    offline_option,
    jobs_option,
    shard_option,
    click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster."),
    click.option(
        "--repeat", type=click.IntRange(1, 10_000), default=1, help="Run each case N times."
    ),
    click.option("--resume", is_flag=True, help="Skip cases that already have a result."),
    timeout_option,
    click.option(
        "--fail-on",
        multiple=True,
        type=click.Choice(["failed", "cantTell", "regression"], case_sensitive=False),
        help="Exit 1 on such a result. Repeatable; regression needs --baseline.",
    ),
    include_options(),
    click.option("--baseline", type=FILE, help="Compare with the known results in this file."),
    click.option("--write-baseline", type=FILE, help="Write the results to this baseline file."),
    click.option("--junit", type=FILE, help="Write JUnit XML to this file."),
    click.option("--summary", type=FILE, help="Append a short Markdown summary to this file."),
    format_option,
)


def run_options(*, trial: bool) -> Callable[[Command], Command]:
    """Adds the options, and passes them on as one `RunRequest`."""

    def decorate(command: Command) -> Command:
        @selection_options
        @_options
        @functools.wraps(command)
        def with_request(selection: Selection, everything: bool, **options: Any) -> Any:
            def take(kind: Any) -> dict[str, Any]:
                return {f.name: options.pop(f.name) for f in fields(kind) if f.name in options}

            tools = ToolSelection(trial=trial, **take(ToolSelection))
            batch = BatchOptions(offline=tools.offline, **take(BatchOptions))
            request = RunRequest(selection, everything, tools, batch, CiOptions(**take(CiOptions)))
            return command(request, **options)

        return with_request

    return decorate


def conclude(finished: FinishedBatch) -> None:
    """Print the changes from the baseline, write the requested files, and exit."""
    for change in finished.changes or ():
        note(difference_line(change, with_tool=len(finished.columns) > 1))
    exit_with(finished.conclude())
