"""Whether some lines of a model hold whole declarations, going by its tokens alone."""

from typing import NamedTuple

from svt.errors import Refusal
from svt.records.judgement import Place
from svt_adapters.model.tokens import TokenKind, decode, scan

_SEPARATORS = ("{", "}", ";")


class _Declaration(NamedTuple):
    """The lines of a declaration, without its body."""

    first: int
    last: int


def require_whole_declarations(place: Place, model: bytes) -> None:
    """Elsewhere, a tool that warns about the declaration that was meant could pass."""
    found = [d for d in _declarations(model) if d.first <= place.last and place.first <= d.last]
    if not found:
        hint = "count lines from the model's first, not the case file's"
        raise Refusal(f"the place {place} holds no declaration, so no tool would warn there", hint)
    if found[0].first < place.first or place.last < found[-1].last:
        first, last = min(place.first, found[0].first), max(place.last, found[-1].last)
        problem = f"the place {place} holds only a part of a declaration"
        hint = f"tools warn at different lines of one, so write {Place(place.file, first, last)}"
        raise Refusal(problem, hint)


def _declarations(model: bytes) -> list[_Declaration]:
    text, line, position, is_open = decode(model), 1, 0, False
    found: list[_Declaration] = []
    for token in scan(text):
        line, position = line + text.count("\n", position, token.start), token.start
        if token.text in _SEPARATORS:
            is_open = False
        elif token.kind is not TokenKind.NOTE:
            found.append(_Declaration(found.pop().first if is_open else line, line))
            # A comment ends its declaration, as in `doc /* text */`.
            is_open = token.kind is not TokenKind.COMMENT
    return found
