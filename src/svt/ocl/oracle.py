"""The rules, their repairs and the library, ready to judge exports."""

import hashlib
import json
import time
from collections.abc import Callable, Collection, Iterable
from functools import cache, cached_property, lru_cache

from svt.ocl.dependencies import Dependencies
from svt.ocl.elements import OtherMetamodel, Undecided
from svt.ocl.errata import READINGS, Repair
from svt.ocl.export import Export
from svt.ocl.findings import Findings, evaluate
from svt.ocl.library import Library, LibraryExport
from svt.ocl.metamodel import Metamodel
from svt.ocl.natives import DERIVATIONS
from svt.ocl.rulebook import Compiled, Rulebook
from svt_adapters.model.elements import Unreadable
from svt_adapters.protocol import Detail, Exported

TIME_LIMIT = 120.0
"""In seconds, for all the rules on one export."""
_EXPORTS_KEPT = 128


class Judging:
    """One export under judgement. A rule may take half of the time that is left."""

    def __init__(
        self, exported: Exported, details: Collection[Detail], library: Library, time_limit: float
    ) -> None:
        self._rulebook, self._seconds_left = library.rulebook, time_limit
        self.export: Export | None = None
        self.unusable: Findings | str = ""
        """What every rule gets if there is no export to run it on."""
        try:
            self.export = Export(exported, details, library)
        except OtherMetamodel as error:
            self.unusable = str(error)
        except Unreadable as error:
            self.unusable = Findings(undecided=f"the export cannot be read: {error}")
        self.find = cache(self._find)

    def _find(self, rule: Compiled) -> Findings | str:
        if not self.export:
            return self.unusable
        if not self.export.of_kind(rule.body.context):
            return Findings()
        start = time.monotonic()
        with self._rulebook.time_limit(self._seconds_left / 2):
            findings = evaluate(rule, self.export)
        self._seconds_left -= time.monotonic() - start
        return findings


class Oracle:
    """Use it from one thread. `load_library` is called when the library is first needed."""

    def __init__(
        self,
        uml: bytes,
        repairs: Iterable[Repair],
        load_library: Callable[[], LibraryExport],
        *,
        shortcuts: bool = True,
    ) -> None:
        self.rulebook = Rulebook(Metamodel(uml), repairs, shortcuts=shortcuts)
        self._metamodel_digest = hashlib.sha256(uml).hexdigest()
        self._load_library = cache(load_library)
        self._dependencies = Dependencies(self.rulebook)
        self.shared = lru_cache(_EXPORTS_KEPT)(self.judging)
        """As `judging`, but an export that many claims use is read once."""

    @cached_property
    def library(self) -> Library:
        return Library(self.rulebook, self._load_library())

    @property
    def library_digest(self) -> str:
        return self._load_library().digest

    def judging(
        self, exported: Exported, details: frozenset[Detail], time_limit: float = TIME_LIMIT
    ) -> Judging:
        return Judging(exported, details, self.library, time_limit)

    def find(
        self, rule: Compiled, exported: Exported, details: frozenset[Detail]
    ) -> Findings | str:
        return self.shared(exported, details).find(rule)

    def details_needed(self, rule: Compiled) -> list[Detail]:
        return sorted(self._dependencies.details(rule))

    def missing_library_name(self, rule: Compiled) -> str | None:
        for name in self._dependencies.library_names(rule):
            try:
                if not self.library.resolve(name):
                    return name
            except Undecided:
                return name
        return None

    def shared_repairs(self, rule: Compiled) -> list[Repair]:
        """The repairs of all else that the rule's evaluation can run, by name."""
        names = {compiled.body.name for compiled in self._dependencies.bodies(rule)[1:]}
        return [repair for name in sorted(names) for repair in self.rulebook.repairs.get(name, ())]

    @property
    def readings(self) -> list[str]:
        """How we read the rules, and the derivations that we add to them."""
        return [*READINGS.values(), *(f"for {body.context}, {body.ocl}" for body in DERIVATIONS)]

    def rests_on(self, rule: Compiled) -> dict[str, str]:
        """A digest of each thing, besides its own repairs, that decides what the rule gives."""
        names = dict.fromkeys(repair.of for repair in self.shared_repairs(rule))
        return {
            "metamodel": self._metamodel_digest[:16],
            "readings": _digest([READINGS, [body.ocl for body in DERIVATIONS]]),
            **{name: _digest(self.rulebook.repairs[name]) for name in names},
        }


def _digest(data: object) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:16]
