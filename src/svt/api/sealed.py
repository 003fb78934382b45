"""Use cases on sealed cases. Confirming is in `person`, and running in `runs`."""

from collections.abc import Sequence
from pathlib import Path

from svt.api.shapes import Data, Iri
from svt.claims.authoring import Author, authoring
from svt.errors import Refusal
from svt.ledger.ledger import Ledger
from svt.messages import note, warn
from svt.records.base import ID_NAMESPACE, id_in
from svt.records.review import name_of
from svt.records.seals import Reveal, Seal, SealConfirmation, SealedRun
from svt.records.store import Draft, Store, named
from svt.records.tools import Party
from svt.studies import revealing, sealed
from svt.studies.report_tables import heading_of, scored_again
from svt.text import one_line, plural


def seal_cases(
    ledger: Ledger, files: Sequence[Path], folder: Path, by: str
) -> list[tuple[str, Iri]]:
    """Each case's id, with its seal."""
    with ledger.writing("seal") as draft:
        author = Author(ledger, Draft(ledger.store), update=False)
        kept = sealed.seal(ledger, draft, author, files, folder, by)
        remarks = author.remarks()
    for remark in remarks:
        warn(remark)
    note(f"{plural(len(kept), 'case')} sealed; back up {folder}, since a reveal needs it")
    return [(case.name, case.seal.iri) for case in kept]


def reveal_cases(
    ledger: Ledger, folder: Path, names: Sequence[str], everything: bool, party: str | None
) -> list[Iri]:
    with authoring(ledger, "reveal") as author:
        key = None if party is None else named(author.draft, Party, party).key
        chosen = sealed.chosen_in(author.draft, folder, names, everything)
        claims = [revealing.reveal(ledger, author, kept, key, author.warn) for kept in chosen]
    return [ID_NAMESPACE + claim.key for claim in claims]


def list_seals(ledger: Ledger, folder: Path | None) -> list[Data]:
    store = ledger.store
    ids = {case.seal: case.name for case in sealed.kept_in(store, folder)} if folder else {}
    return [
        _described(store, seal) | ({"testcase": ids[seal]} if seal in ids else {})
        for seal in store.every(Seal)
    ]


def show_seal(ledger: Ledger, id_: str) -> Data:
    seal = ledger.store.find(one_line(id_).removeprefix(ID_NAMESPACE))
    if not isinstance(seal, Seal):
        raise Refusal(f"unknown seal {id_!r}", "list them: svt sealed list")
    return _described(ledger.store, seal)


def _described(store: Store, seal: Seal) -> Data:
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
                "version": str(heading_of(store, run)),
                "attested": run.outcome,
                "scored_again": scored_again(store, run),
                "output_hash": run.output_hash,
                "time": run.time,
            }
            for run in store.about(seal.key, SealedRun)
        ],
    }
