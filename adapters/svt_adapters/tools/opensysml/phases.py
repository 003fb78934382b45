"""The phase of an OpenSysML diagnostic: by its code, or by its wording where it has none."""

import re

from svt_adapters.protocol import Phase

SYNTAX_CODES = frozenset(
    {
        "actor-membership-owning-type",
        "defer-notation-removed",
        "element-filter-membership-owning-type",
        "enumeration-body-member",
        "expose-owning-namespace",
        "framed-concern-membership-owning-type",
        "import-visibility",
        "kerml-notation",
        "nonstandard-notation",
        "objective-membership-owning-type",
        "requirement-constraint-membership-owning-type",
        "reserved-keyword-name",
        "stakeholder-membership-owning-type",
        "state-subaction-membership-owning-type",
        "subject-membership-owning-type",
        "syntax",
        "sysml-notation",
        "transition-membership-owning-type",
        "view-rendering-membership-owning-type",
    }
)
# The tool files a few more under name resolution, but in those every name has resolved.
RESOLUTION_CODES = frozenset({"ambiguous", "unresolved"})

_RESOLUTION = re.compile(
    r"unresolved (?:reference|member)\b|ambiguous reference|no scope for member lookup"
)
_SYNTAX = re.compile(
    r"^(?:expected |unexpected |missing ';'|unterminated |invalid escape|import without a visib)"
    r"|^this `|^a (?:transition states|succession names|binding end names|one-ended) "
    r"|^a (?:declaration takes no|multiplicity bound must be a literal|classifier declares one) "
    r"|^a /\* \*/ comment is admitted|^'return' (?:declares|is not a member)"
    r"|^'\w+' (?:declares .* is only allowed in|cannot follow '|is a usage prefix)"
    r"|^[`\"].*(?: is (?:SysML|KerML) notation| is a reserved keyword| an OpenSysML extension"
    r"| relates features: | has no member before it| cannot sequence a | is a specialization: "
    r"| states a constraint reference| is the alternative to a specialization list)"
)
# A rule of the specification is reported as a sentence; the parser never starts with a capital.
_VALIDATION = re.compile(
    r"^(?:[A-Z]|cannot (?:bind|override) |operator '|comparing |action step |succession "
    r"(?:into|out of|endpoint) |transition (?:guard|endpoint) |an? '\w+' trigger's |the receiver )"
    r"|^(?:fork|join|merge|decide) .*(?: successions; |, which is not an action)"
    r"| must be an? [\w ]+, found | participates in a specialization cycle|: types do not conform"
    r"| ends but specializes a binary link| is already bound by an earlier argument"
)


def phase_of(code: str | None, message: str) -> Phase | None:
    """None for a wording that is not known: a guess could pass a case for the wrong reason."""
    if code:
        if code in SYNTAX_CODES:
            return Phase.SYNTAX
        return Phase.RESOLUTION if code in RESOLUTION_CODES else Phase.VALIDATION
    start = message[:400]
    if _RESOLUTION.match(start):
        return Phase.RESOLUTION
    if _SYNTAX.search(start):
        return Phase.SYNTAX
    return Phase.VALIDATION if _VALIDATION.search(start) else None
