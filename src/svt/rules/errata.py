"""The errata as a document for a working group: each fault with its place, repair and grounds."""

import textwrap
from collections import Counter
from collections.abc import Iterator
from typing import Any

from svt.ocl.errata import KINDS, READINGS
from svt.ocl.metamodel import Body
from svt.ocl.oracle import Oracle
from svt.reports.escaping import fenced, inline
from svt.rules.cases import contested
from svt.specs.rules import catalogue
from svt.text import plural

_KERML = "KerML"
# These readings are about exports, and say nothing of the specifications.
_OURS = ("library", "absent")


def as_data(oracle: Oracle) -> dict[str, Any]:
    """Entries are in the order of the documents. An operation has its metaclass's clause."""
    rulebook, places = oracle.rulebook, {rule.name: rule for rule in catalogue()}
    metamodel = rulebook.metamodel
    of_class = {metamodel.rules[name].context: rule for name, rule in places.items()}

    def located(body: Body) -> dict[str, Any]:
        place = places.get(body.name) or of_class.get(body.context)
        return {
            "name": body.name,
            "specification": metamodel.classes[body.context].qualifiedName.partition(":")[0],
            "clause": place and place.clause,
            "page": places[body.name].page if body.name in places else None,
        }

    def in_order(entries: Iterator[dict[str, Any]]) -> list[dict[str, Any]]:
        return sorted(entries, key=_position)

    repaired = (rulebook.compiled(metamodel.bodies[name]) for name in rulebook.repairs)
    return {
        "documents": sorted({rule.document for rule in places.values()}),
        "errata": in_order(
            {
                **located(compiled.body),
                "printed": compiled.body.printed,
                "repaired": compiled.text,
                "repairs": [repair._asdict() for repair in rulebook.repairs[compiled.body.name]],
            }
            for compiled in repaired
        ),
        "conflicts": in_order(
            located(metamodel.rules[name]) | conflict for name, conflict in contested().items()
        ),
        "without_ocl": in_order(located(b) for b in metamodel.bodies.values() if not b.ocl),
        "readings": {name: text for name, text in READINGS.items() if name not in _OURS},
    }


def _position(entry: dict[str, Any]) -> tuple[object, ...]:
    clause = [int(number) for number in (entry["clause"] or "99").split(".")]
    return entry["specification"] != _KERML, clause, entry["name"]


def as_markdown(data: dict[str, Any]) -> str:
    return "\n\n".join(_blocks(data)) + "\n"


def _blocks(data: dict[str, Any]) -> Iterator[str]:
    errata, conflicts = data["errata"], data["conflicts"]
    kinds = Counter(repair["kind"] for entry in errata for repair in entry["repairs"])
    yield "# Errata to the OCL of KerML and SysML"
    yield (
        f"This proposes {plural(kinds.total(), 'repair')} to {len(errata)} rules and operations in"
        f" {' and '.join(data['documents'])}, and lists {plural(len(conflicts), 'rule')} on which a"
        " decision is needed. Each repair makes the OCL say what the prose says; none was made to"
        " agree with a tool. The list is model-written. Quoted OCL and prose are the OMG's."
    )
    rows = (f"| {kind} | {text} | {kinds[kind]} |" for kind, text in KINDS.items())
    yield "\n".join(["| Kind | Fault | Repairs |", "|---|---|---:|", *rows])
    changing = (e for e in errata if any(repair["kind"] == "meaning" for repair in e["repairs"]))
    names = ", ".join(f"`{entry['name']}`" for entry in changing)
    yield f"Repairs of the kind *meaning* change what a tool must do, so read these first: {names}."
    yield "## Decisions needed"
    yield "These rules conflict with other normative text, and their prose does not settle it."
    yield "\n".join(f"- {_title(entry)}. {inline(entry['reference'])}" for entry in conflicts)
    yield "## Repairs"
    for entry in errata:
        yield f"### {_title(entry)}"
        yield fenced(entry["printed"], "ocl")
        for repair in entry["repairs"]:
            yield f"**{repair['kind'].capitalize()}.** {inline(repair['note'])}".strip()
            yield fenced(f"- {repair['fragment']}\n+ {repair['replacement']}", "diff")
            yield f"> {inline(repair['support'])}"
        yield "It then reads:"
        yield fenced(
            textwrap.fill(entry["repaired"], 96, break_long_words=False, break_on_hyphens=False),
            "ocl",
        )
    yield "## Rules and operations with no OCL"
    yield "\n".join(f"- {_title(entry)}" for entry in data["without_ocl"])
    yield "## Readings"
    yield "The rules give the intended results only if OCL is read as follows."
    yield "\n".join(f"- {inline(text)}" for text in data["readings"].values())


def _title(entry: dict[str, Any]) -> str:
    page = f", page {entry['page']}" if entry["page"] else ""
    return f"`{entry['name']}` ({entry['specification']} {entry['clause'] or '8.3'}{page})"
