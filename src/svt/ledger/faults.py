"""Violations and warnings, as the gate and `verify` report them."""

from collections.abc import Sequence
from typing import NamedTuple

from svt.errors import CheckFailed
from svt.text import one_line

VIOLATION, WARNING = "VIOLATION", "WARNING"


class Fault(NamedTuple):
    rule: str
    focus: str
    """A record's IRI, or a file's path under the ledger's root."""
    message: str
    severity: str = VIOLATION

    def __str__(self) -> str:
        return "\t".join(map(one_line, (self.severity, self.rule, self.focus, self.message)))


class Violations(CheckFailed):
    """Faults that stop a write, or that leave a ledger unreadable."""

    def __init__(self, message: str, faults: Sequence[Fault], hint: str | None = None) -> None:
        super().__init__(message, hint)
        self.faults = faults
        self.details = [str(fault) for fault in faults]
