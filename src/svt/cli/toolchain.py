"""`svt toolchain`: install, list and pack the pinned tools."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click

from svt.cli.output import complain, format_option, progress_bars, say_rows, tell
from svt.errors import Refusal
from svt.toolchain import assets, cache, catalogue, packs, selection
from svt.toolchain.cache import Installation
from svt.toolchain.digests import digest_of
from svt.toolchain.packages import ANY, PLATFORMS, Package, Unobtainable, this_platform
from svt.toolchain.selection import Choice

Row = dict[str, Any]

_tools = click.argument("tools", nargs=-1, metavar="[NAME[@VERSION]]...")
_all = click.option("--all", "every", is_flag=True, help="Every pinned version, not the newest.")


class _Platform(click.ParamType):  # type: ignore[type-arg]
    name = "platform"

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> str:
        if not assets.toolkit_targets(value.lower()):
            self.fail(f"{value!r} is not one of {', '.join(PLATFORMS)}", param, ctx)
        return value.lower()


@click.group()
def toolchain() -> None:
    """Install, list and pack the pinned tools."""


@toolchain.command()
@_tools
@_all
@click.option(
    "--from",
    "pack_folder",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Install from a folder that `pack` wrote, without the network.",
)
@click.option(
    "--platform",
    type=_Platform(),
    help="Another platform than this one, or for sysml-toolkit a Rust target.",
)
@format_option
def install(
    tools: tuple[str, ...],
    every: bool,
    pack_folder: Path | None,
    platform: str | None,
    as_json: bool,
) -> None:
    """Install tools in the cache, and repair any that have changed.

    With no names: the newest pinned version of each, or all that the pack holds.
    """
    platform = platform or this_platform()
    if pack_folder:
        wanted = _in_pack(pack_folder, tools, every, platform)
    else:
        wanted = [(choice, platform) for choice in selection.choose(tools, every_version=every)]

    named = bool(tools or pack_folder)
    with progress_bars() as progress:

        def install_one(choice: Choice, package: Package) -> Row:
            archive = None
            if pack_folder:
                package, archive = packs.take(package, pack_folder)
            state = cache.install(package, archive, tell=tell, progress=progress)
            binary = Installation.of(package).binary
            return {**_row(choice, package, state), "digest": digest_of(binary)}

        rows, failed = _each(wanted, install_one, named=named)
    say_rows(rows, ("name", "version", "state", "digest", "binary"), as_json)
    _conclude(rows, failed and named, "installed")


@toolchain.command("list")
@format_option
def list_(as_json: bool) -> None:
    """List the pinned and the installed tools, and check the installed ones."""
    names = catalogue.entries()
    pinned = [(Choice(name, label), "") for name in names for label in catalogue.labels(name)]
    rows: dict[tuple[Choice, str], Row] = {}
    for choice, platform in (*pinned, *selection.installed()):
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
    listed = sorted(rows.values(), key=lambda row: row["name"])
    say_rows(listed, ("name", "version", "platform", "state", "binary"), as_json)


@toolchain.command()
@_tools
@_all
@click.option(
    "--out",
    "folder",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder to write, or to add to.",
)
@click.option(
    "--platform",
    "platforms",
    type=_Platform(),
    multiple=True,
    help=f"Repeatable: {', '.join(PLATFORMS)}. Default: this one.",
)
@format_option
def pack(
    tools: tuple[str, ...], every: bool, folder: Path, platforms: tuple[str, ...], as_json: bool
) -> None:
    """Put tools and Java in a folder, for `install --from` on a closed network."""
    choices = selection.choose(tools, every_version=every)
    wanted = [(choice, each) for each in platforms or [this_platform()] for choice in choices]
    with progress_bars() as progress:

        def pack_one(choice: Choice, package: Package) -> Row:
            tell(f"packing {package.title} for {package.platform}")
            entry = packs.add(package, folder, progress)
            named = {"name": choice.name, "version": choice.label, "platform": entry.platform}
            return {**named, "sha256": entry.sha256, "file": str(folder / entry.file)}

        rows, failed = _each(wanted, pack_one, named=bool(tools))
    say_rows(rows, ("name", "version", "platform", "file"), as_json)
    _conclude(rows, failed and bool(tools), "packed")


def _in_pack(
    folder: Path, tools: Sequence[str], every: bool, platform: str
) -> list[tuple[Choice, str]]:
    """A name without a version stands for the versions that the pack holds."""
    entries = packs.entries(folder)
    targets = assets.toolkit_targets(platform)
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
            (each, platform) for each in selection.choose([word], every_version=every)
        ]
    return wanted or held


def _each(
    wanted: Sequence[tuple[Choice, str]], act: Callable[[Choice, Package], Row], *, named: bool
) -> tuple[list[Row], bool]:
    """Act once on each package, runtimes first. One tool's failure does not stop the others."""
    rows: dict[Package, Row] = {}
    failed = False
    for tool, platform in wanted:
        try:
            for choice, package in [(each, each.package(platform)) for each in tool.with_runtime()]:
                if package not in rows:
                    rows[package] = act(choice, package)
        except Unobtainable as error:
            complain(error, "error" if named else f"warning: skipped {tool}")
            failed = True
    return list(rows.values()), failed


def _conclude(rows: Sequence[Row], named_one_failed: bool, done: str) -> None:
    if named_one_failed:
        click.get_current_context().exit(Refusal.exit_code)
    if not rows:
        raise Refusal(f"nothing was {done}")


def _row(choice: Choice, package: Package | None, state: str) -> Row:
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
