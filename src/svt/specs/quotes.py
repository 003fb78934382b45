"""Whether a quote is in a document, word for word, at the place that is cited.

A match proves the wording, not that the words bear on the claim.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import TypeAlias

from svt.specs import pasted
from svt.specs.cited import CitedPlace
from svt.specs.context import AROUND, cautions, pieces
from svt.specs.folding import Span, fold
from svt.specs.nearest import nearest
from svt.specs.pdf import Spec
from svt.text import one_line

_ELISION = re.compile(r"\[\s*(?:\.\s*\.\s*\.|…)\s*\]")
_LABEL = re.compile(
    r"\(\s*(?:§|clause|section)?\s?((?:\d+|[A-Z])(?:\.\d+)*)\s*,\s*"
    r"(?:pp?\.?|pages?)\s*(\d+(?:\s*[-–]\s*\d+)?)\s*\)",
    re.IGNORECASE,
)
_MAX_PLACES = 4
_EXCERPT_WORDS = 80

Match: TypeAlias = tuple[Span, ...]
"""Where each part of a passage stands. Elisions lie between the parts."""


class QuoteStatus(StrEnum):
    FOUND = "found"
    NOT_FOUND = "not-found"
    MISPLACED = "misplaced"
    UNREADABLE = "unreadable"


@dataclass(frozen=True)
class QuoteMatch:
    """The result of a check. `page` to `normative` say where the words are, if anywhere.

    For several passages, pages, sections and titles are joined by "; ", the quote is normative
    only if every passage is, and `occurrences` counts the rarest. Each piece of `context` is a
    tag ("around", "quoted" or "elided") and then a text. `spans` are the quoted parts.
    """

    status: QuoteStatus
    page: str | None = None
    section: str | None = None
    title: str | None = None
    normative: bool | None = None
    occurrences: int = 0
    explanation: str = ""
    warnings: tuple[str, ...] = ()
    context: tuple[tuple[str, str], ...] = ()
    spans: Match = ()


def check_quote(
    spec: Spec, quote: str, page: str | None = None, section: str | None = None
) -> QuoteMatch:
    """Look for the quote by exact match in normal form (see `svt.specs.folding`).

    `[...]` marks an elision within one clause. Labels such as "(7.20.1, p.126)" divide a quote
    into passages, each held to its own label as well as to `page` and `section`.
    """
    cited = CitedPlace.read(spec, page, section)
    checks = [
        _check_passage(spec, words, [CitedPlace.read(spec, *label), cited] if label else [cited])
        for words, label in _passages(quote)
    ]
    check = checks[0] if len(checks) == 1 else _combine(checks)
    if cited.section and not spec.clauses:
        unchecked = "the PDF has no outline of numbered clauses, so the section was not checked"
        return replace(check, warnings=(*check.warnings, unchecked))
    return check


def holds(spec: Spec, quote: str) -> bool:
    """Whether the words are anywhere in the document, without the cost of saying why not."""
    passages = (_parts(words) for words, _ in _passages(quote))
    return all(parts and any(_matches(spec, parts)) for parts in passages)


def _passages(quote: str) -> list[tuple[str, tuple[str, str] | None]]:
    """Each passage with its label's page and clause. Labels all lead, or all follow."""
    split = _LABEL.split(quote)
    texts, labels = split[::3], list(zip(split[2::3], split[1::3], strict=True))
    if not labels:
        return [(quote, None)]
    if not _parts(texts[0]):
        return list(zip(texts[1:], labels, strict=True))
    if not _parts(texts[-1]):
        return list(zip(texts[:-1], labels, strict=True))
    return [(texts[0], None), *zip(texts[1:], labels, strict=True)]


def _parts(passage: str) -> list[str]:
    return [part for part in _ELISION.split(passage) if fold(part)]


def _check_passage(spec: Spec, passage: str, cited: Sequence[CitedPlace]) -> QuoteMatch:
    parts = _parts(passage)
    if not any(char.isalnum() for part in parts for char in part):
        return QuoteMatch(QuoteStatus.NOT_FOUND, explanation="the quote has no words")
    matches = list(_matches(spec, parts))
    if not matches:
        return _refuse(spec, parts, cited)
    # Matches that end at one place differ only in how much they elide: the last elides least.
    distinct = list({match[-1]: match for match in matches}.values())
    best = min(distinct + matches, key=lambda match: len(_faults(spec, match, cited)))
    faults = _faults(spec, best, cited)
    clause = spec.clause_at(best[0].start)
    explanation = f"found {_where(spec, _whole(best))}"
    if faults:
        others = [match for match in distinct if match[-1] != best[-1]]
        places = list(dict.fromkeys(_where(spec, _whole(match)) for match in [best, *others]))
        if len(places) > _MAX_PLACES:
            places[_MAX_PLACES:] = [f"in {len(places) - _MAX_PLACES} more places"]
        explanation = f"the words are not {' or '.join(faults)}: they are {', and '.join(places)}"
    return QuoteMatch(
        status=QuoteStatus.MISPLACED if faults else QuoteStatus.FOUND,
        page=spec.page_label(_whole(best)),
        section=clause.number if clause else None,
        title=clause.title if clause else None,
        normative=clause.normative if clause else None,
        occurrences=len(distinct),
        explanation=explanation,
        warnings=tuple(cautions(spec, best)),
        context=tuple(pieces(spec, best)),
        spans=best,
    )


