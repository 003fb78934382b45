"""The command that measures what models lose between tools."""

from pathlib import Path
from typing import Any

import click

from svt.api import interchange as api
from svt.cli.batch import jobs_option, offline_option, timeout_option
from svt.cli.options import FOLDER, PATH, open_ledger, selection_options
from svt.cli.output import exit_with, format_option, print_json, print_result
from svt.errors import Refusal
from svt.interchange.summary import summary_lines
from svt.ledger.selection import Selection
from svt.running.batch import BatchOptions
from svt.running.targets import ALL, ToolSelection


@click.command()
@click.argument("paths", nargs=-1, type=PATH, metavar="[MODEL]...")
@selection_options
@click.option(
    "--implementation",
    "implementations",
    multiple=True,
    metavar="NAME[@VERSION]",
    help="A tool to include. Repeatable. Default: every one.",
)
@click.option("--version", "versions", multiple=True, help="Repeatable. Default: all.")
@click.option(
    "--repairs",
    "-k",
    "budget",
    type=click.IntRange(0),
    default=5,
    help="How many repairs to suggest. Default: 5.",
)
@click.option("--out", type=FOLDER, help="Also write every tool's exports to this folder.")
@offline_option
@jobs_option
@timeout_option
@format_option
def interchange(
    paths: tuple[Path, ...],
    selection: Selection,
    budget: int,
    out: Path | None,
    jobs: int | None,
    timeout: float,
    as_json: bool,
    **tools: Any,
) -> None:
    """Send models round every fundamental cycle between the tools, and measure what is lost.

    Each MODEL is a .sysml or .kerml file, or a folder whose files make one model. With none, the
    models are those of the chosen cases, by default the interchange cases. Nothing is recorded;
    svt view --trial shows the results again.
    """
    ledger, options = open_ledger(or_starter=True), BatchOptions(jobs=jobs, timeout=timeout)
    chosen = ToolSelection(versions=tools.pop("versions") or [ALL], trial=True, **tools)
    data, refused, stop = api.survey_models(ledger, paths, selection, chosen, options, budget, out)
    if as_json:
        print_json(data)
    else:
        print_result(*summary_lines(data))
    if stop:
        raise stop
    exit_with(Refusal.exit_code if refused else 0)
