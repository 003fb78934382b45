"""Sentences of a grammar: the shortest through each choice that it offers, then random ones."""

import itertools
import string
from collections import defaultdict
from collections.abc import Iterator
from random import Random
from typing import NamedTuple, TypeAlias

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
from svt.explore.source import ModelText

Terminals: TypeAlias = tuple[str, ...]
Surroundings: TypeAlias = tuple[Terminals, Terminals]

_SAMPLES = {
    reading.NAME: ("_x1", "'x y'", "'part'", r"'x\'y'", "''"),
    reading.STRING: ('"en"', '""', r'"x\ty\"z"'),
    reading.INTEGER: ("1", "0", "007"),
    reading.EXPONENTIAL: ("1e3", "2E+3", "3e-2"),
    reading.COMMENT: ("/* c */", "/**/", "/** c **/"),
}
_NAMING = {reading.NAME, "Identification", "FeatureDeclaration", "UsageDeclaration"}
# It has no keyword, so it is the shortest setting for nearly everything. A tool that refused
# `{ ... }` or `= ...;` would then hide all else.
_AVOIDED, _AVOIDED_COST = "DefaultReferenceUsage", ("",) * 3
_LONGEST_CLIMB = 30


class Sentence(NamedTuple):
    """`production` is the one that it was made to exercise."""

    suffix: str
    production: str
    text: str

    @property
    def files(self) -> dict[str, bytes]:
        return {f"model{self.suffix}": self.text.encode()}


class SentenceMaker:
    """A named sentence declares a name wherever it may, and a bare one only where it must."""

    def __init__(self, grammar: Grammar, *, named: bool) -> None:
        self._grammar, self._named = grammar, named
        self._homes = {s: name for name, body in grammar.bodies.items() for s in symbols_in(body)}
        self._parents: dict[Symbol, list[Symbol]] = defaultdict(list)
        for symbol in self._homes:
            for child in self._children(symbol):
                self._parents[child].append(symbol)
        self._shortest: dict[Symbol, Terminals] = {}
        self._find_shortest()
        self._around: dict[Symbol, Surroundings] = {grammar.bodies[ROOT]: ((), ())}
        self._find_surroundings()
        self._choices = [
            (s, choice) for s in self._homes if s in self._around for choice in self._choices_of(s)
        ]

    def systematic(self) -> Iterator[Sentence]:
        for symbol, choice in self._choices:
            before, after = self._around[symbol]
            yield self._sentence(symbol, (*before, *choice, *after))

    def random(self, chance: Random) -> Sentence:
        """One choice, in a setting that is found by climbing towards the root at random."""
        target, terminals = chance.choice(self._choices)
        symbol = target
        for _ in range(chance.randint(1, _LONGEST_CLIMB)):
            if parents := [parent for parent in self._parents[symbol] if parent in self._around]:
                before, after = self._beside(symbol, parent := chance.choice(parents), chance)
                symbol, terminals = parent, (*before, *terminals, *after)
        before, after = self._around[symbol]
        return self._sentence(target, (*before, *terminals, *after))

    def _children(self, symbol: Symbol) -> tuple[Symbol, ...]:
        if isinstance(symbol, Nonterminal):
            return (self._grammar.bodies[symbol.name],)
        return tuple(parts_of(symbol))

    def _choices_of(self, symbol: Symbol) -> Iterator[Terminals]:
        yield self._shortest[symbol]
        if isinstance(symbol, Repetition):
            yield from [()] if symbol.is_optional else []
            yield from [self._shortest.get(symbol.part, ()) * 2] if symbol.is_many else []
        elif isinstance(symbol, Terminal):
            yield from ((sample,) for sample in _SAMPLES.get(symbol.text, ()))

    def _find_shortest(self) -> None:
        waiting = dict.fromkeys(self._homes)
        while waiting:
            symbol, _ = waiting.popitem()
            new, old = self._shortest_of(symbol), self._shortest.get(symbol)
            if new is not None and (old is None or len(new) < len(old)):
                self._shortest[symbol] = new
                waiting |= dict.fromkeys(self._parents[symbol])

    def _shortest_of(self, symbol: Symbol) -> Terminals | None:
        if isinstance(symbol, Terminal):
            return (symbol.text,)
        if isinstance(symbol, Repetition) and symbol.is_optional and not self._is_named(symbol):
            return ()
        children = self._children(symbol)
        known = [self._shortest[child] for child in children if child in self._shortest]
        if isinstance(symbol, Alternatives):
            return min(known, key=len, default=None)
        if len(known) < len(children):
            return None
        return (*self._cost(symbol), *itertools.chain(*known))

    def _is_named(self, optional: Repetition) -> bool:
        part = optional.part
        return (
            self._named and (getattr(part, "name", None) or getattr(part, "text", None)) in _NAMING
        )

    def _cost(self, symbol: Symbol) -> Terminals:
        return _AVOIDED_COST if isinstance(symbol, Nonterminal) and symbol.name == _AVOIDED else ()

    def _find_surroundings(self) -> None:
        waiting = list(self._around)
        for parent in waiting:
            for child in (child for child in self._children(parent) if child in self._shortest):
                (before, after), (left, right) = self._around[parent], self._beside(child, parent)
                new, old = ((*before, *left), (*right, *after)), self._around.get(child)
                if old is None or sum(map(len, new)) < sum(map(len, old)):
                    self._around[child] = new
                    waiting.append(child)

    def _beside(self, child: Symbol, parent: Symbol, chance: Random | None = None) -> Surroundings:
        if not isinstance(parent, Series):
            return self._cost(parent), ()
        parts = [
            self._varied(part, chance) if chance else self._shortest[part] for part in parent.parts
        ]
        at = parent.parts.index(child)
        return tuple(itertools.chain(*parts[:at])), tuple(itertools.chain(*parts[at + 1 :]))

    def _varied(self, symbol: Symbol, chance: Random) -> Terminals:
        """Mostly the shortest."""
        children = [child for child in self._children(symbol) if child in self._shortest]
        if not children or chance.random() < 0.45:
            return self._shortest[symbol]
        chosen = children if isinstance(symbol, Series) else [chance.choice(children)]
        return tuple(itertools.chain(*(self._varied(child, chance) for child in chosen)))

    def _sentence(self, symbol: Symbol, terminals: Terminals) -> Sentence:
        letters, suffix = itertools.cycle(string.ascii_lowercase), self._grammar.suffix
        words = [
            next(letters) if text == reading.NAME else _SAMPLES.get(text, [text])[0]
            for text in terminals
        ]
        file = f"model{suffix}"
        files = ModelText.of({file: " ".join(words).encode()}).tidied().files()
        return Sentence(suffix, self._homes[symbol], files.get(file, b"").decode())
