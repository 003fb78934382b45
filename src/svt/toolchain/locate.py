"""From the name of a tool to a build that can be measured and started."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from svt.errors import Refusal
from svt.toolchain import catalogue, routes
from svt.toolchain.cache import Installation, Tell, provide, silently
from svt.toolchain.digests import digest_of
from svt.toolchain.packages import Unobtainable
from svt_adapters.protocol import Adapter, Tool
from svt_adapters.sandbox import Sandbox

__all__ = ["Build", "Digests", "Unobtainable", "Wanted", "locate"]


@dataclass(frozen=True)
class Wanted:
    """A version of an implementation. `binary` and `library` are the user's own build of it."""

    implementation: str
    label: str | None = None
    commit: str | None = None
    binary: Path | None = None
    library: Path | None = None
    options: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Digests:
    tool: str
    library: str | None


@dataclass(frozen=True)
class Build:
    """A tool on this machine, with its adapter. Nothing has been checked or started yet."""

    adapter: Adapter
    tool: Tool
    installations: tuple[Installation, ...] = ()
    passed: tuple[str, ...] = ()

    def measure(self) -> Digests:
        """Hash what is on disk now."""
        tool = self.tool
        return Digests(digest_of(tool.binary), digest_of(tool.library) if tool.library else None)

    def sandbox(self) -> Sandbox:
        return Sandbox()


def locate(wanted: Wanted, *, offline: bool = False, tell: Tell = silently) -> Build:
    """Find the build, installing what is missing."""
    name = wanted.implementation
    route = {catalogue.OPENSYSML: "kernel", catalogue.PILOT: "jar", catalogue.TOOLKIT_SDK: "sdk"}
    if name not in route:
        raise Unobtainable(f"{name} is not configured")
    release = catalogue.find_release(name, wanted.commit or "")
    label = release.label if release else wanted.label or catalogue.labels(name)[-1]
    installed = provide(catalogue.package_for(name, label), offline=offline, tell=tell)
    support = {}
    if name == catalogue.PILOT:
        java = catalogue.package_for(catalogue.JAVA, catalogue.labels(catalogue.JAVA)[-1])
        support["java"] = provide(java, offline=offline, tell=tell).binary
    if name == catalogue.TOOLKIT_SDK:
        support["site"] = installed.files
    adapter = routes.adapter_for(name, route[name])
    options = _departures(wanted, adapter)
    return Build(adapter, Tool(installed.binary, installed.library, label, support, options))


def _departures(wanted: Wanted, adapter: Adapter) -> dict[str, str]:
    for key, value in wanted.options.items():
        if value not in adapter.options.get(key, ()):
            offer = ", ".join(f"{name}={'|'.join(each)}" for name, each in adapter.options.items())
            raise Refusal(
                f"{wanted.implementation} has no option {key}={value}",
                f"it takes {offer or 'no options'}",
            )
    return {
        key: value
        for key, value in sorted(wanted.options.items())
        if value != adapter.options[key][0]
    }
