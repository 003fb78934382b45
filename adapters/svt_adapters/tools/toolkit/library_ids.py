"""Names the standard library's elements from their ids.

KerML makes the id of a library element a hash of its qualified name. A rough scan of the library
proposes names and the hash confirms them, so a poor guess can lose a name but never give a wrong
one.
"""

import functools
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from svt_adapters.model.library import element_ids
from svt_adapters.model.tokens import scan

Name = tuple[str, ...]

_AFTER_THE_NAME = {
    *("specializes", "subsets", "redefines", "references", "crosses", "conjugates", "chains"),
    *("typed", "defined", "unions", "intersects", "differences", "disjoint", "inverse", "featured"),
    *("default", "ordered", "nonunique", "from", "first", "connect", "bind", "of"),
    *(":", ":>", ":>>", ":=", "::>", "[", "=", "~"),
}


class LibraryIds:
    """Reads the library when it is first asked."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def name(self, element_id: str) -> Name | None:
        return self._names.get(element_id)

    @functools.cached_property
    def _names(self) -> dict[str, Name]:
        table: dict[str, Name] = {}
        for path in self._folder.rglob("*"):
            if path.suffix in (".kerml", ".sysml") and path.is_file():
                for name in {name for name, _ in declarations(path)}:
                    table |= dict.fromkeys(element_ids(name), name)
        return table


def declarations(file: Path) -> Iterator[tuple[Name, list[str]]]:
    """Every qualified name that the file may declare, with the tokens before the body."""
    text = file.read_text("utf-8", "replace")
    scopes: list[list[Name]] = [[()]]
    header: list[str] = []
    for token in (t.text for t in scan(text) if t.is_code and t.text[0] != '"'):
        if token not in ("{", "}", ";"):
            header.append(token)
            continue
        guesses = [(*scope, name) for scope in scopes[-1] for name in _guesses(header)]
        yield from ((name, header) for name in guesses)
        if token == "{":
            scopes.append(guesses)
        elif token == "}" and len(scopes) > 1:
            scopes.pop()
        header = []


def _guesses(header: Sequence[str]) -> set[str]:
    """The word before a declaration's details, and the name of the first feature it redefines."""
    words = set()
    start = 1 if header[:1] in (["first"], ["bind"], ["connect"]) else 0
    ends = (i for i, token in enumerate(header) if i >= start and token in _AFTER_THE_NAME)
    if end := next(ends, len(header)):
        words.add(header[end - 1])
    if "return" in words:
        words.add("result")
    if marks := [i for i, token in enumerate(header[:-1]) if token in (":>>", "redefines")]:
        last = marks[0] + 1
        while header[last + 1 : last + 2] == ["::"] and last + 2 < len(header):
            last += 2
        words.add(header[last])
    return {re.sub(r"\\(['\\])", r"\1", word[1:-1]) if word[0] == "'" else word for word in words}
