"""A located build of a tool: its adapter, its files and their digests."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from svt.errors import Refusal
from svt.messages import warn
from svt.records.base import sha256
from svt.toolchain.cache import Installation
from svt.toolchain.digests import digest_of
from svt_adapters.protocol import Adapter, Tool
from svt_adapters.sandbox import Sandbox


@dataclass(frozen=True)
class Digests:
    tool: str
    library: str | None


@dataclass(frozen=True)
class SandboxGrants:
    """What the user's configuration lets into the sandbox."""

    variables: Mapping[str, str] = field(default_factory=dict, repr=False)
    files: Mapping[str, Path] = field(default_factory=dict)
    network: bool = False


@dataclass(frozen=True)
class Build:
    """A tool on this machine, with its adapter. Nothing has been checked or started yet.

    `remedy` is the hint for a digest that differs from its pin. `network_warning` is given once,
    if the tool is to start with the network in reach.
    """

    adapter: Adapter
    tool: Tool
    installations: tuple[Installation, ...] = ()
    grants: SandboxGrants = field(default_factory=SandboxGrants)
    remedy: str = ""
    network_warning: str = ""
    is_pinned: bool = True
    """False for a server at a URL. The digest of the version that it reports stands for its own."""

    @property
    def passed(self) -> tuple[str, ...]:
        """The names of the variables and files that are passed into the sandbox."""
        files = (f"~/{place}" for place in self.grants.files)
        return (*sorted(self.grants.variables), *sorted(files))

    def measure(self) -> Digests:
        """Hash what is on disk now.

        A ledger pins only the binary and the library. A change to anything else that svt
        installed for the tool, such as Java, is a `Refusal`.
        """
        if not self.is_pinned:
            return Digests(sha256(f"unpinned {self.tool.version}"), None)
        binary, library = self.tool.binary, self.tool.library
        for installed in self.installations:
            if name := installed.change(ignoring=[binary, library or binary]):
                message = f"{installed.package.title} has changed since it was installed: {name}"
                raise Refusal(message, installed.remedy)
        try:
            return Digests(digest_of(binary), digest_of(library) if library else None)
        except Refusal as error:
            raise Refusal(error.message, self.remedy or None) from error

    def sandbox(self) -> Sandbox:
        grants = self.grants
        sandbox = Sandbox(
            allow_network=grants.network, variables=grants.variables, files=grants.files
        )
        if sandbox.has_network and self.network_warning:
            _warn_once(self.network_warning)
        return sandbox


_warn_once = functools.cache(warn)
