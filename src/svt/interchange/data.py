"""A survey's results as plain data, to print and to save with the trials."""

from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from svt.interchange import analysis
from svt.interchange.graph import Cycle, Edge, edges_of
from svt.interchange.survey import StartedTool, Surveyed, Trip
from svt.interchange.tables import FORMAT
from svt.ledger.ledger import Ledger
from svt.methods.cycle.facts import Facts
from svt.methods.cycle.loss import FactChange, in_words
from svt.methods.cycle.method import INTERCHANGE_CYCLE
from svt.methods.cycle.trips import Arrival, Import
from svt.records.judgement import Outcome
from svt.records.results import Column
from svt.results.scope import TRIAL_NOTICE, Scope

Data = dict[str, Any]


def pass_rates(ledger: Ledger, tools: Mapping[str, StartedTool]) -> tuple[str, dict[str, Fraction]]:
    """Each tool's pass rate on the applicable single-tool cases.

    Uses recorded results or trials, whichever covers more tools, and never mixes them.
    """
    candidates = []
    for source, scope in (("recorded", Scope(ledger)), ("trial", Scope(ledger, trial=True))):
        single = {summary.key for summary in scope.live if summary.method != INTERCHANGE_CYCLE}
        rates = {}
        for name, tool in tools.items():
            cells = scope.cells_in(Column(tool.target.version.key))
            counts = Counter(cell.outcome for case, cell in cells.items() if case in single)
            if asked := counts.total() - counts[Outcome.INAPPLICABLE]:
                rates[name] = Fraction(counts[Outcome.PASSED], asked)
        candidates.append((source, rates))
    return max(candidates, key=lambda candidate: len(candidate[1]))


def as_data(
    ledger: Ledger, tools: Mapping[str, StartedTool], models: Sequence[Surveyed], budget: int
) -> Data:
    trips = [trip for surveyed in models for trip in surveyed.trips]
    source, rates = pass_rates(ledger, tools)
    traffic, prediction = analysis.traffic(trips), analysis.prediction(trips, rates)
    edges = edges_of({name: tool.abilities for name, tool in tools.items()})
    on_cycles = {edge for trip in trips for edge in trip.cycle}
    return {
        "format": FORMAT,
        "notice": TRIAL_NOTICE,
        "tools": [_tool(name, tool, rates.get(name)) for name, tool in tools.items()],
        "models": [surveyed.model.name for surveyed in models],
        **_summary(trips),
        "routes": [_route(c) | _summary(group) for c, group in analysis.by_cycle(trips).items()],
        "cycles": [_trip(trip) for trip in trips],
        "edges": [_traffic(edge, traffic[edge]) for edge in edges if edge in on_cycles],
        "edges_on_no_cycle": [edge._asdict() for edge in edges if edge not in on_cycles],
        "imports": [
            _imports(edge, [surveyed.imports[edge] for surveyed in models])
            for edge in edges
            if all(edge in surveyed.imports for surveyed in models)
        ],
        "imported": [
            {"model": surveyed.model.name, **edge._asdict(), **_import(import_)}
            for surveyed in models
            for edge, import_ in surveyed.imports.items()
        ],
        "repairs": [
            edge._asdict() | {"construct": construct, "facts": facts, "removes": float(removes)}
            for edge, construct, facts, removes in analysis.repairs(trips, budget)
        ],
        "prediction": prediction._asdict() | {"pass_rates": source if rates else None},
        "readings": [
            {
                "tools": pair,
                "models": len(distance.shares),
                "differing": sum(map(bool, distance.shares)),
                "mean_distance": _number(analysis.mean(distance.shares)),
                "constructs": dict(distance.constructs.most_common()),
            }
            for pair, distance in analysis.distances(models).items()
        ],
        "disagreements": [
            {
                "model": surveyed.model.name,
                "found_by": finders,
                "not_by": [tool for tool in analysis.readings(surveyed) if tool not in finders],
                "facts": [str(fact) for fact in facts],
            }
            for surveyed in models
            for finders, facts in analysis.disputed(surveyed).items()
        ],
        "unread": [
            {
                "model": surveyed.model.name,
                "tool": tool,
                "reason": getattr(reading, "reason", ""),
                "read_by": list(analysis.readings(surveyed)),
            }
            for surveyed in models
            for tool, reading in surveyed.readings.items()
            if not isinstance(reading, Facts)
        ],
    }


