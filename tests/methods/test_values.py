"""Quantities, elements, vectors and complex numbers: how they are written, and when they match."""

from fractions import Fraction
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from svt.methods import METHODS, events
from svt.methods.base import Observations, bare_claim
from svt.methods.values import units
from svt.running.reference import ShippedReference
from svt_adapters import wire
from svt_adapters.model import names, values
from svt_adapters.protocol import (
    CONSTRAINT_EVAL,
    Abilities,
    Complex,
    Declined,
    Evaluated,
    NamedElement,
    Quantity,
    ValueKind,
    Vector,
)

ABLE = Abilities(frozenset(METHODS), frozenset(), values=frozenset(ValueKind))
PLAIN = Abilities(frozenset(METHODS), frozenset())
LIBRARY = """package SI {
    doc /* attribute <km> wrong : LengthUnit = m; */
    attribute <m> metre : LengthUnit;
    attribute kilo : UnitPrefix { :>> conversionFactor = 1E3; }
    attribute <km> kilometre : LengthUnit { :>> unitConversion : ConversionByPrefix {
        :>> prefix = kilo; :>> referenceUnit = m; } }
    attribute <h> hour : DurationUnit { :>> unitConversion : ConversionByConvention {
        :>> referenceUnit = s; :>> conversionFactor = 3600; } }
    attribute <'km/h'> 'kilometre per hour' : SpeedUnit = km/h;
    alias kph for 'km/h';
    // attribute <yd> yard : LengthUnit = m;
    attribute <rad> radian : AngularMeasureUnit = m/m;
    attribute <B> byte : StorageCapacityUnit = one;
    attribute <bit> bit : StorageCapacityUnit = one;
    attribute <'°C_abs'> celsius : IntervalScale { :>> unit = K; }
}"""


def judged(expected, answer, tolerance=None, abilities=ABLE, table=None):
    claim = bare_claim(CONSTRAINT_EVAL, expected=expected, tolerance=tolerance)
    reference = SimpleNamespace(units=table or (lambda: units.UnitTable([LIBRARY])))
    observation = Evaluated(values.parse(answer)) if isinstance(answer, str) else answer
    method = METHODS[CONSTRAINT_EVAL].using(reference)
    return method.judge_observations(claim, Observations(abilities, observation))


@pytest.mark.parametrize(
    ("expected", "actual", "outcome"),
    [
        ("2.5 [m]", "5/2 [SI::metre]", "passed"),
        ("2.5 [km]", "2500 [m]", "passed"),
        ("36 [kph]", "10 [m*s**-1]", "passed"),
        ("2 [km^2]", "2000000 [m*m]", "passed"),
        ("3 [1/s]", "3 [rad/s]", "passed"),
        ("2 [m^0.5]", "2 [m**(1/2)]", "passed"),
        ("7200 [yd/h]", "2 [yd/s]", "passed"),
        ("2.5 [m]", "2.5 [km]", "failed"),
        ("2.5 [m]", "2.5 [s]", "failed"),
        ("0 [m]", "0 [s]", "failed"),
        ("2.5 [m]", "2.5", "failed"),
        ("2.5", "2.5 [m]", "failed"),
        ("2 [yd]", "3 [yd]", "failed"),
        ("2.5 [m]", "null", "failed"),
        ("2 [m]", "2 [yd]", "cantTell"),
        ("2 [m]", "2 [Mine::m]", "cantTell"),
        ("2 [yd]", "2 [Mine::yd]", "passed"),
        ("2 [yd]", "3 [Mine::yd]", "failed"),
        ("2 [km]", "2 [Mine::km]", "cantTell"),
        ("2 [bit]", "2 [Mine::bit]", "cantTell"),
        ("2 [Yours::yd]", "2 [Mine::yd]", "cantTell"),
        ("B::red", "A::B::red", "cantTell"),
        ("8 [bit]", "8 [B]", "cantTell"),
        ("20 [K]", "20 ['°C_abs']", "cantTell"),
        ("2", "2 [rad]", "cantTell"),
        ("2 [m^0.5]", "2 [km^0.5]", "cantTell"),
        ("2 [m]", "2 [m + m]", "cantTell"),
        ("(2 [m], 1)", "(2 [yd], 3)", "failed"),
        ("A::'b'", "A::b", "passed"),
        ("A::red", "B::red", "failed"),
        ("(A::b, A::c)", "(A::c, A::b)", "failed"),
        ("A::b", "null", "failed"),
        ("A::b", "4", "cantTell"),
        ("4", "A::b", "cantTell"),
        ("(1, 2)", "A::b", "cantTell"),
        ("vector(1, 2)", "vector(1.0, 2.0)", "passed"),
        ("vector(1, 2)", "vector(1, 2, 0)", "failed"),
        ("vector(1, 2)", "(1, 2)", "failed"),
        ("vector(1, 2)", "complex(1, 2)", "failed"),
        ("complex(1, -2)", "complex(1, 2)", "failed"),
        ("complex(1, 0)", "1", "passed"),
        ("1", "complex(1, 1)", "failed"),
        ("complex(1, 0)", "true", "failed"),
    ],
)
def test_values_are_compared_by_kind_and_after_conversion(expected, actual, outcome):
    assert judged(expected, actual).outcome == outcome


