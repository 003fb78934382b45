"""Segments: the immutable files of a ledger, and the hash DAG that they form."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, NamedTuple, Protocol

from svt.errors import Refusal
from svt.ledger import turtle
from svt.ledger.faults import Fault
from svt.ledger.terms import PREFIXES
from svt.records.base import Form, Record, Term, Time, record, sha256

FORMAT, INHERITED_FORMAT = 1, 0
FOLDER = "ledger/records"

_SMALL_BYTES, _MAX_KEPT_BYTES = 2**15, 2**26
_NAME = re.compile(r"\d{8}T\d{6}Z-[a-z]+-[0-9a-f]{64}\.ttl")
_STATED_FORMAT = re.compile(rb'\n    svtx:formatVersion "?(\d{1,9})\b')


@record("segment", "svtx:Segment")
class Header(Record):
    """The first record of every segment."""

    format: Annotated[int, Term("svtx:formatVersion", Form.INTEGER)]
    ledger: Annotated[str, Term("svtx:ledgerId")]
    parents: Annotated[tuple[str, ...], Term("svtx:follows")] = ()
    """The SHA-256 of each segment that nothing followed when this one was written."""
    time: Time


@dataclass(frozen=True)
class Segment:
    name: str
    header: Header
    header_block: str
    blocks: Sequence[str]

    def read(self, block: str) -> Record:
        """Raises ValueError."""
        return read_block(block, inherited=self.header.format == INHERITED_FORMAT)


def read_block(block: str, *, inherited: bool) -> Record:
    if not inherited:
        return turtle.read(block)
    from svt.ledger.statements import read_inherited

    return read_inherited(block)


def digest_in(name: str) -> str:
    return name[-68:-4]


def path_of(name: str) -> str:
    return f"{FOLDER}/{name}"


def compose(kind: str, header: Header, blocks: Iterable[str]) -> tuple[str, bytes]:
    """A segment's name and bytes."""
    body = "\n\n".join([turtle.write(header), *sorted(blocks)])
    content = f"{PREFIXES}\n{body}\n".encode()
    stamp = re.sub(r"\D", "", header.time)
    return f"{stamp[:8]}T{stamp[8:14]}Z-{kind}-{sha256(content)}.ttl", content


def parse(name: str, content: bytes) -> Segment:
    """Raises ValueError unless the file is a segment whose bytes match the hash in its name."""
    intact = sha256(content) == digest_in(name)
    stated = _STATED_FORMAT.search(content)
    if intact and stated and int(stated[1]) > FORMAT:
        raise Refusal(
            f"{path_of(name)} is in ledger format {int(stated[1])}, newer than this svt's {FORMAT}",
            "upgrade svt to read this ledger",
        )
    if not _NAME.fullmatch(name):
        raise ValueError("a foreign file: it is not named as a segment is")
    if not intact:
        raise ValueError(f"its bytes do not match the hash in its name: {_damage(name, content)}")
    start, *blocks = content.decode().removesuffix("\n").split("\n\n")
    header = turtle.read(blocks[0]) if blocks else None
    if start + "\n" != PREFIXES or not isinstance(header, Header):
        raise ValueError("it does not start with the prefixes and header of a segment")
    return Segment(name, header, blocks[0], blocks[1:])


def _damage(name: str, content: bytes) -> str:
    if sha256(content.replace(b"\r\n", b"\n")) == digest_in(name):
        return "its line ends were changed (is .gitattributes missing?)"
    ends_cleanly = content.endswith(b" .\n")
    return "it was edited or truncated" if ends_cleanly else "it is truncated or edited"


class Source(Protocol):
    """Where segments are kept."""

    def names(self) -> list[str]: ...

    def stamp(self, name: str) -> str:
        """A text that changes whenever the file may have."""

    def read(self, name: str) -> bytes: ...


class Folder:
    """It joins paths as text: over thousands of small files, `Path` costs more than the disk."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._prefix = f"{path}{os.sep}"

    def names(self) -> list[str]:
        names = os.listdir(self._path) if self._path.is_dir() else []  # noqa: PTH208
        return [name for name in names if name.endswith(".ttl") and name[0] != "."]

    def stamp(self, name: str) -> str:
        status = os.stat(self._prefix + name)  # noqa: PTH116
        return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"

    def read(self, name: str) -> bytes:
        with open(self._prefix + name, "rb", buffering=0) as file:  # noqa: PTH123
            return file.read()


@dataclass(frozen=True)
class Unwritten:
    """Segments in memory."""

    contents: Mapping[str, bytes]

    def names(self) -> list[str]:
        return list(self.contents)

    def stamp(self, name: str) -> str:
        return ""

    def read(self, name: str) -> bytes:
        return self.contents[name]


class SegmentReader:
    """Parses segments, each first for its header and later for its records.

    Small ones are kept in between, since most of their cost is in opening and parsing them.
    """

    def __init__(self, source: Source) -> None:
        self._source = source
        self._kept: dict[str, Segment] = {}
        self._room = _MAX_KEPT_BYTES

    def header(self, name: str) -> Header:
        """Raises ValueError, as `parse` does."""
        content = self._source.read(name)
        segment = parse(name, content)
        if len(content) < min(_SMALL_BYTES, self._room):
            self._kept[name] = segment
            self._room -= len(content)
        return segment.header

    def segment(self, name: str) -> Segment:
        return self._kept.pop(name, None) or parse(name, self._source.read(name))


class Arrangement(NamedTuple):
    order: list[tuple[int, str]]
    """Depth and name, in ledger order: ancestors first, and never by the clock alone."""
    faults: list[Fault]


def arrange(
    reader: SegmentReader,
    names: Iterable[str],
    known_depth: Callable[[str], int | None] = lambda digest: None,
    ledger: str | None = None,
) -> Arrangement:
    """Put segments in order, after the earlier ones whose depth is known by their digest."""
    headers: dict[str, Header] = {}
    faults = []
    damaged = set()
    for name in sorted(names):
        try:
            headers[name] = reader.header(name)
        except ValueError as error:
            faults.append(Fault("SegmentRule", path_of(name), str(error)))
            damaged.add(digest_in(name))

    if headers and ledger is None:
        ledger = Counter(header.ledger for header in headers.values()).most_common(1)[0][0]
    present = {digest_in(name) for name in headers}
    depths: dict[str, int] = {}
    waiting: dict[str, int] = {}
    children = defaultdict(list)
    for name, header in headers.items():
        if header.ledger != ledger:
            message = "a foreign segment: it belongs to another ledger"
            faults.append(Fault("SegmentRule", path_of(name), message))
        waiting[name] = 0
        for parent in header.parents:
            if parent in present:
                children[parent].append(name)
                waiting[name] += 1
            elif depth := known_depth(parent):
                depths[parent] = depth
            elif parent not in damaged and header.ledger == ledger:
                message = f"it follows the segment {parent}, which is missing"
                faults.append(Fault("SegmentRule", path_of(name), message))

    order = []
    ready = [name for name, count in waiting.items() if not count]
    for name in ready:
        depth = 1 + max((depths.get(parent, 0) for parent in headers[name].parents), default=0)
        depths[digest_in(name)] = depth
        order.append((depth, name))
        for child in children.pop(digest_in(name), ()):
            waiting[child] -= 1
            if not waiting[child]:
                ready.append(child)
    return Arrangement(sorted(order), faults)


def in_order(records: Iterable[Record]) -> list[Record]:
    """The order of the records within one segment."""
    return sorted(records, key=lambda item: (getattr(item, "time", ""), item.key))
