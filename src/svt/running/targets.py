"""Resolve `--implementation` and `--version` to builds."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from svt.errors import Refusal
from svt.messages import note, report_error
from svt.records.base import Key
from svt.records.ids import checked_id
from svt.records.store import Store, named
from svt.records.tools import (
    STABLE,
    UNPINNED,
    Implementation,
    PinnedVersion,
    Version,
    name_and_version,
    select_version,
    versions,
)
from svt.results.runs import Target
from svt.running.session import build_request_for
from svt.text import visible
from svt.toolchain import catalogue
from svt.toolchain.build import Build
from svt.toolchain.config import declared_names
from svt.toolchain.errors import Unobtainable
from svt.toolchain.locate import locate
from svt.toolchain.plugins import entry_point_of, is_built_in, plugin_for
from svt.toolchain.releases import measure_release
from svt_adapters.plugin import BuildRequest
from svt_adapters.tools import BUILT_IN, MORE_ENGINES, OPTIONAL

ALL = "all"
LOCAL_BUILD = "build-"
"""Starts the label of a build that no version pins."""


@dataclass(frozen=True, kw_only=True)
class ToolSelection:
    """What the command line says. An implementation may be written `NAME@VERSION`.

    A `trial` may use a build that the ledger does not pin.
    """

    implementations: Sequence[str] = ()
    versions: Sequence[str] = ()
    options: Mapping[str, str] = field(default_factory=dict)
    binary: Path | None = None
    library: Path | None = None
    through: Sequence[str] = ()
    all_tools: bool = False
    offline: bool = False
    trial: bool = False


def targets_for(store: Store, tools: ToolSelection) -> list[Target]:
    if (tools.binary or tools.library) and len(tools.implementations) != 1:
        raise Refusal("--binary and --library need one --implementation to belong to")
    if tools.all_tools and tools.implementations:
        raise Refusal("give either --all-tools or --implementation")
    through = tuple(
        Target(version)
        for word in tools.through
        for version in _versions(store, word, ToolSelection(trial=tools.trial))
    )
    if tools.implementations:
        found = [v for word in tools.implementations for v in _versions(store, word, tools)]
    else:
        found = list(_of_any_implementation(store, tools.versions or [STABLE]))
        found += _more_engines(store, tools, found) if tools.all_tools else []
    targets = (
        Target(version, tools.options, tools.binary, tools.library, through) for version in found
    )
    return list({target.version.key: target for target in targets}.values())


def _of_any_implementation(store: Store, words: Sequence[str]) -> Iterator[PinnedVersion]:
    known = versions(store)
    for word in words:
        matches = known if word == ALL else []
        for name in dict.fromkeys(version.implementation for version in known if word != ALL):
            own = [version for version in known if version.implementation == name]
            try:
                matches.append(select_version(own, name, word))
            except Refusal:
                continue
        if not matches:
            raise Refusal(f"no implementation has a version {word!r}", "see: svt version list")
        yield from matches


def _more_engines(
    store: Store, tools: ToolSelection, found: Sequence[PinnedVersion]
) -> list[PinnedVersion]:
    """Only a trial can use a tool that the ledger does not pin."""
    if set(tools.versions) - {STABLE, ALL}:
        raise Refusal(f"--all-tools takes only --version {STABLE} or --version {ALL}")
    names = [name for name in MORE_ENGINES if all(v.implementation != name for v in found)]
    return [version for name in names for version in _versions(store, name, tools)]


def _versions(store: Store, word: str, tools: ToolSelection) -> list[PinnedVersion]:
    text, version = name_and_version(word)
    words = [version] if version else tools.versions
    name = checked_id(text, Implementation.NOUN)
    runnable = tools.trial and (name in declared_names() or entry_point_of(name))
    tool = Implementation(id=name)
    if not (runnable or store.find(tool.key)) and name in OPTIONAL and is_built_in(name):
        pin = f"svt version pin --implementation {name} --label {catalogue.labels(name)[-1]}"
        raise Refusal(f"{name} is not pinned in this ledger", f"{pin}\noff the record: svt try")
    tool = tool if runnable else named(store, Implementation, text)
    known = versions(store, tool)
    if tools.trial:
        known += _from_catalogue(tool, known) if is_built_in(name) else []
        if (not words and tools.binary) or (not known and set(words) <= {ALL}):
            return [_as_found(name, tools, known)]
    if ALL in words and known:
        return known
    return [select_version(known, name, each) for each in words or [STABLE]]


def _from_catalogue(tool: Implementation, known: list[PinnedVersion]) -> list[PinnedVersion]:
    """A trial may use a release that svt knows and this ledger does not."""
    releases = [r for known_tool in catalogue.implementations() for r in known_tool.releases]
    return [
        PinnedVersion(
            Version(implementation=tool.key, commit=release.commit).key,
            tool.id,
            release.commit,
            release.label,
            release.source_url,
            release.artifact_digests,
            release.library_digests,
            stable=not known and release.label == catalogue.labels(tool.id)[-1],
        )
        for release in releases
        if release.implementation == tool.id and all(release.commit != k.commit for k in known)
    ]


def _as_found(name: str, tools: ToolSelection, known: list[PinnedVersion]) -> PinnedVersion:
    """A local build, identified by its hash unless it matches a pinned version."""
    request = BuildRequest(name, binary=tools.binary, library=tools.library)
    build = locate(request, offline=tools.offline)
    digests = build.measure()
    if build.is_pinned:
        note(f"{name}: the binary's sha256 is {digests.tool}")
    for version in known:
        if digests.tool in version.artifacts and digests.library in (version.libraries or [None]):
            return version
    label = LOCAL_BUILD + digests.tool[:12]
    key = f"{label}-{name}-{(digests.library or '')[:12]}"
    label = label if build.is_pinned else visible(build.tool.version or "unknown") + UNPINNED
    return PinnedVersion(key, name, None, label, artifacts=(digests.tool,))


def with_builds(
    targets: Sequence[Target], tools: ToolSelection
) -> list[tuple[Target, dict[Key, Build]]]:
    """Install what is missing. A tool that cannot be installed is skipped, unless it was named."""
    found = []
    for target in targets:
        try:
            builds = {
                each.version.key: locate(build_request_for(each), offline=tools.offline)
                for each in (*target.through, target)
            }
        except Unobtainable as error:
            if tools.implementations:
                raise
            report_error(Refusal(f"{target.version}: {error.message}", error.hint), "skipped")
        else:
            found.append((as_built(target, builds), builds))
    return found


def as_built(target: Target, builds: Mapping[Key, Build]) -> Target:
    """Options that are set to their defaults are dropped, so they get no separate column."""
    return replace(target, options=dict(builds[target.version.key].tool.options))


def measured(request: BuildRequest) -> catalogue.Release:
    """The digests of a published release, or of a build that is on this machine."""
    name, label = request.implementation, request.label or ""
    own = (
        request.binary
        or name not in catalogue.entries()
        or (name in OPTIONAL and not is_built_in(name))
        or os.environ.get(plugin_for(name).binary_variable)
    )
    if own:
        build = locate(request)
        digests = build.measure()
        label = label if build.is_pinned else label.removesuffix(UNPINNED) + UNPINNED
        libraries = (digests.library,) if digests.library else ()
        release = catalogue.Release(name, label, "", "", (digests.tool,), libraries)
    else:
        release = measure_release(name, label)
    if request.commit and release.commit and not release.commit.startswith(request.commit):
        raise Refusal(f"{name} {label} is built from {release.commit}, not from {request.commit}")
    if not (release.commit or request.commit or label.endswith(UNPINNED)):
        note("no commit is known, so the start of the binary's digest stands for one")
    return replace(
        release, commit=release.commit or request.commit or release.artifact_digests[0][:40]
    )


def how_to_run(version: PinnedVersion) -> str:
    """Whether a version of another ledger can still run, and what it takes."""
    name = version.implementation
    if not version.artifacts:
        return "cannot run: no digest is pinned"
    if catalogue.find_release(name, version.commit or ""):
        return "can run: svt installs it"
    if name in BUILT_IN and (variable := plugin_for(name).binary_variable):
        return f"can run only from your own copy of the pinned build, named by {variable}"
    return "can run once its adapter is configured (docs/adapters.md)"
