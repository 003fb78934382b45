"""Use cases that install, list and pack the pinned tools."""

from collections.abc import Callable, Sequence
from pathlib import Path

from svt.api.shapes import Data
from svt.errors import Refusal
from svt.messages import note, report_error
from svt.progress import Progress
from svt.toolchain import cache, catalogue, host, packs, selection
from svt.toolchain.cache import Installation
from svt.toolchain.digests import digest_of
from svt.toolchain.errors import Unobtainable
from svt.toolchain.selection import Choice
from svt_adapters.packages import ANY, PLATFORMS, Package, this_platform
from svt_adapters.tools import MORE_ENGINES


def install(
    tools: Sequence[str],
    every: bool,
    pack_folder: Path | None,
    platform: str | None,
    progress: Progress,
    all_tools: bool = False,
) -> tuple[list[Data], bool]:
    """A row for each package, and whether a tool that was asked for by name failed."""
    platform = _checked(platform) if platform else this_platform()
    if pack_folder:
        wanted = _in_pack(pack_folder, tools, every, platform)
    else:
        wanted = [(choice, platform) for choice in _chosen(tools, every, all_tools)]

    def install_one(choice: Choice, package: Package) -> Data:
        archive = None
        if pack_folder:
            package, archive = packs.take(package, pack_folder)
        state = cache.install(package, archive, progress=progress)
        return {
            **_row(choice, package, state),
            "digest": digest_of(Installation.of(package).binary),
        }

    return _each(wanted, install_one, "installed", named=bool(tools or pack_folder))


def pack(
    tools: Sequence[str],
    every: bool,
    folder: Path,
    platforms: Sequence[str],
    progress: Progress,
    all_tools: bool = False,
) -> tuple[list[Data], bool]:
    choices = _chosen(tools, every, all_tools)
    wanted = [
        (choice, each)
        for each in [*map(_checked, platforms)] or [this_platform()]
        for choice in choices
    ]

    def pack_one(choice: Choice, package: Package) -> Data:
        note(f"packing {package.title} for {package.platform}")
        entry = packs.add(package, folder, progress)
        row = {"name": choice.name, "version": choice.label, "platform": entry.platform}
        return {**row, "sha256": entry.sha256, "file": str(folder / entry.file)}

    return _each(wanted, pack_one, "packed", named=bool(tools))


def list_packages(all_tools: bool = False) -> list[Data]:
    """By default, nothing is listed as missing that `install --all` would not install."""
    usual = {choice.name for tool in selection.choose([]) for choice in tool.with_runtime()}
    names = [name for name in catalogue.entries() if all_tools or name in usual]
    pinned = [(Choice(name, label), "") for name in names for label in catalogue.labels(name)]
    rows: dict[tuple[Choice, str], Data] = {}
    for choice, platform in (
        *pinned,
        *((Choice(name, label), on) for name, label, on in host.installed()),
    ):
        try:
            package = choice.package(platform)
        except Unobtainable:
            rows[choice, platform] = _row(choice, None, "no-build")
            continue
        if (choice, package.platform) not in rows:
            installed = Installation.of(package)
            state = "missing"
            if installed.exists:
                state = "installed" if installed.is_intact() else "changed"
            rows[choice, package.platform] = _row(choice, package, state)
    return sorted(rows.values(), key=lambda row: row["name"])


def _chosen(tools: Sequence[str], every: bool, all_tools: bool) -> list[Choice]:
    more = [*selection.usual_tools(), *MORE_ENGINES] if all_tools else []
    return selection.choose([*tools, *more], every_version=every)


def _checked(platform: str) -> str:
    if not selection.targets_on(platform.lower()):
        raise Refusal(f"--platform {platform!r} is not one of {', '.join(PLATFORMS)}")
    return platform.lower()


def _in_pack(
    folder: Path, tools: Sequence[str], every: bool, platform: str
) -> list[tuple[Choice, str]]:
    """A name without a version stands for the versions that the pack holds."""
    entries = packs.entries(folder)
    targets = selection.targets_on(platform)
    held = [
        (choice, entry.platform if entry.platform in targets else platform)
        for entry in entries
        if entry.platform in (ANY, platform, *targets)
        for choice in selection.choose([entry.title])
    ]
    if not held and not tools:
        others = ", ".join(sorted({entry.platform for entry in entries}))
        raise Refusal(f"{folder} holds nothing for {platform}", f"it was packed for {others}")
    wanted = []
    for word in tools:
        found = [each for each in held if word.lower() in (each[0].name, str(each[0]))]
        wanted += found or [
            (choice, platform) for choice in selection.choose([word], every_version=every)
        ]
    return wanted or held


def _each(
    wanted: Sequence[tuple[Choice, str]],
    act: Callable[[Choice, Package], Data],
    verb: str,
    *,
    named: bool,
) -> tuple[list[Data], bool]:
    """Act once on each package, runtimes first. One tool's failure does not stop the others."""
    rows: dict[Package, Data] = {}
    failed = False
    for tool, platform in wanted:
        try:
            for choice, package in [
                (choice, choice.package(platform)) for choice in tool.with_runtime()
            ]:
                if package not in rows:
                    rows[package] = act(choice, package)
        except Unobtainable as error:
            report_error(error, "error" if named else f"warning: skipped {tool}")
            failed = True
    if not rows and not (failed and named):
        raise Refusal(f"nothing was {verb}")
    return list(rows.values()), failed and named


def _row(choice: Choice, package: Package | None, state: str) -> Data:
    release = catalogue.find_release(choice.name, choice.label)
    installed = package and Installation.of(package)
    here = installed if installed and installed.exists else None
    return {
        "name": choice.name,
        "version": choice.label,
        "commit": release and release.commit,
        "platform": package.platform if package else this_platform(),
        "state": state,
        "pinned": choice.label in catalogue.labels(choice.name),
        "digest": package and package.binary_digest,
        "binary": here and str(here.binary),
        "library": here and here.library and str(here.library),
    }
