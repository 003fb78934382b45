"""Qualified names as the textual notation writes them."""

import re
from collections.abc import Iterable

QUOTED = r"'(?:[^'\\]|\\.)*'"
NAME = rf"(?:[A-Za-z_]\w*|{QUOTED})"
"""Patterns for a name in quotes, and for any simple name."""

_BASIC = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_SEGMENT = re.compile(r"\s*(?:'((?:[^'\\]|\\.)*)'|([^\s:']+(?: +[^\s:']+)*))\s*(::|\Z)")
_POSITIONAL = re.compile(r"(.+)::@(\d{1,9})")


def split(qualified: str) -> tuple[str, ...]:
    """The unquoted segments of a qualified name. Raises ValueError for other text."""
    segments: list[str] = []
    position = 0
    while match := _SEGMENT.match(qualified, position):
        quoted, plain, separator = match.groups()
        segments.append(plain if quoted is None else re.sub(r"\\(['\"\\])", r"\1", quoted))
        if not separator:
            return tuple(segments)
        position = match.end()
    raise ValueError(f"{qualified!r} is not a qualified name")


def join(segments: Iterable[str]) -> str:
    """A qualified name, with quotes only where a segment needs them."""
    return "::".join(
        name if _BASIC.fullmatch(name) else "'" + re.sub(r"(['\\])", r"\\\1", name) + "'"
        for name in segments
    )


def canonical(qualified: str) -> str:
    """One spelling for each name, so that `'A'::b` equals `A::b`. Other text is left alone."""
    try:
        return join(split(qualified))
    except ValueError:
        return qualified


def positional(subject: str) -> tuple[str, int] | None:
    """The owner and N of a subject written `Owner::@N`."""
    match = _POSITIONAL.fullmatch(subject)
    return (match[1], int(match[2])) if match else None


def split_list(text: str) -> tuple[str, ...]:
    """The trimmed items of `A, B(x=1, y=2), 'C, D'`: commas in brackets and quotes do not split."""
    items, depth = [""], 0
    for token in re.findall(r"'(?:[^'\\]|\\.)*'|\"(?:[^\"\\]|\\.)*\"|.", text, re.DOTALL):
        depth += (token == "(") - (token == ")")
        if token == "," and not depth:
            items.append("")
        else:
            items[-1] += token
    return tuple(item.strip() for item in items if item.strip())
