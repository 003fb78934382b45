"""Telling a mistake in a case's expression from a failure of the tool, on both routes."""

import re
from collections.abc import Mapping

from svt_adapters import unanswerable
from svt_adapters.protocol import Inconclusive
from svt_adapters.tools.opensysml import notation
from svt_adapters.tools.opensysml.transcript import Concluded

_UNRESOLVED = re.compile(r"unresolved (?:reference|type): (.+?)(?: — |\Z)")
_NO_MEMBER = re.compile(
    r"has no member (.+)|member (.+) not found in instance|has no parameter named \"(.+)\""
)
_UNPARSED = re.compile(r"\d+:\d+: |(?:expression )?pars(?:e|ing) (?:error|failed)")
_WRONG_FORM = re.compile(
    r"not a calc: .* usage, not |computes output features|uninitialized feature value"
    r"|cannot evaluate definition "
)


def require_one_expression(expression: str) -> None:
    """The tool reads the text as a declaration's value, and ignores declarations after that."""
    depth, previous = 0, ["", ""]
    for token in notation.tokens(expression):
        opens_a_body = previous[1] in ("", ".", ".?", "(", ",") or previous[0] == "->"
        if not depth and (token in (";", "}") or (token == "{" and not opens_a_body)):
            raise Concluded(unanswerable.unparsed(f"unexpected {token!r}"))
        depth += (token == "{") - (token == "}")
        previous = [previous[1], token]


def unresolved(error: str) -> str | None:
    """The name that the tool's message says it cannot find."""
    match = _UNRESOLVED.search(error.partition("\n")[0])
    return match[1] if match else None


def require_known(expression: str, errors: Mapping[str, str]) -> None:
    """`errors` holds what the tool said when each name was looked up.

    Evaluation alone would miss a name in an operand that it skips.
    """
    declared = notation.declared(expression)
    for name, error in errors.items():
        # The error may be about the subject instead.
        steps = notation.simple_names(name)
        if notation.simple_name(unresolved(error) or "") in steps and steps[0] not in declared:
            raise Concluded(unanswerable.unknown(name, "expression"))


def in_expression(expression: str, error: str, resolved: Mapping[str, str]) -> Inconclusive | None:
    """The mistake behind an evaluation's error, if it is the case's or the adapter's.

    `resolved` has the names that the tool did resolve. An error about one of those is the tool's.
    """
    error = error.partition("\n")[0]
    if _UNPARSED.match(error):
        return unanswerable.unparsed(error)
    if _WRONG_FORM.search(error):
        return Inconclusive(f"the tool cannot be asked in this way: {error}")
    member = _NO_MEMBER.search(error)
    name = unresolved(error) or (member[member.lastindex or 0] if member else "")
    written = set(notation.simple_names(expression))
    known = {name for reference in resolved for name in notation.simple_names(reference)}
    if notation.simple_name(name) in written - known:
        return unanswerable.unknown(name, "expression")
    return None
