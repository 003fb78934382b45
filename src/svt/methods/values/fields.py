"""The fields of a case that hold values: their validation, and their judgement."""

import contextlib
import json
from collections.abc import Iterable, Iterator, Mapping

from svt.errors import Errors, Refusal
from svt.methods.name_fields import simple_name
from svt.methods.outcomes import compared, labelled
from svt.methods.values import units
from svt.methods.values.comparison import Incomparable, TableLoader, ValueComparator
from svt.records.claims import Claim
from svt.records.inputs import CaseInput
from svt.records.judgement import Judgement, Outcome
from svt_adapters.model import names, values
from svt_adapters.protocol import (
    CONSTRAINT_EVAL,
    Abilities,
    NamedElement,
    Quantity,
    Value,
    ValueKind,
)

VALUES = "values"
HOW_TO_WRITE = (
    'write true, false, a number, "a string" in double quotes, null, 2.5 [m], Package::name, '
    "vector(1, 2), complex(1, 2), or a sequence such as (1, 2, 3)"
)


def parse(text: str) -> Value:
    """Raises ValueError, also for a unit that is malformed."""
    value = values.parse(text)
    for item in values.flatten(value):
        if isinstance(item, Quantity):
            units.parse(item.unit)
    return value


def check_tolerance(case: CaseInput, errors: Errors) -> None:
    try:
        if case.tolerance and values.parse_number(case.tolerance) < 0:
            raise ValueError("it is negative")
    except ValueError as error:
        hint = "write a number that is 0 or more, such as 0.001"
        errors.add(Refusal(f"the tolerance is not usable: {error}", hint).at("tolerance"))


def named_values(case: CaseInput, field: str, errors: Errors) -> dict[str, str]:
    """A field that maps names to values, in its normal form."""
    given, normal = case.own_fields.get(field), {}
    if given is not None and not (given and isinstance(given, dict)):
        problem = f"{field} must map names to values"
        errors.add(Refusal(problem, f"such as `{field}: {{count: 3}}`").at(field))
        return {}
    for name, written in (given or {}).items():
        with errors.at(field, name):
            if (key := simple_name(name)) in normal:
                raise Refusal(f"{field} has {key} twice")
            normal[key] = _value_text(name, written)
    return normal


def _value_text(name: str, written: object) -> str:
    items = written if isinstance(written, list) else [written]
    if not all(isinstance(item, str) for item in items):
        hint = "for no value write []; inside {...}, put quotes around a value that has a comma"
        raise Refusal(f"{name} has no usable value", hint)
    text = f"({', '.join(map(str, items))})" if isinstance(written, list) else str(written).strip()
    try:
        parse(text)
        if text.isprintable():
            return text
    except ValueError:
        pass
    raise Refusal(f"{text!r}, given for {name}, is not a value", HOW_TO_WRITE)


def expected_values(claim: Claim) -> dict[str, str]:
    return dict(json.loads(claim.case.expectation or "{}").get(VALUES, {}))


def names_to_read(claim: Claim) -> list[str]:
    """The names in `values` without their quotes, as tools are given them."""
    return [names.split(name)[0] for name in expected_values(claim)]


def elements_expected(claim: Claim) -> Iterator[tuple[str, str]]:
    """The qualified names among the expected values, each with its field."""
    texts = [(VALUES, text) for text in expected_values(claim).values()]
    if claim.case.method == CONSTRAINT_EVAL:
        texts.append(("expected", claim.case.expected or "null"))
    for field, text in texts:
        with contextlib.suppress(ValueError):
            items = values.flatten(values.parse(text))
            yield from ((field, i.qualified_name) for i in items if isinstance(i, NamedElement))


def controls_needed(claim: Claim) -> frozenset[str]:
    """The controls for each kind of value are evaluations."""
    return frozenset({CONSTRAINT_EVAL} if any(_kinds_in(expected_values(claim).values())) else ())


def _kinds_in(texts: Iterable[str]) -> Iterator[ValueKind]:
    for text in texts:
        with contextlib.suppress(ValueError):
            yield from sorted(values.kinds_in(values.parse(text)))


def within_tolerance(claim: Claim, expected: str) -> str:
    return f"{expected}, within {claim.case.tolerance}" if claim.case.tolerance else expected


def in_words(named: Mapping[str, str]) -> str:
    return ", ".join(f"{name} = {text}" for name, text in named.items())


def unreported(expected: Iterable[str], abilities: Abilities) -> str | None:
    """Why the tool cannot give one of these values, if it cannot."""
    for kind in _kinds_in(expected):
        if kind not in abilities.values:
            return f"the tool does not report {kind} values"
    return None


def judge_value(
    claim: Claim, expected: str, actual: Value, abilities: Abilities, table: TableLoader
) -> Judgement:
    shown = values.show(actual)
    try:
        wanted, tolerance = values.parse(expected), values.parse_number(claim.case.tolerance or "0")
    except ValueError as error:
        return Judgement(Outcome.CANT_TELL, shown, f"the expected value is unreadable: {error}")
    try:
        # No control has checked how the adapter reads a kind that it does not declare.
        for kind in sorted(values.kinds_in(actual) - abilities.values):
            raise Incomparable(f"the tool does not declare {kind} values")
        comparator = ValueComparator(table, tolerance)
        return compared(comparator.same(wanted, actual), expected, shown)
    except Incomparable as doubt:
        return Judgement(Outcome.CANT_TELL, shown, f"expected {expected}, got {shown}: {doubt}")


def judge_values(
    claim: Claim, actual: Mapping[str, Value], abilities: Abilities, table: TableLoader
) -> list[Judgement]:
    """One judgement for each name in the claim's `values`."""
    judgements = []
    for name, expected in expected_values(claim).items():
        (plain,) = names.split(name)
        if plain in actual:
            judgement = judge_value(claim, expected, actual[plain], abilities, table)
            judgements.append(labelled(name, judgement))
        else:
            judgements.append(Judgement(Outcome.CANT_TELL, None, f"the answer leaves out {name}"))
    return judgements
