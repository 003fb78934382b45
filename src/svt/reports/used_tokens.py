"""Which words, names and operators a text in the notation uses, going by its tokens alone."""

import re
from collections.abc import Iterator, Mapping

from svt_adapters.model.tokens import RESERVED, TokenKind, decode, scan

_NUMBER = r"\d+(?:\.\d+)?[eE][+-]?\d+|\d*\.\d+"
_WILDCARD = r"::\s*\*\*?"
_MULTIPLICITY = r"\[\s*(?:\w+\s*\.\.\s*)?\*\s*\]|\[\s*\d+\s*(?:\.\.\s*\d+\s*)?\]"
_SYMBOL = re.compile(
    rf"{_NUMBER}|{_WILDCARD}|{_MULTIPLICITY}|\w+|:>>|::>|:>|:=|=>|->"
    r"|(?P<operator>\.\?|\.\s*\{|[=!]==?|[<>]=?|\*\*?|\.\.?|\?\?|@@?|[-+/^%~|&#,\[])"
)


def models_in(files: Mapping[str, bytes]) -> Iterator[tuple[str, str]]:
    """The extension and the text of each file that is in a notation."""
    for name, content in files.items():
        if suffix := next(filter(name.endswith, RESERVED), None):
            yield suffix, decode(content)


def words_in(text: str) -> set[str]:
    """Those outside comments, notes, strings and quoted names."""
    return {token.text for token in scan(text) if token.kind is TokenKind.WORD}


def names_and_operators_in(text: str) -> set[str]:
    """Symbols in numbers, import wildcards and literal multiplicities are no operators."""
    names, code, end = set(), [], 0
    for token in scan(text):
        if name := token.name:
            names.add(name)
        is_text = not token.is_code or token.text.startswith(("'", '"'))
        code += [" " if token.start > end else "", " " if is_text else token.text]
        end = token.end
    return names.union(found.replace(" ", "") for found in _SYMBOL.findall("".join(code)) if found)
