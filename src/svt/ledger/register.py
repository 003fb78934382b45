"""`sources/sources.ttl`: the documents and citations as they stand, for people to read.

Each statement has a line of its own, so that git's union merge always leaves valid Turtle.
"""

from collections.abc import Iterable

from svt.ledger import turtle
from svt.ledger.terms import PREFIXES, reference
from svt.records.base import Revision
from svt.records.sources import Citation, CitationRevision, Document

PATH = "sources/sources.ttl"
_NOTICE = (
    "# svt writes this file from the ledger. To change it, use svt document and svt citation.\n"
)


def described(revision: Revision) -> dict[str, list[str]]:
    """A revision's statements, without its type and provenance."""
    stated = turtle.statements_of(revision)
    return {p: objects for p, objects in stated.items() if p != "a" and not p.startswith("prov:")}


def entry(revision: Revision) -> str:
    rdf_type = Citation.TYPE if isinstance(revision, CitationRevision) else Document.TYPE
    stated = {"a": [rdf_type], **described(revision)}
    return "".join(f"{reference(revision.of)} {p} {o} .\n" for p in stated for o in stated[p])


def text_of(entries: Iterable[str]) -> str:
    return "\n".join([_NOTICE + PREFIXES, *entries])