@pytest.mark.parametrize(
    ("expected", "near", "far"),
    [
        ("1 [km]", "1400 [m]", "1600 [m]"),
        ("1000 [m]", "1.0004 [km]", "1.0006 [km]"),
        ("vector(1, 2)", "vector(1.4, 2.4)", "vector(1, 2.6)"),
        ("complex(1, 2)", "complex(1.4, 2.4)", "complex(1, 2.6)"),
    ],
)
def test_a_tolerance_is_in_the_expected_unit_and_for_each_part(expected, near, far):
    assert judged(expected, near, "0.5").outcome == "passed"
    assert judged(expected, far, "0.5").outcome == "failed"


def test_the_library_is_not_loaded_where_the_units_are_spelt_alike():
    assert judged("2 [km/metre]", "2 [SI::km*m^-1]", table=pytest.fail).outcome == "passed"


@pytest.mark.parametrize("answer", ["2.5", Declined("no units")])
def test_a_tool_that_reports_no_quantities_is_not_judged_on_one(answer):
    judgement = judged("2.5 [m]", answer, abilities=PLAIN)
    assert judgement.outcome == "inapplicable"
    assert judgement.reason == "the tool does not report quantity values"


def test_a_kind_of_value_that_no_control_checked_decides_nothing():
    assert judged("1", "complex(1, 0)", abilities=PLAIN).outcome == "cantTell"


@pytest.mark.parametrize(
    "text",
    [
        *("2 [m] [s]", "2 []", "[m]", "2 m", "red", "A::", "vector()", "vector(1, x)"),
        *("complex(1)", "complex(1, 2, 3)", "(1, 2,)", "1, 2", "((1), 2)"),
    ],
)
def test_a_malformed_value_is_refused(text):
    with pytest.raises(ValueError):
        values.parse(text)


@pytest.mark.parametrize(
    "text",
    ["m+s", "2*m", "m^s", "m s", "m^(1/0)", "m^999", "m()", "m//s", "(" * 999 + "m"],
)
def test_a_malformed_unit_is_refused(text):
    with pytest.raises(ValueError, match="is not a unit"):
        units.parse(text)


numbers = st.fractions(max_denominator=50).filter(lambda number: abs(number) < 10**9)
items = st.one_of(
    st.builds(Quantity, numbers, st.sampled_from(["m", "kg*m/s^2", "SI::'a, [b]'"])),
    st.lists(st.text("a :,'", min_size=1), min_size=1, max_size=3)
    .map(names.join)
    .map(NamedElement),
    st.lists(numbers, min_size=1, max_size=3).map(tuple).map(Vector),
    st.builds(Complex, numbers, numbers),
)


@given(st.lists(items, max_size=3).map(tuple))
def test_a_value_survives_being_shown_and_being_sent(value):
    assert values.flatten(values.parse(values.show(value))) == value
    sent = wire.dumps(wire.observation_to_json(Evaluated(value)))
    assert wire.observation_from_json(wire.loads(sent)) == Evaluated(value)


@pytest.mark.parametrize("text", ["1e999", "-1e-999", f"{'9' * 400}.{'9' * 400}e-999", "1/625"])
def test_any_number_that_a_tool_can_give_can_be_stored_and_read_again(text):
    given = Evaluated(values.parse(text))
    assert wire.observation_from_json(wire.observation_to_json(given)) == given


@pytest.mark.parametrize(
    ("written", "expression"),
    [("[1, TRUE]", "(1, true)"), ("[]", "null"), ("1/3 [m]", "(1/3) [m]"), ("A::b", "$::A::b")],
)
def test_an_input_is_sent_in_the_notation(written, expression):
    assert values.as_expression(values.parse(written)) == expression


def test_a_misspelt_unit_is_named():
    assert "no unit meter" in judged("2 [meter]", "2 [m]").reason


@pytest.fixture(scope="module")
def real_units(real_build):
    real_build("pilot-implementation")
    return ShippedReference(offline=True).units


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("1 [N]", "1000 [g*m/s^2]"),
        ("36 ['km/h']", "10 [SI::'m⋅s⁻¹']"),
        ("1 [USCustomaryUnits::ft]", "12 ['in']"),
        ("1 [L]", "1000 [cm^3]"),
        ("9 ['°F']", "5 [K]"),
        ("1 [kW*h]", "3.6 [MJ]"),
        *((f"1 [{unit}]", f"{seconds} [s]") for unit, seconds in events.SECONDS.items()),
    ],
)
def test_the_real_librarys_factors_are_used(real_units, one, other):
    assert judged(one, other, table=real_units).outcome == "passed"
    twice = values.parse(other)
    twice = Evaluated(Quantity(twice.number * Fraction(2), twice.unit))
    assert judged(one, twice, table=real_units).outcome == "failed"
