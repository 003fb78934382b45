"""The two questions of an exploration: does a sentence parse, and does a rewrite change nothing?"""

from collections.abc import Collection
from dataclasses import dataclass, replace

from svt.explore.answers import Acceptance, ToolAnswer
from svt.explore.rewrites import RENAMED, Rewrite
from svt.explore.source import Files
from svt.explore.warm import WarmTool
from svt.methods.cycle.facts import Facts
from svt.methods.cycle.loss import differences
from svt.methods.cycle.trips import Reader
from svt.methods.exports import cannot_export
from svt_adapters.protocol import Crashed, Declined, Diagnostic, Exported, Observation

UNANSWERED, NOT_ASKED, _EXPORT = "unanswered", "not asked", "export"
"""The codes of what a probe reports besides a tool's own diagnostics."""


def parse_probe(tool: WarmTool, files: Files) -> Diagnostic:
    """A sentence is seldom a valid model, so only a syntax error or a crash is remarkable."""
    return _complaint(tool.check(files).at_syntax()) or Diagnostic(False, "no syntax error")


def _complaint(answer: ToolAnswer) -> Diagnostic | None:
    if answer.verdict is Acceptance.INCONCLUSIVE:
        return Diagnostic(False, str(answer), code=UNANSWERED)
    return next(iter(answer.complaints), None)


@dataclass(frozen=True, eq=False)
class RewriteProbe:
    rewrite: Rewrite
    library: Collection[str]

    def rewritten(self, files: Files) -> Files | None:
        return self.rewrite.of(files, self.library)

    def __call__(self, tool: WarmTool, files: Files) -> Diagnostic:
        if not (after := self.rewritten(files)):
            return Diagnostic(False, "there is nothing to rewrite", code=NOT_ASKED)
        if (original := tool.check(files)).verdict is not Acceptance.ACCEPTED:
            code = UNANSWERED if original.verdict is Acceptance.INCONCLUSIVE else NOT_ASKED
            return Diagnostic(False, f"the original is {original}", code=code)
        if complaint := _complaint(tool.check(after)):
            return complaint
        if cannot_export(tool.abilities):
            return Diagnostic(False, "the same verdict")
        exports = [_with_first_names(tool.export(model).observation) for model in (files, after)]
        old, new = map(Reader(exports).read, exports)
        if isinstance(old, Facts) and isinstance(new, Declined | Crashed):
            return Diagnostic(True, f"it no longer exports the model: {new.reason}", code=_EXPORT)
        if not (isinstance(old, Facts) and isinstance(new, Facts)):
            return Diagnostic(False, "the same verdict, and no exports to compare")
        if changed := [fact for fact, _ in differences(old, new)]:
            lines = (f"{'lost' if fact in old.all else 'gained'} {fact}" for fact in changed[:4])
            return Diagnostic(True, "its export changes:\n" + "; ".join(lines), code=_EXPORT)
        return Diagnostic(False, "no change")


def _with_first_names(answer: Observation) -> Observation:
    if isinstance(answer, Exported):
        return replace(answer, content=RENAMED.sub("", answer.content))
    return answer
