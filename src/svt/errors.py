"""Errors that are shown to the user, without a traceback."""

import contextlib
from collections.abc import Iterator
from typing import Self, TypeAlias

FieldPath: TypeAlias = tuple[str | int, ...]
"""The keys and list indexes that lead to one part of a user's input, such as `("places", 0)`."""


class SvtError(Exception):
    """`message` gives the cause, and `hint` the next step."""

    exit_code = 2

    def __init__(self, message: str, hint: str | None = None) -> None:
        super().__init__(message, hint)
        self.message = message
        self.hint = hint
        self.details: list[str] = []
        self.field: FieldPath = ()
        self.position: tuple[str, int] | None = None
        """The file and line that the message starts with, if it does."""
        self.others: list[SvtError] = []
        """Further errors in the same input."""

    def __str__(self) -> str:
        return self.message

    @staticmethod
    def of(error: "SvtError | OSError") -> "SvtError":
        """An error of the operating system is worded as its reason and its file."""
        if isinstance(error, SvtError):
            return error
        place = f": {error.filename}" if error.filename else ""
        return SvtError(f"{error.strerror or error}{place}")

    def at(self, *field: str | int) -> Self:
        """Say which field is at fault. A field that it already names is a part of this one."""
        self.field = (*field, *self.field)
        for error in self.others:
            error.at(*field)
        return self


class Refusal(SvtError):
    """Bad usage, an unknown reference, or something that the rules do not allow."""


class CheckFailed(SvtError):
    """A check ran and found a fault."""

    exit_code = 1


class Errors:
    """Collects the errors in one input, so that the user can fix them all at once.

    At the end of its `with` block it raises the first, which holds the rest as its `others`.
    """

    def __init__(self) -> None:
        self._found: list[SvtError] = []

    def __bool__(self) -> bool:
        return bool(self._found)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _kind: object, raised: BaseException | None, _traceback: object) -> None:
        if isinstance(raised, SvtError):
            self.add(raised)
        elif raised:
            return
        if self._found:
            first, *first.others = self._found
            raise first from None

    def add(self, error: SvtError) -> None:
        self._found += [error, *error.others]
        error.others = []

    @contextlib.contextmanager
    def at(self, *field: str | int) -> Iterator[None]:
        """An error in this block is one of the field. Work continues after the block."""
        try:
            yield
        except SvtError as error:
            self.add(error.at(*field))
