"""Build a citation from an author's input, and check it against the PDF if that is available."""

import re
from collections.abc import Callable
from dataclasses import replace

from svt.claims.pdf_store import PdfStore, as_record
from svt.errors import CheckFailed, Refusal
from svt.records.base import id_in
from svt.records.ids import checked_id
from svt.records.inputs import CitationInput
from svt.records.sources import (
    FOUND,
    Citation,
    CitationRevision,
    Cited,
    Document,
    DocumentRevision,
    QuoteCheck,
)
from svt.records.store import Store, current, named, tips
from svt.specs.quotes import check_quote
from svt.specs.rules import find_rule, rule_sentence


def citation_id(given: CitationInput) -> str:
    """A rule's citation is named after the rule unless it has an id of its own."""
    if given.id is not None:
        return checked_id(given.id, Citation.NOUN)
    if not given.rule:
        raise Refusal("a citation needs an id, or a rule to be named after")
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "-", find_rule(given.rule).name).lower()


def cite(
    store: Store, pdfs: PdfStore, given: CitationInput, warn: Callable[[str], None]
) -> tuple[CitationRevision, QuoteCheck | None]:
    id_ = citation_id(given)
    if given.rule:
        given = _from_rule(store, pdfs, given)
    if not given.document or not (given.quote or "").strip():
        raise Refusal(f"the citation {id_!r} needs a document and a quote")
    document = current(store, named(store, Document, given.document).key, DocumentRevision)
    revision = CitationRevision(
        of=Citation(id=id_).key,
        document=document.of,
        section=(given.section or "").strip(),
        page=(given.page or "").strip(),
        quote=(given.quote or "").strip(),
        rationale=given.rationale,
        rule=given.rule,
    )
    # What is already recorded is not refused now; `citation check` audits it.
    for tip in tips(store, revision.of, CitationRevision):
        if tip.but(parents=(), rationale=revision.rationale) == revision:
            return revision, None

    spec = pdfs.spec(document)
    if spec is None:
        absence = pdfs.absence(document)
        if not revision.section or not revision.page:
            message = f"the citation {id_!r} needs its section and page, since {absence}"
            raise Refusal(message, absence.hint)
        warn(f"{absence}, so quotes from it are recorded as unchecked")
        return revision, None

    match = check_quote(spec, revision.quote, revision.page or None, revision.section or None)
    if match.status != FOUND:
        problem = f"the quote of {id_!r} is {match.status.replace('-', ' ')}"
        raise CheckFailed(f"{problem} in {id_in(document.of)}", match.explanation)
    for warning in match.warnings:
        warn(f"citation {id_}: {warning}")
    if match.occurrences > 1 and not (revision.page or revision.section):
        times = match.occurrences
        warn(f"citation {id_}: the words occur {times} times; page {match.page} is cited")
    revision = revision.but(
        section=revision.section or match.section or "unnumbered", page=revision.page or match.page
    )
    return revision, as_record(Cited(revision, document), spec, match)


def _from_rule(store: Store, pdfs: PdfStore, given: CitationInput) -> CitationInput:
    rule = find_rule(given.rule or "", given.document)
    document = current(store, named(store, Document, rule.document).key, DocumentRevision)
    if given.section and given.section.split()[0] != rule.clause:
        raise Refusal(f"{rule.name} is in clause {rule.clause}, not in {given.section}")
    return replace(
        given,
        rule=rule.name,
        document=rule.document,
        section=given.section or rule.clause,
        page=given.page or (None if pdfs.spec(document) else str(rule.page)),
        quote=given.quote or rule_sentence(pdfs.required(document), rule),
    )
