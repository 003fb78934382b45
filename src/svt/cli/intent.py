"""Commands on intents."""

import click

from svt.api import cases as api
from svt.cli.options import add_list_command, add_show_command, id_option, pass_ledger
from svt.cli.output import print_result
from svt.ledger.ledger import Ledger

_question_option = click.option("--question", required=True, help="It must end in a question mark.")


@click.group()
def intent() -> None:
    """Manage intents: the questions about the specification that cases answer."""


@intent.command()
@id_option
@_question_option
@click.option("--concerns", required=True, help="admissibility or posterior-state.")
@pass_ledger
def add(ledger: Ledger, id_: str, question: str, concerns: str) -> None:
    """Register a question about the specification."""
    print_result(api.add_intent(ledger, id_, question, concerns))


@intent.command("set-question")
@id_option
@_question_option
@pass_ledger
def set_question(ledger: Ledger, id_: str, question: str) -> None:
    """Reword the question. Its cases must be confirmed again."""
    print_result(api.set_question(ledger, id_, question))


add_list_command(
    intent, "List the intents.", api.list_intents, ("id", "concerns", "question"), or_starter=True
)
add_show_command(intent, "Show one intent, with its cases.", api.show_intent, or_starter=True)
