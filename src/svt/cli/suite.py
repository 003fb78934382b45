"""Commands on suites."""

from typing import Any

import click

from svt.claims.authoring import unused
from svt.cli.options import id_option, pass_ledger, selection_options
from svt.cli.output import format_option, say, say_fields, say_rows, tell
from svt.errors import Refusal
from svt.ledger.ledger import Ledger
from svt.ledger.selection import Selection, suite_named
from svt.records.base import id_in
from svt.records.claims import Suite, SuiteRevision
from svt.records.standing import Status
from svt.records.store import named
from svt.text import plural


@click.group()
def suite() -> None:
    """Named, frozen sets of claim digests."""


@suite.command()
@click.option("--id", "--name", "id_", required=True, help="Its name.")
@selection_options
@click.option("--all", "everything", is_flag=True, help="Every case that is not retired.")
@click.option("--confirmed", is_flag=True, help="Only claims that are confirmed.")
@click.option("--description", help="What the suite is for.")
@pass_ledger
def add(
    ledger: Ledger,
    id_: str,
    selection: Selection,
    everything: bool,
    confirmed: bool,
    description: str | None,
) -> None:
    """Freeze claims as they now stand. One that is revised later drops out of the suite."""
    if not (selection or everything or confirmed):
        raise Refusal("say which claims: --testcase, --intent, --category, --confirmed or --all")
    with ledger.writing("suite") as draft:
        new = unused(draft, Suite, id_)
        chosen = selection.choose(ledger.store)
        chosen = [each for each in chosen if each.status is Status.CONFIRMED or not confirmed]
        if not chosen:
            raise Refusal("no claim meets those filters, and a suite cannot be empty")
        members = tuple(f"{each.digest} {each.id}" for each in chosen)
        draft.add(new, SuiteRevision(of=new.key, description=description, members=members))
    say(new.iri)
    tell(f"{plural(len(members), 'claim')} frozen")


def _described(ledger: Ledger, each: Suite) -> dict[str, Any]:
    frozen = suite_named(ledger.store, each.id)
    return {
        "id": each.id,
        "iri": each.iri,
        "description": frozen.description,
        "size": len(frozen.members),
        "revised_since": [id_in(key) for key in Selection(suite=each.id).lapsed(ledger.store)],
        "claims": {id_in(case): digest for case, digest in sorted(frozen.digests.items())},
    }


@suite.command("list")
@format_option
@pass_ledger
def list_(ledger: Ledger, as_json: bool) -> None:
    """List the suites."""
    suites = sorted(ledger.store.every(Suite), key=lambda each: each.id)
    say_rows((_described(ledger, each) for each in suites), ("id", "size", "description"), as_json)


@suite.command()
@id_option
@format_option
@pass_ledger
def show(ledger: Ledger, id_: str, as_json: bool) -> None:
    """Show a suite's claims."""
    say_fields(_described(ledger, named(ledger.store, Suite, id_)), as_json)
