"""Measuring a release that the catalogue does not know yet."""

import tempfile
from pathlib import Path

from svt.errors import Refusal
from svt.toolchain import assets, cache, catalogue, gobuild
from svt.toolchain.archives import unpack
from svt.toolchain.cache import Installation, Tell, silently
from svt.toolchain.catalogue import OPENSYSML, TOOLKIT, Release
from svt.toolchain.digests import digest_of
from svt.toolchain.packages import ANY, PLATFORMS, NotPublished, Package, this_platform
from svt.toolchain.selection import Choice, choose


def measure_release(implementation: str, label: str, *, tell: Tell = silently) -> Release:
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
    for package in _packages(choice):
        try:
            binary, library, commit = _measure(package, tell)
        except NotPublished as error:
            tell(error.message)
            absent = NotPublished(absent.message, error.hint)
            continue
        binaries.append(binary)
        libraries += [library] if library else []
        commits.add(commit)
    if choice.name == OPENSYSML:
        binaries += assets.grpc_digests(choice.label).values()
    if not binaries:
        raise absent
    stated = sorted(filter(None, commits))
    if len(stated) > 1:
        raise Refusal(f"the builds of {choice} come from different commits: {', '.join(stated)}")
    repository = catalogue.entries()[choice.name].get("repository", "")
    is_tagged = choice.name in (OPENSYSML, TOOLKIT)
    return Release(
        choice.name,
        choice.label,
        "".join(stated),
        f"{repository}/releases/tag/v{choice.label}" if is_tagged else repository,
        tuple(dict.fromkeys(binaries)),
        tuple(dict.fromkeys(libraries)),
    )


def _packages(choice: Choice) -> list[Package]:
    if choice.name == TOOLKIT:
        # EXPECTED_SHA256 can be right for one archive only.
        usual = assets.toolkit_targets(this_platform())[:1]
        return [
            choice.package() if target in usual else assets.toolkit_package(choice.label, target)
            for platform in PLATFORMS
            for target in assets.toolkit_targets(platform)
        ]
    if choice.name == OPENSYSML and assets.predates_kernel(choice.label):
        return []
    return list(dict.fromkeys(choice.package(platform) for platform in PLATFORMS))


def _measure(package: Package, tell: Tell) -> tuple[str, str | None, str | None]:
    with tempfile.TemporaryDirectory(prefix="svt-") as scratch:
        if package.platform in (ANY, this_platform(), *assets.toolkit_targets(this_platform())[:1]):
            cache.install(package, tell=tell)
            build = Installation.of(package)
        else:
            tell(f"measuring {package.title} for {package.platform}")
            build = Installation(package, Path(scratch))
            unpack(cache.obtain(package, Path(scratch)), build.files)
            if departure := build.departure_from_pins():
                raise Refusal(f"cannot measure {package.title} for {package.platform}: {departure}")
        library = digest_of(build.library) if build.library else None
        return digest_of(build.binary), library, gobuild.commit_of(build.binary)
