"""The programs that are published only as release assets: `sysmlv2` and older `sysml-grpc`."""

import json
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urlsplit

from svt.toolchain import catalogue
from svt.toolchain.catalogue import OPENSYSML, TOOLKIT
from svt.toolchain.config import release_mirror
from svt.toolchain.packages import Package, Unobtainable, version_order


def toolkit_targets(platform: str) -> tuple[str, ...]:
    """The Rust targets that run on a platform, the usual one first. A target stands for itself."""
    usual: dict[str, str] = catalogue.entries()[TOOLKIT]["assets"]
    targets = {
        name: tuple(dict.fromkeys([target, target.replace("-gnu", "-musl")]))
        for name, target in usual.items()
    }
    if any(platform in each for each in targets.values()):
        return (platform,)
    return targets.get(platform, ())


def toolkit_package(version: str, platform: str, sha256: str | None = None) -> Package:
    if not (targets := toolkit_targets(platform)):
        raise Unobtainable(f"{TOOLKIT} has no build for {platform}")
    stem = f"sysmlv2-{version}-{targets[0]}"
    archive, program = (".zip", ".exe") if "windows" in targets[0] else (".tar.gz", "")
    return Package(
        title=f"{TOOLKIT}@{version}",
        kind="asset",
        name="sysmlv2",
        version=version,
        platform=targets[0],
        binary=f"{stem}/sysmlv2{program}",
        sha256=sha256,
        origin=_address(TOOLKIT, version, stem + archive),
    )


def grpc_digests(version: str) -> dict[str, str]:
    """By platform, the digests of `sysml-grpc` that the installed `opensysml` client lists."""
    # Importing the client would load gRPC.
    client, entry = find_spec("opensysml"), catalogue.entries()[OPENSYSML]
    table = (
        Path(client.origin).with_name("release-digests.json") if client and client.origin else None
    )
    if table is None or not table.is_file():
        return {}
    releases = json.loads(table.read_bytes()).get(urlsplit(entry["repository"]).path[1:], {})
    listed = releases.get(f"v{version}", {})
    return {name: listed[asset] for name, asset in entry["assets"].items() if asset in listed}


def predates_kernel(version: str) -> bool:
    return version_order(version) < version_order(catalogue.labels(OPENSYSML)[0])


def grpc_package(version: str, platform: str) -> Package:
    if not (digest := grpc_digests(version).get(platform)):
        raise Unobtainable(
            f"{OPENSYSML} {version} has no known build for {platform}",
            "set OPENSYSML_BINARY to your own sysml-grpc",
        )
    asset = catalogue.entries()[OPENSYSML]["assets"][platform]
    return Package(
        title=f"{OPENSYSML}@{version}",
        kind="asset",
        name="sysml-grpc",
        version=version,
        platform=platform,
        binary=asset,
        sha256=digest,
        binary_digest=digest,
        origin=_address(OPENSYSML, version, asset),
    )


def _address(name: str, version: str, asset: str) -> str:
    repository = catalogue.entries()[name]["repository"]
    if mirror := release_mirror():
        repository = mirror + urlsplit(repository).path
    return f"{repository}/releases/download/v{version}/{asset}"
