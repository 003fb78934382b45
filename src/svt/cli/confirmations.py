"""The `svt testcase` commands of a reviewer: to confirm, dispute or retire a claim."""

import sys
from typing import Any

import click

from svt.api import person
from svt.cli.options import (
    by_option,
    combined,
    current_manner,
    id_option,
    open_ledger_or_starter,
    pass_ledger,
    selection_options,
    shard_option,
    sign_option,
)
from svt.cli.output import format_option, print_result, print_rows
from svt.ledger.ledger import Ledger

_reason_option = click.option("--note", "--reason", help="The reason, for the record.")


@click.command()
@id_option
@click.option("--by", required=True, help="The person who read the cited text.")
@click.option("--note", help="A remark for the record.")
@sign_option
@pass_ledger
def confirm(ledger: Ledger, **given: Any) -> None:
    """Record that a person confirmed this claim against the specification."""
    print_result(person.confirm(ledger, manner=current_manner(), **given))


@click.command()
@id_option
@by_option
@click.option("--reason", required=True, help="What is wrong with the claim.")
@pass_ledger
def dispute(ledger: Ledger, id_: str, by: str, reason: str) -> None:
    """Exclude a claim from runs and counts until a person settles the dispute."""
    print_result(person.dispute(ledger, id_, by, reason))


@click.command()
@id_option
@click.option("--by", help="Whose, if several people proposed one.")
@pass_ledger
def proposal(ledger: Ledger, id_: str, by: str | None) -> None:
    """Print the case file that a reviewer proposed, to be imported with --update."""
    sys.stdout.buffer.write(person.proposal(ledger, id_, by).encode())


@click.command()
@combined(id_option, by_option, _reason_option, sign_option, pass_ledger)
def settle(ledger: Ledger, **given: Any) -> None:
    """Close a claim's disputes. To uphold one, revise or retire the case first."""
    print_result(person.settle(ledger, **given))


@click.command()
@combined(id_option, by_option, _reason_option, sign_option, pass_ledger)
def withdraw(ledger: Ledger, **given: Any) -> None:
    """Withdraw your own confirmations and disputes of a claim."""
    print_result(person.withdraw(ledger, **given))


@click.command()
@id_option
@click.option("--by", help="The person who decided it.")
@combined(_reason_option, sign_option, pass_ledger)
def retire(ledger: Ledger, **given: Any) -> None:
    """Exclude a case from runs and counts permanently. Its records stay."""
    print_result(person.retire(ledger, **given))


@click.command("count-words")
@click.option("--by", help="Only what this person still has to review.")
@combined(selection_options, shard_option, format_option)
def count_words(as_json: bool, **filters: Any) -> None:
    """Count the words that svt review shows, by category."""
    from svt.review import count

    rows = count.reading_by_category(open_ledger_or_starter(), **filters)
    print_rows(rows, count.COLUMNS, as_json)


COMMANDS = {"validate": confirm} | {
    str(c.name): c for c in (confirm, count_words, dispute, proposal, settle, withdraw, retire)
}
