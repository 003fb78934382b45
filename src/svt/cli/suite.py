"""Commands on suites."""

from typing import Any

import click

from svt.api import cases as api
from svt.cli.options import add_list_command, add_show_command, pass_ledger, selection_options
from svt.cli.output import print_result
from svt.ledger.ledger import Ledger


@click.group()
def suite() -> None:
    """Manage suites: named, frozen sets of claims."""


@suite.command()
@click.option("--id", "--name", "id_", required=True, help="Its name.")
@selection_options
@click.option("--all", "everything", is_flag=True, help="Every case that is not retired.")
@click.option("--confirmed", is_flag=True, help="Only claims that are confirmed.")
@click.option("--description", help="What the suite is for.")
@pass_ledger
def add(ledger: Ledger, **given: Any) -> None:
    """Freeze claims as they are now. One that is revised later drops out of the suite."""
    print_result(api.add_suite(ledger, **given))


add_list_command(
    suite, "List the suites.", api.list_suites, ("id", "size", "description"), or_starter=True
)
add_show_command(suite, "Show a suite's claims.", api.show_suite, or_starter=True)
