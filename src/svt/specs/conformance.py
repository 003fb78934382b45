"""The conformance classes of Clause 2 of KerML and SysML, and the clauses that each one covers."""

from typing import NamedTuple

from svt.specs.outline import lineage


class ConformanceClass(NamedTuple):
    id: str
    title: str
    mandatory: bool = False

    def __str__(self) -> str:
        return f"{self.title} (mandatory)" if self.mandatory else self.title


ABSTRACT_SYNTAX = ConformanceClass("abstract-syntax", "Abstract syntax", mandatory=True)
INTERCHANGE = ConformanceClass("model-interchange", "Model interchange", mandatory=True)
TEXTUAL = ConformanceClass("textual-notation", "Concrete syntax: textual notation")
GRAPHICAL = ConformanceClass("graphical-notation", "Concrete syntax: graphical notation")
SEMANTICS = ConformanceClass("semantics", "Semantics")
DOMAIN_LIBRARIES = ConformanceClass("domain-libraries", "Domain library support")
API = ConformanceClass("api", "API and services")
"""The API specification has points of its own, which reports/api_points.py counts."""
NO_CLASS = ConformanceClass("none", "No class")

CLASSES = (ABSTRACT_SYNTAX, INTERCHANGE, TEXTUAL, GRAPHICAL, SEMANTICS, DOMAIN_LIBRARIES)

_SHARED = {"8.2": TEXTUAL, "8.3": ABSTRACT_SYNTAX, "8.4": SEMANTICS}
_KERML = _SHARED | {"9": SEMANTICS, "10": INTERCHANGE}
_SYSML = _SHARED | {"8.2.3": GRAPHICAL, "9.2": SEMANTICS}
_SYSML |= {f"9.{number}": DOMAIN_LIBRARIES for number in range(3, 9)}
_BY_DOCUMENT = {"formal-2026-03-01": _KERML, "kerml-1-1-beta2": _KERML, "formal-2026-03-02": _SYSML}


def class_of_clause(document: str, clause: str) -> ConformanceClass:
    """The deepest clause of the table that holds this one decides."""
    table = _BY_DOCUMENT.get(document, {})
    holding = [number for number in lineage(clause) if number in table]
    return table[max(holding, key=len)] if holding else NO_CLASS
