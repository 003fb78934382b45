"""Reads the two .kebnf files of a checkout, and repairs their misprints."""

import functools
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from svt import plainyaml
from svt.errors import Refusal
from svt.messages import warn
from svt.resources import shipped
from svt.text import read_text

if TYPE_CHECKING:
    from lark import Lark

ROOT = "RootNamespace"
NAME, STRING, INTEGER = "NAME", "STRING_VALUE", "DECIMAL_VALUE"
EXPONENTIAL, COMMENT = "EXPONENTIAL_VALUE", "REGULAR_COMMENT"
TOKEN_CLASSES = (NAME, STRING, INTEGER, EXPONENTIAL, COMMENT)
"""The lexical productions that stand for one token each."""
NOTATIONS = {".kerml": "KerML", ".sysml": "SysML"}

_LIMIT_MB = 2
_HEAD = re.compile(r"^(?:// Clause ([\d.]+).*|//.*|(\w+) *(?:: *\w+ *)?=)", re.MULTILINE)
_EBNF = r"""
choice: sequence ("|" sequence)*
sequence: item*
item: (LITERAL | NAME | "~"? "[" NAME "]" | "(" choice ")") SUFFIX?
LITERAL: /'[^']+'/
NAME: /\w+/
SUFFIX: /[?*+]/
ASSIGNMENT.2: /[\w.]+\s*[+?]?=/
%ignore ASSIGNMENT
%ignore /\{[^}]*\}|\s+/
"""


@dataclass(frozen=True, eq=False)
class Terminal:
    """A keyword, a symbol, or one of `TOKEN_CLASSES`."""

    text: str


@dataclass(frozen=True, eq=False)
class Nonterminal:
    name: str


@dataclass(frozen=True, eq=False)
class Series:
    parts: tuple["Symbol", ...]


@dataclass(frozen=True, eq=False)
class Alternatives:
    parts: tuple["Symbol", ...]


@dataclass(frozen=True, eq=False)
class Repetition:
    """`?`, `*` or `+`."""

    part: "Symbol"
    is_optional: bool
    is_many: bool


Symbol: TypeAlias = Terminal | Nonterminal | Series | Alternatives | Repetition


class Production(NamedTuple):
    """`notation` is that of the file that defines it. SysML borrows some from KerML."""

    notation: str
    clause: str
    text: str
    repairs: tuple[str, ...] = ()


class Grammar:
    """`bodies` has the productions that the root reaches. An undefined one matches nothing."""

    def __init__(self, suffix: str, productions: Mapping[str, Production]) -> None:
        self.suffix, self.notation, self.productions = suffix, NOTATIONS[suffix], productions
        self.bodies: dict[str, Symbol] = {}
        waiting = [ROOT]
        while waiting:
            if (name := waiting.pop(0)) not in self.bodies:
                body = self.bodies[name] = self._body(name)
                waiting += (s.name for s in symbols_in(body) if isinstance(s, Nonterminal))

    @property
    def unreachable(self) -> list[str]:
        """Its own productions that no sentence can use, but for the lexical ones."""
        own = (name for name, each in self.productions.items() if each.notation == self.notation)
        return [name for name in own if name not in self.bodies and not name.isupper()]

    def _body(self, name: str) -> Symbol:
        from lark import LarkError

        if not (production := self.productions.get(name)):
            return Alternatives(())
        try:
            return _symbol(_ebnf_parser().parse(production.text))
        except (LarkError, RecursionError):
            raise Refusal(
                f"cannot read the production {name} of the {production.notation} grammar"
            ) from None


def parts_of(symbol: Symbol) -> Sequence[Symbol]:
    if isinstance(symbol, Repetition):
        return (symbol.part,)
    return symbol.parts if isinstance(symbol, Series | Alternatives) else ()


def symbols_in(symbol: Symbol) -> Iterator[Symbol]:
    yield symbol
    for part in parts_of(symbol):
        yield from symbols_in(part)


def read_grammars(folder: Path, *, repaired: bool = True) -> dict[str, Grammar]:
    """By the suffix of the notation's files. `folder` holds the files, or a bnf/ that does."""
    errata = plainyaml.load_shipped(shipped("sources", "grammar-errata.yaml"))["repairs"]
    productions: dict[str, Production] = {}
    grammars = {}
    for suffix, notation in NOTATIONS.items():
        own = _productions(_find(folder, notation), notation)
        productions = productions | own
        for erratum in errata if repaired else ():
            if erratum["notation"] == notation:
                _repair(productions, erratum)
        grammars[suffix] = Grammar(suffix, productions)
    return grammars


def _find(folder: Path, notation: str) -> Path:
    name = f"{notation}-textual-bnf.kebnf"
    for path in (*folder.glob("*"), *folder.glob("bnf/*")):
        if path.name.lower() == name.lower():
            return path
    raise Refusal(
        f"{folder} has no {name}", "name a checkout of SysML-v2-Release, or its bnf folder"
    )


def _productions(path: Path, notation: str) -> dict[str, Production]:
    text, clause, found = read_text(path, _LIMIT_MB, "the grammar"), "", {}
    heads = list(_HEAD.finditer(text))
    for head, end in zip(heads, [*(head.start() for head in heads[1:]), None], strict=False):
        clause = head[1] or clause
        if head[2]:
            found[head[2]] = Production(notation, clause, " ".join(text[head.end() : end].split()))
    if ROOT not in found:
        raise Refusal(f"{path} is not a grammar: it has no production {ROOT}")
    return found


def _repair(productions: dict[str, Production], erratum: Mapping[str, str]) -> None:
    name, fragment = erratum["production"], erratum["fragment"]
    if (old := productions.get(name)) and fragment in old.text:
        text = old.text.replace(fragment, erratum["replacement"], 1)
        productions[name] = old._replace(text=text, repairs=(*old.repairs, erratum["support"]))
    else:
        warn(f"{name} differs from release 2026-04, so its misprint is not repaired")


@functools.cache
def _ebnf_parser() -> "Lark":
    from lark import Lark

    return Lark(_EBNF, start="choice", parser="lalr")


def _symbol(tree: Any) -> Symbol:
    if isinstance(tree, str):
        is_terminal = tree.startswith("'") or tree in TOKEN_CLASSES
        return Terminal(tree.strip("'")) if is_terminal else Nonterminal(str(tree))
    if tree.data == "item" and len(tree.children) == 2:
        part, suffix = tree.children
        return Repetition(_symbol(part), suffix != "+", suffix != "?")
    parts = tuple(map(_symbol, tree.children))
    return (
        parts[0] if len(parts) == 1 else (Alternatives if tree.data == "choice" else Series)(parts)
    )
