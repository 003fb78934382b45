"""Finding OpenSysML: its Jupyter kernel, or for older releases its gRPC server."""

import json
import os
from importlib.util import find_spec
from pathlib import Path
from typing import ClassVar
from urllib.parse import urlsplit

from svt_adapters.packages import Package, plain_label, release_number, this_platform, version_order
from svt_adapters.plugin import BadSetting, BuildRequest, Found, Plugin
from svt_adapters.protocol import ToolUnavailable
from svt_adapters.tools.opensysml import gobuild

_PROGRAMS = {"sysml-jupyter-kernel": "kernel", "sysml-grpc": "grpc"}


class OpenSysml(Plugin):
    routes: ClassVar = {
        "kernel": "svt_adapters.tools.opensysml.kernel:KernelAdapter",
        "grpc": "svt_adapters.tools.opensysml.grpc_route:GrpcAdapter",
    }
    binary_variable = "OPENSYSML_BINARY"
    network_warnings: ClassVar = {
        "grpc": "sysml-grpc listens on every network interface, and reads any file that a caller"
        " names. It is not cut off from the network here, so block incoming connections"
    }

    def find(self, request: BuildRequest) -> Found:
        host = self.host
        if request.library:
            raise BadSetting(f"{host.name} has its library built in, and takes no other")
        named = os.environ.get("OPENSYSML_VERSION") or os.environ.get("OPENSYSML_GRPC_VERSION")
        if request.binary:
            binary = host.executable(request.binary)
            return Found(_route_of(binary), binary, None, plain_label(request.label) or named or "")
        label = host.release(request, named)
        if release_number(named) not in (None, label):
            host.note(f"the environment names {host.name} {named}, but {label} was asked for")
        package = self.package(label, this_platform())
        is_server = package.kind == "asset"
        if is_server and release_number(named) != label and not host.is_installed(package):
            raise ToolUnavailable(
                f"{package.title} has no kernel wheel, and its gRPC server is not installed",
                f"svt toolchain install {package.title},"
                " or set OPENSYSML_BINARY to your own sysml-grpc",
            )
        return Found("grpc" if is_server else "kernel", host.provide(package).binary, None, label)

    def package(self, label: str, platform: str) -> Package:
        if self._has_kernel(label):
            return super().package(label, platform)
        if not (digest := self.server_digests(label).get(platform)):
            raise ToolUnavailable(
                f"{self.host.name} {label} has no known build for {platform}",
                "set OPENSYSML_BINARY to your own sysml-grpc",
            )
        asset = self.host.pins["assets"][platform]
        return Package(
            title=f"{self.host.name}@{label}",
            kind="asset",
            name="sysml-grpc",
            version=label,
            platform=platform,
            binary=asset,
            sha256=digest,
            binary_digest=digest,
            origin=self.host.asset_url(label, asset),
        )

    def packages(self, label: str) -> list[Package]:
        return super().packages(label) if self._has_kernel(label) else []

    def published_digests(self, label: str) -> list[str]:
        return list(self.server_digests(label).values())

    def commit_of(self, binary: Path) -> str | None:
        return gobuild.commit_of(binary)

    def server_digests(self, label: str) -> dict[str, str]:
        """By platform, the digests of `sysml-grpc` that the installed `opensysml` client lists."""
        # Importing the client would load gRPC.
        client, pins = find_spec("opensysml"), self.host.pins
        table = client and client.origin and Path(client.origin).with_name("release-digests.json")
        if not table or not table.is_file():
            return {}
        releases = json.loads(table.read_bytes()).get(urlsplit(pins["repository"]).path[1:], {})
        listed = releases.get(f"v{label}", {})
        return {name: listed[asset] for name, asset in pins["assets"].items() if asset in listed}

    def _has_kernel(self, label: str) -> bool:
        return version_order(label) >= version_order(self.host.labels[0])


def _route_of(binary: Path) -> str:
    program = gobuild.program_name(binary)
    if program is None:
        # A wrapper script has no build information, so its name decides.
        return "kernel" if "kernel" in binary.name.lower() else "grpc"
    if program not in _PROGRAMS:
        raise ToolUnavailable(f"{binary} is {program}, not {' or '.join(_PROGRAMS)}")
    return _PROGRAMS[program]
