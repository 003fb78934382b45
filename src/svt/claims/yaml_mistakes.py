"""Mistakes that show only in a case file's YAML: text that YAML drops, joins or unquotes.

They leave no trace in the parsed case, so a pass could not be marked. Those that certainly change
the claim are therefore refused, and the others get a warning.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from svt.methods.file_mistakes import mistakes_in
from svt.plainyaml import Comment, Node, field_name
from svt_adapters.model import values
from svt_adapters.model.tokens import RESERVED, scan
from svt_adapters.protocol import CONSTRAINT_EVAL

_MODEL = "model"
_PROSE = ("description", "question", "quote", "rationale", "reason", "prior_state", "caution")
_LABELS = ("name", "category", "authors", "origin", "licence", "reference", "answer_schema")
_NOTATION = ("expression", "expected", "subject", "events", "facts", "targets")

_NO_SPACE = re.compile(r"#[^\s#]")
_INDEXING = re.compile(r"#\s*\(")
_DECLARATION = re.compile(r"[;{}]|^#\s*\S+\s+(?:\w+\s+)?def\b")
_SENTENCE_END = re.compile(r"[.?!:][\"')]?\Z")
_CLOSED = re.compile(r"""(?:[^"']++|"(?:[^"\\]++|\\.)*"|'(?:[^'\\]++|\\.)*')*""")


class YamlMistake(NamedTuple):
    path: Path
    line: int
    problem: str
    cure: str
    is_certain: bool


def mistakes_in_yaml(node: Node, field: str = "") -> Iterator[YamlMistake]:
    """The mistakes in the value of `field`, at any depth."""
    if isinstance(node.value, list):
        for item in node.value:
            yield from mistakes_in_yaml(item, field)
    elif isinstance(node.value, dict):
        for key, child in node.value.items():
            inner = field if field == "answer_schema" else field_name(key)
            if field in ("files", "twin"):
                is_text = not isinstance(child.value, dict)
                inner = (_MODEL if key.endswith(tuple(RESERVED)) else "name") if is_text else ""
            yield from mistakes_in_yaml(child, inner)
        if field == "cases":
            yield from _in_lists(node)
            yield from _folded_models(node)
    else:
        yield from filter(None, (_dropped_text(node, comment, field) for comment in node.comments))


def _dropped_text(node: Node, comment: Comment, field: str) -> YamlMistake | None:
    value = node.value if isinstance(node.value, str) else ""
    lost = comment.text if len(comment.text) <= 60 else f"{comment.text[:60]}..."
    problem = f"YAML takes {lost!r} for a comment, and drops it from the text"
    cure = "put the text in quotes, or indent all of it below a `|`"
    if _is_text(value, comment, field):
        hint = f"{cure}; if it is a comment, move it to its own line, above the field"
        return YamlMistake(node.path, comment.line, problem, hint, is_certain=True)
    if field in _PROSE and _interrupts(value, comment):
        hint = f"{cure}; if it is a comment, put two spaces before it"
        return YamlMistake(node.path, comment.line, problem, hint, is_certain=False)
    return None


def _is_text(value: str, comment: Comment, field: str) -> bool:
    """Whether the comment reads as a part of the value, and not as a remark on it."""
    tight = bool(_NO_SPACE.match(comment.text))
    indexes = bool(_INDEXING.match(comment.text))
    if field == _MODEL:
        return tight or bool(_DECLARATION.search(comment.text))
    if field in _NOTATION:
        in_quotes = comment.gap is not None and not _CLOSED.fullmatch(value)
        return in_quotes or (field == "expression" and indexes)
    if field in _PROSE:
        set_apart = (comment.gap or 0) > 1 and bool(_SENTENCE_END.search(value))
        ends_sentence = _interrupts(value, comment) and bool(_SENTENCE_END.search(comment.text))
        return (tight and not set_apart) or ends_sentence
    return field in _LABELS and tight and comment.gap == 1


def _interrupts(value: str, comment: Comment) -> bool:
    return bool(value) and comment.gap == 1 and not _SENTENCE_END.search(value)


def _items(case: Node, field: str) -> list[Node]:
    value = case.child(field).value
    return value if isinstance(value, list) else []


def _in_lists(case: Node) -> Iterator[YamlMistake]:
    for field in ("expected", "events"):
        for item in _items(case, field):
            if item.value is None:
                problem = f"an item of {field} is empty or `~`, and would be left out"
                yield YamlMistake(
                    item.path, item.line, problem, "remove it, or write its value", True
                )
    if str(case.child("method").value).strip().lower() != CONSTRAINT_EVAL:
        return
    for item in _items(case, "expected"):
        if item.style == '"' and isinstance(item.value, str) and _is_no_string(item.value):
            problem = f'YAML removes the quotes of "{item.value}", so it is not a string'
            cure = f"""write '"{item.value}"' for a string, and otherwise no quotes"""
            yield YamlMistake(item.path, item.line, problem, cure, is_certain=False)


def _is_no_string(text: str) -> bool:
    try:
        return not isinstance(values.parse(text), str)
    except ValueError:
        return True


def _folded_models(case: Node) -> Iterator[YamlMistake]:
    has_places = case.child("places") is not case and bool(case.child("places").value)
    for field in ("files", "twin"):
        files = case.child(field)
        if files is case or not isinstance(files.value, dict):
            continue
        for name, node in files.value.items():
            if not (node.unfolded and isinstance(node.value, str)):
                continue
            # What the text itself shows is reported with the case, whose passes are marked.
            if not name.endswith(tuple(RESERVED)) or mistakes_in({name: node.value.encode()}, {}):
                continue
            joins, cure = f"YAML joins the lines of {name}", f"write `{name}: |` to keep them"
            if _code_tokens(node.value) < _code_tokens(node.unfolded):
                yield YamlMistake(
                    node.path, node.line, f"{joins}, so a // comment hides code", cure, True
                )
            elif has_places and field == "files":
                problem = f"{joins}, so its places count other lines"
                yield YamlMistake(node.path, node.line, problem, cure, False)


def _code_tokens(text: str) -> int:
    return sum(token.is_code for token in scan(text))
