"""The callback through which slow operations report progress."""

from collections.abc import Callable
from typing import TypeAlias

Progress: TypeAlias = Callable[[str, int, int], None]
"""Called with the task's name, the amount done and the total."""


def quietly(task: str, done: int, total: int) -> None:
    """A `Progress` that does nothing."""
