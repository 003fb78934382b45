"""The phase of a finding of `sysmlv2 check`: by its wording, or else by its stage."""

import re

from svt_adapters.protocol import Phase

# `context` is missing: it mixes constraints with the grammar that the lenient parser leaves out.
_STAGES = {"parse": Phase.SYNTAX, "referential": Phase.RESOLUTION, "semantic": Phase.VALIDATION}
_UNRESOLVED = re.compile(
    r"unresolved |alias target `.*` does not resolve$|invocation of `.*` names unknown parameter `"
)
# A misplaced subject or objective has a constraint's name in front, but no grammar derives it.
_GRAMMAR = re.compile(
    r"(?:validate\w+MembershipOwningType: )?an? .* is not allowed in an? [a-z ]+ body$"
    r"|an? (?:target|implied) succession \(`then`\) |an import must declare an explicit visibility"
)
_CONSTRAINT = re.compile(
    r"validate\w+: |a `variant` member is only allowed |the name `.*` is already used by an earlier"
)


def is_unresolved(message: str) -> bool:
    """The toolkit only warns about a name that does not resolve."""
    return bool(_UNRESOLVED.match(message))


def phase_of(stage: str | None, message: str) -> Phase | None:
    """The text form names no stage. None for a wording that is not known."""
    if is_unresolved(message) or message.startswith("ambiguous reference"):
        return Phase.RESOLUTION
    if stage not in (None, "context"):
        return _STAGES.get(stage)
    if _GRAMMAR.match(message):
        return Phase.SYNTAX
    return Phase.VALIDATION if _CONSTRAINT.match(message) else None
