"""Statistics on a survey's trips, by edge, repair and tool. No I/O."""

import itertools
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from svt.interchange.graph import Cycle, Edge
from svt.interchange.survey import Surveyed, Trip
from svt.methods.cycle import loss
from svt.methods.cycle.facts import Fact, Facts
from svt.methods.cycle.trips import Arrival, Invalid
from svt_adapters.protocol import Crashed, Declined

LEAST_POINTS = 3


def mean(shares: Iterable[Fraction]) -> Fraction | None:
    listed = list(shares)
    return sum(listed, Fraction()) / len(listed) if listed else None


def arrivals(trips: Iterable[Trip]) -> list[tuple[Trip, Arrival]]:
    """The trips that measured something."""
    came_back = ((trip, trip.result) for trip in trips if isinstance(trip.result, Arrival))
    return [(trip, arrival) for trip, arrival in came_back if not arrival.is_echo]


def mean_loss(trips: Iterable[Trip]) -> Fraction | None:
    """Over completed trips only. A refusal counts as neither 0 nor 1."""
    return mean(arrival.loss for _, arrival in arrivals(trips))


def by_cycle(trips: Iterable[Trip]) -> dict[Cycle, list[Trip]]:
    groups = defaultdict(list)
    for trip in trips:
        groups[trip.cycle].append(trip)
    return groups


@dataclass
class Traffic:
    """Counts for one edge. `shares` has the loss that arose here on each completed trip."""

    tried: int = 0
    refused: int = 0
    invalid: int = 0
    crashed: int = 0
    unvalidated: int = 0
    shares: list[Fraction] = field(default_factory=list)


def traffic(trips: Iterable[Trip]) -> dict[Edge, Traffic]:
    edges: dict[Edge, Traffic] = defaultdict(Traffic)
    for trip in trips:
        result = trip.result
        if isinstance(result, Arrival):
            hops = Counter(change.hop for change in result.changes)
            for hop, edge in enumerate(trip.cycle, 1):
                edges[edge].tried += 1
                edges[edge].unvalidated += hop in result.unvalidated
                if hops[hop] or hop not in result.echoed:
                    edges[edge].shares.append(Fraction(hops[hop], result.union))
        elif reached := trip.cycle[: result.hop]:
            for edge in reached:
                edges[edge].tried += 1
            edges[reached[-1]].refused += isinstance(result.observation, Declined)
            edges[reached[-1]].invalid += isinstance(result.observation, Invalid)
            edges[reached[-1]].crashed += isinstance(result.observation, Crashed)
    return edges


class SuggestedRepair(NamedTuple):
    """`removes` is how much the mean loss would fall, after the repairs before it."""

    edge: Edge
    construct: str
    facts: int
    removes: Fraction


def repairs(trips: Iterable[Trip], budget: int) -> list[SuggestedRepair]:
    """Chosen greedily. A repaired edge neither loses nor gains a fact of that construct."""
    completed = arrivals(trips)
    sizes = [(len(arrival.changes), arrival.union) for _, arrival in completed]
    faults: dict[tuple[Edge, str], dict[int, list[loss.FactChange]]] = defaultdict(dict)
    for number, (trip, arrival) in enumerate(completed):
        for change in arrival.changes:
            edge = trip.cycle[change.hop - 1]
            faults[edge, change.construct].setdefault(number, []).append(change)

    def repaired(number: int, changes: list[loss.FactChange]) -> tuple[int, int]:
        differing, union = sizes[number]
        return differing - len(changes), union - sum(not change.lost for change in changes)

    def gain(fault: tuple[Edge, str]) -> Fraction:
        falls = (Fraction(*sizes[n]) - Fraction(*repaired(n, c)) for n, c in faults[fault].items())
        return sum(falls, Fraction()) / len(completed)

    chosen: list[SuggestedRepair] = []
    while faults and len(chosen) < budget:
        best = max(sorted(faults), key=gain)
        chosen.append(SuggestedRepair(*best, sum(map(len, faults[best].values())), gain(best)))
        for number, changes in faults.pop(best).items():
            sizes[number] = repaired(number, changes)
    return chosen


class Prediction(NamedTuple):
    """`why_not` explains a `rho` of None."""

    rho: float | None
    points: int
    why_not: str | None = None


def prediction(trips: Iterable[Trip], pass_rates: Mapping[str, Fraction]) -> Prediction:
    """Spearman correlation between the mean pass rate of a cycle's tools and its mean loss.

    Each cycle with a completed trip is one point. If pass rates predicted loss, rho would be
    near -1.
    """
    points = []
    for cycle, group in by_cycle(trips).items():
        tools, lost = {edge.writer for edge in cycle}, mean_loss(group)
        if lost is not None and tools <= pass_rates.keys():
            points.append((sum((pass_rates[e] for e in tools), Fraction()) / len(tools), lost))
    if not pass_rates:
        return Prediction(None, 0, "no tool has single-tool results (svt try --all --version all)")
    if len(points) < LEAST_POINTS:
        return Prediction(None, len(points), f"it takes at least {LEAST_POINTS} points")
    rates, losses = zip(*points, strict=True)
    if len(set(rates)) == 1 or len(set(losses)) == 1:
        what = "pass rate" if len(set(rates)) == 1 else "loss"
        return Prediction(None, len(points), f"every cycle has the same {what}")
    return Prediction(statistics.correlation(_ranks(rates), _ranks(losses)), len(points))


def _ranks(numbers: Sequence[Fraction]) -> list[float]:
    """Equal numbers share the mean of their ranks."""
    ordered = sorted(numbers)
    return [ordered.index(score) + (ordered.count(score) + 1) / 2 for score in numbers]


def readings(surveyed: Surveyed) -> dict[str, Facts]:
    return {tool: facts for tool, facts in surveyed.readings.items() if isinstance(facts, Facts)}


def disputed(surveyed: Surveyed) -> dict[tuple[str, ...], list[Fact]]:
    """The facts that only some tools find in the text, by those tools."""
    read = readings(surveyed)
    groups = defaultdict(list)
    for fact in sorted(frozenset().union(*(facts.all for facts in read.values()))):
        finders = tuple(tool for tool, facts in read.items() if fact in facts.all)
        if len(finders) < len(read):
            groups[finders].append(fact)
    return groups


class Distance(NamedTuple):
    """How two tools' readings of the same texts differ, measured in the same way as loss."""

    shares: list[Fraction]
    constructs: Counter[str]


def distances(models: Iterable[Surveyed]) -> dict[tuple[str, str], Distance]:
    pairs: dict[tuple[str, str], Distance] = defaultdict(lambda: Distance([], Counter()))
    for surveyed in models:
        for (a, one), (b, other) in itertools.combinations(readings(surveyed).items(), 2):
            if (share := loss.loss(one.all, other.all)) is not None:
                pairs[a, b].shares.append(share)
                pairs[a, b].constructs.update(kind for _, kind in loss.differences(one, other))
    return pairs
