"""Verify the files other than segments: fixtures, blobs, the register and leftovers."""

import contextlib
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from svt.ledger import layout, register, segments
from svt.ledger.contents import BLOBS, FIXTURES, Contents, matching
from svt.ledger.faults import WARNING, Fault
from svt.ledger.terms import parsed
from svt.records.base import Key, Revision, id_in
from svt.records.claims import CaseRevision, IntentRevision
from svt.records.policy import Policy, adopted
from svt.records.sources import CitationRevision, DocumentRevision
from svt.records.store import Store, current, rivals


def faults_around(
    root: Path, source: segments.Source, inherited: Sequence[str], store: Store
) -> Iterator[Fault]:
    revisions = store.every(Revision)
    cases = [revision for revision in revisions if isinstance(revision, CaseRevision)]
    yield from _fixtures(root, store, cases)
    yield from _strays(root)
    yield from _rivals(store, revisions)
    for policy in set(store.every(Policy)) - set(adopted(store).values()):
        yield Fault("PolicyRule", policy.iri, "not in force: it lacks approvals", WARNING)
    if isinstance(source, segments.Folder):
        old = OldStatements(source, inherited)
        yield from _register(root, store, revisions, old)
        yield from _leftovers(root, old)


def _fixtures(root: Path, store: Store, cases: Sequence[CaseRevision]) -> Iterator[Fault]:
    contents = Contents(root)
    named = set()
    for revision in cases:
        for digest, homes in contents.needed_by(store, revision):
            named.update(homes)
            if all(matching(path, digest) is None for path in homes):
                state = "its bytes were changed" if homes[0].exists() else "it is missing"
                message = f"{state}: test case {id_in(revision.of)} names the SHA-256 {digest}"
                yield Fault("FixtureRule", contents.relative(homes[0]), message)
    for path in sorted(set((root / FIXTURES).rglob("[!.]*")) - named):
        if not path.is_dir():
            message = "no test case names this file, so no tool sees it"
            yield Fault("FixtureRule", contents.relative(path), message, WARNING)


def _strays(root: Path) -> Iterator[Fault]:
    folder = root / segments.FOLDER
    for name in sorted(os.listdir(folder) if folder.is_dir() else ()):  # noqa: PTH208
        if not (name.endswith(".ttl") or name.startswith(".")):
            yield Fault("SegmentRule", segments.path_of(name), "a foreign file: not a segment")
    for path in sorted((root / BLOBS).glob("*/[!.]*")):
        if matching(path, path.name) is None:
            place = path.relative_to(root).as_posix()
            yield Fault("BlobRule", place, "its bytes do not match the hash in its name")


def _rivals(store: Store, revisions: Sequence[Revision]) -> Iterator[Fault]:
    parts = (CaseRevision, IntentRevision, CitationRevision, DocumentRevision)
    for of, kind in {r.of: type(r) for r in revisions if isinstance(r, parts)}.items():
        if tips := rivals(store, of, kind):
            message = (
                f"{of} has {len(tips)} rival revisions; no claim built on it can run until one"
                " is chosen with: svt testcase choose"
            )
            yield Fault("RivalRevisionRule", tips[0].iri, message, WARNING)


class OldStatements:
    """The inherited statements, read only if something has to be looked up in them."""

    def __init__(self, source: segments.Source, names: Sequence[str]) -> None:
        self._source, self._names = source, names

    def lacking(self, triples: set[Any]) -> set[Any]:
        for name in self._names:
            if triples:
                # A segment that is not Turtle states nothing, and `verify` reports it by itself.
                with contextlib.suppress(SyntaxError):
                    triples = triples.difference(parsed(self._source.read(name)))
        return triples


def _statements(root: Path, path: Path) -> set[Any] | Fault:
    try:
        return set(parsed(path.read_bytes().removeprefix(b"\xef\xbb\xbf")))
    except SyntaxError as error:
        name = path.relative_to(root).as_posix()
        return Fault("TurtleRule", name, f"it is not Turtle: {error.msg}")


def _register(
    root: Path, store: Store, revisions: Sequence[Revision], old: OldStatements
) -> Iterator[Fault]:
    sources = [r for r in revisions if isinstance(r, CitationRevision | DocumentRevision)]
    kinds: dict[Key, type[Revision]] = {source.of: type(source) for source in sources}
    expected = register.text_of(register.entry(current(store, k, kinds[k])) for k in sorted(kinds))
    path = root / register.PATH
    if path.read_bytes() == expected.encode() if path.is_file() else not sources:
        return
    present = _statements(root, path) if path.is_file() else set()
    if isinstance(present, Fault):
        yield present
        return
    ever = parsed(register.text_of(map(register.entry, sources)))
    if foreign := sorted(map(str, old.lacking(present.difference(ever)))):
        message = f"it states what the ledger does not: {foreign[0][:300]}"
        yield Fault("RegisterRule", register.PATH, message)
    elif present != set(parsed(expected)):
        yield Fault("RegisterRule", register.PATH, "out of date; the next write renews it", WARNING)


def _leftovers(root: Path, old: OldStatements) -> Iterator[Fault]:
    for path in layout.legacy_files(root):
        name, present = path.relative_to(root).as_posix(), _statements(root, path)
        if isinstance(present, Fault):
            yield present
        elif old.lacking(present):
            yield Fault("SegmentRule", name, "a foreign file: it states what no segment holds")
        else:
            yield Fault("SegmentRule", name, "already adopted; svt migrate removes it", WARNING)
