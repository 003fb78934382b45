"""The specification's constraints that a sysml-toolkit diagnostic is about."""

import re

from svt_adapters.rule_names import rules_named

# Stage `context` names the check before the message, and stage `semantic` after it.
_NAMED = re.compile(r"^(validate\w+):| \[((?:validate|check)\w+)\]$")
_UNNAMED = {
    r"a `variant` member is only allowed in ": "validateVariantMembershipOwningNamespace",
    r"the name `.*` is already used by an earlier member ": "validateNamespaceDistinguishibility",
    r"unused private import$": "toolkit:unused-import",
}


def rules_of(code: str | None, message: str) -> tuple[str, ...]:
    """Empty where that is not known. The command line prints no codes."""
    for wording, rule in _UNNAMED.items():
        if re.match(wording, message):
            return (rule,)
    named = _NAMED.search(message)
    return rules_named(named[1] or named[2], "toolkit") if named else ()
