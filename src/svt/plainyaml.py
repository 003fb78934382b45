"""YAML as plain text, lists and mappings, with line numbers and within limits.

Every scalar stays the text that was typed, so `no` is no boolean and `3.10` no number.
"""

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import yaml

from svt.errors import FieldPath, Refusal, SvtError
from svt.text import read_text, similar

MAX_MB, MAX_DEPTH = 10, 50

_TOO_DEEP = f"is nested past the limit of {MAX_DEPTH} levels"
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_FLAGS = dict.fromkeys(("true", "yes", "on"), True) | dict.fromkeys(("false", "no", "off"), False)
# An alias of something tiny still costs memory, so each node weighs at least this.
_NODE_WEIGHT = 4
_LINE_BREAK = re.compile("[\n\x85\u2028\u2029]")
_NO_BREAK_SPACE = re.compile("^[ -]*+(?:[\\w.-]++:)?\xa0", re.MULTILINE)
_COMMENT_OR_NOTHING = re.compile(r"([ \t]*)(#.*)?\Z")
# Programs that write YAML wrap a plain scalar only at about this column, or later.
_WRAP_COLUMN = 78

E = TypeVar("E", bound=SvtError)


def _raise(refusal: Refusal) -> None:
    raise refusal


class Comment(NamedTuple):
    """`gap` counts the spaces before the `#`, and is None for a comment on a line of its own."""

    line: int
    gap: int | None
    text: str


@dataclass(slots=True)
class Node:
    """`value` is None where nothing was written. In a mapping, `line` is that of its key.

    `style` is a scalar's quote, `|` or `>`. `comments` are those that the author may have meant
    as part of it. `unfolded` holds its lines as they were typed, if YAML joined some of them.
    """

    value: "str | list[Node] | dict[str, Node] | None"
    path: Path
    line: int
    weight: int = _NODE_WEIGHT
    height: int = 0
    style: str = ""
    comments: tuple[Comment, ...] = ()
    unfolded: str | None = None

    @property
    def where(self) -> str:
        return f"{self.path}:{self.line}"

    def refusal(self, problem: str, hint: str | None = None) -> Refusal:
        return self.locate(Refusal(problem, hint))

    def locate(self, error: E) -> E:
        """Start the error's message with this file and line, unless it has its own."""
        if not error.position:
            error.message = f"{self.where}: {error.message}"
            error.position = (str(self.path), self.line)
        return error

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
        """The non-empty items. A single value counts as a list of one."""
        nodes = self.value if isinstance(self.value, list) else [self]
        return [node for node in nodes if node.value is not None]

    def mapping(self, what: str) -> "dict[str, Node]":
        if not isinstance(self.value, dict):
            raise self.refusal(f"{what} must be a mapping of names to values")
        return self.value

    def child(self, key: str) -> "Node":
        """A field of this mapping, however its key is spelt, or the mapping itself if absent."""
        children = self.value if isinstance(self.value, dict) else {}
        return next((node for name, node in children.items() if field_name(name) == key), self)

    def find(self, field: FieldPath) -> "Node":
        """The node at the end of the path, or else the last one on the way."""
        node = self
        for step in field:
            if isinstance(step, int):
                node = next(iter(node.items()[step:]), node)
            elif isinstance(node.value, dict):
                node = node.value.get(step) or node.child(step)
        return node

    def fields(
        self,
        what: str,
        known: Collection[str],
        needed: Collection[str] = (),
        *,
        unlisted: Collection[str] = (),
        refuse: Callable[[Refusal], None] = _raise,
    ) -> "Fields":
        """A mapping of known keys, in any letter case, without those that are left empty.

        `unlisted` keys are accepted, but never suggested. If `refuse` returns, reading continues,
        and a misspelt key is read as the one that it resembles.
        """
        fields: dict[str, Node] = {}
        given = {field_name(written) for written in self.mapping(what)}
        for written, node in self.mapping(what).items():
            key = field_name(written)
            if key in fields:
                refuse(node.refusal(f"{what} gives {key} twice"))
            elif key in known or key in unlisted:
                fields[key] = node
            else:
                near = similar(key, [name for name in known if name not in {*given, *fields}])
                hint = f"did you mean {near}?" if near else f"its fields are: {', '.join(known)}"
                refuse(node.refusal(f"{what} has no field {written!r}", hint))
                fields |= {near: node} if near else {}
        filled = {key: node for key, node in fields.items() if node.value is not None}
        for key in needed:
            if key not in filled:
                refuse(fields.get(key, self).refusal(f"{what} needs its {key}").at(key))
        return Fields(filled)


class Fields(dict[str, Node]):
    def text(self, key: str) -> str:
        return self[key].text(key).strip()

    def optional(self, key: str) -> str | None:
        return self.text(key) if key in self else None

    def items_of(self, key: str) -> list[Node]:
        return self[key].items() if key in self else []

    def flag(self, key: str) -> bool:
        return key in self and self[key].flag(key)


def field_name(written: str) -> str:
    return "_".join(written.lower().replace("-", " ").split())