def _number(share: Fraction | None) -> float | None:
    return None if share is None else float(share)


def _tool(name: str, tool: StartedTool, rate: Fraction | None) -> Data:
    return {
        "name": name,
        "implementation": tool.target.version.implementation,
        "stable": tool.target.version.stable,
        "commit": tool.target.version.commit,
        "tool_digest": tool.setup.tool_digest,
        "exports": sorted(tool.abilities.exports),
        "imports": sorted(tool.abilities.imports),
        "pass_rate": _number(rate),
    }


def _route(cycle: Cycle) -> Data:
    route = [cycle[0].writer, *(edge.reader for edge in cycle)]
    return {"route": route, "formats": [edge.form for edge in cycle]}


def _summary(trips: Sequence[Trip]) -> Data:
    counts = dict(sorted(Counter(trip.result.word for trip in trips).items()))
    return {"mean_loss": _number(analysis.mean_loss(trips)), "results": counts}


def _import_result(import_: Import) -> str:
    if import_.halt:
        return import_.halt.word
    if import_.is_echo:
        return "echoed"
    return "unmeasured" if import_.loss is None else "lossy" if import_.loss else "lossless"


def _lost_and_gained(changes: Sequence[FactChange]) -> Data:
    return {
        "lost": [str(change.fact) for change in changes if change.lost],
        "gained": [str(change.fact) for change in changes if not change.lost],
    }


def _import(import_: Import) -> Data:
    return {
        "result": _import_result(import_),
        "reason": getattr(import_.halt.observation, "reason", "") if import_.halt else None,
        "unvalidated": import_.is_unvalidated,
        "loss": _number(import_.loss),
        **_lost_and_gained(import_.changes),
    }


def _imports(edge: Edge, imports: Sequence[Import]) -> Data:
    shares = [import_.loss for import_ in imports if import_.loss is not None]
    constructs = Counter(change.construct for import_ in imports for change in import_.changes)
    return edge._asdict() | {
        "results": dict(sorted(Counter(map(_import_result, imports)).items())),
        "unvalidated": sum(import_.is_unvalidated for import_ in imports),
        "measured": len(shares),
        "loss": _number(analysis.mean(shares)),
        "constructs": dict(constructs.most_common()),
    }


def _trip(trip: Trip) -> Data:
    result = trip.result
    data = {"model": trip.model, **_route(trip.cycle), "result": result.word}
    data["passed_on"] = [{"hop": hop, "notes": notes} for hop, notes in trip.notes.items() if notes]
    if not isinstance(result, Arrival):
        reason = getattr(result.observation, "reason", "")
        return data | {"loss": None, "stopped_at": result.hop, "reason": reason}
    changes = [
        {"hop": change.hop, "construct": change.construct, "change": words}
        for change, words in in_words(result.changes)
    ]
    return data | {
        "loss": None if result.is_echo else float(result.loss),
        "facts": result.union,
        **_lost_and_gained(result.changes),
        "changes": changes,
        "unvalidated": result.unvalidated,
    }


def _traffic(edge: Edge, traffic: analysis.Traffic) -> Data:
    return edge._asdict() | {
        "tried": traffic.tried,
        "refused": traffic.refused,
        "invalid": traffic.invalid,
        "crashed": traffic.crashed,
        "unvalidated": traffic.unvalidated,
        "measured": len(traffic.shares),
        "loss": _number(analysis.mean(traffic.shares)),
    }
