"""What an exploration has found, merged by cause."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

from svt.explore.answers import CRASH, Complaint, kind_of
from svt.explore.constructs import SPELLINGS, kinds_in
from svt.explore.source import KINDS, VISIBILITIES, Files, ModelText, suffix_of
from svt.explore.warm import WarmTool
from svt_adapters.protocol import Diagnostic

Probe: TypeAlias = Callable[[WarmTool, Files], Diagnostic]
"""Asks a tool about a model, and sums up its answer. Only an error is a finding."""

_LONG_MESSAGE = 12
_ALIKE = {
    **dict.fromkeys(KINDS, "part"),
    **dict.fromkeys(VISIBILITIES, "public"),
    **dict.fromkeys(("null", "true", "false"), "x"),
    **dict.fromkeys(("istype", "hastype", "as"), "as"),
    **dict.fromkeys(("differences", "intersects", "unions"), "unions"),
    **dict.fromkeys(("ordered", "nonunique"), "ordered"),
}


@dataclass
class Finding:
    """`origin` is a production, or else the rewrite that `probe` applies to the files."""

    origin: str
    is_rewrite: bool
    probe: Probe
    files: Files
    complaints: dict[str, Diagnostic]
    """By tool."""
    is_reduced: bool = True
    count: int = 1
    variants: list[Files] = field(default_factory=list)
    """Other reduced models that were merged into it."""

    def shows_in(self, answers: Mapping[str, Diagnostic]) -> bool:
        """Whether some tool that complained does so again, in the same way."""
        return any(
            Complaint(said, self.files).is_among([answers[tool]], self.files)
            for tool, said in self.complaints.items()
            if tool in answers
        )


class Causes:
    """Two findings have one cause if a tool complains alike, and their reduced models are alike.

    Models are alike if they differ only in names, literals, spellings and keywords of one family.
    """

    def __init__(self) -> None:
        self.findings: list[Finding] = []

    def explains(self, new: Finding) -> bool:
        """Count it, if it holds a known reduced model. It then needs no reduction of its own."""
        for known in self._complained_alike(new):
            models = (known.files, *known.variants)
            if _names_its_cause(new) or any(_is_within(m, new.files) for m in models):
                known.count += 1
                return True
        return False

    def add(self, new: Finding) -> None:
        """A reduced model that another tool also complains of is one finding."""
        alike = (known for known in self._complained_alike(new) if _shape(known) == _shape(new))
        same = (
            known
            for known in self.findings
            if known.probe == new.probe and _skeleton(known.files) == _skeleton(new.files)
        )
        if known := next(alike, None):
            known.count += 1
            known.variants.append(new.files)
        elif known := next(same, None):
            known.complaints = new.complaints | known.complaints
        else:
            self.findings.append(new)

    def _complained_alike(self, new: Finding) -> Iterator[Finding]:
        ((tool, complaint),) = new.complaints.items()
        own = ModelText.of(new.files).names | KINDS
        for known in self.findings:
            if known.probe == new.probe and (old := known.complaints.get(tool)):
                names = own | ModelText.of(known.files).names
                if kind_of(old, names) == kind_of(complaint, names):
                    yield known


def _names_its_cause(finding: Finding) -> bool:
    """A rewrite does, and so do a crash and a message that is a whole explanation."""
    (complaint,) = finding.complaints.values()
    is_explanation = len(kind_of(complaint, ModelText.of(finding.files).names)) > _LONG_MESSAGE
    return finding.is_rewrite or complaint.code == CRASH or is_explanation


def _skeleton(files: Files) -> list[str]:
    """The notation and the words, with one stand-in for all plain names."""
    words = ModelText.of(files).words
    texts = ("x" if w.name == w.text else SPELLINGS.get(w.text, w.text) for w in words)
    return [*map(suffix_of, files), *(text for text in texts if text != "by")]


def _shape(finding: Finding) -> list[str]:
    words = _skeleton(finding.files)
    return [_ALIKE.get(w, "x" if w[0].isdigit() else w) for w in words if w != "def"]


def _is_within(part: Files, whole: Files) -> bool:
    remaining = iter(_skeleton(whole))
    return kinds_in(part) <= kinds_in(whole) and all(word in remaining for word in _skeleton(part))
