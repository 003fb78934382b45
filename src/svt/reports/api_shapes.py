"""Faults in the shape of a server's stored replies, against JSON schemas that the user supplies.

They never change an outcome: Annex A asks for less than the schemas do.
"""

import functools
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from jsonschema import Draft202012Validator, FormatChecker, SchemaError, ValidationError, validators
from jsonschema.exceptions import best_match
from referencing import Registry

from svt.errors import Refusal
from svt.reports.api_points import api_cases
from svt.results.scope import Scope
from svt.results.sources import ColumnLabel
from svt.text import one_line, read_text
from svt_adapters.protocol import Exchanged, HttpExchange
from svt_adapters.rest.calls import items_at
from svt_adapters.rest.transcript import UNKNOWN_ROUTE

_TYPE_OF_ROUTE = {
    "projects": "Project",
    "branches": "Branch",
    "commits": "Commit",
    "changes": "DataVersion",
    "queries": "Query",
}


class ShapeFault(NamedTuple):
    """`records` counts the distinct records of that type that have it."""

    type: str
    fault: str
    records: int


class ShapeResults(NamedTuple):
    checked: int
    faults: list[ShapeFault]
    unchecked: dict[str, str]
    """Why, for each type whose records could not be checked."""


class ApiSchemas:
    """The definitions in the files' `$defs`, by name.

    The published files refer to each other by ids that they do not have, so a reference is
    resolved by its last segment. Nothing is ever fetched.
    """

    def __init__(self, files: Sequence[Path]) -> None:
        self._definitions = {name: e for file in files for name, e in _definitions(file).items()}
        self._schema = functools.cache(self._checked)
        self._validator = validators.extend(Draft202012Validator, {"$ref": self._follow})

    def faults(self, type_: str, record: Any) -> set[str]:
        """Raises LookupError, with the name of a schema that is missing."""
        validator = self._validator(
            {"$ref": type_}, registry=Registry(), format_checker=FormatChecker()
        )
        return {_in_words(error) for error in validator.iter_errors(record)}

    def _follow(self, validator: Any, reference: str, record: Any, _: Any) -> Iterator[Any]:
        name = reference.rpartition("/")[2]
        # Trying each of the 182 metaclasses would be slow, and would not say which one is meant.
        if name.removesuffix("Request") in ("Data", "Element") and (
            types := items_at(record, "@type")
        ):
            name = str(types[0]) + ("Request" if name.endswith("Request") else "")
        yield from validator.descend(record, self._schema(name))

    def _checked(self, name: str) -> Any:
        """A metaclass's schema is any of its own form, which comes first, and its subclasses'."""
        schema = self._definitions[name]
        try:
            Draft202012Validator.check_schema(schema)
        except SchemaError as error:
            raise Refusal(f"{name} is not a valid schema: {error.message[:200]}") from None
        own = next(iter(schema.get("anyOf", ())), None)
        return own if items_at(own, "properties", "@type", "const") else schema


def _definitions(file: Path) -> dict[str, Any]:
    try:
        definitions = json.loads(read_text(file, 50, "the schema"))["$defs"]
        return {name: {k: v for k, v in e.items() if k != "$id"} for name, e in definitions.items()}
    except (ValueError, RecursionError) as error:
        raise Refusal(f"{file} is not JSON: {error}") from None
    except (LookupError, TypeError, AttributeError):
        raise Refusal(f"{file} has no schemas under $defs", "give the API's Schema.json") from None


def _in_words(error: ValidationError) -> str:
    """Without the value, so that the same fault in many records is one."""
    place = ".".join(part for part in error.absolute_path if isinstance(part, str))
    record, rule = error.instance, error.validator_value
    if error.validator == "required" and isinstance(rule, list):
        lacking = [name for name in rule if name not in record]
        words = f"lacks {', '.join(lacking[:4])}" + (
            f" and {len(lacking) - 4} more" if len(lacking) > 4 else ""
        )
    elif error.validator == "additionalProperties" and isinstance(error.schema, dict):
        unknown = sorted({*record} - {*error.schema.get("properties", ())})
        words = f"has the unknown {', '.join(unknown)}"
    elif error.validator in ("type", "format", "const"):
        words = f"is not of the {error.validator} {rule}"
    elif (
        error.context
        and (closest := best_match(error.context)).absolute_path != error.absolute_path
    ):
        return _in_words(closest)
    else:
        words = f"breaks its {error.validator}"
    return one_line(f"{place} {words}".strip())[:300]


def _records(exchange: HttpExchange) -> Iterator[tuple[str, Any]]:
    """Each with the type that it must have, or for an element the one that it says it has."""
    try:
        body = json.loads(exchange.body)
    except (ValueError, RecursionError):
        return
    if 200 <= exchange.status < 300:
        route = exchange.path.partition("?")[0].split("/")[1::2][-1]
        for record in items_at(body):
            yield (
                _TYPE_OF_ROUTE.get(route) or str(next(iter(items_at(record, "@type")), "Element")),
                record,
            )
    elif exchange.status >= 400 and exchange.call != UNKNOWN_ROUTE:
        yield "Error", body


def shape_results(scope: Scope, label: ColumnLabel, schemas: ApiSchemas) -> ShapeResults:
    observed = (
        step.observation
        for case in api_cases(scope)
        for result in scope.results(case.key)
        if result.column == label.column and result.digest == case.digest
        for step in scope.source.steps(result)
    )
    exchanges = (e for each in observed if isinstance(each, Exchanged) for e in each.exchanges)
    records = {
        (type_, json.dumps(record)): record for e in exchanges for type_, record in _records(e)
    }
    checked, faults, unchecked = 0, Counter[tuple[str, str]](), {}
    for (type_, _), record in records.items():
        try:
            faults.update((type_, fault) for fault in schemas.faults(type_, record))
            checked += 1
        except LookupError as missing:
            unchecked[one_line(type_)[:80]] = f"no schema is named {one_line(missing.args[0])[:80]}"
    return ShapeResults(
        checked, [ShapeFault(*key, n) for key, n in sorted(faults.items())], unchecked
    )
