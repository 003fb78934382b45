"""A model as a set of facts, which do not depend on ids, on order or on implied elements."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from svt.errors import Errors, Refusal
from svt.methods.cycle import metamodel
from svt.methods.cycle.outline import OutlineNode, OutlineReference, Phrase
from svt.methods.cycle.reading import outline
from svt_adapters.model import library, names
from svt_adapters.model.elements import Element, Tree, Unreadable, ids, text

GLOBAL = "$"
_FACT = re.compile(r"((?:'(?:[^'\\]|\\.)*'|[^\s'])+)\s+(\S+)\s+(\S.*)")


class Fact(NamedTuple):
    subject: str
    aspect: str
    value: str

    def __str__(self) -> str:
        return " ".join(self)

    @classmethod
    def parse(cls, line: str) -> "Fact":
        """Raises ValueError."""
        match = _FACT.fullmatch(line.strip())
        if not match or not line.strip().isprintable():
            raise ValueError("it is not SUBJECT ASPECT VALUE on one line")
        if not metamodel.is_aspect(match[2]):
            raise ValueError(f"{match[2]!r} is not an aspect")
        return cls(*match.groups())


@dataclass(frozen=True)
class Facts:
    """`lineage` gives each subject's owner and metaclass."""

    all: frozenset[Fact] = frozenset()
    lineage: Mapping[str, tuple[str, str]] = field(default_factory=dict)

    def lacking(self, required: Iterable[str]) -> dict[Fact, str]:
        """Each required fact that is not here, with words that say what is here instead."""
        missing = {}
        for fact in map(Fact.parse, required):
            if fact not in self.all:
                others = sorted(other.value for other in self.all if other[:2] == fact[:2])
                missing[fact] = str(fact) + (f" (it has {', '.join(others)})" if others else "")
        return missing


def normal_facts(lines: Iterable[str]) -> tuple[str, ...]:
    """A case's facts in their normal form. Raises `Refusal`."""
    facts = set()
    with Errors() as errors:
        for number, line in enumerate(lines):
            try:
                facts.add(str(Fact.parse(line)))
            except ValueError as error:
                aspects = ", ".join(metamodel.aspects())
                hint = f"one looks like: Fleet::tug typing Fleet::Tug\naspects: {aspects}"
                errors.add(Refusal(f"{line!r} is not a fact: {error}", hint).at("facts", number))
    return tuple(sorted(facts))


def extract(elements: list[Element], glossary: library.Glossary | None = None) -> Facts:
    """Facts are comparable only under one glossary. Raises `Unreadable`."""
    try:
        tree = Tree(elements)
        return _Namer(tree, outline(tree), glossary or library.glossary([elements])).facts()
    except RecursionError:
        raise Unreadable("it is nested too deeply, or a feature chain holds itself") from None


class _Namer:
    """Names an unnamed element after its kind and what it refers to. Siblings that get the same
    name are told apart by a hash of their facts; identical siblings share a name."""

    def __init__(self, tree: Tree, top: OutlineNode, glossary: library.Glossary) -> None:
        self._tree = tree
        self._top = top
        self._glossary = glossary
        self._names: dict[str, str] = {"": GLOBAL}
        self._hashes: dict[OutlineNode, str] = {}
        self._placeholders: set[OutlineNode] = set()

    def facts(self) -> Facts:
        self._find_placeholders(self._top)
        self._name(self._top)
        self._hash(self._top)
        self._name(self._top)
        nodes = list(self._nodes(self._top))
        facts = {fact for node in (self._top, *nodes) for fact in self._facts(node)}
        name_counts = Counter(map(self._name_of, nodes))
        facts |= {
            Fact(name, "count", str(count)) for name, count in name_counts.items() if count > 1
        }
        lineage = {self._name_of(e): (self._name_of(e.owner or e), e.kind) for e in nodes}
        return Facts(frozenset(facts), lineage)

    def _find_placeholders(self, node: OutlineNode) -> bool:
        below = [self._find_placeholders(child) for child in node.children]
        has_content = _declared(node.element) or any(
            aspect != "flag" for aspect, _ in node.statements
        )
        if node.kind in metamodel.PLACEHOLDERS and not has_content and all(below):
            self._placeholders.add(node)
        return node in self._placeholders

    def _children(self, node: OutlineNode) -> list[OutlineNode]:
        return [child for child in node.children if child not in self._placeholders]

    def _nodes(self, node: OutlineNode) -> Iterator[OutlineNode]:
        for child in self._children(node):
            yield child
            yield from self._nodes(child)

    def _name_of(self, node: OutlineNode) -> str:
        return self._names[node.element["@id"]]

    def _name(self, node: OutlineNode) -> None:
        labels = {child: self._label(child) for child in node.children}
        alike = Counter(labels[child] for child in self._children(node))
        prefix = f"{self._name_of(node)}::" if node.owner else ""
        for child, label in labels.items():
            tied = alike[label] > 1 and child in self._hashes
            suffix = f"#{self._hashes[child][:6]}" if tied else ""
            self._names[child.element["@id"]] = prefix + label + suffix
            self._name(child)

    def _label(self, node: OutlineNode) -> str:
        if name := _declared(node.element):
            return name
        if node.kind == "ConjugatedPortDefinition" and node.owner:
            return names.join([f"~{text(node.owner.element, 'declaredName')}"])
        if node.position:
            return f"@{node.position}"
        marks = [self._last_word(mark) for mark in node.marks]
        ordered = marks if node.kind in metamodel.CONNECTORS else sorted(marks)
        role = node.membership.partition(" ")[2]
        inside = ",".join(filter(None, [role and names.join([role]), *ordered]))
        kind = names.join([node.kind])
        return f"@{kind}({inside})" if inside else f"@{kind}"

    def _last_word(self, phrase: Phrase) -> str:
        """Uses only declared names, so that no generated name depends on another."""
        id_ = next((part.id for part in reversed(phrase) if isinstance(part, OutlineReference)), "")
        element = self._tree.by_id.get(id_)
        if known := self._glossary.get(id_):
            return names.join(names.split(known)[-1:])
        return (element and _declared(element)) or ""

    def _hash(self, node: OutlineNode) -> str:
        below = sorted(self._hash(child) for child in self._children(node))
        content = repr((sorted(set(self._facts(node))), below))
        self._hashes[node] = hashlib.sha256(content.encode(errors="replace")).hexdigest()
        return self._hashes[node]

    def _facts(self, node: OutlineNode) -> Iterator[Fact]:
        name = self._name_of(node)
        if node.owner:
            yield Fact(name, "kind", node.kind)
            yield Fact(name, "owner", f"{self._name_of(node.owner)} by {node.membership}")
        for aspect, phrase in node.statements:
            words = (
                self._name_for_id(e.id) if isinstance(e, OutlineReference) else e for e in phrase
            )
            yield Fact(name, aspect, "".join(words))

    def _name_for_id(self, id_: str) -> str:
        if name := self._names.get(id_) or self._glossary.get(id_):
            return name
        element = self._tree.by_id.get(id_)
        is_stub = element is None or element.get("isLibraryElement") is True
        if is_stub and library.uuid_version(id_) == 5:
            return f"<{id_.lower()}>"
        if element is None:
            return "(missing)"
        if member := ids(element, "memberElement", "ownedMemberElement", "ownedRelatedElement"):
            return self._name_for_id(member[0])
        if is_stub and (qualified := text(element, "qualifiedName")):
            return names.canonical(qualified)
        return f"(some {element['@type']})"


def _declared(element: Element) -> str | None:
    name = text(element, "declaredName") or text(element, "declaredShortName")
    return names.join([name]) if name else None
