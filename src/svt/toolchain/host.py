"""What svt does for a tool's plug-in: it reads pins, and installs packages."""

import contextlib
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from svt.messages import note
from svt.records.tools import name_and_version
from svt.toolchain import cache, catalogue, commands
from svt.toolchain.cache import Installation
from svt.toolchain.config import release_mirror, section_of
from svt.toolchain.errors import Unobtainable
from svt_adapters.packages import Package, version_order
from svt_adapters.plugin import BuildRequest


class ToolHost:
    """The `Host` of `svt_adapters.plugin`. `provided` is what the plug-in has asked for."""

    def __init__(self, name: str, offline: bool) -> None:
        self.name, self._offline = name, offline
        self.provided: list[Installation] = []
        self.binary_variable = ""

    on_path, note = staticmethod(commands.on_path), staticmethod(note)

    @property
    def pins(self) -> Mapping[str, Any]:
        pins: Mapping[str, Any] = catalogue.entries().get(self.name, {})
        return pins

    @property
    def labels(self) -> Sequence[str]:
        return catalogue.labels(self.name)

    def release(self, request: BuildRequest, fallback: str | None = None) -> str:
        if not self.labels:
            hint = f"give --binary PATH, or set pin under {section_of(self.name)}"
            raise Unobtainable(f"{self.name} has an adapter, but no binary to pin", hint)
        for text in filter(None, (request.commit, request.label, fallback)):
            if label := catalogue.label_for(self.name, text):
                return label
        if unknown := request.label or request.commit or fallback:
            variable = self.binary_variable
            raise Unobtainable(
                f"{self.name} {unknown!r} is not a published release, so svt cannot install it",
                f"set {variable} to your build" if variable else "name your build with --binary",
            )
        return self.labels[-1]

    def pinned_package(self, label: str, platform: str | None = None) -> Package:
        return catalogue.package_for(self.name, label, platform)

    def runtime_package(self, runtime: str) -> Package:
        return catalogue.package_for(runtime, catalogue.labels(runtime)[-1])

    def asset_url(self, version: str, asset: str) -> str:
        repository = self.pins["repository"]
        if mirror := release_mirror():
            repository = mirror + urlsplit(repository).path
        return f"{repository}/releases/download/v{version}/{asset}"

    def provide(self, package: Package) -> Installation:
        self.provided.append(cache.provide(package, offline=self._offline))
        return self.provided[-1]

    def is_installed(self, package: Package) -> bool:
        return Installation.of(package).exists

    def installed(self) -> list[tuple[str, str]]:
        return [(label, platform) for name, label, platform in installed() if name == self.name]

    def executable(self, binary: Path) -> Path:
        return commands.executable(binary, f"the binary of {self.name}")


def installed() -> list[tuple[str, str, str]]:
    """The name, label and platform of each known package in the cache, oldest first."""
    packages = []
    for receipt in (cache.cache_folder() / "tools").glob("*/receipt.json"):
        with contextlib.suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
            data = json.loads(receipt.read_bytes())
            name, version = name_and_version(data["title"])
            if name in catalogue.entries() and (label := catalogue.label_for(name, version or "")):
                packages.append((name, label, str(data["platform"])))
    return sorted(packages, key=lambda package: (package[0], version_order(package[1]), package[2]))
