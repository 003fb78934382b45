"""Errors that are shown to the user, without a traceback."""


class SvtError(Exception):
    """`message` gives the cause, and `hint` the next step."""

    exit_code = 2

    def __init__(self, message: str, hint: str | None = None) -> None:
        super().__init__(message, hint)
        self.message = message
        self.hint = hint
        self.details: list[str] = []

    def __str__(self) -> str:
        return self.message


class Refusal(SvtError):
    """Bad usage, an unknown reference, or something that the rules do not allow."""


class CheckFailed(SvtError):
    """A check ran and found a fault."""

    exit_code = 1
