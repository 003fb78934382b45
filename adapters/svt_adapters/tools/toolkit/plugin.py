"""Finding sysml-toolkit: its Python SDK, and its command line, which is a release asset."""

import os
import re
from typing import ClassVar

from svt_adapters.packages import PLATFORMS, Package, plain_label, release_number, this_platform
from svt_adapters.plugin import BadSetting, BuildRequest, Found, Plugin
from svt_adapters.protocol import ToolUnavailable


class ToolkitSdk(Plugin):
    routes: ClassVar = {"sdk": "svt_adapters.tools.toolkit.sdk:SdkAdapter"}

    def find(self, request: BuildRequest) -> Found:
        self.require_file(own := request.binary)
        if own and own.parts[-3:-1] == ("sysml", "_native"):
            library = self.require_library(request.library or own.parents[1] / "stdlib")
            return Found("sdk", own, library, plain_label(request.label), {"site": own.parents[2]})
        # A native library that stands alone is driven through the newest pinned Python package.
        label = self.host.labels[-1] if own else self.host.release(request)
        installed = self.host.provide(self.host.pinned_package(label))
        return Found(
            "sdk",
            own or installed.binary,
            request.library or installed.library,
            plain_label(request.label) if own else label,
            {"site": installed.files},
        )


class ToolkitCli(Plugin):
    """Downloaded only on request, since no digest of it is pinned."""

    routes: ClassVar = {"cli": "svt_adapters.tools.toolkit.cli:CliAdapter"}
    binary_variable, library_variable = "SYSMLV2_BIN", "SYSMLV2_LIB_DIR"

    def find(self, request: BuildRequest) -> Found:
        host, number, label = self.host, release_number(request.label), plain_label(request.label)
        candidates = [
            self._package(version, target)
            for version, target in ([] if request.binary else host.installed())
            if target in self.targets(this_platform())
            if version == number or not (request.label or request.commit)
        ]
        if candidates:
            binary, label = host.provide(candidates[-1]).binary, candidates[-1].version
        elif own := request.binary or host.on_path("sysmlv2"):
            binary = host.executable(own)
        else:
            raise ToolUnavailable(
                f"{f'{host.name} {label}'.strip()} is not installed",
                f"svt toolchain install {host.name}@{number or 'VERSION'}, or set SYSMLV2_BIN",
            )
        return Found("cli", binary, self.require_library(request.library), label)

    def targets(self, platform: str) -> tuple[str, ...]:
        """Rust targets. A target stands for itself."""
        targets = {
            name: tuple(dict.fromkeys([usual, usual.replace("-gnu", "-musl")]))
            for name, usual in self.host.pins["assets"].items()
        }
        if any(platform in listed for listed in targets.values()):
            return (platform,)
        return targets.get(platform, ())

    def package(self, label: str, platform: str) -> Package:
        expected = os.environ.get("EXPECTED_SHA256", "").strip().lower()
        if expected and not re.fullmatch("[0-9a-f]{64}", expected):
            raise BadSetting("EXPECTED_SHA256 is not 64 hexadecimal digits")
        return self._package(label, platform, expected or None)

    def packages(self, label: str) -> list[Package]:
        # EXPECTED_SHA256 can be right for one archive only.
        usual = self.targets(this_platform())[:1]
        return [
            (self.package if target in usual else self._package)(label, target)
            for platform in PLATFORMS
            for target in self.targets(platform)
        ]

    def _package(self, version: str, platform: str, sha256: str | None = None) -> Package:
        if not (targets := self.targets(platform)):
            raise ToolUnavailable(f"{self.host.name} has no build for {platform}")
        stem = f"sysmlv2-{version}-{targets[0]}"
        archive, program = (".zip", ".exe") if "windows" in targets[0] else (".tar.gz", "")
        return Package(
            title=f"{self.host.name}@{version}",
            kind="asset",
            name="sysmlv2",
            version=version,
            platform=targets[0],
            binary=f"{stem}/sysmlv2{program}",
            sha256=sha256,
            origin=self.host.asset_url(version, stem + archive),
        )
