"""Whether a grammar derives a text, and through which productions.

The grammars are ambiguous and left-recursive. This finds every place where a production can end,
and remembers it, so the grammars need no rewriting.
"""

import functools
import re
from collections.abc import Iterator, Sequence, Set

from svt.explore.grammar import reading
from svt.explore.grammar.reading import (
    ROOT,
    Alternatives,
    Grammar,
    Nonterminal,
    Repetition,
    Series,
    Symbol,
    Terminal,
    parts_of,
    symbols_in,
)
from svt.explore.source import ModelText, Word
from svt_adapters.model.tokens import RESERVED

_EMPTY = ""
_CLASSES = {
    reading.STRING: re.compile(r'".*"', re.DOTALL),
    reading.COMMENT: re.compile(r"/\*.*\*/", re.DOTALL),
    reading.INTEGER: re.compile(r"[0-9]+"),
    reading.EXPONENTIAL: re.compile(r"[0-9]+[eE][+-]?[0-9]+"),
}


class GrammarParser:
    def __init__(self, grammar: Grammar) -> None:
        self.grammar = grammar
        symbols = [s for body in grammar.bodies.values() for s in symbols_in(body)][::-1]
        self.first: dict[Symbol, set[str]] = {symbol: set() for symbol in symbols}
        """The terminals that each symbol can start with, and `_EMPTY` if it can be empty."""
        size = None
        while size != (size := sum(map(len, self.first.values()))):
            for symbol in symbols:
                self.first[symbol] |= self._first(symbol)

    def _first(self, symbol: Symbol) -> set[str]:
        if isinstance(symbol, Terminal):
            return {symbol.text}
        if isinstance(symbol, Nonterminal):
            return self.first[self.grammar.bodies[symbol.name]]
        found: set[str] = set()
        for part in parts_of(symbol):
            found |= self.first[part]
            if isinstance(symbol, Series) and _EMPTY not in self.first[part]:
                return found - {_EMPTY}
        can_be_empty = (
            symbol.is_optional if isinstance(symbol, Repetition) else isinstance(symbol, Series)
        )
        return found | {_EMPTY} if can_be_empty else found

    def productions_in(self, content: bytes) -> list[str] | None:
        """Those of one derivation. None if it has none, or is nested too deeply."""
        words = ModelText.of({f"model{self.grammar.suffix}": content}).words
        parse, root = (
            _Parse(self, [self._terminals(word) for word in words]),
            self.grammar.bodies[ROOT],
        )
        try:
            if len(words) in parse.ends(root, 0):
                return list(dict.fromkeys([ROOT, *parse.productions(root, 0, len(words))]))
        except RecursionError:
            pass
        return None

    def _terminals(self, word: Word) -> frozenset[str]:
        """A word such as `typed` in SysML is a keyword that is not reserved, and so also a name."""
        if word.name is not None:
            return frozenset({reading.NAME, word.text} - {*_CLASSES})
        found = (name for name, pattern in _CLASSES.items() if pattern.fullmatch(word.text))
        is_keyword = word.text in RESERVED[self.grammar.suffix]
        return frozenset({word.text if is_keyword else next(found, word.text)})


parser_for = functools.cache(GrammarParser)


class _Parse:
    def __init__(self, parser: GrammarParser, words: Sequence[frozenset[str]]) -> None:
        self._bodies, self._first = parser.grammar.bodies, parser.first
        self._words = [*words, frozenset()]
        self._known: list[dict[str, Set[int]]] = [{} for _ in self._words]
        self._open: dict[tuple[str, int], bool] = {}
        """The productions being matched, and whether each has turned out to need itself."""

    def ends(self, symbol: Symbol, start: int) -> Set[int]:
        if self._words[start].isdisjoint(first := self._first[symbol]):
            return {start} if _EMPTY in first else set()
        match symbol:
            case Terminal():
                return {start + 1}
            case Nonterminal(name):
                return self._production(name, start)
            case Alternatives(parts):
                return {end for part in parts for end in self.ends(part, start)}
            case Series(parts):
                reached: Set[int] = {start}
                for part in parts:
                    reached = {end for at in reached for end in self.ends(part, at)}
                return reached
        return self._rounds(symbol, start).keys() | ({start} if _EMPTY in first else set())

    def _rounds(self, repetition: Repetition, start: int) -> dict[int, int]:
        """Where each round can end, and where it then began."""
        began, waiting = dict[int, int](), [start]
        for at in waiting:
            for end in sorted(self.ends(repetition.part, at) - began.keys() - {at}):
                began[end] = at
                waiting += [end] if repetition.is_many else []
        return began

    def _production(self, name: str, start: int) -> Set[int]:
        """One that begins with itself is matched again and again, until it gets no longer."""
        known, key = self._known[start], (name, start)
        if name in known:
            if key in self._open:
                self._open[key] = True
            return known[name]
        known[name], self._open[key] = set(), False
        count = len(known)
        while (ends := self.ends(self._bodies[name], start)) != known[name]:
            known[name] = ends
            if not self._open[key]:
                break
            while len(known) > count:
                known.popitem()
        del self._open[key]
        return ends

    def productions(self, symbol: Symbol, start: int, end: int) -> Iterator[str]:
        """Of the first derivation, in the order of the alternatives."""
        match symbol:
            case Nonterminal(name):
                yield name
                yield from self.productions(self._bodies[name], start, end)
            case Alternatives(parts):
                part = next(part for part in parts if end in self.ends(part, start))
                yield from self.productions(part, start, end)
            case Series(parts):
                starts = [{start}]
                for part in parts[:-1]:
                    starts.append({after for at in starts[-1] for after in self.ends(part, at)})
                for part, possible in reversed(list(zip(parts, starts, strict=False))):
                    at = max(at for at in possible if end in self.ends(part, at))
                    yield from self.productions(part, at, end)
                    end = at
            case Repetition(part):
                began = self._rounds(symbol, start)
                while end != start:
                    yield from self.productions(part, began[end], end)
                    end = began[end]
