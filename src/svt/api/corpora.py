"""The use case that imports a public test corpus."""

from pathlib import Path

from svt.api.shapes import Data
from svt.claims.authoring import authoring
from svt.corpora import examples, xpect
from svt.corpora.drafts import add_drafts
from svt.ledger.ledger import Ledger
from svt.messages import note
from svt.text import plural

READERS = {"xpect": xpect.read, "examples": examples.read}


def import_corpus(ledger: Ledger, kind: str, folder: Path) -> Data:
    ledger.require_writable()
    found = READERS[kind](folder)
    with authoring(ledger, "corpus") as author:
        added, present, skipped = add_drafts(author, found, kind)
    note(
        f"{plural(len(added), 'draft')} added, {len(present)} already there, {len(skipped)} skipped"
    )
    foreign = sum(case.origin in found.foreign for case in found.cases)
    if foreign < len(found.cases):
        note(f"{found.name}, by {found.credit}; licence: {found.licence}")
    if foreign:
        note(f"no author is recorded for {plural(foreign, 'case')} from outside the public corpus")
    note(f"try them: svt try --category {kind}")
    reasons = [{"path": path, "reason": reason} for path, reason in skipped]
    return {"added": added, "present": present, "skipped": reasons}
