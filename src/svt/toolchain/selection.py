"""From `NAME[@VERSION]` to the packages that it takes."""

import json
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass

from svt.errors import Refusal
from svt.records.tools import name_and_version
from svt.toolchain import assets, catalogue
from svt.toolchain.cache import cache_folder
from svt.toolchain.catalogue import JAVA, OPENSYSML, PILOT, TOOLKIT
from svt.toolchain.packages import Package, release_number, this_platform, version_order


@dataclass(frozen=True)
class Choice:
    """One release of a known tool, or of Java."""

    name: str
    label: str

    def __str__(self) -> str:
        return f"{self.name}@{self.label}"

    def package(self, platform: str | None = None) -> Package:
        platform = platform or this_platform()
        if self.name == TOOLKIT:
            return assets.toolkit_package(self.label, platform, _expected_sha256())
        if self.name == OPENSYSML and assets.predates_kernel(self.label):
            return assets.grpc_package(self.label, platform)
        return catalogue.package_for(self.name, self.label, platform)

    def with_runtime(self) -> tuple["Choice", ...]:
        return (newest(JAVA), self) if self.name == PILOT else (self,)


def newest(name: str) -> Choice:
    return Choice(name, catalogue.labels(name)[-1])


def choose(words: Sequence[str], *, every_version: bool = False) -> list[Choice]:
    """With no words, every tool that has pins; with no version, the newest."""
    pinned = [each.name for each in catalogue.implementations() if each.releases]
    choices = [choice for word in words or pinned for choice in _parse(word, every_version)]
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
    release = catalogue.find_release(name, version)
    if label := release.label if release else release_number(version):
        return [Choice(name, catalogue.label_of(name, label))]
    raise Refusal(
        f"{version!r} is neither the number of a release of {name} nor a commit that svt knows",
        f"the pinned releases are {', '.join(labels)}" if labels else "give a number, like 0.12.0",
    )


def installed() -> list[tuple[Choice, str]]:
    """What the cache holds, with each one's platform, oldest first."""
    found = []
    for receipt in (cache_folder() / "tools").glob("*/receipt.json"):
        try:
            data = json.loads(receipt.read_bytes())
            (choice,) = _parse(data["title"], False)
            found.append((choice, str(data["platform"])))
        except (OSError, ValueError, LookupError, TypeError, AttributeError, Refusal):
            continue
    return sorted(found, key=lambda each: (each[0].name, version_order(each[0].label), each[1]))


def _expected_sha256() -> str | None:
    expected = os.environ.get("EXPECTED_SHA256", "").strip().lower()
    if expected and not re.fullmatch("[0-9a-f]{64}", expected):
        raise Refusal("EXPECTED_SHA256 is not 64 hexadecimal digits")
    return expected or None
