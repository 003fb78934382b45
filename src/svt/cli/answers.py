"""Commands on answers from outside svt, and on the conditions that produced them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from svt.api import answers as api
from svt.api.shapes import Data
from svt.cli import assistants
from svt.cli.options import (
    FILE,
    add_list_command,
    add_show_command,
    id_option,
    pass_ledger,
    selection_options,
)
from svt.cli.output import format_option, print_fields, print_json, print_result, print_rows
from svt.ledger.ledger import Ledger
from svt.ledger.selection import Selection

_COLUMNS = ("case", "condition", "repetition", "score", "error")
_checker_option = click.option(
    "--implementation",
    metavar="NAME[@VERSION]",
    help="The tool that checks written models. Default: opensysml.",
)


@click.group()
def answers() -> None:
    """Produce and score an AI assistant's answers. No model takes part in scoring.

    A file is JSON Lines or CSV, with case, condition, repetition, and error or answer.
    """


def _print_scores(rows: Sequence[Data], as_json: bool) -> None:
    if as_json:
        for row in rows:
            print_json(row)
    else:
        print_rows(map(_rounded, rows), _COLUMNS, as_json)


def _rounded(row: Data) -> Data:
    return row | {"score": "missing" if row["score"] is None else f"{row['score']:.3f}"}


@answers.command()
@click.argument("tasks", type=FILE)
@click.argument("file", type=FILE, metavar="ANSWERS")
@_checker_option
@format_option
def score(tasks: Path, file: Path, implementation: str | None, as_json: bool) -> None:
    """Score answers against a task file or a case file, and record nothing."""
    _print_scores(api.score_answers(tasks, file, implementation), as_json)


@answers.command("import")
@click.argument("file", type=FILE)
@_checker_option
@format_option
@pass_ledger
def import_(ledger: Ledger, file: Path, implementation: str | None, as_json: bool) -> None:
    """Score answers to confirmed claims, and record all of them or none."""
    _print_scores(api.import_answers(ledger, file, implementation), as_json)


@answers.command("list")
@selection_options
@click.option("--condition", "name", help="Only the answers of this condition.")
@format_option
@pass_ledger
def list_(ledger: Ledger, selection: Selection, name: str | None, as_json: bool) -> None:
    """List the imported answers, including the missing ones."""
    rows = api.list_answers(ledger, selection, name)
    print_rows(rows if as_json else map(_rounded, rows), ("id", *_COLUMNS), as_json)


@answers.command()
@id_option
@format_option
@pass_ledger
def show(ledger: Ledger, id_: str, as_json: bool) -> None:
    """Show one imported answer, and which of its fields are right."""
    print_fields(api.show_answer(ledger, id_, parsed=as_json), as_json)


@answers.group()
def condition() -> None:
    """Pin who answers, such as an assistant with a given set of tools."""


@condition.command()
@id_option
@click.option("--subject", required=True, help="Who answers, with the exact version.")
@click.option("--tool", "tools", multiple=True, help="A tool that it may use. Repeatable.")
@click.option("--file", "paths", multiple=True, type=FILE, help="A prompt to pin. Repeatable.")
@pass_ledger
def add(ledger: Ledger, **given: Any) -> None:
    """Register a condition. It cannot be changed later."""
    print_result(api.add_condition(ledger, **given))


condition.add_command(assistants.pin)
for command in (assistants.produce, assistants.serve, assistants.tasks):
    answers.add_command(command)
add_list_command(condition, "List the conditions.", api.list_conditions, ("id", "subject", "tools"))
add_show_command(condition, "Show one condition.", api.show_condition)
