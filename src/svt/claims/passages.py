"""Finding passages to cite in the available PDFs, with the citations that already quote them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from svt.claims.pdf_store import PdfStore
from svt.errors import Refusal
from svt.records.base import Key, id_in
from svt.records.sources import CitationRevision, DocumentRevision
from svt.records.store import Store
from svt.specs.cited import CitedPlace
from svt.specs.folding import Span, fold
from svt.specs.pdf import Spec
from svt.specs.quotes import QuoteStatus, check_quote
from svt.specs.rules import rule_stated_at
from svt.specs.search import SearchHit, search
from svt.text import shortened

_CANDIDATES, _SHOWN = 200, 5


@dataclass(frozen=True)
class FoundPassage:
    """A search hit in one document. `citations` are all those of the document."""

    document: str
    hit: SearchHit
    spec: Spec
    citations: Sequence[CitationRevision]

    @cached_property
    def _spans(self) -> Sequence[Span]:
        return check_quote(self.spec, self.hit.text, self.hit.page, self.hit.section).spans

    @property
    def rule(self) -> str | None:
        """The rule that it states, if any."""
        return rule_stated_at(self.spec, self._spans[0])

    def is_at(self, page: str | None, section: str | None) -> bool:
        place, spans = CitedPlace.read(self.spec, page, section), self._spans
        return place.has_page(self.spec, spans) and place.has_section(self.spec, spans[0].start)

    @cached_property
    def cited_by(self) -> list[CitationRevision]:
        """The citations that quote some of these very words, and not the same ones elsewhere."""
        return [citation for citation in self.citations if self._is_quoted_by(citation)]

    def _is_quoted_by(self, citation: CitationRevision) -> bool:
        if not _place(self.spec, citation.page).has_page(self.spec, self._spans):
            return False
        quoted = check_quote(self.spec, citation.quote, citation.page, citation.section).spans
        return any(a.start < b.end and b.start < a.end for a in quoted for b in self._spans)

    def __str__(self) -> str:
        place = ", ".join(filter(None, [self.document, self.hit.section, f"page {self.hit.page}"]))
        return f"{place}: {shortened(self.hit.text, 100)}"


@lru_cache(maxsize=2048)
def _place(spec: Spec, page: str) -> CitedPlace:
    return CitedPlace.read(spec, page, None)


class PassageFinder:
    """Looks in those of the documents whose PDFs are here. Raises `Refusal` if none is."""

    def __init__(self, store: Store, pdfs: PdfStore, documents: Sequence[DocumentRevision]) -> None:
        self._specs = {document.of: spec for document in documents if (spec := pdfs.spec(document))}
        if not self._specs:
            raise (
                pdfs.absence(documents[0]) if documents else Refusal("this ledger has no document")
            )
        revisions = store.every(CitationRevision)
        replaced = {parent for revision in revisions for parent in revision.parents}
        current = {r.of: r for r in revisions if r.key not in replaced}
        self._citations = [current[key] for key in sorted(current)]

    def search(self, words: str, limit: int) -> list[FoundPassage]:
        """At most `limit` from each document, best first."""
        return [
            self._passage(document, hit)
            for document, spec in self._specs.items()
            for hit in search(spec, words, limit)
        ]

    def sentence(self, words: str, page: str | None, section: str | None) -> FoundPassage:
        """The one sentence that holds these exact words. Longer quotes are taken as they are."""
        hits, wanted = self.search(words, _CANDIDATES), fold(words).lower()
        holding = [p for p in hits if wanted in fold(p.hit.text).lower() and p.is_at(page, section)]
        whole = [passage for passage in holding if fold(passage.hit.text).lower() == wanted]
        found = whole or holding or list(self._as_given(words, page, section))
        if len(found) == 1:
            return found[0]
        if found:
            problem = f"{len(found)} passages hold the words {shortened(words, 60)!r}"
            hint = "give more words, or --document, --section or --page:"
        else:
            where = " at that place" if page or section else ""
            problem = f"no sentence{where} holds exactly the words {shortened(words, 60)!r}"
            hint = "find the exact words with: svt citation search WORDS"
            found = [passage for passage in hits if wanted in fold(passage.hit.text).lower()]
        raise Refusal(problem, "\n".join([hint, *map(str, found[:_SHOWN])]))

    def _as_given(
        self, quote: str, page: str | None, section: str | None
    ) -> Iterator[FoundPassage]:
        for document, spec in self._specs.items():
            match = check_quote(spec, quote, page, section)
            if match.status is QuoteStatus.FOUND and match.page:
                place = (match.page, match.section, match.title, match.normative)
                yield self._passage(document, SearchHit(" ".join(quote.split()), *place))

    def _passage(self, document: Key, hit: SearchHit) -> FoundPassage:
        citations = [citation for citation in self._citations if citation.document == document]
        return FoundPassage(id_in(document), hit, self._specs[document], citations)
