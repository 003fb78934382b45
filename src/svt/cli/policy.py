"""Commands on the policy: what a confirmation needs before it counts."""

from pathlib import Path
from typing import Any

import click

from svt.api import person
from svt.api import policy as api
from svt.cli.options import (
    add_list_command,
    by_option,
    combined,
    id_option,
    pass_ledger,
    sign_option,
)
from svt.cli.output import format_option, print_fields, print_result
from svt.ledger.ledger import Ledger


@click.group()
def policy() -> None:
    """Set what a confirmation needs before it counts. `run` and `verify` enforce it."""


def _signers(_context: click.Context, _parameter: click.Parameter, given: tuple[str, ...]) -> Any:
    pairs = [text.partition("=") for text in given]
    if not all(name.strip() and file.strip() for name, _, file in pairs):
        raise click.BadParameter('write "NAME=KEY.pub"')
    return [(name, Path(file.strip())) for name, _, file in pairs]


@policy.command("set")
@click.option(
    "--signer",
    "signers",
    multiple=True,
    metavar='"NAME=KEY.pub"',
    callback=_signers,
    help="Add a person's SSH key. Confirmations must then be signed. Repeatable.",
)
@click.option(
    "--drop-signer",
    "dropped",
    multiple=True,
    metavar="NAME|FINGERPRINT",
    help="Remove a person's keys, or one key. Repeatable.",
)
@click.option("--no-signers", "unsigned", is_flag=True, help="Stop requiring signatures.")
@click.option("--reviewers", type=click.IntRange(1, 20), help="How many people must confirm.")
@click.option(
    "--not-author/--allow-author", default=None, help="Whether a case's authors may confirm it."
)
@click.option("--by", help="The person who approves it. Required to loosen the policy.")
@sign_option
@pass_ledger
def set_(ledger: Ledger, **given: Any) -> None:
    """Change the policy. Settings that you leave out stay as they are.

    A stricter policy applies at once. A looser one, which includes adding a key, needs as many
    approvals as the current policy requires for a claim.
    """
    print_result(person.set_policy(ledger, **given))


@policy.command()
@combined(id_option, by_option, sign_option, pass_ledger)
def approve(ledger: Ledger, id_: str, by: str, key_file: Path | None) -> None:
    """Approve a proposed policy. Read it first: svt policy show --id ID."""
    print_result(person.approve_policy(ledger, id_, by, key_file))


@policy.command()
@click.option("--id", "id_", help="One policy. Default: those in force or waiting for approval.")
@format_option
@pass_ledger
def show(ledger: Ledger, id_: str | None, as_json: bool) -> None:
    """Show the policy, with the fingerprints of its keys."""
    found = api.current_policies(ledger) if id_ is None else api.show_policy(ledger, id_)
    if as_json or id_ is not None:
        print_fields(found, as_json)
    elif found["in_force"]:
        print_fields({"in force": found["in_force"], "waiting": found["waiting"]}, as_json)
    else:
        print_result("no policy: one confirmation by any person is enough")


add_list_command(
    policy,
    "List every policy that was ever set or proposed, oldest first.",
    api.list_policies,
    ("id", "state", "time", "needs"),
)
