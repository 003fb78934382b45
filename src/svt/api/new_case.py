"""The use case that starts a case file, from a sentence of the specification or from a model."""

import itertools
import os
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from svt import atomic
from svt.api.citations import passage_finder
from svt.api.documents import document_named
from svt.claims.authoring import citation_input_of, unused
from svt.claims.citing import citation_id
from svt.claims.input_files import read_inputs
from svt.claims.new_case import blank_intent, new_case_file
from svt.claims.passages import FoundPassage
from svt.claims.pdf_store import PdfStore
from svt.errors import Refusal
from svt.ledger.ledger import Ledger
from svt.messages import note
from svt.methods import METHODS
from svt.records.base import Named, id_in
from svt.records.claims import Case, Intent
from svt.records.ids import one_of
from svt.records.inputs import PLACEHOLDER, CitationInput
from svt.records.sources import Citation, cited
from svt.records.store import Draft, Store, by_id, named
from svt.specs.folding import fold
from svt.specs.rules import catalogue, find_rule, rule_sentence


@dataclass(frozen=True, kw_only=True)
class Grounds:
    """What a new case cites. `document`, `section` and `page` say where to look for `quote`."""

    citations: Sequence[str] = ()
    rule: str | None = None
    quote: str | None = None
    document: str | None = None
    section: str | None = None
    page: str | None = None


def start_case(
    ledger: Ledger,
    id_: str,
    method: str,
    intent: str | None,
    grounds: Grounds,
    models: Sequence[Path],
    out: Path | None,
) -> Path:
    """Write the file, and return its path. The ledger is only read."""
    store = ledger.store
    case_id = unused(Draft(store), Case, id_).id
    out = out or Path(f"{case_id}.yaml")
    atomic.require_distinct({"--out": out})
    if os.path.lexists(out) and not atomic.is_stream(out):
        raise Refusal(f"{out} already exists", "name a new file with --out")
    chosen = METHODS[one_of(method, METHODS, "a method")]
    if chosen.generated_by:
        raise Refusal(f"a {chosen.name} case is generated", f"write it with: {chosen.generated_by}")
    if models and not chosen.has_files:
        raise Refusal(f"{chosen.name} takes no files", "leave out the model")
    read_inputs(models)
    folder = os.path.realpath(Path() if atomic.is_stream(out) else out.parent)
    paths = [Path(os.path.relpath(m.parent.resolve() / m.name, folder)).as_posix() for m in models]
    text = new_case_file(
        case_id,
        chosen,
        named(store, Intent, intent).id
        if intent
        else blank_intent(_free(store, Intent, case_id), chosen),
        _citations(ledger, grounds, _free(store, Citation, case_id)),
        paths,
    )
    atomic.write_output(out, text.encode())
    if not atomic.is_stream(out):
        note(f"replace each {PLACEHOLDER} in it, then: svt try {shlex.quote(str(out))}")
    return out


def _free(store: Store, kind: type[Named], id_: str) -> str:
    """The id, with a number if it is taken. Otherwise the import would revise another's record."""
    ids = itertools.chain([id_], (f"{id_}-{number}" for number in itertools.count(2)))
    return next(free for free in ids if not store.find(kind(id=free).key))


def _citations(ledger: Ledger, grounds: Grounds, new_id: str) -> list[CitationInput]:
    """Those of the ledger are spelt out too, so that the author sees their words."""
    store = ledger.store
    if grounds.quote is None and (grounds.section or grounds.page):
        raise Refusal("--section and --page say where to look for --quote, and there is none")
    found = [_existing(store, id_) for id_ in grounds.citations]
    if grounds.rule:
        found.append(_of_rule(ledger, grounds.rule, grounds.document))
    if grounds.quote is not None:
        finder = passage_finder(ledger, grounds.document)
        found.append(
            _of_passage(finder.sentence(grounds.quote, grounds.page, grounds.section), new_id)
        )
    document = id_in(document_named(store, grounds.document).of) if grounds.document else None
    blank = CitationInput(id=new_id, document=document or PLACEHOLDER, quote=PLACEHOLDER)
    return list(dict.fromkeys(found)) or [blank]


def _existing(store: Store, id_: str) -> CitationInput:
    return citation_input_of(cited(store, named(store, Citation, id_).key).citation)


def _of_rule(ledger: Ledger, name: str, document: str | None) -> CitationInput:
    store, rule = ledger.store, find_rule(name, document)
    citations = (cited(store, citation.key).citation for citation in by_id(store, Citation))
    if existing := [citation for citation in citations if citation.rule == rule.name]:
        return citation_input_of(min(existing, key=lambda citation: len(citation.quote)))
    spec = PdfStore(ledger).spec(document_named(store, rule.document))
    return CitationInput(
        id=_free(store, Citation, citation_id(CitationInput(rule=rule.name))),
        document=rule.document,
        section=rule.clause,
        quote=rule_sentence(spec, rule) if spec else PLACEHOLDER,
        rule=rule.name,
    )


def _of_passage(passage: FoundPassage, new_id: str) -> CitationInput:
    hit = passage.hit
    for citation in passage.cited_by:
        if fold(citation.quote) == fold(hit.text):
            return citation_input_of(citation)
    is_known = (passage.document, passage.rule) in {(r.document, r.name) for r in catalogue()}
    return CitationInput(
        id=new_id,
        document=passage.document,
        section=hit.section,
        page=hit.page,
        quote=hit.text,
        rule=passage.rule if is_known else None,
    )
