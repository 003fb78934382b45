"""Answer schemas: the typed fields of an answer, each with its key. Their scalars are all text."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, TypeAlias

from svt_adapters.model import values

BOOL, FLOAT, STR, STR_CONTAINS = "Bool", "Float", "Str", "StrContains"
LIST_STR, ENUM, DICT = "ListStr", "Enum", "Dict"
MODEL, PARSES, ACCEPTED = "Model", "parses", "accepted"
"""A field that holds a written model, and what a tool must say of that."""

# For each type, the names of its answer key (the first is the normal one), and its options.
_TYPES: dict[str, tuple[tuple[str, ...], tuple[str, ...]]] = {
    BOOL: (("expected",), ("expression",)),
    FLOAT: (("expected",), ("expression", "tolerance")),
    STR: (("expected",), ("expression", "fold_case")),
    STR_CONTAINS: (("expected",), ("expression", "fold_case", "in")),
    MODEL: (("expected",), ("in",)),
    LIST_STR: (("expected_set", "expected"), ("expression", "fold_case", "f1_threshold")),
    ENUM: (("allowed", "expected_set"), ("expression", "fold_case")),
    DICT: (("schema", "fields", "children"), ()),
}
_DEFAULTS = {"tolerance": "0.05", "f1_threshold": "0.8"}
TRUTHS = dict.fromkeys(("yes", "true", "1", "y", "on"), True)
TRUTHS |= dict.fromkeys(("no", "false", "0", "n", "off"), False)
_JSON_TYPES: dict[str, dict[str, Any]] = {
    BOOL: {"type": "boolean"},
    FLOAT: {"type": "number"},
    LIST_STR: {"type": "array", "items": {"type": "string"}},
    MODEL: {"type": "string", "description": "The model, in the SysML v2 textual notation."},
}

Schema: TypeAlias = Mapping[str, "SchemaField"]


@dataclass(frozen=True)
class SchemaField:
    """`limit` is the tolerance of a Float, or the least F1 of a ListStr.

    `source` names the answer's written model that it reads, instead of a field of its own name.
    """

    type: str
    expected: tuple[str, ...] = ()
    limit: Fraction = Fraction()
    fold_case: bool = False
    expression: str | None = None
    source: str | None = None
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
    if kind == MODEL and (text := text.lower()) not in (PARSES, ACCEPTED):
        raise ValueError(f"a model is expected to be `{PARSES}` or `{ACCEPTED}`")
    return _normal_truth(text) if kind == BOOL else text


def _normal_option(option: str, value: object) -> str:
    text = _required_text(value)
    if option == "fold_case":
        return _normal_truth(text)
    if option == "in":
        if not text.isidentifier():
            raise ValueError("`in` must be the plain name of a field, such as model")
    elif option == "expression":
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
    if text.lower() not in TRUTHS:
        raise ValueError(f"{text!r} is neither true nor false")
    return str(TRUTHS[text.lower()]).lower()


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
            stated.get("in"),
        )

    return {name: one(stated) for name, stated in data.items()}


def leaves(schema: Schema) -> Iterator[tuple[str, SchemaField, Fraction]]:
    """Each non-Dict field, with its dotted name and its share of the score."""
    for name, schema_field in schema.items():
        if schema_field.type != DICT:
            yield name, schema_field, Fraction(1, len(schema))
        for below, leaf, share in leaves(schema_field.children):
            yield f"{name}.{below}", leaf, share / len(schema)


def answer_form(schema: Schema) -> dict[str, Any]:
    """The JSON schema of an answer. It holds no key: even an Enum's values are right answers."""

    def form(fields: Schema, more: Mapping[str, Any]) -> dict[str, Any]:
        own = {
            name: form(e.children, {})
            if e.type == DICT
            else _JSON_TYPES.get(e.type, {"type": "string"})
            for name, e in fields.items()
            if not e.source
        } | {**more}
        return {
            "type": "object",
            "properties": own,
            "required": [*own],
            "additionalProperties": False,
        }

    return form(schema, {e.source: _JSON_TYPES[MODEL] for _, e, _ in leaves(schema) if e.source})
