"""What a case states about one named element: the values of a property, or implied targets."""

import json
from dataclasses import dataclass

from svt.errors import Errors, Refusal
from svt.methods.name_fields import qualified_name
from svt_adapters.model import values
from svt_adapters.protocol import Value

PROPERTY, IMPLIED, EXACTLY, INCLUDES = FIELDS = ("property", "implied", "exactly", "includes")


@dataclass(frozen=True)
class Assertion:
    """`name` is a property's, or with `is_implied` the metaclass of a kind of relationship."""

    name: str
    is_implied: bool
    items: tuple[str, ...]
    is_exact: bool

    @classmethod
    def parse(cls, expectation: str | None) -> "Assertion | None":
        """None if the case states only facts. Raises `Refusal`."""
        data = {k: v for k, v in json.loads(expectation or "{}").items() if v is not None}
        if not data:
            return None
        about, how = (
            [key for key in pair if key in data]
            for pair in ((PROPERTY, IMPLIED), (EXACTLY, INCLUDES))
        )
        if len(about) != 1 or len(how) != 1:
            problem = "give one of property and implied, and one of exactly and includes"
            raise Refusal(problem).at(*about[1:] or how[1:] or about or how)
        name, given, normal = data[about[0]], data[how[0]], []
        items = given if isinstance(given, list) else [given]
        with Errors() as errors:
            if not isinstance(name, str) or not name.strip().isalnum():
                hint = "such as `property: type` or `implied: Subsetting`"
                problem = f"{about[0]} must be one name from the metamodel"
                errors.add(Refusal(problem, hint).at(*about))
            if not items and how == [INCLUDES]:
                problem = "includes is empty, so any answer would pass"
                errors.add(Refusal(problem, "write `exactly: []`").at(INCLUDES))
            for number, item in enumerate(items):
                with errors.at(*how, number):
                    if not isinstance(item, str):
                        problem = f"{how[0]} must list qualified names or literals"
                        raise Refusal(problem, "for none, write []")
                    normal.append(_normal(item))
        return cls(name.strip(), about == [IMPLIED], tuple(normal), how == [EXACTLY])

    @property
    def as_data(self) -> dict[str, object]:
        return {
            IMPLIED if self.is_implied else PROPERTY: self.name,
            EXACTLY if self.is_exact else INCLUDES: sorted(self.items),
        }

    def topic(self, subject: str) -> str:
        what = f"targets of the implied {self.name}s" if self.is_implied else self.name
        return f"the {what} of {subject}"

    def in_words(self, subject: str) -> str:
        how = "exactly" if self.is_exact else "at least"
        order = ", in any order" if len(self.items) > 1 else ""
        return f"{self.topic(subject)}: {how} {', '.join(self.items) or 'nothing'}{order}"


def literal(item: str) -> "Value | None":
    """None for a name."""
    try:
        value = values.parse(item)
    except ValueError:
        return None
    return None if values.kinds_in(value) else value


def _normal(item: str) -> str:
    value = literal(item)
    if isinstance(value, tuple):
        raise Refusal(f"{item!r} is not one value", "list each value; for none, write []")
    if value is not None:
        return values.show(value)
    name = qualified_name(item.strip())
    # Without its quotes, the name 'true' would be read back as a literal.
    return name if literal(name) is None else f"'{name}'"
