"""Commands on specification documents."""

from pathlib import Path
from typing import Any

import click

from svt import atomic
from svt.claims.authoring import unused
from svt.claims.shelf import LOCAL, MAX_PDF_MB, Shelf, digest_of_pdf
from svt.cli.options import FILE, id_option, pass_ledger
from svt.cli.output import complain, format_option, say, say_fields, say_rows, tell, warn
from svt.errors import Refusal
from svt.ledger.ledger import Ledger
from svt.records.base import id_in
from svt.records.sources import Document, DocumentRevision
from svt.records.store import Store, current, named


@click.group()
def document() -> None:
    """Specification documents. Each is one exact file, known by its hash."""


def _all(store: Store) -> list[DocumentRevision]:
    return [
        current(store, key, DocumentRevision)
        for key in sorted(d.key for d in store.every(Document))
    ]


@document.command()
@id_option
@click.option("--doc-number", required=True, help="Such as formal/2026-03-02.")
@click.option("--title", required=True, help="Its title.")
@click.option("--local-path", required=True, type=FILE, help="Where the PDF is, or will be.")
@click.option("--sha256", help="Its hash. Default: that of the file.")
@pass_ledger
def add(
    ledger: Ledger, id_: str, doc_number: str, title: str, local_path: Path, sha256: str | None
) -> None:
    """Register a document. A PDF from outside the ledger is copied into sources/local/."""
    file = local_path if local_path.is_file() else ledger.root / local_path
    found = digest_of_pdf(file) if file.is_file() or not sha256 else None
    vouched_for, sha256 = bool(sha256), (sha256 or found or "").strip().lower()
    if found not in (None, sha256):
        raise Refusal(f"the SHA-256 of {local_path} is {found}, not {sha256}")
    shelf, root = Shelf(ledger), ledger.root.resolve()
    if found:
        _try_reading(shelf, file, vouched_for=vouched_for)
    inside = file.resolve().is_relative_to(root)
    with ledger.writing("document") as draft:
        new = unused(draft, Document, id_)
        place = file.resolve().relative_to(root) if inside else Path(LOCAL, f"{new.id}.pdf")
        revision = DocumentRevision(
            of=new.key, number=doc_number, title=title, local_path=place.as_posix(), sha256=sha256
        )
        draft.add(new, revision)
    if found and not inside:
        atomic.write(shelf.place_for(revision), file.read_bytes())
    elif found and not place.is_relative_to(LOCAL):
        warn(f"git may commit {place.as_posix()}: move it to {LOCAL}/, where svt finds it too")
    say(new.iri)


def _try_reading(shelf: Shelf, file: Path, *, vouched_for: bool) -> None:
    """An id is spent for good, so a file that is of no use is refused unless its hash was given."""
    try:
        shelf.open(file)
    except Refusal as refusal:
        if not vouched_for:
            raise
        complain(refusal, "warning")


@document.command()
@click.argument("files", nargs=-1, required=True, type=FILE, metavar="FILE...")
@pass_ledger
def attach(ledger: Ledger, files: tuple[Path, ...]) -> None:
    """Recognise a PDF by its hash, and put a copy where citations are checked against it."""
    known = {each.sha256: each for each in _all(ledger.store)}
    digests = {file: digest_of_pdf(file) for file in files}
    for file, digest in digests.items():
        if digest not in known:
            from svt.specs.editions import identify

            # A scan is no edition that quotes could be checked in, and is refused as a scan.
            Shelf(ledger).open(file)
            raise Refusal(
                f"{file} is a different edition from any in this ledger: {identify(file)}"
                f" (sha256 {digest})",
                f"check quotes in it all the same: svt citation check --against {file}"
                "\nor register it: svt document add",
            )
    for file, digest in digests.items():
        place = Shelf(ledger).place_for(known[digest])
        atomic.write(place, file.read_bytes())
        say(f"{id_in(known[digest].of)}\t{ledger.contents.relative(place)}")
    tell("next, to check the quotes that are recorded: svt citation check --all")


@document.command()
@click.option("--id", "ids", multiple=True, help="Which one. Default: all that are missing.")
@click.option("--url", help="Another address for that one document, such as a mirror's.")
@pass_ledger
def fetch(ledger: Ledger, ids: tuple[str, ...], url: str | None) -> None:
    """Download documents from their publisher, and check their hashes."""
    from svt.download import download
    from svt.specs.editions import editions

    if url and len(ids) != 1:
        raise Refusal("--url needs one --id to belong to")
    store, shelf = ledger.store, Shelf(ledger)
    # A ledger names only a hash. The address comes from svt's own list, or from the user.
    addresses = {each.sha256: each.url for each in editions()}
    wanted = [current(store, named(store, Document, each).key, DocumentRevision) for each in ids]
    failed = False
    for each in wanted or [each for each in _all(store) if addresses.get(each.sha256)]:
        address, place = url or addresses.get(each.sha256), shelf.place_for(each)
        if shelf.path_of(each):
            tell(f"{id_in(each.of)} is already here")
        elif not address:
            raise Refusal(
                f"no public address of {id_in(each.of)} is known", shelf.absence(each).hint
            )
        else:
            try:
                download(address, place, each.sha256, limit_mb=MAX_PDF_MB, progress=ledger.progress)
                say(f"{id_in(each.of)}\t{ledger.contents.relative(place)}")
            except Refusal as refusal:
                hints = [refusal.hint, "with a copy from elsewhere: svt document attach FILE"]
                complain(Refusal(refusal.message, "\n".join(filter(None, hints))))
                failed = True
    click.get_current_context().exit(2 * failed)


def _described(shelf: Shelf, each: DocumentRevision) -> dict[str, Any]:
    return {
        "id": id_in(each.of),
        "iri": Document(id=id_in(each.of)).iri,
        "number": each.number,
        "title": each.title,
        "sha256": each.sha256,
        "local_path": each.local_path,
        "present": shelf.path_of(each) is not None,
    }


@document.command("list")
@format_option
@pass_ledger
def list_(ledger: Ledger, as_json: bool) -> None:
    """List the documents, and whether each PDF is here."""
    shelf = Shelf(ledger)
    rows = (_described(shelf, each) for each in _all(ledger.store))
    say_rows(rows, ("id", "present", "title"), as_json)


@document.command()
@id_option
@format_option
@pass_ledger
def show(ledger: Ledger, id_: str, as_json: bool) -> None:
    """Show one document."""
    revision = current(ledger.store, named(ledger.store, Document, id_).key, DocumentRevision)
    say_fields(_described(Shelf(ledger), revision), as_json)
