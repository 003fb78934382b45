"""Checking a whole ledger from its files alone. The index is never consulted."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from svt.ledger import gate, segments, shapes, verify_files
from svt.ledger.ancestors import AncestorStore
from svt.ledger.contents import Contents, matching
from svt.ledger.faults import Fault
from svt.progress import Progress
from svt.records.answers import Answer
from svt.records.base import ID_NAMESPACE, Key, Record
from svt.records.inherited import Inherited, inherited_key
from svt.records.rules import Rules
from svt.records.runs import Invocation
from svt.waiting import result_of

_BATCH = 3000
_BATCHES_IN_FLIGHT = 2


def verify(
    root: Path, source: segments.Source, engine: shapes.Engine, progress: Progress
) -> list[Fault]:
    """Every fault and warning, each with the file that it is in."""
    reader, ancestors, contents = segments.SegmentReader(source), AncestorStore(), Contents(root)
    with ThreadPoolExecutor(1) as pool:
        # The engine compiles its shapes while the segments are put in order.
        pool.submit(engine, shapes.Batch([]))
        order, faults = segments.arrange(reader, source.names())
        names = [name for _, name in order]
        validator = _Validator(engine, pool)
        inherited: dict[str, set[str]] = {}
        rules, claims_in_sight = Rules(ancestors), 0
        for done, name in enumerate(names, 1):
            segment = reader.segment(name)
            records, unreadable = _read(segment)
            faults += unreadable
            new = ancestors.enter(segment, segments.in_order(records))
            if segment.header.format == segments.INHERITED_FORMAT:
                inherited[name] = _possible_links(records)
                validator.add(name, [segment.header_block])
                continue
            if ancestors.claims_in_sight != claims_in_sight:
                rules, claims_in_sight = Rules(ancestors), ancestors.claims_in_sight
            validator.add(name, [segment.header_block, *segment.blocks])
            validator.stubs |= gate.stubs_for(ancestors, records, present=validator.stubs)
            for record in new:
                for fault in gate.broken_rules(ancestors, rules, record):
                    faults.append(_in(name, fault))
                if isinstance(record, Invocation | Answer):
                    faults += _lost_blobs(contents, record)
            progress("verifying", done, len(names))
        validator.flush()

        ancestors.see_all()
        for done, (name, links) in enumerate(inherited.items(), 1):
            validator.add(name, reader.segment(name).blocks)
            validator.stubs |= _inherited_stubs(ancestors, links)
            validator.flush(inherited=True)
            progress("verifying inherited statements", done, len(inherited))
        around: list[Fault] = []
        # What a damaged segment held is unknown, so its files and citations would look foreign.
        if not any(fault.rule == "SegmentRule" for fault in faults):
            around += verify_files.faults_around(root, source, list(inherited), ancestors)
        faults += [*validator.faults(), *around]
    return list(dict.fromkeys(faults))


def _read(segment: segments.Segment) -> tuple[list[Record], list[Fault]]:
    records, faults = [], []
    path = segments.path_of(segment.name)
    for block in segment.blocks:
        try:
            records.append(segment.read(block))
        except ValueError as error:
            faults.append(Fault("RecordRule", path, str(error)))
    if segment.header.format == segments.INHERITED_FORMAT and segment.header.parents:
        faults.append(Fault("SegmentRule", path, "inherited statements may only start a ledger"))
    return records, faults


def _in(name: str, fault: Fault) -> Fault:
    return fault._replace(message=f"{fault.message} (in {segments.path_of(name)})")


def _lost_blobs(contents: Contents, record: Invocation | Answer) -> Iterator[Fault]:
    for digest in record.blobs:
        if matching(path := contents.blob_path(digest), digest) is None:
            state = "its bytes were changed" if path.exists() else "it is missing"
            yield Fault("BlobRule", contents.relative(path), f"{state}; {record.key} names it")


def _possible_links(records: Iterable[Record]) -> set[str]:
    """An inherited value may be text or a link. No IRI holds a space, and most output does."""
    stated = (record.values.values() for record in records if isinstance(record, Inherited))
    return {value for lists in stated for values in lists for value in values if " " not in value}


def _inherited_stubs(ancestors: AncestorStore, links: Iterable[Key]) -> dict[Key, str]:
    targets = ((key, ancestors.find(inherited_key(key))) for key in links)
    return {key: shapes.stub(key, target) for key, target in targets if target}


class _Validator:
    """Gathers small segments into batches, and validates each while the next is being read."""

    def __init__(self, engine: shapes.Engine, pool: ThreadPoolExecutor) -> None:
        self._engine = engine
        self._pool = pool
        self._pending: list[Future[list[Fault]]] = []
        self._blocks: dict[str, Sequence[str]] = {}
        self._size = 0
        self.stubs: dict[Key, str] = {}
        """Those of the batch that was last added to."""

    def add(self, name: str, blocks: Sequence[str]) -> None:
        if self._size >= _BATCH:
            self.flush()
        self._blocks[name] = blocks
        self._size += len(blocks)

    def flush(self, *, inherited: bool = False) -> None:
        if len(self._pending) >= _BATCHES_IN_FLIGHT:
            result_of(self._pending[-_BATCHES_IN_FLIGHT])
        if self._blocks:
            stubs = list(self.stubs.values())
            self._pending.append(self._pool.submit(self._check, self._blocks, stubs, inherited))
        self._blocks, self.stubs, self._size = {}, {}, 0

    def faults(self) -> list[Fault]:
        return [fault for future in self._pending for fault in result_of(future)]

    def _check(
        self, blocks: Mapping[str, Sequence[str]], stubs: Sequence[str], inherited: bool
    ) -> list[Fault]:
        try:
            batch = shapes.Batch([b for block in blocks.values() for b in block], stubs, inherited)
            faults = self._engine(batch)
        except SyntaxError as error:
            if len(blocks) > 1:
                singles = ({name: blocks[name]} for name in blocks)
                return [f for single in singles for f in self._check(single, stubs, inherited)]
            (name,) = blocks
            return [Fault("TurtleRule", segments.path_of(name), f"it is not Turtle: {error.msg}")]
        if not faults:
            return []
        homes = {
            block.partition("\n")[0].strip("<>").replace("svtid:", ID_NAMESPACE, 1): name
            for name, texts in blocks.items()
            for block in texts
        }
        return [_in(homes[f.focus], f) if f.focus in homes else f for f in faults]
