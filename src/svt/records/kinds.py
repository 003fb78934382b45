"""Every kind of record. A type that is not here cannot enter the ledger."""

from svt.records import claims, inherited, policy, review, runs, sources, tools
from svt.records.base import KINDS

__all__ = ["KINDS", "claims", "inherited", "policy", "review", "runs", "sources", "tools"]
