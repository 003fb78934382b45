"""A pack: a folder of packages to install from on a machine without a network.

Its manifest lists the files. The manifest's digest is trusted only for a package with no pin.
"""

import json
import re
import tempfile
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from svt.errors import Refusal
from svt.progress import Progress, quietly
from svt.text import read_text
from svt.toolchain import cache
from svt.toolchain.digests import digest_of
from svt.toolchain.errors import Unobtainable
from svt_adapters.packages import Package

MANIFEST = "svt-pack.json"


@dataclass(frozen=True)
class Entry:
    title: str
    platform: str
    file: str
    sha256: str


def entries(folder: Path) -> list[Entry]:
    manifest = folder / MANIFEST
    if not manifest.is_file():
        raise Refusal(f"{folder} holds no {MANIFEST}", "make it with: svt toolchain pack --out DIR")
    try:
        listed = [Entry(**fields) for fields in json.loads(read_text(manifest, 1, "the manifest"))]
        for entry in listed:
            if not re.fullmatch(r"\w[\w.+-]*", entry.file):
                raise ValueError(f"{entry.file!r} is not a plain file name")
            if not re.fullmatch(r"\S+@\S+ \S+ [0-9a-f]{64}", " ".join(_identity(entry))):
                raise ValueError(f"the entry of {entry.file} is malformed")
    except (ValueError, TypeError, RecursionError) as error:
        raise Refusal(f"{manifest} is damaged: {error}", "pack the tools again") from error
    return listed


def _identity(entry: Entry) -> tuple[str, ...]:
    return entry.title, entry.platform, entry.sha256


def add(package: Package, folder: Path, progress: Progress = quietly) -> Entry:
    """Put a package into the pack, beside what is there."""
    from filelock import FileLock

    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".svt-", dir=folder) as scratch:
        file = cache.obtain(package, Path(scratch), progress=progress)
        # A bare program's name does not hold its version.
        name = f"{package.version}+{file.name}" if file.name == package.binary else file.name
        entry = Entry(package.title, package.platform, name, digest_of(file))
        with FileLock(folder / ".lock"):
            before = entries(folder) if (folder / MANIFEST).exists() else []
            others = [e for e in before if _identity(e)[:2] != _identity(entry)[:2]]
            manifest = Path(scratch, MANIFEST)
            listed = [asdict(e) for e in sorted([*others, entry], key=_identity)]
            manifest.write_text(json.dumps(listed, indent=2) + "\n")
            file.replace(folder / name)
            manifest.replace(folder / MANIFEST)
    return entry


def take(package: Package, folder: Path) -> tuple[Package, Path]:
    """The package's file in the pack, and the package with a digest to check that file by."""
    for entry in entries(folder):
        if (entry.title, entry.platform) == (package.title, package.platform):
            if not (folder / entry.file).is_file():
                raise Unobtainable(f"{folder} has lost {entry.file}", "copy the pack again")
            return replace(package, sha256=package.sha256 or entry.sha256), folder / entry.file
    raise Unobtainable(
        f"{folder} does not hold {package.title} for {package.platform}",
        f"svt toolchain pack {package.title} --platform PLATFORM --out DIR",
    )