def load(path: Path, what: str, refuse: Callable[[Refusal], None] = _raise) -> list[Node]:
    """The file's non-empty YAML documents. If `refuse` returns, a repeated key is skipped."""
    text = read_text(path, MAX_MB, what)
    events = iter(yaml.parse(text, _LOADER))
    builder = _Builder(path, what, events, _LINE_BREAK.split(text), refuse)
    try:
        starts = (event for event in events if isinstance(event, yaml.DocumentStartEvent))
        documents = [builder.node(next(events), 0) for _ in starts]
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        if "nesting depth" in str(error.problem):
            raise Refusal(f"{path}:{line}: {what} {_TOO_DEEP}") from None
        problem = " ".join(filter(None, [error.context, error.problem]))
        hint = "indent with spaces, and put quotes around text that holds ': ' or a square bracket"
        if space := _NO_BREAK_SPACE.search(text):
            number = text.count("\n", 0, space.end()) + 1
            hint = f"line {number} has a no-break space where YAML needs an ordinary one"
        raise Refusal(f"{path}:{line}: this is not YAML: {problem}", hint) from None
    except (yaml.YAMLError, UnicodeError) as error:
        raise Refusal(f"{path}: this is not YAML: {str(error).splitlines()[0]}") from None
    return [node for node in documents if node.value is not None]


class _Builder:
    def __init__(
        self,
        path: Path,
        what: str,
        events: Iterator[Any],
        lines: list[str],
        refuse: Callable[[Refusal], None],
    ) -> None:
        self._path, self._what, self._events, self._lines = path, what, events, lines
        self._refuse = refuse
        self._anchors: dict[str, Node] = {}
        self._weight = 0

    def node(self, event: Any, depth: int, key: Any = None) -> Node:
        """`key` is the event of the key, if this is the value in a mapping."""
        node = Node(None, self._path, (key or event).start_mark.line + 1)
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
            node.style = event.style or ""
            if node.style not in ("'", '"'):
                node.comments, node.unfolded = self._comments(event, key), self._unfolded(event)
        else:
            before, node.height = self._weight, 1
            self._count(node, depth)
            is_list = isinstance(event, yaml.SequenceStartEvent)
            children = list(self._children(depth + 1, is_list))
            node.weight = self._weight - before
            node.height += max((child.height for child in children), default=0)
            node.value = children if is_list else _paired(children, self._refuse)
        if event.anchor:
            self._anchors[event.anchor] = node
        return node

    def _children(self, depth: int, is_list: bool) -> Iterator[Node]:
        key = None
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield self.node(event, depth, key)
            key = None if is_list or key else event

    def _comments(self, scalar: Any, key: Any) -> tuple[Comment, ...]:
        """Comments on the scalar's lines, and nearby ones that are indented under its key."""
        comments = list(self._comments_from(scalar.end_mark.line, scalar.end_mark.column))
        if key and key.end_mark.line < scalar.start_mark.line:
            colon = self._lines[key.end_mark.line].find(":", key.end_mark.column)
            comments[:0] = self._comments_from(key.end_mark.line, colon + 1)
        margin = (key or scalar).start_mark.column
        return tuple(
            comment
            for comment in comments
            if comment.gap is not None or self._lines[comment.line - 1].index("#") > margin
        )

    def _comments_from(self, first: int, column: int) -> Iterator[Comment]:
        """The comments between this position and the next thing that YAML reads."""
        for number in range(first, len(self._lines)):
            line = self._lines[number]
            if not (match := _COMMENT_OR_NOTHING.match(line, column)):
                return
            if match[2]:
                gap = len(match[1]) if line[:column].strip() else None
                yield Comment(number + 1, gap, match[2].rstrip())
            column = 0

    def _unfolded(self, scalar: Any) -> str | None:
        start, end = scalar.start_mark, scalar.end_mark
        if scalar.style == "|" or start.line == end.line:
            return None
        lines = self._lines[start.line : end.line + 1]
        is_one_plain_line = not scalar.style and "\n" not in scalar.value
        if is_one_plain_line and all(len(line) >= _WRAP_COLUMN for line in lines[:-1]):
            return None
        lines[-1] = lines[-1][: end.column]
        lines[0] = "" if scalar.style else lines[0][start.column :]
        typed = "\n".join(lines).strip()
        return typed if typed.count("\n") != scalar.value.strip().count("\n") else None

    def _count(self, node: Node, depth: int) -> None:
        self._weight += node.weight
        if self._weight > MAX_MB * 2**20:
            raise node.refusal(f"{self._what} is over the limit of {MAX_MB} MB, aliases expanded")
        if depth + node.height > MAX_DEPTH:
            raise node.refusal(f"{self._what} {_TOO_DEEP}")


def _paired(children: list[Node], refuse: Callable[[Refusal], None]) -> dict[str, Node]:
    own: dict[str, Node] = {}
    merged: dict[str, Node] = {}
    for key, value in zip(children[::2], children[1::2], strict=True):
        name = key.text("a key")
        if name == "<<":
            for source in value.items():
                merged = source.mapping("what << merges") | merged
        elif name in own:
            refuse(
                key.refusal(f"{name!r} is given twice", f"the first is on line {own[name].line}")
            )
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


def dump(data: object, width: int = 98) -> str:
    """YAML that `load` reads back to the same text."""
    return yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=width)


def load_shipped(path: Path) -> Any:
    """One of svt's own data files, which needs no checking."""
    return yaml.load(path.read_bytes(), _LOADER)
