"""Which productions the valid models of a ledger's cases use, and which have no case."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from svt.explore.grammar.parsing import GrammarParser
from svt.explore.grammar.reading import Grammar
from svt.explore.grammar.sentences import SentenceMaker
from svt.explore.nearest import valid_models
from svt.explore.source import suffix_of
from svt.ledger.summaries import Summary
from svt.records.standing import Status
from svt.reports.coverage import outcomes_as_data, state_in_words, with_outcomes
from svt.results.scope import Scope


class ProductionCoverage(NamedTuple):
    """An unreachable production has no sentence."""

    notation: str
    name: str
    clause: str
    sentence: str | None
    cases: Sequence[Summary]

    @property
    def state(self) -> str:
        if any(summary.status is Status.CONFIRMED for summary in self.cases):
            return "confirmed"
        return (
            "unconfirmed" if self.cases else "unreachable" if self.sentence is None else "untested"
        )


def _coverage(scope: Scope, grammars: Mapping[str, Grammar]) -> Iterator[ProductionCoverage]:
    parsers = {suffix: GrammarParser(grammar) for suffix, grammar in grammars.items()}
    users: dict[tuple[str, str], dict[Summary, None]] = defaultdict(dict)
    for summary, files in valid_models(scope):
        for file, content in files.items():
            for name in parsers[suffix_of(file)].productions_in(content) or ():
                users[suffix_of(file), name][summary] = None
    for suffix, grammar in grammars.items():
        sentences: dict[str, str] = {}
        for sentence in SentenceMaker(grammar, named=True).systematic():
            sentences.setdefault(sentence.production, sentence.text)
        listed = {*grammar.bodies, *grammar.unreachable}
        for name, production in grammar.productions.items():
            if name in listed:
                clause, cases = (
                    f"{production.notation} {production.clause}",
                    list(users[suffix, name]),
                )
                yield ProductionCoverage(grammar.notation, name, clause, sentences.get(name), cases)


def as_data(scope: Scope, grammars: Mapping[str, Grammar]) -> list[dict[str, Any]]:
    return [
        {
            "notation": each.notation,
            "production": each.name,
            "clause": each.clause,
            "state": each.state,
            "sentence": each.sentence,
            "cases": [case.id for case in each.cases],
            "outcomes": outcomes_as_data(scope, each.cases),
        }
        for each in _coverage(scope, grammars)
    ]


def as_tables(
    scope: Scope, grammars: Mapping[str, Grammar], *, as_stored: bool
) -> list[list[list[str]]]:
    """A row for each production, and then the totals of each notation."""
    productions = list(_coverage(scope, grammars))
    rows = []
    for each in productions:
        state = state_in_words(each.state, as_stored=as_stored)
        words = [each.notation, each.name, each.clause, state, str(len(each.cases))]
        rows.append((words, each.cases))
    totals = []
    for notation in dict.fromkeys(each.notation for each in productions):
        own = [each for each in productions if each.notation == notation]
        reachable, tested = (
            sum(p.sentence is not None for p in own),
            sum(bool(p.cases) for p in own),
        )
        line = f"{reachable} productions with a sentence ({tested} with cases)"
        totals.append([f"{notation}: {line}, {len(own) - reachable} unreachable"])
    return [
        with_outcomes(scope, ["notation", "production", "clause", "state", "cases"], rows),
        totals,
    ]
