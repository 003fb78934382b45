"""Qualified names in a case's fields."""

from svt.errors import Refusal
from svt_adapters.model import names


def qualified_name(name: str) -> str:
    """In its normal spelling. Raises `Refusal`."""
    try:
        if name.isprintable():
            return names.join(names.split(name))
    except ValueError:
        pass
    raise Refusal(f"{name!r} is not a qualified name", "one looks like Fleet::'tug boat'::hull")


def name_segments(name: str) -> tuple[str, ...]:
    position = names.positional(name)
    try:
        return names.split(position[0] if position else name)
    except ValueError:
        return ()


def simple_name(name: str) -> str:
    """In its normal spelling. Raises `Refusal`."""
    normal = qualified_name(name)
    if len(names.split(normal)) > 1:
        raise Refusal(f"{name!r} is not a simple name", "leave out its owners")
    return normal
