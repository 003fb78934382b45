"""Implementations, their pinned versions, and the parties that run them."""

import re
from dataclasses import dataclass
from typing import Annotated

from svt.errors import Refusal
from svt.records.base import (
    Form,
    Key,
    Named,
    Record,
    Revision,
    Term,
    Time,
    id_in,
    link,
    record,
    sha256,
)
from svt.records.store import Store, current, get, tips

STABLE = "stable"
UNPINNED = " (unpinned)"
"""Ends the label of a server at a URL, of which only the version that it reports is known."""


@record("implementation", "svt:Implementation")
class Implementation(Named):
    NOUN = "implementation"


@record("implementationrevision", "svtx:ImplementationRevision")
class ImplementationRevision(Revision):
    name: Annotated[str, Term("svt:name")]
    repository: Annotated[str, Term("svt:repositoryURL", Form.URL)]
    language: Annotated[str, Term("svt:primaryLanguage")]


@record("version", "svt:Version")
class Version(Record):
    """One commit of one implementation."""

    implementation: Annotated[Key, link("svt:ofImplementation")]
    commit: Annotated[str, Term("svt:commitHash")]

    @property
    def topics(self) -> tuple[str, ...]:
        return (self.implementation,)

    def local_name(self) -> str:
        return sha256(f"{id_in(self.implementation)}|{self.commit}")[:16]


@record("versionrevision", "svtx:VersionRevision")
class VersionRevision(Revision):
    label: Annotated[str | None, Term("svt:versionLabel")] = None
    source_url: Annotated[str | None, Term("svt:sourceURL", Form.URL)] = None


@record("pin", "svtx:Pin")
class Pin(Record):
    """Digests that a version's binary and library may have. Pins are added, never removed."""

    version: Annotated[Key, link("svtx:pins")]
    artifacts: Annotated[tuple[str, ...], Term("svt:artifactDigest")] = ()
    libraries: Annotated[tuple[str, ...], Term("svtx:acceptedLibraryDigest")] = ()

    @property
    def topics(self) -> tuple[str, ...]:
        return (self.version,)


@record("stability", "svt:StabilityDesignation")
class Designation(Revision):
    """Makes a version the stable one of its implementation."""

    of: Annotated[Key, link("svt:forImplementation")]
    version: Annotated[Key, link("svt:designates")]
    time: Time


@record("party", "svt:Party")
class Party(Named):
    """A machine or an installation, never a person."""

    NOUN = "party"


@record("partyrevision", "svtx:PartyRevision")
class PartyRevision(Revision):
    label: Annotated[str, Term("rdfs:label")]


@dataclass(frozen=True)
class PinnedVersion:
    """A version with its label and pins. A build that is only tried has no pins."""

    key: Key
    implementation: str
    commit: str | None
    label: str | None
    source_url: str | None = None
    artifacts: tuple[str, ...] = ()
    libraries: tuple[str, ...] = ()
    stable: bool = False

    @property
    def short(self) -> str:
        return self.label or (self.commit or "")[:12]

    @property
    def is_at_url(self) -> bool:
        return self.short.endswith(UNPINNED)

    @property
    def has_true_commit(self) -> bool:
        """Where no commit is known, the start of a binary's digest stands for one."""
        return bool(self.commit) and self.commit not in {digest[:40] for digest in self.artifacts}

    @property
    def as_word(self) -> str:
        """`NAME@VERSION`, without any spaces of its label."""
        return f"{self.implementation}@{self.short.split()[0]}"

    def __str__(self) -> str:
        return f"{self.implementation} {self.short}"


def pinned(store: Store, key: Key) -> PinnedVersion:
    version = get(store, key, Version)
    details = current(store, key, VersionRevision)
    pins = store.about(key, Pin)
    designations = tips(store, version.implementation, Designation)
    return PinnedVersion(
        key,
        id_in(version.implementation),
        version.commit,
        details.label,
        details.source_url,
        tuple(sorted({digest for pin in pins for digest in pin.artifacts})),
        tuple(sorted({digest for pin in pins for digest in pin.libraries})),
        bool(designations) and designations[-1].version == key,
    )


def versions(store: Store, implementation: Implementation | None = None) -> list[PinnedVersion]:
    """By implementation, then oldest first as far as their labels tell."""
    records = store.about(implementation.key, Version) if implementation else store.every(Version)
    return sorted((pinned(store, version.key) for version in records), key=version_order)


def version_order(version: PinnedVersion) -> tuple[str, list[tuple[str, int]], str]:
    parts = re.findall(r"(\D*)(\d*)", _bare(version.label or ""))
    return version.implementation, [(text, int(n or 0)) for text, n in parts], version.key


def select_version(among: list[PinnedVersion], implementation: str, text: str) -> PinnedVersion:
    """The version that a commit, a unique prefix of one, a label or `stable` names."""
    wanted = text.strip().lower()
    matches = (
        [version for version in among if version.stable and wanted == STABLE]
        or [version for version in among if version.commit == wanted]
        or [version for version in among if version.label and _bare(version.label) == _bare(wanted)]
        or [version for version in among if wanted and (version.commit or "").startswith(wanted)]
    )
    if len(matches) == 1:
        return matches[0]
    if matches:
        commits = ", ".join(version.commit or version.short for version in matches)
        raise Refusal(f"{text!r} names several versions of {implementation}", f"say {commits}")
    if not among:
        hint = f"register one: svt version pin --implementation {implementation} --label LABEL"
        raise Refusal(f"{implementation} has no version in this ledger", hint)
    known = f"known versions: {', '.join(version.short for version in among)}"
    if wanted == STABLE:
        raise Refusal(f"{implementation} has no stable version", f"give --version; {known}")
    raise Refusal(f"unknown version {text!r} of {implementation}", known)


def _bare(label: str) -> str:
    label = label.lower().removesuffix(UNPINNED)
    return label[1:] if label[:1] == "v" and label[1:2].isdigit() else label


def name_and_version(text: str) -> tuple[str, str | None]:
    """The parts of `NAME[@VERSION]`."""
    name, at, version = text.partition("@")
    return name.strip(), version.strip() if at else None
