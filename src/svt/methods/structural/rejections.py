"""Whether a tool's diagnostics report the specific fault that a must-reject case is about."""

from collections.abc import Sequence
from dataclasses import replace

from svt.methods.inputs import input_of
from svt.records.claims import CaseRevision, Claim
from svt.records.judgement import CLEAN, VIOLATED, WARNED, Judgement, Outcome, at_any
from svt_adapters.protocol import Abilities, Checked, Diagnostic, Observation, Phase

TWIN_REJECTED = "it also rejected the valid twin: "


def judge_rejection(
    claim: Claim, abilities: Abilities, model: Checked, twin: Observation | None
) -> Judgement:
    """A report counts in an allowed phase, at a named place, and about a cited rule.

    JSON and archives have no places, so there a report must be known to be about a cited rule.
    """
    case, rules = claim.case, claim.rules
    has_lines = not input_of([fixture.name for fixture in case.fixtures])
    places = case.fault_places if abilities.positions and has_lines else ()

    def is_placed(diagnostic: Diagnostic) -> bool:
        return not places or at_any(places, diagnostic)

    def is_cited(diagnostic: Diagnostic) -> bool:
        return not rules.isdisjoint(diagnostic.rules)

    def is_about_another_rule(diagnostic: Diagnostic) -> bool:
        return bool(rules and diagnostic.rules) and not is_cited(diagnostic)

    def objections(diagnostics: Sequence[Diagnostic]) -> list[Diagnostic]:
        """Every error, and each warning that could be a report of the fault."""
        return [
            d
            for d in diagnostics
            if d.is_error
            or (case.warning_suffices and is_placed(d) and not is_about_another_rule(d))
        ]

    on_twin = twin.diagnostics if isinstance(twin, Checked) else ()
    raised = objections(_without_shared_warnings(model.diagnostics, on_twin))
    if not raised:
        if shared := objections(model.diagnostics):
            reason = f"its only warning there is also given for the valid twin: {shared[0].message}"
            return Judgement(Outcome.CANT_TELL, WARNED, reason)
        accepted = _accepted(case, abilities)
        if others := [d for d in model.diagnostics if is_placed(d) and is_about_another_rule(d)]:
            reason = f"{accepted.reason}; its warning is about another rule: {others[0].message}"
            return replace(accepted, reason=reason)
        return accepted

    actual = VIOLATED if any(diagnostic.is_error for diagnostic in raised) else WARNED
    phases = case.phases
    located = [d for d in raised if is_placed(d) and (not phases or d.phase in phases)]
    if not located:
        wanted = " ".join(filter(None, ["no", " or ".join(phases), "error"]))
        where = f" at {', '.join(map(str, places))}" if places else ""
        reason = f"it rejected the model, but with {wanted}{where}: {raised[0].message}"
        return Judgement(Outcome.CANT_TELL, actual, reason)
    candidates = [diagnostic for diagnostic in located if not is_about_another_rule(diagnostic)]
    if not candidates:
        other = located[0]
        reason = f"it rejected the model for another rule ({other.rules[0]}): {other.message}"
        return Judgement(Outcome.CANT_TELL, actual, reason)
    report = max(candidates, key=lambda diagnostic: (is_cited(diagnostic), diagnostic.is_error))
    if rules and not has_lines and not is_cited(report):
        reason = f"its report is not known to be about the cited rule: {report.message}"
        return Judgement(Outcome.CANT_TELL, actual, reason)

    if case.twin:
        if not isinstance(twin, Checked):
            return Judgement(Outcome.CANT_TELL, actual, "it could not check the valid twin")
        unshared = _without_shared_warnings(on_twin, model.diagnostics)
        for objection in objections(on_twin):
            # A warning matters if it is about the rule, or could be the one that is relied on.
            is_alike = not report.is_error and (
                objection in unshared or objection.message == report.message
            )
            if objection.is_error or is_cited(objection) or is_alike:
                reason = TWIN_REJECTED + objection.message
                return Judgement(Outcome.CANT_TELL, actual, reason)

    needs_rule = bool(rules) or report.phase not in (Phase.SYNTAX, Phase.RESOLUTION)
    checks = {
        "phase": phases,
        "place": places or (is_cited(report) and not has_lines),
        "rule": is_cited(report) or not needs_rule,
        "twin": case.twin,
    }
    unchecked = tuple(name for name, made in checks.items() if not made)
    return Judgement(Outcome.PASSED, actual, f"it reported the fault: {report.message}", unchecked)


def _accepted(case: CaseRevision, abilities: Abilities) -> Judgement:
    if unseen := [phase for phase in case.phases or Phase if phase not in abilities.phases]:
        reason = f"it accepted the model, but cannot observe {' or '.join(unseen)}"
        return Judgement(Outcome.CANT_TELL, CLEAN, reason)
    if case.optional:
        return Judgement(Outcome.INAPPLICABLE, CLEAN, "it does not make this optional check")
    return Judgement(Outcome.FAILED, CLEAN, "it accepted a model that must be rejected")


def _without_shared_warnings(
    diagnostics: Sequence[Diagnostic], others: Sequence[Diagnostic]
) -> list[Diagnostic]:
    """Each warning in `others` cancels the nearest equal one, as the twin's lines may differ."""
    left = list(diagnostics)
    exact_first = sorted(others, key=lambda diagnostic: diagnostic not in diagnostics)
    for other in (diagnostic for diagnostic in exact_first if not diagnostic.is_error):
        warnings = (diagnostic for diagnostic in left if not diagnostic.is_error)
        if alike := [w for w in warnings if (w.file, w.message) == (other.file, other.message)]:
            left.remove(min(alike, key=lambda w: abs((w.line or 0) - (other.line or 0))))
    return left
