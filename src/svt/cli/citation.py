"""Commands on citations."""

from collections import Counter
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from svt.claims.authoring import citation_wording, unused
from svt.claims.citing import citation_id
from svt.claims.shelf import Shelf, as_record, look_up
from svt.cli.editing import authoring
from svt.cli.options import FILE, id_option, pass_ledger
from svt.cli.output import complain, format_option, say, say_fields, say_json, say_rows, tell, warn
from svt.errors import Refusal
from svt.ledger.ledger import Ledger
from svt.records.base import Key, id_in
from svt.records.claims import CaseRevision, cases_using
from svt.records.sources import (
    FOUND,
    UNCHECKED,
    Citation,
    Cited,
    Document,
    DocumentRevision,
    check_in_words,
    cited,
    latest_check,
)
from svt.records.store import Store, current, named
from svt.records.wording import CitationWording
from svt.text import one_line

if TYPE_CHECKING:
    from svt.specs.pdf import Spec
    from svt.specs.quotes import QuoteCheck


@click.group()
def citation() -> None:
    """Exact passages of the specification."""


@citation.command()
@click.option("--id", "id", help="Its id. Default for a rule: made from the rule's name.")
@click.option("--document", help="A document's id.")
@click.option("--section", help="The clause. With the PDF here, it is filled in or checked.")
@click.option("--page", help="The printed page. Likewise.")
@click.option("--quote", help="The very words; [...] marks an elision.")
@click.option("--rationale", help="How the quote bears on cases.")
@click.option("--rule", help="A named constraint, which gives document, clause and quote.")
@pass_ledger
def add(ledger: Ledger, **given: str | None) -> None:
    """Register a citation, checked against the PDF if that is here."""
    wording = CitationWording(**given)
    with authoring(ledger, "citation") as author:
        unused(author.draft, Citation, citation_id(wording))
        new = author.citation(wording)
    say(new.iri)
    tell(check_in_words(ledger.store, cited(ledger.store, new.key)))


def _revise(ledger: Ledger, id_: str, **changes: str | None) -> None:
    with authoring(ledger, "citation", update=True) as author:
        before = cited(author.draft, named(author.draft, Citation, id_).key).citation
        given = {name: value for name, value in changes.items() if value is not None}
        revised = author.citation(replace(citation_wording(before), **given))
    say(revised.iri)


@citation.command("set-quote")
@id_option
@click.option("--quote", required=True, help="The very words.")
@click.option("--page", help="Their page, if it is another.")
@click.option("--section", help="Their clause, if it is another.")
@pass_ledger
def set_quote(ledger: Ledger, id_: str, **changes: str | None) -> None:
    """Replace the quote. That voids the confirmations that rest on it."""
    _revise(ledger, id_, **changes)


@citation.command("set-page")
@id_option
@click.option("--page", required=True, help="The printed page.")
@click.option("--section", help="The clause, if it is another.")
@pass_ledger
def set_page(ledger: Ledger, id_: str, **changes: str | None) -> None:
    """Replace the page. That voids the confirmations that rest on it."""
    _revise(ledger, id_, **changes)


@citation.command("set-rationale")
@id_option
@click.option("--rationale", required=True, help="How the quote bears on cases.")
@pass_ledger
def set_rationale(ledger: Ledger, id_: str, rationale: str) -> None:
    """Replace the rationale, which is no part of any claim."""
    _revise(ledger, id_, rationale=rationale)


@citation.command()
@click.option("--all", "everything", is_flag=True, help="Audit every citation, and record that.")
@click.option("--id", "ids", multiple=True, help="Audit this citation. Repeatable.")
@click.option("--document", help="The document of --quote, or the only one to audit.")
@click.option("--quote", help="Words to look for, without recording anything.")
@click.option("--page", help="The page that --quote must be on.")
@click.option("--section", help="The clause that --quote must be in.")
@click.option("--against", type=FILE, help="Another edition to look in. The record says which.")
@format_option
@pass_ledger
def check(
    ledger: Ledger,
    everything: bool,
    ids: tuple[str, ...],
    document: str | None,
    quote: str | None,
    page: str | None,
    section: str | None,
    against: Path | None,
    as_json: bool,
) -> None:
    """Look for quotes in the PDF, to the letter. Exits 1 if one is not there."""
    store, shelf = ledger.store, Shelf(ledger)
    only = None if document is None else named(store, Document, document).key
    if quote is not None and not (everything or ids):
        from svt.specs.quotes import check_quote

        if not (only or against):
            raise Refusal("--quote needs --document, or --against FILE")
        spec = shelf.open(against) if against else shelf.required(_document(store, str(only)))
        good = _show_check(check_quote(spec, quote, page, section), as_json)
    elif quote is None and (page or section):
        raise Refusal("--page and --section belong to --quote")
    elif quote is None and (everything or ids or only or against):
        keys = [named(store, Citation, each).key for each in ids]
        sources = [
            cited(store, key) for key in keys or sorted(e.key for e in store.every(Citation))
        ]
        sources = [each for each in sources if only in (None, each.document.of)]
        good = _audit(ledger, shelf, sources, against, as_json)
    else:
        raise Refusal("say what to check: --all, --id ID, or --document ID --quote TEXT")
    click.get_current_context().exit(0 if good else 1)


