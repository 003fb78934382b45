"""Use cases on citations, and on the text of the specifications."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

from svt.api.documents import all_documents, document_named
from svt.api.opening import StarterSuite
from svt.api.shapes import Data, Iri
from svt.claims.authoring import authoring, citation_input_of, unused
from svt.claims.citing import citation_id
from svt.claims.passages import PassageFinder
from svt.claims.pdf_store import PdfStore, as_record, look_up
from svt.errors import Refusal
from svt.ledger.ledger import Ledger
from svt.messages import note, report_error, warn
from svt.records.base import id_in
from svt.records.claims import CaseRevision, cases_using
from svt.records.inputs import CitationInput
from svt.records.sources import (
    FOUND,
    UNCHECKED,
    Citation,
    Cited,
    Document,
    check_in_words,
    cited,
    latest_check,
)
from svt.records.store import by_id, current, named
from svt.specs.pdf import Spec
from svt.specs.quotes import check_quote, holds

FORCE = {True: "normative", False: "informative", None: ""}


def add_citation(ledger: Ledger, **given: str | None) -> Iri:
    written = CitationInput(**given)
    with authoring(ledger, "citation") as author:
        unused(author.draft, Citation, citation_id(written))
        new = author.citation(written)
    note(check_in_words(ledger.store, cited(ledger.store, new.key)))
    return new.iri


def revise_citation(ledger: Ledger, id_: str, **changes: str | None) -> Iri:
    with authoring(ledger, "citation", update=True) as author:
        before = cited(author.draft, named(author.draft, Citation, id_).key).citation
        given = {name: value for name, value in changes.items() if value is not None}
        return author.citation(replace(citation_input_of(before), **given)).iri


def find_quote(
    ledger: Ledger, quote: str, document: str | None, against: Path | None, **place: str | None
) -> Data:
    """Look for words in a PDF, on the `page` and in the `section` given. Nothing is recorded."""
    pdfs, revision = PdfStore(ledger), document and document_named(ledger.store, document)
    if against:
        spec = pdfs.open(against)
    elif revision:
        spec = pdfs.required(revision)
    else:
        raise Refusal("--quote needs --document, or --against FILE")
    found = check_quote(spec, quote, place["page"], place["section"])
    for warning in found.warnings:
        warn(warning)
    stated = {name: value for name, value in asdict(found).items() if name != "spans"}
    return {"found": found.status == FOUND, **stated}


def audit(
    ledger: Ledger, ids: Sequence[str], document: str | None, against: Path | None
) -> tuple[bool, list[Data]]:
    """Check citations against their PDFs, and record that. Returns whether all were found."""
    store, pdfs = ledger.store, PdfStore(ledger)
    only = None if document is None else named(store, Document, document).key
    chosen = [named(store, Citation, each) for each in ids] or by_id(store, Citation)
    sources = [
        s for citation in chosen if only in (None, (s := cited(store, citation.key)).document.of)
    ]
    other = pdfs.open(against) if against else None
    if other and len({source.document.of for source in sources}) > 1:
        sources = _of_the_same_work(other, sources)
    rows, records, absent = [], [], {}
    for source in sources:
        row: Data = {"id": source.id, "status": UNCHECKED}
        if spec := other or pdfs.spec(source.document):
            found = look_up(spec, source)
            records.append(as_record(source, spec, found))
            row |= {"status": found.status, "section": found.section, "page": found.page}
            row |= {"force": FORCE[found.normative], "against": spec.sha256}
            row["detail"] = "; ".join(filter(None, [found.explanation, *found.warnings]))
        else:
            absent[source.document.of] = source.document
        rows.append(row)
    if absent and not records:
        raise pdfs.absence(next(iter(absent.values())))
    if ledger.is_unmigrated:
        note("these checks are not recorded: first adopt the ledger with svt migrate")
    elif isinstance(ledger, StarterSuite):
        note("these checks are not recorded: there is no ledger here")
    else:
        with ledger.writing("quotecheck") as draft:
            draft.add(*records)
    for revision in absent.values():
        report_error(pdfs.absence(revision), "warning")
    counts = Counter(row["status"].replace("-", " ") for row in rows)
    note(", ".join(f"{n:,} {status}" for status, n in counts.items()) or "no citation to check")
    return all(check.status == FOUND for check in records), rows


def _of_the_same_work(other: Spec, sources: list[Cited]) -> list[Cited]:
    """The citations of each document that the file is an edition of: it holds half their quotes.

    The rest must not be recorded as missing from a document that they never cited.
    """
    cited_in = Counter(source.document.of for source in sources)
    held = Counter(source.document.of for source in sources if holds(other, source.citation.quote))
    works = sorted(key for key, count in held.items() if 2 * count >= cited_in[key])
    if not works:
        raise Refusal(
            "the file holds too few quotes of any document to be taken for an edition of it",
            "say which it is with --document ID",
        )
    note(f"taken for an edition of {', '.join(map(id_in, works))}; --document names another")
    return [source for source in sources if source.document.of in works]


def passage_finder(ledger: Ledger, document: str | None) -> PassageFinder:
    store = ledger.store
    documents = all_documents(store) if document is None else [document_named(store, document)]
    return PassageFinder(store, PdfStore(ledger), documents)


def search_passages(
    ledger: Ledger, words: Sequence[str], document: str | None, limit: int
) -> list[Data]:
    rows = [
        {
            "document": passage.document,
            **asdict(passage.hit),
            "force": FORCE[passage.hit.normative],
            "rule": passage.rule,
            "cited_by": [id_in(citation.of) for citation in passage.cited_by],
        }
        for passage in passage_finder(ledger, document).search(" ".join(words), limit)
    ]
    if not rows:
        note("no passage holds those words")
    return rows


def show_citation(ledger: Ledger, id_: str) -> Data:
    store = ledger.store
    citation = named(store, Citation, id_)
    source = cited(store, citation.key)
    found = latest_check(store, source)
    users = (current(store, key, CaseRevision) for key in sorted(cases_using(store, citation.key)))
    return {
        **asdict(citation_input_of(source.citation)),
        "iri": citation.iri,
        "status": found.status if found else UNCHECKED,
        "check": check_in_words(store, source),
        "testcases": [id_in(revision.of) for revision in users if citation.key in revision.grounds],
    }


def list_citations(ledger: Ledger) -> list[Data]:
    return [show_citation(ledger, citation.id) for citation in by_id(ledger.store, Citation)]
