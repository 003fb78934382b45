"""The use cases, and the JSON that they return. The command line parses, calls these, and prints.

Only the names in `__all__` are public; docs/python.md describes them.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from svt.api.public import CaseResult, RunningTool, read_results, start_tool, try_cases
    from svt.errors import SvtError

__all__ = ["CaseResult", "RunningTool", "SvtError", "read_results", "start_tool", "try_cases"]


def __getattr__(name: str) -> Any:
    """Loads the public names on first use, so that a command loads only its own use cases."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("svt.api.public"), name)
