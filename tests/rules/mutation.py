"""A seeded search for small changes to an export that make a rule false. It knows no rule."""

import contextlib
import dataclasses
import random
import re
from typing import Any, NamedTuple
from unittest import mock

import msgspec

from svt.ocl.elements import Element, NotExported, OtherMetamodel, Undecided, _Lazy, as_items
from svt.ocl.export import Export
from svt.ocl.findings import _EMPTY, _comparison
from svt.ocl.types import NUMBER
from svt_adapters.protocol import Detail

NO_ANSWER = (Undecided, NotExported, RecursionError, AttributeError, TypeError)
_METACLASS = "@type"
_MOST_CHANGES = 5
_OWN_FIELDS = len(vars(Element("", {}, None)))


class Change(NamedTuple):
    """One key of one element's JSON, and its new value."""

    element: Any
    key: str
    value: object


class MutableExport(Export):
    """An export that can be changed in memory, and notes what an evaluation reads of it."""

    def __init__(self, exported, details, library):
        self._original, self._reads = exported, {}
        super().__init__(exported, details, library)

    def inverse(self, element, property_):
        """Of all the elements that are searched, only those that were found count as read."""
        reads, self._reads = self._reads, {}
        try:
            holders = super().inverse(element, property_)
        finally:
            self._reads = reads
        reads |= {(holder, property_.opposite): (element,) for holder in holders}
        return holders

    def reads(self, rule, element):
        """The values of the model's properties that the rule reads, in the order of reading."""
        get = _Lazy.__get__

        def noted(lazy, holder, _=None):
            if holder.graph is not self:
                return get(lazy, holder)
            self._reads[holder, lazy._property] = ()
            value = get(lazy, holder)
            self._reads[holder, lazy._property] = as_items(value)
            return value

        self._forget()
        with mock.patch.object(_Lazy, "__get__", noted), contextlib.suppress(*NO_ANSWER):
            rule.function(element)
            if rule.derives and not self._reads:
                getattr(element, rule.derives.name)
        return dict(self._reads)

    def is_the_tools(self, element, property_):
        """False for a property that the tool leaves out and that we derive in its place."""
        family = element.meta.family(property_)
        is_stated = any(relative.name in element.record for relative in family)
        is_derived = not property_.is_end and any(relative.is_derived for relative in family)
        return is_stated or not is_derived or Detail.DERIVED in self.details

    @contextlib.contextmanager
    def changed(self, changes):
        before = [(each, each.record, type(each)) for each, _, _ in changes]
        for element, key, value in changes:
            element.record = {**element.record, key: msgspec.Raw(msgspec.json.encode(value))}
            if key == _METACLASS:
                element.__class__ = self.library.rulebook.classes[value]
        self._forget(kinds=any(change.key == _METACLASS for change in changes))
        try:
            yield
        finally:
            for element, record, class_ in before:
                element.record, element.__class__ = record, class_
            self._forget(kinds=any(change.key == _METACLASS for change in changes))

    def written(self, changes):
        """The tool's answer, as if it had written these changes."""
        with self.changed(changes):
            content = msgspec.json.encode([element.record for element in self.by_id.values()])
        return dataclasses.replace(self._original, content=content.decode())

    def _forget(self, kinds=False):
        for element in self.by_id.values():
            if element.results or len(vars(element)) > _OWN_FIELDS:
                element.__dict__ = vars(Element(element.id, element.record, self))
        self._reads, self._inverses, self.results = {}, {}, {}
        if kinds:
            vars(self).pop("_by_kind", None)


def mutable_exports(witnesses, library):
    """The smallest come first, since they are the quickest to write and to read again."""
    exports = []
    for exported in sorted(witnesses.models.values(), key=lambda each: len(each.content)):
        with contextlib.suppress(OtherMetamodel):
            exports.append(MutableExport(exported, witnesses.details, library))
    return exports


def verdict(rule, export, element):
    """Whether the rule holds for the element, or None, and whether that exercises it."""
    if rule.body.context not in element.meta.kinds:
        return None, False
    holds = _comparison(rule, export) if rule.derives else rule.function
    try:
        if not (result := holds(element)):
            return False, False
        return True, result is not _EMPTY and bool(rule.derives or rule.premise(element))
    except NO_ANSWER:
        return None, False


