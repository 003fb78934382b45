"""The metamodel of KerML and SysML, read from its UML file."""

import html
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from xml.etree import ElementTree
from xml.etree.ElementTree import Element as Xml

from svt.ocl.types import NUMBER, Type

_ID, _TYPE = (f"{{http://www.omg.org/spec/XMI/20131001}}{key}" for key in ("id", "type"))
_NUMBERS = ("Integer", "Real", "UnlimitedNatural")
_KERML_PACKAGES = ("Root", "Core", "Kernel")
KINDS = ("derive", "check", "validate")


@dataclass(eq=False)
class Property:
    """An attribute of a metaclass, or an association end that no export holds (`is_end`)."""

    name: str
    type: Type
    owner: str
    is_derived: bool
    is_end: bool
    default: object
    redefines: list["Property"] = field(default_factory=list, repr=False)
    subsets: list["Property"] = field(default_factory=list, repr=False)
    opposite: "Property | None" = field(default=None, repr=False)

    @property
    def is_unique(self) -> bool:
        return self.type.distinct or not self.type.many

    @property
    def changes_default(self) -> bool:
        return any(p.default not in (None, self.default) for p in self.redefines)

    @property
    def attribute(self) -> str:
        """Its name on an `Element`. An end may share its own name with an attribute."""
        return f"{self.name}_of_{self.owner}" if self.is_end else self.name


@dataclass(frozen=True, eq=False)
class Body:
    """A rule, or an operation, which is named `Metaclass::operation`. `ocl` may be empty."""

    name: str
    context: str
    prose: str
    ocl: str
    parameters: tuple[tuple[str, Type], ...] = ()
    returns: Type | None = None

    @property
    def kind(self) -> str:
        return "operation" if self.returns else next(k for k in KINDS if self.name.startswith(k))

    @property
    def printed(self) -> str:
        return "\n".join(line.rstrip() for line in self.ocl.splitlines())

    @property
    def short_name(self) -> str:
        return self.name.rpartition("::")[2]


@dataclass(eq=False)
class Metaclass:
    name: str
    qualifiedName: str
    """That of its reflective metaclass in the standard library. Rules read it."""
    generals: list["Metaclass"] = field(default_factory=list, repr=False)
    own_properties: list[Property] = field(default_factory=list, repr=False)
    own_operations: list[Body] = field(default_factory=list, repr=False)

    @cached_property
    def lineage(self) -> list["Metaclass"]:
        """Itself and its ancestors, each before its own ancestors."""
        listed = [self, *(ancestor for general in self.generals for ancestor in general.lineage)]
        return list(dict.fromkeys(reversed(listed)))[::-1]

    @cached_property
    def kinds(self) -> frozenset[str]:
        return frozenset(metaclass.name for metaclass in self.lineage)

    @cached_property
    def properties(self) -> dict[str, Property]:
        """By name. An attribute hides an end, and a specific property a general one."""
        inherited = [p for metaclass in self.lineage[::-1] for p in metaclass.own_properties]
        return {p.name: p for p in sorted(inherited, key=lambda p: not p.is_end)}

    @cached_property
    def operations(self) -> dict[str, Body]:
        return {o.short_name: o for owner in self.lineage[::-1] for o in owner.own_operations}

    def family(self, property_: Property) -> list[Property]:
        """The attributes that share its value here, by redefinition. The most general is first."""
        return self.families.get(property_.name, [property_])

    def subsetted(self, property_: Property) -> list[Property]:
        """A derived property with no rule holds what all of these have in common."""
        family = self.family(property_)
        wider = (p for relative in family if relative.is_derived for p in relative.subsets)
        return [p for p in wider if not p.is_end and p not in family]

    @cached_property
    def families(self) -> dict[str, list[Property]]:
        """By name, for the attributes that redefine or are redefined."""
        attributes = [p for c in self.lineage[::-1] for p in c.own_properties if not p.is_end]
        groups = {p.name: {p.name} for p in attributes}
        for attribute in attributes:
            for redefined in attribute.redefines:
                if not redefined.is_end:
                    merged = groups[attribute.name] | groups.get(redefined.name, set())
                    groups |= dict.fromkeys(merged, merged)
        return {
            name: [p for p in attributes if p.name in group]
            for name, group in groups.items()
            if len(group) > 1
        }


