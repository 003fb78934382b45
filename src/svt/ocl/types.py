"""The static types of OCL expressions, and the Python source that has one."""

from typing import NamedTuple

NUMBER, VOID, METATYPE = "Number", "OclVoid", "OclType"


class OclError(Exception):
    """A rule or an operation does not parse, or is not well typed."""


class Type(NamedTuple):
    """`name` is that of the value or, if there are `many`, of each item. So is `nullable`."""

    name: str
    many: bool = False
    ordered: bool = False
    nullable: bool = False
    distinct: bool = False

    @property
    def item(self) -> "Type":
        return Type(self.name, nullable=self.nullable)

    def __str__(self) -> str:
        return f"a collection of {self.name}" if self.many else self.name


BOOLEAN, INTEGER, STRING = Type("Boolean"), Type(NUMBER), Type("String")


class Code(NamedTuple):
    """A Python expression. At run time a collection is a tuple, and null is None.

    For a Boolean, `premise` is true where the expression says something: where no implication in
    it is vacuous.
    """

    source: str
    type: Type
    premise: str = "True"

    @property
    def as_many(self) -> "Code":
        if self.type.many:
            return self
        return Code(f"listed({self.source})", Type(self.type.name, many=True, ordered=True))

    def __str__(self) -> str:
        return self.source
