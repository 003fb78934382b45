"""The specification's constraints that a sysml-toolkit diagnostic is about."""

import re

from svt_adapters.rule_names import rules_named

# Stage `context` names the check before the message, and stage `semantic` after it.
_NAMED = re.compile(r"^(validate\w+):| \[((?:validate|check)\w+)\]$")
_MISPLACED_VARIANT = "a `variant` member is only allowed in "


def rules_of(code: str | None, message: str) -> tuple[str, ...]:
    """Empty where that is not known. The command line prints no codes."""
    if message.startswith(_MISPLACED_VARIANT):
        return ("validateVariantMembershipOwningNamespace",)
    named = _NAMED.search(message)
    return rules_named(named[1] or named[2], "toolkit") if named else ()
