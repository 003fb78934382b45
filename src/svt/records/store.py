"""Record look-up, over the index, a segment's ancestors, or a draft that is not yet written."""

import difflib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Protocol, TypeVar

from svt.errors import CheckFailed, Refusal
from svt.records.base import Key, Named, R, Record, Revision
from svt.records.ids import checked_id

V = TypeVar("V", bound=Revision)
N = TypeVar("N", bound=Named)


class Store(Protocol):
    """Lists come in ledger order: no record before one that it was written after."""

    def find(self, key: Key) -> Record | None: ...

    def about(self, topic: str, kind: type[R]) -> Sequence[R]:
        """The records of a kind, or a subkind, that are filed under a topic."""

    def every(self, kind: type[R]) -> Sequence[R]: ...


class Draft:
    """Records on top of a store, as it would be once they were written."""

    def __init__(self, base: Store | None = None, records: Iterable[Record] = ()) -> None:
        self._base = base
        self._added: dict[Key, Record] = {}
        self._topics: dict[str, list[Record]] = defaultdict(list)
        self.contents: dict[str, bytes] = {}
        """The bytes of the files that the records name, by SHA-256."""
        self.add(*records)

    @property
    def records(self) -> list[Record]:
        """The records that the base lacks."""
        return list(self._added.values())

    def add(self, *records: Record) -> None:
        for record in records:
            if self.find(record.key) is None:
                self._added[record.key] = record
                for topic in record.topics:
                    self._topics[topic].append(record)

    def find(self, key: Key) -> Record | None:
        return self._added.get(key) or (self._base.find(key) if self._base else None)

    def about(self, topic: str, kind: type[R]) -> Sequence[R]:
        added = [record for record in self._topics.get(topic, ()) if isinstance(record, kind)]
        return [*self._base.about(topic, kind), *added] if self._base else added

    def every(self, kind: type[R]) -> Sequence[R]:
        added = [record for record in self._added.values() if isinstance(record, kind)]
        return [*self._base.every(kind), *added] if self._base else added


def get(store: Store, key: Key, kind: type[R]) -> R:
    """A record that another links to. Only a damaged ledger lacks it."""
    record = store.find(key)
    if not isinstance(record, kind):
        raise CheckFailed(f"the ledger links to {key}, but does not hold it", "run: svt verify")
    return record


def named(store: Store, kind: type[N], text: str) -> N:
    """Look up a record by the id that a user typed. A refusal suggests the nearest ids."""
    wanted = kind(id=checked_id(text, kind.NOUN))
    if store.find(wanted.key):
        return wanted
    near = difflib.get_close_matches(wanted.id, [record.id for record in store.every(kind)])
    hint = f"did you mean {' or '.join(near)}?" if near else None
    raise Refusal(f"unknown {kind.NOUN} {text!r}", hint)


def tips(store: Store, of: Key, kind: type[V]) -> list[V]:
    """The revisions that nothing has replaced. A merge can leave more than one."""
    revisions = [revision for revision in store.about(of, kind) if revision.of == of]
    replaced = {parent for revision in revisions for parent in revision.parents}
    return [revision for revision in revisions if revision.key not in replaced]


def current(store: Store, of: Key, kind: type[V]) -> V:
    """The newest revision; of rivals, the last in ledger order."""
    latest = tips(store, of, kind)
    if not latest:
        raise CheckFailed(f"the ledger names {of}, but says nothing of it", "run: svt verify")
    return latest[-1]


def rivals(store: Store, of: Key, kind: type[V]) -> list[V]:
    """The tips, if they disagree."""
    latest = tips(store, of, kind)
    return (
        latest if any(not latest[0].says_the_same_as(revision) for revision in latest[1:]) else []
    )


def revise(draft: Draft, revision: V) -> V:
    """Make `revision` the current one, unless the current one already says the same."""
    latest = tips(draft, revision.of, type(revision))
    if latest and all(revision.says_the_same_as(tip) for tip in latest):
        return latest[-1]
    revision = revision.but(parents=tuple(tip.key for tip in latest))
    draft.add(revision)
    return revision


def by_id(store: Store, kind: type[N]) -> list[N]:
    return sorted(store.every(kind), key=lambda record: record.id)
