"""What a reduction must keep: a disagreement, a crash, a rejection or a violated rule."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol, TypeAlias

from svt.errors import Refusal
from svt.explore.answers import Acceptance, Complaint, ToolAnswer
from svt.explore.source import Files
from svt.explore.warm import WarmTool
from svt.methods.exports import cannot_export, export_of
from svt.methods.rules.judging import obstacle

if TYPE_CHECKING:
    from svt.ocl.findings import Violation
    from svt.ocl.oracle import Oracle

FileLine: TypeAlias = tuple[str | None, int | None]


class Symptom(Protocol):
    """The tools are always given in the same order."""

    @property
    def places(self) -> Sequence[FileLine]:
        """Where it shows in the original model."""

    @property
    def rules(self) -> Sequence[str]:
        """The specification's rules that it may be about."""

    def holds(self, tools: Sequence[WarmTool], files: Files) -> bool: ...

    def describe(self, tools: Sequence[WarmTool], files: Files) -> list[str]:
        """What each tool does with the model."""


class Disagreement:
    """Each tool that accepted the model still does. Each other still has its first complaint."""

    def __init__(self, answers: Sequence[ToolAnswer], files: Files) -> None:
        self._complaints = [
            Complaint(a.complaints[0], files) if a.complaints else None for a in answers
        ]
        self._vetoes = Counter[int]()
        errors = [error for answer in answers for error in answer.errors]
        self.places = list(dict.fromkeys((error.file, error.line) for error in errors))
        self.rules = errors[0].rules if errors else ()

    def holds(self, tools: Sequence[WarmTool], files: Files) -> bool:
        """The tool that most often says no is asked first, to spare the other."""
        for number in sorted(range(len(tools)), key=lambda number: -self._vetoes[number]):
            answer, complaint = tools[number].check(files), self._complaints[number]
            if not (
                complaint.is_among(answer.complaints, files)
                if complaint
                else answer.verdict is Acceptance.ACCEPTED
            ):
                self._vetoes[number] += 1
                return False
        return True

    def describe(self, tools: Sequence[WarmTool], files: Files) -> list[str]:
        return [str(tool.check(files)) for tool in tools]


def disagreement(
    tools: Sequence[WarmTool], answers: Sequence[ToolAnswer], files: Files
) -> Disagreement:
    """Raises `Refusal` if these answers show nothing to keep."""
    verdicts = {answer.verdict for answer in answers}
    said = "; ".join(f"{tool} {answer}" for tool, answer in zip(tools, answers, strict=True))
    if Acceptance.INCONCLUSIVE in verdicts:
        raise Refusal(f"a tool gave no answer, so there is nothing to reduce: {said}")
    if verdicts == {Acceptance.ACCEPTED} or (len(tools) > 1 and verdicts == {Acceptance.REJECTED}):
        hint = "see what each tool says: svt check PATH; or name a violated rule with --rule"
        raise Refusal(f"there is no disagreement or crash to reduce: {said}", hint)
    return Disagreement(answers, files)


class ViolatedRule:
    """Each tool still exports the model. The rule fails on the same tools and metaclass."""

    def __init__(
        self, oracle: "Oracle", rule: str, tools: Sequence[WarmTool], files: Files
    ) -> None:
        self._oracle, self._rule, self.rules = oracle, oracle.rulebook.rule(rule), [rule]
        for tool in tools:
            why = obstacle(oracle, self._rule, tool.abilities.details)
            if reason := cannot_export(tool.abilities) or (why and why.reason):
                raise Refusal(f"{rule} cannot be checked on {tool}: {reason}")
        found = [self._violation(tool, files) for tool in tools]
        for tool, each in zip(tools, found, strict=True):
            if isinstance(each, str):
                raise Refusal(f"{rule} cannot be checked on {tool}: {each}")
        violations = [each for each in found if isinstance(each, tuple)]
        if not violations:
            hint = "see the rules that fail: svt rules check PATH"
            raise Refusal(f"{rule} is not violated, so there is nothing to reduce", hint)
        self._metaclasses = list(map(_metaclass, found))
        places = ((violation.place or "").rpartition(":") for violation in violations)
        self.places = [(file, int(line)) for file, _, line in places if line.isdecimal()]

    def holds(self, tools: Sequence[WarmTool], files: Files) -> bool:
        found = (_metaclass(self._violation(tool, files)) for tool in tools)
        return all(now == before for now, before in zip(found, self._metaclasses, strict=True))

    def describe(self, tools: Sequence[WarmTool], files: Files) -> list[str]:
        found = (self._violation(tool, files) for tool in tools)
        return [
            f"violates {self.rules[0]}: {v}" if v else f"does not violate {self.rules[0]}"
            for v in found
        ]

    def _violation(self, tool: WarmTool, files: Files) -> "Violation | str | None":
        """A text says why there is no result."""
        exported = export_of(tool.export(files, with_details=True))
        if isinstance(exported, str):
            return exported
        found = self._oracle.judging(exported, tool.abilities.details).find(self._rule)
        return found if isinstance(found, str) else found.violation or found.undecided


def _metaclass(found: "Violation | str | None") -> str | None:
    return found.element.split()[0] if isinstance(found, tuple) else found and "no result"
