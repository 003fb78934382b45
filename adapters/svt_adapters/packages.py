"""What can be installed: one published file, for one platform."""

import platform
import re
from dataclasses import dataclass
from typing import Literal

ANY = "any"
PLATFORMS = ("linux-x86_64", "linux-aarch64", "macos-x86_64", "macos-aarch64", "windows-x86_64")

# A version becomes part of a path, an address and a requirement, and may come from a ledger.
_VERSION = re.compile(
    r"[vV]?([0-9]{1,9}(?:\.[0-9]{1,9}){1,3}(?:[-.]?(?:a|b|rc|post|dev)\.?[0-9]{1,9})?)"
)


@dataclass(frozen=True)
class Package:
    """`binary` and `library` are paths inside it. An unknown digest is None."""

    title: str
    kind: Literal["wheel", "conda", "asset", "requirements"]
    name: str
    version: str
    platform: str
    binary: str
    library: str | None = None
    sha256: str | None = None
    binary_digest: str | None = None
    library_digest: str | None = None
    origin: str = ""
    """A conda package's channel, a release asset's address, or a requirements file's path."""

    @property
    def key(self) -> str:
        return f"{self.name}-{self.version}-{self.platform}"


def this_platform() -> str:
    system, machine = platform.system().lower(), platform.machine().lower()
    processor = {"amd64": "x86_64", "arm64": "aarch64"}.get(machine, machine)
    return f"{'macos' if system == 'darwin' else system}-{processor}"


def release_number(label: str | None) -> str | None:
    """`0.12.0` from `v0.12.0`; None if the label is anything but a release's number."""
    match = _VERSION.fullmatch((label or "").strip())
    return match[1] if match else None


def plain_label(label: str | None) -> str:
    return release_number(label) or label or ""


def version_order(version: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"[0-9]+", version)))