def _matches(spec: Spec, parts: Sequence[str]) -> Iterator[Match]:
    for first in pasted.find(spec, parts[0]):
        spans, end = [first], spec.reach(first.start).end
        for part in parts[1:]:
            span = next(pasted.find(spec, part, Span(spans[-1].end, end)), None)
            if span is None:
                break
            spans.append(span)
        else:
            yield tuple(spans)


def _faults(spec: Spec, match: Match, cited: Iterable[CitedPlace]) -> list[str]:
    faults = []
    for place in cited:
        if not place.has_page(spec, match):
            unknown = "" if place.pages else " (the document has no such page)"
            faults.append(f'on page "{place.page}"{unknown}')
        if not place.has_section(spec, match[0].start):
            faults.append(f'in section "{place.section}"')
    return faults


def _refuse(spec: Spec, parts: Sequence[str], cited: Sequence[CitedPlace]) -> QuoteMatch:
    for place in cited:
        if place.pages and all(spec.pages[i].start == spec.pages[i].end for i in place.pages):
            explanation = f'page "{place.page}" has no text: it is blank, or only an image'
            return QuoteMatch(QuoteStatus.UNREADABLE, explanation=explanation)
    return QuoteMatch(QuoteStatus.NOT_FOUND, explanation=_why_not(spec, parts, cited))


def _why_not(spec: Spec, parts: Sequence[str], cited: Sequence[CitedPlace]) -> str:
    absent = parts[0]
    if len(parts) > 1:
        absent = next((part for part in parts if not any(pasted.find(spec, part))), "")
    if not absent:
        places = (_where(spec, next(pasted.find(spec, part))) for part in parts[:_MAX_PLACES])
        return (
            "the parts around [...] are in the document, but not in this order within one clause: "
            f"they are first found {', and '.join(places)}"
        )
    lines = ["the words are not in the document"]
    if near := nearest(spec, absent, lambda span: not _faults(spec, (span,), cited)):
        excerpt = _excerpt(spec.readable(near.span))
        lines += [f'the nearest passage is {_where(spec, near.span)}: "{excerpt}"']
        lines += near.differences
    else:
        lines[0] += ", and no passage is like them"
    if "..." in fold(absent):
        lines.append("to leave words out, write [...]")
    return "\n".join(lines)


def _excerpt(text: str) -> str:
    words, half = one_line(text).split(), _EXCERPT_WORDS // 2
    return " ".join(words if len(words) <= 2 * half else [*words[:half], "[...]", *words[-half:]])


def _whole(match: Match) -> Span:
    return Span(match[0].start, match[-1].end)


def _where(spec: Spec, span: Span) -> str:
    clause = spec.clause_at(span.start)
    inside = f" in {clause.number} {one_line(clause.title)}".rstrip() if clause else ""
    return f"on page {spec.page_label(span)}{inside}"


def _combine(checks: Sequence[QuoteMatch]) -> QuoteMatch:
    worst_first = (QuoteStatus.NOT_FOUND, QuoteStatus.MISPLACED, QuoteStatus.UNREADABLE)
    statuses = {check.status for check in checks}
    status = next((status for status in worst_first if status in statuses), QuoteStatus.FOUND)
    explanation = "\n".join(
        f"passage {number}: {check.explanation}"
        for number, check in enumerate(checks, 1)
        if status is QuoteStatus.FOUND or check.status is not QuoteStatus.FOUND
    )
    if not all(check.occurrences for check in checks):
        return QuoteMatch(status, explanation=explanation)
    normative = {check.normative for check in checks}
    clauses = dict.fromkeys((check.section, check.title) for check in checks if check.section)
    context = [piece for check in checks for piece in ((AROUND, "\n\n"), *check.context)]
    return QuoteMatch(
        status=status,
        page=_joined(dict.fromkeys(check.page for check in checks)),
        section=_joined(section for section, _ in clauses),
        title=_joined(title for _, title in clauses),
        normative=False if False in normative else None if None in normative else True,
        occurrences=min(check.occurrences for check in checks),
        explanation=explanation,
        warnings=tuple(dict.fromkeys(w for check in checks for w in check.warnings)),
        context=tuple(context[1:]),
        spans=tuple(span for check in checks for span in check.spans),
    )


def _joined(values: Iterable[str | None]) -> str | None:
    return "; ".join(filter(None, values)) or None
