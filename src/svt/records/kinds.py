"""Every kind of record. A type that is not here cannot enter the ledger."""

from svt.records import (  # noqa: F401 (importing a module registers its kinds)
    answers,
    claims,
    inherited,
    policy,
    review,
    runs,
    seals,
    sources,
    studies,
    tools,
)
from svt.records.base import KINDS

__all__ = ["KINDS"]