class Metamodel:
    def __init__(self, uml: bytes) -> None:
        root = ElementTree.fromstring(uml)
        self._by_id = {xml.get(_ID, ""): xml for xml in root.iter()}
        self.enumerations = {
            _name(xml): tuple(map(_name, xml.findall("ownedLiteral")))
            for xml in _packaged(root, "Enumeration")
        }
        self.classes: dict[str, Metaclass] = {}
        self.rules: dict[str, Body] = {}
        for package in root.findall("packagedElement"):
            language = "KerML" if _name(package) in _KERML_PACKAGES else "SysML"
            for name in map(_name, _packaged(package, "Class")):
                self.classes[name] = Metaclass(name, f"{language}::{name}")
        for xml in _packaged(root, "Class"):
            self._read_class(xml, self.classes[_name(xml)])
        self._read_properties(root)
        operations = (o for metaclass in self.classes.values() for o in metaclass.own_operations)
        self.bodies: Mapping[str, Body] = {**self.rules, **{o.name: o for o in operations}}

    def subclasses(self, name: str) -> list[Metaclass]:
        """Including the metaclass itself."""
        return self._subclasses.get(name, [])

    @cached_property
    def _subclasses(self) -> dict[str, list[Metaclass]]:
        return {
            name: [c for c in self.classes.values() if name in c.kinds] for name in self.classes
        }

    def type_named(self, name: str) -> str | None:
        if name in _NUMBERS:
            return NUMBER
        known = name in self.classes or name in self.enumerations or name in ("Boolean", "String")
        return name if known else None

    def _read_class(self, xml: Xml, metaclass: Metaclass) -> None:
        name = metaclass.name
        for generalization in xml.findall("generalization"):
            general = self._by_id[generalization.attrib["general"]]
            metaclass.generals.append(self.classes[_name(general)])
        for rule in xml.findall("ownedRule"):
            self.rules[_name(rule)] = Body(_name(rule), name, _prose(rule), _ocl(rule))
        for operation in xml.findall("ownedOperation"):
            typed = {
                "" if p.get("direction") == "return" else _name(p): self._type(p)
                for p in operation.findall("ownedParameter")
            }
            returns, ocl = typed.pop(""), _ocl(self._by_id.get(operation.get("bodyCondition", "-")))
            title, prose = f"{name}::{_name(operation)}", _prose(operation)
            metaclass.own_operations.append(
                Body(title, name, prose, ocl, tuple(typed.items()), returns)
            )

    def _read_properties(self, root: Xml) -> None:
        properties: dict[Xml, Property] = {}
        for xml in _packaged(root, "Class"):
            properties |= {a: self._property(a, _name(xml)) for a in xml.findall("ownedAttribute")}
        for association in _packaged(root, "Association"):
            one, other = self._linked(association, "memberEnd")
            for end, opposite in ((one, other), (other, one)):
                if end not in properties:
                    properties[end] = self._property(end, self._type(opposite).name)
            properties[one].opposite = properties[other]
            properties[other].opposite = properties[one]
        for xml, property_ in properties.items():
            property_.redefines = [properties[p] for p in self._linked(xml, "redefinedProperty")]
            property_.subsets = [properties[p] for p in self._linked(xml, "subsettedProperty")]
            if property_.name:
                self.classes[property_.owner].own_properties.append(property_)

    def _property(self, xml: Xml, owner: str) -> Property:
        type_ = self._type(xml)
        default: object = None
        if (stated := xml.find("defaultValue")) is not None:
            literals = self._linked(stated, "instance")
            default = _name(literals[0]) if literals else stated.get("value")
        return Property(
            _name(xml),
            type_,
            owner,
            is_derived=xml.get("isDerived") == "true",
            is_end=xml.tag == "ownedEnd",
            default=default == "true" if type_.name == "Boolean" else default,
        )

    def _type(self, xml: Xml) -> Type:
        primitive, upper = xml.find("type"), xml.find("upperValue")
        if primitive is None:
            name = _name(self._by_id[xml.attrib["type"]])
        else:
            name = primitive.attrib["href"].rpartition("#")[2]
        many = upper is not None and upper.get("value") != "1"
        name = NUMBER if name in _NUMBERS else name
        is_ordered, is_unique = xml.get("isOrdered") == "true", xml.get("isUnique") != "false"
        return Type(name, many, is_ordered, nullable=not many, distinct=many and is_unique)

    def _linked(self, xml: Xml, key: str) -> list[Xml]:
        return [self._by_id[id_] for id_ in xml.get(key, "").split()]


def _packaged(within: Xml, kind: str) -> Iterator[Xml]:
    return (xml for xml in within.iter("packagedElement") if xml.get(_TYPE) == f"uml:{kind}")


def _name(xml: Xml) -> str:
    return xml.get("name", "").strip()


def _prose(xml: Xml) -> str:
    markup = " ".join(comment.findtext("body", "") for comment in xml.findall("ownedComment"))
    return " ".join(html.unescape(re.sub("<[^>]*>", "", markup)).split())


def _ocl(rule: Xml | None) -> str:
    text = "" if rule is None else rule.findtext("specification/body", "").strip()
    return "" if text in ("TBD", "No OCL") else text
