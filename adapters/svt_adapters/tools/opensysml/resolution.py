"""Finding the targets of an element's explicit relationships, by reflection in the kernel.

The JSON export would serve too, but it leaves library targets unnamed and refuses some KerML.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from svt_adapters.model import names
from svt_adapters.protocol import Lookup, Observation, Relation, Request, Resolved
from svt_adapters.tools.opensysml import notation, reflection
from svt_adapters.tools.opensysml.loading import load_valid
from svt_adapters.tools.opensysml.reflection import ReflectedElement, elements, meta
from svt_adapters.tools.opensysml.transcript import Conversation, Kernel, inconclusive, unreadable

_RELATIONS: Mapping[str, Relation] = {
    "Redefinition": Relation.REDEFINITION,
    "Subsetting": Relation.SUBSETTING,
    "FeatureTyping": Relation.TYPING,
    "ConjugatedPortTyping": Relation.TYPING,
    "Specialization": Relation.SPECIALIZATION,
    "Subclassification": Relation.SPECIALIZATION,
}
_FEATURES = ".ownedMember.?{in f; f istype $::KerML::Feature}"
_ROOT = re.compile(r"([a-z ]+?) (?:<anonymous>|<(.+)>|('.*'|\S+))")
_DEEPEST = 50


@dataclass(frozen=True)
class _Standalone:
    """A KerML relationship that is declared apart from its source."""

    expression: str
    kind: str
    source: ReflectedElement


def resolve(kernel: Kernel, request: Request) -> Observation:
    loaded = load_valid(kernel, request)
    has_kerml = any(name.endswith(".kerml") for name in request.files)
    standalone = _standalone(kernel, loaded.roots) if has_kerml else []
    return Resolved(tuple(_targets(kernel, lookup, standalone) for lookup in request.lookups))


def _targets(
    kernel: Conversation, lookup: Lookup, standalone: Sequence[_Standalone]
) -> tuple[str, ...] | None:
    owner, position = names.positional(lookup.subject) or (lookup.subject, None)
    (subject,) = reflection.locate(kernel, reflection.subject_segments(owner))
    if subject is None:
        return None
    if position is None:
        owned = f"{subject.meta('Type')}.ownedSpecialization"
    else:
        features = f"{subject.meta('Type')}.ownedFeature"
        if subject.element.is_package:
            features = subject.meta("Namespace") + _FEATURES
        owned = f"{features}.ownedRedefinition#({position + 1})"
        if lookup.relation is not Relation.REDEFINITION:
            owned += ".specific.ownedSpecialization"
    (listed,) = kernel.say(subject.ask(owned))
    if listed.error.startswith("evaluation failed: index out of range"):
        return None

    relationships = [
        (f"{owned}#({number})", element.kind) for number, element in enumerate(elements(listed), 1)
    ]
    if position is None:
        relationships += [(r.expression, r.kind) for r in standalone if r.source == subject.element]
    wanted = [path for path, kind in relationships if _RELATIONS.get(kind) is lookup.relation]
    return _named(kernel, [subject.ask(f"{path}.general") for path in wanted])


def _named(kernel: Conversation, commands: Sequence[str]) -> tuple[str, ...]:
    """The qualified name of the target that each command asks for.

    The tool's spelling skips an owner that has no name, and does not quote a name that holds `::`.
    It is trusted only if it agrees with the target's chain of owners.
    """
    paths, checks = [], []
    for reply in kernel.say(*commands):
        if not (target := reflection.element(reply)):
            raise unreadable(reply)
        paths.append(target.printed.split("::"))
        owners = ", ".join("t" + ".owner" * n for n in range(1, len(paths[-1]) + 1))
        checks.append(f"{reply.command}.{{in t; ({owners})}}")
    for reply, path in zip(kernel.say(*checks), paths, strict=True):
        prefixes = ["::".join(path[:length]) for length in range(len(path) - 1, 0, -1)]
        if "<unnamed>" in path or "" in path or [e.printed for e in elements(reply)] != prefixes:
            raise inconclusive(f"the target {'::'.join(path)} has no qualified name to compare")
    return tuple(names.join(map(notation.unescaped, path)) for path in paths)


def _standalone(kernel: Conversation, roots: Sequence[str]) -> list[_Standalone]:
    """No element lists these as its own, so every namespace is searched, level by level."""
    spaces = []
    for root in roots:
        if root.startswith(("import ", "alias ", "comment", "doc")):
            continue
        match = _ROOT.fullmatch(root)
        if not match or not (name := match[2] or match[3]) or match[1] == "specialization":
            raise inconclusive(f"the top-level {root} cannot be searched for relationships")
        spaces.append(meta(reflection.from_root(reflection.subject_segments(name)), "Namespace"))
    level = f"({', '.join(spaces)})"
    places: list[tuple[str, str]] = []
    for _ in range(_DEEPEST if spaces else 0):
        level += ".ownedMember"
        members = elements(kernel.say(f"%eval {level}")[0])
        places += [
            (f"{level}#({number})", element.kind)
            for number, element in enumerate(members, 1)
            if element.kind in _RELATIONS
        ]
        if not members:
            break
        if not all(element.is_namespace for element in members):
            level += ".?{in n; n istype $::KerML::Namespace}"
    relationships = []
    replies = kernel.say(*(f"%eval {expression}.specific" for expression, _ in places))
    for (expression, kind), reply in zip(places, replies, strict=True):
        if not (source := reflection.element(reply)):
            raise unreadable(reply)
        relationships.append(_Standalone(expression, kind, source))
    return relationships
