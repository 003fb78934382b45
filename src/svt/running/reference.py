"""Loads what methods need: the errata, the witness models, the metamodel and the library.

The last two come from the pinned package that `toolchain/` marks, and never enter a repository.
"""

import functools
import io
import json
import time
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from svt import atomic, plainyaml
from svt.errors import Refusal, SvtError
from svt.messages import note
from svt.methods.reference import Models, Unavailable
from svt.methods.values.units import PACKAGES, UnitTable
from svt.ocl.errata import Repair
from svt.records.base import sha256
from svt.records.store import Draft
from svt.resources import shipped
from svt.running.session import ToolSession
from svt.running.targets import ToolSelection, targets_for, with_builds
from svt.toolchain import cache, catalogue
from svt_adapters.model.elements import Unreadable
from svt_adapters.model.tokens import decode, scan
from svt_adapters.protocol import EXPORT_LIBRARY, Exported, Request

if TYPE_CHECKING:
    from svt.ocl.library import LibraryExport
    from svt.ocl.oracle import Oracle

_EXPORT_LIMIT = 1800.0
# Raise it when the library is exported or packed differently.
_CACHE_FORMAT = 3
_SECONDS_BETWEEN_TRIES = 300
_INDEX = "index.json"
T = TypeVar("T")


class ShippedReference:
    """The `Reference` of `svt.methods`. Each part is loaded once, when it is first needed."""

    def __init__(self, offline: bool) -> None:
        self._offline = offline
        self._source, self._pin = next(
            (name, entry["metamodel"])
            for name, entry in catalogue.entries().items()
            if "metamodel" in entry
        )
        self._package = catalogue.package_for(self._source, self._pin["release"])
        self._failure: Unavailable | None = None
        self._retry_at = 0.0
        self.oracle = functools.cache(self._new_oracle)
        self.units = functools.cache(self._new_units)

    @functools.cached_property
    def witnesses(self) -> Models:
        paths = sorted(shipped("sources", "witnesses").glob("*.*ml"))
        return {path.name: {path.name: path.read_bytes()} for path in paths}

    @functools.cached_property
    def repairs(self) -> list[Repair]:
        files = sorted(shipped("sources", "errata").glob("*.yaml"))
        return [
            Repair(**repair) for file in files for repair in plainyaml.load_shipped(file)["repairs"]
        ]

    def _new_oracle(self) -> "Oracle":
        from svt.ocl.oracle import Oracle

        library = functools.partial(self._or_unavailable, self._library)
        uml = self._or_unavailable(self.metamodel)
        return Oracle(uml, self.repairs, library)

    def _new_units(self) -> UnitTable:
        folder = self._or_unavailable(self._library_folder, "the library's units")
        paths = (path for name in PACKAGES for path in folder.rglob(f"{name}.sysml"))
        return UnitTable(decode(path.read_bytes()) for path in paths)

    def _or_unavailable(self, load: Callable[[], T], what: str = "the rules") -> T:
        """What failed is not tried again for each rule."""
        if not self._failure or time.monotonic() > self._retry_at:
            try:
                return load()
            except SvtError as error:
                self._failure = Unavailable(f"{what} cannot be loaded: {error}", error.hint)
                self._retry_at = time.monotonic() + _SECONDS_BETWEEN_TRIES
        raise self._failure.with_traceback(None)

    def metamodel(self) -> bytes:
        """The UML file."""
        installation = cache.provide(self._package, offline=self._offline)
        try:
            with zipfile.ZipFile(installation.binary) as archive:
                uml = archive.read(self._pin["path"])
        except (OSError, KeyError, zipfile.BadZipFile):
            uml = b""
        if sha256(uml) != self._pin["sha256"]:
            problem = f"the metamodel in {self._package.title} is not the pinned one"
            raise Refusal(problem, installation.remedy)
        return uml

    def library_names(self) -> frozenset[str]:
        """Every name in the text of the standard library, declared or not."""
        texts = (decode(path.read_bytes()) for path in self._library_folder().rglob("*.*ml"))
        return frozenset(token.name for text in texts for token in scan(text) if token.name)

    def _library_folder(self) -> Path:
        folder = cache.provide(self._package, offline=self._offline).library
        assert folder, "the package that holds the metamodel also holds the library"
        return folder

    def _library(self) -> "LibraryExport":
        from filelock import FileLock

        key = sha256(
            f"{_CACHE_FORMAT} {self._package.binary_digest} {self._package.library_digest}"
        )
        path = cache.cache_folder() / "rules" / f"library-{key[:16]}"
        if library := _read_library(path):
            return library
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(path.with_suffix(".lock")):
                if not _read_library(path):
                    atomic.write(path, _packed(self._export_library()))
        except OSError as error:
            raise Refusal(f"cannot write {path}: {error.strerror}") from None
        library = _read_library(path)
        assert library
        return library

    def _export_library(self) -> bytes:
        note(f"exporting the standard library with {self._package.title}, once for this machine")
        tools = ToolSelection(
            implementations=[self._package.title], offline=self._offline, trial=True
        )
        ((target, builds),) = with_builds(targets_for(Draft(), tools), tools)
        session = ToolSession(target, builds[target.version.key], _EXPORT_LIMIT, frozenset())
        try:
            answer = session.ask("library", Request(EXPORT_LIBRARY, ()), {})[-1].observation
        finally:
            session.close()
        if not isinstance(answer, Exported):
            reason = getattr(answer, "reason", "")
            raise Refusal(f"{target} did not export its library: {reason}", "see: svt doctor")
        return answer.content.encode()


_shipped = functools.cache(ShippedReference)


def reference(offline: bool = False) -> ShippedReference:
    return _shipped(offline)


def _packed(export: bytes) -> bytes:
    """A digest, and a ZIP file with a member for each package: only those in use are parsed."""
    from svt.ocl.library import split

    try:
        ids, packages = split(export)
    except Unreadable as error:
        raise Refusal(f"the library's export cannot be read: {error}") from None
    with zipfile.ZipFile(
        buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1
    ) as file:
        file.writestr(_INDEX, json.dumps({"digest": sha256(export), "ids": ids}))
        for name, content in packages.items():
            file.writestr(name, content)
    return f"{sha256(buffer.getvalue())}\n".encode() + buffer.getvalue()


def _read_library(path: Path) -> "LibraryExport | None":
    """None if the cache is missing or damaged."""
    from svt.ocl.library import LibraryExport

    digest, _, content = path.read_bytes().partition(b"\n") if path.is_file() else (b"", b"", b"")
    if digest != sha256(content).encode():
        return None
    archive = zipfile.ZipFile(io.BytesIO(content))
    return LibraryExport(**json.loads(archive.read(_INDEX)), read=archive.read)
