"""Commands on the policy: what a confirmation needs before it counts."""

from pathlib import Path
from typing import Any

import click

from svt.claims import governing
from svt.claims.governing import Change, State
from svt.cli.judging import sign_option
from svt.cli.options import by_option, id_option, pass_ledger
from svt.cli.output import format_option, say, say_fields, say_json, say_rows, tell, warn
from svt.ledger.ledger import Ledger
from svt.ledger.summaries import summaries
from svt.records.base import Key
from svt.records.policy import Policy, approvals_of
from svt.records.review import name_of
from svt.records.standing import Status
from svt.records.store import Store
from svt.text import plural


@click.group()
def policy() -> None:
    """What a confirmation needs before it counts. `run` and `verify` enforce it."""


def _signers(_context: click.Context, _parameter: click.Parameter, given: tuple[str, ...]) -> Any:
    pairs = [each.partition("=") for each in given]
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
    help="List a person's SSH key. With any listed, confirmations must be signed. Repeatable.",
)
@click.option(
    "--drop-signer",
    "dropped",
    multiple=True,
    metavar="NAME|FINGERPRINT",
    help="Stop listing a person's keys, or one key. Repeatable.",
)
@click.option("--no-signers", "unsigned", is_flag=True, help="Stop asking for signatures.")
@click.option("--reviewers", type=click.IntRange(1, 20), help="How many people must confirm.")
@click.option(
    "--not-author/--allow-author", default=None, help="Whether a case's authors are left out."
)
@click.option("--by", help="The person who approves it. A loosening needs one.")
@sign_option
@pass_ledger
def set_(ledger: Ledger, by: str | None, key_file: Path | None, **change: Any) -> None:
    """Change the policy. What is not named stays as it is.

    A tightening is in force at once. A loosening, which a further key is too, needs the
    approvals that the present policy asks of a claim.
    """
    with ledger.writing("policy") as draft:
        before = _confirmed(ledger)
        proposed = governing.propose(draft, Change(**change), by, key_file)
    say(proposed.iri)
    _tell_effect(ledger, proposed, before)


@policy.command()
@id_option
@by_option
@sign_option
@pass_ledger
def approve(ledger: Ledger, id_: str, by: str, key_file: Path | None) -> None:
    """Consent to a loosening that waits. Read it first: svt policy show --id ID."""
    with ledger.writing("approval") as draft:
        before, proposed = _confirmed(ledger), governing.policy_named(draft, id_)
        approval = governing.approve(draft, proposed, by, key_file)
    say(approval.iri)
    _tell_effect(ledger, proposed, before)


def _confirmed(ledger: Ledger) -> set[Key]:
    return {each.key for each in summaries(ledger.store) if each.status is Status.CONFIRMED}


def _tell_effect(ledger: Ledger, proposed: Policy, confirmed_before: set[Key]) -> None:
    store = ledger.store
    if lacking := governing.approvals_lacking(store, proposed):
        sign = " --sign KEY_FILE" * any(e.signers for e in governing.loosened_by(store, proposed))
        tell(f"not in force yet: it waits for {plural(lacking, 'more approval')}")
        tell(f"next: svt policy approve --id {proposed.key} --by NAME{sign}")
        return
    tell(f"in force: {_in_words(store, proposed)}")
    if lost := confirmed_before - _confirmed(ledger):
        warn(f"{plural(len(lost), 'confirmed claim')} fell short of it; next: svt review --by NAME")


def _in_words(store: Store, each: Policy) -> str:
    words = plural(each.reviewers, "reviewer") + " other than the author" * each.not_author
    names = dict.fromkeys(governing.signer_name(store, signer) for signer in each.signers)
    return words + f", signing with a listed key ({', '.join(names)})" * bool(names)


def _described(store: Store, each: Policy) -> dict[str, Any]:
    state = governing.state_of(store, each)
    return {
        "id": each.key,
        "state": state.value,
        "needs": _in_words(store, each),
        "time": each.time,
        "reviewers": each.reviewers,
        "not_author": each.not_author,
        "signers": [
            {
                "name": governing.signer_name(store, signer),
                "type": signer.split()[1],
                "fingerprint": governing.fingerprint(signer),
            }
            for signer in each.signers
        ],
        "replaces": each.parents,
        "approved_by": sorted({name_of(store, a.person) for a in approvals_of(store, each)}),
        "approvals_lacking": (
            governing.approvals_lacking(store, each) if state is State.WAITING else None
        ),
    }


@policy.command()
@click.option("--id", "id_", help="One policy. Default: those in force, and those that wait.")
@format_option
@pass_ledger
def show(ledger: Ledger, id_: str | None, as_json: bool) -> None:
    """Show the policy, with the fingerprints of its keys."""
    store = ledger.store
    if id_ is not None:
        say_fields(_described(store, governing.policy_named(store, id_)), as_json)
        return
    described = [_described(store, each) for each in store.every(Policy)]
    ruling = [each for each in described if each["state"] == State.IN_FORCE]
    waiting = [each for each in described if each["state"] == State.WAITING]
    if as_json:
        say_json({"in_force": ruling, "waiting": waiting})
    elif ruling:
        say_fields({"in force": ruling, "waiting": waiting}, as_json)
    else:
        say("no policy: one confirmation by any person is enough")
    if len(ruling) > 1:
        tell("a merge left several policies in force, and all apply; join them: svt policy set")


@policy.command("list")
@format_option
@pass_ledger
def list_(ledger: Ledger, as_json: bool) -> None:
    """List every policy that was ever set or proposed, oldest first."""
    rows = (_described(ledger.store, each) for each in ledger.store.every(Policy))
    say_rows(rows, ("id", "state", "time", "needs"), as_json)
