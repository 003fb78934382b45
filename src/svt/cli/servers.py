"""The command that reports on servers of the Systems Modeling API."""

from pathlib import Path
from typing import Any

import click

from svt.api import servers as api
from svt.cli.options import FILE, combined, implementation_option, trial_option
from svt.cli.output import format_option, print_aligned, print_json, print_result
from svt.cli.report import open_scope, print_trial_notice
from svt.messages import note
from svt.reports import api_points
from svt.text import plural


@click.command("api-report")
@click.option(
    "--schema",
    "schemas",
    multiple=True,
    type=FILE,
    help="Also check the stored replies against the JSON schemas in this file. Repeatable.",
)
@combined(implementation_option, trial_option, format_option)
def api_report(schemas: tuple[Path, ...], as_json: bool, **filters: Any) -> None:
    """Count each server's outcomes by the conformance points of the API specification."""
    scope = open_scope(filters, or_starter=True)
    if as_json:
        print_json(api.points_as_data(scope, schemas))
        return
    shapes = api.shape_faults(scope, schemas) if schemas else []
    print_trial_notice(scope)
    print_aligned(api_points.as_rows(scope))
    for server in shapes:
        counts = (
            f"{plural(len(server['faults']), 'fault')} in {plural(server['checked'], 'record')}"
        )
        print_result("", f"# Shapes of {server['server']}, which change no outcome: {counts}")
        rows = [[e["type"], str(e["records"]), e["fault"]] for e in server["faults"]]
        rows += ([type_, "", f"not checked: {why}"] for type_, why in server["unchecked"].items())
        print_aligned([["type", "records", "fault"], *rows] if rows else [])
    if api_points.servers(scope):
        note(api_points.NOTICE)
    else:
        command = f"svt {'try' if scope.trial else 'run'} --category api --implementation NAME"
        note(f"no server has a result; get some with: {command}")
