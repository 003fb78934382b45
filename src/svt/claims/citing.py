"""Making a citation out of an author's wording, checked against the PDF where it is at hand."""

import re
from collections.abc import Callable
from dataclasses import replace

from svt.claims.shelf import Shelf, as_record
from svt.errors import CheckFailed, Refusal
from svt.records.base import id_in
from svt.records.ids import checked_id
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
from svt.records.wording import CitationWording
from svt.specs.quotes import check_quote
from svt.specs.rules import find_rule, rule_sentence


def citation_id(wording: CitationWording) -> str:
    """A rule's citation is named after the rule unless it has an id of its own."""
    if wording.id is not None:
        return checked_id(wording.id, Citation.NOUN)
    if not wording.rule:
        raise Refusal("a citation needs an id, or a rule to be named after")
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "-", find_rule(wording.rule).name).lower()


def cite(
    store: Store, shelf: Shelf, wording: CitationWording, warn: Callable[[str], None]
) -> tuple[CitationRevision, QuoteCheck | None]:
    id_ = citation_id(wording)
    if wording.rule:
        wording = _from_rule(store, shelf, wording)
    if not wording.document or not (wording.quote or "").strip():
        raise Refusal(f"the citation {id_!r} needs a document and a quote")
    document = current(store, named(store, Document, wording.document).key, DocumentRevision)
    revision = CitationRevision(
        of=Citation(id=id_).key,
        document=document.of,
        section=(wording.section or "").strip(),
        page=(wording.page or "").strip(),
        quote=(wording.quote or "").strip(),
        rationale=wording.rationale,
        rule=wording.rule,
    )
    # What is already recorded is not refused now; `citation check` audits it.
    for tip in tips(store, revision.of, CitationRevision):
        if tip.but(parents=(), rationale=revision.rationale) == revision:
            return revision, None

    spec = shelf.spec(document)
    if spec is None:
        absence = shelf.absence(document)
        if not revision.section or not revision.page:
            message = f"the citation {id_!r} needs its section and page, since {absence}"
            raise Refusal(message, absence.hint)
        warn(f"{absence}, so quotes from it are recorded as unchecked")
        return revision, None

    found = check_quote(spec, revision.quote, revision.page or None, revision.section or None)
    if found.status != FOUND:
        problem = f"the quote of {id_!r} is {found.status.replace('-', ' ')}"
        raise CheckFailed(f"{problem} in {id_in(document.of)}", found.explanation)
    for warning in found.warnings:
        warn(f"citation {id_}: {warning}")
    if found.occurrences > 1 and not (revision.page or revision.section):
        warn(
            f"citation {id_}: the words occur {found.occurrences} times; page {found.page} is cited"
        )
    revision = revision.but(
        section=revision.section or found.section or "unnumbered", page=revision.page or found.page
    )
    return revision, as_record(Cited(revision, document), spec, found)


def _from_rule(store: Store, shelf: Shelf, wording: CitationWording) -> CitationWording:
    rule = find_rule(wording.rule or "", wording.document)
    document = current(store, named(store, Document, rule.document).key, DocumentRevision)
    if wording.section and wording.section.split()[0] != rule.clause:
        raise Refusal(f"{rule.name} is in clause {rule.clause}, not in {wording.section}")
    return replace(
        wording,
        rule=rule.name,
        document=rule.document,
        section=wording.section or rule.clause,
        page=wording.page or (None if shelf.spec(document) else str(rule.page)),
        quote=wording.quote or rule_sentence(shelf.required(document), rule),
    )
