"""Hashes the builds of a release that is not in the catalogue yet."""

import tempfile
from pathlib import Path

from svt.errors import Refusal
from svt.messages import note
from svt.toolchain import cache, catalogue
from svt.toolchain.archives import unpack
from svt.toolchain.cache import Installation
from svt.toolchain.catalogue import Release
from svt.toolchain.digests import digest_of
from svt.toolchain.errors import NotPublished, asking_plugin
from svt.toolchain.plugins import plugin_for
from svt.toolchain.selection import choose
from svt_adapters.packages import ANY, Package, this_platform
from svt_adapters.plugin import Plugin


def measure_release(implementation: str, label: str) -> Release:
    """The digests of a published release on every platform. This platform's build is installed.

    The commit is empty unless the binary states it. Nothing is run.
    """
    (choice,) = choose([f"{implementation}@{label}"])
    if known := catalogue.find_release(choice.name, choice.label):
        return known
    binaries: list[str] = []
    libraries: list[str] = []
    commits: set[str | None] = set()
    absent = NotPublished(f"{choice} has no published build")
    plugin = plugin_for(choice.name)
    with asking_plugin():
        packages = plugin.packages(choice.label)
    for package in packages:
        try:
            binary, library, commit = _measure(plugin, package)
        except NotPublished as error:
            note(error.message)
            absent = NotPublished(absent.message, error.hint)
            continue
        binaries.append(binary)
        libraries += [library] if library else []
        commits.add(commit)
    binaries += plugin.published_digests(choice.label)
    if not binaries:
        raise absent
    stated = sorted(filter(None, commits))
    if len(stated) > 1:
        raise Refusal(f"the builds of {choice} come from different commits: {', '.join(stated)}")
    pins = plugin.host.pins
    return Release(
        choice.name,
        choice.label,
        "".join(stated),
        pins.get("repository", "") + pins.get("release_page", "").format(label=choice.label),
        tuple(dict.fromkeys(binaries)),
        tuple(dict.fromkeys(libraries)),
    )


def _measure(plugin: Plugin, package: Package) -> tuple[str, str | None, str | None]:
    with tempfile.TemporaryDirectory(prefix="svt-") as scratch, asking_plugin():
        if package.platform in (ANY, this_platform(), *plugin.targets(this_platform())[:1]):
            cache.install(package)
            build = Installation.of(package)
        else:
            note(f"measuring {package.title} for {package.platform}")
            build = Installation(package, Path(scratch))
            unpack(cache.obtain(package, Path(scratch)), build.files)
            if mismatch := build.pin_mismatch():
                raise Refusal(f"cannot measure {package.title} for {package.platform}: {mismatch}")
        library = digest_of(build.library) if build.library else None
        return digest_of(build.binary), library, plugin.commit_of(build.binary)
