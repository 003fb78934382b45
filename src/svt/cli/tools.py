"""Commands on implementations, their versions, and parties."""

from pathlib import Path
from typing import Any

import click

from svt.claims.authoring import unused
from svt.claims.registering import add_pins, add_version, set_stable
from svt.cli.options import combined, id_option, pass_ledger
from svt.cli.output import format_option, say, say_fields, say_rows, tell, warn
from svt.errors import Refusal
from svt.ledger.ledger import Ledger
from svt.records.base import ID_NAMESPACE
from svt.records.store import Store, current, get, named
from svt.records.tools import (
    Implementation,
    ImplementationRevision,
    Party,
    PartyRevision,
    PinnedVersion,
    Version,
    select_version,
    versions,
)

_tool_option = click.option("--implementation", "tool", required=True, help="Its name.")
_version_options = combined(
    _tool_option,
    click.option("--version", "which", required=True, help="A commit, a prefix or a label."),
)


@click.group()
def implementation() -> None:
    """The tools under test."""


@implementation.command("add")
@click.option("--name", required=True, help="A slug, such as acme-modeler.")
@click.option("--repo", required=True, help="The address of its repository or home page.")
@click.option("--language", required=True, help="What it is mainly written in.")
@pass_ledger
def add_implementation(ledger: Ledger, name: str, repo: str, language: str) -> None:
    """Register an implementation."""
    with ledger.writing("implementation") as draft:
        new = unused(draft, Implementation, name)
        draft.add(
            new, ImplementationRevision(of=new.key, name=name, repository=repo, language=language)
        )
    say(new.iri)


def _implementation(store: Store, tool: Implementation) -> dict[str, Any]:
    revision, known = current(store, tool.key, ImplementationRevision), versions(store, tool)
    return {
        "id": tool.id,
        "iri": tool.iri,
        "repository": revision.repository,
        "language": revision.language,
        "versions": [each.short for each in known],
        "stable": next((each.short for each in known if each.stable), None),
    }


@implementation.command("list")
@format_option
@pass_ledger
def list_implementations(ledger: Ledger, as_json: bool) -> None:
    """List the implementations."""
    tools = sorted(ledger.store.every(Implementation), key=lambda each: each.id)
    rows = (_implementation(ledger.store, each) for each in tools)
    say_rows(rows, ("id", "language", "stable", "versions"), as_json)


@implementation.command("show")
@id_option
@format_option
@pass_ledger
def show_implementation(ledger: Ledger, id_: str, as_json: bool) -> None:
    """Show one implementation."""
    say_fields(_implementation(ledger.store, named(ledger.store, Implementation, id_)), as_json)


@click.group()
def version() -> None:
    """The pinned builds of an implementation."""


def _chosen(store: Store, tool: str, which: str) -> Version:
    among = versions(store, named(store, Implementation, tool))
    return get(store, select_version(among, tool, which).key, Version)


@version.command("add")
@_tool_option
@click.option("--commit", required=True, help="7 to 40 hex digits.")
@click.option("--label", help="Such as 0.11.0.")
@click.option("--source-url", help="Where this version is published.")
@click.option("--artifact-digest", "artifacts", multiple=True, help="The SHA-256 of its binary.")
@click.option("--library-digest", "libraries", multiple=True, help="That of its standard library.")
@pass_ledger
def add(
    ledger: Ledger,
    tool: str,
    commit: str,
    label: str | None,
    source_url: str | None,
    artifacts: tuple[str, ...],
    libraries: tuple[str, ...],
) -> None:
    """Register a version. A commit that svt knows brings its pins with it."""
    from svt.toolchain.catalogue import find_release

    commit = commit.strip().lower()
    with ledger.writing("version") as draft:
        owner = named(draft, Implementation, tool)
        known = find_release(owner.id, commit)
        if known and known.commit.startswith(commit):
            commit, label = known.commit, label or known.label
            source_url = source_url or known.source_url
            artifacts, libraries = (
                artifacts + known.artifact_digests,
                libraries + known.library_digests,
            )
        if draft.find(Version(implementation=owner.key, commit=commit).key):
            raise Refusal(f"the version {commit} of {owner.id} already exists")
        new = add_version(draft, owner, commit, label, source_url)
        add_pins(draft, new, artifacts, libraries)
    if not artifacts:
        warn("it cannot run until its binary is pinned: svt version add-artifact-digest")
    say(new.iri)


