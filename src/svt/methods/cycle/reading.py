"""Build the outline of a model from the tree of its export."""

import json
from collections import Counter

from svt.methods.cycle import metamodel
from svt.methods.cycle.metamodel import ASSIGNMENT, EXPRESSIONS, RELATIONS, TRANSITION
from svt.methods.cycle.outline import OutlineNode, Phrase
from svt.methods.cycle.phrases import Phrases
from svt_adapters.model import names
from svt_adapters.model.elements import Element, Tree, ids, text

_POSITIONS = {"ParameterMembership": "parameter", "EndFeatureMembership": "end"}
_MARKING = ("redefinition", "reference", "typing", "supplier")


def outline(tree: Tree) -> OutlineNode:
    """The global namespace. A root namespace stands for a file, and is no element."""
    top = OutlineNode({"@id": "", "@type": "Namespace"}, None)
    for root in tree.roots():
        if root["@type"] == "Namespace" and not text(root, "declaredName"):
            _Reader(tree, top).relationships(root)
        else:
            _Reader(tree, top).keep(root, {"@type": "nothing"})
    return top


class _Reader:
    """Fills in one node."""

    def __init__(self, tree: Tree, node: OutlineNode) -> None:
        self._tree = tree
        self._node = node
        self._phrases = Phrases(tree, self.keep)

    def keep(self, element: Element, membership: Element, position: str | None = None) -> None:
        how = " ".join(filter(None, [membership["@type"], text(membership, "kind")]))
        child = OutlineNode(element, self._node, how, position)
        self._node.children.append(child)
        if text(membership, "visibility") not in (None, "public"):
            child.state("visibility", membership["visibility"])
        _Reader(self._tree, child).read()

    def read(self) -> None:
        node, element, phrases = self._node, self._node.element, self._phrases
        if node.kind in EXPRESSIONS:
            node.state("value", *phrases.expression(element))
            return
        self._attributes()
        if node.kind in RELATIONS:
            node.state("source", *phrases.to(ids(element, *metamodel.SOURCES)))
            node.state(RELATIONS[node.kind][0], *phrases.target(element))
        if node.kind in metamodel.ANNOTATORS:
            owner = node.owner.element["@id"] if node.owner else ""
            for about in ids(element, "annotatedElement"):
                if about != owner:
                    node.state("about", *phrases.to([about]))
        if chain := phrases.chain(element):
            node.state("chain", *chain)
        ends = phrases.ends(element)
        for number, end in enumerate(ends, 1):
            if end:
                node.state(f"end{number}", *end)
        if node.kind == ASSIGNMENT:
            target, value = phrases.assignment(element)
            node.state("assigns", *target)
            node.state("value", *value)
        self.relationships(element)
        node.marks = self._marks(ends)

    def _marks(self, ends: list[Phrase | None]) -> list[Phrase]:
        node = self._node
        if any(ends):
            # Tools differ on a source that the notation leaves out, and agree on the target.
            directed = node.kind in (*metamodel.SUCCESSIONS, TRANSITION)
            return list(filter(None, ends[1:] if directed else ends))
        for aspect in ("assigns", *_MARKING):
            if marks := [phrase for stated, phrase in node.statements if stated == aspect]:
                return marks
        return []

    def _attributes(self) -> None:
        node, element = self._node, self._node.element
        flags = [word for key, word in metamodel.FLAGS.items() if element.get(key) is True]
        flags += ["nonunique"] if element.get("isUnique") is False else []
        # Each of these is derived where the other property is there.
        if element.get("isVariable") is True and "mayTimeVary" not in element:
            flags.append("variable")
        if element.get("isReference") is True and "isComposite" not in element:
            flags.append("ref")
        for flag in flags:
            if not (flag == "end" and node.membership == "EndFeatureMembership"):
                node.state("flag", flag)
        is_implied = "Parameter" in node.membership or (node.owner and node.owner.kind == "FlowEnd")
        if (direction := text(element, "direction")) and not is_implied:
            node.state("direction", direction)
        for key, aspect in metamodel.TEXTS.items():
            if words := text(element, key):
                node.state(aspect, json.dumps(" ".join(words.split()), ensure_ascii=False))

    def relationships(self, element: Element) -> None:
        node, counts = self._node, Counter[str]()
        for relationship in self._tree.owned(element):
            kind, owned = relationship["@type"], self._tree.owned(relationship)
            if kind == "FeatureValue":
                self._value(relationship, owned)
            elif kind.endswith("Membership") and kind not in RELATIONS:
                for member in owned:
                    word = _POSITIONS.get(kind)
                    counts[word or ""] += 1
                    self._member(member, relationship, word and f"{word}{counts[word]}")
            elif kind != "FeatureChaining" and not self._is_covered(relationship):
                self._relation(relationship, owned)
        # Arguments are matched to `in` and `out` features by position.
        plain = (child for child in node.children if child.membership == "FeatureMembership")
        directed = (child for child in plain if "direction" in dict(child.statements))
        for number, child in enumerate(directed, 1) if node.owner else ():
            child.state("position", str(number))

    def _is_covered(self, relationship: Element) -> bool:
        """Whether the node's ends or assignment already cover this relationship."""
        kind = relationship["@type"]
        node = self._node
        if kind == "ReferenceSubsetting" and node.membership == "EndFeatureMembership":
            return node.owner is not None and node.owner.kind in metamodel.CONNECTORS
        return kind == "Membership" and node.kind in (TRANSITION, ASSIGNMENT)

    def _value(self, relationship: Element, owned: list[Element]) -> None:
        if self._node.kind == ASSIGNMENT:
            return
        words = [w for w in ("default", "initial") if relationship.get(f"is{w.title()}") is True]
        for element in owned:
            self._node.state("value", *(f"{w} " for w in words), *self._phrases.expression(element))

    def _member(self, member: Element, membership: Element, position: str | None) -> None:
        node, kind, phrases = self._node, member["@type"], self._phrases
        unnamed, plain = not text(member, "declaredName"), membership["@type"] == "OwningMembership"
        is_chain = plain and phrases.is_chain(member)
        if node.kind == ASSIGNMENT and (position or is_chain or kind in EXPRESSIONS):
            return
        if node.kind == TRANSITION and (is_chain or kind in metamodel.SUCCESSIONS):
            return
        if is_chain:
            node.state("member", *phrases.chain(member))
        elif unnamed and kind == "MultiplicityRange":
            node.state("multiplicity", *phrases.multiplicity(member))
        else:
            self.keep(member, membership, position)

    def _relation(self, relationship: Element, owned: list[Element]) -> None:
        node, kind = self._node, relationship["@type"]
        for element in owned:
            if element["@type"] == "Annotation":
                self._relation(element, self._tree.owned(element))
            elif not self._phrases.is_chain(element):
                self.keep(element, relationship)
        target = self._phrases.target(relationship)
        aspect, _ = RELATIONS.get(kind, ("relationship", ""))
        visibility = text(relationship, "visibility") or "public"
        if aspect in ("import", "expose"):
            is_all = relationship.get("isImportAll") is True and aspect == "import"
            everything = "all " if is_all else ""
            star = "::*" if kind.startswith("Namespace") else ""
            stars = "::**" if relationship.get("isRecursive") is True else ""
            node.state(aspect, f"{visibility} {everything}", *target, star + stars)
        elif aspect == "member" and (alias := self._alias(relationship)):
            node.state("alias", f"{visibility} {alias} for ", *target)
        elif aspect == "relationship":
            node.state(aspect, f"{kind} ", *target)
        elif aspect != "about" or (node.kind in metamodel.ANNOTATORS and not owned):
            node.state(aspect, *target)

    def _alias(self, membership: Element) -> str | None:
        given = (text(membership, key) for key in ("memberName", "memberShortName"))
        return " ".join(names.join([name]) for name in given if name) or None
