"""The grammar of the part of OCL 2.4 that the specifications use."""

import functools
from typing import Any, TypeAlias

import lark

from svt.ocl.types import OclError

Tree: TypeAlias = lark.Tree[Any]

_GRAMMAR = r"""
?expression: implies
?implies: xor | implies "implies" xor -> implies
?xor: or | xor "xor" or -> xor
?or: and | or "or" and -> or
?and: equality | and "and" equality -> and
?equality: comparison | equality EQUALITY comparison -> equality
?comparison: sum | comparison COMPARISON sum -> comparison
?sum: unary | sum SIGN unary -> sum
?unary: path | "not" unary -> not
?path: primary
    | path "." NAME -> property
    | path "." NAME "(" arguments ")" -> call
    | path "->" NAME "(" [NAME "|"] arguments ")" -> arrow
?primary: NAME -> name
    | NAME "(" arguments ")" -> implicit_call
    | NAME "::" (NAME | ESCAPED) -> literal
    | STRING -> string
    | INTEGER -> integer
    | "*" -> unlimited
    | COLLECTION ["(" NAME ")"] "{" arguments "}" -> collection
    | COLLECTION "{" expression ".." expression "}" -> range
    | "if" expression "then" expression "else" expression "endif" -> if
    | "let" NAME ":" type "=" expression "in" expression -> let
    | "(" expression ")"
arguments: (expression ("," expression)*)?
type: NAME | COLLECTION "(" NAME ")"

COLLECTION.2: /(OrderedSet|Set|Sequence|Bag)\b/
ESCAPED.2: /_'\w+'/
NAME: /[A-Za-z][A-Za-z0-9]*/
STRING: /'([^'\\]|\\.)*'/
INTEGER: /[0-9]{1,9}/
EQUALITY.2: "=" | "<>"
COMPARISON: "<=" | ">=" | "<" | ">"
SIGN: "+" | /-(?!>)/
%ignore /\s+/
"""


def parse(text: str) -> Tree:
    try:
        return _parser().parse(text)
    except lark.UnexpectedInput as error:
        is_end = getattr(getattr(error, "token", None), "type", "") == "$END"
        start = error.pos_in_stream or 0
        where = "at its end" if is_end else f"at {text[start : start + 40]!r}"
        raise OclError(f"it does not parse {where}") from None


@functools.cache
def _parser() -> lark.Lark:
    return lark.Lark(_GRAMMAR, start="expression", parser="lalr")
