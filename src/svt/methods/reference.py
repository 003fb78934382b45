"""What some methods need besides a claim and a tool, and cannot load since they are pure."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING, Protocol, TypeAlias

from svt.errors import Refusal
from svt.methods.values.units import UnitTable
from svt.ocl.errata import Repair

if TYPE_CHECKING:
    from svt.ocl.oracle import Oracle

Models: TypeAlias = Mapping[str, Mapping[str, bytes]]
"""Each model's files, by the model's name."""


class Unavailable(Refusal):
    """The metamodel or the library cannot be loaded. That is no verdict, and is never recorded."""


class Reference(Protocol):
    @property
    def witnesses(self) -> Models:
        """Valid models that exercise the rules."""

    @property
    def repairs(self) -> Sequence[Repair]: ...

    def oracle(self) -> "Oracle":
        """Raises `Unavailable`, as does the oracle's library when it is first used."""

    def units(self) -> UnitTable:
        """Raises `Unavailable`."""


class NoReference:
    """What a method has in a control, which must not depend on anything that is loaded."""

    witnesses: Models = MappingProxyType({})
    repairs: Sequence[Repair] = ()

    def oracle(self) -> "Oracle":
        raise Unavailable("the rules are not loaded")

    def units(self) -> UnitTable:
        return UnitTable(())
