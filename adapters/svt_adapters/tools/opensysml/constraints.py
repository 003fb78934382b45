"""In a case, a constraint's name stands for its result; OpenSysML must be asked for that."""

from collections.abc import Mapping

from svt_adapters.tools.opensysml import notation
from svt_adapters.tools.opensysml.reflection import subject_segments
from svt_adapters.tools.opensysml.transcript import inconclusive

_CALL, _RESULT = "()", ".result"
_CALLED = ("AssertConstraintUsage", "BooleanExpression", "ConstraintUsage", "Invariant")
CONSTRAINTS: Mapping[str, str] = {
    **dict.fromkeys((*_CALLED, "RequirementUsage"), _CALL),
    # The tool refuses to call these.
    **dict.fromkeys(("ConcernUsage", "SatisfyRequirementUsage", "ViewpointUsage"), _RESULT),
}
"""For each metaclass, what to write after a name to get its result."""
CALCULATIONS: Mapping[str, str] = dict.fromkeys(
    ("AnalysisCaseUsage", "CalculationUsage", "VerificationCaseUsage"), _CALL
)


def with_results(
    path: tuple[str, ...],
    expression: str,
    kinds: Mapping[str, str],
    suffixes: Mapping[str, str] = CONSTRAINTS,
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
