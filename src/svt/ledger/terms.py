"""The namespaces, and the canonical Turtle form of RDF terms."""

import functools
import json
import re
from typing import TYPE_CHECKING

from svt.errors import Refusal
from svt.records.base import ID_NAMESPACE, Form, Key

if TYPE_CHECKING:
    import pyoxigraph

NAMESPACES = {
    "earl": "http://www.w3.org/ns/earl#",
    "prov": "http://www.w3.org/ns/prov#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "svt": "https://w3id.org/sysmlv2-testing#",
    "svtid": ID_NAMESPACE,
    "svtx": "urn:svt:ledger#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
}
PREFIXES = "".join(f"@prefix {name}: <{iri}> .\n" for name, iri in NAMESPACES.items())
RDF_TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"
DATATYPES = {
    Form.TEXT: "",
    Form.TIME: "^^xsd:dateTime",
    Form.URL: "^^xsd:anyURI",
    Form.INTEGER: "^^xsd:integer",
    Form.FLAG: "^^xsd:boolean",
}

_as_json = json.JSONEncoder(ensure_ascii=False).encode
_PLAIN_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9-]*")
# JSON leaves these raw, but editors and terminals would act on them.
_ALSO_ESCAPED = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufeff\ufffe\uffff\ud800-\udfff]")


def quoted(text: str) -> str:
    """A string on one line. JSON's escapes are all Turtle's too."""
    return _ALSO_ESCAPED.sub(_escape, _as_json(text))


def _escape(match: re.Match[str]) -> str:
    if "\ud800" <= match[0] <= "\udfff":
        raise Refusal(f"the text {match.string[:60]} is not valid Unicode", "retype it as UTF-8")
    return f"\\u{ord(match[0]):04x}"


@functools.lru_cache(maxsize=4096)
def reference(key: Key) -> str:
    return f"svtid:{key}" if _PLAIN_NAME.fullmatch(key) else f"<{ID_NAMESPACE}{key}>"


def written(form: Form, value: object) -> str:
    match form:
        case Form.LINK:
            return reference(str(value))
        case Form.EARL:
            return f"earl:{value}"
        case Form.FLAG:
            return '"true"' + DATATYPES[form]
    return quoted(str(value)) + DATATYPES[form]


@functools.lru_cache(maxsize=1024)
def compact(iri: str) -> str:
    for name, namespace in NAMESPACES.items():
        if iri.startswith(namespace) and _PLAIN_NAME.fullmatch(iri, len(namespace)):
            return f"{name}:{iri[len(namespace) :]}"
    return f"<{iri}>"


def parsed(turtle: str | bytes) -> "list[pyoxigraph.Quad]":
    """Any Turtle, with every lexical form kept. Raises SyntaxError."""
    import pyoxigraph

    return list(pyoxigraph.parse(turtle, pyoxigraph.RdfFormat.TURTLE))
