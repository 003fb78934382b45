"""Files that records name by hash. A case's first files are in its folder; the rest are blobs."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from svt.errors import Refusal
from svt.records.answers import Answer
from svt.records.base import Key, Record, id_in, sha256
from svt.records.claims import CaseRevision, Fixture
from svt.records.ids import slug
from svt.records.runs import Invocation
from svt.records.store import Store

FIXTURES, BLOBS, TWIN = "ledger/fixtures", "ledger/blobs", "twin"


class Contents:
    def __init__(self, root: Path) -> None:
        self._root = root
        self.unwritten: dict[str, bytes] = {}
        """By digest, the files of cases that are only being tried."""

    def blob_path(self, digest: str) -> Path:
        return self._root / BLOBS / digest[:2] / digest

    def blob(self, digest: str) -> bytes:
        content = matching(self.blob_path(digest), digest)
        if content is None:
            raise Refusal(f"the blob {digest} is missing or changed", "run: svt verify")
        return content

    def first_files(self, revision: CaseRevision) -> list[tuple[Path, Fixture]]:
        """Where a revision's files are if it is the case's first."""
        folder = self.folder(revision.of)
        return [(folder / fixture.name, fixture) for fixture in revision.fixtures] + [
            (folder / TWIN / fixture.name, fixture) for fixture in revision.twin_fixtures
        ]

    def files(self, store: Store, case: Key, fixtures: Sequence[Fixture]) -> dict[str, bytes]:
        """The fixtures' bytes, checked by hash. Raises `Refusal` if one is missing or changed."""
        files = {}
        for fixture, paths in self.homes(store, case, fixtures):
            on_disk = (matching(path, fixture.sha256) for path in paths)
            content = self.unwritten.get(fixture.sha256)
            if content is None:
                content = next((data for data in on_disk if data is not None), None)
            if content is None:
                state = "changed on disk" if paths[0].exists() else "is missing"
                raise Refusal(
                    f"the fixture {self.relative(paths[0])} of test case {id_in(case)!r} {state}",
                    "restore it; to revise a case, export it, edit it and import it with --update",
                )
            files[fixture.name] = content
        return files

    def homes(
        self, store: Store, case: Key, fixtures: Sequence[Fixture]
    ) -> Iterator[tuple[Fixture, list[Path]]]:
        """Each of a case's files, with the paths at which it may be stored."""
        revisions = store.about(case, CaseRevision) if fixtures else ()
        firsts = [revision for revision in revisions if not revision.parents]
        by_digest = defaultdict(list)
        for first in firsts:
            for path, fixture in self.first_files(first):
                by_digest[fixture.sha256].append(path)
        for fixture in fixtures:
            paths = by_digest[fixture.sha256]
            # Two clones that each added the case share its folder, so one of them needs a blob.
            is_only_home = paths and len(firsts) == 1
            yield fixture, paths if is_only_home else [*paths, self.blob_path(fixture.sha256)]

    def needed_by(self, store: Store, record: Record) -> list[tuple[str, list[Path]]]:
        """Each digest that a record names, with the places where its bytes may be."""
        if isinstance(record, CaseRevision):
            if not record.parents and len(store.about(record.of, CaseRevision)) == 1:
                return [(fixture.sha256, [path]) for path, fixture in self.first_files(record)]
            homes = self.homes(store, record.of, [*record.fixtures, *record.twin_fixtures])
            return [(fixture.sha256, paths) for fixture, paths in homes]
        blobs = record.blobs if isinstance(record, Invocation | Answer) else ()
        return [(digest, [self.blob_path(digest)]) for digest in blobs]

    def relative(self, path: Path) -> str:
        return path.relative_to(self._root).as_posix()

    def folder(self, case: Key) -> Path:
        folder = self._root / FIXTURES / id_in(case)
        return folder if folder.is_dir() else self._folders_as_typed.get(id_in(case), folder)

    @cached_property
    def _folders_as_typed(self) -> dict[str, Path]:
        """sysmlv2-testing names a case's folder by its id as it was typed."""
        return {slug(path.name): path for path in (self._root / FIXTURES).glob("*")}


def matching(path: Path, digest: str) -> bytes | None:
    """The file's bytes, if they have this digest."""
    content = path.read_bytes() if path.is_file() else None
    return content if content is not None and sha256(content) == digest else None
