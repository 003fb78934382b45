"""Commands on sealed cases."""

import contextlib
import fnmatch
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from svt.claims.authoring import Author
from svt.cli.batch import Batch, batch_options, finding_as_data
from svt.cli.editing import authoring
from svt.cli.options import FILE, FOLDER, id_option, open_ledger, pass_ledger
from svt.cli.output import format_option, say, say_fields, say_json, say_rows, tell, warn
from svt.errors import Refusal
from svt.ledger.ledger import Ledger
from svt.records.base import ID_NAMESPACE, id_in, now
from svt.records.results import Cell, Column
from svt.records.review import Manner, name_of, person_named
from svt.records.seals import Reveal, Seal, SealConfirmation, SealedRun
from svt.records.store import Draft, Store, named
from svt.records.tools import Party
from svt.results.sheets import sheets_of_batch
from svt.studies import keeping, revealing
from svt.studies.keeping import Kept
from svt.studies.report_tables import heading_of, scored_again
from svt.text import one_line, plural

_folder_option = click.option(
    "--folder", required=True, type=FOLDER, help="The keeper's private folder, outside the ledger."
)
_keeper_option = click.option("--by", required=True, help="The keeper's name.")


@click.group()
def sealed() -> None:
    """Cases of which the ledger holds only a salted commitment, until they are revealed."""


def _chosen(store: Store, folder: Path, patterns: Sequence[str], everything: bool) -> list[Kept]:
    if not (patterns or everything):
        raise Refusal("say which cases: --testcase or --all")
    kept = keeping.kept_in(store, folder)
    names, wanted = [each.name for each in kept], set()
    for pattern in patterns or ["*"]:
        if not (matches := fnmatch.filter(names, pattern.lower())):
            raise Refusal(
                f"{folder} holds no sealed case {pattern!r}", f"it has: {', '.join(names)}"
            )
        wanted.update(matches)
    return [each for each in kept if each.name in wanted]


@sealed.command()
@click.argument("files", nargs=-1, required=True, type=FILE, metavar="CASE.yaml...")
@_folder_option
@_keeper_option
@pass_ledger
def add(ledger: Ledger, files: tuple[Path, ...], folder: Path, by: str) -> None:
    """Copy cases into a private folder, and record a commitment to each."""
    with ledger.writing("seal") as draft:
        author = Author(ledger, Draft(ledger.store), update=False)
        kept = keeping.seal(ledger, draft, author, files, folder, by)
        remarks = author.remarks()
    for remark in remarks:
        warn(remark)
    for each in kept:
        say(f"{each.name}\t{each.seal.iri}")
    tell(f"{plural(len(kept), 'case')} sealed; back up {folder}, since a reveal needs it")


@sealed.command()
@_folder_option
@click.option("--testcase", "--id", "name", required=True, help="The case's id in the folder.")
@_keeper_option
@pass_ledger
def confirm(ledger: Ledger, folder: Path, name: str, by: str) -> None:
    """Record that the keeper confirmed a sealed claim against the specification."""
    manner = Manner.TERMINAL if sys.stdin and sys.stdin.isatty() else Manner.SCRIPTED
    with ledger.writing("confirmation") as draft:
        kept, *others = _chosen(draft, folder, [name], False)
        if others:
            raise Refusal(f"{name!r} names several cases, and each is confirmed by itself")
        kept.private_claim(ledger)
        if person_named(draft, by) != kept.seal.keeper:
            raise Refusal(f"only its keeper, {name_of(draft, kept.seal.keeper)}, confirms {name!r}")
        if draft.about(kept.seal.key, Reveal):
            raise Refusal(f"{name!r} is revealed", "confirm it with: svt testcase confirm")
        act = SealConfirmation(
            seal=kept.seal.key, person=kept.seal.keeper, manner=manner, time=now()
        )
        draft.add(act)
    say(act.iri)


def _runnable(store: Store, chosen: Sequence[Kept], by_name: Sequence[str]) -> list[Kept]:
    confirm_it = "its keeper reads it and runs: svt sealed confirm"
    ready = []
    for kept in chosen:
        if store.about(kept.seal.key, Reveal):
            refusal = Refusal(f"{kept.name!r} is revealed", "run it with: svt run")
        elif not store.about(kept.seal.key, SealConfirmation):
            refusal = Refusal(f"the sealed case {kept.name!r} is not confirmed", confirm_it)
        else:
            ready.append(kept)
            continue
        if kept.name in map(str.lower, by_name):
            raise refusal
        tell(f"skipped: {refusal}")
    if not ready:
        raise Refusal("no confirmed sealed case is chosen, so nothing was run", confirm_it)
    return ready


