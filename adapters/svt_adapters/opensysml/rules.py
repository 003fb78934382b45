"""The specification's constraints that an OpenSysML diagnostic is about."""


def rules_of(code: str | None, message: str) -> tuple[str, ...]:
    """Empty where that is not known."""
    return (code,) if code and code.startswith("validate") else ()
