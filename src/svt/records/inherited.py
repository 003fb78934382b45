"""Statements inherited from a sysmlv2-testing ledger, and the records that adopt them."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated

from svt.records.base import Key, Record, instant, link, record
from svt.records.review import ClaimDigest
from svt.records.store import Store, get

TYPE = "rdf:type"


@dataclass(frozen=True, kw_only=True)
class Inherited(Record):
    """One subject's statements in a format-0 segment: plain values, by predicate.

    A subject such as a test case also has a record of ours, so these keys have their own prefix.
    """

    KIND = "inherited"
    TYPE = "inherited"

    subject: Key
    values: Mapping[str, list[str]]

    @property
    def topics(self) -> tuple[str, ...]:
        return (*self.all("earl:test"), *self.all("svt:concernsRun"))

    def local_name(self) -> str:
        return self.subject

    def all(self, predicate: str) -> list[str]:
        return self.values.get(predicate, [])

    def one(self, predicate: str) -> str | None:
        return min(self.all(predicate), default=None)

    def __getitem__(self, predicate: str) -> str:
        return self.one(predicate) or ""

    def is_a(self, rdf_type: str) -> bool:
        return rdf_type in self.all(TYPE)

    @property
    def time(self) -> str:
        return as_instant(self["prov:startedAtTime"])


def as_instant(text: str) -> str:
    try:
        return instant(datetime.fromisoformat(text))
    except (ValueError, OverflowError):
        return text


def inherited_key(subject: Key) -> Key:
    return f"{Inherited.KIND}-{subject}"


def inherited(store: Store, subject: Key) -> Inherited:
    return get(store, inherited_key(subject), Inherited)


@record("adoption", "svtx:Adoption")
class Adoption(Record):
    """Binds to a claim digest the inherited runs whose inputs and expectation agree with it."""

    case: Annotated[Key, link("svtx:concernsCase")]
    digest: ClaimDigest
    runs: Annotated[tuple[Key, ...], link("svtx:adoptsRun")] = ()

    @property
    def topics(self) -> tuple[str, ...]:
        return (self.case,)
