"""The `svt testcase` commands by which a person judges a claim."""

import sys
from pathlib import Path

import click

from svt.claims import judging
from svt.claims.shelf import record_false_quotes
from svt.cli.options import FILE, by_option, id_option, pass_ledger
from svt.cli.output import say, tell, warn
from svt.ledger import turtle
from svt.ledger.ledger import Ledger
from svt.records.claims import Case, Claim, claim_of
from svt.records.review import Manner
from svt.records.sources import FOUND, check_in_words, latest_check
from svt.records.standing import standing_of
from svt.records.store import Store, named

_note_option = click.option("--note", help="A remark for the record.")
sign_option = click.option(
    "--sign", "key_file", type=FILE, envvar="SVT_SIGNING_KEY", help="Sign with this SSH key."
)


def _claim(store: Store, id_: str) -> Claim:
    return claim_of(store, named(store, Case, id_).key)


@click.command()
@id_option
@click.option("--by", required=True, help="The person who read the cited text.")
@_note_option
@sign_option
@pass_ledger
def confirm(ledger: Ledger, id_: str, by: str, note: str | None, key_file: Path | None) -> None:
    """Record that a person confirmed this claim against the specification."""
    manner = Manner.TERMINAL if sys.stdin and sys.stdin.isatty() else Manner.SCRIPTED
    record_false_quotes(ledger, _claim(ledger.store, id_))
    with ledger.writing("confirmation") as draft:
        claim = _claim(draft, id_)
        # What the person read on disk must be what the digest covers.
        ledger.files_of(claim)
        ledger.files_of(claim, twin=True)
        act = judging.confirm(draft, claim, by, manner=manner, note=note, key_file=key_file)
    say(act.iri)
    for source in claim.sources:
        if (check := latest_check(ledger.store, source)) and check.status != FOUND:
            warn(f"the quote of {source.id} is {check_in_words(ledger.store, source)}")
    if lacks := standing_of(ledger.store, claim.key).lacks:
        tell(f"it cannot run yet: {lacks}")


@click.command()
@id_option
@by_option
@click.option("--reason", required=True, help="What is wrong with the claim.")
@pass_ledger
def dispute(ledger: Ledger, id_: str, by: str, reason: str) -> None:
    """Take a claim out of runs and counts until a person settles the dispute."""
    with ledger.writing("dispute") as draft:
        act = judging.dispute(draft, _claim(draft, id_), by, reason)
    say(act.iri)


@click.command()
@id_option
@by_option
@click.option("--note", "--reason", help="How it was settled.")
@sign_option
@pass_ledger
def settle(ledger: Ledger, id_: str, by: str, note: str | None, key_file: Path | None) -> None:
    """Close a claim's disputes. To uphold one, revise or retire the case first."""
    with ledger.writing("settlement") as draft:
        act = judging.settle(draft, named(draft, Case, id_).key, by, note, key_file)
    say(act.iri)


@click.command()
@id_option
@by_option
@click.option("--note", "--reason", help="Why.")
@sign_option
@pass_ledger
def withdraw(ledger: Ledger, id_: str, by: str, note: str | None, key_file: Path | None) -> None:
    """Take back your own confirmations and disputes of a claim."""
    with ledger.writing("withdrawal") as draft:
        act = judging.withdraw(draft, named(draft, Case, id_).key, by, note, key_file=key_file)
    say(act.iri)


@click.command()
@id_option
@click.option("--by", help="The person who decided it.")
@click.option("--note", "--reason", help="Why.")
@sign_option
@pass_ledger
def retire(
    ledger: Ledger, id_: str, by: str | None, note: str | None, key_file: Path | None
) -> None:
    """Take a case out of runs and counts for good. Its records stay."""
    with ledger.writing("retirement") as draft:
        act = judging.retire(draft, named(draft, Case, id_).key, by, note, key_file)
    say(act.iri)


@click.command()
@id_option
@click.option("--revision", help="The one to keep. Without it, the rivals are shown.")
@pass_ledger
def choose(ledger: Ledger, id_: str, revision: str | None) -> None:
    """After a merge, choose among rival revisions of a case, its intent or its citations."""
    if revision is None:
        among = judging.rivals_in(ledger.store, _claim(ledger.store, id_))
        say("\n\n".join(map(turtle.write, among)))
        keep = f"keep one with: svt testcase choose --id {id_} --revision REVISION"
        tell(keep if among else "this claim has no rival revisions")
        return
    with ledger.writing("choice") as draft:
        chosen = judging.choose(draft, _claim(draft, id_), revision.removeprefix("svtid:"))
    say(chosen.iri)


@click.command()
@id_option
@click.argument("files", nargs=-1, required=True, type=FILE, metavar="FILE...")
@pass_ledger
def restore(ledger: Ledger, id_: str, files: tuple[Path, ...]) -> None:
    """Put back files of a case that the ledger names by hash but has lost, as in a merge."""
    from svt.records.wording import MAX_FIXTURE_MB
    from svt.text import read_bytes

    case = named(ledger.store, Case, id_)
    for file in files:
        place = ledger.restore(case.key, read_bytes(file, MAX_FIXTURE_MB, "the file"))
        say(ledger.contents.relative(place))


COMMANDS = {
    "confirm": confirm,
    "validate": confirm,
    **{str(each.name): each for each in (dispute, settle, withdraw, retire, choose, restore)},
}
