"""What a rule rests on: the repairs that its claim must state, and what a tool must export."""

from collections.abc import Iterator
from functools import cache

from svt.ocl.metamodel import Property
from svt.ocl.rulebook import Compiled, Rulebook
from svt.ocl.runtime import closure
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

        That is the operations that it calls, and the derive rules that give the properties of the
        library elements that it reaches. Those of the model's own elements come from the export.
        """
        return closure((rule,), lambda body: self._needs(body, body is not rule))

    def library_names(self, rule: Compiled) -> list[str]:
        return [name for compiled in self.bodies(rule) for name in compiled.uses.library_names]

    def details(self, rule: Compiled) -> set[Detail]:
        """What an export must hold for the rule to be fair to it."""
        names = set()
        for compiled in closure((rule,), lambda body: self._needs(body, True)):
            uses = compiled.uses
            names |= {operation.short_name for operation in uses.operations}
            names |= {p.name for _, p in (*uses.own_properties, *uses.properties)}
        needed = {Detail.INHERITED} if names & _READS_INHERITED else set()
        if rule.body.kind == "check" or names & _READS_IMPLIED:
            needed.add(Detail.IMPLIED)
        return needed

    def _direct_needs(self, compiled: Compiled, with_own: bool) -> tuple[Compiled, ...]:
        uses = compiled.uses
        properties = [*uses.properties, *(uses.own_properties if with_own else ())]
        derivations = (rule for read in properties for rule in self._derivations(*read))
        return (*map(self._rulebook.compiled, uses.operations), *derivations)

    def _rules_for(self, source: str, property_: Property) -> tuple[Compiled, ...]:
        def rules() -> Iterator[Compiled]:
            for metaclass in self._rulebook.metamodel.subclasses(source):
                if rule := self._rulebook.derivation(metaclass, property_):
                    yield rule

        return tuple(dict.fromkeys(rules()))
