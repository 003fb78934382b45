"""Registering tools and documents, and starting a ledger with those that svt knows."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from svt.errors import Refusal
from svt.ledger import layout, segments
from svt.ledger.index import Index
from svt.ledger.ledger import Ledger
from svt.ledger.summaries import confirmed_cases
from svt.messages import warn
from svt.progress import Progress
from svt.records.base import now, sha256
from svt.records.claims import Case, CaseRevision, Intent, IntentRevision, ResolutionCheck
from svt.records.sources import (
    Citation,
    CitationRevision,
    Document,
    DocumentRevision,
    Exemption,
    QuoteCheck,
)
from svt.records.store import Draft, revise, tips
from svt.records.tools import (
    Designation,
    Implementation,
    ImplementationRevision,
    Pin,
    Version,
    VersionRevision,
    pinned,
)
from svt.resources import shipped
from svt.specs.editions import editions
from svt.text import plural
from svt.toolchain.catalogue import implementations
from svt_adapters.tools import OPTIONAL

# The record kinds of the starter suite. Confirmations and other acts of people are never copied.
_STARTER_KINDS = (
    *(Citation, CitationRevision, QuoteCheck, Exemption),
    *(Intent, IntentRevision, ResolutionCheck, Case, CaseRevision),
)


def add_version(
    draft: Draft, tool: Implementation, commit: str, label: str | None, source_url: str | None
) -> Version:
    version = Version(implementation=tool.key, commit=commit)
    if not draft.find(version.key):
        draft.add(version, VersionRevision(of=version.key, label=label, source_url=source_url))
    return version


def add_pins(
    draft: Draft, version: Version, artifacts: Iterable[str], libraries: Iterable[str] = ()
) -> None:
    known = pinned(draft, version.key)
    pin = Pin(
        version=version.key,
        artifacts=tuple({_hex(artifact) for artifact in artifacts} - set(known.artifacts)),
        libraries=tuple({_hex(library) for library in libraries} - set(known.libraries)),
    )
    if pin.artifacts or pin.libraries:
        draft.add(pin)


def _hex(digest: str) -> str:
    return re.sub("^sha256:", "", digest.strip().lower())


def set_stable(draft: Draft, version: Version) -> Designation:
    return revise(draft, Designation(of=version.implementation, version=version.key, time=now()))


def initialise(root: Path, progress: Progress, *, empty: bool, update: bool) -> int:
    """Start a ledger, or bring one up to date. Returns the number of new records."""
    exists = any((root / segments.FOLDER).glob("*.ttl")) or layout.is_unmigrated(root)
    if exists and not update:
        raise Refusal(f"{root} already has a ledger", "bring it up to date: svt init --update")
    if update and not exists:
        raise Refusal(f"{root} has no ledger to update", "start one: svt init")
    root.mkdir(parents=True, exist_ok=True)
    with Ledger(root, progress) as ledger:
        before = confirmed_cases(ledger.store) if update else set()
        with ledger.writing("init", ledger_id=os.urandom(16).hex()) as draft:
            _add_documents(draft)
            _add_tools(draft)
            if not empty:
                _add_starter_suite(draft)
            count = len(draft.records)
        layout.add_git_rules(root)
        if voided := before - confirmed_cases(ledger.store):
            revised = plural(len(voided), "confirmed claim")
            warn(f"the update revised {revised}; confirm them again: svt review --by NAME")
    return count


def _add_documents(draft: Draft) -> None:
    for edition in editions():
        document = Document(id=edition.id)
        if not draft.find(document.key):
            revision = DocumentRevision(
                of=document.key,
                number=edition.number,
                title=edition.title,
                local_path=edition.local_path,
                sha256=edition.sha256,
            )
            draft.add(document, revision)


def known_tools() -> Draft:
    """The records of the tools that svt uses by default, for work outside any ledger."""
    _add_tools(draft := Draft())
    return draft


def _add_tools(draft: Draft) -> None:
    for known in (known for known in implementations() if known.name not in OPTIONAL):
        tool = Implementation(id=known.name)
        if not draft.find(tool.key):
            revision = ImplementationRevision(
                of=tool.key, name=known.name, repository=known.repository, language=known.language
            )
            draft.add(tool, revision)
        for release in known.releases:
            version = add_version(draft, tool, release.commit, release.label, release.source_url)
            add_pins(draft, version, release.artifact_digests, release.library_digests)
            if release is known.releases[-1] and not tips(draft, tool.key, Designation):
                set_stable(draft, version)


def _add_starter_suite(draft: Draft) -> None:
    """Copy the records unchanged, so that a later update merges with the user's own edits."""
    starter = Ledger(shipped())
    store = Index(starter.source, None)
    for kind in _STARTER_KINDS:
        draft.add(*store.every(kind))
    for revision in store.every(CaseRevision):
        for fixtures in (revision.fixtures, revision.twin_fixtures):
            files = starter.contents.files(store, revision.of, fixtures)
            draft.contents |= {sha256(content): content for content in files.values()}
    store.close()