def _document(store: Store, key: Key) -> DocumentRevision:
    return current(store, key, DocumentRevision)


def _force(normative: bool | None) -> str:
    return {True: "normative", False: "informative", None: ""}[normative]


def _show_check(found: "QuoteCheck", as_json: bool) -> bool:
    if as_json:
        say_json({"found": found.status == FOUND, **asdict(found)})
    else:
        where = [found.section, found.page and f"page {found.page}", _force(found.normative)]
        say("\t".join(filter(None, [found.status, *where])))
        if found.explanation:
            say(found.explanation)
        for tag, text in found.context:
            if tag == "elided":
                say(f"elided: {one_line(text)}")
    for warning in found.warnings:
        warn(warning)
    return found.status == FOUND


def _audit(
    ledger: Ledger, shelf: Shelf, sources: list[Cited], against: Path | None, as_json: bool
) -> bool:
    other = shelf.open(against) if against else None
    if other and len({each.document.of for each in sources}) > 1:
        sources = _of_the_same_work(other, sources)
    rows, records, absent = [], [], {}
    for source in sources:
        row: dict[str, Any] = {"id": source.id, "status": UNCHECKED}
        if spec := other or shelf.spec(source.document):
            found = look_up(spec, source)
            records.append(as_record(source, spec, found))
            row |= {"status": found.status, "section": found.section, "page": found.page}
            row |= {"force": _force(found.normative), "against": spec.sha256}
            row["detail"] = "; ".join(filter(None, [found.explanation, *found.warnings]))
        else:
            absent[source.document.of] = source.document
        rows.append(row)
    if absent and not records:
        raise shelf.absence(next(iter(absent.values())))
    if ledger.is_unmigrated:
        tell("these checks are not recorded: first adopt the ledger with svt migrate")
    else:
        with ledger.writing("quotecheck") as draft:
            draft.add(*records)
    say_rows(rows, ("status", "id", "section", "page", "force", "detail"), as_json)
    for each in absent.values():
        complain(shelf.absence(each), "warning")
    counts = Counter(row["status"].replace("-", " ") for row in rows)
    tell(", ".join(f"{n:,} {status}" for status, n in counts.items()) or "no citation to check")
    return all(each.status == FOUND for each in records)


def _of_the_same_work(other: "Spec", sources: list[Cited]) -> list[Cited]:
    """The citations of each document that the file is an edition of: it holds half their quotes.

    The rest must not be recorded as missing from a document that they never cited.
    """
    from svt.specs.quotes import holds

    cited_in = Counter(each.document.of for each in sources)
    held = Counter(each.document.of for each in sources if holds(other, each.citation.quote))
    works = sorted(key for key, count in held.items() if 2 * count >= cited_in[key])
    if not works:
        raise Refusal(
            "the file holds too few quotes of any document to be taken for an edition of it",
            "say which it is with --document ID",
        )
    tell(f"taken for an edition of {', '.join(map(id_in, works))}; --document names another")
    return [each for each in sources if each.document.of in works]


@citation.command()
@click.argument("words", nargs=-1, required=True)
@click.option("--document", help="Search only this document.")
@click.option("--limit", type=click.IntRange(1), default=10, help="Passages a document.")
@format_option
@pass_ledger
def search(
    ledger: Ledger, words: tuple[str, ...], document: str | None, limit: int, as_json: bool
) -> None:
    """Find passages to cite, in the PDFs that are here."""
    from svt.specs.search import search as passages_in

    store, shelf = ledger.store, Shelf(ledger)
    wanted = store.every(Document) if document is None else [named(store, Document, document)]
    documents = [_document(store, key) for key in sorted(each.key for each in wanted)]
    specs = {id_in(each.of): spec for each in documents if (spec := shelf.spec(each))}
    if not specs:
        raise shelf.absence(documents[0]) if documents else Refusal("this ledger has no document")
    rows = [
        {"document": id_, **asdict(passage), "force": _force(passage.normative)}
        for id_, spec in specs.items()
        for passage in passages_in(spec, " ".join(words), limit)
    ]
    say_rows(rows, ("document", "section", "page", "force", "text"), as_json)
    if not rows:
        tell("no passage holds those words")


def _described(store: Store, source: Cited) -> dict[str, Any]:
    key, found = source.citation.of, latest_check(store, source)
    users = (current(store, case, CaseRevision) for case in sorted(cases_using(store, key)))
    return {
        **asdict(citation_wording(source.citation)),
        "iri": Citation(id=source.id).iri,
        "status": found.status if found else UNCHECKED,
        "check": check_in_words(store, source),
        "testcases": [id_in(each.of) for each in users if key in each.grounds],
    }


@citation.command("list")
@format_option
@pass_ledger
def list_(ledger: Ledger, as_json: bool) -> None:
    """List the citations."""
    store = ledger.store
    rows = (
        _described(store, cited(store, k)) for k in sorted(e.key for e in store.every(Citation))
    )
    say_rows(rows, ("id", "document", "section", "page", "status"), as_json)


@citation.command()
@id_option
@format_option
@pass_ledger
def show(ledger: Ledger, id_: str, as_json: bool) -> None:
    """Show one citation, its check and its cases."""
    store = ledger.store
    say_fields(_described(store, cited(store, named(store, Citation, id_).key)), as_json)
