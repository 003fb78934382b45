"""Commands on sealed cases."""

from pathlib import Path
from typing import Any

import click

from svt.api import person, runs
from svt.api import sealed as api
from svt.api.runs import RunRequest
from svt.api.shapes import Data
from svt.cli.batch import conclude, run_options
from svt.cli.batch_summary import build_of
from svt.cli.options import (
    FILE,
    FOLDER,
    add_list_command,
    add_show_command,
    combined,
    current_manner,
    open_ledger,
    pass_ledger,
)
from svt.cli.output import print_json, print_result
from svt.ledger.ledger import Ledger

_folder_option = click.option(
    "--folder", required=True, type=FOLDER, help="The keeper's private folder, outside the ledger."
)
_keeper_option = click.option("--by", required=True, help="The keeper's name.")


@click.group()
def sealed() -> None:
    """Keep cases hidden. The ledger holds only a salted hash of each, until it is revealed."""


@sealed.command()
@click.argument("files", nargs=-1, required=True, type=FILE, metavar="CASE.yaml...")
@combined(_folder_option, _keeper_option, pass_ledger)
def add(ledger: Ledger, files: tuple[Path, ...], folder: Path, by: str) -> None:
    """Copy cases into a private folder, and record a salted hash of each."""
    print_result(*map("\t".join, api.seal_cases(ledger, files, folder, by)))


@sealed.command()
@_folder_option
@click.option("--testcase", "--id", "name", required=True, help="The case's id in the folder.")
@_keeper_option
@pass_ledger
def confirm(ledger: Ledger, folder: Path, name: str, by: str) -> None:
    """Record that the keeper confirmed a sealed claim against the specification."""
    print_result(person.confirm_sealed(ledger, folder, name, by, current_manner()))


@sealed.command()
@_folder_option
@run_options(trial=False)
def run(request: RunRequest, folder: Path, as_json: bool) -> None:
    """Run confirmed sealed cases. Only pins, outcomes and salted hashes are recorded."""

    def print_line(result: Data) -> None:
        print_result(f"{result['outcome']}\t{result['testcase']}\t{build_of(result)}")

    conclude(runs.run_sealed(open_ledger(), request, folder, print_json if as_json else print_line))


@sealed.command()
@_folder_option
@click.option("--testcase", "--id", "names", multiple=True, help="An id, or a pattern. Repeatable.")
@click.option("--all", "everything", is_flag=True, help="Every case in the folder.")
@click.option("--as", "party", help="The party (a machine or installation) that ran them.")
@pass_ledger
def reveal(ledger: Ledger, **given: Any) -> None:
    """Publish sealed cases that match their hashes, and judge their stored output again."""
    print_result(*api.reveal_cases(ledger, **given))


add_list_command(
    sealed,
    "List the seals and their status.",
    api.list_seals,
    ("id", "status", "keeper", "testcase"),
    click.option("--folder", type=FOLDER, help="A private folder, to show the ids of its cases."),
)
add_show_command(sealed, "Show one seal, with the runs that its keeper reported.", api.show_seal)
