"""Asking the kernel about a model's elements, through the language's own `meta` operator."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass

from svt_adapters import unanswerable
from svt_adapters.model import names
from svt_adapters.protocol import Declined, Inconclusive
from svt_adapters.tools.opensysml import notation
from svt_adapters.tools.opensysml.transcript import (
    Concluded,
    Conversation,
    Reply,
    inconclusive,
    say_ok,
    unreadable,
)

_ELEMENT = re.compile(r"meta\((.*?) : (?:KerML|SysML)(?:::\w+)*::(\w+)\)(?:, |\Z)")
_LISTED = re.compile(r"(.+?)  ([A-Za-z ]+)")
_NAMESPACES = frozenset({"Package", "LibraryPackage", "Namespace"})
_CLASSIFIERS = frozenset({"Behavior", "Class", "Classifier", "DataType", "Structure", "Type"})
_KERML_FEATURES = frozenset(
    {"BindingConnector", "BooleanExpression", "Connector", "Expression", "Feature", "Flow"}
    | {"Invariant", "MetadataFeature", "Step", "Succession", "SuccessionFlow"}
)
ACTIONS = ("ActionDefinition", "ActionUsage")
CONNECTOR = re.compile("Allocation|Connect|Flow|Interface|Succession", re.IGNORECASE)
_BUDGET = re.compile(r"limit exceeded|exceeded (?:the )?max|budget|OPENSYSML_MAX_")


@dataclass(frozen=True)
class ReflectedElement:
    """`printed` is the tool's spelling of the qualified name, and `kind` the metaclass."""

    printed: str
    kind: str

    @property
    def is_package(self) -> bool:
        return self.kind in _NAMESPACES

    @property
    def is_namespace(self) -> bool:
        """True for the common kinds only, which saves a slow question to the tool."""
        return self.is_package or self.is_feature or self.kind in _CLASSIFIERS

    @property
    def is_feature(self) -> bool:
        return self.kind.endswith("Usage") or self.kind in _KERML_FEATURES


@dataclass(frozen=True)
class Located:
    """An element, and how to name it in an `%eval`."""

    element: ReflectedElement
    name: str
    scope: str = ""

    def meta(self, metaclass: str) -> str:
        return meta(self.name, metaclass)

    def ask(self, expression: str) -> str:
        return f"%eval {self.scope}{expression}"


def meta(name: str, metaclass: str = "Element") -> str:
    return f"({name} meta $::KerML::{metaclass})"


def scope(path: Sequence[str]) -> str:
    return f"in {'::'.join(path)} : " if path else ""


def from_root(path: Sequence[str]) -> str:
    """Without `$::`, the prompt looks in the last package loaded before it looks at the root."""
    return "::".join(["$", *path])


def printed_value(reply: Reply) -> str:
    """What an `%eval` printed after its `=`."""
    lines = reply.untraced
    if reply.ok and len(lines) > 1 and lines[0].startswith("✓ ") and lines[1].startswith("  = "):
        return "\n".join(lines[1:])[4:]
    raise unreadable(reply)


def elements(reply: Reply) -> list[ReflectedElement]:
    """The elements that a reflective `%eval` listed."""
    text = printed_value(reply)
    text = text[1:-1] if text.startswith("[") and text.endswith("]") else text
    found, position = [], 0
    while match := _ELEMENT.match(text, position):
        found.append(ReflectedElement(*match.groups()))
        position = match.end()
    if position != len(text):
        raise unreadable(reply)
    return found


def element(reply: Reply) -> ReflectedElement | None:
    """The one element that the reply names, if it does."""
    found = elements(reply) if reply.ok else []
    return found[0] if len(found) == 1 else None


def look_up_command(path: Sequence[str], name: str) -> str:
    return f"%eval {scope(path)}{name} meta $::KerML::Element"


def look_up(kernel: Conversation, path: Sequence[str], name: str) -> ReflectedElement | None:
    """The element that a name stands for in a scope."""
    return element(kernel.say(look_up_command(path, name))[0])


def named(kernel: Conversation, name: str, key: str = "name") -> list[ReflectedElement]:
    """The model's elements, in any scope, with this `name` or `shortName`."""
    (reply,) = kernel.say(f"%query oslc.where=sysml:{key}={json.dumps(name, ensure_ascii=False)}")
    return listed(reply)


