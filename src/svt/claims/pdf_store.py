"""The specification PDFs that are on this machine."""

import contextlib
import hashlib
import os
from functools import cached_property
from pathlib import Path

from svt.errors import Refusal
from svt.ledger.ledger import Ledger
from svt.records.base import id_in
from svt.records.claims import Claim
from svt.records.sources import NOT_FOUND, Cited, DocumentRevision, QuoteCheck, latest_check
from svt.specs import quotes
from svt.specs.editions import editions
from svt.specs.pdf import Spec
from svt.specs.quotes import check_quote

LOCAL = "sources/local"
MAX_PDF_MB = 200


def digest_of_pdf(path: Path) -> str:
    try:
        if path.exists() and not path.is_file():
            raise Refusal(f"{path} is not a file", "name the PDF itself")
        if path.stat().st_size > MAX_PDF_MB * 2**20:
            raise Refusal(f"the PDF {path} is over the limit of {MAX_PDF_MB} MB")
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise Refusal(f"cannot read the PDF {path}: {error.strerror}") from error


def _digest_if_usable(path: Path) -> str | None:
    """A stray file that cannot be read must not hide the documents beside it."""
    try:
        return digest_of_pdf(path)
    except (Refusal, ValueError):
        return None


class PdfStore:
    """Finds a document by its hash: at its own path, in `sources/local/`, or in SVT_SPEC_DIR."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._open: dict[str, Spec | None] = {}

    def place_for(self, document: DocumentRevision) -> Path:
        """Where to save the PDF: always in `sources/local/`, and never over a different file."""
        folder = self._ledger.root / LOCAL
        path = self._ledger.root / document.local_path
        if path.parent != folder or path.suffix.lower() != ".pdf":
            path = folder / f"{id_in(document.of)}.pdf"
        if path.exists() and _digest_if_usable(path) != document.sha256:
            return path.with_stem(f"{path.stem}-{document.sha256[:8]}")
        return path

    def path_of(self, document: DocumentRevision) -> Path | None:
        own = self._ledger.root / document.local_path
        if _digest_if_usable(own) == document.sha256:
            return own
        return self._by_digest.get(document.sha256)

    def spec(self, document: DocumentRevision) -> Spec | None:
        if document.sha256 not in self._open:
            path = self.path_of(document)
            self._open[document.sha256] = self.open(path) if path else None
        return self._open[document.sha256]

    def required(self, document: DocumentRevision) -> Spec:
        if spec := self.spec(document):
            return spec
        raise self.absence(document)

    def absence(self, document: DocumentRevision) -> Refusal:
        id_ = id_in(document.of)
        problem = f"the PDF of {id_} is not here"
        if (self._ledger.root / document.local_path).is_file():
            problem = f"{document.local_path} is another edition than {id_}: its hash differs"
        hints = ["with a copy of it: svt document attach FILE, or set SVT_SPEC_DIR to its folder"]
        for edition in editions():
            if edition.sha256 == document.sha256:
                hints.append(f"where to get one: {edition.where}")
                if edition.url:
                    hints.insert(0, f"download it: svt document fetch --id {id_}")
        return Refusal(problem, "\n".join(hints))

    def open(self, path: Path) -> Spec:
        state = self._ledger.state
        return Spec.open(path, state / "text" if state.is_dir() else None)

    @cached_property
    def _by_digest(self) -> dict[str, Path]:
        folders = [self._ledger.root / LOCAL]
        if elsewhere := os.environ.get("SVT_SPEC_DIR"):
            folders.append(Path(elsewhere).expanduser())
        paths = [path for folder in folders for path in sorted(folder.glob("*.[pP][dD][fF]"))]
        return {digest: path for path in reversed(paths) if (digest := _digest_if_usable(path))}


def look_up(spec: Spec, source: Cited) -> quotes.QuoteMatch:
    citation = source.citation
    # Another edition has other pages, but mostly the same clauses.
    page = citation.page if spec.sha256 == source.document.sha256 else None
    return check_quote(spec, citation.quote, page, citation.section)


def record_false_quotes(ledger: Ledger, claim: Claim) -> None:
    """Check the claim's unchecked quotes in the available PDFs, and record those not found."""
    pdfs, checks = PdfStore(ledger), []
    for source in claim.sources:
        known = latest_check(ledger.store, source)
        if not known or known.against != source.document.sha256:
            with contextlib.suppress(Refusal):
                spec = pdfs.required(source.document)
                checks.append(as_record(source, spec, look_up(spec, source)))
    if missing := [check for check in checks if check.status == NOT_FOUND]:
        with ledger.writing("quotecheck") as draft:
            draft.add(*missing)


def as_record(source: Cited, spec: Spec, match: quotes.QuoteMatch) -> QuoteCheck:
    return QuoteCheck(
        citation=source.citation.of,
        wording=source.wording_digest,
        against=spec.sha256,
        status=match.status.value,
        page=match.page,
        section=match.section,
        normative=bool(match.normative),
    )
