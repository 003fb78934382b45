"""The specification's constraints that a sysml-toolkit diagnostic is about."""

import re

_NAMED = re.compile(r"(validate[A-Z][A-Za-z]+):")
_MISPLACED_VARIANT = "a `variant` member is only allowed in "


def rules_of(code: str | None, message: str) -> tuple[str, ...]:
    """Empty where that is not known. The command line prints no codes."""
    if message.startswith(_MISPLACED_VARIANT):
        return ("validateVariantMembershipOwningNamespace",)
    named = _NAMED.match(message)
    return (named[1],) if named else ()
