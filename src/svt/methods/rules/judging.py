"""From what a rule found in each export to its outcome."""

from collections import Counter
from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING, TypeAlias

from svt.records.judgement import Judgement, Outcome
from svt.text import plural
from svt_adapters.protocol import Detail

if TYPE_CHECKING:
    from svt.ocl.findings import Findings
    from svt.ocl.oracle import Oracle
    from svt.ocl.rulebook import Compiled

HOLDS, FALSE_FOR, NEVER_HOLDS = "holds", "false for ", "never holds; false for "
_DETAILS = {
    Detail.IMPLIED: "implied relationships",
    Detail.INHERITED: "inherited and imported members",
}

Evidence: TypeAlias = Mapping[str, "Findings | str"]
"""By model: what the rule found in its export, or why the tool gave none."""


def obstacle(oracle: "Oracle", rule: "Compiled", details: Collection[Detail]) -> Judgement | None:
    """The outcome, if it does not depend on any export."""
    if rule.problem:
        return Judgement(Outcome.CANT_TELL, None, f"the rule cannot be evaluated: {rule.problem}")
    if not (rule.derives or rule.uses.operations or rule.uses.own_properties):
        return Judgement(Outcome.CANT_TELL, None, "it reads no property, so no export can break it")
    if lacking := [_DETAILS[need] for need in oracle.details_needed(rule) if need not in details]:
        reason = f"the rule needs {' and '.join(lacking)}, which the tool does not claim to export"
        return Judgement(Outcome.INAPPLICABLE, None, reason)
    if name := oracle.missing_library_name(rule):
        return Judgement(Outcome.CANT_TELL, None, f"the rule names {name}, which the library lacks")
    return None


def judgement_of(evidence: Evidence) -> Judgement:
    """The first row that applies decides. docs/rules.md has them as a table."""
    found = {model: each for model, each in evidence.items() if not isinstance(each, str)}
    absent = [f"{model}: {why}" for model, why in evidence.items() if isinstance(why, str)]
    held = sum(findings.held for findings in found.values())
    example = next(filter(None, (findings.example for findings in found.values())), None)
    violations = (v._replace(place=v.place or m) for m, f in found.items() if (v := f.violation))
    if violation := next(violations, None):
        false = sum(len(findings.false_for) for findings in found.values())
        actual = (FALSE_FOR if example else NEVER_HOLDS) + violation.element
        count = f"false for {false:,} of {plural(false + held, 'element')}"
        return Judgement(Outcome.FAILED, actual, f"{violation} ({count})")
    for model, findings in found.items():
        if findings.undecided:
            return Judgement(Outcome.CANT_TELL, None, f"in {model}, {findings.undecided}")
    lacking = sum((findings.not_exported for findings in found.values()), Counter[str]())
    no_ocl = sum((findings.no_ocl for findings in found.values()), Counter[str]())
    if example:
        gaps = (
            (len(absent), "model", "with no usable export"),
            (lacking.total(), "element", f"whose export lacks {' or '.join(sorted(lacking))}"),
            (no_ocl.total(), "element", "that would need an operation with no OCL"),
        )
        unchecked = tuple(f"{plural(count, noun)} {how}" for count, noun, how in gaps if count)
        reason = f"it holds for {plural(held, 'element')}, such as {example}"
        return Judgement(Outcome.PASSED, HOLDS, reason, unchecked)
    if no_ocl:
        return Judgement(Outcome.CANT_TELL, None, next(iter(no_ocl)))
    if lacking:
        reason = f"the tool does not export {' or '.join(sorted(lacking))} where the rule needs it"
        return Judgement(Outcome.INAPPLICABLE, None, reason)
    if not found:
        return Judgement(Outcome.CANT_TELL, None, f"no export is usable ({'; '.join(absent)})")
    why = "no element has a true premise or a value" if held else "it applies to no element"
    more = f"; {plural(len(absent), 'model')} gave no usable export" if absent else ""
    return Judgement(Outcome.CANT_TELL, None, f"it was not exercised: {why}{more}")
