"""The ledger as the writer of one segment saw it, rebuilt in memory for `verify`."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Sequence

from svt.ledger.segments import Segment, digest_in
from svt.records.base import Key, R, Record
from svt.records.inherited import TYPE, Inherited
from svt.records.policy import Policy
from svt.records.runs import Execution, Invocation, Setup, Verdict

_ABOUT_RUNS = (Execution, Invocation, Verdict, Setup)


class AncestorStore:
    """A `Store` that takes segments in ledger order, and shows the last one and its ancestors.

    Segments are numbered as they come, and sets of them are bitmasks. Each is stored with the
    earlier ones that are hidden from it, which in a ledger without branches is the empty set.
    """

    def __init__(self) -> None:
        self._records: dict[Key, Record] = {}
        self._held_by: dict[Key, tuple[int, ...]] = {}
        self._topics: dict[str, list[Record]] = defaultdict(list)
        self._policies: list[Record] = []
        self._lineage: dict[str, tuple[int, int]] = {}
        self._alike: dict[object, Record] = {}
        self._about_claims = 0
        self._hidden = 0
        self._numbers = itertools.count()

    @property
    def claims_in_sight(self) -> int:
        """The visible segments that affect claims. No standing changes unless this does."""
        return self._about_claims & ~self._hidden

    def enter(self, segment: Segment, records: Iterable[Record]) -> list[Record]:
        """Take in the next segment. Returns the records that none of its ancestors holds."""
        number = next(self._numbers)
        self._hidden = self._hidden_from(number, segment.header.parents)
        self._lineage[digest_in(segment.name)] = number, self._hidden
        own, new = (number,), []
        for record in records:
            key = record.key
            if key not in self._held_by:
                self._held_by[key] = own
                self._keep(record)
            elif self._shows(key):
                continue
            else:
                self._held_by[key] += own
            new.append(record)
        if not all(isinstance(record, _ABOUT_RUNS) for record in new):
            self._about_claims |= 1 << number
        return new

    def see_all(self) -> None:
        self._hidden = 0

    def _hidden_from(self, number: int, parents: Iterable[str]) -> int:
        hidden = (1 << number) - 1
        for parent, hidden_from_parent in filter(None, map(self._lineage.get, parents)):
            after_parent = -1 << (parent + 1)
            hidden &= hidden_from_parent | after_parent
        return hidden

    def _keep(self, record: Record) -> None:
        # No rule reads tool output, which is most of a ledger, so similar records share one object.
        if isinstance(record, Invocation):
            self._records[record.key] = self._alike.setdefault(record.setup, record)
        elif isinstance(record, Inherited) and not record.is_a("svt:Validation"):
            self._records[record.key] = self._alike.setdefault(tuple(record.all(TYPE)), record)
        else:
            self._records[record.key] = record
            for topic in record.topics:
                self._topics[topic].append(record)
            if isinstance(record, Policy):
                self._policies.append(record)

    def _shows(self, key: Key) -> bool:
        return any(not self._hidden >> number & 1 for number in self._held_by.get(key, ()))

    def find(self, key: Key) -> Record | None:
        return self._records.get(key) if not self._hidden or self._shows(key) else None

    def about(self, topic: str, kind: type[R]) -> Sequence[R]:
        return self._chosen(self._topics.get(topic, ()), kind)

    def every(self, kind: type[R]) -> Sequence[R]:
        return self._chosen(self._policies if kind is Policy else self._records.values(), kind)

    def _chosen(self, records: Iterable[Record], kind: type[R]) -> list[R]:
        of_kind = [record for record in records if isinstance(record, kind)]
        if self._hidden:
            return [record for record in of_kind if self._shows(record.key)]
        return of_kind
