"""How long work tells its caller how far it is, without knowing about terminals."""

from collections.abc import Callable
from typing import TypeAlias

Progress: TypeAlias = Callable[[str, int, int], None]
"""Called with what is being done, how much of it is done, and how much there is."""


def quietly(task: str, done: int, total: int) -> None:
    """The `Progress` that tells no one."""
