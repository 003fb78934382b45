"""Answer schemas, and the score of a typed answer, field by field.

A schema is JSON whose scalars are all text. An answer is an object whose numbers are text too,
so that they are compared exactly as they were written.
"""

import json
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, TypeAlias

from svt_adapters.model import values

VERSION = "1"
"""Changes whenever the same answer could be scored differently."""

BOOL, FLOAT, STR, STR_CONTAINS = "Bool", "Float", "Str", "StrContains"
LIST_STR, ENUM, DICT = "ListStr", "Enum", "Dict"

# For each type, the names of its answer key (the first is the normal one), and its options.
_TYPES: dict[str, tuple[tuple[str, ...], tuple[str, ...]]] = {
    BOOL: (("expected",), ("expression",)),
    FLOAT: (("expected",), ("expression", "tolerance")),
    STR: (("expected",), ("expression", "fold_case")),
    STR_CONTAINS: (("expected",), ("expression", "fold_case")),
    LIST_STR: (("expected_set", "expected"), ("expression", "fold_case", "f1_threshold")),
    ENUM: (("allowed", "expected_set"), ("expression", "fold_case")),
    DICT: (("schema", "fields", "children"), ()),
}
_DEFAULTS = {"tolerance": "0.05", "f1_threshold": "0.8"}
_TRUTHS = dict.fromkeys(("yes", "true", "1", "y", "on"), True)
_TRUTHS |= dict.fromkeys(("no", "false", "0", "n", "off"), False)
_PLACES = 12

Schema: TypeAlias = Mapping[str, "SchemaField"]


@dataclass(frozen=True)
class SchemaField:
    """`limit` is the tolerance of a Float, or the least F1 of a ListStr."""

    type: str
    expected: tuple[str, ...] = ()
    limit: Fraction = Fraction()
    fold_case: bool = False
    expression: str | None = None
    children: Schema = field(default_factory=dict)


def normal_form(text: str, *, fold_case: bool = False) -> str:
    """A schema in canonical form, with every default stated. Raises ValueError."""
    schema = _normal_schema(json.loads(text), "", fold_case)
    return json.dumps(schema, sort_keys=True, ensure_ascii=False)


def _normal_schema(data: object, owner: str, fold_case: bool) -> dict[str, Any]:
    if not isinstance(data, dict) or not data:
        raise ValueError(f"{owner.removesuffix('.') or 'it'} must map at least one name to a field")
    if len({name.casefold() for name in data}) < len(data):
        raise ValueError("two fields' names differ only in letter case")
    for name in data:
        if not name.strip() or not name.isprintable() or "." in name:
            raise ValueError(f"{name!r} cannot name a field: it needs one line without a dot")
    return {name: _normal_field(stated, owner + name, fold_case) for name, stated in data.items()}


def _normal_field(data: object, name: str, fold_case: bool) -> dict[str, Any]:
    if not isinstance(data, dict):
        raise ValueError(f"the field {name} must be a mapping, such as {{type: Str, expected: a}}")
    given = {key.lower().replace("-", "_"): v for key, v in data.items() if v is not None}
    written = str(given.pop("type", "")).strip().lower()
    kind = next((known for known in _TYPES if known.lower() == written), None)
    if kind is None:
        raise ValueError(f"the field {name} needs a type, one of: {', '.join(_TYPES)}")
    keys, options = _TYPES[kind]
    key = next((given.pop(alias) for alias in keys if alias in given), None)
    if unknown := sorted(given.keys() - set(options)):
        takes = ", ".join([keys[0], *options])
        raise ValueError(f"the {kind} field {name} takes no {unknown[0]}; it takes: {takes}")
    if key is None or (key == [] and kind != LIST_STR):
        raise ValueError(f"the field {name} has an empty answer key: it needs its {keys[0]}")
    if kind == DICT:
        return {"type": kind, keys[0]: _normal_schema(key, f"{name}.", fold_case)}
    defaults = _DEFAULTS | {"fold_case": str(fold_case)}
    given = {option: defaults[option] for option in options if option in defaults} | given
    try:
        stated = {option: _normal_option(option, value) for option, value in given.items()}
        return {"type": kind, keys[0]: _normal_key(kind, key), **stated}
    except ValueError as error:
        raise ValueError(f"in the field {name}, {error}") from None


def _normal_key(kind: str, key: object) -> str | list[str]:
    if kind in (LIST_STR, ENUM):
        return sorted({_required_text(item) for item in (key if isinstance(key, list) else [key])})
    text = _required_text(key)
    if kind == FLOAT:
        values.parse_number(text)
    return _normal_truth(text) if kind == BOOL else text


def _normal_option(option: str, value: object) -> str:
    text = _required_text(value)
    if option == "fold_case":
        return _normal_truth(text)
    if option == "expression":
        if not text.isprintable():
            raise ValueError("the expression must be one line, without control characters")
    elif option == "tolerance":
        if values.parse_number(text) < 0:
            raise ValueError("the tolerance is negative")
    elif not 0 < values.parse_number(text) <= 1:
        raise ValueError("f1_threshold must be above 0, and at most 1")
    return text


def _required_text(value: object) -> str:
    if not isinstance(value, str) or not value.strip():
        raise ValueError(f"a value is empty, or is not plain text: {value!r}")
    return value.strip()


def _normal_truth(text: str) -> str:
    if text.lower() not in _TRUTHS:
        raise ValueError(f"{text!r} is neither true nor false")
    return str(_TRUTHS[text.lower()]).lower()


def parse(text: str) -> Schema:
    """Raises ValueError, also if any answer key is empty."""
    return _schema(json.loads(normal_form(text)))


def _schema(data: Mapping[str, Any]) -> Schema:
    def one(stated: Mapping[str, Any]) -> SchemaField:
        key = stated[_TYPES[stated["type"]][0][0]]
        if stated["type"] == DICT:
            return SchemaField(DICT, children=_schema(key))
        return SchemaField(
            stated["type"],
            tuple(key) if isinstance(key, list) else (key,),
            values.parse_number(stated.get("tolerance") or stated.get("f1_threshold") or "0"),
            stated.get("fold_case") == "true",
            stated.get("expression"),
        )

    return {name: one(stated) for name, stated in data.items()}


def leaves(schema: Schema) -> Iterator[tuple[str, SchemaField, Fraction]]:
    """Each non-Dict field, with its dotted name and its share of the score."""
    for name, schema_field in schema.items():
        if schema_field.type != DICT:
            yield name, schema_field, Fraction(1, len(schema))
        for below, leaf, share in leaves(schema_field.children):
            yield f"{name}.{below}", leaf, share / len(schema)


def decoder() -> json.JSONDecoder:
    """Reads JSON with its numbers kept as text."""

    def no_duplicates(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(data := dict(pairs)) < len(pairs):
            raise ValueError("an object gives the same name twice")
        return data

    as_text: dict[str, Any] = dict.fromkeys(("parse_int", "parse_float", "parse_constant"), str)
    return json.JSONDecoder(object_pairs_hook=no_duplicates, strict=False, **as_text)


def score(schema: Schema, answer: object) -> tuple[Fraction, dict[str, bool]]:
    """The mean of the fields, and which of them are right."""
    total, marks = Fraction(), {}
    for name, schema_field, share in leaves(schema):
        marks[name] = is_right(schema_field, _at(answer, name))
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
        return _TRUTHS.get(given[0].lower()) is _TRUTHS[expected[0]]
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
