"""Colour for the textual notation. It judges nothing, so a faulty model is coloured like any."""

import re
from typing import Any, ClassVar

from pygments.lexer import RegexLexer, words
from pygments.token import Comment, Keyword, Name, Number, Operator, String, Text
from rich.text import Text as Styled

# The reserved words: 8.2.2.6 of KerML 1.0, and 8.2.2.1.2 of SysML 2.0.
_BOTH = """
    about abstract alias all and as binding by comment crosses default dependency derived doc else
    end false filter first flow for from hastype if implies import in inout istype language library
    locale meta metadata nonunique not null of or ordered out package private protected public
    redefines references rep return specializes standard subsets succession then to true xor
"""
_KERML = """
    assoc behavior bool chains class classifier composite conjugate conjugates conjugation connector
    const datatype differences disjoining disjoint expr feature featured featuring function
    interaction intersects inv inverse inverting member metaclass multiplicity namespace portion
    predicate redefinition specialization step struct subclassifier subset subtype type typed typing
    unions var
"""
_SYSML = """
    accept action actor after allocate allocation analysis assert assign assume at attribute bind
    calc case concern connect connection constant constraint decide def defined do entry enum event
    exhibit exit expose fork frame include individual interface item join loop merge message
    objective occurrence parallel part perform port ref render rendering require requirement satisfy
    send snapshot stakeholder state subject terminate timeslice transition until use variant
    variation verification verify via view viewpoint when while
"""
# The terminal's own colours, which its owner has made readable on its background.
_STYLES = {Keyword: "bold blue", Comment: "green", String: "yellow", Number: "cyan"}
_STYLES[Operator] = "magenta"


def _rules(reserved: str) -> dict[str, list[Any]]:
    return {
        "root": [
            (r"\s+", Text),
            (r"/?/\*.*?(?:\*/|\Z)|//[^\n]*", Comment),
            (r'"(?:[^"\\\n]|\\.)*+"', String),
            (r"'(?:[^'\\\n]|\\.)*+'", Name),
            (words(f"{_BOTH} {reserved}".split(), suffix=r"\b"), Keyword),
            (r"[^\W\d]\w*", Name),
            (r"\d+(?:\.\d+)?(?:[eE][-+]?\d+)?", Number),
            (r"::(?!>)", Text),
            (r"::>|[-:=<>+*/%^&|~@#?!]", Operator),
            (r".", Text),
        ]
    }


class KerMLLexer(RegexLexer):
    name = "KerML"
    flags = re.DOTALL
    tokens: ClassVar = _rules(_KERML)


class SysMLLexer(RegexLexer):
    name = "SysML"
    flags = re.DOTALL
    tokens: ClassVar = _rules(_SYSML)


def coloured(file_name: str, text: str) -> list[Styled]:
    """The text's lines. A word that only the other language reserves is a plain name."""
    lexer = KerMLLexer() if file_name.lower().endswith(".kerml") else SysMLLexer()
    styled = Styled()
    for _, kind, piece in lexer.get_tokens_unprocessed(text):
        styled.append(piece, _STYLES.get(kind))
    return list(styled.split("\n", allow_blank=True))
