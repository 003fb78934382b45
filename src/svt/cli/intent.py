"""Commands on intents."""

from typing import Any

import click

from svt.claims.authoring import unused
from svt.cli.editing import authoring
from svt.cli.options import id_option, pass_ledger
from svt.cli.output import format_option, say, say_fields, say_rows
from svt.ledger.ledger import Ledger
from svt.ledger.summaries import summaries
from svt.records.claims import Intent, IntentRevision, cases_using
from svt.records.store import current, named
from svt.records.wording import IntentWording

_question_option = click.option("--question", required=True, help="It ends in a question mark.")


@click.group()
def intent() -> None:
    """The questions that cases answer."""


@intent.command()
@id_option
@_question_option
@click.option("--concerns", required=True, help="admissibility or posterior-state.")
@pass_ledger
def add(ledger: Ledger, id_: str, question: str, concerns: str) -> None:
    """Register a question about the specification."""
    with authoring(ledger, "intent") as author:
        unused(author.draft, Intent, id_)
        new = author.intent(IntentWording(id=id_, question=question, concerns=concerns))
    say(new.iri)


@intent.command("set-question")
@id_option
@_question_option
@pass_ledger
def set_question(ledger: Ledger, id_: str, question: str) -> None:
    """Reword the question. That voids the confirmations of its cases."""
    with authoring(ledger, "intent", update=True) as author:
        before = current(author.draft, named(author.draft, Intent, id_).key, IntentRevision)
        revised = author.intent(IntentWording(id=id_, question=question, concerns=before.concerns))
    say(revised.iri)


def _described(ledger: Ledger, each: Intent) -> dict[str, Any]:
    revision = current(ledger.store, each.key, IntentRevision)
    cases = summaries(ledger.store, cases_using(ledger.store, each.key))
    return {
        "id": each.id,
        "iri": each.iri,
        "question": revision.question,
        "concerns": revision.concerns,
        "testcases": [case.id for case in cases if case.intent == each.key],
    }


@intent.command("list")
@format_option
@pass_ledger
def list_(ledger: Ledger, as_json: bool) -> None:
    """List the intents."""
    intents = sorted(ledger.store.every(Intent), key=lambda each: each.id)
    say_rows(
        (_described(ledger, each) for each in intents), ("id", "concerns", "question"), as_json
    )


@intent.command()
@id_option
@format_option
@pass_ledger
def show(ledger: Ledger, id_: str, as_json: bool) -> None:
    """Show one intent, with its cases."""
    say_fields(_described(ledger, named(ledger.store, Intent, id_)), as_json)
