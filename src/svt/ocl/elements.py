"""An export as a graph of elements, whose properties are read when a rule first asks for them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache, cached_property
from operator import attrgetter
from typing import Any, ClassVar, TypeAlias

import msgspec

from svt.ocl.metamodel import Metaclass, Metamodel, Property
from svt.ocl.runtime import Items, listed, unique
from svt.ocl.types import NUMBER
from svt_adapters.model.elements import Unreadable

Record: TypeAlias = dict[str, msgspec.Raw]


class OtherMetamodel(Unreadable):
    """The export is well formed, but not made of this metamodel's elements."""


class Undecided(Exception):
    """A rule cannot be decided for one element."""


class NoOcl(Undecided):
    """The evaluation came to an operation that has no OCL, or none that can be run."""


class NotExported(Exception):
    """A rule needs a derived property that the export lacks. The message is its name."""


class IdReference(msgspec.Struct, gc=False):
    id: str = msgspec.field(name="@id")


_NOT_DECODED = (msgspec.DecodeError, UnicodeError, RecursionError)
_ID = attrgetter("id")
_RECORDS = msgspec.json.Decoder(list[Record])
_TEXT = msgspec.json.Decoder(str)
_REFERENCES = msgspec.json.Decoder(list[IdReference] | IdReference | None)
_VALUES = {
    "Boolean": msgspec.json.Decoder(list[bool] | bool | None),
    NUMBER: msgspec.json.Decoder(list[int | float] | int | float | None),
}
_STRINGS = msgspec.json.Decoder(list[str] | str | None)


class Element:
    """Each metaclass has a subclass, with its properties, `is_Kind` flags and `op_name` methods."""

    meta: ClassVar[Metaclass]

    def __init__(self, id_: str, record: Record, graph: "Graph") -> None:
        self.id, self.record, self.graph = id_, record, graph
        self.results: dict[object, Any] = {}


class _Lazy:
    """Reads a property once. After that the element's own attribute hides this."""

    def __init__(self, property_: Property) -> None:
        self._property, self._attribute = property_, property_.attribute

    def __get__(self, element: Element, _: type | None = None) -> Any:
        graph, property_ = element.graph, self._property
        if self._attribute in element.record:
            value = shaped(graph.stated(element, property_), property_)
        else:
            value = graph.unstated(element, property_)
        element.__dict__[self._attribute] = value
        return value


class ElementClasses(dict[str, type[Element]]):
    """By metaclass, each made when it is first needed. `methods` are by operation name."""

    def __init__(self, metamodel: Metamodel, methods: Mapping[str, Any]) -> None:
        self.metamodel, self._methods = metamodel, methods
        self._base = type("Base", (Element,), {f"is_{name}": False for name in metamodel.classes})

    def __missing__(self, name: str) -> type[Element]:
        meta = self.metamodel.classes[name]
        properties = (p for owner in meta.lineage[::-1] for p in owner.own_properties)
        members = {
            "meta": meta,
            **{f"is_{kind}": True for kind in meta.kinds},
            **{p.attribute: _Lazy(p) for p in properties},
            **{f"op_{short}": self._methods[o.name] for short, o in meta.operations.items()},
        }
        self[name] = type(name, (self._base,), members)
        return self[name]


class _Targets(dict[str, Element]):
    def __init__(self, graph: "Graph") -> None:
        self._graph = graph

    def __missing__(self, id_: str) -> Element:
        self[id_] = self._graph.find(id_)
        return self[id_]