@version.command()
@_tool_option
@click.option("--label", required=True, help="A published release, or a name for your build.")
@click.option("--commit", help="Its commit, where the build does not state it.")
@click.option(
    "--binary", type=click.Path(path_type=Path), help="Your own build: a file or a folder."
)
@click.option("--library", type=click.Path(path_type=Path), help="Its standard library.")
@click.option("--stable", is_flag=True, help="Make it the stable version, as a first one is.")
@pass_ledger
def pin(
    ledger: Ledger,
    tool: str,
    label: str,
    commit: str | None,
    binary: Path | None,
    library: Path | None,
    stable: bool,
) -> None:
    """Register a new release or a local build, working out its digests."""
    from svt.running.targets import measured
    from svt.toolchain.locate import Wanted, remember

    ledger.require_writable()
    owner = named(ledger.store, Implementation, tool)
    release = measured(
        Wanted(owner.id, label, commit and commit.strip().lower(), binary, library), tell
    )
    with ledger.writing("version") as draft:
        others = versions(draft, owner)
        if any(each.label == release.label and each.commit != release.commit for each in others):
            hint = "give this build another label, or the commit of that version"
            raise Refusal(f"another build of {owner.id} is labelled {release.label!r}", hint)
        new = add_version(draft, owner, release.commit, release.label, release.source_url or None)
        add_pins(draft, new, release.artifact_digests, release.library_digests)
        if stable or not others:
            set_stable(draft, new)
    remember(Wanted(owner.id, label, new.commit, binary, library))
    say(new.iri)


@version.command("add-artifact-digest")
@_version_options
@click.option("--digest", required=True, help="A SHA-256.")
@pass_ledger
def add_artifact_digest(ledger: Ledger, tool: str, which: str, digest: str) -> None:
    """Accept one more binary as a build of this version."""
    with ledger.writing("pin") as draft:
        add_pins(draft, chosen := _chosen(draft, tool, which), [digest])
    say(chosen.iri)


@version.command("add-library-digest")
@_version_options
@click.option("--digest", required=True, help="A SHA-256, as svt doctor shows it.")
@pass_ledger
def add_library_digest(ledger: Ledger, tool: str, which: str, digest: str) -> None:
    """Accept one more standard library for this version."""
    with ledger.writing("pin") as draft:
        add_pins(draft, chosen := _chosen(draft, tool, which), [], [digest])
    say(chosen.iri)


@version.command("set-stable")
@_version_options
@pass_ledger
def make_stable(ledger: Ledger, tool: str, which: str) -> None:
    """Make this the version that `stable` means."""
    with ledger.writing("stability") as draft:
        designation = set_stable(draft, _chosen(draft, tool, which))
    say(designation.iri)


def _version(each: PinnedVersion) -> dict[str, Any]:
    return {
        "id": f"{each.implementation}@{each.short}",
        "iri": ID_NAMESPACE + each.key,
        "implementation": each.implementation,
        "label": each.label,
        "commit": each.commit,
        "stable": each.stable,
        "source_url": each.source_url,
        "artifact_digests": each.artifacts,
        "library_digests": each.libraries,
    }


@version.command("list")
@click.option("--implementation", "tool", help="Only this one's.")
@format_option
@pass_ledger
def list_versions(ledger: Ledger, tool: str | None, as_json: bool) -> None:
    """List the versions."""
    owner = None if tool is None else named(ledger.store, Implementation, tool)
    rows = map(_version, versions(ledger.store, owner))
    say_rows(rows, ("implementation", "label", "commit", "stable"), as_json)


@version.command("show")
@click.option("--id", "id_", required=True, help="NAME@VERSION, a commit, a label or an IRI.")
@format_option
@pass_ledger
def show_version(ledger: Ledger, id_: str, as_json: bool) -> None:
    """Show one version, with its pins."""
    known = versions(ledger.store)
    found = next((each for each in known if each.key == id_.removeprefix(ID_NAMESPACE)), None)
    tool, at, which = id_.partition("@")
    if at:
        known = versions(ledger.store, named(ledger.store, Implementation, tool))
    found = found or select_version(known, tool if at else "any implementation", which or id_)
    say_fields(_version(found), as_json)


@click.group()
def party() -> None:
    """The machines and installations that run tools."""


@party.command("add")
@id_option
@click.option("--label", required=True, help="What reports call it.")
@pass_ledger
def add_party(ledger: Ledger, id_: str, label: str) -> None:
    """Register a machine or an installation, for `svt run --as`."""
    with ledger.writing("party") as draft:
        new = unused(draft, Party, id_)
        draft.add(new, PartyRevision(of=new.key, label=label))
    say(new.iri)


def _party(store: Store, each: Party) -> dict[str, str]:
    return {"id": each.id, "iri": each.iri, "label": current(store, each.key, PartyRevision).label}


@party.command("list")
@format_option
@pass_ledger
def list_parties(ledger: Ledger, as_json: bool) -> None:
    """List the parties."""
    parties = sorted(ledger.store.every(Party), key=lambda each: each.id)
    say_rows((_party(ledger.store, each) for each in parties), ("id", "label"), as_json)


@party.command("show")
@id_option
@format_option
@pass_ledger
def show_party(ledger: Ledger, id_: str, as_json: bool) -> None:
    """Show one party."""
    say_fields(_party(ledger.store, named(ledger.store, Party, id_)), as_json)
