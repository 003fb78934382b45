"""Records to and from canonical Turtle.

The writer is ours because rdflib's alters values. Since it writes one value a line, in one
order, the reader can be a strict and quick inverse of it; `verify` has a real parser read the
same bytes.
"""

import functools
import re
import sys
from collections.abc import Callable, Iterable, Mapping
from json.decoder import scanstring  # type: ignore[attr-defined]
from typing import Any

from svt.ledger.terms import DATATYPES, reference, written
from svt.records.base import ID_NAMESPACE, NAME_DIGITS, Field, Form, Key, Record
from svt.records.kinds import KINDS

_NEXT_PREDICATE, _NEXT_OBJECT = " ;\n    ", ",\n        "
_SHORT_LINE = 300
# Enough for one run of each case in a large suite, after which the lines about a case recur.
_CACHED_LINES = 2**14
_LINK = re.compile(rf"svtid:([a-z0-9][a-z0-9-]*)|<{re.escape(ID_NAMESPACE)}([^\x00-\x20<>\\]+)>")


def block(subject: str, statements: Mapping[str, Iterable[str]]) -> str:
    """The Turtle block for one subject, from terms that are already serialised. `a` sorts first."""
    lines = (
        f"{predicate} {_NEXT_OBJECT.join(sorted(set(statements[predicate])))}"
        for predicate in sorted(statements, key=lambda predicate: (predicate != "a", predicate))
    )
    return f"{subject}\n    {_NEXT_PREDICATE.join(lines)} ."


def statements_of(record: Record) -> dict[str, list[str]]:
    stated = {f.predicate: [written(f.form, v) for v in values] for f, values in record.stated()}
    return {"a": [record.TYPE], **stated}


def write(record: Record) -> str:
    return block(reference(record.key), statements_of(record))


def read(text: str) -> Record:
    """The record in one block. Raises ValueError unless its key follows from its content."""
    first, *lines = text.removesuffix(" .").split(_NEXT_PREDICATE)
    subject, _, rdf_type = first.partition("\n    a ")
    if rdf_type not in KINDS or not text.endswith(" ."):
        raise ValueError(f"{first[:100]!r} starts no record of a known type")
    record = _reader_of(rdf_type).record(subject, lines)
    if subject != f"svtid:{record.key}" and subject != f"<{record.iri}>":
        raise ValueError(f"{subject} is not the name that its content gives it")
    return record


class _KindReader:
    """Reads one kind of record. Most short lines recur, so each is decoded and hashed once."""

    def __init__(self, kind: type[Record]) -> None:
        self._kind = kind
        self._fields = {field.predicate: (field, _reader(field)) for field in kind.FIELDS}
        self._required = {field.name for field in kind.FIELDS if field.required}
        self._hashed_defaults = {f.name: f.hashed(getattr(kind, f.name, None)) for f in kind.FIELDS}
        self._short_statement = functools.lru_cache(maxsize=_CACHED_LINES)(self._statement)

    def record(self, subject: str, lines: Iterable[str]) -> Record:
        kind = self._kind
        record = kind.__new__(kind)
        values, hashed = vars(record), self._hashed_defaults.copy()
        short, long = self._short_statement, self._statement
        for line in lines:
            name, value, hashed[name] = short(line) if len(line) < _SHORT_LINE else long(line)
            if value is None or name in values:
                flaw = "has a malformed" if name else "may not have"
                flaw = "may not have a second" if name in values else flaw
                raise ValueError(f"{subject} {flaw} {line.partition(' ')[0]}")
            values[name] = value
        if not values.keys() >= self._required:
            missing = self._required.difference(values)
            raise ValueError(f"{subject} lacks its {', '.join(sorted(missing))}")
        if kind.local_name is Record.local_name:
            # This is what `record.key` would work out, from the fields that are already hashed.
            values["key"] = f"{kind.KIND}-{kind.digest_of(hashed.values())[:NAME_DIGITS]}"
        return record

    def _statement(self, line: str) -> tuple[str, Any, str]:
        """A field's name, its value and its hashed text, as far as the line gives them."""
        predicate, _, objects = line.partition(" ")
        if predicate not in self._fields:
            return "", None, ""
        field, reader = self._fields[predicate]
        try:
            value = reader(objects)
        except ValueError:
            return field.name, None, ""
        return field.name, value, field.hashed(value)


@functools.cache
def _reader_of(rdf_type: str) -> _KindReader:
    return _KindReader(KINDS[rdf_type])


def _reader(field: Field) -> Callable[[str], Any]:
    one = _ONE[field.form]
    if field.many:
        return lambda objects: tuple(sorted(set(map(one, objects.split(_NEXT_OBJECT)))))
    return one


def _link(text: str) -> Key:
    if not (match := _LINK.fullmatch(text)):
        raise ValueError(text)
    return sys.intern(match[1] or match[2])


def _literal(form: Form) -> Callable[[str], str]:
    datatype = DATATYPES[form]

    def read_literal(text: str) -> str:
        value, end = scanstring(text, 1)
        if text[0] != '"' or text[end:] != datatype:
            raise ValueError(text)
        return str(value)

    return read_literal


def _matching(pattern: str, convert: Callable[[str], Any]) -> Callable[[str], Any]:
    def read_match(text: str) -> Any:
        if not (match := re.fullmatch(pattern, text)):
            raise ValueError(text)
        return convert(match[1])

    return read_match


_ONE: dict[Form, Callable[[str], Any]] = {
    Form.LINK: _link,
    Form.INTEGER: _matching(r'"(0|-?[1-9][0-9]{0,18})"\^\^xsd:integer', int),
    Form.FLAG: _matching(r'"(true)"\^\^xsd:boolean', bool),
    Form.EARL: _matching(r"earl:([A-Za-z]+)", str),
    **{form: _literal(form) for form in (Form.TEXT, Form.TIME, Form.URL)},
}
