"""The known implementations, their releases and their pins, from `toolchain/*.yaml`."""

import functools
from dataclasses import dataclass
from typing import Any

import yaml

from svt.resources import shipped
from svt.toolchain import requirements
from svt.toolchain.errors import Unobtainable
from svt_adapters.packages import ANY, Package, release_number, this_platform

_SHORTEST_PREFIX = 4


@dataclass(frozen=True)
class Release:
    """`artifact_digests` are of the binary, for every platform and route that has a build."""

    implementation: str
    label: str
    commit: str
    source_url: str
    artifact_digests: tuple[str, ...]
    library_digests: tuple[str, ...]


@dataclass(frozen=True)
class KnownTool:
    """Its releases come oldest first, and only those whose binary digests can be trusted."""

    name: str
    repository: str
    language: str
    releases: tuple[Release, ...]


@functools.cache
def entries() -> dict[str, Any]:
    """The parsed content of each catalogue file, by name."""
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    files = sorted(shipped("toolchain").glob("*.yaml"), key=lambda file: file.stem)
    return {file.stem: yaml.load(file.read_bytes(), loader) for file in files}


def implementations() -> tuple[KnownTool, ...]:
    """A file without a repository pins a runtime, not an implementation."""
    return tuple(
        KnownTool(
            name,
            entry["repository"],
            entry["language"],
            tuple(_release(name, release) for release in entry.get("releases", ())),
        )
        for name, entry in entries().items()
        if "repository" in entry
    )


def find_release(implementation: str, version: str) -> Release | None:
    """By label with or without "v", else by commit or a unique prefix of one."""
    text = version.strip().lower()
    releases = next((t.releases for t in implementations() if t.name == implementation), ())
    matches = [release for release in releases if release.label == text.removeprefix("v")]
    if not matches and len(text) >= _SHORTEST_PREFIX:
        matches = [release for release in releases if release.commit.startswith(text)]
    return matches[0] if len(matches) == 1 else None


def labels(name: str) -> tuple[str, ...]:
    """The pinned releases of a tool or a runtime, oldest first."""
    return tuple(release["label"] for release in entries().get(name, {}).get("releases", ()))


def label_for(name: str, version: str) -> str | None:
    """The label of the release that a commit, a label or a package's version stands for."""
    release = find_release(name, version)
    number = release.label if release else release_number(version)
    releases = entries()[name].get("releases", ()) if number else ()
    return next((r["label"] for r in releases if r.get("version") == number), number)


def package_for(name: str, label: str, platform: str | None = None) -> Package:
    """The package of a release. One that is not listed has no digests."""
    entry, platform = entries()[name], platform or this_platform()
    source, version, build = entry["package"], label, {}
    if source["kind"] == "requirements":
        if label not in labels(name):
            raise Unobtainable(f"{name} is pinned only for {', '.join(labels(name))}")
        file = shipped("toolchain") / f"{name}-{label}.txt"
        return requirements.package_of(f"{name}@{label}", file, platform)
    if source["kind"] == "conda" or ANY in entry["releases"][-1]["builds"]:
        platform = ANY
    for release in entry["releases"]:
        if release["label"] == label:
            if platform not in release["builds"]:
                raise Unobtainable(
                    f"{name} {label} has no build for {platform}",
                    f"it has builds for {', '.join(release['builds'])}",
                )
            version, build = release.get("version", version), release["builds"][platform]
    binary = source["binary"]
    if isinstance(binary, dict):
        binary = binary.get(platform.partition("-")[0], binary["linux"])
    return Package(
        title=f"{name}@{label}",
        kind=source["kind"],
        name=source["name"],
        version=version,
        platform=platform,
        binary=binary.format(version=version),
        library=source.get("library"),
        sha256=build.get("package"),
        binary_digest=build.get("binary"),
        library_digest=build.get("library"),
        origin=source.get("channel", ""),
    )


def _release(name: str, release: Any) -> Release:
    builds = release["builds"].values()
    return Release(
        name,
        release["label"],
        release["commit"],
        release["source_url"],
        (*(build["binary"] for build in builds), *release.get("other_binaries", {}).values()),
        tuple(dict.fromkeys(build["library"] for build in builds if "library" in build)),
    )
