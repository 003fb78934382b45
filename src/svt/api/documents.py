"""Use cases on specification documents."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from svt import atomic
from svt.api.shapes import Data, Iri
from svt.claims.authoring import unused
from svt.claims.pdf_store import LOCAL, MAX_PDF_MB, PdfStore, digest_of_pdf
from svt.errors import Refusal
from svt.ledger.ledger import Ledger
from svt.messages import note, report_error, warn
from svt.records.base import id_in
from svt.records.sources import Document, DocumentRevision
from svt.records.store import Store, by_id, current, named
from svt.specs.editions import editions, identify


def all_documents(store: Store) -> list[DocumentRevision]:
    return [current(store, document.key, DocumentRevision) for document in by_id(store, Document)]


def document_named(store: Store, id_: str) -> DocumentRevision:
    return current(store, named(store, Document, id_).key, DocumentRevision)


def add_document(
    ledger: Ledger, id_: str, doc_number: str, title: str, local_path: Path, sha256: str | None
) -> Iri:
    """A PDF from outside the ledger is copied into sources/local/."""
    file = local_path if local_path.is_file() else ledger.root / local_path
    found = digest_of_pdf(file) if file.is_file() or not sha256 else None
    vouched_for, sha256 = bool(sha256), (sha256 or found or "").strip().lower()
    if found not in (None, sha256):
        raise Refusal(f"the SHA-256 of {local_path} is {found}, not {sha256}")
    pdfs, root = PdfStore(ledger), ledger.root.resolve()
    if found:
        _try_reading(pdfs, file, vouched_for=vouched_for)
    inside = file.resolve().is_relative_to(root)
    with ledger.writing("document") as draft:
        new = unused(draft, Document, id_)
        place = file.resolve().relative_to(root) if inside else Path(LOCAL, f"{new.id}.pdf")
        revision = DocumentRevision(
            of=new.key, number=doc_number, title=title, local_path=place.as_posix(), sha256=sha256
        )
        draft.add(new, revision)
    if found and not inside:
        atomic.write(pdfs.place_for(revision), file.read_bytes())
    elif found and not place.is_relative_to(LOCAL):
        warn(f"git may commit {place.as_posix()}: move it to {LOCAL}/, where svt finds it too")
    return new.iri


def _try_reading(pdfs: PdfStore, file: Path, *, vouched_for: bool) -> None:
    """An id is spent for good, so a file that is of no use is refused unless its hash was given."""
    try:
        pdfs.open(file)
    except Refusal as refusal:
        if not vouched_for:
            raise
        report_error(refusal, "warning")


def attach(ledger: Ledger, files: Sequence[Path]) -> Iterator[tuple[str, str]]:
    """Each file's document, and where its copy is. Nothing is copied unless all are known."""
    pdfs, known = (
        PdfStore(ledger),
        {revision.sha256: revision for revision in all_documents(ledger.store)},
    )
    digests = {file: digest_of_pdf(file) for file in files}
    for file, digest in digests.items():
        if digest not in known:
            # A scan is no edition that quotes could be checked in, and is refused as a scan.
            pdfs.open(file)
            raise Refusal(
                f"{file} is a different edition from any in this ledger: {identify(file)}"
                f" (sha256 {digest})",
                f"check quotes in it all the same: svt citation check --against {file}"
                "\nor register it: svt document add",
            )
    for file, digest in digests.items():
        place = pdfs.place_for(known[digest])
        atomic.write(place, file.read_bytes())
        yield id_in(known[digest].of), ledger.contents.relative(place)
    note("next, to check the quotes that are recorded: svt citation check --all")


def fetch(
    ledger: Ledger, ids: Sequence[str], url: str | None
) -> Iterator[tuple[str, str] | Refusal]:
    """Each document and where it now is, or why its download failed."""
    from svt.download import download

    if url and len(ids) != 1:
        raise Refusal("--url needs one --id to belong to")
    store, pdfs = ledger.store, PdfStore(ledger)
    # A ledger names only a hash. The address comes from svt's own list, or from the user.
    addresses = {edition.sha256: edition.url for edition in editions()}
    wanted = [document_named(store, each) for each in ids]
    for revision in wanted or [
        document_revision
        for document_revision in all_documents(store)
        if addresses.get(document_revision.sha256)
    ]:
        id_, address, place = (
            id_in(revision.of),
            url or addresses.get(revision.sha256),
            pdfs.place_for(revision),
        )
        if pdfs.path_of(revision):
            note(f"{id_} is already here")
        elif not address:
            raise Refusal(f"no public address of {id_} is known", pdfs.absence(revision).hint)
        else:
            try:
                download(
                    address, place, revision.sha256, limit_mb=MAX_PDF_MB, progress=ledger.progress
                )
                yield id_, ledger.contents.relative(place)
            except Refusal as refusal:
                hints = [refusal.hint, "with a copy from elsewhere: svt document attach FILE"]
                yield Refusal(refusal.message, "\n".join(filter(None, hints)))


def list_documents(ledger: Ledger) -> list[Data]:
    pdfs = PdfStore(ledger)
    return [_described(pdfs, revision) for revision in all_documents(ledger.store)]


def show_document(ledger: Ledger, id_: str) -> Data:
    return _described(PdfStore(ledger), document_named(ledger.store, id_))


def _described(pdfs: PdfStore, revision: DocumentRevision) -> Data:
    return {
        "id": id_in(revision.of),
        "iri": Document(id=id_in(revision.of)).iri,
        "number": revision.number,
        "title": revision.title,
        "sha256": revision.sha256,
        "local_path": revision.local_path,
        "present": pdfs.path_of(revision) is not None,
    }
