"""What a rule rests on: the repairs that its claim must state, and what a tool must export."""

from collections.abc import Iterable, Iterator
from functools import cache

from svt.ocl.metamodel import Metaclass, Property
from svt.ocl.rulebook import Compiled, Rulebook
from svt.ocl.runtime import closure, unique
from svt_adapters.protocol import Detail

_READS_IMPLIED = {"supertypes", "typing", "typeFeaturing"}
_READS_INHERITED = {"inheritedMemberships", "importedMemberships"}


class Dependencies:
    def __init__(self, rulebook: Rulebook) -> None:
        self._rulebook = rulebook
        self._derivations = cache(self._rules_for)
        self._needs = cache(self._direct_needs)

    def bodies(self, rule: Compiled) -> tuple[Compiled, ...]:
        """The rule and all that its evaluation can run.

        That is the operations that it calls, and the derive rules of the properties that it reads,
        since library elements have none of their own, and an export may lack them.
        """
        return closure((rule,), self._needs)

    def library_names(self, rule: Compiled) -> list[str]:
        return [name for compiled in self.bodies(rule) for name in compiled.uses.library_names]

    def details(self, rule: Compiled) -> set[Detail]:
        """What an export must hold for the rule to be fair to it.

        A derive rule only compares the tool's values with each other, so it matters what the rule
        itself works out. A constraint also takes for granted what those values are made of.
        """

        def needs(compiled: Compiled) -> tuple[Compiled, ...]:
            if rule.derives and not compiled.is_native:
                return tuple(map(self._rulebook.compiled, compiled.uses.operations))
            return self._needs_in_export(compiled)

        needed = _details_read(closure((rule,), needs))
        return needed | {Detail.IMPLIED} if rule.body.kind == "check" else needed

    def details_behind(self, metaclass: Metaclass, property_: Property) -> set[Detail]:
        """What an export must hold for this property to have its whole value."""
        return _details_read(
            closure(tuple(self._rules_in(metaclass, property_)), self._needs_in_export)
        )

    def _needs_in_export(self, compiled: Compiled) -> tuple[Compiled, ...]:
        """What is written in Python needs no detail: it reads names, and the library."""
        return () if compiled.is_native else self._needs(compiled)

    def _direct_needs(self, compiled: Compiled) -> tuple[Compiled, ...]:
        uses = compiled.uses
        properties = [*uses.properties, *uses.own_properties]
        derivations = (rule for read in properties for rule in self._derivations(*read))
        return (*map(self._rulebook.compiled, uses.operations), *derivations)

    def _rules_for(self, source: str, property_: Property) -> tuple[Compiled, ...]:
        if property_.is_end and property_.opposite:
            source, property_ = property_.opposite.owner, property_.opposite
        subclasses = self._rulebook.metamodel.subclasses(source)
        return unique(rule for each in subclasses for rule in self._rules_in(each, property_))

    def _rules_in(self, metaclass: Metaclass, property_: Property) -> Iterator[Compiled]:
        if rule := self._rulebook.derivation(metaclass, property_):
            yield rule
        else:
            for wider in metaclass.subsetted(property_):
                yield from self._rules_in(metaclass, wider)


def _details_read(bodies: Iterable[Compiled]) -> set[Detail]:
    names = set()
    for compiled in (body for body in bodies if not body.is_native):
        uses = compiled.uses
        names |= {operation.short_name for operation in uses.operations}
        names |= {p.name for _, p in (*uses.own_properties, *uses.properties)}
    signs = {Detail.INHERITED: _READS_INHERITED, Detail.IMPLIED: _READS_IMPLIED}
    return {detail for detail, read in signs.items() if names & read}
