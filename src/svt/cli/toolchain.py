"""Commands that install, list and pack the pinned tools."""

from typing import Any

import click

from svt.api import toolchain as api
from svt.cli.options import EXISTING_FOLDER, FOLDER, all_tools_option
from svt.cli.output import exit_with, format_option, print_rows
from svt.cli.progress import progress_bars
from svt.errors import Refusal
from svt_adapters.packages import PLATFORMS

_tools = click.argument("tools", nargs=-1, metavar="[NAME[@VERSION]]...")
_all = click.option(
    "--all", "every", is_flag=True, help="Every pinned version, not only the newest."
)


@click.group()
def toolchain() -> None:
    """Install, list and pack the pinned tools."""


@toolchain.command()
@_tools
@_all
@all_tools_option
@click.option(
    "--from",
    "pack_folder",
    type=EXISTING_FOLDER,
    help="Install from a folder that `pack` wrote, without the network.",
)
@click.option(
    "--platform",
    metavar="PLATFORM",
    help="Install for this platform, or for a tool's own build target.",
)
@format_option
def install(as_json: bool, **given: Any) -> None:
    """Install tools in the cache, and repair any that have changed.

    With no names: the newest pinned version of each usual tool, or everything in the pack.
    """
    with progress_bars() as progress:
        rows, failed = api.install(progress=progress, **given)
    print_rows(rows, ("name", "version", "state", "digest", "binary"), as_json)
    exit_with(Refusal.exit_code if failed else 0)


@toolchain.command("list")
@click.option(
    "--all-tools", is_flag=True, help="Also list the optional tools that are not installed."
)
@format_option
def list_(as_json: bool, all_tools: bool) -> None:
    """List the pinned and the installed tools, and check the installed ones."""
    print_rows(
        api.list_packages(all_tools), ("name", "version", "platform", "state", "binary"), as_json
    )


@toolchain.command()
@_tools
@_all
@all_tools_option
@click.option(
    "--out", "folder", required=True, type=FOLDER, help="The folder to write, or to add to."
)
@click.option(
    "--platform",
    "platforms",
    metavar="PLATFORM",
    multiple=True,
    help=f"Repeatable: {', '.join(PLATFORMS)}. Default: this one.",
)
@format_option
def pack(as_json: bool, **given: Any) -> None:
    """Put tools and their runtimes in a folder, for `install --from` on a closed network."""
    with progress_bars() as progress:
        rows, failed = api.pack(progress=progress, **given)
    print_rows(rows, ("name", "version", "platform", "file"), as_json)
    exit_with(Refusal.exit_code if failed else 0)
