"""The ledger as the writer of one segment saw it, rebuilt in memory for `verify`."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from svt.ledger.segments import Segment, digest_in
from svt.records.base import Key, R, Record
from svt.records.inherited import TYPE, Inherited
from svt.records.policy import Policy
from svt.records.runs import Execution, Invocation, Setup, Verdict


class AncestorStore:
    """A `Store` that takes segments in ledger order, and shows the last one and its ancestors.

    Sets of segments are bitmasks.
    """

    def __init__(self) -> None:
        self._records: dict[Key, Record] = {}
        self._held_by: dict[Key, int] = {}
        self._topics: dict[str, list[Record]] = defaultdict(list)
        self._policies: list[Record] = []
        self._lineage: dict[str, int] = {}
        self._alike: dict[object, Record] = {}
        self._about_claims = 0
        self._visible = 0
        self._sees_all = True

    @property
    def claims_in_sight(self) -> int:
        """The visible segments that affect claims. No standing changes unless this does."""
        return self._visible & self._about_claims

    def enter(self, segment: Segment, records: Iterable[Record]) -> list[Record]:
        """Take in the next segment. Returns the records that none of its ancestors holds."""
        own = 1 << len(self._lineage)
        self._visible = own
        for parent in segment.header.parents:
            self._visible |= self._lineage.get(parent, 0)
        self._lineage[digest_in(segment.name)] = self._visible
        self._sees_all = self._visible == 2 * own - 1
        new = []
        for record in records:
            key = record.key
            if key not in self._held_by:
                self._held_by[key] = own
                self._keep(record)
            elif self._held_by[key] & self._visible:
                continue
            else:
                self._held_by[key] |= own
            new.append(record)
        if not all(isinstance(record, Execution | Invocation | Verdict | Setup) for record in new):
            self._about_claims |= own
        return new

    def see_all(self) -> None:
        self._sees_all = True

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
        return self._sees_all or bool(self._held_by.get(key, 0) & self._visible)

    def find(self, key: Key) -> Record | None:
        return self._records.get(key) if self._sees_all or self._shows(key) else None

    def about(self, topic: str, kind: type[R]) -> Sequence[R]:
        return self._chosen(self._topics.get(topic, ()), kind)

    def every(self, kind: type[R]) -> Sequence[R]:
        return self._chosen(self._policies if kind is Policy else self._records.values(), kind)

    def _chosen(self, records: Iterable[Record], kind: type[R]) -> list[R]:
        of_kind = [record for record in records if isinstance(record, kind)]
        return (
            of_kind if self._sees_all else [record for record in of_kind if self._shows(record.key)]
        )