class Graph:
    """The elements of one flat JSON array. Subclasses say what an absent property is."""

    has_implied = True

    def __init__(self, content: str | bytes, classes: ElementClasses) -> None:
        self.metamodel = classes.metamodel
        self.by_id: dict[str, Element] = {}
        self.results: dict[object, Any] = {}
        self._lists: dict[bytes, Items] = {b"[]": (), b"null": ()}
        self._targets = _Targets(self)
        self._inverses: dict[Property, dict[Element, list[Element]]] = {}
        for id_, kind, record in records(content):
            if kind not in self.metamodel.classes:
                raise OtherMetamodel(f"the element {id_} is a {kind}, which is not a metaclass")
            element = self.by_id.setdefault(id_, classes[kind](id_, record, self))
            if element.record is not record and element.record != record:
                raise Unreadable(f"two different elements have the id {id_}")

    def of_kind(self, kind: str) -> list[Element]:
        return self._by_kind.get(kind, [])

    @cached_property
    def _by_kind(self) -> dict[str, list[Element]]:
        by_kind = defaultdict(list)
        for element in self.by_id.values():
            for kind in element.meta.kinds:
                by_kind[kind].append(element)
        return by_kind

    def unstated(self, element: Element, property_: Property) -> Any:
        """Raises `Undecided` or `NotExported`."""
        if property_.is_end:
            return shaped(self.inverse(element, property_), property_)
        for relative in element.meta.families.get(property_.name, ()):
            if relative.name in element.record and (items := self.stated(element, relative)):
                return as_value(items, property_)
        return self.absent(element, property_)

    def stated(self, element: Element, property_: Property) -> Items:
        """What the record holds under this very name."""
        try:
            return self._decoded(bytes(element.record.get(property_.name, b"null")), property_)
        except _NOT_DECODED:
            what = f"the {property_.name} of the element {element.id}"
            raise Undecided(f"{what} is not of the type {property_.type.name}") from None

    def read_all(self) -> None:
        """Reads every stated property in one pass, which is far quicker than one at a time.

        Most of an export is the same few values and lists of inherited members, again and again.
        What cannot be read is left, to raise its error if a rule asks for it.
        """
        known: dict[Property, dict[bytes, Any]] = defaultdict(dict)

        @cache
        def readable(metaclass: Metaclass) -> dict[str, tuple[Property, dict[bytes, Any]]]:
            return {name: (p, known[p]) for name, p in metaclass.properties.items() if not p.is_end}

        for element in self.by_id.values():
            attributes, properties = vars(element), readable(element.meta)
            for name, raw in element.record.items():
                if name in properties:
                    property_, values = properties[name]
                    if (text := bytes(raw)) not in values:
                        try:
                            values[text] = shaped(self._decoded(text, property_), property_)
                        except (Undecided, *_NOT_DECODED):
                            continue
                    attributes[name] = values[text]

    def _decoded(self, raw: bytes, property_: Property) -> Items:
        kind = property_.type.name
        if kind not in self.metamodel.classes:
            return _as_tuple(_VALUES.get(kind, _STRINGS).decode(raw))
        if (items := self._lists.get(raw)) is None:
            ids = map(_ID, _as_tuple(_REFERENCES.decode(raw)))
            items = self._lists[raw] = tuple(map(self._targets.__getitem__, ids))
        return items

    def inverse(self, element: Element, property_: Property) -> Items:
        """The elements of this graph whose opposite property holds this one."""
        opposite = property_.opposite
        if opposite is None or opposite.is_end:
            raise Undecided(f"no export says what the {property_.name} of an element is")
        if property_ not in self._inverses:
            index = defaultdict(list)
            for holder in self.of_kind(opposite.owner):
                # An export may leave out both of two opposite attributes.
                is_unstated = not property_.is_end and opposite.name not in holder.record
                for held in () if is_unstated else as_items(getattr(holder, opposite.name)):
                    index[held].append(holder)
            self._inverses[property_] = index
        holders = self._inverses[property_].get(element)
        return of_type(tuple(holders), property_) if holders else ()

    def find(self, id_: str) -> Element:
        """Raises `Undecided`."""
        raise NotImplementedError

    def absent(self, element: Element, property_: Property) -> Any:
        raise NotImplementedError

    def resolve(self, qualified_name: str) -> Element | None:
        """The membership of this name in the global namespace."""
        raise NotImplementedError


def records(content: str | bytes) -> Iterator[tuple[str, str, Record]]:
    """Each element's id, metaclass and undecoded properties. Raises `Unreadable`."""
    try:
        for record in _RECORDS.decode(content):
            yield _TEXT.decode(record["@id"]), _TEXT.decode(record["@type"]), record
    except _NOT_DECODED as error:
        raise Unreadable(f"it is not a JSON array of elements: {error}") from None
    except KeyError:
        raise Unreadable("an element lacks its @id or its @type") from None


def references(record: Record, key: str) -> list[str]:
    """The ids under a key. Raises `Unreadable`."""
    try:
        value = _REFERENCES.decode(record[key]) if key in record else None
    except _NOT_DECODED:
        raise Unreadable(f"an element's {key} is not a reference") from None
    return list(map(_ID, _as_tuple(value)))


def _as_tuple(decoded: Any) -> Items:
    return tuple(decoded) if isinstance(decoded, list) else listed(decoded)


def as_items(value: Any) -> Items:
    return value if isinstance(value, tuple) else listed(value)


def of_type(items: Items, property_: Property) -> Items:
    kind = property_.type.name
    return tuple([i for i in items if not isinstance(i, Element) or kind in i.meta.kinds])


def shaped(items: Items, property_: Property) -> Any:
    """The items as the value of this property: a tuple, one item or None."""
    if property_.type.many:
        return unique(items) if property_.type.distinct and len(items) > 1 else items
    if len(items) > 1:
        raise Undecided(f"an element has {len(items)} values of {property_.name}, which takes one")
    if not items and property_.type.name == "Boolean":
        raise Undecided(f"an element's {property_.name} is neither true nor false")
    return items[0] if items else None


def default_of(element: Element, property_: Property) -> Any:
    return () if property_.type.many else element.meta.family(property_)[-1].default


def as_value(value: Any, property_: Property) -> Any:
    """The value of a more general property, as that of this one."""
    return shaped(of_type(as_items(value), property_), property_)


def common_value(element: Element, wider: list[Property], property_: Property) -> Any:
    first, *others = (as_items(getattr(element, p.name)) for p in wider)
    return as_value(tuple(i for i in first if all(i in other for other in others)), property_)
