"""A tool's plug-in: which adapters it has, and how its builds are found and installed."""

import pkgutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Protocol

from svt_adapters.packages import PLATFORMS, Package
from svt_adapters.protocol import Adapter, ToolUnavailable


class BadSetting(ToolUnavailable):
    """The user's mistake. It stops the command, whereas a missing tool may just be skipped."""


@dataclass(frozen=True)
class BuildRequest:
    """A version of an implementation. `binary` and `library` are the user's own build of it."""

    implementation: str
    label: str | None = None
    commit: str | None = None
    binary: Path | None = None
    library: Path | None = None
    options: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Found:
    """A build on this machine, and the route by which it is driven."""

    route: str
    binary: Path
    library: Path | None
    label: str
    support: Mapping[str, Path] = field(default_factory=dict)


class Installed(Protocol):
    @property
    def files(self) -> Path: ...

    @property
    def binary(self) -> Path: ...

    @property
    def library(self) -> Path | None: ...


class Host(Protocol):
    """What svt does for one plug-in. The pins are those in `toolchain/<name>.yaml`."""

    name: str

    @property
    def pins(self) -> Mapping[str, Any]:
        """The parsed content of that file."""

    @property
    def labels(self) -> Sequence[str]:
        """The pinned releases, oldest first."""

    def release(self, request: BuildRequest, fallback: str | None = None) -> str:
        """The label of the requested published release; by default, the newest."""

    def pinned_package(self, label: str, platform: str | None = None) -> Package: ...

    def runtime_package(self, runtime: str) -> Package:
        """The newest pinned one."""

    def asset_url(self, version: str, asset: str) -> str: ...

    def provide(self, package: Package) -> Installed:
        """Install it if it is missing. Its files are then checked before each run."""

    def is_installed(self, package: Package) -> bool: ...

    def installed(self) -> Sequence[tuple[str, str]]:
        """The label and platform of each of this tool's installed packages, oldest first."""

    def on_path(self, name: str) -> Path | None: ...

    def executable(self, binary: Path) -> Path:
        """Refuses a file that cannot be run."""

    def note(self, text: str) -> None: ...


class Plugin:
    """The defaults suit a tool with one route, whose releases are pinned packages."""

    routes: ClassVar[Mapping[str, str]] = {}
    """Each route's adapter, as `module:Class`. It is imported only when it is used."""
    binary_variable = library_variable = ""
    """The environment variables that may name the user's own build."""
    network_warnings: ClassVar[Mapping[str, str]] = {}
    """By route, what the user must be told if the tool starts with the network in reach."""
    runtime = ""
    """A runtime that it needs, named by its file in `toolchain/`."""

    def __init__(self, host: Host) -> None:
        self.host = host

    @property
    def usual_route(self) -> str:
        return next(iter(self.routes))

    def adapter(self, route: str) -> Adapter | None:
        return pkgutil.resolve_name(self.routes[route])() if route in self.routes else None

    def find(self, request: BuildRequest) -> Found:
        """The request's paths exist, if it has any. Raises `ToolUnavailable`."""
        route = self.usual_route
        if request.binary:
            return Found(route, request.binary, request.library, request.label or "")
        label = self.host.release(request)
        installed = self.host.provide(self.host.pinned_package(label))
        return Found(route, installed.binary, request.library or installed.library, label)

    def binary_in(self, variable: str) -> str:
        """The path that a value of `binary_variable` stands for."""
        is_bare_name = Path(variable).name == variable
        return str((self.host.on_path(variable) if is_bare_name else None) or variable)

    def targets(self, platform: str) -> tuple[str, ...]:
        """The tool's own names for the builds that run on a platform, the usual one first."""
        return (platform,) if platform in PLATFORMS else ()

    def package(self, label: str, platform: str) -> Package:
        return self.host.pinned_package(label, platform)

    def packages(self, label: str) -> list[Package]:
        """Every build of a release, to be hashed when the release is pinned."""
        return list(dict.fromkeys(self.package(label, platform) for platform in PLATFORMS))

    def published_digests(self, label: str) -> list[str]:
        """The digests of further builds of a release, which its makers list."""
        return []

    def commit_of(self, binary: Path) -> str | None:
        """The commit recorded in a binary, read without running it."""
        return None

    def require_file(self, binary: Path | None) -> None:
        if binary and not binary.is_file():
            raise ToolUnavailable(f"the binary of {self.host.name} is not a file: {binary}")

    def require_library(self, library: Path | None) -> Path:
        if library and library.is_dir():
            return library
        how = f"set {self.library_variable} to" if self.library_variable else "give --library"
        message = f"{self.host.name} needs a standard library"
        raise ToolUnavailable(message, f"{how} a sysml.library folder")
