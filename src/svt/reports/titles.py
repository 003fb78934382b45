"""What a build did wrong, in words: as the title of a finding or an issue, or in full."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from svt.methods.api_call.fields import ApiCase
from svt.methods.api_call.method import ApiCallMethod
from svt.methods.base import Method
from svt.methods.cycle.method import InterchangeCycle
from svt.methods.evaluation import ConstraintEval
from svt.methods.export_facts.method import ExportFacts
from svt.methods.resolution import ReferenceResolution
from svt.methods.states import StateExecution
from svt.methods.structural.method import StructuralCheck
from svt.records.judgement import CLEAN, CRASHED, DECLINED, VIOLATED, WARNED, Outcome
from svt.records.results import Cell
from svt.records.runs import Verdict
from svt.reports.case_report import CaseReport
from svt.reports.rule_failures import FalseFor
from svt.results.sources import ColumnLabel
from svt.text import shortened

_LONGEST_PART = 90


class TitlePart(NamedTuple):
    """The `verb` is in the plural. `detail` is the tool's own message, or a reason."""

    verb: str
    rest: str
    detail: str = ""


def title_of(case: CaseReport, results: Iterable[tuple[ColumnLabel, Cell | Verdict]]) -> str:
    """Such as `acme 1.2 accepts a model that should be rejected under validateDoor`."""
    groups: dict[TitlePart, list[tuple[ColumnLabel, str]]] = defaultdict(list)
    for heading, result in results:
        fault = _fault(case, result)
        groups[fault._replace(detail="")].append((heading, fault.detail))
    parts = []
    for (verb, rest, _), members in groups.items():
        headings, details = zip(*members, strict=True)
        if len(headings) == 1:
            verb += "es" if verb.endswith(("sh", "ss", "o")) else "s"
        part = f"{builds_in_words(headings)} {verb} {rest}"
        has_one_detail = len(groups) == len(set(details)) == 1 and details[0]
        parts.append(f"{part}: {_short(details[0])}" if has_one_detail else part)
    return "; ".join(parts)


def deed_in_words(method: Method, result: Cell | Verdict) -> str:
    """The reason, after the tool's answer if the reason does not give it."""
    answer = method.answer_in_words(result.actual or "")
    is_said = answer in result.reason or result.actual == DECLINED or FalseFor.of(result)
    return result.reason if is_said else f"{answer}: {result.reason}"


def builds_in_words(headings: Iterable[ColumnLabel]) -> str:
    """Each tool is named once, as in `acme 1.1, 1.2 and mini 3`."""
    words, last = [], None
    for heading in headings:
        is_same_tool = heading.version.implementation == last
        words.append(heading.short if is_same_tool else str(heading))
        last = heading.version.implementation
    return listed(words)


def listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def _short(text: str | None) -> str:
    return shortened(text or "nothing", _LONGEST_PART)


def _fault(case: CaseReport, result: Cell | Verdict) -> TitlePart:
    revision, actual, reason = case.claim.case, result.actual, result.reason
    # These reasons end with the tool's own message.
    message = reason.partition(": ")[2]
    under = f" under {case.ground}" if case.ground else ""
    answer = _short(case.method.answer_in_words(actual or ""))
    if result.outcome == Outcome.PASSED:
        return TitlePart("pass", f"the test{under}", reason)
    if result.outcome != Outcome.FAILED:
        if actual and not revision.has_expectation:
            return TitlePart("answer", f"“{answer}”")
        return TitlePart("get", f"the outcome {result.outcome}{under}", reason)
    if revision.method == InterchangeCycle.name:
        # Even a crash may be that of another tool on the way. The reason names the hop.
        return TitlePart("fail", f"a round trip through {revision.via or 'an export'}", reason)
    if actual == CRASHED:
        return TitlePart("crash", f"on a test{under}", message)
    if actual == DECLINED:
        asked = _short(revision.expression) if revision.expression else f"a test{under}"
        return TitlePart("give", f"no answer to {asked}", message)
    if case.rule and (false_for := FalseFor.of(result)):
        return TitlePart("export", f"{_short(false_for.element)}, for which {case.rule} is false")
    instead = f"{answer}, not {_short(case.expectation)}"
    match revision.method:
        case StructuralCheck.name if actual == CLEAN:
            return TitlePart("accept", f"a model that should be rejected{under}")
        case StructuralCheck.name if actual == VIOLATED:
            return TitlePart("reject", f"a model that should be valid{under}", message)
        case StructuralCheck.name if actual == WARNED:
            return TitlePart("warn", f"about a model that should be valid{under}", message)
        case ConstraintEval.name:
            return TitlePart("evaluate", f"{_short(revision.expression)} to {instead}")
        case StateExecution.name:
            return TitlePart("visit", f"the states {instead}")
        case ReferenceResolution.name:
            return TitlePart("resolve", "a reference to an unexpected target", reason)
        case ExportFacts.name if answer.startswith("lacks "):
            return TitlePart("export", "a model without an expected fact", message)
        case ExportFacts.name:
            return TitlePart("export", f"{answer}, against what is expected{under}")
        case ApiCallMethod.name:
            return TitlePart("fail", f"a test of {ApiCase.of(case.claim).tested.operation}", answer)
    return TitlePart("answer", instead)
