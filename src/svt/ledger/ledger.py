"""A ledger: read through its index, and written in one way only."""

import contextlib
import os
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from svt import atomic
from svt.errors import Refusal
from svt.ledger import database, gate, layout, register, segments, turtle
from svt.ledger.contents import Contents, matching
from svt.ledger.faults import Fault, Violations
from svt.ledger.index import Index
from svt.ledger.summaries import Summary
from svt.progress import Progress, quietly
from svt.records.base import Key, id_in, now, sha256
from svt.records.claims import CaseRevision, Claim, Fixture
from svt.records.store import Draft

if TYPE_CHECKING:
    from filelock import BaseFileLock

UNNAMED = "0" * 32
"""The id of a ledger that began without `init`. Its clones must agree on one."""


class Ledger:
    """The ledger under `root`. `state` is where its caches and trials go."""

    def __init__(
        self, root: Path, progress: Progress = quietly, *, state: Path | None = None
    ) -> None:
        self.root = root
        self.state = state or root / layout.STATE
        self.contents = Contents(root)
        self.progress = progress
        self.is_unmigrated = layout.is_unmigrated(root)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if "store" in vars(self):
            self.store.close()

    @cached_property
    def source(self) -> segments.Source:
        """An unmigrated ledger is read as the segments that `migrate` would write."""
        if not self.is_unmigrated:
            return segments.Folder(self.root / segments.FOLDER)
        from svt.ledger.adoption import adopt

        return segments.Unwritten(adopt(self.root, self.progress).segments)

    @cached_property
    def store(self) -> Index:
        path = None if self.is_unmigrated else self._index_path()
        return Index(self.source, path, self.progress)

    def _index_path(self) -> Path:
        return self.state / "index.sqlite"

    def files_of(self, claim: Claim, *, twin: bool = False) -> dict[str, bytes]:
        """A claim's model, or those files of its twin that differ."""
        fixtures = claim.case.twin_fixtures if twin else claim.case.fixtures
        return self.contents.files(self.store, claim.key, fixtures)

    def damage_to(self, summary: Summary) -> Refusal | None:
        """The error to raise if a claim's files are missing or changed on disk."""
        folder = self.contents.folder(summary.key)
        fixtures = list(map(Fixture.parse, filter(None, summary.fixtures.split("\n"))))
        # Most files are in their case's folder, where no record has to be read to find them.
        elsewhere = [f for f in fixtures if matching(folder / f.name, f.sha256) is None]
        try:
            self.contents.files(self.store, summary.key, elsewhere)
        except Refusal as refusal:
            return refusal
        return None

    @cached_property
    def _lock(self) -> "BaseFileLock":
        from filelock import FileLock

        database.make_private_folder(self.state)
        return FileLock(self.state / "write.lock")

    def locked(self) -> contextlib.AbstractContextManager[object]:
        return self._lock

    def require_writable(self) -> None:
        if self.is_unmigrated:
            raise Refusal(
                "this is a sysmlv2-testing ledger, which svt reads but does not write",
                "adopt it first: svt migrate (see what would change with --dry-run)",
            )

    @contextlib.contextmanager
    def writing(self, kind: str, *, ledger_id: str = UNNAMED) -> Iterator[Draft]:
        """The one write path. What is added to the draft becomes one segment, or nothing does.

        The lock is held throughout, so what is read from the draft stays true until the write.
        """
        self.require_writable()
        with self.locked():
            self.store.recheck()
            draft = Draft(self.store)
            yield draft
            if draft.records:
                self._append(kind, draft, self.store.ledger_id() or ledger_id)
            # The records are safe by now. `verify` reports a stale register.
            with contextlib.suppress(OSError):
                self.renew_register()

    def restore(self, case: Key, content: bytes) -> Path:
        """Restore a file that a case's records name. No record changes, so it skips the gate."""
        digest = sha256(content)
        with self.locked():
            revisions = self.store.about(case, CaseRevision)
            needs = (n for r in revisions for n in self.contents.needed_by(self.store, r))
            homes = next((paths for needed, paths in needs if needed == digest), None)
            if homes is None:
                raise Refusal(
                    f"no revision of {id_in(case)!r} has a file with the SHA-256 {digest}"
                )
            if matching(homes[-1], digest) is None:
                self._set_aside(homes[-1])
                atomic.write(homes[-1], content, self.state)
        return homes[-1]

    def renew_register(self) -> None:
        entries = self.store.rows("select entry from register order by key")
        content = register.text_of(entry for (entry,) in entries).encode()
        path = self.root / register.PATH
        if not path.is_file() or path.read_bytes() != content:
            atomic.write(path, content, self.state)

    def _append(self, kind: str, draft: Draft, ledger_id: str) -> None:
        heads = tuple(self.store.heads())
        header = segments.Header(
            format=segments.FORMAT, ledger=ledger_id, parents=heads, time=now()
        )
        records = [header, *draft.records]
        blocks = [turtle.write(record) for record in records]
        faults = gate.faults_in(draft, records, blocks, self.progress)
        files = {} if faults else self._missing_files(draft, faults)
        if faults:
            raise Violations("the write was refused, and nothing was written", faults)

        name, content = segments.compose(kind, header, blocks[1:])
        segment = self.root / segments.path_of(name)
        try:
            # A kill between these leaves files that no record names, which is harmless.
            for done, (path, data) in enumerate(files.items(), 1):
                self._set_aside(path)
                atomic.write(path, data, self.state)
                self.progress("writing files", done, len(files))
            atomic.write(segment, content, self.state)
        except BaseException:
            if not segment.exists():
                self._remove(list(files))
            raise
        self.store.add_written(name)

    def _missing_files(self, draft: Draft, faults: list[Fault]) -> dict[Path, bytes]:
        files = {}
        for record in draft.records:
            for digest, homes in self.contents.needed_by(draft, record):
                if all(matching(path, digest) is None for path in homes):
                    content = draft.contents.get(digest)
                    if content is None or sha256(content) != digest:
                        message = f"it names the file {digest}, whose bytes are not at hand"
                        faults.append(Fault("ContentRule", record.iri, message))
                    else:
                        files[homes[-1]] = content
        return files

    def _set_aside(self, path: Path) -> None:
        """A file that is in the way may be all that is left of someone's work."""
        if path.is_file():
            backup = self.state / "set-aside" / f"{os.urandom(4).hex()}-{path.name}"
            backup.parent.mkdir(exist_ok=True)
            path.replace(backup)

    def _remove(self, paths: list[Path]) -> None:
        for path in paths:
            with contextlib.suppress(OSError):
                path.unlink(missing_ok=True)
                for folder in path.parents:
                    if folder == self.root / "ledger":
                        break
                    folder.rmdir()
