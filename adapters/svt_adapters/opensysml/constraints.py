"""In a case, a constraint's name stands for its result; OpenSysML wants the constraint called."""

from collections.abc import Callable, Sequence

from svt_adapters.opensysml import notation
from svt_adapters.opensysml.reflection import subject_segments
from svt_adapters.opensysml.transcript import inconclusive

_CONSTRAINTS = frozenset(
    {"AssertConstraintUsage", "BooleanExpression", "ConcernUsage", "ConstraintUsage", "Invariant"}
    | {"RequirementUsage", "SatisfyRequirementUsage", "ViewpointUsage"}
)


def with_results(
    path: tuple[str, ...],
    expression: str,
    kinds_of: Callable[[Sequence[str]], Sequence[str | None]],
) -> tuple[tuple[str, ...], str]:
    """The subject and the expression to put to the tool. `kinds_of` gives names' metaclasses."""
    references = notation.references(expression)
    distinct = list(dict.fromkeys(each[0] for each in references))
    qualified = ["::".join(notation.chain(name)) for name in distinct]
    kinds = dict(zip(distinct, kinds_of(qualified), strict=True))
    called = expression
    for reference in reversed(references):
        if kinds[reference[0]] not in _CONSTRAINTS:
            continue
        chain = notation.chain(reference[0])
        steps = subject_segments("::".join(chain).removeprefix("$::"))
        if reference[0] == expression and (len(chain) > 1 or not path):
            return (*path, *steps[:-1]), f"{steps[-1]}()"
        # A call would lose the object that a longer name goes through, or capture a parameter.
        if len(steps) > 1 or "{" in expression:
            raise inconclusive(f"the result of {reference[0]} cannot be used in this expression")
        called = f"{called[: reference.end()]}(){called[reference.end() :]}"
    return path, called