def listed(reply: Reply) -> list[ReflectedElement]:
    """The elements that a `%query` or a `%search` found."""
    matches = filter(None, map(_LISTED.fullmatch, reply.lines))
    return [ReflectedElement(*match.groups()) for match in matches]


def parameters(kernel: Conversation, path: Sequence[str]) -> list[ReflectedElement]:
    """Those of an action, with the ones that it inherits."""
    (action,) = locate(kernel, path)
    if not action:
        return []
    metaclass = "Step" if action.element.is_feature else "Behavior"
    return elements(kernel.say(action.ask(f"{action.meta(metaclass)}.parameter"))[0])


def heading(kernel: Conversation, declared: ReflectedElement) -> list[str]:
    """The tokens of an element's declaration, up to its body."""
    return notation.heading(say_ok(kernel, print_command(declared)).printed)


def print_command(declared: ReflectedElement) -> str:
    return f"%print {notation.quoted(notation.printed_segments(declared.printed))}"


def require_started(reply: Reply) -> None:
    """Ends the conversation unless the object was made, or the behavior started."""
    if not reply.ok:
        ran = reply.error.startswith(("failed to create executor", "instantiation failed"))
        raise refusal(reply) if ran else unreadable(reply)


def require_an_object(path: Sequence[str], reply: Reply) -> None:
    """Without an object, the tool uses the definition's defaults and says nothing."""
    if reply.ok and not re.search(r" \(on .* ID: \d+\)\Z", "".join(reply.untraced[:1])):
        raise inconclusive(f"the tool did not evaluate on an object of {'::'.join(path)}")


def refusal(reply: Reply) -> Concluded:
    reason = reply.error.partition("\n")[0]
    if reply.status != "CommandError" or not reason:
        return unreadable(reply)
    return Concluded(failure(reason))


def failure(reason: str) -> Declined | Inconclusive:
    """The tool could not work out the answer, unless it only hit its own step or size limit."""
    return Inconclusive(reason) if _BUDGET.search(reason) else Declined(reason)


def subject_segments(subject: str) -> tuple[str, ...]:
    try:
        return notation.segments(subject)
    except ValueError as error:
        raise inconclusive(f"{error}; check the case's subject") from None


def locate(kernel: Conversation, *paths: Sequence[str]) -> list[Located | None]:
    """The element with each qualified name, whatever its visibility; None if there is none."""
    replies = kernel.say(*(f"%eval {meta(from_root(path))}" for path in paths))
    located: list[Located | None] = []
    for path, reply in zip(paths, replies, strict=True):
        if match := element(reply):
            located.append(Located(match, from_root(path)))
        elif reply.error.startswith("evaluation failed: unresolved reference: "):
            located.append(_from_inside(kernel, path))
        else:
            raise unreadable(reply)
    return located


def _from_inside(kernel: Conversation, path: Sequence[str]) -> Located | None:
    """A private member can be named only in its owner, where an outer one may answer instead."""
    if len(path) < 2:
        return None
    match = element(kernel.say(f"%eval {scope(path[:-1])}{meta(path[-1])}")[0])
    if match and notation.printed_segments(match.printed) != names.split("::".join(path)):
        raise inconclusive(f"the name {'::'.join(path)} leads only to {match.printed}")
    return Located(match, path[-1], scope(path[:-1])) if match else None


def lineage(kernel: Conversation, path: Sequence[str]) -> list[ReflectedElement]:
    """The element that each prefix of a qualified name stands for."""
    prefixes = locate(kernel, *(path[:length] for length in range(1, len(path) + 1)))
    if not all(prefixes):
        raise Concluded(unanswerable.unknown("::".join(path), "subject"))
    return [located.element for located in prefixes if located]


def instantiate(path: Sequence[str], line: Sequence[ReflectedElement]) -> str:
    """The command that makes the outermost object around a usage, so that its bindings apply."""
    length = len(path)
    while length > 1 and line[length - 1].is_feature and not line[length - 2].is_package:
        length -= 1
    # A connector that is made alone gets new objects at its ends, not those that it connects.
    if line[length - 1].is_feature and CONNECTOR.search(line[length - 1].kind):
        if length == 1:
            raise inconclusive("the ends of a connector outside any package cannot be reached")
        length -= 1
    return f"%instantiate {'::'.join(path[:length])}"
