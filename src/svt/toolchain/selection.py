"""Resolves `NAME[@VERSION]` to the packages to install."""

from collections.abc import Sequence
from dataclasses import dataclass

from svt.errors import Refusal
from svt.records.tools import name_and_version
from svt.toolchain import catalogue
from svt.toolchain.errors import asking_plugin
from svt.toolchain.plugins import plugin_for
from svt_adapters.packages import Package, this_platform
from svt_adapters.tools import OPTIONAL


@dataclass(frozen=True)
class Choice:
    """One release of a known tool, or of a runtime."""

    name: str
    label: str

    def __str__(self) -> str:
        return f"{self.name}@{self.label}"

    def package(self, platform: str | None = None) -> Package:
        with asking_plugin():
            return plugin_for(self.name).package(self.label, platform or this_platform())

    def with_runtime(self) -> tuple["Choice", ...]:
        runtime = plugin_for(self.name).runtime
        return (Choice(runtime, catalogue.labels(runtime)[-1]), self) if runtime else (self,)


def targets_on(platform: str) -> set[str]:
    """The names that the known tools give to their builds for a platform."""
    return {target for name in catalogue.entries() for target in plugin_for(name).targets(platform)}


def usual_tools() -> list[str]:
    """Those that have pins, and are not optional."""
    pinned = (tool.name for tool in catalogue.implementations() if tool.releases)
    return [name for name in pinned if name not in OPTIONAL]


def choose(words: Sequence[str], *, every_version: bool = False) -> list[Choice]:
    """With no words, the usual tools; with no version, the newest."""
    choices = [choice for word in words or usual_tools() for choice in _parse(word, every_version)]
    return list(dict.fromkeys(choices))


def _parse(word: str, every_version: bool) -> list[Choice]:
    name, version = name_and_version(word.lower())
    if name not in catalogue.entries():
        hint = f"svt can install {', '.join(catalogue.entries())}"
        raise Refusal(f"{name!r} is not a tool that svt can install", hint)
    labels = catalogue.labels(name)
    if version is None and labels:
        return [Choice(name, label) for label in (labels if every_version else labels[-1:])]
    if version is None:
        raise Refusal(f"{name} has no pinned release", f"name one: {name}@VERSION")
    if label := catalogue.label_for(name, version):
        return [Choice(name, label)]
    raise Refusal(
        f"{version!r} is neither the number of a release of {name} nor a commit that svt knows",
        f"the pinned releases are {', '.join(labels)}" if labels else "give a number, like 0.12.0",
    )
