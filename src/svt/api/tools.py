"""Use cases on implementations, their versions, and parties."""

from collections.abc import Sequence
from pathlib import Path

from svt.api.shapes import Data, Iri
from svt.claims.authoring import unused
from svt.claims.registering import add_pins, add_version, set_stable
from svt.errors import Refusal
from svt.ledger.ledger import Ledger
from svt.messages import warn
from svt.records.base import ID_NAMESPACE, Named
from svt.records.store import Draft, Store, by_id, current, get, named
from svt.records.tools import (
    Implementation,
    ImplementationRevision,
    Party,
    PartyRevision,
    PinnedVersion,
    Version,
    name_and_version,
    select_version,
    versions,
)
from svt.running.targets import measured
from svt.toolchain.catalogue import find_release, implementations
from svt.toolchain.locate import remember
from svt.toolchain.plugins import is_built_in
from svt_adapters.plugin import BuildRequest


def add_implementation(ledger: Ledger, name: str, repo: str, language: str) -> Iri:
    with ledger.writing("implementation") as draft:
        return _add_implementation(draft, name, repo, language).iri


def _add_implementation(draft: Draft, name: str, repo: str, language: str) -> Named:
    new = unused(draft, Implementation, name)
    draft.add(
        new, ImplementationRevision(of=new.key, name=name, repository=repo, language=language)
    )
    return new


def show_implementation(ledger: Ledger, id_: str) -> Data:
    store = ledger.store
    tool = named(store, Implementation, id_)
    revision, known = current(store, tool.key, ImplementationRevision), versions(store, tool)
    return {
        "id": tool.id,
        "iri": tool.iri,
        "repository": revision.repository,
        "language": revision.language,
        "versions": [version.short for version in known],
        "stable": next((version.short for version in known if version.stable), None),
    }


def list_implementations(ledger: Ledger) -> list[Data]:
    return [
        show_implementation(ledger, implementation.id)
        for implementation in by_id(ledger.store, Implementation)
    ]


def register_version(
    ledger: Ledger,
    tool: str,
    commit: str,
    label: str | None,
    source_url: str | None,
    artifacts: tuple[str, ...],
    libraries: tuple[str, ...],
) -> Iri:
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
    return new.iri


def pin_version(
    ledger: Ledger,
    tool: str,
    label: str,
    commit: str | None,
    binary: Path | None,
    library: Path | None,
    stable: bool,
) -> Iri:
    ledger.require_writable()
    # A built-in tool is added with its first version.
    named_so = (known for known in implementations() if known.name == tool.lower())
    known = next(named_so, None) if is_built_in(tool.lower()) else None
    owner = Implementation(id=known.name) if known else named(ledger.store, Implementation, tool)
    release = measured(
        BuildRequest(owner.id, label, commit and commit.strip().lower(), binary, library)
    )
    with ledger.writing("version") as draft:
        if known and not draft.find(owner.key):
            _add_implementation(draft, known.name, known.repository, known.language)
        others = versions(draft, owner)
        if any(
            version.label == release.label and version.commit != release.commit
            for version in others
        ):
            hint = "give this build another label, or the commit of that version"
            raise Refusal(f"another build of {owner.id} is labelled {release.label!r}", hint)
        new = add_version(draft, owner, release.commit, release.label, release.source_url or None)
        add_pins(draft, new, release.artifact_digests, release.library_digests)
        if stable or not others:
            set_stable(draft, new)
    remember(BuildRequest(owner.id, label, new.commit, binary, library))
    return new.iri


def add_digests(
    ledger: Ledger,
    tool: str,
    which: str,
    artifacts: Sequence[str] = (),
    libraries: Sequence[str] = (),
) -> Iri:
    with ledger.writing("pin") as draft:
        add_pins(draft, chosen := _chosen(draft, tool, which), artifacts, libraries)
    return chosen.iri


def make_stable(ledger: Ledger, tool: str, which: str) -> Iri:
    with ledger.writing("stability") as draft:
        return set_stable(draft, _chosen(draft, tool, which)).iri


def _chosen(store: Store, tool: str, which: str) -> Version:
    among = versions(store, named(store, Implementation, tool))
    return get(store, select_version(among, tool, which).key, Version)


def list_versions(ledger: Ledger, implementation: str | None) -> list[Data]:
    owner = None if implementation is None else named(ledger.store, Implementation, implementation)
    return list(map(_version, versions(ledger.store, owner)))


def show_version(ledger: Ledger, id_: str) -> Data:
    """By `NAME@VERSION`, a commit, a label or an IRI."""
    store, (tool, which) = ledger.store, name_and_version(id_)
    for version in versions(store):
        if version.key == id_.removeprefix(ID_NAMESPACE):
            return _version(version)
    if which is None:
        return _version(select_version(versions(store), "any implementation", id_))
    return _version(
        select_version(versions(store, named(store, Implementation, tool)), tool, which)
    )


def _version(version: PinnedVersion) -> Data:
    return {
        "id": f"{version.implementation}@{version.short}",
        "iri": ID_NAMESPACE + version.key,
        "implementation": version.implementation,
        "label": version.label,
        "commit": version.commit,
        "stable": version.stable,
        "source_url": version.source_url,
        "artifact_digests": version.artifacts,
        "library_digests": version.libraries,
    }


def add_party(ledger: Ledger, id_: str, label: str) -> Iri:
    with ledger.writing("party") as draft:
        new = unused(draft, Party, id_)
        draft.add(new, PartyRevision(of=new.key, label=label))
    return new.iri


def show_party(ledger: Ledger, id_: str) -> Data:
    party = named(ledger.store, Party, id_)
    label = current(ledger.store, party.key, PartyRevision).label
    return {"id": party.id, "iri": party.iri, "label": label}


def list_parties(ledger: Ledger) -> list[Data]:
    return [show_party(ledger, party.id) for party in by_id(ledger.store, Party)]
