"""Qualifying the names of units, which the kernel reads and prints in some scope of its own."""

import re
from collections.abc import Callable

from svt_adapters.model import names
from svt_adapters.model.values import STRING, UNIT
from svt_adapters.tools.opensysml import notation, reflection
from svt_adapters.tools.opensysml.reflection import ReflectedElement
from svt_adapters.tools.opensysml.transcript import Conversation, inconclusive

_NAME = re.compile(rf"(?:\$::)?{names.NAME}(?:\s*::\s*{names.NAME})*")
_IN_BRACKETS = re.compile(rf"{STRING}|{names.QUOTED}|\[({UNIT})\]")
_PACKAGES = ("SI", "USCustomaryUnits")


def with_own_qualified(kernel: Conversation, unit: str) -> str:
    """So that the model's own `ft` is not taken for the library's."""
    return _renamed(unit, lambda name: _own(kernel, name))


def with_all_qualified(kernel: Conversation, expression: str) -> str:
    """So that a parameter named `m` does not hide the metre."""

    def from_root(name: str) -> str | None:
        qualified = _own(kernel, name) or _in_library(kernel, name)
        return qualified and f"$::{qualified}"

    return _IN_BRACKETS.sub(
        lambda match: f"[{_renamed(match[1], from_root)}]" if match[1] else match[0], expression
    )


def _renamed(unit: str, rename: Callable[[str], str | None]) -> str:
    def replacement(match: re.Match[str]) -> str:
        name, *rest = names.split(match[0])
        return (None if rest else rename(name)) or match[0]

    return _NAME.sub(replacement, unit)


def _own(kernel: Conversation, name: str) -> str | None:
    """The qualified name of the unit that the model declares by this name or short name."""
    declared = [*reflection.named(kernel, name), *reflection.named(kernel, name, "shortName")]
    owners = {
        notation.printed_segments(element.printed)[:-1]
        for element in declared
        if _is_unit(kernel, element)
    }
    if len(owners) > 1:
        raise inconclusive(f"the model declares several units named {name}")
    return names.join([*owners.pop(), name]) if owners else None


def _is_unit(kernel: Conversation, element: ReflectedElement) -> bool:
    words = reflection.heading(kernel, element) if element.is_feature else []
    return any(word.endswith(("Unit", "Scale")) for word in words)


def _in_library(kernel: Conversation, name: str) -> str | None:
    for package in _PACKAGES:
        qualified = f"{package}::{notation.quoted([name])}"
        if reflection.look_up(kernel, (), f"$::{qualified}"):
            return qualified
    return None
