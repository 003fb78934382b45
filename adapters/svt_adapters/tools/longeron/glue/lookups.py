"""Resolving references, which the model keeps as text, as the tool's validator and exporter do."""

import longeron

from svt_adapters.model import names
from svt_adapters.protocol import Inconclusive, Lookup, Relation, Request, Unsupported
from svt_adapters.tools.longeron.glue.elements import NotAsked, find, is_usage, qualified_name
from svt_adapters.wire import Json

_FIELDS = {
    Relation.REDEFINITION: "redefines",
    Relation.SUBSETTING: "subsets",
    Relation.TYPING: "types",
    Relation.SPECIALIZATION: "supers",
}
_REFERRING = ("event", "frame", "include", "render", "satisfy", "verify")


def look_up(interpreter: longeron.Interpreter, request: Request) -> Json:
    return {"targets": [_targets(interpreter, lookup) for lookup in request.lookups]}


def _targets(interpreter: longeron.Interpreter, lookup: Lookup) -> list[str] | None:
    name, position = names.positional(lookup.subject) or (lookup.subject, None)
    if not (lineage := find(interpreter, name)):
        return None
    element = lineage[-1]
    if not isinstance(element, longeron.Definition | longeron.Usage | longeron.Package):
        raise NotAsked(Unsupported(f"the tool keeps no such relationships of {name}"))
    if position is not None:
        written = [(m, text) for m in element.members if is_usage(m) for text in m.redefines]
        return [_target(interpreter, *written[position])] if position < len(written) else None
    references = getattr(element, _FIELDS[lookup.relation], [])
    if references and lookup.relation is Relation.SUBSETTING and _may_refer(element):
        raise NotAsked(Inconclusive(f"the tool does not tell what {name} subsets or references"))
    return [_target(interpreter, element, text) for text in references]


def _may_refer(usage: longeron.Usage) -> bool:
    """The tool lists the feature that such a usage references among those that it subsets."""
    return bool(
        usage.kind in _REFERRING or usage.is_exhibit or usage.is_variant or usage.constraint_kind
    )


def _target(interpreter: longeron.Interpreter, element: longeron.Element, text: str) -> str:
    if "." in text:
        raise NotAsked(Inconclusive(f"the tool has no element for the feature chain {text}"))
    if name := qualified_name(interpreter.resolver.resolve(text.lstrip("~"), element.owner)):
        return name
    raise NotAsked(Inconclusive(f"the target of {text} has no qualified name"))