def exercising(rule, export):
    return (e for e in export.of_kind(rule.body.context) if verdict(rule, export, e)[1])


class Search:
    """Walks at random from one element. It changes only what the tool gave and the rule reads."""

    def __init__(self, rule, export, element):
        self._rule, self.export, self.element = rule, export, element
        self._metamodel, self._random = export.metamodel, random.Random(rule.body.name)
        self._first_reads = export.reads(rule, element)
        self.derived = [p for e, p in self._first_reads if not export.is_the_tools(e, p)]
        # Like a fuzzer's dictionary: the metaclasses and library elements that the rule mentions.
        words = [*re.findall(r"\w+", rule.text), *(p.type.name for p in self.derived)]
        self._kinds = [name for name in words if name in self._metamodel.classes]
        self._named = [export.resolve(name).memberElement for name in rule.uses.library_names]

    def walk(self):
        """Ever longer lists of changes, each with whether the rule then holds."""
        changes, reads = [], self._first_reads
        for _ in range(_MOST_CHANGES):
            tried = [*changes, self._change(reads)]
            with self.export.changed(tried):
                now = self.export.reads(self._rule, self.element)
                holds, _ = verdict(self._rule, self.export, self.element)
            yield tried, holds
            if holds:
                changes, reads = tried, now

    def breaking(self, walks):
        """Lists of changes that make the rule false, with none to spare."""
        for _ in range(walks):
            if changes := next((each for each, holds in self.walk() if holds is False), None):
                yield self._fewest(changes)

    def _fewest(self, changes):
        for spare in list(changes):
            others = [change for change in changes if change is not spare]
            with self.export.changed(others):
                if verdict(self._rule, self.export, self.element)[0] is False:
                    changes = others
        return changes

    def _change(self, reads):
        reads = {read: items for read, items in reads.items() if self.export.is_the_tools(*read)}
        met = [self.element, *(item for items in reads.values() for item in items), *self._named]
        if not reads or self._random.random() < 0.2:
            element = self._early([e for e in met if getattr(e, "graph", None) is self.export])
            return Change(element, _METACLASS, self._metaclass_near(element.meta))
        element, property_ = self._early(list(reads))
        if property_.is_end:
            # No export holds an end, so another element is made to refer to this one.
            holders = self.export.of_kind(property_.opposite.owner) or [element]
            return _change_to(self._random.choice(holders), property_.opposite, [element])
        items, other = list(reads[element, property_]), self._value_for(property_.type.name, met)
        if property_.type.name == "Boolean":
            return _change_to(element, property_, [not any(items)])
        choices = [[], [other], [other]]
        if property_.type.many:
            at = self._random.randrange(len(items) or 1)
            head, tail = items[:at], items[at + 1 :]
            choices += [head + tail, [*head, other, *tail], [*items, other], [other, *items]]
            choices += [items[::-1], items + items[at : at + 1]]
        return _change_to(element, property_, self._random.choice(choices))

    def _early(self, items):
        """What is read first decides most, so it is chosen most often."""
        return items[int((len(items) + 1) ** self._random.random()) - 1]

    def _metaclass_near(self, metaclass):
        lineage = [each.name for each in metaclass.lineage]
        near = self._random.choice(self._random.choice([lineage, self._kinds or lineage]))
        return self._random.choice([near, self._kind_of(near)])

    def _kind_of(self, kind):
        return self._random.choice(self._metamodel.subclasses(kind)).name

    def _value_for(self, kind, met):
        if kind in self._metamodel.classes:
            near = [e for e in met if isinstance(e, Element) and kind in e.meta.kinds]
            others = map(self.export.of_kind, (kind, self._kind_of(kind), *self._kinds))
            pools = [near, *([e for e in pool if kind in e.meta.kinds] for pool in others)]
            return self._random.choice(self._random.choice([p for p in pools if p] or [[None]]))
        texts = ["changed", *(item for item in met if isinstance(item, str))]
        values = (0, 1, 2) if kind == NUMBER else self._metamodel.enumerations.get(kind, texts)
        return self._random.choice(values)


def _change_to(element, property_, items):
    values = [{"@id": i.id} if isinstance(i, Element) else i for i in items if i is not None]
    value = values if property_.type.many else next(iter(values), None)
    return Change(element, property_.name, value)
