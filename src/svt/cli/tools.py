"""Commands on implementations, their versions, and parties."""

from typing import Any

import click

from svt.api import tools as api
from svt.cli.options import (
    PATH,
    add_list_command,
    add_show_command,
    combined,
    id_option,
    implementation_option,
    pass_ledger,
)
from svt.cli.output import print_result
from svt.ledger.ledger import Ledger

_tool_option = click.option("--implementation", "tool", required=True, help="Its name.")
_version_options = combined(
    _tool_option,
    click.option("--version", "which", required=True, help="A commit, a commit prefix or a label."),
)


@click.group()
def implementation() -> None:
    """Register and list the tools under test."""


@implementation.command("add")
@click.option("--name", required=True, help="A short name, such as acme-modeler.")
@click.option("--repo", required=True, help="The address of its repository or home page.")
@click.option("--language", required=True, help="What it is mainly written in.")
@pass_ledger
def add_implementation(ledger: Ledger, name: str, repo: str, language: str) -> None:
    """Register an implementation."""
    print_result(api.add_implementation(ledger, name, repo, language))


_COLUMNS = ("id", "language", "stable", "versions")
add_list_command(
    implementation, "List the implementations.", api.list_implementations, _COLUMNS, or_starter=True
)
add_show_command(
    implementation, "Show one implementation.", api.show_implementation, or_starter=True
)


@click.group()
def version() -> None:
    """Register and list the pinned builds of an implementation."""


@version.command("add")
@_tool_option
@click.option("--commit", required=True, help="Its commit: 7 to 40 hex digits.")
@click.option("--label", help="Its release name, such as 0.11.0.")
@click.option("--source-url", help="Where this version is published.")
@click.option("--artifact-digest", "artifacts", multiple=True, help="The SHA-256 of its binary.")
@click.option("--library-digest", "libraries", multiple=True, help="The SHA-256 of its library.")
@pass_ledger
def add_version(ledger: Ledger, **given: Any) -> None:
    """Register a version. If svt knows the commit, its digests are filled in."""
    print_result(api.register_version(ledger, **given))


@version.command()
@_tool_option
@click.option("--label", required=True, help="A published release, or a name for your build.")
@click.option("--commit", help="Its commit, if the build does not report it.")
@click.option("--binary", type=PATH, help="Your own build: a file or a folder.")
@click.option("--library", type=PATH, help="Its standard library.")
@click.option("--stable", is_flag=True, help="Make it the stable version. The first one always is.")
@pass_ledger
def pin(ledger: Ledger, **given: Any) -> None:
    """Register a new release or a local build, and compute its digests."""
    print_result(api.pin_version(ledger, **given))


@version.command("add-artifact-digest")
@_version_options
@click.option("--digest", required=True, help="The SHA-256 of the binary.")
@pass_ledger
def add_artifact_digest(ledger: Ledger, tool: str, which: str, digest: str) -> None:
    """Accept one more binary as a build of this version."""
    print_result(api.add_digests(ledger, tool, which, artifacts=[digest]))


@version.command("add-library-digest")
@_version_options
@click.option("--digest", required=True, help="The library's SHA-256, as svt doctor shows it.")
@pass_ledger
def add_library_digest(ledger: Ledger, tool: str, which: str, digest: str) -> None:
    """Accept one more standard library for this version."""
    print_result(api.add_digests(ledger, tool, which, libraries=[digest]))


@version.command("set-stable")
@_version_options
@pass_ledger
def set_stable(ledger: Ledger, tool: str, which: str) -> None:
    """Make this the version that `stable` means."""
    print_result(api.make_stable(ledger, tool, which))


add_list_command(
    version,
    "List the versions.",
    api.list_versions,
    ("implementation", "label", "commit", "stable"),
    implementation_option,
    or_starter=True,
)
add_show_command(
    version,
    "Show one version, with its digests.",
    api.show_version,
    click.option("--id", "id_", required=True, help="NAME@VERSION, a commit, a label or an IRI."),
    or_starter=True,
)


@click.group()
def party() -> None:
    """Register and list the machines and installations that run tools."""


@party.command("add")
@id_option
@click.option("--label", required=True, help="Its name in reports.")
@pass_ledger
def add_party(ledger: Ledger, id_: str, label: str) -> None:
    """Register a machine or an installation, for `svt run --as`."""
    print_result(api.add_party(ledger, id_, label))


add_list_command(party, "List the parties.", api.list_parties, ("id", "label"))
add_show_command(party, "Show one party.", api.show_party)
