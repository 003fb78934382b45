"""Installed packages, side by side in the user's cache.

An installation is a folder, created by one atomic rename. It holds the package as published
(`package/`), its content (`files/`) and a receipt with the digest of each file.
"""

import contextlib
import json
import os
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import platformdirs

from svt.errors import Refusal
from svt.messages import note
from svt.progress import Progress, quietly
from svt.toolchain import requirements
from svt.toolchain.archives import unpack
from svt.toolchain.digests import digest_of, files_under
from svt.toolchain.errors import Unobtainable
from svt.toolchain.fetching import fetch
from svt_adapters.packages import Package


def cache_folder() -> Path:
    named = os.environ.get("SVT_CACHE")
    return Path(named).expanduser().resolve() if named else platformdirs.user_cache_path("svt")


@dataclass(frozen=True)
class Installation:
    """Where a package is, or would be once installed."""

    package: Package
    folder: Path

    @classmethod
    def of(cls, package: Package) -> "Installation":
        return cls(package, cache_folder() / "tools" / package.key)

    @property
    def exists(self) -> bool:
        return self.folder.is_dir()

    @property
    def files(self) -> Path:
        return self.folder / "files"

    @property
    def binary(self) -> Path:
        return self.files / self.package.binary

    @property
    def library(self) -> Path | None:
        return self.files / self.package.library if self.package.library else None

    @property
    def remedy(self) -> str:
        if "@" not in self.package.title:
            return f"delete {self.folder}, and svt installs it again"
        return f"restore it with: svt toolchain install {self.package.title}"

    def archive(self) -> Path | None:
        """The package's file, if its digest matches the pin (or, with no pin, the receipt)."""
        expected = self.package.sha256 or self._receipt().get("package")
        files = (self.folder / "package").glob("*")
        return next((file for file in files if digest_of(file) == expected), None)

    def change(self, ignoring: Sequence[Path] = ()) -> str | None:
        """The name of a file that is not as it was installed, if there is one."""
        receipt = self._receipt().get("files")
        if not isinstance(receipt, dict) or not self.files.is_dir():
            return "its receipt"
        on_disk = dict(files_under(self.files))
        for name in sorted({*receipt, *on_disk}):
            if any((self.files / name).is_relative_to(path) for path in ignoring):
                continue
            if name not in on_disk or digest_of(on_disk[name]) != receipt.get(name):
                return name
        return None

    def is_intact(self) -> bool:
        try:
            return self.package.sha256 in (None, self._receipt().get("package")) and not (
                self.change() or self.pin_mismatch()
            )
        except Refusal:
            return False

    def pin_mismatch(self) -> str | None:
        for place, pin in (
            (self.package.binary, self.package.binary_digest),
            (self.package.library, self.package.library_digest),
        ):
            if place and not (self.files / place).exists():
                return f"it holds no {place}"
            if place and pin and digest_of(self.files / place) != pin:
                return f"its {place} is not the pinned one"
        return None

    def _receipt(self) -> dict[str, Any]:
        try:
            return dict(json.loads((self.folder / "receipt.json").read_bytes()))
        except (OSError, ValueError, TypeError):
            return {}


def provide(package: Package, *, offline: bool = False) -> Installation:
    """Install the package if it is missing. An existing installation is never repaired."""
    installation = Installation.of(package)
    if installation.exists:
        return installation
    if offline:
        raise Unobtainable(
            f"{package.title} is not installed, and svt is offline",
            f"svt toolchain install {package.title} (with --from DIR on a closed network)"
            if "@" in package.title
            else "run it once with svt try, and without --offline",
        )
    with _scratch_folder(installation) as scratch:
        if not installation.exists:
            note(f"installing {package.title}")
            _build(installation, obtain(package, scratch), scratch)
    return installation


def install(package: Package, archive: Path | None = None, *, progress: Progress = quietly) -> str:
    """Install or repair, from `archive` if given. Returns which it did, or "present"."""
    installation = Installation.of(package)
    with _scratch_folder(installation) as scratch:
        existed = installation.exists
        if existed and installation.is_intact():
            return "present"
        note(f"{'repairing' if existed else 'installing'} {package.title}")
        _build(installation, obtain(package, scratch, archive, progress), scratch)
    return "repaired" if existed else "installed"


def obtain(
    package: Package, scratch: Path, archive: Path | None = None, progress: Progress = quietly
) -> Path:
    """The package's file, verified, under `scratch`: from `archive`, the cache or a download."""
    folder = scratch / "download"
    folder.mkdir()
    if source := archive or Installation.of(package).archive():
        is_bare = package.binary and source.name.endswith(package.binary)
        file = Path(shutil.copyfile(source, folder / (package.binary if is_bare else source.name)))
    else:
        file = fetch(package, folder, progress)
    if package.sha256 and (digest := digest_of(file)) != package.sha256:
        raise Unobtainable(
            f"{package.title}: {file.name} has sha256 {digest}, not the pinned {package.sha256}",
            "nothing was installed; get the file again from its publisher",
        )
    return file


def _build(installation: Installation, archive: Path, scratch: Path) -> None:
    new = Installation(installation.package, scratch / "new")
    (new.folder / "package").mkdir(parents=True)
    try:
        if new.package.kind == "requirements":
            requirements.install(new.package, archive, new.files)
        else:
            unpack(archive, new.files)
    except Refusal as error:
        raise Unobtainable(f"{new.package.title}: {error.message}") from error
    if mismatch := new.pin_mismatch():
        raise Unobtainable(f"{new.package.title} was not installed: {mismatch}")
    new.binary.chmod(0o755)
    # With a file in the place of its folder, Python neither writes bytecode nor loads any.
    pinned = [path for path in (new.binary, new.library) if path]
    for folder in {script.parent for script in new.files.rglob("*.py")}:
        if not any(map(folder.is_relative_to, pinned)):
            (folder / "__pycache__").touch()
    receipt = {
        "title": new.package.title,
        "platform": new.package.platform,
        "package": digest_of(archive),
        "files": {name: digest_of(file) for name, file in files_under(new.files)},
    }
    (new.folder / "receipt.json").write_text(json.dumps(receipt))
    archive.rename(new.folder / "package" / archive.name)
    if installation.exists:
        installation.folder.rename(scratch / "old")
    new.folder.rename(installation.folder)


@contextlib.contextmanager
def _scratch_folder(installation: Installation) -> Iterator[Path]:
    """Lock the installation, and yield an empty folder on the same disk."""
    from filelock import FileLock

    work = installation.folder.parent / ".work"
    scratch = work / installation.package.key
    try:
        work.mkdir(parents=True, exist_ok=True)
        with FileLock(work / f"{installation.package.key}.lock"):
            # Under the lock, anything here was left by an install that was killed.
            shutil.rmtree(scratch, ignore_errors=True)
            scratch.mkdir()
            try:
                yield scratch
            finally:
                shutil.rmtree(scratch, ignore_errors=True)
    except OSError as error:
        raise Unobtainable(
            f"cannot install {installation.package.title} in {cache_folder()}:"
            f" {error.strerror or error}",
            "set SVT_CACHE to a folder that you can write to, with 1 GB free",
        ) from error
