"""The statistics of paired differences, one for each case. Nothing here is ever NaN."""

import math
import statistics
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from svt.errors import Refusal

VERSION = "1"
"""Changes whenever the same scores could give other figures."""

_MOST_ENUMERATED = 16
_FEW = 10
_FINEST_GRID = 10**9
_VALUES_A_BATCH = 2_000_000


@dataclass(frozen=True)
class Comparison:
    """A statistic that cannot be computed is None, and a note says why."""

    pairs: int
    difference: float | None = None
    p: float | None = None
    exact: bool | None = None
    hedges_g: float | None = None
    interval: tuple[float, float] | None = None
    notes: tuple[str, ...] = ()


def compare(
    differences: Sequence[Fraction], direction: str, alpha: float, seed: int, draws: int
) -> Comparison:
    """`direction` is greater or less. The interval leaves `alpha` out on each side."""
    count = len(differences)
    if not count:
        return Comparison(0, notes=("no case has a score under both conditions",))
    # Scale to integers, so that rounding errors cannot break ties between sums.
    grid = min(math.lcm(*(score.denominator for score in differences)), _FINEST_GRID)
    steps = sorted(round(score * grid) for score in differences)
    unequal = [step for step in steps if step]
    if not unequal:
        same = "the two conditions score the same on every case"
        return Comparison(count, 0.0, 1.0, True, notes=(same,))
    exact = len(unequal) <= _MOST_ENUMERATED
    p = _p_value(unequal, direction, seed, math.inf if exact else draws)

    notes, g, interval = [], None, None
    if 0.5 ** len(unequal) > alpha:
        notes.append(
            f"the conditions differ on only {len(unequal)} of the cases, too few for any outcome"
            f" to reach alpha {alpha:g}"
        )
    if count < 3:
        notes.append("an effect size and an interval need at least 3 cases")
    elif steps[0] == steps[-1]:
        notes.append("the difference does not vary, so there is no effect size and no interval")
    else:
        g, bounds = _hedges_g(steps), _bca_of_sum(steps, alpha, seed, draws)
        if bounds is None:
            notes.append("the resamples vary too little to give an interval")
        else:
            interval = (bounds[0] / grid / count, bounds[1] / grid / count)
            if len(unequal) < _FEW:
                notes.append(f"fewer than {_FEW} cases differ, so the interval is rough")
    mean = float(statistics.mean(differences))
    return Comparison(count, mean, p, exact, g, interval, tuple(notes))


def _scipy() -> tuple[Any, Any]:
    try:
        import numpy
        from scipy import stats
    except ImportError:
        raise Refusal("a study needs scipy", "install svt with its extra: svt[studies]") from None
    return numpy, stats


def _p_value(unequal: Sequence[int], direction: str, seed: int, draws: float) -> float:
    """Under the null hypothesis each difference was as likely to have the other sign."""
    numpy, stats = _scipy()
    # scipy wants two observations, and a zero changes no sum.
    sample = numpy.array([*unequal, 0] if len(unequal) == 1 else unequal, dtype=float)
    result = stats.permutation_test(
        (sample,),
        numpy.sum,
        permutation_type="samples",
        alternative=direction,
        n_resamples=draws,
        batch=_VALUES_A_BATCH // len(sample) + 1,
        rng=numpy.random.default_rng(seed),
    )
    return float(result.pvalue)


def _hedges_g(steps: Sequence[int]) -> float:
    """The mean difference over the differences' standard deviation, without its bias."""
    half = (len(steps) - 1) / 2
    correction = math.exp(math.lgamma(half) - math.lgamma(half - 0.5)) / math.sqrt(half)
    return correction * statistics.mean(steps) / statistics.stdev(steps)


def _bca_of_sum(
    steps: Sequence[int], alpha: float, seed: int, draws: int
) -> tuple[float, float] | None:
    numpy, stats = _scipy()
    with warnings.catch_warnings(action="ignore"):
        low, high = stats.bootstrap(
            (numpy.array(steps, dtype=float),),
            numpy.sum,
            method="BCa",
            confidence_level=1 - 2 * alpha,
            n_resamples=draws,
            batch=_VALUES_A_BATCH // len(steps) + 1,
            rng=numpy.random.default_rng(seed),
        ).confidence_interval
    return (float(low), float(high)) if math.isfinite(low + high) else None
