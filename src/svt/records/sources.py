"""Specification documents, citations of them, and checks of those citations."""

import json
from dataclasses import dataclass
from typing import Annotated

from svt.records.base import Key, Named, Record, Revision, Term, flag, id_in, link, record, sha256
from svt.records.store import Store, current

FOUND, NOT_FOUND, UNCHECKED = "found", "not-found", "unchecked"


@record("spec", "svt:SpecDocument")
class Document(Named):
    NOUN = "document"


@record("specrevision", "svtx:DocumentRevision")
class DocumentRevision(Revision):
    number: Annotated[str, Term("svt:docNumber")]
    title: Annotated[str | None, Term("rdfs:label")] = None
    local_path: Annotated[str, Term("svt:localPath")]
    sha256: Annotated[str, Term("svt:sha256")]


@record("citation", "svt:SpecCitation")
class Citation(Named):
    NOUN = "citation"


@record("citationrevision", "svtx:CitationRevision")
class CitationRevision(Revision):
    document: Annotated[Key, link("svt:citesDocument")]
    section: Annotated[str, Term("svt:section")]
    page: Annotated[str, Term("svt:page")]
    quote: Annotated[str, Term("svt:quote")]
    rationale: Annotated[str | None, Term("svt:rationale")] = None
    rule: Annotated[str | None, Term("svtx:rule")] = None

    @property
    def topics(self) -> tuple[str, ...]:
        return (self.of, self.document)


@record("quotecheck", "svtx:QuoteCheck")
class QuoteCheck(Record):
    """The result of searching one PDF for one wording of a citation."""

    citation: Annotated[Key, link("svtx:checksCitation")]
    wording: Annotated[str, Term("svtx:wordingDigest")]
    against: Annotated[str, Term("svtx:checkedAgainst")]
    status: Annotated[str, Term("svtx:quoteStatus")]
    page: Annotated[str | None, Term("svtx:foundOnPage")] = None
    section: Annotated[str | None, Term("svtx:foundInSection")] = None
    normative: Annotated[bool, flag("svtx:normative")] = False

    @property
    def topics(self) -> tuple[str, ...]:
        return (self.citation,)


@record("exemption", "svtx:Exemption")
class Exemption(Revision):
    """Why no text in the notation can violate a rule. Its revisions are of the rule's document."""

    rule: Annotated[str, Term("svtx:exemptsRule")]
    reason: Annotated[str, Term("svtx:reason")]
    model_written: Annotated[bool, flag("svtx:modelWritten")] = False


def exemptions(store: Store) -> dict[str, Exemption]:
    """The current exemptions, by the name of the rule."""
    records = store.every(Exemption)
    replaced = {parent for exemption in records for parent in exemption.parents}
    return {exemption.rule: exemption for exemption in records if exemption.key not in replaced}


@dataclass(frozen=True)
class Cited:
    """A citation as it stands, with the document that it cites."""

    citation: CitationRevision
    document: DocumentRevision

    @property
    def id(self) -> str:
        return id_in(self.citation.of)

    @property
    def wording(self) -> dict[str, str]:
        """What a reviewer judges, and a check looks for."""
        return {
            "document": self.document.sha256,
            "section": self.citation.section,
            "page": self.citation.page,
            "quote": self.citation.quote,
        }

    @property
    def wording_digest(self) -> str:
        return sha256(json.dumps(self.wording, sort_keys=True))


def cited(store: Store, citation: Key) -> Cited:
    revision = current(store, citation, CitationRevision)
    return Cited(revision, current(store, revision.document, DocumentRevision))


def latest_check(store: Store, source: Cited) -> QuoteCheck | None:
    """The latest check of the current wording, preferably against the cited edition."""
    digest = source.wording_digest
    checks = [c for c in store.about(source.citation.of, QuoteCheck) if c.wording == digest]
    checks.sort(key=lambda check: check.against == source.document.sha256)
    return checks[-1] if checks else None


def is_misquoted(store: Store, source: Cited) -> bool:
    """Whether the cited edition was searched, and does not contain the quote."""
    check = latest_check(store, source)
    return bool(check and (check.status, check.against) == (NOT_FOUND, source.document.sha256))


def check_in_words(store: Store, source: Cited) -> str:
    check = latest_check(store, source)
    if check is None:
        return "unchecked: not compared with the PDF"
    where = "the PDF"
    if check.against != source.document.sha256:
        where = f"another edition (sha256 {check.against[:12]})"
    if check.status == FOUND and not check.section:
        return f"found in {where}"
    if check.status == FOUND:
        return f"found in {where}, {'normative' if check.normative else 'informative'} text"
    if check.page:
        return f"misplaced: in {where} it is in {check.section}, page {check.page}"
    return f"{check.status.replace('-', ' ')} in {where}"
