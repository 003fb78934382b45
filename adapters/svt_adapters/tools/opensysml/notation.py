"""Names, expressions and events from a case, made safe to write into a question for OpenSysML."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import pairwise, takewhile

from svt_adapters.model import names
from svt_adapters.model.names import NAME, QUOTED
from svt_adapters.model.tokens import Token, TokenKind, scan
from svt_adapters.model.values import STRING

_OPERATORS = frozenset(
    {"all", "and", "as", "else", "false", "hastype", "if", "implies", "in", "istype", "meta"}
    | {"new", "not", "null", "or", "true", "xor"}
)
_BEFORE_A_TYPE = re.compile(r"(?:\b(?:all|as|hastype|istype|meta|new)|[@.]|->)\s*\Z")
_NOT_A_VALUE = re.compile(r"\s*(?:\(|=(?!=)|meta\b|@@)")
_BEFORE_A_MEMBER = re.compile(r"\.\s*\Z")
_A_BINDING = re.compile(r"\s*=(?!=)")
_EVENT = re.compile(rf"((?:{QUOTED}|[^'(])+)(\(.*\))?")


def one_line(text: str) -> bool:
    """The kernel reads each line as a command of its own."""
    return not any(unicodedata.category(char) in ("Cc", "Cs", "Zl", "Zp") for char in text)


def segments(qualified: str) -> tuple[str, ...]:
    """The segments of a name, each as the notation writes it. Raises ValueError.

    Quotes that the case put round a plain word stay, since the word may be reserved.
    """
    if not one_line(qualified):
        raise ValueError(f"{qualified!r} is not a qualified name")
    spelt = (names.join([name]) for name in names.split(qualified))
    return tuple(f"'{name}'" if f"'{name}'" in qualified else name for name in spelt)


def unescaped(printed: str) -> str:
    """OpenSysML prints a name without its quotes, but with its escapes."""
    return re.sub(r"\\(['\"\\])", r"\1", printed)


def printed_segments(printed: str) -> tuple[str, ...]:
    return tuple(map(unescaped, printed.split("::")))


def quoted(plain_segments: Iterable[str]) -> str:
    """Every segment in quotes, for a name that may be a reserved word."""
    return "::".join("'" + re.sub(r"(['\\])", r"\\\1", name) + "'" for name in plain_segments)


def _scanned(text: str) -> list[Token]:
    """The tokens without comments. A qualified name or a feature chain is one word."""
    merged: list[Token] = []
    for token in (token for token in scan(text) if token.is_code):
        if token.name is not None:
            token = token._replace(kind=TokenKind.WORD)
            qualified = len(merged) > 1 and merged[-1].text in ("::", ".")
            if qualified and (merged[-2].kind is TokenKind.WORD or merged[-2].text == "$"):
                start = merged[-2].start
                token = Token(TokenKind.WORD, text[start : token.end], start)
                del merged[-2:]
        merged.append(token)
    return merged


def _paths(text: str) -> list[Token]:
    return [token for token in _scanned(text) if token.kind is TokenKind.WORD]


def references(expression: str) -> list[Token]:
    """The names and feature chains that an expression reads, rather than calls or tests for."""
    return [
        token
        for token in _paths(expression)
        if token.text not in _OPERATORS
        and not _BEFORE_A_TYPE.search(expression[max(0, token.start - 40) : token.start])
        and not _NOT_A_VALUE.match(expression, token.end)
    ]


def types_and_calls(expression: str) -> list[str]:
    """The other names that are looked up in the expression's scope."""
    read = set(references(expression))
    return [
        token.text
        for token in _paths(expression)
        if token not in read
        and token.text not in _OPERATORS
        and not _BEFORE_A_MEMBER.search(expression[max(0, token.start - 40) : token.start])
        and not _A_BINDING.match(expression, token.end)
    ]


def tokens(text: str) -> list[str]:
    return [token.text for token in _scanned(text)]


def heading(declaration: str) -> list[str]:
    """The tokens before the body."""
    return list(takewhile("{".__ne__, tokens(declaration)))


def gives_a_value(declaration: Iterable[str]) -> bool:
    """Whether these tokens bind a feature, or redefine one that may be bound."""
    return not {"=", ":=", ":>>", "default", "redefines"}.isdisjoint(declaration)


def declared(expression: str) -> set[str]:
    """The words that may belong to a declaration in a body: `ref` and `x` in `{in ref x; x}`."""
    body = tokens(expression.partition("{")[2])
    words = set()
    for keyword, name in pairwise(body):
        declares = keyword == "in" or (keyword.isalpha() and keyword not in _OPERATORS)
        if declares and re.fullmatch(NAME, name) and name not in _OPERATORS:
            words |= {keyword, simple_name(name)}
    return words


def simple_names(text: str) -> list[str]:
    """Every name in the text, unquoted, with qualified names and chains taken apart."""
    return [token.name for token in scan(text) if token.name is not None]


def simple_name(path: str) -> str:
    """The last name of `a.b::c`, as the notation writes it or as the tool prints it."""
    last = re.search(rf"{QUOTED}\Z", path)
    return unescaped(last[0][1:-1]) if last else re.split(r"::|\.", path)[-1].strip()


def chain(path: str) -> list[str]:
    """The steps of `a.b::c.d`."""
    return [step.strip() for step in re.findall(rf"(?:{QUOTED}|[^'.])+", path)]


def event(text: str) -> tuple[str, str]:
    """The name of `Set(level=9)` and its bracketed arguments, if any. Raises ValueError."""
    match = _EVENT.fullmatch(text.strip())
    if not match or not one_line(text):
        raise ValueError(f"{text!r} is not an event")
    arguments, depth = match[2] or "", 0
    brackets = re.sub(rf"{QUOTED}|{STRING}|[^()]", "", arguments)
    for position, bracket in enumerate(brackets, 1):
        depth += 1 if bracket == "(" else -1
        if (depth == 0) != (position == len(brackets)):
            raise ValueError(f"{text!r} is not an event")
    return "::".join(segments(match[1])), arguments
