"""YAML as plain text, lists and mappings, with line numbers and within limits.

Every scalar stays the text that was typed, so `no` is no boolean and `3.10` no number.
"""

import difflib
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from svt.errors import Refusal
from svt.text import read_text

MAX_MB, MAX_DEPTH = 10, 50

_TOO_DEEP = f"is nested past the limit of {MAX_DEPTH} levels"
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_FLAGS = dict.fromkeys(("true", "yes", "on"), True) | dict.fromkeys(("false", "no", "off"), False)
# An alias of something tiny still costs memory, so each node weighs at least this.
_NODE_WEIGHT = 4


@dataclass(slots=True)
class Node:
    """`value` is None where nothing was written."""

    value: "str | list[Node] | dict[str, Node] | None"
    path: Path
    line: int
    weight: int = _NODE_WEIGHT
    height: int = 0

    @property
    def where(self) -> str:
        return f"{self.path}:{self.line}"

    def refusal(self, problem: str, hint: str | None = None) -> Refusal:
        return Refusal(f"{self.where}: {problem}", hint)

    def text(self, what: str) -> str:
        """Exactly as it was written."""
        if not isinstance(self.value, str):
            hint = "put quotes around text that holds ': ' or starts with a bracket"
            raise self.refusal(f"{what} must be text", hint if self.value else None)
        return self.value

    def flag(self, what: str) -> bool:
        word = self.text(what).strip().lower()
        if word not in _FLAGS:
            raise self.refusal(f"{what} must be true or false, not {word!r}")
        return _FLAGS[word]

    def items(self) -> "list[Node]":
        """A list; one thing alone is a list of one."""
        found = self.value if isinstance(self.value, list) else [self]
        return [each for each in found if each.value is not None]

    def mapping(self, what: str) -> "dict[str, Node]":
        if not isinstance(self.value, dict):
            raise self.refusal(f"{what} must be a mapping of names to values")
        return self.value

    def fields(self, what: str, known: Collection[str], needed: Collection[str] = ()) -> "Fields":
        """A mapping of known keys, in any letter case, without those that are left empty."""
        found: dict[str, Node] = {}
        for written, node in self.mapping(what).items():
            key = "_".join(written.lower().replace("-", " ").split())
            if key not in known:
                near = difflib.get_close_matches(key, known, 1)
                hint = f"did you mean {near[0]}?" if near else f"it has: {', '.join(known)}"
                raise node.refusal(f"{what} has no field {written!r}", hint)
            if key in found:
                raise node.refusal(f"{what} gives {key} twice")
            found[key] = node
        found = {key: node for key, node in found.items() if node.value is not None}
        if missing := [key for key in needed if key not in found]:
            raise self.refusal(f"{what} needs its {missing[0]}")
        return Fields(found)


class Fields(dict[str, Node]):
    def text(self, key: str) -> str:
        return self[key].text(key).strip()

    def optional(self, key: str) -> str | None:
        return self.text(key) if key in self else None

    def items_of(self, key: str) -> list[Node]:
        return self[key].items() if key in self else []

    def texts(self, key: str) -> tuple[str, ...]:
        return tuple(each.text(f"each of {key}").strip() for each in self.items_of(key))

    def flag(self, key: str) -> bool:
        return key in self and self[key].flag(key)


def load(path: Path, what: str) -> list[Node]:
    """The file's documents, but for empty ones."""
    events = iter(yaml.parse(read_text(path, MAX_MB, what), _LOADER))
    builder = _Builder(path, what, events)
    try:
        starts = (event for event in events if isinstance(event, yaml.DocumentStartEvent))
        documents = [builder.node(next(events), 0) for _ in starts]
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        if "nesting depth" in str(error.problem):
            raise Refusal(f"{path}:{line}: {what} {_TOO_DEEP}") from None
        problem = " ".join(filter(None, [error.context, error.problem]))
        hint = "indent with spaces, and put quotes around text that holds ': '"
        raise Refusal(f"{path}:{line}: this is not YAML: {problem}", hint) from None
    except (yaml.YAMLError, UnicodeError) as error:
        raise Refusal(f"{path}: this is not YAML: {str(error).splitlines()[0]}") from None
    return [each for each in documents if each.value is not None]


class _Builder:
    def __init__(self, path: Path, what: str, events: Iterator[Any]) -> None:
        self._path, self._what, self._events = path, what, events
        self._anchors: dict[str, Node] = {}
        self._weight = 0

    def node(self, event: Any, depth: int) -> Node:
        node = Node(None, self._path, event.start_mark.line + 1)
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise node.refusal(f"the alias *{event.anchor} names nothing that is complete")
            self._count(self._anchors[event.anchor], depth)
            return self._anchors[event.anchor]
        if event.tag:
            raise node.refusal(f"{event.tag!r} is a YAML tag", "put quotes around the text")
        if isinstance(event, yaml.ScalarEvent):
            node.value = None if not event.style and event.value in ("", "~") else event.value
            node.weight = max(_NODE_WEIGHT, len(event.value))
            self._count(node, depth)
        else:
            before, node.height = self._weight, 1
            self._count(node, depth)
            children = list(self._children(depth + 1))
            node.weight = self._weight - before
            node.height += max((child.height for child in children), default=0)
            is_list = isinstance(event, yaml.SequenceStartEvent)
            node.value = children if is_list else _paired(children)
        if event.anchor:
            self._anchors[event.anchor] = node
        return node

    def _children(self, depth: int) -> Iterator[Node]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield self.node(event, depth)

    def _count(self, node: Node, depth: int) -> None:
        self._weight += node.weight
        if self._weight > MAX_MB * 2**20:
            raise node.refusal(f"{self._what} is over the limit of {MAX_MB} MB, aliases expanded")
        if depth + node.height > MAX_DEPTH:
            raise node.refusal(f"{self._what} {_TOO_DEEP}")


def _paired(children: list[Node]) -> dict[str, Node]:
    own: dict[str, Node] = {}
    merged: dict[str, Node] = {}
    for key, value in zip(children[::2], children[1::2], strict=True):
        name = key.text("a key")
        if name == "<<":
            for source in value.items():
                merged = source.mapping("what << merges") | merged
        elif name in own:
            raise key.refusal(f"{name!r} is given twice")
        else:
            own[name] = value
    return merged | own


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)


def _text(dumper: yaml.SafeDumper, text: str) -> yaml.ScalarNode:
    lines = text.split("\n")
    style = '"' if not all(map(str.isprintable, lines)) else "|" if len(lines) > 1 else None
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style)


_Dumper.add_multi_representer(str, lambda dumper, text: _text(dumper, str(text)))
_Dumper.add_representer(str, _text)


def dump(data: object) -> str:
    """YAML that `load` reads back to the same text."""
    return yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=98)
