"""Commands on recorded runs."""

import functools
import sys
from pathlib import Path
from typing import Any

import click

from svt.api import person
from svt.api import testruns as api
from svt.cli.options import (
    FOLDER,
    Command,
    by_option,
    combined,
    implementation_option,
    include_options,
    open_ledger,
    selection_options,
    stable_only_option,
    tool_options_option,
    trial_option,
)
from svt.cli.output import format_option, print_fields, print_json, print_result, print_rows
from svt.cli.report import open_scope
from svt.cli.run_outline import print_run
from svt.records.claims import Apart
from svt.records.results import Result
from svt.records.runs import FINDINGS
from svt.results.scope import Scope

_LOOKUP = ("id_", "testcase", "implementation", "version", "options", "at")


def _pass_run(command: Command) -> Command:
    """Adds the options that find one run, and passes on its scope and result."""

    @click.option("--id", "id_", help="The run's IRI, or its last part. Or use the next options.")
    @click.option("--testcase", help="Its case.")
    @click.option("--implementation", help="Its implementation.")
    @click.option("--version", default="stable", help="Its version. Default: stable.")
    @tool_options_option
    @click.option("--at", help="Its start time in ISO 8601, if several runs match.")
    @functools.wraps(command)
    def with_run(trial: bool = False, **options: Any) -> Any:
        lookup = {name: options.pop(name) for name in _LOOKUP}
        return command(
            *api.find_run(open_ledger(or_starter=trial), trial=trial, **lookup), **options
        )

    return with_run


@click.group()
def testrun() -> None:
    """Show, annotate and bundle recorded runs."""


@testrun.command("list")
@combined(selection_options, implementation_option, trial_option, format_option)
def list_(as_json: bool, **filters: Any) -> None:
    """List runs and their repeats, including those of earlier revisions."""
    rows = api.list_runs(Scope(open_ledger(or_starter=filters["trial"]), **filters))
    columns = ("id", "testcase", "implementation", "version", "outcome", "time", "superseded")
    print_rows(rows, columns, as_json)


@testrun.command()
@combined(trial_option, _pass_run, format_option)
def show(scope: Scope, result: Result, as_json: bool) -> None:
    """Show one run: the model, the quote and the deciding diagnostic, then the tool's output.

    Piped text has only the run's own fields and the output. --format json has everything.
    """
    run = api.show_run(scope, result, whole=as_json)
    if as_json:
        print_json(run | api.outline_run(scope, result))
    elif sys.stdout.isatty():
        print_run(run, api.outline_run(scope, result), trial=scope.trial)
    else:
        print_fields(run, as_json)


@testrun.command()
@_pass_run
@by_option
@click.option("--comment", required=True, help="The person's comment on the run.")
@click.option(
    "--finding",
    type=click.Choice(FINDINGS, case_sensitive=False),
    help="Where the fault lies; specification means that its text is unclear.",
)
@click.option("--reply", help="What the tool's maintainers replied.")
def annotate(scope: Scope, result: Result, **given: Any) -> None:
    """Record a person's comment on a run, their finding, and the maintainers' reply."""
    print_result(person.annotate(scope.ledger, result, **given))


@testrun.command("link-issue")
@_pass_run
@by_option
@click.option("--url", required=True, help="The issue's address.")
@click.option("--label", help="Its title.")
def link_issue(scope: Scope, result: Result, **given: Any) -> None:
    """Record that a person reported this run to the tool's maintainers."""
    print_result(person.link_issue(scope.ledger, result, **given))


@testrun.command()
@combined(trial_option, _pass_run)
@click.option("--out", type=FOLDER, help="The folder to write. Default: under reports/bundles/.")
def bundle(scope: Scope, result: Result, out: Path | None) -> None:
    """Write a folder from which a maintainer can reproduce the run without svt."""
    print_result(api.bundle_run(scope, result, out))


@testrun.command()
@combined(selection_options, implementation_option, stable_only_option)
@click.option("--unreported", is_flag=True, help="Only failures with no issue link and no reply.")
@click.option("--bundles", type=FOLDER, help="Write a bundle of each failure into this folder.")
@include_options("Include {} cases.")
@trial_option
@format_option
def failures(
    unreported: bool,
    bundles: Path | None,
    included: frozenset[Apart],
    as_json: bool,
    **filters: Any,
) -> None:
    """List the failures that count, to send to each tool's maintainers before publishing."""
    scope = open_scope(filters)
    columns = ["testcase", "implementation", "version", "reported"] + (
        ["bundle"] if bundles else []
    )
    print_rows(api.list_failures(scope, unreported, bundles, included), columns, as_json)
