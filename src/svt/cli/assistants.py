"""The commands under `svt answers` that draft tasks, serve tools and ask a model."""

from pathlib import Path
from typing import Any

import click

from svt.api import assistants as api
from svt.api.corpus_tools import draft_tasks
from svt.cli.batch import timeout_option
from svt.cli.options import FILE, FOLDER, open_ledger, pass_ledger, selection_options
from svt.cli.output import exit_with, format_option, print_json, print_path, print_result
from svt.cli.progress import progress_bars
from svt.errors import Refusal
from svt.ledger.ledger import Ledger
from svt.ledger.selection import Selection

_corpus = click.argument("folder", type=FOLDER, metavar="CORPUS")
_chosen = click.option(
    "--condition", "chosen", multiple=True, help="Only this condition of the file. Repeatable."
)


@click.command()
@_corpus
@click.option("--out", required=True, type=FILE, help="The task file to write.")
@click.option(
    "--implementation",
    "implementations",
    multiple=True,
    metavar="NAME[@VERSION]",
    help="A tool that must agree. Give two or more. Default: opensysml and sysml-toolkit-sdk.",
)
@click.option("--limit", type=click.IntRange(1), default=100, help="The most tasks. Default: 100.")
@click.option("--seed", type=int, default=0, help="Which tasks to take, if there are more.")
@timeout_option
@format_option
def tasks(as_json: bool, **given: Any) -> None:
    """Draft tasks about a folder of models, whose whole answers two tools agree on."""
    with progress_bars() as progress:
        drafted = draft_tasks(progress=progress, **given)
    print_json(drafted) if as_json else print_path(given["out"])


@click.command()
@click.argument("tasks", nargs=-1, type=FILE, metavar="[TASKS]...")
@selection_options
@click.option("--conditions", "file", required=True, type=FILE, help="The conditions file.")
@_chosen
@click.option("--out", required=True, type=FILE, help="The file of answers to write, or to resume.")
@click.option("--repeat", type=click.IntRange(1, 10_000), default=1, help="Ask each task N times.")
@click.option(
    "--budget", type=click.IntRange(1), help="Stop once the file's answers took N tokens."
)
@click.option("--jobs", type=click.IntRange(1, 64), default=1, help="Number of parallel answers.")
@click.option("--retry-missing", is_flag=True, help="Ask again for each missing answer.")
@timeout_option
@format_option
def produce(tasks: tuple[Path, ...], selection: Selection, as_json: bool, **given: Any) -> None:
    """Ask a language model the tasks of some files, or else of the ledger, under each condition.

    It exits 1 if it stops early. Needs svt[assistants].
    """
    if tasks and selection:
        raise Refusal(
            "--testcase, --suite and the like choose from the ledger, not from task files"
        )
    ledger = None if tasks else open_ledger()
    with progress_bars() as progress:
        produced = api.produce(ledger, tasks, selection, progress=progress, **given)
    print_json(produced) if as_json else print_path(given["out"])
    exit_with(int(bool(produced["stopped"])))


@click.command()
@click.argument("file", type=FILE, metavar="CONDITIONS")
@_chosen
@timeout_option
@pass_ledger
def pin(ledger: Ledger, **given: Any) -> None:
    """Register the conditions of a file. It asks each provider once, for the model's snapshot."""
    print_result(*api.pin_conditions(ledger, **given))


@click.command()
@_corpus
@click.option(
    "--tool-set",
    type=click.Choice(["search", "graph", "outline", "full"], case_sensitive=False),
    default="full",
    help="Each has the tools of those before it. Default: full.",
)
@click.option(
    "--implementation", metavar="NAME[@VERSION]", help="The tool for the graph and the checks."
)
@timeout_option
def serve(**given: Any) -> None:
    """Serve a folder of models to any MCP client, read-only, on standard input and output."""
    api.serve(**given)
