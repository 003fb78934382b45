"""Asking the kernel about a model's elements, through the language's own `meta` operator."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from svt_adapters.opensysml import notation
from svt_adapters.opensysml.transcript import (
    Concluded,
    Conversation,
    Reply,
    inconclusive,
    unreadable,
)
from svt_adapters.protocol import Declined, Inconclusive

_ELEMENT = re.compile(r"meta\((.*?) : (?:KerML|SysML)(?:::\w+)*::(\w+)\)(?:, |\Z)")
_NAMESPACES = frozenset({"Package", "LibraryPackage", "Namespace"})
_KERML_FEATURES = frozenset(
    {"BindingConnector", "BooleanExpression", "Connector", "Expression", "Feature", "Flow"}
    | {"Invariant", "MetadataFeature", "Step", "Succession", "SuccessionFlow"}
)
_BUDGET = re.compile(r"limit exceeded|exceeded (?:the )?max|budget|OPENSYSML_MAX_")


@dataclass(frozen=True)
class Element:
    """`printed` is the tool's spelling of the qualified name, and `kind` the metaclass."""

    printed: str
    kind: str

    @property
    def is_package(self) -> bool:
        return self.kind in _NAMESPACES

    @property
    def is_feature(self) -> bool:
        return self.kind.endswith("Usage") or self.kind in _KERML_FEATURES


def meta(qualified: str, metaclass: str = "Element") -> str:
    """Without `$::`, the prompt looks in the last package loaded before it looks at the root."""
    return f"($::{qualified} meta $::KerML::{metaclass})"


def printed_value(reply: Reply) -> str:
    """What an `%eval` printed after its `=`."""
    lines = reply.lines
    if reply.ok and len(lines) > 1 and lines[0].startswith("✓ ") and lines[1].startswith("  = "):
        return "\n".join(lines[1:])[4:]
    raise unreadable(reply)


def elements(reply: Reply) -> list[Element]:
    """The elements that a reflective `%eval` listed."""
    text = printed_value(reply)
    text = text[1:-1] if text.startswith("[") and text.endswith("]") else text
    found, position = [], 0
    while match := _ELEMENT.match(text, position):
        found.append(Element(*match.groups()))
        position = match.end()
    if position != len(text):
        raise unreadable(reply)
    return found


def element(reply: Reply) -> Element | None:
    """The one element that the reply names, if it does."""
    found = elements(reply) if reply.ok else []
    return found[0] if len(found) == 1 else None


def refusal(reply: Reply) -> Concluded:
    """The tool could not work out the answer, unless it only ran out of its own allowance."""
    reason = reply.error.partition("\n")[0]
    if reply.status != "CommandError" or not reason:
        return unreadable(reply)
    return Concluded(Inconclusive(reason) if _BUDGET.search(reason) else Declined(reason))


def subject_segments(subject: str) -> tuple[str, ...]:
    try:
        return notation.segments(subject)
    except ValueError as error:
        raise inconclusive(str(error)) from None


def lineage(kernel: Conversation, path: Sequence[str]) -> list[Element]:
    """The element that each prefix of a qualified name stands for."""
    prefixes = ("::".join(path[:length]) for length in range(1, len(path) + 1))
    replies = kernel.say(*(f"%eval {meta(prefix)}" for prefix in prefixes))
    found = []
    for reply in replies:
        if not (one := element(reply)):
            raise inconclusive(f"the subject {'::'.join(path)} names no one element of the model")
        found.append(one)
    return found


def instantiate(path: Sequence[str], line: Sequence[Element]) -> str:
    """The command that makes the outermost object around a usage, so that its bindings apply."""
    length = len(path)
    while length > 1 and line[length - 1].is_feature and not line[length - 2].is_package:
        length -= 1
    return f"%instantiate {'::'.join(path[:length])}"
