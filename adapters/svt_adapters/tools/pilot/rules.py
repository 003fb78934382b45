"""The specification's constraints that a Pilot diagnostic is about."""

from svt_adapters.rule_names import rules_named


def rules_of(code: str | None, message: str) -> tuple[str, ...]:
    """Empty where that is not known. The code names the check, so the message adds nothing."""
    return rules_named(code, "pilot") if isinstance(code, str) else ()
