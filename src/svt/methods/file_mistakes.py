"""Detect likely mistakes in a case's files, such as an empty model.

Each can be deliberate, and old ledgers hold such cases, so none is refused. The author and the
reviewer are warned, and a pass is marked.
"""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from svt.methods.inputs import input_of
from svt_adapters.model.tokens import RESERVED, TokenKind, decode, scan

KEYWORDS = frozenset[str]().union(*RESERVED.values())

_CODE = re.compile(r"[;{}]")
_PATH = re.compile(r"[^;{}\r\n]*\.(?i:sysml|kerml)|[\w.~:-]*+[/\\][\w.~:/\\-]+")
_LONGEST_PATH = 4096
# These checks run each time a case is judged, so only the start of a large file is scanned.
_SCANNED = 100_000
_WORD = re.compile(r"\w+")
# A twin is related if it keeps one in so many of the model's names.
_ONE_NAME_IN = 4


class Mistake(NamedTuple):
    """`field` is the case's field with the mistake. `file` is empty unless it is in a file."""

    kind: str
    file: str
    problem: str
    cure: str
    field: str = "files"

    def __str__(self) -> str:
        return f"{self.problem}; {self.cure}"


def mistakes_in(
    files: Mapping[str, bytes], twin: Mapping[str, bytes], *, any_file: bool = False
) -> list[Mistake]:
    """At most one mistake per file. `twin` holds the files that differ from the model's."""
    mistakes = []
    for name, content in files.items():
        if name.endswith(tuple(RESERVED)):
            mistakes.append(_in_model(name, decode(content)))
        elif not any_file:
            problem = f"tools do not read {name} as a model"
            cure = "end its name with .sysml or .kerml, in lower case"
            if input_of([name]):
                cure = "give it as the only file, to structural-check or export-facts"
            mistakes.append(Mistake("extension", name, problem, cure))
    for name, content in twin.items():
        mistakes.append(_in_twin(name, decode(files.get(name, b"")), decode(content)))
    return [mistake for mistake in mistakes if mistake]


def _in_model(name: str, text: str, what: str = "the model") -> Mistake | None:
    text = text.lstrip("\ufeff").strip()
    block = f"write `{name}: |` in the case file, with the text indented below it"
    if not text:
        return Mistake("empty", name, f"{what} {name} is empty", f"to give it text, {block}")
    if _is_folded(text):
        problem = f"{what} {name} is all on one line, so a // comment hides code"
        return Mistake("folded", name, problem, f"to keep its lines, {block}")
    # An unclosed comment is a syntax error, which a case may well be about.
    if not any(
        t.is_code or (t.kind is TokenKind.COMMENT and t.text[-2:] != "*/") for t in scan(text)
    ):
        problem = f"{what} {name} holds nothing but comments"
        return Mistake("only-comments", name, problem, f"if code was to follow them, {block}")
    if len(text) <= _LONGEST_PATH and _PATH.fullmatch(text):
        problem = f"the text of {what} {name} is just the path {text!r}"
        return Mistake("path", name, problem, f"to read that file, write `{name}: {{path: ...}}`")
    return None


def _is_folded(text: str) -> bool:
    if "\n" in text or "\r" in text or "//" not in text:
        return False
    notes = (token.text for token in scan(text[:_SCANNED]) if token.kind is TokenKind.NOTE)
    return any(not note.startswith("//*") and _CODE.search(note) for note in notes)


def _in_twin(name: str, model: str, twin: str) -> Mistake | None:
    cure = "a twin is a copy of the model with only the fault mended"
    if mistake := _in_model(name, twin, "the twin of"):
        cure = f"{cure}, below `{name}: |`" if mistake.kind == "empty" else mistake.cure
        return mistake._replace(kind=f"{mistake.kind}-twin", cure=cure, field="twin")
    names = set(_names(model))
    shared = names.intersection(_names(twin))
    # With a single name, that name may be the fault.
    if len(names) > 1 and len(shared) * _ONE_NAME_IN < len(names):
        problem = f"the twin of {name} has {len(shared)} of the model's {len(names)} names"
        return Mistake("unrelated-twin", name, problem, cure, "twin")
    return None


def _names(text: str) -> Iterator[str]:
    tokens = scan(text[:_SCANNED])
    code = (token.text for token in tokens if token.kind in (TokenKind.WORD, TokenKind.QUOTED))
    return (word for name in code if name not in KEYWORDS for word in _WORD.findall(name))
