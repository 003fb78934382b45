"""The score of a typed answer, field by field.

An answer is an object whose numbers are text, so that they are compared exactly as written.
"""

import json
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Sequence
from fractions import Fraction
from typing import Any

from svt.records.answer_schema import (
    BOOL,
    ENUM,
    FLOAT,
    LIST_STR,
    MODEL,
    STR_CONTAINS,
    TRUTHS,
    Schema,
    SchemaField,
    leaves,
)
from svt_adapters.model import values
from svt_adapters.model.tokens import scan

VERSION = "2"
"""Changes whenever the same answer could be scored differently."""
_PLACES = 12
_FENCED = re.compile(r"^ *```[^\n]*\n(.*?)(?:^ *```|\Z)", re.MULTILINE | re.DOTALL)


def written_models(schema: Schema, answer: object) -> dict[str, tuple[SchemaField, str]]:
    """Each Model field with its text. A text with no code is left out: any tool would accept it."""
    texts = (
        (name, e, _model_at(answer, e.source or name))
        for name, e, _ in leaves(schema)
        if e.type == MODEL
    )
    return {name: (e, text) for name, e, text in texts if re.search(r"\w", _code_of(text))}


def _model_at(answer: object, name: str) -> str:
    text = value if isinstance(value := _at(answer, name), str) else ""
    return "\n".join(_FENCED.findall(text)) or text


def _code_of(model: str) -> str:
    """Without its comments and notes, in which anything could be claimed."""
    parts, end = [], 0
    for token in (token for token in scan(model) if not token.is_code):
        parts.append(model[end : token.start])
        end = token.end
    return " ".join([*parts, model[end:]])


def decoder() -> json.JSONDecoder:
    """Reads JSON with its numbers kept as text."""

    def no_duplicates(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(data := dict(pairs)) < len(pairs):
            raise ValueError("an object gives the same name twice")
        return data

    as_text: dict[str, Any] = dict.fromkeys(("parse_int", "parse_float", "parse_constant"), str)
    return json.JSONDecoder(object_pairs_hook=no_duplicates, strict=False, **as_text)


def score(
    schema: Schema, answer: object, accepted: Collection[str] = ()
) -> tuple[Fraction, dict[str, bool]]:
    """The mean of the fields, and which of them are right. A tool decides the `accepted` ones."""
    total, marks = Fraction(), {}
    for name, schema_field, share in leaves(schema):
        value = (
            _code_of(_model_at(answer, source))
            if (source := schema_field.source)
            else _at(answer, name)
        )
        marks[name] = (
            name in accepted if schema_field.type == MODEL else is_right(schema_field, value)
        )
        total += share * marks[name]
    return total, marks


def _at(answer: object, dotted: str) -> object:
    for name in dotted.split("."):
        if not isinstance(answer, dict):
            return None
        alike = [value for key, value in answer.items() if key.casefold() == name.casefold()]
        answer = answer.get(name, alike[0] if len(alike) == 1 else None)
    return answer


def is_right(wanted: SchemaField, value: object) -> bool:
    """An omitted value is wrong, whatever is expected."""
    if value is None or isinstance(value, dict):
        return False
    expected = [_plain(item, wanted.fold_case) for item in wanted.expected]
    items = value if isinstance(value, list) else [value]
    given = [_plain(item, wanted.fold_case) for item in items]
    if wanted.type == LIST_STR:
        return f1(given, expected) >= wanted.limit
    if wanted.type == STR_CONTAINS:
        texts = (text for text, item in zip(given, items, strict=True) if item is not None)
        return any(expected[0] in text for text in texts)
    if isinstance(value, list):
        return False
    if wanted.type == BOOL:
        return TRUTHS.get(given[0].lower()) is TRUTHS[expected[0]]
    if wanted.type == FLOAT:
        try:
            error = values.parse_number(given[0]) - values.parse_number(expected[0])
        except ValueError:
            return False
        return abs(error) <= wanted.limit
    return given[0] in expected if wanted.type == ENUM else _same_name(given[0], expected[0])


def _plain(value: object, fold_case: bool) -> str:
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    text = " ".join(unicodedata.normalize("NFC", text).split())
    return text.lower() if fold_case else text


def _same_name(left: str, right: str) -> bool:
    shorter, longer = sorted((left, right), key=len)
    return bool(shorter) and (shorter == longer or longer.endswith(f"::{shorter}"))


def f1(given: Sequence[str], expected: Sequence[str]) -> Fraction:
    """The F1 score of two sets of names, under a maximum one-to-one matching."""
    answers, wanted = sorted(set(given)), sorted(set(expected))
    if not answers and not wanted:
        return Fraction(1)
    by_ending = defaultdict(list)
    for name in wanted:
        by_ending[name.rpartition("::")[2]].append(name)
    partners: dict[str, str] = {}

    def pair(answer: str, tried: set[str]) -> bool:
        for name in by_ending[answer.rpartition("::")[2]]:
            if name not in tried and _same_name(answer, name):
                tried.add(name)
                if name not in partners or pair(partners[name], tried):
                    partners[name] = answer
                    return True
        return False

    return Fraction(2 * sum(pair(answer, set()) for answer in answers), len(answers) + len(wanted))


def as_decimal(share: Fraction) -> str:
    """A score as records hold it."""
    return values.show_number(round(share, _PLACES))


def from_decimal(text: str) -> Fraction:
    """The ratio that was rounded, so that three thirds make one and equal means are equal."""
    return Fraction(text).limit_denominator(10 ** (_PLACES // 2 - 1))
