"""The statistics, against enumeration, arithmetic and chance."""

import dataclasses
import itertools
import json
import math
import random
from fractions import Fraction
from statistics import NormalDist

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from slowness import IS_FULL, slow
from svt.studies.paired import compare

SCORES = st.fractions(-1, 1, max_denominator=7)


def compared(differences, direction="greater", alpha=0.025, seed=0, draws=200):
    return compare([Fraction(each) for each in differences], direction, alpha, seed, draws)


@settings(max_examples=60 if IS_FULL else 15)
@given(st.lists(SCORES, min_size=1, max_size=8), st.sampled_from([1, -1]))
def test_p_is_that_of_an_enumeration_in_exact_arithmetic(differences, side):
    sums = [sum(each) for each in itertools.product(*((d, -d) for d in differences))]
    extreme = sum(side * each >= side * sum(differences) for each in sums)
    found = compared(differences, "greater" if side > 0 else "less")
    assert found.exact and found.p == extreme / len(sums)
    json.dumps(dataclasses.asdict(found), allow_nan=False)


def test_a_small_sample_gives_the_figures_of_plain_arithmetic():
    # Of the 8 choices of sign, only the observed one sums to 1.5. The mean is 1/2, the standard
    # deviation 1/4, and the correction for 2 degrees of freedom is 1 / sqrt(pi).
    found = compared(["1/4", "1/2", "3/4"])
    assert (found.difference, found.p) == (0.5, 1 / 8)
    assert found.hedges_g == pytest.approx(2 / math.sqrt(math.pi))


def test_the_interval_is_that_of_bca_over_every_possible_resample():
    data, normal = [0, 1, 3, 7, 12, 40], NormalDist()
    sums = sorted(map(sum, itertools.product(data, repeat=len(data))))
    below = sum((each < sum(data)) + (each == sum(data)) / 2 for each in sums)
    bias = normal.inv_cdf(below / len(sums))
    spread = [each - sum(data) / len(data) for each in data]
    acceleration = sum(d**3 for d in spread) / (6 * sum(d**2 for d in spread) ** 1.5)
    shifted = [bias + normal.inv_cdf(each) for each in (0.025, 0.975)]
    levels = [normal.cdf(bias + z / (1 - acceleration * z)) for z in shifted]
    ideal = [sums[int(level * len(sums))] / 240 for level in levels]
    plain = [sums[int(level * len(sums))] / 240 for level in (0.025, 0.975)]
    interval = compared([Fraction(each, 40) for each in data], draws=200_000).interval
    assert interval == pytest.approx(ideal, abs=0.005) and ideal != pytest.approx(plain, abs=0.02)


def test_drawn_p_is_near_the_binomial_tail_and_follows_from_the_seed():
    differences = [1] * 20 + [-1] * 10 + [0] * 50
    tail = sum(math.comb(30, k) for k in range(20, 31)) / 2**30
    found = compared(differences, draws=10_000)
    assert not found.exact and found.p == pytest.approx(tail, abs=0.007)
    assert found == compared(differences[::-1], draws=10_000)
    assert found != compared(differences, seed=1, draws=10_000)


@slow
def test_on_null_data_the_false_positive_rate_is_near_alpha():
    chance, trials = random.Random(5), 1000
    nulls = (
        [Fraction(chance.randint(0, 60) - chance.randint(0, 60), 60) for _ in range(24)]
        for _ in range(trials)
    )
    positives = sum(compared(d, seed=n, draws=199).p <= 0.025 for n, d in enumerate(nulls))
    assert abs(positives / trials - 0.025) < 3 * math.sqrt(0.025 * 0.975 / trials)


@pytest.mark.parametrize(
    ("differences", "p", "statement"),
    [
        ([], None, "no case has a score"),
        ([0] * 30, 1, "the same on every case"),
        ([1], 0.5, "too few"),
        ([1, "1/2"], 0.25, "at least 3 cases"),
        (["1/3"] * 6, 1 / 64, "does not vary"),
    ],
)
def test_what_cannot_be_worked_out_is_said_plainly(differences, p, statement):
    found = compared(differences)
    assert (found.p, found.hedges_g, found.interval) == (p, None, None)
    assert statement in " ".join(found.notes)
