"""What both routes to the toolkit share: which requests are sent, and how names are read."""

from collections.abc import Mapping

from svt_adapters.model import names
from svt_adapters.protocol import CONVERT, Abilities, Inconclusive, Relation, Request, Unsupported

METACLASSES: Mapping[Relation, tuple[str, ...]] = {
    Relation.REDEFINITION: ("Redefinition",),
    Relation.SUBSETTING: ("Subsetting",),
    Relation.TYPING: ("FeatureTyping", "ConjugatedPortTyping"),
    Relation.SPECIALIZATION: ("Subclassification", "Specialization"),
}

TOO_DEEP = "nesting is too deep"
"""The parser's own limit. It counts as a rejection with no phase: the model may be valid."""


class Unsettled(Exception):
    """The output does not settle the question. The message says why."""


def why_not_sent(request: Request, abilities: Abilities) -> Unsupported | Inconclusive | None:
    """None if the toolkit can be sent this request."""
    if request.method not in abilities.methods:
        return Unsupported(f"this route to the toolkit does not offer {request.method}")
    if request.method == CONVERT and request.export not in abilities.exports:
        return Unsupported("the toolkit's wheel writes only JSON")
    if request.method == CONVERT and any(name.endswith(".json") for name in request.files):
        return Unsupported("the toolkit's wheel has no way to hand JSON to the toolkit")
    if any(name.endswith((".json", ".kpar")) for name in request.files):
        return Unsupported("this route to the toolkit reads no JSON and no .kpar archive")
    if not request.files:
        return Inconclusive("there is no file to read")
    for name in request.files:
        if not name.endswith((".sysml", ".kerml")):
            return Inconclusive(f"the toolkit reads .sysml and .kerml files, not {name!r}")
    try:
        for lookup in request.lookups:
            subject_of(lookup.subject)
    except ValueError as error:
        return Inconclusive(str(error))
    return None


def subject_of(text: str) -> tuple[tuple[str, ...], int | None]:
    """The segments of a subject's name, and its N if it is `Owner::@N`. Raises ValueError."""
    owner, position = names.positional(text) or (text, None)
    return names.split(owner), position


def unnamed(kind: str) -> str:
    """A target that has no qualified name. The lone colon keeps it from ever being one."""
    return f"unnamed: {kind}"
