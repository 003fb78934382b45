"""Expressions, feature chains and connector ends, each reduced to one phrase."""

import json
from collections.abc import Callable

from svt.methods.cycle.metamodel import (
    CONNECTORS,
    EXPRESSIONS,
    RELATIONS,
    SUCCESSIONS,
    TARGETS,
    TRANSITION,
)
from svt.methods.cycle.outline import OutlineReference, Phrase, joined
from svt_adapters.model import names, values
from svt_adapters.model.elements import Element, Tree, ids, text

NOTHING: Phrase = ("(nothing)",)
_OPEN, _CLOSE = "{", "}"
_PARAMETER, _RESULT = "ParameterMembership", "ReturnParameterMembership"


class Phrases:
    """`keep` is called for each element in an expression that needs its own node, like a body."""

    def __init__(self, tree: Tree, keep: Callable[[Element, Element], None]) -> None:
        self._tree = tree
        self._keep = keep

    def chain(self, feature: Element) -> Phrase:
        links = self._tree.relationships(feature, "FeatureChaining")
        return joined(".", [self.to(ids(link, "chainingFeature", "target")) for link in links])

    def is_chain(self, element: Element) -> bool:
        """A chain that only stands for a target, and is no declared feature."""
        kinds = {owned["@type"] for owned in self._tree.owned(element)} - {"OwningMembership"}
        return kinds == {"FeatureChaining"} and not text(element, "declaredName")

    def to(self, targets: list[str]) -> Phrase:
        elements = [(id_, self._tree.by_id.get(id_)) for id_ in targets]
        phrases = [
            self.chain(e) if e and self.is_chain(e) else (OutlineReference(i),) for i, e in elements
        ]
        return joined(", ", phrases) or NOTHING

    def target(self, relationship: Element) -> Phrase:
        _, key = RELATIONS.get(relationship["@type"], ("", "target"))
        return self.to(ids(relationship, key, *TARGETS, "ownedRelatedElement"))

    def targets(self, element: Element, kind: str) -> list[Phrase]:
        return list(map(self.target, self._tree.relationships(element, kind)))

    def named_by(self, element: Element) -> list[Phrase]:
        """What it refers to through a membership: another element, or a chain of its own."""
        chains = filter(self.is_chain, self._tree.members(element, "OwningMembership"))
        return [*self.targets(element, "Membership"), *map(self.chain, chains)]

    def value(self, feature: Element) -> Phrase | None:
        """Of an argument, which is an expression or a feature that is bound to one."""
        if feature["@type"] in EXPRESSIONS:
            return self.expression(feature)
        bound = self._tree.members(feature, "FeatureValue")
        return joined(", ", [self.expression(element) for element in bound]) or None

    def expression(self, element: Element) -> Phrase:
        kind, tree = element["@type"], self._tree
        if kind not in EXPRESSIONS:
            self._keep(element, tree.owner(element) or element)
            return (OutlineReference(element["@id"]),)
        if kind.startswith("Literal") or kind == "NullExpression":
            return (_literal(element),)
        named = self.named_by(element) or self.targets(element, "FeatureTyping")
        arguments = []
        for membership in tree.owned(element):
            for member in tree.owned(membership):
                if membership["@type"] == _RESULT:
                    # A constructor's arguments are its result's features; a cast's type is there.
                    arguments += self._result(member, kind)
                elif not self.is_chain(member):
                    arguments.append(self._argument(member))
        if kind == "FeatureReferenceExpression":
            return joined(", ", named + arguments) or self.to(ids(element, "referent"))
        if kind == "FeatureChainExpression":
            return joined(".", arguments + (named or [self.to(ids(element, "targetFeature"))]))
        if text(element, "operator") == ",":
            # Sequences are flat, so how a tool nests one does not matter.
            items = [e[1:-1] if (e[0], e[-1]) == (_OPEN, _CLOSE) else e for e in arguments]
            return (_OPEN, *joined(", ", items), _CLOSE) if items else NOTHING
        head: Phrase
        if word := text(element, "operator") or text(element, "kind"):
            head = (word,)
        else:
            prefix = {"ConstructorExpression": "new ", "MetadataAccessExpression": "metadata "}
            head = (prefix.get(kind, ""), *(joined(", ", named) or NOTHING))
        return (*head, "(", *joined(", ", arguments), ")")

    def _result(self, result: Element, kind: str) -> list[Phrase]:
        if kind == "FeatureReferenceExpression":
            return []
        features = (e for element in self._tree.owned(result) for e in self._tree.owned(element))
        bound = (f for f in features if self._tree.relationships(f, "FeatureValue"))
        return [*self.targets(result, "FeatureTyping"), *map(self._argument, bound)]

    def _argument(self, argument: Element) -> Phrase:
        if argument["@type"] not in ("Feature", "ReferenceUsage"):
            return self.expression(argument)
        value = self.value(argument) or joined(", ", self.targets(argument, "FeatureTyping"))
        parameter = joined(", ", self.targets(argument, "Redefinition"))
        return (*parameter, *((" = ",) if parameter else ()), *(value or NOTHING))

    def multiplicity(self, range_: Element) -> Phrase:
        members = self._tree.members(range_, "OwningMembership")
        bounds = [self.expression(member) for member in members if member["@type"] in EXPRESSIONS]
        return joined("..", bounds) or NOTHING

    def assignment(self, action: Element) -> tuple[Phrase, Phrase]:
        """Its target and its value. No two tools put them in the same places."""
        arguments = [self.value(element) for element in self._tree.members(action, _PARAMETER)]
        prefix, value = [*arguments, None, None][:2]
        owned = self._tree.members(action, "OwningMembership")
        written = [self.expression(element) for element in owned if element["@type"] in EXPRESSIONS]
        target = [*filter(None, [prefix]), *self.named_by(action), *written]
        return joined(".", target) or NOTHING, value or self.value(action) or NOTHING

    def ends(self, connector: Element) -> list[Phrase | None]:
        """What each end is attached to."""
        tree, kind = self._tree, connector["@type"]
        ends: list[Phrase | None]
        if kind == TRANSITION:
            links = (e for element in tree.owned(connector) for e in tree.owned(element))
            arrivals = [self._written(link)[1:] for link in links if link["@type"] in SUCCESSIONS]
            ends = [next(iter(self.named_by(connector)), None), *(arrivals[0] if arrivals else [])]
        else:
            ends = self._written(connector) if kind in CONNECTORS else []
        if kind not in (*SUCCESSIONS, TRANSITION):
            return ends
        source, target = [*ends, None, None][:2]
        target = target or self._stated(connector, "targetFeature", "target")
        source = source or self._stated(connector, "sourceFeature", "source")
        source = source or self._neighbour(connector, -1, target)
        return [source, target or self._neighbour(connector, 1, None)]

    def _written(self, connector: Element) -> list[Phrase | None]:
        return [
            joined(", ", self.targets(element, "ReferenceSubsetting")) or None
            for element in self._tree.members(connector, "EndFeatureMembership")
        ]

    def _stated(self, connector: Element, *keys: str) -> Phrase | None:
        return self.to(targets[-1:]) if (targets := ids(connector, *keys)) else None

    def _neighbour(self, link: Element, step: int, excluded: Phrase | None) -> Phrase | None:
        """`then` leaves its ends to the order of the members, so there the order is a fact."""
        membership = self._tree.owner(link)
        owner = membership and self._tree.owner(membership)
        siblings = self._tree.owned(owner)[::step] if owner else []
        at = next((n for n, sibling in enumerate(siblings) if sibling is membership), len(siblings))
        for element in siblings[at + 1 :]:
            if element["@type"] == "Membership":
                return self.target(element)
            if element["@type"] in ("FeatureMembership", "StateSubactionMembership"):
                member = next(iter(self._tree.owned(element)), element)
                phrase = (OutlineReference(member["@id"]),)
                if member["@type"] not in (*CONNECTORS, TRANSITION) and phrase != excluded:
                    return phrase
        return None


def _literal(element: Element) -> str:
    kind, value = element["@type"], element.get("value")
    if kind in ("LiteralInfinity", "NullExpression"):
        return "*" if kind == "LiteralInfinity" else "null"
    if kind in ("LiteralInteger", "LiteralRational"):
        try:
            number = values.show(values.parse_number(str(value)))
        except ValueError:
            return f"{kind}({names.join([str(value)])})"
        return (
            f"{number}.0" if kind == "LiteralRational" and number.lstrip("-").isdigit() else number
        )
    return json.dumps(value, ensure_ascii=False, default=str)
