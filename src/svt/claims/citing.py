"""Build a citation from an author's input, and check it against the PDF if that is available."""

import re
from collections.abc import Callable
from dataclasses import replace

from svt.claims.pdf_store import PdfStore, as_record
from svt.errors import CheckFailed, Errors, Refusal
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
from svt.records.store import Store, by_id, current, named, tips
from svt.specs.pdf import Spec
from svt.specs.quotes import QuoteMatch, QuoteStatus, check_quote
from svt.specs.rules import find_rule, rule_sentence


def citation_id(given: CitationInput) -> str:
    """A rule's citation is named after the rule unless it has an id of its own."""
    try:
        if given.id is not None:
            return checked_id(given.id, Citation.NOUN)
        if not given.rule:
            raise Refusal("a citation needs an id, or a rule to be named after")
        return re.sub(r"(?<=[a-z])(?=[A-Z])", "-", find_rule(given.rule).name).lower()
    except Refusal as refusal:
        raise refusal.at("rule" if given.id is None and given.rule else "id") from None


def cite(
    store: Store, pdfs: PdfStore, given: CitationInput, warn: Callable[[str], None]
) -> tuple[CitationRevision, QuoteCheck | None]:
    """Raises an error with every fault, and the field of each."""
    with Errors() as errors:
        id_, document = given.id or given.rule or "", None
        with errors.at():
            id_ = citation_id(given)
        # Without an id, an unknown rule has just been reported.
        if given.rule and (given.id is not None or not errors):
            with errors.at("rule"):
                given = _from_rule(store, pdfs, given, errors)
        if given.document or not given.rule:
            with errors.at("document"):
                document = _document(store, id_, given.document)
        quote = (given.quote or "").strip()
        if not quote and not (given.rule and errors):
            hint = "find one with: svt citation search WORDS"
            errors.add(Refusal(f"the citation {id_!r} needs its quote", hint).at("quote"))
        if document and quote:
            revision = CitationRevision(
                of=Citation(id=id_).key,
                document=document.of,
                section=(given.section or "").strip(),
                page=(given.page or "").strip(),
                quote=quote,
                rationale=given.rationale,
                rule=given.rule,
            )
            checked = _checked(store, pdfs, Cited(revision, document), warn)
    return checked


def _document(store: Store, citation: str, id_: str | None) -> DocumentRevision:
    try:
        if not id_:
            raise Refusal(f"the citation {citation!r} needs its document")
        return current(store, named(store, Document, id_).key, DocumentRevision)
    except Refusal as refusal:
        known = ", ".join(document.id for document in by_id(store, Document))
        hint = f"use one of: {known}" if known else "register one: svt document add"
        raise Refusal(refusal.message, hint) from None


def _checked(
    store: Store, pdfs: PdfStore, source: Cited, warn: Callable[[str], None]
) -> tuple[CitationRevision, QuoteCheck | None]:
    """The citation with its section and page filled in, and the check of its quote."""
    revision, document, id_ = source.citation, source.document, source.id
    # What is already recorded is not refused now; `citation check` audits it.
    for tip in tips(store, revision.of, CitationRevision):
        if tip.but(parents=(), rationale=revision.rationale) == revision:
            return revision, None

    spec = pdfs.spec(document)
    if spec is None:
        absence = pdfs.absence(document)
        if not revision.section or not revision.page:
            message = f"the citation {id_!r} needs its section and page, since {absence}"
            raise Refusal(message, absence.hint).at("page" if revision.section else "section")
        warn(f"{absence}, so quotes from it are recorded as unchecked")
        return revision, None

    match = check_quote(spec, revision.quote, revision.page or None, revision.section or None)
    if match.status != FOUND:
        with Errors() as errors:
            for field, failure in _failures(spec, revision, match).items():
                problem = f"the quote of {id_!r} is {failure.status.replace('-', ' ')}"
                problem += f" in {id_in(document.of)}"
                errors.add(CheckFailed(problem, failure.explanation).at(field))
    for warning in match.warnings:
        warn(f"citation {id_}: {warning}")
    if match.occurrences > 1 and not (revision.page or revision.section):
        times = match.occurrences
        warn(f"citation {id_}: the words occur {times} times; page {match.page} is cited")
    revision = revision.but(
        section=revision.section or match.section or "unnumbered", page=revision.page or match.page
    )
    return revision, as_record(Cited(revision, document), spec, match)


def _failures(spec: Spec, citation: CitationRevision, match: QuoteMatch) -> dict[str, QuoteMatch]:
    """Which fields to correct, each with the check that it fails."""
    quote = citation.quote
    if match.status is not QuoteStatus.MISPLACED or check_quote(spec, quote).status != FOUND:
        return {"quote": match}
    alone = {
        "section": check_quote(spec, quote, section=citation.section),
        "page": check_quote(spec, quote, page=citation.page),
    }
    return {field: m for field, m in alone.items() if m.status != FOUND} or {"page": match}


def _from_rule(store: Store, pdfs: PdfStore, given: CitationInput, errors: Errors) -> CitationInput:
    rule = find_rule(given.rule or "", given.document)
    document = current(store, named(store, Document, rule.document).key, DocumentRevision)
    if given.section and given.section.split()[0] != rule.clause:
        problem = f"{rule.name} is in clause {rule.clause}, not in {given.section}"
        errors.add(Refusal(problem).at("section"))
        given = replace(given, section=None)
    return replace(
        given,
        rule=rule.name,
        document=rule.document,
        section=given.section or rule.clause,
        page=given.page or (None if pdfs.spec(document) else str(rule.page)),
        quote=given.quote or rule_sentence(pdfs.required(document), rule),
    )
