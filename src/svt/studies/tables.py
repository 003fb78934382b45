"""The tables of the data set: their columns and schema, and the check before they are written."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from svt.ledger.faults import Fault
from svt.records import answer_schema
from svt.records.claims import MODEL_QUERY

Row: TypeAlias = dict[str, Any]
CASES, RESULTS, DEFECTS = "cases", "results", "defects"


class DataField(NamedTuple):
    """`type` is a Python type, or the columns of the objects in a list."""

    type: "type | Mapping[str, DataField]"
    meaning: str
    optional: bool = False


COLUMNS: dict[str, dict[str, DataField]] = {
    CASES: {
        "id": DataField(str, "The case's id."),
        "digest": DataField(str, "The SHA-256 of all that a reviewer judges."),
        "status": DataField(str, "confirmed if a person confirmed this very claim."),
        "contested": DataField(bool, "Whether the claim is contested, and to be counted apart."),
        "advisory": DataField(bool, "Whether the claim is advisory, and to be counted apart."),
        "method": DataField(str, "How it is tested."),
        "category": DataField(str, "A word to group it by.", True),
        "description": DataField(str, "The question, or what must happen."),
        "inputs": DataField(str, "What the method takes besides the files, as a JSON object."),
        "answer_key": DataField(str, "What is expected, as a JSON object."),
        "files": DataField(
            {
                "name": DataField(str, "Its name."),
                "twin": DataField(bool, "Whether it belongs to the valid twin."),
                "sha256": DataField(str, "The digest of its bytes."),
                "text": DataField(str, "Its text; if null, its bytes are in files/SHA256.", True),
            },
            "The model.",
        ),
        "citations": DataField(str, "Document, section, page and quote of each, as a JSON array."),
        "model_written": DataField(bool, "Whether a language model wrote it."),
        "origin": DataField(str, "Where it comes from.", True),
        "licence": DataField(str, "The licence that it came with.", True),
    },
    RESULTS: {
        "id": DataField(str, "Unique in this table."),
        "case": DataField(str, "The id of its case."),
        "contested": DataField(bool, "Whether the claim is contested, and to be counted apart."),
        "advisory": DataField(bool, "Whether the claim is advisory, and to be counted apart."),
        "imported": DataField(bool, "Whether the answer was made elsewhere, or svt ran the tool."),
        "condition": DataField(str, "The tool's version and options, or the condition's id."),
        "pin": DataField(str, "The tool's commit, or the condition's subject and tools."),
        "repetition": DataField(int, "Of an imported answer. A tool's repeats make one row.", True),
        "outcome": DataField(str, "A tool's EARL outcome.", True),
        "score": DataField(float, "From 0 to 1. Null is missing data, and never 0.", True),
        "answer": DataField(str, "What it answered; if imported, as a JSON object.", True),
        "error": DataField(str, "Why there is no score.", True),
        "snapshot": DataField(
            str, "Of a produced answer: the model, as its provider named it.", True
        ),
        "turns": DataField(int, "Its requests to the model.", True),
        "tool_calls": DataField(int, "Its calls to tools.", True),
        "input_tokens": DataField(int, "The tokens that it sent.", True),
        "output_tokens": DataField(int, "The tokens that it received.", True),
        "milliseconds": DataField(int, "How long it took.", True),
    },
    DEFECTS: {
        "id": DataField(str, "Unique in this table."),
        "case": DataField(str, "The case that it concerns.", True),
        "kind": DataField(str, "What sort of defect it is."),
        "detail": DataField(str, "What is known of it."),
    },
}
_JSON_TYPES = {str: "string", bool: "boolean", int: "integer", float: "number"}


def json_schema(columns: Mapping[str, DataField]) -> dict[str, Any]:
    def one(column: DataField) -> dict[str, Any]:
        if not isinstance(column.type, type):
            return {"type": "array", "items": json_schema(column.type)}
        name = _JSON_TYPES[column.type]
        return {"type": [name, "null"] if column.optional else name}

    return {
        "type": "object",
        "properties": {name: one(c) | {"description": c.meaning} for name, c in columns.items()},
        "required": list(columns),
        "additionalProperties": False,
    }


def faults_in(tables: Mapping[str, Sequence[Row]]) -> Iterator[Fault]:
    for table, rows in tables.items():
        seen: dict[str, object] = {}
        ids = Counter(str(row.get("id")).casefold() for row in rows)
        for id_ in (id_ for id_, count in ids.items() if count > 1):
            yield Fault("CollidingIdRule", f"{table}/{id_}", f"{ids[id_]} rows have this id")
        for row in rows:
            place = f"{table}/{row.get('id')}"
            for problem in _mistyped(COLUMNS[table], row):
                yield Fault("ColumnTypeRule", place, problem)
            if table == CASES and not _has_key(row):
                yield Fault("EmptyAnswerKeyRule", place, "its answer key is empty, or part of it")
            # Two cases with one digest are one question, however they are filed.
            content = row.get("digest") if table == CASES else row | {"id": None}
            if (text := json.dumps(content, sort_keys=True)) in seen:
                yield Fault("DuplicateRowRule", place, f"it repeats the row {seen[text]}")
            seen.setdefault(text, row.get("id"))


def _mistyped(columns: Mapping[str, DataField], row: Row) -> Iterator[str]:
    for name in sorted(row.keys() ^ columns.keys()):
        yield f"the column {name} is not in both the row and the schema"
    for name, column in columns.items():
        value, wanted = row.get(name), column.type
        if name not in row or (value is None and column.optional):
            continue
        if isinstance(wanted, type):
            if type(value) is not wanted:
                yield f"the column {name} holds {wanted.__name__}, and this is {value!r}"
        elif isinstance(value, list) and all(isinstance(item, dict) for item in value):
            yield from (problem for item in value for problem in _mistyped(wanted, item))
        else:
            yield f"the column {name} holds lists of objects, and this is {value!r}"


def _has_key(case: Row) -> bool:
    try:
        key = json.loads(case["answer_key"])
        if case["method"] == MODEL_QUERY:
            return bool(answer_schema.parse(json.dumps(key["answer_schema"])))
        return bool(key.get("expected", "").strip()) or any(
            map(key.get, ("resolves", "facts", "expectation"))
        )
    except (ValueError, KeyError, TypeError, AttributeError):
        return False