@sealed.command()
@_folder_option
@batch_options(trial=False)
def run(batch: Batch, folder: Path) -> None:
    """Run confirmed sealed cases. Only pins, outcomes and salted hashes are recorded."""
    ledger, selection = open_ledger(), batch.selection
    ledger.require_writable()
    if selection.intent or selection.suite or selection.category:
        raise Refusal("sealed cases are chosen only by --testcase or --all")
    store = ledger.store
    chosen = _chosen(store, folder, selection.cases, batch.everything)
    pairs = [(k, k.private_claim(ledger)) for k in _runnable(store, chosen, selection.cases)]
    kept = {claim.key: each for each, claim in pairs}
    if len(kept) < len(pairs):
        raise Refusal(f"two cases in {folder} have the same id")

    def already_run(column: Column) -> list[Cell]:
        return [
            Cell(case, column, run.outcome)
            for case, each in kept.items()
            for run in store.about(each.seal.key, SealedRun)
            if Column.of(run.version, run.options) == column
        ]

    found = []
    arriving = batch.findings(ledger, [claim for _, claim in pairs], already_run)
    with contextlib.closing(arriving):
        for findings in arriving:
            with ledger.writing("sealed") as draft:
                runs = [keeping.attest(draft, kept[each.claim.key], each) for each in findings]
            found += findings
            for finding, each in zip(findings, runs, strict=True):
                if batch.as_json:
                    say_json(finding_as_data(finding) | {"record": each.iri, "kind": each.KIND})
                else:
                    say(f"{each.outcome}\t{finding.claim.id}\t{finding.performance.target}")
    batch.finish(ledger, sheets_of_batch(found))


@sealed.command()
@_folder_option
@click.option("--testcase", "--id", "names", multiple=True, help="An id, or a pattern. Repeatable.")
@click.option("--all", "everything", is_flag=True, help="Every case in the folder.")
@click.option("--as", "party", help="The party, a machine or installation, that ran them.")
@pass_ledger
def reveal(
    ledger: Ledger, folder: Path, names: tuple[str, ...], everything: bool, party: str | None
) -> None:
    """Publish sealed cases that match their commitments, and score their outputs again."""
    with authoring(ledger, "reveal") as author:
        key = None if party is None else named(author.draft, Party, party).key
        chosen = _chosen(author.draft, folder, names, everything)
        claims = [revealing.reveal(ledger, author, kept, key, author.warn) for kept in chosen]
    for claim in claims:
        say(ID_NAMESPACE + claim.key)


def _described(store: Store, seal: Seal) -> dict[str, Any]:
    reveals, confirmations = store.about(seal.key, Reveal), store.about(seal.key, SealConfirmation)
    return {
        "id": seal.key,
        "commitment": seal.commitment,
        "keeper": name_of(store, seal.keeper),
        "status": "revealed" if reveals else "confirmed" if confirmations else "unconfirmed",
        "manner": confirmations[0].manner if confirmations else None,
        "testcase": id_in(reveals[0].case) if reveals else None,
        "runs": [
            {
                "version": str(heading_of(store, each)),
                "attested": each.outcome,
                "scored_again": scored_again(store, each),
                "output_hash": each.output_hash,
                "time": each.time,
            }
            for each in store.about(seal.key, SealedRun)
        ],
    }


@sealed.command("list")
@click.option("--folder", type=FOLDER, help="A private folder, to name the cases that it holds.")
@format_option
@pass_ledger
def list_(ledger: Ledger, folder: Path | None, as_json: bool) -> None:
    """List the seals, and where each stands."""
    store = ledger.store
    names = {each.seal: each.name for each in keeping.kept_in(store, folder)} if folder else {}
    rows = [
        _described(store, seal) | ({"testcase": names[seal]} if seal in names else {})
        for seal in store.every(Seal)
    ]
    say_rows(rows, ("id", "status", "keeper", "testcase"), as_json)


@sealed.command()
@id_option
@format_option
@pass_ledger
def show(ledger: Ledger, id_: str, as_json: bool) -> None:
    """Show one seal, with the runs that its keeper attests."""
    seal = ledger.store.find(one_line(id_).removeprefix(ID_NAMESPACE))
    if not isinstance(seal, Seal):
        raise Refusal(f"unknown seal {id_!r}", "list them: svt sealed list")
    say_fields(_described(ledger.store, seal), as_json)
