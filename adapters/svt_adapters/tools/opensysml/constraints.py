"""In a case, a constraint's name stands for its result; OpenSysML must be asked for that."""

from collections.abc import Callable, Mapping

from svt_adapters.protocol import Evaluated, Inconclusive, Observation
from svt_adapters.tools.opensysml import notation
from svt_adapters.tools.opensysml.reflection import subject_segments
from svt_adapters.tools.opensysml.transcript import inconclusive

NEGATIONS = frozenset({("assert", "not"), ("inv", "false")})
"""Calling a constraint that is declared with these words gives the assertion, not the result."""
_CALL, _RESULT = "()", ".result"
_REQUIREMENT = "RequirementUsage"
_CALLED = ("AssertConstraintUsage", "BooleanExpression", "ConstraintUsage", "Invariant")
CONSTRAINTS: Mapping[str, str] = {
    **dict.fromkeys((*_CALLED, _REQUIREMENT), _CALL),
    # The tool refuses to call these.
    **dict.fromkeys(("ConcernUsage", "SatisfyRequirementUsage", "ViewpointUsage"), _RESULT),
}
"""For each metaclass, what to write after a name to get its result."""
CALCULATIONS: Mapping[str, str] = dict.fromkeys(
    ("AnalysisCaseUsage", "CalculationUsage", "VerificationCaseUsage"), _CALL
)


def only_negated(name: str) -> Inconclusive:
    return Inconclusive(f"the tool gives the result of {name} only negated")


def heeding_assumptions(
    model: str,
    expression: str,
    kinds: Mapping[str, str],
    evaluate: Callable[[Mapping[str, str]], Observation],
) -> Observation:
    """The value of the expression. `evaluate` asks the tool, with the suffixes that it is given.

    A requirement whose assumption is false has the result true, but calling it gives only its
    required constraints. `.result` heeds both, though not every requirement or release has it.
    """
    called = evaluate(CONSTRAINTS)
    read = (token.text for token in notation.references(expression))
    requirements = [name for name in read if kinds.get(name) == _REQUIREMENT]
    if not requirements or "assume" not in notation.tokens(model):
        return called
    holds = requirements == [expression] and isinstance(called, Evaluated) and called.value is True
    if holds or isinstance(called, Inconclusive):
        return called
    if isinstance(result := evaluate({**CONSTRAINTS, _REQUIREMENT: _RESULT}), Evaluated):
        return result
    return Inconclusive(f"the tool gives the result of {requirements[0]} only without assumptions")


def with_results(
    path: tuple[str, ...],
    expression: str,
    kinds: Mapping[str, str],
    suffixes: Mapping[str, str],
) -> tuple[tuple[str, ...], str]:
    """The subject and the expression to send to the tool. `kinds` gives names' metaclasses."""
    asked = expression
    for reference in reversed(notation.references(expression)):
        suffix = suffixes.get(kinds.get(reference.text, ""))
        if not suffix:
            continue
        chain = notation.chain(reference.text)
        steps = subject_segments("::".join(chain).removeprefix("$::"))
        if reference.text == expression and (len(chain) > 1 or not path):
            return (*path, *steps[:-1]), f"{steps[-1]}{suffix}"
        # A call or a qualified name would lose the object that a longer name goes through, and
        # a body may have a parameter of the same name.
        if len(steps) > (1 if suffix == _CALL else len(chain)) or "{" in expression:
            raise inconclusive(f"the result of {reference.text} cannot be used in this expression")
        asked = f"{asked[: reference.end]}{suffix}{asked[reference.end :]}"
    return path, asked
