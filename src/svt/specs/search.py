"""Finds sentences to cite, ranked by BM25."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from svt.specs.folding import BULLETS, Span, fold
from svt.specs.pdf import Spec
from svt.specs.quotes import QuoteStatus, check_quote
from svt.specs.rules import rule_bodies

_BREAK = re.compile(rf"(?<=[a-z)\]\d ]\.)(?<!e\.g\.)(?<!i\.e\.) +(?=[A-Z])|\n[{BULLETS} ]*")
_WORD = re.compile(r"[^\W_]+")
_HUMP = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_RULE_NAME = re.compile(r"(?:validate|check|derive)[A-Z]\w+")
_OCL = re.compile(
    r"->|<>|\w\((?!s\))|\b(?:implies|endif|xor|null|self)\b|^\(*[a-z_][\w.]* ?=|\b(?:and|or)$"
    r"|^(?:(?:body|pre|post):|(?:let|if|then|else|not|and|or)\b)"
)
_OPERATION_BODY = re.compile(r"(?:body|pre|post):")
_PROSE = re.compile(r"^\(?[A-Z]\w*,? \w+,? \w+ |(?:^| )(?:[Tt]he|[Aa]n?|is|are|has|of|to|that) \w")
_USUAL_LENGTH = 30
_PHRASE_BONUS, _NORMATIVE_BONUS, _SENTENCE_BONUS = 1.5, 1.1, 1.75
_RERANKED = 300


@dataclass(frozen=True)
class SearchHit:
    text: str
    page: str
    section: str | None
    title: str | None
    normative: bool | None


@dataclass(frozen=True)
class _Index:
    spans: list[Span]
    lengths: list[int]
    holders: dict[str, list[int]]


def search(spec: Spec, words: str, limit: int) -> list[SearchHit]:
    """Passages that hold the words, best first. Letter case, plurals and camelCase are ignored.

    OCL is left out: it breaks into lines that say nothing alone. Cite a rule by its name instead.
    """
    index = _index(spec)
    scores: defaultdict[int, float] = defaultdict(float)
    for term in sorted(set(_terms(words))):
        holders = index.holders.get(term, [])
        rarity = math.log(1 + (len(index.spans) - len(holders) + 0.5) / (len(holders) + 0.5))
        for number in holders:
            scores[number] += rarity / (0.85 + 0.15 * index.lengths[number] / _USUAL_LENGTH)
    best = sorted(scores, key=lambda number: -scores[number])[: max(_RERANKED, 2 * limit)]
    phrase = fold(words).lower()
    best.sort(key=lambda number: -scores[number] * _bonus(spec, index.spans[number], phrase))
    passages: list[SearchHit] = []
    for number in best:
        if len(passages) >= limit:
            break
        if (passage := _passage(spec, index.spans[number])) and passage not in passages:
            passages.append(passage)
    return passages


def _bonus(spec: Spec, span: Span, phrase: str) -> float:
    text, clause = spec.readable(span), spec.clause_at(span.start)
    return (
        (_PHRASE_BONUS if phrase in fold(text).lower() else 1)
        * (_NORMATIVE_BONUS if clause and clause.normative else 1)
        * (_SENTENCE_BONUS if text.endswith(".") else 1)
    )


def _passage(spec: Spec, span: Span) -> SearchHit | None:
    text, clause = " ".join(spec.readable(span).split()), spec.clause_at(span.start)
    check = check_quote(spec, text, spec.page_label(span), clause.number if clause else None)
    if check.status is not QuoteStatus.FOUND or check.page is None:
        return None
    return SearchHit(text, check.page, check.section, check.title, check.normative)


@lru_cache(maxsize=4)
def _index(spec: Spec) -> _Index:
    spans: list[Span] = []
    lengths, holders = [], defaultdict(list)
    name, in_operation = "", False
    for span in _sentences(spec):
        text = spec.flowed[span.start : span.end].strip()
        # An operation's OCL runs from `body:` to the next prose.
        in_operation = bool(
            _OPERATION_BODY.match(text) or (in_operation and not _PROSE.search(text))
        )
        is_ocl = in_operation or (_OCL.search(text) and not _PROSE.search(text))
        if " " in text and not is_ocl:
            terms = _terms(text)
            for term in {*terms, *_terms(name)}:
                holders[term].append(len(spans))
            spans.append(span)
            lengths.append(len(terms))
        # A rule's name leads to the sentence beneath it.
        name = text if _RULE_NAME.fullmatch(text) else ""
    return _Index(spans, lengths, dict(holders))


def _sentences(spec: Spec) -> Iterator[Span]:
    """The sentences of the numbered clauses, if there are any. That skips the table of contents."""
    for start, end in list(_outside_rules_ocl(spec)) or [Span(0, len(spec.text))]:
        for match in _BREAK.finditer(spec.flowed, start, end):
            yield Span(start, match.start())
            start = match.end()
        yield Span(start, end)


def _outside_rules_ocl(spec: Spec) -> Iterator[Span]:
    for clause in spec.clauses:
        start = clause.span.start
        for _, _, ocl in rule_bodies(spec, clause):
            yield Span(start, ocl.start)
            start = ocl.end
        yield Span(start, clause.span.end)


def _terms(text: str) -> list[str]:
    return [term for word in _WORD.findall(text) for term in _word_terms(word)]


@lru_cache(maxsize=2**15)
def _word_terms(word: str) -> tuple[str, ...]:
    forms = [word, *(_HUMP.findall(word) if word.isascii() else ())]
    return tuple(dict.fromkeys(_singular(fold(form).lower()) for form in forms))


def _singular(word: str) -> str:
    return re.sub(r"(?<=ss)es$|(?<=\w\w[^s])s$", "", re.sub(r"(?<=\w\w)ies$", "y", word))
